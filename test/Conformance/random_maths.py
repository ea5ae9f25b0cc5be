"""Seeded graphs of pure ops, one for each step.

Each input is a constant or comes from a variable that hides some or all of its shape, so that the
code for static shapes, dynamic shapes and unknown ranks all runs. Some shapes are wrong on purpose.
"""

import inspect
import random

import numpy as np
import tensorflow as tf

from scenarios.dsl import Var, f32, f64, family, i32, i64, raw

FLOATS = [f32, f32, f64, tf.float16, tf.bfloat16]
SIGNED = [f32, f64, i32, i64]
NUMBERS = [*SIGNED, tf.int8, tf.int16, tf.uint8, tf.uint32, tf.uint64, tf.float16]
MOVABLE = [*SIGNED, tf.bool, tf.uint8, tf.string]
UNARY = {
    "Abs Neg Square Sign Relu Relu6 ZerosLike OnesLike": SIGNED,
    "Sqrt Rsqrt Exp Expm1 Log Log1p Sin Cos Erf Erfc Floor Ceil Rint Reciprocal": FLOATS,
    "Round Tanh Sigmoid IsNan IsInf IsFinite": FLOATS,
    "Elu Selu Softplus Softsign LeakyRelu Softmax LogSoftmax Tan": [f32, f64],
    "Shape Size Rank Squeeze": MOVABLE,
    "AsString": [i32, i64, tf.bool],
}
BINARY = {
    "AddV2 Sub Mul Maximum Minimum Less LessEqual Greater GreaterEqual Equal NotEqual": NUMBERS,
    "FloorDiv FloorMod Div TruncateMod SquaredDifference Pow": SIGNED,
    "RealDiv DivNoNan": [f32, f64],
    "LogicalAnd LogicalOr": [tf.bool],
    "BitwiseAnd BitwiseOr BitwiseXor": [i32, tf.uint8],
}
REDUCTIONS = {"Sum Mean Prod Max Min": SIGNED, "All Any": [tf.bool]}


def call(op, *inputs, **attrs):
    function = getattr(raw, op)
    return function(**dict(zip(inspect.signature(function).parameters, inputs)), **attrs)


