"""The inputs that op_examples.py gives to scatters, optimisers and random ops."""

from typing import Any

from registry import documented_groups, supported_definitions

DEFINITIONS = supported_definitions()
A, B, ROW, FLAGS = [[5, 2], [0, 7]], [[3, 2], [1, 4]], [1, 0], [[1, 0], [0, 1]]

INPUTS: dict[str, list[Any]] = {
    "DisableCopyOnRead": ["variable"],
    "GatherNd": [A, FLAGS],
    "ResourceGatherNd": ["variable", FLAGS],
    "ScatterNd": [FLAGS, ROW, [2, 2]],
    "ScatterNdNonAliasingAdd": [A, FLAGS, ROW],
    "StridedSliceAssign": ["ref", ROW, [1, 2], [1, 1], 7],
    "ResourceStridedSliceAssign": ["variable", ROW, [1, 2], [1, 1], 7],
    "TensorStridedSliceUpdate": [A, ROW, [1, 2], [1, 1], 7],
}
for kind in "Update Add Sub Mul Div Min Max".split():
    rows = B if kind == "Div" else FLAGS
    INPUTS[f"Scatter{kind}"] = ["ref", ROW, rows]
    INPUTS[f"ResourceScatter{kind}"] = ["variable", ROW, rows]
for kind in "Update Add Sub Min Max".split():
    INPUTS[f"ScatterNd{kind}"] = ["ref", FLAGS, ROW]
    INPUTS[f"ResourceScatterNd{kind}"] = ["variable", FLAGS, ROW]
    INPUTS[f"TensorScatter{kind}"] = [A, FLAGS, ROW]

OPTIMIZERS = documented_groups()["Optimisers"] + documented_groups()["Sparse optimisers"]
# These go by their names. Any other is a scalar.
NAMED_INPUTS = {
    **dict.fromkeys(["grad", "delta", "logits", "value"], A),
    **dict.fromkeys(["indices", "seed", "counter"], ROW),
    **{"shape": [2, 3], "key": [5], "maxval": 9, "lr": 2, "lr_power": 0},
}
for op in OPTIMIZERS + documented_groups()["Random"]:
    INPUTS[op] = [
        "ref"
        if arg.get("is_ref")
        else "variable"
        if arg.get("type") == "DT_RESOURCE"
        else NAMED_INPUTS.get(arg["name"], 1)
        for arg in DEFINITIONS[op].get("input_arg", [])
    ]
INPUTS["RngReadAndSkip"] = INPUTS["RngSkip"] = ["stream variable", 1, 2]
