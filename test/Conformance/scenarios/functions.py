"""Graphs as tf.function makes them, and the corners of importing functions."""

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import function as legacy

from scenarios.dsl import Mutex, Queue, Var, after, f32, family, i32, loop, raw, settled

case = family("functions")


@case(form="binary")
def train_a_small_model(c):
    """Two dense layers trained by tf.GradientTape in a tf.function with a Python loop."""
    rng = np.random.default_rng(0)
    weights = [tf.Variable(rng.normal(size=s), dtype=tf.float64) for s in ([3, 4], [4], [4, 2])]
    x = c.feed("x", rng.normal(size=[5, 3]), tf.float64, [None, 3])
    labels = c.feed("labels", [0, 1, 1, 0, 1], i32, [None])

    def step(i, _):
        with tf.GradientTape() as tape:
            logits = tf.tanh(tf.nn.bias_add(x @ weights[0], weights[1])) @ weights[2]
            picked = tf.nn.log_softmax(logits) * tf.one_hot(labels, 2, dtype=tf.float64)
            loss = -tf.reduce_mean(tf.reduce_sum(picked, 1))
        for weight, gradient in zip(weights, tape.gradient(loss, weights)):
            weight.assign_sub(0.1 * gradient)
        return i + 1, loss

    start = 0, tf.constant(0, tf.float64)
    train = tf.function(lambda: tf.while_loop(lambda i, _: i < 20, step, start)[1], autograph=False)
    loss = train()
    c.each([w.initializer for w in weights], loss, loss, [w.read_value() for w in weights])


@case(tensorflow="Agrees, given more than one thread.")
def polling_loop(c):
    """A loop that polls a variable does not hold up the unordered, blocked ops that set it."""
    flag, q = Var("flag", tf.bool), Queue(1)
    waited = tf.while_loop(lambda _: tf.logical_not(flag.read()), lambda x: [x], [7])
    with after(q.dequeue()):
        done = flag.assign(True)
    c.step(flag.assign(False))
    c.step(waited, done, q.enqueue(1), expect=[7])


@case()
def rank_changes_in_a_loop(c):
    """A carried value gains a dimension in each round, and a branch chooses between ranks."""
    n = c.feed("n", 3, i32, [])
    shapes = [tf.TensorShape([]), tf.TensorShape(None)]
    grown = loop(n, lambda i, x: [tf.stack([x, x + 1])], 0.0, shape_invariants=shapes)[1]
    chosen = tf.cond(n > 2, lambda: grown, lambda: tf.constant(1.0))
    c.step(grown, tf.reduce_sum(chosen), chosen[..., 0] * [1, 10])


@case()
def function_as_an_op(c):
    """A library function with two named outputs, called by its own name inside another."""

    @legacy.Defun(f32, func_name="both", out_names=["double", "square"])
    def both(x):
        return x + x, x * x

    @legacy.Defun(f32, func_name="outer")
    def outer(x):
        double, square = both(x)
        return square - double

    c.step(outer(c.feed("x", [1, 5])))


@case()
def placed_on_the_second_cpu(c):
    """Resources and maths on cpu:1, with ops on them that ask for another device or none."""
    mutex, unplaced = Mutex("m"), Var("unplaced", f32, [2])
    with tf.device("/cpu:1"):
        placed = Var("placed", f32, [2])
        start = [unplaced.assign([1, 2]), placed.assign([10, 20])]
        total = mutex.section(lambda: unplaced.read() * 2 + placed.read())
    with tf.device("/cpu:0"):
        result = settled(total, placed.add(total))
    c.each(start, result, placed.read())


@case()
def feeding_an_inner_tensor(c):
    """A feed cuts off what its tensor depends on, and a default serves an unfed placeholder."""
    inner = tf.identity(Var("never", f32, [2]).read(), name="inner")
    c.feeds["inner"] = np.array([1, 2], np.float32)
    c.step(inner * tf.compat.v1.placeholder_with_default(3.0, []))


@case()
def assertion(c):
    """A failed Assert is InvalidArgument."""
    v = Var("v", i32)
    check = raw.Assert(condition=v.read() > 0, data=["must be positive"])
    c.each(v.assign(1), check, v.assign(0), check)