class Generator:
    def __init__(self, seed):
        self.rng, self.assignments = random.Random(seed), []

    def shape(self, least=0):
        rank = self.rng.randint(least, 3)
        return self.rng.choices([0, 1, 2, 3, 4], [1, 6, 6, 6, 3], k=rank)

    def perhaps_wrong(self, shape):
        return [d + (self.rng.random() < 0.03) for d in shape]

    def broadcastable(self, shape):
        tail = shape[self.rng.randint(0, len(shape)) :] if self.rng.random() < 0.4 else shape
        return self.perhaps_wrong([1 if self.rng.random() < 0.25 else d for d in tail])

    def hide(self, value, dtype, levels=4):
        value = tf.constant(value, dtype)
        partial = [d if self.rng.random() < 0.4 else None for d in value.shape]
        shape = self.rng.choice(["constant", value.shape, partial, None][:levels])
        if isinstance(shape, str):
            return value
        variable = Var(f"v{len(self.assignments)}", dtype, shape)
        self.assignments.append(variable.assign(value))
        return variable.read()

    def tensor(self, dtype, shape, low=-6, high=6):
        if dtype.is_unsigned:
            low, high = 0, 200
        count = int(np.prod(shape))
        numbers = np.array([self.rng.randint(low, high) for _ in range(count)], int).reshape(shape)
        if dtype == tf.string:
            return self.hide(numbers.astype(str).astype(object), dtype)
        numbers = numbers / 2 if dtype.is_floating else numbers > 0 if dtype.is_bool else numbers
        return self.hide(numbers.astype(dtype.as_numpy_dtype), dtype)

    def choose(self, table):
        ops, dtypes = self.rng.choice(list(table.items()))
        return self.rng.choice(ops.split()), self.rng.choice(dtypes)

    def axis(self, rank):
        return self.rng.randrange(-rank, rank)

    def unary(self):
        op, dtype = self.choose(UNARY)
        shape = [max(d, 1) for d in self.shape(1)] if "Softmax" in op else self.shape()
        return call(op, self.tensor(dtype, shape))

    def binary(self):
        op, dtype = self.choose(BINARY)
        shape = self.shape()
        return call(op, *(self.tensor(dtype, self.broadcastable(shape)) for _ in range(2)))

    def cast(self):
        source, target = self.rng.choices([*NUMBERS, tf.bool, tf.bfloat16], k=2)
        low = 0 if source.is_floating and target.is_unsigned else -6
        return tf.cast(self.tensor(source, self.shape(), low), target)

    def select(self):
        dtype, shape = self.rng.choice(MOVABLE), self.shape()
        if self.rng.random() < 0.7:
            inputs = [self.tensor(t, self.broadcastable(shape)) for t in (tf.bool, dtype, dtype)]
            return call("SelectV2", *inputs)
        condition = self.tensor(tf.bool, self.rng.choice([[], shape[:1], shape]))
        return call("Select", condition, self.tensor(dtype, shape), self.tensor(dtype, shape))

    def add_n(self):
        dtype, shape = self.rng.choice(SIGNED), self.shape()
        return tf.add_n([self.tensor(dtype, self.perhaps_wrong(shape)) for _ in range(3)])

    def reduce(self):
        op, dtype = self.choose(REDUCTIONS)
        shape = self.shape()
        if op == "Mean" and dtype.is_integer:
            shape = [max(d, 1) for d in shape]
        x, rank = self.tensor(dtype, shape), len(shape)
        axes = self.rng.sample(range(rank), self.rng.randint(0, rank))
        axes = self.hide(np.array([a - rank * self.rng.randint(0, 1) for a in axes], int), i32)
        if self.rng.random() < 0.3:
            axes = tf.range(0, raw.Rank(input=x))
        return call(op, x, axes, keep_dims=self.rng.random() < 0.4)

    def arg_extreme(self):
        op, dtype = self.choose({"ArgMax ArgMin": SIGNED})
        shape = self.shape(1)
        return call(op, self.tensor(dtype, shape), self.axis(len(shape)))

    def matmul(self):
        dtype, (m, k, n) = self.rng.choice(SIGNED), self.shape(3)
        a, b = self.rng.choices([False, True], k=2)
        left = self.tensor(dtype, [k, m] if a else [m, k])
        right = self.tensor(dtype, self.perhaps_wrong([n, k] if b else [k, n]))
        return call("MatMul", left, right, transpose_a=a, transpose_b=b)

    def batch_matmul(self):
        batch, (m, k, n) = self.shape()[:2], self.shape(3)
        left = self.tensor(f32, [*self.broadcastable(batch), k, m])
        right = self.tensor(f32, [*self.broadcastable(batch), k, n])
        return call("BatchMatMulV2", left, right, adj_x=True)

    def stitch(self):
        order, row = self.rng.sample(range(3), 3), self.shape()[:2]
        indices = [self.hide(order[0], i32), self.hide(order[1:], i32)]
        return call("DynamicStitch", indices, [self.tensor(f32, row), self.tensor(f32, [2, *row])])

    def bias(self):
        shape = self.shape(2)
        x, bias = self.tensor(f32, shape), self.tensor(f32, self.perhaps_wrong(shape[-1:]))
        return [call("BiasAdd", x, bias), call("BiasAddGrad", x)]

    def reshape(self):
        shape = self.shape()
        target = self.rng.sample(shape, len(shape)) + [1] * self.rng.randint(0, 1)
        if target and 0 not in target and self.rng.random() < 0.5:
            target[self.rng.randrange(len(target))] = -1
        x = self.tensor(self.rng.choice(MOVABLE), shape)
        return call("Reshape", x, self.hide(np.array(self.perhaps_wrong(target), int), i32))

    def expand(self):
        shape = self.shape()
        x = self.tensor(self.rng.choice(MOVABLE), shape)
        return call("ExpandDims", x, self.axis(len(shape) + 1))

    def concat(self):
        dtype, shape = self.rng.choice(MOVABLE), self.shape(1)
        axis, parts = self.axis(len(shape)), []
        for _ in range(self.rng.randint(2, 3)):
            shape[axis] = self.rng.randint(0, 3)
            parts.append(self.tensor(dtype, self.perhaps_wrong(shape)))
        return call("ConcatV2", parts, axis)

    def pack(self):
        dtype, shape = self.rng.choice(MOVABLE), self.shape()
        parts = [self.tensor(dtype, shape) for _ in range(self.rng.randint(1, 3))]
        return call("Pack", parts, axis=self.axis(len(shape) + 1))

    def split(self):
        shape = [max(d, 1) for d in self.shape(1)]
        x, axis = self.tensor(self.rng.choice(MOVABLE), shape), self.axis(len(shape))
        if self.rng.random() < 0.5:
            return call("Split", axis, x, num_split=2)
        return call("Unpack", x, num=shape[axis], axis=axis)

    def strided_slice(self):
        rng, shape = self.rng, self.shape(1)

        def entry():
            bounds = [rng.choice([None, rng.randint(-4, 4)]) for _ in range(2)]
            position = self.hide(rng.randint(-2, 1), i32, levels=2)
            return rng.choice([slice(*bounds, rng.choice([1, 1, 2, -1, -2]))] * 2 + [position])

        entries = [entry() for _ in range(rng.randint(1, len(shape)))]
        for extra in (..., None):
            if rng.random() < 0.3:
                entries.insert(rng.randint(0, len(entries)), extra)
        return self.tensor(rng.choice(MOVABLE), shape)[tuple(entries)]

    def per_axis(self):
        rng, shape = self.rng, self.shape(1)
        x = self.tensor(rng.choice(MOVABLE), shape)
        begin = [rng.randint(0, d) for d in shape]
        sizes = [rng.randint(-1, d - b) for d, b in zip(shape, begin)]
        return [
            call("Slice", x, self.hide(begin, i32, levels=2), sizes),
            call("Transpose", x, rng.sample(range(len(shape)), len(shape))),
            call("Tile", x, self.hide([rng.randint(0, 2) for _ in shape], i32, levels=2)),
        ]

    def gather(self):
        shape = [max(d, 1) for d in self.shape(1)]
        axis = self.axis(len(shape))
        high = self.perhaps_wrong([shape[axis] - 1])[0]
        indices = self.tensor(self.rng.choice([i32, i64]), self.shape()[:2], 0, high)
        return call("GatherV2", self.tensor(self.rng.choice(MOVABLE), shape), indices, axis)

    def make(self):
        rng, shape, dtype = self.rng, self.shape(), self.rng.choice(SIGNED)
        dims = self.hide(np.array(shape, int), i32)
        return [
            call("Fill", dims, self.tensor(dtype, [])),
            call("BroadcastTo", self.tensor(dtype, self.broadcastable(shape)), dims),
            call("OneHot", self.tensor(i32, shape, -1, 3), self.hide(rng.randint(0, 3), i32), 1, 0),
        ]

    def range(self):
        dtype = self.rng.choice(SIGNED)
        return call("Range", *(self.tensor(dtype, []) for _ in range(3)))

    def gradient(self):
        """What a small model needs: a dense layer, its loss and the gradients."""
        batch, inputs, outputs = (self.rng.randint(1, 4) for _ in range(3))
        shapes = [batch, inputs], [inputs, outputs], [outputs], [batch, outputs]
        x, w, b, y = (self.tensor(f64, shape) for shape in shapes)
        activation = self.rng.choice([tf.nn.relu, tf.tanh, tf.sigmoid])
        loss = tf.reduce_sum(tf.square(activation(tf.matmul(x, w) + b) - y))
        return [loss, *tf.gradients(loss, [w, b])]

    def generate(self, case):
        kinds = [self.unary] * 3 + [self.binary] * 4 + [self.reduce, self.strided_slice] * 2
        kinds += [self.cast, self.select, self.add_n, self.arg_extreme, self.matmul, self.bias]
        kinds += [self.reshape, self.expand, self.concat, self.pack, self.split, self.per_axis]
        kinds += [self.gather, self.make, self.range, self.gradient, self.batch_matmul]
        kinds += [self.stitch]
        steps = []
        while len(steps) < 12:
            try:
                steps.append(self.rng.choice(kinds)())
            except ValueError:
                pass  # TensorFlow saw the wrong shape while building the graph.
        case.each(tf.group(self.assignments), *steps)


def register(seeds):
    for seed in seeds:
        about = f"Random pure ops on partly hidden shapes, seed {seed}."
        family("maths")(name=f"seed_{seed:03}", about=about, form="binary")(
            lambda case, seed=seed: Generator(seed).generate(case)
        )
