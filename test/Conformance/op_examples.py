"""A node for each supported op, with each dtype that it allows and each attribute changed.

scenarios/ops.py records their values, and test/Import/Inputs/check_registry.py checks that each is
honoured or refused. An op that takes one or two matrices needs no entry here.
"""

from __future__ import annotations

import base64
import json
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import array_examples
import container_examples as containers
import feature_examples
import list_examples
import maths_examples
import variable_examples
from registry import Json, allowed_dtypes, supported_definitions

DEFINITIONS = supported_definitions()
A, B, CUBE = [[5, 2], [0, 7]], [[3, 2], [1, 4]], [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]
ROW, FLAGS = [1, 0], [[1, 0], [0, 1]]

# A string stands for a resource, and a tuple for a list of tensors.
INPUTS: dict[str, list[Any]] = {
    "AddN Pack ShapeN IdentityN": [(A, B)],
    "All Any Sum Mean Prod Min Max ArgMin ArgMax ExpandDims": [A, 1],
    "ApplyGradientDescent": ["ref", 1, FLAGS],
    "ResourceApplyGradientDescent": ["variable", 1, FLAGS],
    "Assert": [1, (A,)],
    "Assign AssignAdd AssignSub": ["ref", FLAGS],
    "AssignVariableOp AssignAddVariableOp AssignSubVariableOp": ["variable", FLAGS],
    "BarrierClose BarrierIncompleteSize BarrierReadySize": ["barrier"],
    "BarrierInsertMany": ["barrier", [8, 9], ROW],
    "BarrierTakeMany": ["barrier", 1],
    "BiasAdd": [CUBE, ROW],
    "BiasAddGrad": [CUBE],
    "BroadcastGradientArgs": [[2, 1], [3]],
    "BroadcastTo": [ROW, [3, 2]],
    "ClipByValue": [A, 1, 6],
    "ConcatV2": [(A, B), 1],
    "ConsumeMutexLock": ["lock"],
    "CountUpTo": ["scalar ref"],
    "ResourceCountUpTo": ["scalar variable"],
    "DestroyResourceOp ReadVariableOp VarIsInitializedOp VariableShape": ["variable"],
    "DestroyTemporaryVariable": ["temporary"],
    "DynamicStitch": [([2, 0], [1, 3]), (A, B)],
    "Fill": [[2, 3], 1],
    "Fingerprint": [A, b"farmhash64"],
    "Gather Transpose": [A, ROW],
    "GatherV2": [A, FLAGS, 1],
    "If StatelessIf": [1, (A,)],
    "InitializeTable InitializeTableV2": ["static table", [5, 2], ROW],
    "InitializeTableFromTextFile InitializeTableFromTextFileV2": ["static table", 1],
    "IsVariableInitialized": ["ref"],
    "LeakyRelu": [[[-5, 2], [0, 7]]],
    "LookupTableExport LookupTableExportV2 LookupTableSize LookupTableSizeV2": ["table"],
    "LookupTableFind LookupTableFindV2": ["table", A, 0],
    "LookupTableImport LookupTableImportV2 LookupTableInsert LookupTableInsertV2": ["table", A, B],
    "LookupTableRemoveV2": ["table", A],
    "MutableDenseHashTableV2 AnonymousMutableDenseHashTable": [0, 1],
    "MutexLock": ["mutex"],
    "OneHot": [FLAGS, 3, 1, 0],
    "PartitionedCall StatefulPartitionedCall While StatelessWhile": [(A,)],
    "QueueCloseV2 QueueDequeueV2 QueueIsClosedV2 QueueSizeV2": ["queue"],
    "QueueDequeueManyV2 QueueDequeueUpToV2": ["queue", 2],
    "QueueEnqueueManyV2": ["queue", (ROW,)],
    "QueueEnqueueV2": ["queue", (1,)],
    "Range": [1, 8, 3],
    "Reciprocal": [B],
    "ReduceJoin": [A, 1],
    "Reshape": [A, [-1, 1]],
    "ResourceGather": ["variable", ROW],
    "Select SelectV2": [FLAGS, A, B],
    "Slice": [A, ROW, [1, -1]],
    "Split": [1, A],
    "Squeeze": [[[ROW]]],
    "StridedSlice": [CUBE, [1, 0], [1, 2], [1, 1]],
    "StringJoin": [(A, B)],
    "StringSplit StringSplitV2": [[1221, 232], 2],
    "Substr": [[123, 45], ROW, [1, 2]],
    "Tile": [A, [2, 1]],
}
INPUTS |= maths_examples.INPUTS
INPUTS |= list_examples.INPUTS
INPUTS |= variable_examples.INPUTS
INPUTS |= containers.INPUTS
INPUTS |= array_examples.INPUTS | feature_examples.INPUTS
INPUTS = {op: inputs for ops, inputs in INPUTS.items() for op in ops.split()}

