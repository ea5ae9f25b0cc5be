import json
import subprocess
from pathlib import Path

import large_graphs

# The size of each graph, and the last element of its result.
for kind, size, expected in [
    (large_graphs.updates, 3304, 4 * 1101),
    (large_graphs.constants, 2405, 4 + sum(range(5, 2405, 2))),
    (large_graphs.sections, 5505, 4 * 1101),
]:
    graph = large_graphs.Graph()
    flags = ["graph.pbtxt", f"--step={kind(graph, size)}:0"]
    Path("graph.pbtxt").write_text("\n".join(graph.lines))
    done = json.loads(subprocess.check_output(["dfops-run-leak-checked", *flags, "--json"]))
    assert done["values"][0]["data"][-1] == expected, (kind.__name__, done)
    lowered = subprocess.check_output(["dfops-opt", *flags, "--dfops-lower-to-llvm"], text=True)
    assert 0 < lowered.count("llvm.func internal @tiny.") < 5, kind.__name__
