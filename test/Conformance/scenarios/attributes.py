"""Attributes and versions whose effect takes more than one example to show."""

import itertools

import numpy as np
import tensorflow as tf
from google.protobuf import text_encoding, text_format
from tensorflow.core.framework import types_pb2

from op_examples import FIELDS, node_text
from registry import DTYPES
from scenarios.dsl import Var, after, f32, family, i32, raw

case = family("attributes")


def hidden(c, value, shape, dtype=f32):
    variable = Var(f"v{len(c.steps)}", dtype, shape)
    c.step(variable.assign(value))
    return variable.read()


@case()
def incompatible_shapes(c):
    """Without incompatible_shape_error, shapes that do not broadcast are unequal, at any time."""
    pair = tf.constant([1.0, 2.0])
    for value in [1, 3], [1], [1, 2, 3], [[1], [2]], [[1, 2, 3]]:
        for shape in np.shape(value), [None] * np.ndim(value), None:
            x = hidden(c, value, shape)
            ops = raw.Equal, raw.NotEqual
            c.step([op(x=x, y=pair, incompatible_shape_error=False) for op in ops])
    c.step(raw.Equal(x=x, y=pair))


@case()
def channels_first(c):
    """BiasAdd and its gradient in both formats, at each rank, known or not."""
    for rank, is_known in itertools.product([1, 2, 3, 5], [True, False]):
        if rank > 2 or not is_known:
            x = hidden(c, np.arange(2**rank).reshape([2] * rank), [2] * rank if is_known else None)
            for layout in "NCHW", "NHWC":
                c.step(raw.BiasAdd(value=x, bias=[10.0, 20.0], data_format=layout))
                c.step(raw.BiasAddGrad(out_backprop=x, data_format=layout))


@case()
def one_hot_axis(c):
    """OneHot puts its classes on any axis."""
    for shape in [2, 1], None:
        x = hidden(c, [[2], [-1]], shape, i32)
        c.step([tf.one_hot(x, 3, axis=axis) for axis in (-1, 0, 1, 2)])


@case()
def old_placeholder(c):
    """Up to version 21, a Placeholder that says it is a scalar takes any shape."""
    c.step(-c.feed("x", [1, 2], f32, []))
    c.edit = lambda graph_def: setattr(graph_def.versions, "producer", 21)


@case()
def fed_outputs(c):
    """A fed tensor has the dtype of its output, and its node still runs for a control edge."""
    v = Var("v", i32)
    less, count = tf.less(v.read(), 1, name="less"), v.count_up_to(5)
    shape = raw.ShapeN(input=[v.read()], out_type=tf.int64, name="shape")[0]
    unique = raw.Unique(x=[1.5], name="unique")
    c.feeds |= {"less": np.array(True), "shape": np.array([], np.int64)}
    c.feeds |= {"unique:1": np.int32([7]), count.op.name: np.int32(40)}
    c.each(v.assign(1), [tf.logical_not(less), shape + 1, unique.idx + 1])
    with after(count):
        c.step(count + v.read())


@case()
def tensor_values(c):
    """Each way that a TensorProto may hold its values."""
    three = "tensor_shape { dim { size: 3 } }"
    tensors = []
    for dtype in DTYPES:
        kind, field = tf.as_dtype(types_pb2.DataType.Value(dtype)), FIELDS.get(dtype, "int_val")
        if kind == tf.string:
            content = b"\x02\x00\x82\x01ab" + b"c" * 130
            items = ['"a"', '""', '"bc"', '"d"']
        else:
            content = np.array([-3, 0, 100]).astype(kind.as_numpy_dtype).tobytes()
            items = ["1", "0"] * 2 if kind.is_bool else ["100", "0", "16256", "70000"]
            items[3] = items[0] if field == "half_val" else items[3]
        held = [f"{field}: [{', '.join(items[:count])}]" for count in range(5)]
        held += [f'tensor_content: "{text_encoding.CEscape(content, False)}"']
        held += [f"{held[-1]} {held[3]}", "dcomplex_val: [1, 2]"]
        tensors += [(dtype, f"{three} {values}") for values in held]
        shapes = "", "tensor_shape { unknown_rank: true }", "tensor_shape { dim {} }"
        shapes += ("tensor_shape { dim { size: 70 } }",)
        tensors += [(dtype, f"{shape} {held[1]}") for shape in shapes]
    text = ""
    for i, (dtype, rest) in enumerate(tensors):
        attrs = {"dtype": f"type: {dtype}", "value": f"tensor {{ dtype: {dtype} {rest} }}"}
        text += "node " + node_text(f"c{i}", "Const", [], attrs)
    c.edit = lambda graph_def: text_format.Merge(text, graph_def)
    for dtype in DTYPES:
        c.step([f"c{i}:0" for i, tensor in enumerate(tensors) if tensor[0] == dtype])
