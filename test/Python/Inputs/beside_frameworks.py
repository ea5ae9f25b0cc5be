"""beside_frameworks.py NAME...: imports and uses each in this order, and then passes tensors."""

import sys

import numpy as np

SOURCE = """
func.func @f32(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = arith.addf %x, %x : tensor<?xf32>
  return %y : tensor<?xf32>
}
func.func @bf16(%x: tensor<?xbf16>) -> tensor<?xbf16> {
  return %x : tensor<?xbf16>
}
"""
GRAPH = """
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "AddV2" input: "x" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
"""

# Each runs something. A framework returns how it makes a tensor, and the address that it sees in an
# array that it takes through DLPack.


def use_dfops():
    import dfops

    graph = dfops.Session().load(dfops.compile(GRAPH, "g.pbtxt", steps=["y:0"]))
    assert graph.run("y:0", feeds={"x": 2}) == [4]


def use_tensorflow():
    import tensorflow as tf

    def adopt(x):
        tensor = tf.experimental.dlpack.from_dlpack(x.__dlpack__())
        assert tf.reduce_sum(tensor) == x.sum()
        return np.asarray(memoryview(tensor)).ctypes.data

    assert tf.function(lambda x: x + 1, jit_compile=True)(tf.constant(1)) == 2
    return lambda size, dtype: tf.ones(size, dtype), adopt


def use_torch():
    import torch

    assert (torch.ones(2, 2) @ torch.ones(2)).sum() == 4
    return (
        lambda size, dtype: torch.ones(size, dtype=getattr(torch, dtype)),
        lambda x: torch.from_dlpack(x).data_ptr(),
    )


def use_jax():
    import jax

    assert jax.jit(lambda x: x + 1)(1) == 2
    return jax.numpy.ones, lambda x: jax.dlpack.from_dlpack(x).unsafe_buffer_pointer()


def use_mlir():
    """MLIR's own bindings, which PyPI has only as a part of jaxlib."""
    from jaxlib.mlir import ir

    with ir.Context():
        assert str(ir.Type.parse("tensor<2 x f32>")) == "tensor<2xf32>"


# Twice, so that each also runs after all the others were loaded.
for _ in range(2):
    frameworks = [globals()[f"use_{name}"]() for name in sys.argv[1:]]

dfops = sys.modules["dfops"]
run = dfops.Session().load(dfops.compile(SOURCE)).run
for ones, adopt in filter(None, frameworks):
    for size in (1, 100, 100_000):
        [result] = run("f32", ones(size, "float32"))
        assert result.sum() == 2 * size
        assert adopt(result) == result.ctypes.data
    assert run("bf16", ones(2, "bfloat16"))[0].tolist() == [1, 1]
    assert run("bf16", ones(2, "float32"))[0].tolist() == [1, 1]
    for dtype in ("float16", "bfloat16", "int32"):
        try:
            run("f32", ones(2, dtype))
        except dfops.errors.InvalidArgumentError as error:
            assert f"float32, not {dtype}" in str(error), error
        else:
            raise AssertionError(f"{dtype} passed for float32")
