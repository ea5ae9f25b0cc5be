"""Control flow made of Switch, Merge, Enter, Exit and NextIteration."""

import functools

import tensorflow as tf

from scenarios.dsl import Mutex, Queue, Var, after, f32, family, i32, raw, settled

v1 = tf.compat.v1


def case(group="version_1", **options):
    def register(build):
        @functools.wraps(build)
        def with_version_1(c):
            v1.disable_control_flow_v2()
            build(c)

        family(group)(**options)(with_version_1)

    return register


def flags(c):
    return c.feed("yes", True, tf.bool, []), c.feed("no", False, tf.bool, [])


@case()
def branches(c):
    """Nested conds, a case and a guarded Assert run only the effects of the chosen side."""
    (yes, no), v = flags(c), Var("v", i32)
    x = tf.constant([1, 2])

    def nest(outer, inner):
        def inside():
            return v1.cond(
                inner, lambda: settled(x * 2, v.add(1)), lambda: settled(x[:1], v.add(10))
            )

        return v1.cond(outer, inside, lambda: settled(tf.constant(7), v.add(100)))

    chosen = v1.case([(no, lambda: x), (yes, lambda: x + 1), (yes, lambda: x + 2)], lambda: -x)
    c.each(v.assign(0), [nest(yes, yes), nest(yes, no), nest(no, yes), chosen], v.read())
    c.each(tf.Assert(yes, [tf.constant(1.0)]), tf.Assert(no, [tf.constant(1.0)]))


@case()
def dead_tensors(c):
    """Deadness with no structure: Merges of anything, triggers, and fetches of dead tensors."""
    (yes, no), v = flags(c), Var("v")
    (a0, a1), (b0, b1) = raw.Switch(data=1.0, pred=yes), raw.Switch(data=[2.0, 3.0], pred=no)
    none, _ = raw.Merge(inputs=[a0, b1])
    with after(a0 + 1):
        skipped, trigger = v.add(100), raw.ControlTrigger()
    with after(trigger):
        counted = v.add(1)
    c.step(
        v.assign(0),
        a1,
        raw.Merge(inputs=[a1 * 3, a0 + 1]),
        raw.Merge(inputs=[a0, none, a1 + b0, a0 * b0]),
        raw.Merge(inputs=[none * 2, tf.constant(5.0)]),
        raw.Merge(inputs=[a0 + a1, b0]),
    )
    c.each([skipped, counted], [a0, counted], none, v.read())


@case()
def loops(c):
    """Loops nest with each other and with conds, grow their values and update a variable."""
    (_, no), v, n = flags(c), Var("v", i32), c.feed("n", 4, i32, [])

    def inner(i):
        return v1.while_loop(lambda j: j < i, lambda j: settled(j + 1, v.add(j)), [0])

    def body(i, seen):
        item = v1.cond(i % 2 > 0, lambda: inner(i), lambda: -n)
        return i + 1, tf.concat([seen, [item]], 0)

    shapes = [tf.TensorShape([]), tf.TensorShape([None])]
    grown = v1.while_loop(lambda i, _: i < n, body, [0, tf.zeros([0], i32)], shapes)
    skipped = v1.cond(no, lambda: inner(n), lambda: n)
    counted = v1.while_loop(lambda i: v.count_up_to(99) < 7, lambda i: i + 2, [0], None, 1)
    c.each(v.assign(0), [grown, skipped, inner(-n)], v.read(), counted, v.read())


@case()
def refs(c):
    """Refs pass through branches and loops, and initialized_value reads only what has a value."""
    yes, no = flags(c)
    a, b = (v1.Variable(k, name=f"v{k}", use_resource=False) for k in (1, 2))
    derived = v1.Variable(a.initialized_value() + 5, name="derived", use_resource=False)

    def either(flag):
        return v1.cond(flag, lambda: v1.assign_add(a, 10), lambda: v1.assign_add(b, 20))

    def body(i):
        return settled(i + 1, v1.assign_add(a, i))

    low, high = raw.RefSwitch(data=a._ref(), pred=no)[0], raw.RefSwitch(data=b._ref(), pred=no)[1]
    merged = v1.assign(raw.RefMerge(inputs=[low, high])[0], 77)
    c.each(derived.initializer, either(yes), [a.initializer, b.initializer], either(yes))
    c.each(either(no), v1.while_loop(lambda i: i < 4, body, [0], None, 1), derived.initializer)
    c.each(derived.value(), merged.op, [a.value(), b.value()])
    c.each(*(v1.assign(b, value) for value in raw.Switch(data=3, pred=no)))


@case()
def gradient_of_cond(c):
    """The gradient uses what its branch computed before the Merge."""
    yes, no = flags(c)
    x = c.feed("x", [[1, 2], [3, 4]], f32, [None, 2])

    def model(outer, inner):
        def deep():
            return v1.cond(inner, lambda: tf.sin(tf.transpose(x * x)), lambda: tf.exp(x / 4))

        y = v1.cond(outer, lambda: tf.square(deep()), lambda: x * 3)
        return tf.gradients(tf.reduce_sum(y * y), x)

    c.step(model(yes, yes), model(yes, no), model(no, yes))


@case()
def gradient_of_loop(c):
    """Stacks carry each round's values and predicates to the gradient, also inside a cond."""
    yes, no = flags(c)
    x = c.feed("x", [0.5, 1.5], f32, [2])

    def power(y):
        def body(i, y):
            return i + 1, v1.cond(i % 2 > 0, lambda: y * x, lambda: tf.sin(y))

        return v1.while_loop(lambda i, _: i < 3, body, [0, y])[1]

    results = [v1.cond(flag, lambda: power(x), lambda: x * x) for flag in (yes, no)]
    c.step([tf.gradients(y, x) for y in results])


@case("long")
def gradient_of_nested_loops(c):
    """A loop inside a scan, which keeps its items in TensorArrays."""
    x = c.feed("x", [[0.5, 1.5], [1, 2], [0.25, 1]], f32, [None, 2])

    def step(state, row):
        return v1.while_loop(lambda i, _: i < 2, lambda i, y: (i + 1, tf.sin(y * row)), [0, state])[
            1
        ]

    states = tf.scan(step, x, tf.ones([2]))
    c.step(states, tf.gradients(states, x))


@case()
def waits(c):
    """A lock is held across a cond and a loop, and loops that wait for each other both run."""
    (yes, _), v, m, q = flags(c), Var("v", i32), Mutex("m"), Queue(capacity=1)

    def update():
        old = v.read()
        return v1.cond(yes, lambda: settled(old, v.assign(old + 1)), lambda: old)

    def guarded(i):
        return settled(i + 1, v1.cond(yes, lambda: m.section(update), lambda: 0))

    def rounds(body, *start):
        return v1.while_loop(lambda i, *_: i < 5, body, [0, *start], None, 1)

    taken = rounds(lambda i, total: (i + 1, total * 2 + q.dequeue()), 0)
    given = rounds(lambda i: settled(i + 1, q.enqueue(i)))
    c.each(v.assign(0), [rounds(guarded), rounds(guarded), taken, given], v.read())


@case(tensorflow="Agrees, but with one thread the loop that polls may keep it for ever.")
def polling(c):
    """A loop that polls a variable does not keep an unordered one from setting it."""
    v = Var("v", i32)
    polled = v1.while_loop(lambda i: v.read() < 5, lambda i: i, [7], None, 1)
    counted = v1.while_loop(lambda i: v.count_up_to(9) < 5, lambda i: i + 1, [0], None, 1)
    c.step(v.assign(0))
    c.step(polled, counted, expect=[7, 5])
