"""Ops on strings."""

import tensorflow as tf

from scenarios.dsl import Var, f32, f64, family, i32, i64, ordered, raw

case = family("strings")
TEXTS = ["", " ", "a", " Naïve  CAFÉ\t\n", "a,b,,c;", ",x, y z ", "日本語"]


def hidden(c, value):
    """Strings of a rank that no compiler can see."""
    value = tf.constant(value)
    return tf.reshape(value, c.feed(f"shape{len(c.feeds)}", value.shape, i32, [None]))


@case()
def hashes(c):
    """Every hash, at each length where its algorithm changes."""
    words = tf.constant([("é0123456789" * 20)[:n] for n in [*range(18), 31, 32, 63, 64, 120, 200]])
    buckets = 2**63 - 1
    c.step(
        raw.StringToHashBucketFast(input=words, num_buckets=buckets),
        raw.StringToHashBucket(string_tensor=words, num_buckets=buckets),
        raw.StringToHashBucketStrong(input=words, num_buckets=buckets, key=[-5, 2**40]),
        raw.StringToHashBucketFast(input="", num_buckets=7),
        tf.fingerprint(words[:2]),
    )


@case()
def edits(c):
    """Lengths, case, parts and pieces, in bytes and in characters."""
    strings = tf.strings
    word, starts, lengths = "aé日b", [0, 1, -1, -3, 4, 1, -2, -4], [2, 9, 1, 2, 1, -1, -1, 0]
    c.step(
        [strings.length(TEXTS, unit) for unit in ("BYTE", "UTF8_CHAR")],
        [edit(TEXTS) for edit in (strings.lower, strings.upper, strings.strip)],
        strings.substr(word, starts[:6], lengths[:6], "UTF8_CHAR"),
        strings.substr([["alpha"], ["beta"]], starts, lengths),
        [
            raw.StringSplitV2(input=TEXTS, sep=separator, maxsplit=most)
            for separator in ("", ",", ", ")
            for most in (-1, 0, 1)
        ],
        [
            raw.StringSplit(input=TEXTS[:3] + TEXTS[4:6], delimiter=marks, skip_empty=skips)
            for marks in ("", ",; ")
            for skips in (False, True)
        ],
    )
    c.step(strings.substr("ab", -3, 1))
    c.each(*[strings.substr("é", start, -1, "UTF8_CHAR") for start in (2, -1)])


@case()
def joins(c):
    """Joins and comparisons, with broadcasting, run-time axes and unknown ranks."""
    cube = tf.reshape(tf.constant(list("abcdefghijkl")), [2, 3, 2])
    column, row = hidden(c, [["a"], ["b"]]), ["b", "", "a"]
    c.step(
        [tf.strings.reduce_join(cube, axes, separator="-") for axes in ([2, 0], [], None)],
        tf.strings.reduce_join(cube[:, :0], c.feed("axis", -2, i32), keepdims=True),
        tf.strings.join([row, "x", hidden(c, "y"), row], ", "),
        column + row,
        tf.not_equal(column, row),
        tf.equal(row, "a"),
        raw.Equal(x=row, y=["a", "b"], incompatible_shape_error=False),
    )
    c.step(tf.strings.join([column, row]))
    c.step(tf.strings.reduce_join(cube, c.feed("far", 3, i32)))


@case()
def numbers(c):
    """Numbers as people write them, and each format."""
    floats = ["1", " -2.5e3 ", "+.5", "inf", "-Infinity", "nan", "1e400", "1e-400", "0x1p3", "7."]
    x = tf.constant([0.0, -1.5, 1e20, 1 / 3, float("inf")], f64)
    c.step(
        [tf.strings.to_number(floats, dtype) for dtype in (f32, f64)],
        tf.strings.to_number(["+7", " -9223372036854775808\n", "007"], i64),
        tf.as_string(x),
        tf.as_string(x, precision=2, width=9, fill="0"),
        tf.as_string(x, precision=70, scientific=True),
        tf.as_string(tf.cast(x, f32), shortest=True, fill="+"),
        tf.as_string([-5, 12345], width=4, fill="-"),
    )
    for text, dtype in [("2147483648", i32), ("1.0", i64), ("", f32), ("1 2", f64), ("+-1", i32)]:
        c.step(tf.strings.to_number(text, dtype))


@case()
def moves(c):
    """Strings in rows of a variable, in a stitch with a gap, in sets and as a condition."""
    v = Var("names", tf.string, [3, 2])
    c.step(
        ordered(
            lambda: v.assign([["a", "b"], ["c", "d"], ["e", "f"]]),
            lambda: v.scatter("Update", [2, 0, 2], [["", "x"], ["longer", "y"], ["z", "z"]]),
            lambda: [v.gather([[2], [0]]), v.gather(1)],
        ),
        tf.dynamic_stitch([3, [0, 1]], [hidden(c, ["p", "q"]), [["r", "s"], ["t", "u"]]]),
    )
    words = ["b", "", "a", "b", "", "c"]
    c.step(
        tf.unique_with_counts(hidden(c, words)),
        raw.UniqueV2(x=tf.reshape(words + words[:2], [4, 2]), axis=[0]),
        raw.ListDiff(x=words, y=["", "c", "z"]),
    )
    branches = {
        name: tf.function(lambda n=n: tf.constant(n), autograph=False).get_concrete_function()
        for n, name in enumerate(["else_branch", "then_branch"])
    }
    c.step([raw.StatelessIf(cond=text, input=[], Tout=[i32], **branches) for text in ("", "0")])
