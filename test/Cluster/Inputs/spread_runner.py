#!/usr/bin/env python3
"""A runner of conformance cases that puts resources on a server, and other nodes on workers.

As under TensorFlow's `replica_device_setter`, an op on a resource asks for a worker too.
"""

import os
import re
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

RESOURCES = "VarHandleOp|Variable|VariableV2|.*Mutex.*|Barrier|.*Queue(V2)?|.*Table.*|.*Accumulator"


def place(match):
    name, op = match.groups()
    is_resource = re.fullmatch(RESOURCES, op) and not op.startswith(("Lookup", "Initialize"))
    host = "ps/task:0" if is_resource else f"worker/task:{zlib.crc32(name.encode()) % 2}"
    return f'{match.group()} device: "/job:{host}"'


graph = Path(sys.argv[1])
if graph.suffix != ".pbtxt" or "device:" in graph.read_text():
    os.execvp("dfops-run", ["dfops-run", *sys.argv[1:]])
with tempfile.NamedTemporaryFile("w", suffix=".pbtxt") as spread:
    spread.write(re.sub(r'name: "([^"]*)"\s+op: "(\w+)"', place, graph.read_text()))
    spread.flush()
    command = ["dfops-run", spread.name, "--cluster=worker:2,ps:1", *sys.argv[2:]]
    sys.exit(subprocess.call([*os.environ.get("LAUNCHER", "").split(), *command]))
