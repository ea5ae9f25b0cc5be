"""Patterns, n-grams, encodings and templates."""

import numpy as np
import tensorflow as tf

from scenarios.dsl import f64, family, i32, i64, raw

case = family("text")
LINES = ["", "Hello, World!\n", "naïve café  日本語", "a\vb\tc", "aaa[x]-12.5", "_w1 b2"]
PATTERNS = [
    r"[!\"#$%&()\*\+,-\./:;<=>?@\[\\\]^_`{|}~\']",
    *r"\s+ [^\s\d] \S+ [\S] \v a* .$ ^. \b \w+? (?i)É \pL+ \p{Han}".split(),
    *r"[[:space:]x] []x] \Q[\s\E".split(),
    *["", "(?m)$", "(?m)^", "(?s).", "a|aa", "x*"],
]


def hex_of(strings):
    """The bytes of strings that need not be UTF-8."""
    return tf.io.decode_raw(tf.strings.reduce_join(strings, separator="|"), tf.uint8)


@case()
def patterns(c):
    """Classes, anchors, empty matches and groups, as RE2 has them."""
    replace = tf.strings.regex_replace
    c.step(
        [replace(LINES, pattern, "<\\0>") for pattern in PATTERNS],
        replace([LINES], r"(\w)(\d)?", r"\2\\\1", replace_global=False),
        replace(LINES[1], tf.constant("(o)"), tf.constant(r"\2")),
        hex_of(replace([b"a\xffb\xe6\x97c"], "^.|[bc]$|b.", "_")),
    )
    c.step(replace(LINES, tf.constant("(a"), ""))


@case()
def phrases(c):
    """N-grams with each kind of padding, and joins of segments."""
    data = tf.constant(list("abcdef"))

    def grams(widths, pad, keeps, words=data, splits=(0, 3, 3, 4, 6)):
        marks = {"separator": "_", "left_pad": "<", "right_pad": ">"}
        options = {"ngram_widths": widths, "pad_width": pad, "preserve_short_sequences": keeps}
        return list(raw.StringNGrams(data=words, data_splits=splits, **marks, **options))

    join = tf.strings.unsorted_segment_join
    c.step(
        grams([1, 2], 0, False),
        grams([3], -1, False),
        grams([5, 4], 1, True),
        grams([2], 1, False, data[:0], [0, 0]),
        join(data, [2, 0, 2, 2, 0, 0], 4, "-"),
        join(tf.reshape(data, [3, 2]), c.feed("ids", [1, 1, 0], i64), 2),
    )
    c.each(grams([2], 0, False, splits=[0, 7]), join(data, [0, 0, 0, 0, 0, 1], 1))


@case()
def encodings(c):
    """Characters and raw numbers, with each policy for what is malformed."""
    damaged = [b"a\xe6\x97b\xed\xa0\x80\x01", "é😀".encode(), b"", b"\xf4\x90\xc0\xaf\xf0\x9f\x98"]
    codes, splits = [65, 233, 0x65E5, 0x1F600, 0xD800, 0x110000, 0xFFFF, 0xFDD0, -1], [0, 2, 2, 9]

    def decode(**options):
        return list(raw.UnicodeDecode(input=damaged, input_encoding="UTF-8", **options))

    def encode(errors):
        return raw.UnicodeEncode(
            input_values=codes, input_splits=splits, output_encoding="UTF-8", errors=errors
        )

    words = [["abcdefgh"], ["\0\1\2\3ijk?"]]
    c.step(
        decode(),
        decode(errors="ignore", Tsplits=i32),
        decode(replace_control_characters=True, replacement_char=63),
        decode(replace_control_characters=True, errors="ignore"),
        [encode("replace"), encode("ignore")],
        [tf.io.decode_raw(words, t) for t in (tf.uint8, tf.int16, tf.float32, i64)],
        tf.io.decode_raw(words, tf.uint16, little_endian=False),
        tf.io.decode_raw(["", ""], i32),
    )
    c.each(decode(errors="strict"), encode("strict"))
    c.each(tf.io.decode_raw(["ab", "a"], tf.uint8), tf.io.decode_raw("abc", tf.int16))


@case()
def templates(c):
    """Tensors of each dtype and rank in a text."""
    cube, spell = np.arange(42).reshape(2, 3, 7), tf.strings.format
    floats = [0.1, 1 / 3, 1e20, np.inf, np.nan, -0.0]
    c.step(
        [spell("x = {}.", tf.constant(cube), summarize=n) for n in (3, 1, -1)],
        spell("{} and {}", (floats, tf.constant(floats, f64)), summarize=-1),
        spell("%%%", ("é\n\"'\\\x01", [True, False], tf.constant([-3], tf.int8)), "%"),
        spell("{} {} {}", (tf.zeros([2, 0]), tf.constant(0.1, tf.half), tf.constant(7, tf.uint8))),
        spell("plain", ()),
    )
