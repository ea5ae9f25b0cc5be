"""Lookup tables."""

import tensorflow as tf

from scenarios.dsl import f32, family, i32, i64, ordered, raw

case = family("tables")
lookup = tf.lookup


def ints(values):
    return tf.constant(values, i64)


@case(form="verbatim")
def static(c):
    """A static table is filled once, and a function captures it with a mutable one."""
    words = tf.compat.v1.lookup.StaticVocabularyTable(
        lookup.KeyValueTensorInitializer(["a", "bb", ""], ints([0, 1, 2])), num_oov_buckets=50
    )
    seen = lookup.experimental.MutableHashTable(i64, tf.string, "?")

    @tf.function
    def note(keys):
        seen.insert(words.lookup(keys), keys)
        return seen.lookup(ints([[0], [1]])), seen.size()

    noted = note(tf.constant([["bb", "other"], ["", "bb"]]))
    fill = tf.compat.v1.tables_initializer()
    c.each(noted, fill, fill, noted)


@case()
def static_faults(c):
    """What a static table refuses."""
    handle = raw.HashTableV2(key_dtype=i32, value_dtype=f32)

    def fill(keys, values, op=raw.LookupTableImportV2):
        return op(table_handle=handle, keys=tf.constant(keys, i32), values=tf.constant(values, f32))

    c.step(raw.LookupTableExportV2(table_handle=handle, Tkeys=i32, Tvalues=f32))
    c.each(fill([], []), fill([1, 1], [2, 3]), fill([1, 1, 4], [2, 2, 5]), fill([7], [8]))
    c.each(fill([7], [8], raw.LookupTableInsertV2))
    found = raw.LookupTableFindV2(table_handle=handle, keys=c.feed("k", 4, i32), default_value=0.0)
    c.step(ordered(lambda: fill([4, 9], [0, 0]), lambda: tf.identity(found)))


@case()
def mutable(c):
    """Rows, keys of any rank, a default for each key, and shapes that do not fit."""
    table = lookup.experimental.MutableHashTable(i64, f32, [-1.0, -2.0])
    keys = c.feed("keys", [[1, 2], [3, 1]], i64)
    rows = tf.reshape(tf.range(8.0), [2, 2, 2])
    c.step(
        ordered(
            lambda: table.insert(keys, rows),
            lambda: table.remove(ints([2, 9])),
            lambda: [table.lookup(keys), table.lookup(keys, -rows), table.lookup(ints(3))],
        )
    )
    c.step(table.export(), compare="unordered")
    c.each(table.insert(keys, c.feed("row", [1, 2])), table.lookup(keys, c.feed("one", 1)))


@case()
def dense(c):
    """Each key lies in TensorFlow's bucket, after collisions, growth and removal."""

    def fill(keys, empty, deleted):
        table = lookup.experimental.DenseHashTable(
            keys.dtype, i64, -1, empty, deleted, initial_num_buckets=4
        )
        steps = ordered(
            lambda: table.insert(keys[:3], ints([1, 2, 3])),
            lambda: table.insert(keys[2:], ints([4, 5, 6, 7])),
            lambda: table.remove(keys[1:2]),
            lambda: [*table.export(), table.size(), table.lookup(keys)],
        )
        c.step(steps)
        return table

    fill(tf.constant(["a", "", "a key of several words", "d", "eight by", "f"]), "<0>", "<1>")
    fill(ints([[1, 2], [2, 1], [0, 5], [-3, 4], [7, 7], [8, 0]]), [0, 0], [0, 1])
    table = fill(ints([4, 12, -4, 20, 5, 36]), 0, -1)
    c.each(table.lookup(ints([-1])), table.lookup(ints([[4, 5]])))


@case()
def names(c):
    """A node's name can be shared, and an anonymous table lasts one step."""
    types = {"key_dtype": i64, "value_dtype": i64}
    named = raw.MutableHashTableV2(use_node_name_sharing=True, name="t", **types)
    others = [raw.MutableHashTableV2(shared_name=name, **types) for name in ("t", "")]
    fresh = raw.AnonymousMutableHashTable(**types)
    put = [
        raw.LookupTableInsertV2(table_handle=handle, keys=ints(1), values=ints(2))
        for handle in (named, fresh)
    ]
    c.each(put, [raw.LookupTableSizeV2(table_handle=handle) for handle in (*others, fresh)])
