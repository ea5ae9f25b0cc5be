"""The ops that the manual lists, and TensorFlow's definitions of them."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
REGISTRY = ROOT / "lib/Import/Formats/OpRegistry.jsonl"

VERSION_1 = "Version 1 control"
# Their ops mean nothing alone, or have attributes that depend on each other. So they have no
# examples, and scenarios/version_1.py and scenarios/records.py cover them.
WITHOUT_EXAMPLES = (VERSION_1, "Records")

Json = dict[str, Any]

# The element types that DfOps has.
DTYPES = [
    f"DT_{name}"
    for name in "FLOAT DOUBLE HALF BFLOAT16 INT8 INT16 INT32 INT64".split()
    + "UINT8 UINT16 UINT32 UINT64 BOOL STRING".split()
]


def documented_groups() -> dict[str, list[str]]:
    section = (ROOT / "docs/tensorflow.md").read_text().split("\n## Ops\n")[1].split("\n## ")[0]
    return {
        group: [
            stem + ending
            for stem, endings in re.findall(r"\b([A-Z]\w*)(?:\{(.*?)\})?", cell)
            for ending in endings.split(", ")
        ]
        for group, cell in re.findall(r"^\| (.*) \|(.*)\|$", section, re.MULTILINE)[2:]
    }


def documented_ops() -> set[str]:
    return {op for ops in documented_groups().values() for op in ops}


def all_definitions() -> dict[str, Json]:
    return {op["name"]: op for op in map(json.loads, REGISTRY.read_text().splitlines())}


def supported_definitions() -> dict[str, Json]:
    groups = documented_groups()
    definitions = all_definitions()
    names = documented_ops().difference(*(groups[name] for name in WITHOUT_EXAMPLES))
    return {name: definitions[name] for name in sorted(names)}


def allowed_dtypes(attr: Json) -> list[str]:
    """Those of DTYPES that an attribute of the kind `type` may be."""
    allowed = attr.get("allowed_values", {}).get("list", {}).get("type", DTYPES)
    return [dtype for dtype in DTYPES if dtype in allowed]
