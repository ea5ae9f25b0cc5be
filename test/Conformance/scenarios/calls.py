"""Whether a stateful node that no result needs is run, for each way of calling its function."""

from google.protobuf import text_format

from op_examples import CHANGED, node_text, tensor_text
from scenarios.dsl import family

INT, BOTH = "type: DT_INT32", "list { type: [DT_RESOURCE, DT_INT32] }"
WAYS = {
    "by_name": ("", {}),
    "by_name_inlined": ("", {"_lower_as_multi_device_function": "b: true"}),
    "call": ("PartitionedCall", {}),
    "stateful_call": ("StatefulPartitionedCall", {}),
    "call_inlined": ("StatefulPartitionedCall", {"_lower_as_multi_device_function": "b: true"}),
    "call_without_grappler": ("StatefulPartitionedCall", {"config_proto": CHANGED["config_proto"]}),
    "call_with_old_config": ("StatefulPartitionedCall", {"config": CHANGED["config"]}),
    "if": ("If", {}),
    "stateless_if": ("StatelessIf", {}),
    "if_inlined": ("If", {"_lower_using_switch_merge": "b: true"}),
    "while": ("While", {}),
    "stateless_while": ("StatelessWhile", {}),
    "while_inlined": ("While", {"_lower_using_switch_merge": "b: true"}),
}


def constant(name, value, dtype="DT_INT32"):
    attrs = {"dtype": f"type: {dtype}", "value": tensor_text(value, dtype)}
    return node_text(name, "Const", [], attrs)


def function(name, nodes, outputs):
    """It takes a variable and a number. `outputs` has the dtype and the edge of each."""
    takes = 'input_arg { name: "v" type: DT_RESOURCE } input_arg { name: "i" type: DT_INT32 }'
    gives = "".join(f' output_arg {{ name: "y{i}" type: {t} }}' for i, (t, _) in enumerate(outputs))
    rets = "".join(f' ret {{ key: "y{i}" value: "{e}" }}' for i, (_, e) in enumerate(outputs))
    body = "".join(f" node_def {node}" for node in [constant("one", 1), *nodes])
    signature = f'signature {{ name: "{name}" {takes}{gives} is_stateful: true }}'
    return f"function {{ {signature}{body}{rets} }}"


def passing_on(name, nodes, number):
    return function(name, nodes, [("DT_RESOURCE", "v"), ("DT_INT32", number)])


def call(name, way, callee, condition):
    op, attrs = WAYS[way]
    inputs, named = ["v", "i"], f'func {{ name: "{callee}" }}'
    if op.endswith("Call"):
        attrs = attrs | {"Tin": BOTH, "Tout": BOTH, "f": named}
    elif op.endswith("If"):
        inputs.insert(0, condition)
        attrs = attrs | {"Tcond": "type: DT_BOOL", "Tin": BOTH, "Tout": BOTH}
        attrs |= {"then_branch": named, "else_branch": named}
    elif op:
        attrs = attrs | {"T": BOTH, "body": named, "cond": 'func { name: "once" }'}
    return node_text(name, op or callee, inputs, attrs)


ADD = node_text("add", "AssignAddVariableOp", ["v", "one:output:0"], {"dtype": INT})
LESS = node_text("less", "Less", ["i", "one:output:0"], {"T": INT})
YES = constant("yes", 1, "DT_BOOL")


def count_effects(c, calls, functions, fetch=":1"):
    """Runs each call, and then reads how often `bump` has added to the variable."""
    handle = {"dtype": INT, "shape": "shape {}", "shared_name": 's: "v"'}
    nodes = [node_text("v", "VarHandleOp", [], handle), constant("i", 0), YES, *calls.values()]
    nodes.append(node_text("init", "AssignVariableOp", ["v", "i"], {"dtype": INT}))
    nodes.append(node_text("read", "ReadVariableOp", ["v"], {"dtype": INT}))
    library = [passing_on("bump", [ADD], "one:output:0"), *functions]
    library.append(function("once", [LESS], [("DT_BOOL", "less:z:0")]))
    text = "".join(f"node {node}" for node in nodes) + f"library {{ {' '.join(library)} }}"
    c.edit = lambda graph_def: text_format.Merge(text, graph_def)
    c.step("init")
    for name in calls:
        c.each(name + fetch, "read:0")


def nested(c, outer):
    calls, functions = {"alone": call("alone", outer, "bump", "yes")}, []
    for inner, (op, _) in WAYS.items():
        node = call("inner", inner, "bump", "yes:output:0")
        used = "inner:output:1" if op else "inner:y1:0"
        for name, number in (f"used_{inner}", used), (f"unused_{inner}", "one:output:0"):
            functions.append(passing_on(f"with_{name}", [YES, node], number))
            calls[name] = call(name, outer, f"with_{name}", "yes")
    count_effects(c, calls, functions)


case = family("calls")
for way in WAYS:
    about = f"A function without control_ret, run by {way} directly and through each other way."
    case(name=way, about=about, form="binary")(lambda c, way=way: nested(c, way))


@case()
def no_results(c):
    """Nothing is pruned from a function that has neither results nor control outputs."""
    attrs = {"Tin": BOTH, "Tout": "list {}", "f": 'func { name: "quiet" }'}
    calls = {"call": node_text("call", "StatefulPartitionedCall", ["v", "i"], attrs)}
    calls["by_name"] = node_text("by_name", "quiet", ["v", "i"], {})
    count_effects(c, calls, [function("quiet", [ADD], [])], fetch="")
