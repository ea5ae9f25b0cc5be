"""Ragged tensors, and maths on sparse ones."""

import tensorflow as tf

from scenarios.dsl import f32, family, i32, i64, raw

case = family("ragged")
NESTED = [[[[1, 2], [3, 4]], [], [[5, 6]]], [], [[[7, 8]]]]


def flat(*results):
    return tf.nest.flatten(results, expand_composites=True)


@case()
def conversions(c):
    """To dense and sparse tensors: cut, padded, nested, and from the row of each value."""
    nested, words = tf.ragged.constant(NESTED, ragged_rank=2), tf.ragged.constant([["a", "b"], []])
    by_rows = tf.RaggedTensor.from_value_rowids(c.feed("values", [1, 2, 3], f32), [0, 0, 2], 4)

    def to_tensor(shape, splits):
        return raw.RaggedTensorToTensor(
            shape=shape,
            values=[1, 2],
            default_value=0,
            row_partition_tensors=[splits],
            row_partition_types=["ROW_SPLITS"],
        )

    c.step(
        nested.to_tensor(),
        nested.to_tensor([-1, -2], shape=[4, 2, None, 2]),
        words.to_tensor("-", shape=[None, 3]),
        words[:0].to_tensor(),
        by_rows.to_tensor(9.0),
        to_tensor(c.feed("shape", [1, -1], i32), [0, 1, 2]),
        flat(nested.to_sparse(), words.to_sparse()),
    )
    c.step(to_tensor(c.feed("too_long", [1, 2, 3], i32), [0, 1, 2]))


@case()
def rows(c):
    """Ranges, gathers and counts."""
    nested, ids = (
        tf.ragged.constant(NESTED, ragged_rank=2),
        tf.ragged.constant([[1, 1, 9], [], [0]]),
    )
    extremes = tf.constant([-(2**31), 2**31 - 1])
    count = tf.math.bincount
    c.step(
        flat(
            tf.ragged.range([0, 5, 8, 3], [3, 3, 0, 3], c.feed("deltas", [2, 1, -3, 1], i32)),
            tf.ragged.range(0.0, [1.0, -1.0], 0.3, row_splits_dtype=i32),
            tf.ragged.range(extremes, extremes[::-1], [2**30, -(2**30)]),
            tf.gather(nested, [[2, 0], [1, 0]]),
            nested[:, 1:],
        ),
        count(ids, maxlength=4, axis=-1),
        count(ids, tf.cast(ids, f32) + 0.5, axis=-1),
        count(ids.to_sparse(), binary_output=True, axis=-1),
        count(tf.SparseTensor([[0], [3]], [2, 2], [5])),
    )
    c.each(flat(tf.ragged.range([1], [2], [0])), flat(tf.gather(nested, [3])))


@case()
def sparse(c):
    """Slices, joins, sums and products of sparse tensors."""
    x = tf.SparseTensor([[0, 1], [1, 0], [1, 2]], [1.5, -2.0, 3.0], [2, 3])
    y = tf.SparseTensor([[0, 0], [1, 0], [1, 2]], [0.25, 2.0, -3.5], [2, 3])
    nothing = tf.SparseTensor(tf.zeros([0, 2], i64), tf.zeros([0]), [2, 3])
    dense = c.feed("dense", [2.0, 4.0, 8.0])
    c.step(
        flat(
            [tf.sparse.slice(x, start, [1, 5]) for start in ([1, 1], [2, 4])],
            [tf.sparse.concat(axis, [x, nothing, y]) for axis in (0, -1)],
            [tf.sparse.add(x, y, least) for least in (0.0, 0.5, 1.0)],
            tf.sparse.add(nothing, nothing),
            x * dense,
            x / [[2.0], [4.0]],
        ),
        [tf.sparse.reduce_sum(x, axes) for axes in (0, [-1], None)],
        tf.sparse.reduce_sum(x, c.feed("axis", 1, i32), keepdims=True),
    )
    c.step(flat(x * dense[:2]))
