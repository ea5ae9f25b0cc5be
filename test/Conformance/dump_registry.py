#!/usr/bin/env python3
"""Writes TensorFlow's op registry to lib/Import/Formats/OpRegistry.jsonl, an OpDef on each line.

The ops that docs/tensorflow.md lists are written whole. Of any other, the importer needs only the
types of its outputs, which may be fed, and whether it is stateful, and so runs unasked.
"""

from __future__ import annotations

import json
import os
from typing import Any

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

from google.protobuf import json_format
from tensorflow.core.framework import op_def_pb2
from tensorflow.python.client import pywrap_tf_session as session

from registry import REGISTRY, documented_ops

Json = dict[str, Any]


def without_prose(value: Any) -> Any:
    if isinstance(value, list):
        return [without_prose(item) for item in value]
    if isinstance(value, dict):
        unread = ("summary", "description", "explanation", "experimental_full_type")
        return {key: without_prose(item) for key, item in value.items() if key not in unread}
    return value


def outputs_only(op: Json) -> Json:
    mentioned = {value for output in op.get("output_arg", []) for value in output.values()}
    defaults = [
        {"name": attr["name"], "default_value": attr["default_value"]}
        for attr in op.get("attr", [])
        if attr["name"] in mentioned and "default_value" in attr
    ]
    kept = {key: op[key] for key in ("name", "output_arg", "is_stateful") if key in op}
    return kept | {"attr": defaults} if defaults else kept


def main() -> None:
    ops = op_def_pb2.OpList.FromString(session.TF_GetBuffer(session.TF_GetAllOpList())).op
    supported = documented_ops()
    lines = []
    for definition in sorted(ops, key=lambda op: op.name):
        op = without_prose(json_format.MessageToDict(definition, preserving_proto_field_name=True))
        op = op if op["name"] in supported else outputs_only(op)
        lines.append(json.dumps(op, separators=(",", ":")) + "\n")
    REGISTRY.write_text("".join(lines))


if __name__ == "__main__":
    main()
