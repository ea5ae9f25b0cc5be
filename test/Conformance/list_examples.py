"""What op_examples.py needs for the ops on lists, optionals, tensor arrays and stacks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from op_examples import Example

ROWS, ORDER, PAIR, LENGTHS = [[5, 2], [0, 7]], [1, 0], [2], [1, 1]

INPUTS: dict[str, list[Any]] = {
    "EmptyTensorList TensorListReserve": [PAIR, 2],
    "TensorListFromTensor": [ROWS, PAIR],
    "TensorListScatter": [ROWS, ORDER, PAIR],
    "TensorListScatterV2": [ROWS, ORDER, PAIR, 3],
    "TensorListScatterIntoExistingList": ["list", ROWS, [2, 0]],
    "TensorListSplit": [ROWS, [1, 2], LENGTHS],
    "TensorListLength TensorListElementShape TensorListConcat": ["list"],
    "TensorListConcatV2": ["list", PAIR, LENGTHS],
    "TensorListGetItem": ["list", 1, PAIR],
    "TensorListSetItem": ["list", 1, ORDER],
    "TensorListPushBack": ["list", ORDER],
    "TensorListPopBack TensorListStack": ["list", PAIR],
    "TensorListGather": ["list", ORDER, PAIR],
    "TensorListResize": ["list", 3],
    "OptionalFromValue": [(ROWS,)],
    "OptionalHasValue OptionalGetValue": ["optional"],
    "TensorArrayV2 TensorArrayV3 StackV2": [2],
    "TensorArrayCloseV2 TensorArrayCloseV3": ["array"],
    "TensorArraySizeV2 TensorArraySizeV3 TensorArrayGradV2 TensorArrayGradV3": ["array", 0],
    "TensorArrayConcatV2 TensorArrayConcatV3": ["array", 0],
    "TensorArrayGradWithShape": ["array", 0, PAIR],
    "TensorArrayReadV2 TensorArrayReadV3": ["array", 1, 0],
    "TensorArrayGatherV2 TensorArrayGatherV3": ["array", ORDER, 0],
    "TensorArrayWriteV2 TensorArrayWriteV3": ["empty array", 0, ORDER, 0],
    "TensorArrayScatterV2 TensorArrayScatterV3": ["empty array", ORDER, ROWS, 0],
    "TensorArraySplitV2 TensorArraySplitV3": ["empty array", ROWS, LENGTHS, 0],
    "StackPush StackPushV2": ["stack", ORDER],
    "StackPop StackPopV2 StackClose StackCloseV2": ["stack"],
}
OPS = {op for ops in INPUTS for op in ops.split()} | {"OptionalNone", "Stack"}
KINDS = ("list", "optional", "array", "empty array", "stack")
SIMILAR_DTYPES = """DT_DOUBLE DT_BFLOAT16 DT_INT8 DT_INT16 DT_INT32 DT_UINT16 DT_UINT32 DT_UINT64
    DT_BOOL""".split()
REQUIRED = {"source": 's: "loss"'}
CHANGED = {
    "element_shape": "shape { dim { size: -1 } }",
    "element_shape_except0": "shape {}",
    "num_elements": "i: 2",
}


def resource(example: Example, kind: str) -> str:
    """Adds one that holds ROWS, unless it is empty."""
    name, dtype = f"{example.name}/in", f"type: {example.dtype}"
    rows, version = example.constant(ROWS, example.dtype), example.op[-2:]

    def integers(value: Any) -> str:
        return example.constant(value, "DT_INT32")

    if kind == "list":
        attrs = {"element_dtype": dtype, "shape_type": "type: DT_INT32"}
        return example.node(name, "TensorListFromTensor", [rows, integers(PAIR)], **attrs)
    if kind == "optional":
        return example.node(name, "OptionalFromValue", [rows], Toutput_types=f"list {{ {dtype} }}")
    if kind == "stack":
        version, limit = ("V2", [integers(2)]) if version == "V2" else ("", [])
        example.node(name, f"Stack{version}", limit, elem_type=dtype)
        fill = example.node(f"{name}/fill", f"StackPush{version}", [name, rows], T=dtype)
        example.after.append(f"^{fill}")
        return name
    version = "V2" if version == "V2" else "V3"
    example.node(name, f"TensorArray{version}", [integers(0)], dtype=dtype, dynamic_size="b: true")
    if kind == "array":
        inputs = [name, integers(ORDER), rows, example.constant(0, "DT_FLOAT")]
        fill = example.node(f"{name}/fill", f"TensorArrayScatter{version}", inputs, T=dtype)
        example.after.append(f"^{fill}")
    return name


def step(example: Example) -> str:
    """Fetches the tensors that the op gives, and what it leaves in its list or array."""
    name, op, dtype = example.name, example.op, f"type: {example.dtype}"
    outputs = example.definition.get("output_arg", [])
    version, flow = "V2" if op.endswith("V2") else "V3", example.constant(0, "DT_FLOAT")

    def show(op: str, inputs: list[str], **attrs: str) -> str:
        return example.node(f"{name}/show", op, inputs, **attrs) + ":0"

    def fetch(i: int, role: str) -> str:
        if role == "optional":
            return show("OptionalHasValue", [name])
        if role in ("handle", "output_handle") and "List" in op:
            unknown = example.constant(-1, "DT_INT32")
            return show("TensorListStack", [name, unknown], element_dtype=dtype)
        if role == "handle" and op.startswith("Stack"):
            rows = example.constant(ROWS, example.dtype)
            return show(op.replace("Stack", "StackPush"), [name, rows], T=dtype)
        if role == "handle":
            return show(f"TensorArraySize{version}", [name, flow])
        if role == "grad_handle":
            first = example.constant(0, "DT_INT32")
            return show(f"TensorArrayRead{version}", [name, first, flow], dtype=dtype)
        if role == "flow_out" and i == 0:
            return show(f"TensorArrayConcat{version}", [example.inputs[0], name], dtype=dtype)
        return f"{name}:{i}"

    return ",".join(fetch(i, arg["name"]) for i, arg in enumerate(outputs)) or name
