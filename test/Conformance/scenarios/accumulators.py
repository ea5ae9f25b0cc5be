"""Conditional accumulators, dense and sparse."""

import numpy as np
import tensorflow as tf

from scenarios.dsl import f32, f64, family, ordered

case = family("accumulator")
v1 = tf.compat.v1


@case()
def dense(c):
    """A take waits, averages and makes older values stale. Shapes agree until the next take."""
    a = v1.ConditionalAccumulator(f32, [None])
    c.step(a.take_grad(2), a.apply_grad([1.0, 2.0]), a.apply_grad([2.0, 6.0]))
    c.step(
        ordered(
            lambda: a.apply_grad([9.0], 0),
            a.num_accumulated,
            lambda: a.apply_grad([1.0, 2.0, 3.0], 1),
            lambda: a.set_global_step(5),
            lambda: a.apply_grad([9.0], 4),
            a.num_accumulated,
        )
    )
    c.each(a.apply_grad([9.0], 5), a.take_grad(0), a.take_grad(1))


@case()
def sparse(c):
    """Rows are merged by index, and each is divided by its own count unless it is a sum."""

    def steps(a):
        gradients = [[0, 2], [2, 3], [], [3, 1, 1]]
        puts = [
            lambda i=i: a.apply_grad(np.int64(i), np.arange(2.0 * len(i)).reshape(-1, 2) + 1)
            for i in gradients
        ]
        return ordered(*puts, lambda: tuple(a.take_grad(4)))

    mean = v1.SparseConditionalAccumulator(f64, tf.TensorShape([4, 2]))
    c.step(steps(mean), steps(v1.SparseConditionalAccumulator(f64, reduction_type="SUM")))
    row = np.ones([1, 2])
    c.step(mean.apply_grad([4], row, local_step=1))
    c.step(mean.apply_grad([0], row, [5, 2], local_step=1))
    c.step(mean.apply_grad([0, 1], row, local_step=1))
    c.step(mean.apply_grad([0], np.ones([1, 3]), local_step=1))