MATRIX = "shape { dim { size: 2 } dim { size: 2 } }"
SCALARS = "list { shape {} }"
# What an example gives to an attribute that is not a dtype, where the default will not do.
REQUIRED = {
    "N": "i: 2",
    "num": "i: 2",
    "num_split": "i: 2",
    "limit": "i: 3",
    "num_buckets": "i: 1000",
    "key": "list { i: 1 i: 2 }",
    "key_index": "i: -2",
    "value_index": "i: -1",
    "value_shape": "shape { dim { size: 2 } }",
    "component_index": "i: 0",
    "has_known_shape": "b: true",
    "shape": MATRIX,
    "shapes": SCALARS,
    "f": 'func { name: "same_$" }',
    "body": 'func { name: "same_$" }',
    "then_branch": 'func { name: "same_$" }',
    "else_branch": 'func { name: "same_$" }',
    "cond": 'func { name: "never_$" }',
}
# Another value for each attribute that has a default. A bool is flipped.
CHANGED = {
    "allowed_devices": 'list { s: "/device:CPU:0" }',
    "alpha": "f: 1.5",
    "axis": "i: 1",
    "bad_indices_policy": 's: "IGNORE"',
    "config": r's: "\230\001\001"',
    "config_proto": r's: "R\005R\003\230\001\001"',
    "data_format": 's: "NCHW"',
    "delimiter": 's: ","',
    "encoding": 's: "utf-8"',
    "executor_type": 's: "SINGLE_THREADED_EXECUTOR"',
    "fill": 's: "0"',
    "memory_limit": "i: 4096",
    "reduction_type": 's: "SUM"',
    "initial_num_buckets": "i: 8",
    "max_load_factor": "f: 0.5",
    "output_shapes": f"list {{ {MATRIX} }}",
    "shape": "shape { dim { size: 5 } }",
    "shapes": "list { shape { dim { size: 5 } } }",
    "squeeze_dims": "list { i: 1 }",
    "unit": 's: "UTF8_CHAR"',
    "value_shape": "shape { dim { size: 5 } }",
}
REQUIRED |= list_examples.REQUIRED
CHANGED |= list_examples.CHANGED
CHANGED |= array_examples.CHANGED | feature_examples.CHANGED
REQUIRED_BY_OP = array_examples.REQUIRED | feature_examples.REQUIRED
# The attributes that give the dtype of a table's keys, and what TensorFlow has kernels for.
KEY_ATTRS, KEY_DTYPES = ("key_dtype", "Tkey", "Tkeys", "Tin"), ["DT_STRING", "DT_INT32", "DT_INT64"]
FIELDS = {
    "DT_FLOAT": "float_val",
    "DT_DOUBLE": "double_val",
    "DT_HALF": "half_val",
    "DT_BFLOAT16": "half_val",
    "DT_INT64": "int64_val",
    "DT_UINT32": "uint32_val",
    "DT_UINT64": "uint64_val",
    "DT_COMPLEX64": "scomplex_val",
    "DT_BOOL": "bool_val",
    "DT_STRING": "string_val",
}


