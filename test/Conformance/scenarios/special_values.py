"""Maths at tiny, huge and special values, compared without an absolute tolerance."""

import itertools

import numpy as np
import tensorflow as tf

from random_maths import call
from scenarios.dsl import Var, f32, f64, family, i32, i64, raw

case = family("special_values")
NAN, INF = float("nan"), float("inf")
FLOATS = [f32, f64, tf.float16, tf.bfloat16]
INTEGERS = [tf.int8, tf.int16, i32, i64, tf.uint8, tf.uint16, tf.uint32, tf.uint64]
UNARY = """Abs Neg Sign Square Reciprocal Sqrt Rsqrt Exp Log Log1p Sin Cos Tan Erf Erfc Floor Ceil
    Rint Round IsNan IsInf IsFinite Relu Relu6 LeakyRelu Sigmoid Tanh Softplus Softsign"""
BINARY = """RealDiv DivNoNan FloorDiv TruncateDiv FloorMod Mod Pow Maximum Minimum SquaredDifference
    ReluGrad SqrtGrad TanhGrad Less GreaterEqual NotEqual"""
# For 16-bit floats TensorFlow has no kernel, or its intermediate values overflow.
WIDE_ONLY = {"Rint", "Mod", "TanhGrad", "Prod"}


def extremes(dtype):
    """A tiny normal number and a huge one."""
    return {f64: (1e-300, 1e300), tf.float16: (1e-4, 6e4)}.get(dtype, (1e-30, 1e30))


def ops_for(names, dtype):
    return [op for op in names.split() if dtype in (f32, f64) or op not in WIDE_ONLY]


class Inputs:
    """Puts values into variables, so that nothing is worked out at compile time."""

    def __init__(self, c):
        self.c, self.assignments = c, []

    def __call__(self, values, dtype):
        with np.errstate(over="ignore"):
            values = np.asarray(values).astype(dtype.as_numpy_dtype)
        variable = Var(f"v{len(self.assignments)}", dtype, values.shape)
        self.assignments.append(variable.assign(values))
        return variable.read()

    def compare(self, steps):
        self.c.step(tf.group(self.assignments))
        for step in steps:
            self.c.step(step, compare="relative")


def unary(c, dtype):
    hide, (tiny, huge) = Inputs(c), extremes(dtype)
    sizes = [0, tiny, 1e-10, 1e-3, 0.5, 1, 1.5, 2.5, 9, 20, 80, 700, 2**23 + 1, huge, INF]
    x = hide([NAN, *sizes, *(-float(size) for size in sizes)], dtype)
    hide.compare([call(op, x, name=op) for op in ops_for(UNARY, dtype)])


def binary(c, dtype):
    hide, (tiny, huge) = Inputs(c), extremes(dtype)
    values = [NAN, INF, -INF, 0, -0.0, tiny, 0.1, 1, -1, -2.5, 3, huge, -huge]
    x, y = (hide(column, dtype) for column in zip(*itertools.product(values, repeat=2)))
    hide.compare([call(op, x, y, name=op) for op in ops_for(BINARY, dtype)])


def reductions(c, dtype):
    hide, (_, huge) = Inputs(c), extremes(dtype)
    rows = [*itertools.permutations([NAN, 1, 2]), [NAN] * 3, [NAN, -INF, -INF], [NAN, INF, INF]]
    rows += [[-INF, 0, 1], [INF, 0, -INF], [-INF] * 3, [huge, -huge, 0], [0, -40, -80]]
    x, long = hide(rows, dtype), hide([[1] * 37 + [NAN] + [2] * 30], dtype)
    empty = hide(np.zeros([2, 0]), dtype)
    ops = ops_for("Sum Mean Prod Min Max", dtype)
    steps = [[call(op, y, 1) for y in (x, long, empty)] for op in ops]
    steps += [[call(op, x, hide(1, i32)) for op in ops]]
    steps += [[call(op, y, 1) for y in (x, long)] for op in ("ArgMin", "ArgMax")]
    steps += [[call(op, x, 0) for op in "Min Max ArgMin ArgMax".split()]]
    steps += [call(op, x, name=op) for op in ("Softmax", "LogSoftmax")]
    clipped = raw.ClipByValue(t=x, clip_value_min=hide(0, dtype), clip_value_max=hide(1.5, dtype))
    hide.compare([*steps, clipped])


