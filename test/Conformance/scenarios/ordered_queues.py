"""Queues that pad, sort or shuffle, and the choice of a queue at run time."""

import numpy as np
import tensorflow as tf

from scenarios.dsl import after, f32, family, i32, i64, ordered, raw

case = family("queue")


@case()
def padding(c):
    """Each dynamic dimension is padded to the largest in the batch, for numbers and strings."""
    q = tf.queue.PaddingFIFOQueue(9, [i32, tf.string, f32], [[None, 2, None], [None], []])
    sizes = [(1, 3), (2, 1), (0, 2), (2, 3), (1, 1)]
    puts = [
        lambda m=m, n=n: q.enqueue([np.arange(1, 2 * m * n + 1).reshape(m, 2, n), ["ab"] * n, m])
        for m, n in sizes
    ]
    c.step(ordered(*puts, lambda: q.dequeue_many(0), lambda: q.dequeue_many(3), q.close))
    c.step(q.dequeue_many(3))
    c.step(q.dequeue_up_to(3))


@case()
def priority(c):
    """The lowest priority leaves first, equal ones as in TensorFlow; it must be a scalar."""
    q = tf.queue.PriorityQueue(40, [tf.string], [[]])
    priorities = np.random.default_rng(1).integers(-3, 4, 30)
    put = q.enqueue_many([priorities, list(map(str, range(30)))])
    c.step(
        ordered(lambda: put, q.dequeue, lambda: q.enqueue([-9, "a"]), lambda: q.dequeue_many(29))
    )
    c.step(q.enqueue([c.feed("pair", [1, 2], i64), "b"]))


@case()
def shuffle(c):
    """A seeded queue draws as TensorFlow does: while open, while a batch waits, and once closed."""
    q = tf.queue.RandomShuffleQueue(8, 3, [i32], [[]], seed=7)
    first = ordered(lambda: q.enqueue_many([tf.range(8)]), q.dequeue, lambda: q.dequeue_many(4))
    c.step(first)
    c.step(ordered(lambda: q.enqueue_many([tf.range(10, 15)]), q.size))
    # Both start with a full queue, so their order does not matter.
    c.step(q.enqueue_many([tf.range(20, 40)]), q.dequeue_many(25))
    c.step(ordered(q.close, q.dequeue, lambda: q.dequeue_up_to(5)))


@case()
def shuffle_closed_midway(c):
    """A batch that a close leaves short is put back and drawn again."""
    q = tf.queue.RandomShuffleQueue(4, 1, [i32], [[]], seed=3)
    c.step(q.enqueue_many([tf.range(4)]))
    with after(q.enqueue_many([tf.range(4, 9)])):
        close = q.close()
    c.step(close, q.dequeue_up_to(20))


@case()
def from_list(c):
    """QueueBase.from_list chooses a queue by a run-time index, which must be in range."""
    queues = [tf.queue.FIFOQueue(2, [i32], [[]]) for _ in range(3)]
    chosen = tf.queue.QueueBase.from_list(c.feed("one", 1, i32, []), queues)
    c.step(ordered(lambda: chosen.enqueue(5), lambda: [q.size() for q in queues], chosen.dequeue))
    c.step(tf.queue.QueueBase.from_list(c.feed("three", 3, i32, []), queues).size())


@case()
def fetched_handles(c):
    """A handle of the first version is its container and its name."""
    attrs = {"component_types": [i32], "shapes": [[]], "shared_name": "a"}
    c.step(raw.FIFOQueue(**attrs), raw.Barrier(container="b", **attrs))