def tensor_text(value: Any, dtype: str) -> str:
    value = value.decode() if isinstance(value, bytes) else value
    dims, items = "", [value]
    while isinstance(items[0], list):
        dims += f"dim {{ size: {len(items[0])} }} "
        items = [item for row in items for item in row]
    if dtype == "DT_HALF":
        items = [struct.unpack("H", struct.pack("e", item))[0] for item in items]
    elif dtype == "DT_BFLOAT16":
        items = [struct.unpack("I", struct.pack("f", item))[0] >> 16 for item in items]
    elif dtype == "DT_COMPLEX64":
        items = [part for item in items for part in (item, item % 3)]
    elif dtype in ("DT_BOOL", "DT_STRING"):
        items = [item % 2 if dtype == "DT_BOOL" else str(item) for item in items]
    values = f"{FIELDS.get(dtype, 'int_val')}: {json.dumps(items)}"
    return f"tensor {{ dtype: {dtype} tensor_shape {{ {dims}}} {values} }}"


def node_text(name: str, op: str, inputs: list[str], attrs: dict[str, str]) -> str:
    listed = "".join(f' attr {{ key: "{key}" value {{ {attrs[key]} }} }}' for key in attrs)
    return f'{{ name: "{name}" op: "{op}" input: {json.dumps(inputs)}{listed} }}'


def default_text(attr: Json) -> str:
    ((kind, value),) = attr["default_value"].items()
    if kind == "list" and "i" in value:
        return maths_examples.integers(*map(int, value["i"]))
    if kind in ("list", "shape"):
        return f"{kind} {{ {'unknown_rank: true' if value else ''} }}"
    if kind == "s":
        return f"s: {json.dumps(base64.b64decode(value).decode())}"
    return f"{kind}: {value}"


def changed_text(attr: Json) -> str:
    if attr["type"] == "bool":
        return f"b: {not attr['default_value']['b']}"
    return CHANGED.get(attr["name"], 's: "other"' if attr["type"] == "string" else "i: 1")


def is_dtype(attr: Json) -> bool:
    return attr["type"] in ("type", "list(type)")