for build, dtype in itertools.product([unary, binary, reductions], FLOATS):
    about = f"{build.__name__.capitalize()} ops on {dtype.name}."
    case(name=f"{build.__name__}_{dtype.name}", about=about, form="binary")(
        lambda c, build=build, dtype=dtype: build(c, dtype)
    )


@case(form="binary", tensorflow="Its Elu and Selu subtract 1 from exp(x), and lose the digits.")
def near_zero(c):
    """Expm1, Elu and Selu keep their digits near zero."""
    for dtype in FLOATS:
        sizes = [extremes(dtype)[0], 1e-3, 0.5, 9]
        values = np.array([NAN, -INF, *sizes, *np.negative(sizes)]).astype(dtype.as_numpy_dtype)
        variable, wide = Var(dtype.name, dtype, values.shape), values.astype(np.float64)
        c.step(variable.assign(values))
        expect = [np.expm1(wide), np.where(wide < 0, np.expm1(wide), wide)]
        expect.append(expect[1] * np.where(wide < 0, 1.7580993408473768, 1.0507009873554805))
        results = [call(op, variable.read()) for op in ("Expm1", "Elu", "Selu")]
        c.step(results, expect=expect, compare="relative")


@case(tensorflow="Agrees, with larger rounding errors.")
def long_sums(c):
    """A sum over an axis that is known only at run time does not drift."""
    x, axis = tf.fill(c.feed("shape", [1 << 20], i32, [None]), 0.1), c.feed("axis", 0, i32, [])
    expect = [np.float32(0.1) * (1 << 20), 0.1]
    c.step(call("Sum", x, axis), call("Mean", x, axis), expect=expect, compare="relative")


@case(form="binary")
def casts(c):
    """Casts at the edges of each type, of values that the target can hold or that wrap."""
    hide, steps = Inputs(c), []
    for dtype in INTEGERS:
        edges = [dtype.min, dtype.min + 1, 0, 127, dtype.max // 2 + 1, dtype.max - 1, dtype.max]
        x = hide(np.array(edges, dtype.as_numpy_dtype), dtype)
        steps.append([raw.Cast(x=x, DstT=to) for to in [*INTEGERS, *FLOATS, tf.bool]])
    for dtype in FLOATS:
        x = hide(
            [NAN, INF, -INF, -0.0, *extremes(dtype), 1 + 2**-11, 1 + 2**-8, 65519, 65520], dtype
        )
        small = hide([-0.9, 0.9, 1.5, 2.5, 126.9], dtype)
        steps.append([raw.Cast(x=x, DstT=to) for to in [*FLOATS, tf.bool]])
        steps.append([raw.Cast(x=small, DstT=to) for to in INTEGERS])
    large = hide([2.0**31, 2.0**32 - 1, 2.0**63 - 1024], f64)
    steps.append([raw.Cast(x=large, DstT=i64), raw.Cast(x=large * 2, DstT=tf.uint64)])
    hide.compare(steps)


@case(form="binary")
def integers(c):
    """Division, powers and means at the edges of each integer type."""
    hide, steps = Inputs(c), []
    for dtype in INTEGERS:
        values = [dtype.min, 1, 3, 7, dtype.max] + ([] if dtype.is_unsigned else [-1, -3])
        pairs = [(x, y) for x, y in itertools.product(values, repeat=2) if y]
        x, y = (hide(np.array(column, dtype.as_numpy_dtype), dtype) for column in zip(*pairs))
        step = [call(op, x, y) for op in "Div TruncateDiv FloorDiv FloorMod Maximum".split()]
        step += [call(op, x, 0) for op in "Sum Mean Prod Min ArgMax ArgMin".split()]
        if not dtype.is_unsigned:
            step += [
                call("Pow", x, hide(3, dtype)),
                *(call(op, x) for op in ("Abs", "Neg", "Sign")),
            ]
        steps.append(step)
    hide.compare(steps)
