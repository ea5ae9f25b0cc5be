"""Staging areas, with keys and without."""

import tensorflow as tf
from tensorflow.python.ops.data_flow_ops import MapStagingArea, StagingArea

from scenarios.dsl import f32, family, i32, i64, ordered, raw

case = family("staging")


def tensors(*values):
    return [tf.convert_to_tensor(value) for value in values]


@case()
def in_order(c):
    """Elements leave in order, a peek takes none, and one must fit the memory limit."""
    s = StagingArea([i32, tf.string], capacity=2, memory_limit=100)
    puts = [lambda n=n: s.put(tensors(tf.range(n), "x" * n)) for n in range(4)]
    c.step(ordered(*puts[:2], lambda: s.peek(1), s.get, puts[2], s.get, puts[3], s.get))
    c.step(s.put(tensors(tf.range(26), "")))
    c.step(ordered(s.size, s.clear, s.size))


@case()
def by_key(c):
    """Components come and go apart. The lowest key leaves first, and keeps its first element."""
    s = MapStagingArea([f32, i32, tf.string], ordered=True)
    low, high = tf.constant(-3, i64), tf.constant(8, i64)

    def sizes():
        return [s.size(), s.incomplete_size()]

    c.step(
        ordered(
            lambda: s.put(high, tensors(1.5, [1, 2], "a"), [0, 1, 2]),
            lambda: s.put(high, tensors(0.0, 0, "late"), [0, 1, 2]),
            lambda: s.put(low, tensors([2.5], "b"), [0, 2]),
            sizes,
        )
    )
    c.step(s.put(low, tensors("again"), [2]))
    c.step(ordered(lambda: s.put(low, tensors(7), [1]), lambda: s.get(low, [0, 1])[1]))
    c.step(s.peek(low, [1]))
    c.step(ordered(sizes, lambda: s.get(indices=[2]), lambda: s.peek(high, [1]), s.get, sizes))
    for indices in [], [3], [1, 1]:
        values = tensors(*[1] * max(len(indices), 1))
        c.step(raw.MapStage(key=low, indices=indices, values=values, dtypes=[i32] * 3))
