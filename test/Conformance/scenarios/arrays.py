"""Ops that rearrange, search and group elements, with more or less known at compile time."""

import numpy as np
import tensorflow as tf

from scenarios.dsl import f32, family, i32, i64, raw

RANDOM = np.random.default_rng(5)
CUBE = np.float32(RANDOM.integers(-9, 9, (2, 3, 4)))
MATRIX = np.float32(RANDOM.integers(-9, 9, (5, 3)))
MANY = np.int32(RANDOM.integers(0, 12, 37))
ENTRIES, ENTRY_VALUES = np.int64([[3, 1], [0, 2], [3, 0], [1, 1]]), np.float32([1, 2, 3, 4])


class Inputs:
    """Hides from the compiler nothing, or "values" and sizes, or "ranks" as well."""

    def __init__(self, c, hidden):
        self.hidden = hidden
        self.zero = c.feed("zero", 0, i32, []) if hidden else None

    def data(self, value, dtype=None):
        value = tf.constant(value, dtype)
        if not self.hidden:
            return value
        shape = tf.constant(value.shape.as_list(), i32) + self.zero
        if self.hidden == "ranks":
            shape = tf.concat([shape, tf.ones([self.zero], i32)], 0)
        return tf.reshape(value, shape)

    def number(self, value, dtype=i32):
        value = tf.constant(value, dtype)
        return value + tf.cast(self.zero, dtype) if self.hidden else value


def rearranging(d, n):
    cube, matrix, pads = d(CUBE), d(MATRIX), [[0, 1], [2, 1], [1, 3]]
    picks = d(np.int32([[[2, 0]], [[1, 1]]]))
    return [
        tf.concat([cube, d(CUBE[:, :1])], n(-2)),
        raw.ConcatOffset(concat_dim=n(-1), shape=[d([2, 3]), d([2, 1]), d([2, 4])]),
        raw.Split(axis=n(2), value=cube, num_split=2),
        raw.SplitV(value=cube, size_splits=n([1, -1, 0]), axis=n(-1), num_split=3),
        tf.expand_dims(matrix, n(-2)),
        raw.GatherV2(params=cube, indices=picks, axis=n(1)),
        raw.GatherV2(params=cube, indices=picks, axis=n(2), batch_dims=1),
        raw.GatherV2(params=cube, indices=d([[3], [0]]), axis=n(-1), batch_dims=-1),
        raw.Transpose(x=cube, perm=raw.InvertPermutation(x=d([2, 0, 1]))),
        raw.Slice(input=cube, begin=d([1, 0, 1]), size=d([1, -1, 2])),
        raw.Tile(input=matrix, multiples=d([1, 2])),
        raw.PadV2(input=cube, paddings=d(pads), constant_values=7.0),
        raw.Pad(input=d(np.zeros((0, 1), np.float32)), paddings=n([[1, 0], [0, 1]])),
        raw.MirrorPad(input=cube, paddings=d(pads), mode="REFLECT"),
        raw.MirrorPadGrad(input=matrix, paddings=n([[2, 1], [0, 1]]), mode="SYMMETRIC"),
        raw.ReverseV2(tensor=cube, axis=d([-1, 0])),
        raw.Roll(input=cube, shift=d([5, -1, 2]), axis=d([2, 1, -1])),
        raw.ReverseSequence(input=cube, seq_lengths=d([3, 0, 4], i64), seq_dim=2, batch_dim=1),
        raw.StridedSliceGrad(
            shape=d([4, 5, 7]),
            begin=n([1, -1, 0]),
            end=n([2, 0, 6]),
            strides=n([1, -1, 2]),
            dy=matrix,
            shrink_axis_mask=1,
            end_mask=2,
        ),
        tf.dynamic_partition(cube, d([[1, 0, 1], [1, 1, 0]]), 3),
        tf.dynamic_stitch([d([2, 0]), d(2), d(1)], [d(["a", "b"]), d("c"), d("d")]),
        raw.Cumsum(x=cube, axis=n(1), exclusive=True, reverse=True),
        raw.Cumprod(x=cube, axis=n(-1)),
        raw.CumulativeLogsumexp(x=d([-np.inf, -np.inf, 1.0, 200.0]), axis=n(0)),
        raw.Bitcast(input=raw.Bitcast(input=matrix, type=tf.uint8), type=i32),
        raw.LeftShift(x=d([1, -3, 5]), y=d([-1, 4, 40])),
    ]


def searching(d, n):
    cube, many = d(CUBE), d(MANY)
    return [
        raw.Where(condition=d(CUBE > 3)),
        raw.Where(condition=d([0.0, np.nan, -2.0])),
        raw.TopKV2(input=many, k=n(5)),
        raw.TopKV2(input=cube, k=n(4)),
        raw.TopKV2(input=cube, k=n(0)),
        raw.InTopKV2(predictions=d(MATRIX), targets=d([0, 1, 2, 3, -1]), k=n(2)),
        raw.UniqueWithCounts(x=many),
        raw.Unique(x=d([np.nan, 0.0, 1.0, -0.0, np.nan, 1.0])).idx,
        raw.Unique(x=d([], f32)),
        raw.UniqueWithCountsV2(x=d([[1, 2, 1, 1], [3, 4, 3, 0]]), axis=d([-1])),
        raw.ListDiff(x=many, y=d([7, 3, 20, 3, 0])),
        raw.UpperBound(sorted_inputs=d([sorted(MANY)]), values=d([[-1, 0, 5, 11, 12]])),
        raw.Bucketize(input=cube, boundaries=[-4, 0, 0, 5]),
        raw.DenseBincount(input=d(MANY[1:].reshape(3, -1)), size=n(9), weights=d([], f32)),
        raw.CheckNumerics(tensor=cube, message="cube"),
    ]


