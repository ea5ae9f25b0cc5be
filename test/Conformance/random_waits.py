"""Seeded graphs whose nodes wait for each other across an arbitrary partial order.

Nodes are made in an order that works, with edges only to earlier ones, so TensorFlow finishes. But
a dequeue has no edge to its enqueue: an importer that adds an order of its own deadlocks.
"""

import random

import tensorflow as tf

from scenarios.dsl import Mutex, Queue, Temp, after, family, i32, loop, raw, settled


def generate(seed, case):
    rng = random.Random(seed)
    values, effects, pending = [tf.constant(1)], [], []
    total = Temp("total", i32).assign(0)
    additions = []

    def operand():
        return sum(rng.sample(values, min(len(values), rng.randint(1, 2)))) % 1000 + 1

    def send():
        queue = Queue(1)
        effects.append(queue.enqueue(operand()))
        pending.append(lambda: values.append(queue.dequeue()))

    def send_through_a_full_queue():
        queue = Queue(1)
        batch = tf.stack([operand(), operand()])
        with tf.control_dependencies(None):
            values.append(tf.reduce_sum(queue.dequeue_many(2) + 0 * batch))
        effects.append(queue.enqueue_many(batch))

    def take_lock():
        lock = Mutex(f"m{len(effects)}").lock()
        effects.append(lock)
        pending.append(lambda: effects.append(raw.ConsumeMutexLock(mutex_lock=lock)))

    def finish():
        if pending:
            pending.pop(rng.randrange(len(pending)))()

    def accumulate():
        additions.append(raw.AssignAdd(ref=total.ref, value=operand(), use_locking=True))
        effects.append(additions[-1])

    def exchange_in_a_loop():
        queue, start = Queue(1), operand()
        values.append(loop(3, lambda i, x: [x + queue.dequeue()], start)[1])
        effects.append(loop(3, lambda i: [queue.enqueue(start + i)])[0])

    actions = [send, finish] * 3 + [take_lock, finish, accumulate]
    for _ in range(rng.randint(15, 50)):
        with after(rng.sample(effects, min(len(effects), rng.randint(0, 2)))):
            rng.choice([*actions, send_through_a_full_queue, exchange_in_a_loop])()
    while pending:
        with after(rng.sample(values, 1)):
            finish()
    with after(additions):
        values.append(total.destroy())
    items = [tf.stack(rng.sample(values, len(values))), settled(0, effects)]
    case.each(items, items)


def register(seeds):
    for seed in seeds:
        about = f"Unordered nodes that wait for each other, seed {seed}."
        family("waits")(name=f"seed_{seed:03}", about=about, form="binary")(
            lambda case, seed=seed: generate(seed, case)
        )
