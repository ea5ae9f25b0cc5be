"""Lists, optionals, tensor arrays and stacks. ops.py has each op alone."""

import numpy as np
import tensorflow as tf

from scenarios.dsl import Queue, after, f32, family, i32, i64, loop, ordered, raw

case = family("lists")
ROWS = np.float32([[1, 2], [3, 4], [5, 6]])


def reserve(size, shape=-1, dtype=f32):
    return raw.TensorListReserve(element_shape=shape, num_elements=size, element_dtype=dtype)


def put(items, index, item, **attrs):
    return raw.TensorListSetItem(input_handle=items, index=index, item=item, **attrs)


def get(items, index, shape=-1, dtype=f32):
    return raw.TensorListGetItem(
        input_handle=items, index=index, element_shape=shape, element_dtype=dtype
    )


def stack(items, shape=-1, dtype=f32, **attrs):
    return raw.TensorListStack(
        input_handle=items, element_shape=shape, element_dtype=dtype, **attrs
    )


def recurrent(x, weights):
    def body(t, state, states):
        state = tf.tanh(tf.matmul(state, weights) + inputs.read(t))
        return t + 1, state, states.write(t, state)

    length = tf.shape(x)[0]
    inputs = tf.TensorArray(f32, length).unstack(x)
    start = 0, tf.zeros_like(x[0]), tf.TensorArray(f32, length)
    return tf.while_loop(lambda t, *_: t < length, body, start)[2].stack()


@case(form="binary")
def recurrent_gradients(c):
    """A recurrent network and its gradients, whose loop pops what the first one pushed."""
    x = c.feed("x", ROWS.reshape(3, 1, 2) / 8, f32, [None, None, 2])
    weights = tf.constant([[0.5, -1.0], [0.25, 1.0]])
    states = recurrent(x, weights)
    c.step(states, tf.gradients(states, [x, weights]))


@case(form="binary")
def nested_gradients(c):
    """Gradients through a branch in two loops keep optionals in lists of lists."""
    x = c.feed("x", [0.5, 1.25], f32, [2])

    def inner(j, y):
        return tf.cond(j > 0, lambda: tf.sin(y) * x, lambda: y * y)

    y = loop(2, lambda i, y: loop(i + 2, inner, y)[1], x)[1]
    c.step(y, tf.gradients(y, x))


@case()
def unset_items(c):
    """An unset item is zeros, shaped by the list, the op or the other items."""
    some = put(reserve(3), 1, ROWS[:2])
    joined = raw.TensorListConcatV2(
        input_handle=some, element_shape=-1, leading_dims=tf.constant([1], i64), element_dtype=f32
    )
    grown = put(reserve(0, [2]), 17, ROWS[0], resize_if_index_out_of_bounds=True)
    words = put(reserve(2, dtype=tf.string), 1, ["a", "bc"])
    c.step(
        get(reserve(1, [-1, 2]), 0, [3, -1]),
        get(some, 0),
        stack(some),
        joined,
        stack(grown),
        stack(words, dtype=tf.string),
        stack(tf.add_n([some, put(some, 0, ROWS[1:]), tf.zeros_like(some)])),
        raw.TensorListElementShape(input_handle=some, shape_type=i32),
    )


@case()
def list_errors(c):
    """Each misuse of a list is InvalidArgument."""
    unknown, two = c.feed("unknown", -1, i32), c.feed("two", [2], i32)
    full = raw.EmptyTensorList(element_shape=-1, max_num_elements=0, element_dtype=f32)
    c.each(
        get(reserve(1), 0),
        get(reserve(1, two), -1),
        stack(put(reserve(1, two), 0, 1.0)),
        stack(put(put(reserve(2, unknown), 0, 1.0), 1, [1.0])),
        stack(reserve(1, two), num_elements=2),
        stack(tf.add_n([reserve(1, two), reserve(2, two)])),
        stack(raw.TensorListPushBack(input_handle=full, tensor=1.0)),
        raw.TensorListPopBack(input_handle=full, element_shape=two, element_dtype=f32)[1],
        stack(raw.TensorListSplit(tensor=ROWS, element_shape=-1, lengths=tf.constant([1], i64))),
        raw.OptionalGetValue(optional=raw.OptionalNone(), output_types=[f32], output_shapes=[[]]),
    )


@case()
def crosses_tasks(c):
    """A list goes from a task that waits for a queue to two others."""
    first, second = Queue(dtypes=[f32]), Queue(dtypes=[f32])
    items = put(reserve(2, tf.constant([], i32)), 0, first.dequeue())
    c.step(
        stack(put(items, 1, second.dequeue())),
        first.enqueue(1.0),
        second.enqueue(get(items, 0) + 1),
    )


def write(array, index, value):
    return raw.TensorArrayWriteV3(handle=array, index=index, value=value, flow_in=0.0)


def read(array, index):
    return raw.TensorArrayReadV3(handle=array, index=index, flow_in=0.0, dtype=f32)


@case()
def array_states(c):
    """An item is written once and freed by its read; gradients start as zeros and add up."""

    def new(**attrs):
        return raw.TensorArrayV3(size=2, dtype=f32, **attrs)[0]

    def gradient(source):
        return raw.TensorArrayGradV3(handle=array, flow_in=0.0, source=source)[0]

    def last(array, *ops):
        return ordered(*(lambda op=op: op[0](array, *op[1:]) for op in ops))[-1]

    array = new()
    with after(write(array, 0, ROWS[0])):
        one, same, other = gradient("one"), gradient("one"), gradient("other")
    with after(write(one, 0, ROWS[1]), write(same, 0, ROWS[2])):
        sums = read(one, 0), read(other, 0)
    c.step(
        sums,
        last(new(clear_after_read=False), (write, 0, 1.0), (read, 0), (read, 0)),
        last(new(identical_element_shapes=True), (write, 0, ROWS), (read, 1)),
    )
    c.each(
        last(new(), (write, 0, 1.0), (write, 0, 1.0)),
        last(new(), (write, 0, 1.0), (read, 0), (read, 0)),
        last(new(element_shape=[]), (read, 0), (write, 0, 1.0)),
        write(new(), 2, 1.0),
        read(new(), 0),
        raw.TensorArrayGatherV3(handle=new(), indices=np.int32([]), flow_in=0.0, dtype=f32),
    )


@case()
def stack_between_loops(c):
    """One loop pops what another pushed; an empty or full stack is InvalidArgument."""
    handle = raw.StackV2(max_size=3, elem_type=i32)

    def pop():
        return raw.StackPopV2(handle=handle, elem_type=i32)

    def pushes(count):
        return loop(count, lambda i: raw.StackPushV2(handle=handle, elem=i + 1))[0]

    digits = loop(pushes(3), lambda i, total: total * 10 + tf.reshape(pop(), []), 0)[1]
    c.each(digits, pushes(4), pop())