def segments(d, n):
    matrix, picks, ids = d(MATRIX), d([4, 0, 4, 1]), d([0, 0, 3, 3])
    picked = {"indices": picks, "segment_ids": ids}
    entries = {"indices": d(ENTRIES), "values": d(ENTRY_VALUES), "dense_shape": d([5, 3], i64)}
    return [
        raw.UnsortedSegmentSum(
            data=d(CUBE), segment_ids=d([[2, -1, 0], [0, 2, 2]]), num_segments=n(4)
        ),
        raw.UnsortedSegmentMax(data=matrix, segment_ids=d([2, 0, 0, -1, 2]), num_segments=n(3)),
        raw.SegmentMean(data=matrix, segment_ids=d([1, 1, 1, 3, 4])),
        raw.SegmentMin(data=matrix, segment_ids=d([0, 2, 2, 2, 3])),
        raw.SparseSegmentSqrtNWithNumSegments(data=matrix, **picked, num_segments=n(5)),
        raw.SparseSegmentMeanGrad(grad=matrix, **picked, output_dim0=n(6)),
        raw.SparseSegmentSumGradV2(grad=matrix, **picked, dense_output_dim0=n(6)),
        raw.SparseFillEmptyRows(**entries, default_value=9.0),
        raw.SparseReshape(
            input_indices=d(ENTRIES), input_shape=d([4, 3], i64), new_shape=d([2, -1, 2], i64)
        ),
        raw.SparseToDense(
            sparse_indices=d(ENTRIES),
            output_shape=d([4, 3], i64),
            sparse_values=d(list("abcd")),
            default_value="",
            validate_indices=False,
        ),
        raw.SparseTensorDenseMatMul(
            a_indices=d(ENTRIES),
            a_values=d(ENTRY_VALUES),
            a_shape=d([5, 4], i64),
            b=matrix,
            adjoint_a=True,
        ),
    ]


def diagonals(d, n):
    cube, band = d(CUBE), n([-1, 2])
    packed = raw.MatrixDiagPartV3(input=cube, k=band, padding_value=9.0)
    sized = {"padding_value": 1.0, "num_rows": n(-1)}
    return [
        packed,
        raw.MatrixDiagV3(diagonal=cube, k=n([-1, 1]), num_cols=n(5), align="LEFT_RIGHT", **sized),
        raw.MatrixDiagV3(diagonal=d(MATRIX), k=n(-2), num_cols=n(-1), **sized),
        raw.MatrixSetDiagV3(input=cube, diagonal=-packed, k=band, align="RIGHT_RIGHT"),
        raw.MatrixBandPart(input=cube, num_lower=n(-1), num_upper=n(1)),
        raw.DiagPart(input=raw.Diag(diagonal=d(MATRIX))),
    ]


def faults(d, n):
    """Each is an error."""
    cube, matrix, ids = d(CUBE), d(MATRIX), d([0, 0, 1, 1, 2])
    dense = {"output_shape": d([4], i64), "sparse_values": 1, "default_value": 0}
    return [
        tf.concat([cube, d(CUBE.reshape(3, 2, 4))], n(2)),
        tf.concat([cube, cube], n(3)),
        tf.expand_dims(matrix, n(3)),
        raw.SplitV(value=matrix, size_splits=n([1, 1]), axis=n(1), num_split=2),
        raw.GatherV2(params=cube, indices=d([[0], [0], [0]]), axis=n(1), batch_dims=1),
        raw.Transpose(x=matrix, perm=n([1, 1])),
        raw.InvertPermutation(x=n([1, 1])),
        raw.Pad(input=matrix, paddings=n([[0, 0], [-1, 1]])),
        raw.MirrorPad(input=matrix, paddings=n([[0, 0], [3, 0]]), mode="REFLECT"),
        raw.ReverseV2(tensor=matrix, axis=n([1, -1])),
        raw.TopKV2(input=matrix, k=n(4)),
        raw.UnsortedSegmentSum(data=matrix, segment_ids=ids, num_segments=n(2)),
        raw.UnsortedSegmentSum(data=cube, segment_ids=ids, num_segments=n(3)),
        raw.SegmentSum(data=matrix, segment_ids=d([0, 1, 0, 1, 1])),
        raw.SparseSegmentSum(data=matrix, indices=d([5]), segment_ids=d([0])),
        raw.SparseToDense(sparse_indices=d([2, 1], i64), **dense),
        raw.SparseToDense(sparse_indices=d([4], i64), **dense),
        raw.MatrixDiagPartV3(input=matrix, k=n(3), padding_value=0.0),
        raw.Bincount(arr=d([1, -1]), size=n(2), weights=d([], f32)),
        tf.dynamic_partition(matrix, ids, 2),
        raw.CheckNumerics(tensor=d([1, np.inf]), message="vector"),
    ]


def build(c, ops, hidden):
    inputs = Inputs(c, hidden)
    results = ops(inputs.data, inputs.number)
    c.each(*results) if ops is faults else c.step(results)


HIDDEN = {
    "": "all shapes known",
    "values": "axes and sizes known only at run time",
    "ranks": "ranks known only at run time",
}
for ops in (rearranging, searching, segments, diagonals, faults):
    for hidden, about in HIDDEN.items():
        # TensorFlow finds the faults as it builds the graph, if it knows enough.
        if ops is faults and hidden != "ranks":
            continue
        family("long" if hidden == "values" else "arrays")(
            name=f"{ops.__name__}_{hidden or 'known'}",
            about=f"{ops.__name__.capitalize()}, with {about}.",
            form="binary",
        )(lambda c, ops=ops, hidden=hidden: build(c, ops, hidden))