@dataclass
class Example:
    """`attr` is the attribute that it varies, if any, and `value` is its dtype or text."""

    op: str
    attr: str = ""
    value: str = ""
    nodes: dict[str, str] = field(default_factory=dict)
    functions: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.definition = DEFINITIONS[self.op]
        suffix = self.value if self.value.startswith("DT_") else ""
        self.name = "-".join(filter(None, [self.op, self.attr, suffix]))
        self.dtypes = {a["name"]: self.choose_dtype(a) for a in self.all_attrs() if is_dtype(a)}
        of_data = ("T", "dtype", "component_types", "Tcomponents", "Tin", "dtypes")
        of_data += ("element_dtype", "elem_type", "Toutput_types", "output_types")
        self.dtype = next((self.dtypes[key] for key in of_data if key in self.dtypes), "DT_FLOAT")
        self.attrs = self.choose_attrs()
        self.inputs: list[str] = []
        self.after: list[str] = []
        self.read = ""
        if self.op in containers.OPS:
            containers.prepare(self)
        self.add_inputs()
        self.node(self.name, self.op, self.inputs + self.after, **self.attrs)
        self.step = self.choose_step()

    def all_attrs(self) -> list[Json]:
        return self.definition.get("attr", [])

    def choose_dtype(self, attr: Json) -> str:
        name = attr["name"]
        if "Table" in self.op and self.attr != name:
            # TensorFlow has no table from int32 to int64.
            value = "DT_INT32" if self.value == "DT_INT32" else "DT_INT64"
            return KEY_DTYPES[0] if name in KEY_ATTRS else value
        if self.op == "AsString" and self.attr != name:
            return "DT_FLOAT"
        if self.attr == name or {self.attr, name} in ({"Tin", "Tout"}, {"dtypes", "fake_dtypes"}):
            return self.value
        if name == "DstT":
            return "DT_INT32"
        default = attr.get("default_value", {}).get("type")
        return default or ("DT_BOOL" if name == "Tcond" else allowed_dtypes(attr)[0])

    def choose_attrs(self) -> dict[str, str]:
        attrs = {}
        for attr in self.all_attrs():
            name = attr["name"]
            if is_dtype(attr):
                one = f"type: {self.dtypes[name]}"
                many = f"list {{ {one} {one if self.op == 'IdentityN' else ''} }}"
                attrs[name] = one if attr["type"] == "type" else many
            elif text := REQUIRED_BY_OP.get(self.op, {}).get(name):
                attrs[name] = text.replace("$", self.dtype)
                if "$" in text:
                    self.functions.add(self.dtype)
            elif name == "value":
                attrs[name] = tensor_text(A, self.dtype)
            elif name == "var_name" and "default_value" not in attr:
                attrs[name] = f's: "{self.name}/in"'
            elif name == "output_shapes" and "default_value" not in attr:
                attrs[name] = CHANGED[name]
            elif name in REQUIRED:
                attrs[name] = REQUIRED[name].replace("$", self.dtype)
                if attr["type"] == "func":
                    self.functions.add(self.dtype)
        attrs |= maths_examples.required_attrs(self.op, {a["name"] for a in self.all_attrs()})
        return attrs | ({self.attr: self.value} if self.attr not in ("", *self.dtypes) else {})

    def node(self, name: str, op: str, inputs: list[str], **attrs: str) -> str:
        self.nodes[name] = node_text(name, op, inputs, attrs)
        return name

    def constant(self, value: Any, dtype: str) -> str:
        spelled = str(value).translate(str.maketrans("[],", "L._", " "))
        tensor = tensor_text(value, dtype)
        return self.node(f"{dtype}/{spelled}", "Const", [], dtype=f"type: {dtype}", value=tensor)

    def add_inputs(self) -> None:
        args = self.definition.get("input_arg", [])
        for arg, given in zip(args, INPUTS.get(self.op, [A, B][: len(args)]), strict=True):
            if isinstance(given, str):
                self.inputs.append(self.resource(given))
                continue
            dtype = arg.get("type") or self.dtypes[arg.get("type_attr") or arg["type_list_attr"]]
            values = given if isinstance(given, tuple) else [given]
            self.inputs += [self.constant(value, dtype) for value in values]

    def resource(self, kind: str) -> str:
        """Adds a resource that holds something, and a node that shows what it holds afterwards."""
        name, dtype, done = f"{self.name}/in", f"type: {self.dtype}", f"^{self.name}"
        if kind in list_examples.KINDS:
            return list_examples.resource(self, kind)
        if kind in ("mutex", "lock"):
            mutex = self.node(name, "MutexV2", [], shared_name=f's: "{name}"')
            return self.node(f"{name}/lock", "MutexLock", [mutex]) if kind == "lock" else mutex
        if kind.endswith("table"):
            return self.table(is_static=kind.startswith("static"))
        if kind == "accumulator":
            return containers.add_accumulator(self)
        if kind in ("queue", "ref queue", "barrier"):
            types, row = f"list {{ {dtype} }}", self.constant(ROW, self.dtype)
            version = "V2" if kind == "queue" else ""
            op = "Barrier" if kind == "barrier" else f"FIFOQueue{version}"
            self.node(name, op, [], component_types=types, shapes=SCALARS)
            if kind != "barrier":
                fill = f"QueueEnqueueMany{version}"
                self.node(f"{name}/fill", fill, [name, row], Tcomponents=types)
            else:
                inputs = [name, self.constant([1], "DT_STRING"), self.constant([1], self.dtype)]
                self.node(
                    f"{name}/fill", "BarrierInsertMany", inputs, T=dtype, component_index="i: 0"
                )
            size = "BarrierReadySize" if kind == "barrier" else f"QueueSize{version}"
            self.read = self.node(f"{name}/read", size, [name, done])
            self.after.append(f"^{name}/fill")
            return name
        name += "_slot" * len(self.inputs)
        is_scalar = kind.startswith("scalar")
        shape = "shape {}" if is_scalar else MATRIX
        inputs = [name, self.constant(1 if is_scalar else B, self.dtype)]
        if kind == "stream variable":
            dtype, shape = "type: DT_INT64", "shape { dim { size: 3 } }"
            inputs = [name, self.constant([1, 2, 3], "DT_INT64")]
        if kind.endswith("variable"):
            # Sizes that are not known leave something for `validate_shape` to check.
            shape = shape.replace("2", "-1")
            self.node(name, "VarHandleOp", [], dtype=dtype, shape=shape, shared_name=f's: "{name}"')
            self.node(f"{name}/fill", "AssignVariableOp", inputs, dtype=dtype)
            self.after.append(f"^{name}/fill")
            if self.op != "DestroyResourceOp":
                self.read = self.node(f"{name}/read", "ReadVariableOp", [name, done], dtype=dtype)
            return name
        op = "TemporaryVariable" if kind == "temporary" else "VariableV2"
        self.node(name, op, [], dtype=dtype, shape=shape)
        return self.node(f"{name}/fill", "Assign", inputs, T=dtype)

    def table(self, is_static: bool) -> str:
        """A mutable table holds one key."""
        name, v2 = f"{self.name}/in", "V2" * self.op.endswith("V2")
        key, value = [*self.dtypes.values(), *["DT_STRING", "DT_INT64"][len(self.dtypes) :]]
        if len(self.dtypes) == 1:
            value = "DT_INT32" if key == "DT_INT32" else "DT_INT64"
        op = "HashTable" if is_static else "MutableHashTable"
        self.node(name, op + v2, [], key_dtype=f"type: {key}", value_dtype=f"type: {value}")
        self.read = self.node(f"{self.name}/read", f"LookupTableSize{v2}", [name, f"^{self.name}"])
        if not is_static:
            inputs = [name, self.constant(5, key), self.constant(1, value)]
            types = {"Tin": f"type: {key}", "Tout": f"type: {value}"}
            self.node(f"{name}/fill", f"LookupTableInsert{v2}", inputs, **types)
            self.after.append(f"^{name}/fill")
        return name

    def choose_step(self) -> str:
        """Fetches every output that can be fetched."""
        name, dtype = self.name, f"type: {self.dtype}"
        if self.op in list_examples.OPS:
            return list_examples.step(self)
        if self.op == "MutexLock":
            return self.node(f"{name}/end", "ConsumeMutexLock", [name])
        if self.op == "TemporaryVariable":
            own = self.attrs.get("var_name", 's: ""').replace('""', f'"{name}"')
            inputs = [name, self.constant(A, self.dtype)]
            filled = self.node(f"{name}/fill", "Assign", inputs, T=dtype)
            end = self.node(
                f"{name}/end", "DestroyTemporaryVariable", [filled], T=dtype, var_name=own
            )
            return f"{end}:0"
        if "HashTable" in self.op:
            v2 = "" if self.definition["output_arg"][0].get("is_ref") else "V2"
            return self.node(f"{name}/use", f"LookupTableSize{v2}", [name]) + ":0"
        if self.op in (
            "VarHandleOp",
            "Variable",
            "VariableV2",
            "MutexV2",
            "Barrier",
            "FIFOQueueV2",
        ):
            return self.use_handle()
        if containers.gives_handle(self.op):
            return self.node(f"{name}/use", containers.size_op(self.op), [name]) + ":0"
        outputs = self.definition.get("output_arg", [])
        if outputs and self.dtypes.get(outputs[0].get("type_attr")) == "DT_COMPLEX64":
            parts = (self.node(f"{name}/{op}", op, [name]) for op in ("Real", "Imag"))
            return ",".join(f"{part}:0" for part in parts)
        count = sum(
            2 if "number_attr" in arg and self.op != "RaggedGather" or self.op == "IdentityN" else 1
            for arg in self.definition.get("output_arg", [])
        )
        if self.op.startswith("FusedBatchNorm"):
            # TensorFlow may leave the others uninitialised.
            count = 3
        fetches = [f"{name}:{i}" for i in range(count)] + [f"{self.read}:0"] * bool(self.read)
        return ",".join(fetches) or name

    def use_handle(self) -> str:
        name = self.name
        if self.op == "MutexV2":
            lock = self.node(f"{name}/lock", "MutexLock", [name])
            return self.node(f"{name}/end", "ConsumeMutexLock", [lock])
        op, attrs = {
            "VarHandleOp": ("VarIsInitializedOp", {}),
            "Variable": ("IsVariableInitialized", {"dtype": f"type: {self.dtype}"}),
            "VariableV2": ("IsVariableInitialized", {"dtype": f"type: {self.dtype}"}),
            "Barrier": ("BarrierReadySize", {}),
            "FIFOQueueV2": ("QueueSizeV2", {}),
        }[self.op]
        return self.node(f"{name}/use", op, [name], **attrs) + ":0"


