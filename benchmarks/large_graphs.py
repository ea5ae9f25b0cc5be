"""Times dfops-run, from start to exit, on generated graphs of growing size."""

import random
from collections.abc import Callable

from measure import Setup, execute, print_table, spell

FLOAT = "type: DT_FLOAT"
SHAPE = "dim { size: 4 }"


class Graph:
    """A text GraphDef with a variable that holds four floats."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.vector = self.constant(4)
        self.scalar = self.add("Const", value="tensor { dtype: DT_FLOAT float_val: 1 }")
        self.variable = self.add("VarHandleOp", dtype=FLOAT, shape=f"shape {{ {SHAPE} }}")
        self.ready = self.add("AssignVariableOp", self.variable, self.vector)

    def add(self, op: str, *inputs: str, **attrs: str) -> str:
        name = f"n{len(self.lines)}"
        fields = [f'input: "{edge}"' for edge in inputs]
        fields += [f'attr {{ key: "{key}" value {{ {value} }} }}' for key, value in attrs.items()]
        self.lines.append(f'node {{ name: "{name}" op: "{op}" {" ".join(fields)} }}')
        return name

    def constant(self, last: int) -> str:
        fields = f"dtype: DT_FLOAT tensor_shape {{ {SHAPE} }} float_val: [1, 2, 3, {last}]"
        return self.add("Const", value=f"tensor {{ {fields} }}")

    def read(self, *after: str) -> str:
        return self.add("ReadVariableOp", self.variable, *(f"^{node}" for node in after))


def maths(graph: Graph, size: int) -> str:
    """Element-wise ops, each on the one before and a random recent one."""
    rng, values = random.Random(0), [graph.read(graph.ready)]
    while len(graph.lines) < size:
        op = rng.choice(["AddV2", "Sub", "Mul", "Maximum", "Minimum"])
        values.append(graph.add(op, values[-1], rng.choice(values[-20:])))
    return values[-1]


def updates(graph: Graph, size: int) -> str:
    """A chain of reads and updates of one variable."""
    last = graph.ready
    while len(graph.lines) < size:
        change = graph.add("Minimum", graph.read(last), graph.vector)
        last = graph.add("AssignAddVariableOp", graph.variable, change)
    return graph.read(last)


def constants(graph: Graph, size: int) -> str:
    """A sum of constants that all differ."""
    total = graph.read(graph.ready)
    while len(graph.lines) < size:
        total = graph.add("AddV2", total, graph.constant(len(graph.lines)))
    return total


def sections(graph: Graph, size: int) -> str:
    """Unordered critical sections, each of which becomes a task."""
    mutex, releases = graph.add("MutexV2"), []
    while len(graph.lines) < size:
        lock = graph.add("MutexLock", mutex, f"^{graph.ready}")
        total = graph.add("AddV2", graph.read(lock), graph.vector)
        write = graph.add("AssignVariableOp", graph.variable, total)
        releases.append(graph.add("ConsumeMutexLock", lock, f"^{write}"))
    return graph.read(*releases)


def queue(graph: Graph, size: int) -> str:
    """A scalar that goes through a queue again and again."""
    types = f"list {{ {FLOAT} }}"
    shapes = "list { shape {} }"
    handle = graph.add("FIFOQueueV2", component_types=types, shapes=shapes, capacity="i: 1")
    value = graph.scalar
    while len(graph.lines) < size:
        sent = graph.add("QueueEnqueueV2", handle, graph.add("AddV2", value, graph.scalar))
        value = graph.add("QueueDequeueV2", handle, f"^{sent}", component_types=types)
    return value


KINDS: list[Callable[[Graph, int], str]] = [maths, updates, constants, sections, queue]


def time_graph(kind: Callable[[Graph, int], str], size: int, setup: Setup) -> float:
    graph, path = Graph(), setup.scratch / "graph.pbtxt"
    result = kind(graph, size)
    path.write_text("\n".join(graph.lines))
    return execute(setup.tools / "dfops-run", path, f"--step={result}:0").seconds


def report(setup: Setup) -> None:
    print_table(
        ["Seconds to import and run", "10,000 nodes", "100,000 nodes"],
        (
            [kind.__name__, *(spell(time_graph(kind, size, setup)) for size in (10_000, 100_000))]
            for kind in KINDS
        ),
    )
