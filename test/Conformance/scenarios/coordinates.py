"""GatherNd, the ScatterNd family, strided assignment, and the rest of the ops on variables."""

import numpy as np
import tensorflow as tf

from scenarios.dsl import Var, f32, family, i32, i64, ordered, raw

case = family("coordinates")
CUBE = np.arange(1, 25).reshape(2, 3, 4)
WORDS = [["a", "bb"], ["", "dddd"], ["eee", "f"]]
PAIRS, ROWS = [[1, 2], [0, 0], [1, 2]], [[5, -6, 7, 30], [0, 1, 2, 3], [40, 2, -9, 8]]


@case()
def gather(c):
    """Elements, slices and whole tensors, from tensors and variables of any rank."""
    v, unknown = Var("v", i32, None), c.feed("unknown", CUBE, i32)
    c.step(v.assign(CUBE))
    c.step(
        [tf.gather_nd(CUBE, at) for at in ([1, 2, 3], [PAIRS], [[1]], np.zeros((2, 0), int))],
        tf.gather_nd(unknown, c.feed("at", PAIRS, i64)),
        tf.gather_nd(WORDS, [[2, 0], [1, 1]]),
        raw.GatherNd(params=CUBE, indices=[[1, 3], [0, 1], [-1, 0]], bad_indices_policy="IGNORE"),
        raw.ResourceGatherNd(resource=v.handle, indices=PAIRS, dtype=i32),
        raw.ResourceGather(resource=v.handle, indices=[[2, 0], [1, 1]], dtype=i32, batch_dims=1),
    )
    c.step(tf.gather_nd(unknown, [[0, 3]]))
    c.step(raw.ResourceGather(resource=v.handle, indices=[[0], [3]], dtype=i32, batch_dims=1))


@case()
def scatter(c):
    """Each way to combine slices, with a repeated index, on resources, refs and tensors."""
    v, ref = Var("v", f32, CUBE.shape), raw.VariableV2(shape=CUBE.shape, dtype=i32)
    unknown, rows = c.feed("unknown", CUBE), tf.constant(ROWS, f32)
    kinds = "Add Min Update Sub Max".split()
    c.step(raw.ResourceScatterNdAdd(ref=v.handle, indices=PAIRS, updates=rows))
    c.step(raw.ScatterNdAdd(ref=ref, indices=PAIRS, updates=ROWS))
    c.step(v.assign(CUBE), raw.Assign(ref=ref, value=CUBE.tolist()).op)

    def combine(kind):
        return [
            getattr(raw, f"ResourceScatterNd{kind}")(ref=v.handle, indices=PAIRS, updates=rows),
            getattr(raw, f"ScatterNd{kind}")(ref=ref, indices=[[0, 1]], updates=ROWS[:1]).op,
        ]

    steps = ordered(*(part for k in kinds for part in (lambda k=k: combine(k), v.read)))
    c.each(steps[1::2], tf.identity(ref))
    c.step(
        [
            getattr(raw, f"TensorScatter{kind}")(tensor=unknown, indices=PAIRS, updates=rows)
            for kind in kinds
        ],
        raw.ScatterNdNonAliasingAdd(input=[1, 2, 3], indices=[[2], [2]], updates=[10, 20]),
        tf.scatter_nd(PAIRS, rows, c.feed("shape", CUBE.shape, i32)),
        tf.scatter_nd([[0], [0], [2]], [True, False, False], [3]),
        tf.tensor_scatter_nd_update(WORDS, [[0, 1], [1, 0]], ["x", "longer"]),
        raw.ScatterNd(
            indices=[[3], [1], [-1]], updates=[1, 2, 3], shape=[3], bad_indices_policy="IGNORE"
        ),
    )
    c.step(tf.tensor_scatter_nd_add(unknown, [[0, 3]], rows[:1]))
    c.step(tf.tensor_scatter_nd_add(unknown, PAIRS, rows[:, :2]))


@case()
def strided_assignment(c):
    """Runs, strides, reversal, an ellipsis, new axes and broadcasting, at any rank."""
    known, unknown = Var("known", i32, CUBE.shape), Var("unknown", i32, None)
    ref, at = raw.VariableV2(shape=[], dtype=i32), c.feed("at", 1, i32, [])
    slices = [
        (np.s_[:, at], [[1, 2, 3, 4]]),
        (np.s_[1, :, 1:3], [[[7], [8], [9]]]),
        (np.s_[..., ::-2], [50, 60]),
        (np.s_[::-1, None, ..., at], [[[11, 12, 13]], [[14, 15, 16]]]),
        (np.s_[at:1], 99),
    ]

    def assign(op, where, value, **target):
        model = tf.constant(CUBE)[where].op
        masks = {key: model.get_attr(key) for key in model.node_def.attr if key.endswith("_mask")}
        _, begin, end, strides = model.inputs
        return op(begin=begin, end=end, strides=strides, value=value, **target, **masks)

    def assign_all(v, chosen):
        op = raw.ResourceStridedSliceAssign
        parts = [(lambda s=s: assign(op, *s, ref=v.handle), v.read) for s in chosen]
        return ordered(lambda: v.assign(CUBE), *(part for pair in parts for part in pair))[2::2]

    c.step(assign(raw.ResourceStridedSliceAssign, *slices[0], ref=known.handle))
    c.step(
        assign_all(known, slices),
        assign_all(unknown, slices[2:4]),
        assign(raw.StridedSliceAssign, np.s_[None], [5], ref=raw.Assign(ref=ref, value=0)),
        assign(raw.TensorStridedSliceUpdate, np.s_[1:, 0], "z", input=WORDS),
        assign(raw.TensorStridedSliceUpdate, np.s_[::-1], [1, 2, 3], input=[0, 0, 0]),
    )
    c.step(assign(raw.ResourceStridedSliceAssign, np.s_[0], [1, 2, 3], ref=unknown.handle))


@case()
def division_and_strings(c):
    """ScatterDiv truncates and refuses a zero; rows of strings are gathered and replaced."""
    whole, real, words = Var("whole", i32, [3]), Var("real", f32, [3]), Var("w", tf.string, [3, 2])
    ref = raw.Variable(shape=[], dtype=f32)
    filled = raw.Assign(ref=ref, value=[1.0, 2.0], validate_shape=False)
    c.step(whole.assign([-70, 9, 8]), real.assign([1, 2, 3]), words.assign(WORDS), filled)
    c.step(
        [v.scatter("Div", [0, 2, 0], [4, -1, 3]) for v in (whole, real)],
        words.scatter("Update", [2, 0, 2], [["p", "q"], ["", "rrrrr"], ["ss", "t"]]),
        raw.ScatterDiv(ref=ref, indices=[1], updates=[0.0]),
        raw.DisableCopyOnRead(resource=real.handle),
    )
    c.each(*(v.scatter("Div", [0, 1], [2, 0]) for v in (whole, real)))
    c.step(whole.read(), real.read(), words.gather([[2], [0], [1]]))


@case()
def fed_shape(c):
    """A variable takes the shape of a fed value, whatever its handle declares."""
    v, checked, x = Var("v", f32, [1, 1]), Var("checked", f32, [1]), c.feed("x", np.ones((2, 3)))
    c.each(v.assign([[1]]), v.assign(x), v.read())
    c.each(checked.assign(x, validate_shape=True), checked.read())
    c.step(checked.assign([1], validate_shape=True))