def examples(op: str) -> Iterator[Example]:
    """The plain example first."""
    plain = Example(op)
    yield plain
    if op in containers.OPS and op not in containers.VARIED:
        return
    for attr in plain.all_attrs():
        if is_dtype(attr):
            others = [d for d in allowed_dtypes(attr) if d != plain.dtypes[attr["name"]]]
            if op in variable_examples.OPTIMIZERS and attr["name"] == "T" and op != "ApplyAdam":
                others = [dtype for dtype in others if dtype in FLOATS]
            if "Table" in op and attr["name"] in KEY_ATTRS:
                others = KEY_DTYPES[1:]
            yield from (Example(op, attr["name"], dtype) for dtype in others)
        elif "Table" in op and attr["name"] == "shared_name":
            yield Example(op, "shared_name", f's: "of {op}"')
        elif "default_value" in attr:
            own = maths_examples.changed_attrs(op).get(attr["name"])
            yield Example(op, attr["name"], own or changed_text(attr))


def library_text(dtype: str) -> str:
    takes = f'input_arg {{ name: "x" type: {dtype} }}'
    no = node_text(
        "no", "Const", [], {"dtype": "type: DT_BOOL", "value": tensor_text(0, "DT_BOOL")}
    )
    return f"""
      function {{ ret {{ key: "y" value: "x" }}
        signature {{ name: "same_{dtype}" {takes} output_arg {{ name: "y" type: {dtype} }} }} }}
      function {{ node_def {no} ret {{ key: "y" value: "no:output:0" }}
        signature {{ name: "never_{dtype}" {takes} output_arg {{ name: "y" type: DT_BOOL }} }} }}"""


