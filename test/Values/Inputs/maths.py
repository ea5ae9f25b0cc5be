"""The inexact functions of `math`, in the C library's long double, with the manual's bounds."""

import ctypes

import numpy as np

np.seterr(all="ignore")


class LongDouble(ctypes.c_longdouble):
    """ctypes rounds the base class to a Python float."""


def from_libm(name):
    function = getattr(ctypes.CDLL("libm.so.6"), name)
    function.argtypes, function.restype = [ctypes.c_longdouble], LongDouble
    return np.vectorize(
        lambda x: np.frombuffer(function(float(x)), np.longdouble)[0], [np.longdouble]
    )


UNARY = {
    "acos": np.arccos,
    "acosh": np.arccosh,
    "asin": np.arcsin,
    "asinh": np.arcsinh,
    "atan": np.arctan,
    "atanh": np.arctanh,
    "erf": from_libm("erfl"),
    "erfc": from_libm("erfcl"),
    "rsqrt": lambda x: 1 / np.sqrt(x),
} | {
    name: getattr(np, name)
    for name in "cbrt cos cosh exp exp2 expm1 log log10 log1p log2 sin sinh tan tanh".split()
}
BINARY = {"atan2": np.arctan2, "powf": np.power}


def bound(type):
    """In ulps of the exact result."""
    return 4 if type in ("f32", "f64") else 1
