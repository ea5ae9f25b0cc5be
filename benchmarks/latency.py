"""Times examples/tickets.mlir from start to exit, beside the same job in TensorFlow."""

import sys

from measure import HERE, Setup, execute, print_table, spell

TENSORFLOW = """
import tensorflow as tf

with tf.Graph().as_default():
    ticket, total = (tf.Variable(0, dtype=tf.int64) for _ in range(2))
    guard = tf.CriticalSection()

    def draw(i):
        number = tf.raw_ops.ResourceCountUpTo(resource=ticket.handle, limit=1000, T=tf.int64)
        with tf.control_dependencies([guard.execute(lambda: total.assign_add(number))]):
            return [i + 1]

    workers = [tf.while_loop(lambda i: i < 250, draw, [0]) for _ in range(4)]
    with tf.compat.v1.Session() as session:
        session.run([ticket.initializer, total.initializer])
        session.run(workers)
        print(session.run(total))
"""


def report(setup: Setup) -> None:
    times = []
    ours = [str(setup.tools / "dfops-run"), str(HERE.parent / "examples/tickets.mlir")]
    for command in (ours, [sys.executable, "-c", TENSORFLOW]):
        runs = [execute(*command) for _ in range(setup.repeats)]
        assert runs[0].output.split()[0] == "499500"
        times.append(min(run.seconds for run in runs) * 1000)
    row = ["tickets", *map(spell, times), f"{times[0] / times[1]:.3f}"]
    print_table(["ms from start to exit", "DfOps", "TensorFlow", "DfOps / TensorFlow"], [row])