def graph_text(chosen: list[Example]) -> str:
    nodes = {name: text for example in chosen for name, text in example.nodes.items()}
    dtypes = sorted({dtype for example in chosen for dtype in example.functions})
    lines = [f"node {text}" for text in nodes.values()]
    # PlaceholderV2 is gone from the next version.
    rest = [f"library {{ {''.join(map(library_text, dtypes))} }}", "versions { producer: 22 }"]
    return "\n".join(lines + rest)


FLOATS = "DT_FLOAT DT_DOUBLE DT_HALF DT_BFLOAT16"
# What docs/tensorflow.md lists as refused: an op, and then attributes or dtypes.
REFUSED = {
    "Cast": "DT_STRING",
    "StringLower StringUpper": "encoding",
    "ApplyAdam": " ".join(f"DT_{sign}INT{bits}" for sign in ("", "U") for bits in (8, 16, 32, 64)),
    "ScatterNd TensorScatterAdd TensorScatterMin TensorScatterMax": "DT_STRING",
    "ResourceScatterNdAdd ResourceScatterNdMin ResourceScatterNdMax": "DT_STRING",
    "ResourceScatterNdSub TensorScatterSub": "DT_BOOL DT_STRING",
    "AssignAddVariableOp AssignSubVariableOp": "DT_BOOL DT_STRING",
    "Barrier": "capacity",
    "Complex ComplexAbs Real Imag Angle RFFT RFFT2D RFFT3D IRFFT IRFFT2D IRFFT3D": "DT_DOUBLE",
    "SpaceToBatch SpaceToBatchND BatchToSpace BatchToSpaceND": "DT_STRING",
    "SpaceToDepth DepthToSpace": "DT_STRING",
    "Einsum": "DT_BOOL DT_STRING",
}
REFUSED |= array_examples.REFUSED


def is_refused(example: Example) -> bool:
    if containers.is_refused(example):
        return True
    return any(
        example.op in ops.split() and {example.attr, example.value} & set(causes.split())
        for ops, causes in REFUSED.items()
    )
