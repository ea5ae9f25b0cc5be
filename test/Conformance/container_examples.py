"""What op_examples.py needs for the other queues, for accumulators and for staging areas."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from registry import documented_groups

if TYPE_CHECKING:
    from op_examples import Example

GROUPS = documented_groups()
STAGING = GROUPS["Staging areas"]
OPS = {*GROUPS["More queues"], *GROUPS["Accumulators"], *STAGING}
# Only these are tried with each dtype and attribute. The others read theirs with the same code.
VARIED = """PaddingFIFOQueueV2 PriorityQueueV2 RandomShuffleQueueV2 ConditionalAccumulator
    AccumulatorApplyGradient AccumulatorTakeGradient SparseAccumulatorApplyGradient
    SparseAccumulatorTakeGradient Unstage MapUnstage""".split()
FLOATS = "DT_FLOAT DT_DOUBLE DT_HALF DT_BFLOAT16".split()
MATRIX, KEY = [[5, 2], [0, 7]], 4

INPUTS: dict[str, list[Any]] = {
    "FakeQueue": ["queue"],
    "QueueClose QueueDequeue QueueIsClosed QueueSize": ["ref queue"],
    "QueueDequeueMany QueueDequeueUpTo": ["ref queue", 2],
    "QueueEnqueue": ["ref queue", (1,)],
    "QueueEnqueueMany": ["ref queue", ([1, 0],)],
    "SparseAccumulatorApplyGradient": ["accumulator", 0, [0, 1], MATRIX, [2, 2]],
    "SparseAccumulatorTakeGradient": ["accumulator", 1],
    "Stage": [(MATRIX,)],
    "StagePeek": [0],
}
for prefix in ("Accumulator", "ResourceAccumulator"):
    INPUTS[f"{prefix}ApplyGradient"] = ["accumulator", 0, MATRIX]
    INPUTS[f"{prefix}TakeGradient {prefix}SetGlobalStep"] = ["accumulator", 1]
    INPUTS[f"{prefix}NumAccumulated"] = ["accumulator"]
for prefix in ("Map", "OrderedMap"):
    INPUTS[f"{prefix}Stage"] = [KEY, [0], (MATRIX,)]
    INPUTS[f"{prefix}Unstage {prefix}Peek"] = [KEY, [0]]
    INPUTS[f"{prefix}UnstageNoKey"] = [[0]]


def is_refused(example: Example) -> bool:
    return "Accumulator" in example.op and example.dtype not in FLOATS


def prepare(example: Example) -> None:
    """Keeps its resource apart from those of others, and fills a staging area."""
    op, name, attrs = example.op, example.name, example.attrs
    if attrs.get("shared_name") == 's: "other"':
        attrs["shared_name"] = f's: "{name}/other"'
    if op not in STAGING:
        return
    attrs.setdefault("shared_name", f's: "{name}/in"')
    area = {key: value for key, value in attrs.items() if key != "fake_dtypes"}
    prefix = op[: op.index("Map") + 3] if "Map" in op else ""
    if op != f"{prefix}Stage":
        inputs, given = [example.constant(MATRIX, example.dtype)], dict(area)
        if prefix:
            inputs[:0] = [example.constant(KEY, "DT_INT64"), example.constant([0], "DT_INT32")]
            given["fake_dtypes"] = area["dtypes"]
        example.after.append("^" + example.node(f"{name}/fill", f"{prefix}Stage", inputs, **given))
    example.read = example.node(f"{name}/read", f"{prefix or 'Stage'}Size", [f"^{name}"], **area)


def add_accumulator(example: Example) -> str:
    name, op = f"{example.name}/in", example.op
    prefix = op[: op.index("Accumulator")]
    dtype = example.dtype if example.dtype in FLOATS else FLOATS[0]
    attrs = {"dtype": f"type: {dtype}"}
    shape = "shape { dim { size: 2 } dim { size: 2 } }"
    example.node(name, f"{prefix}ConditionalAccumulator", [], shape=shape, **attrs)
    inputs = [name, example.constant(0, "DT_INT64"), example.constant(MATRIX, dtype)]
    if prefix == "Sparse":
        inputs[2:] = [example.constant([0, 1], "DT_INT64"), inputs[2], inputs[1]]
        attrs["has_known_shape"] = "b: false"
    fill = example.node(f"{name}/fill", f"{prefix}AccumulatorApplyGradient", inputs, **attrs)
    example.after.append(f"^{fill}")
    example.read = example.node(f"{name}/read", size_op(op), [name, f"^{example.name}"])
    return name


def size_op(op: str) -> str:
    """The op that counts what the resource of this one holds."""
    if "Accumulator" in op:
        return "Resource" * op.startswith("Resource") + "AccumulatorNumAccumulated"
    return "QueueSizeV2" if op.endswith("V2") else "QueueSize"


def gives_handle(op: str) -> bool:
    return op in OPS and op.endswith(("Queue", "QueueV2", "ConditionalAccumulator"))
