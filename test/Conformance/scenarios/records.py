"""Features from tf.train.Example, and their crosses."""

import tensorflow as tf
from google.protobuf import text_format

from scenarios.dsl import f32, family, i32, i64, raw

case = family("records")
io = tf.io


def example(**features):
    text = "".join(f'feature {{ key: "{k}" value {{ {v} }} }}' for k, v in features.items())
    return text_format.Parse(f"features {{ {text} }}", tf.train.Example()).SerializeToString()


def flat(parsed):
    return tf.nest.flatten(parsed, expand_composites=True)


FULL = example(
    x="float_list { value: [1.5, -2] }",
    n="int64_list { value: [-1, 5, 6, 7] }",
    s='bytes_list { value: ["a", ""] }',
    other="float_list { value: 3 }",
)
# The last value of a name counts.
MERGED = FULL + example(n="int64_list { value: [8, 9] }")
# x = [2, 4] and n = [3, 1], each number in a field of its own.
UNPACKED = b"\n\x20\n\x11\n\1x\x12\x0c\x12\n\r\0\0\0@\r\0\0\x80@\n\x0b\n\1n\x12\6\x1a\4\x08\3\x08\1"
BATCH = [FULL, b"", MERGED, UNPACKED, example(s="bytes_list {}", x="")]
PAIR = io.FixedLenFeature([2], f32, [0.5, 0.25])


@case(form="binary")
def examples(c):
    """Dense, padded, sparse and ragged features, of a batch and of one example."""
    mixed = {
        "x": PAIR,
        "n": io.FixedLenSequenceFeature([2], i64, allow_missing=True, default_value=-9),
        "s": io.VarLenFeature(tf.string),
    }
    ragged = {"n": io.RaggedFeature(i64), "x": io.RaggedFeature(f32, row_splits_dtype=i64)}
    first_version = raw.ParseExample(
        serialized=BATCH,
        names=tf.constant([], tf.string),
        sparse_keys=["n", "x"],
        dense_keys=["absent"],
        dense_defaults=["none"],
        sparse_types=[i64, f32],
        dense_shapes=[[]],
    )
    c.step(
        [
            flat(io.parse_example(given, spec))
            for given in (BATCH, FULL)
            for spec in (mixed, ragged)
        ],
        flat(io.parse_example(tf.constant([], tf.string), mixed)),
        flat(first_version),
    )
    for given, spec in (
        (BATCH, {"x": io.FixedLenFeature([2], f32)}),
        (BATCH, {"x": io.FixedLenFeature([], f32, 0.0)}),
        (BATCH, {"x": io.VarLenFeature(i64)}),
        (BATCH, {"n": io.FixedLenSequenceFeature([3], i64, allow_missing=True)}),
        ([FULL[:-1]], {"x": PAIR}),
    ):
        c.step(flat(io.parse_example(given, spec)))


@case()
def crosses(c):
    """Sparse and dense columns of strings and integers, joined and hashed."""
    words = tf.SparseTensor([[0, 0], [0, 1], [2, 0]], ["a", "b", "c"], [3, 2])
    numbers = tf.SparseTensor(
        [[0, 3], [1, 0], [2, 0], [2, 1]], tf.constant([7, 8, -9, 1], i64), [3, 4]
    )
    dense = tf.constant([["x", "y"]] * 3)
    ids = tf.cast(c.feed("ids", [[1], [2], [3]], i32), i64)
    c.step(
        flat(tf.sparse.cross([words, dense, numbers])),
        flat(tf.sparse.cross_hashed([words, dense, numbers])),
        flat(tf.sparse.cross_hashed([ids, dense], num_buckets=100, hash_key=5)),
    )
    c.step(flat(tf.sparse.cross([words, ids[:2]])))
