"""Turns the generated op reference into one function for each op's example."""

import re
import sys

sections = re.split(r"^### `(dfops\.\w+)`", sys.stdin.read(), flags=re.M)[1:]
assert sections, "no ops found"
programs = []
for op, text in zip(sections[::2], sections[1::2]):
    example = re.search(r"```mlir\n(.*?)```", text, re.S)
    assert example and op in example[1], f"{op} has no example that uses it"
    programs.append(f"func.func @main() {{\n{example[1]}  return\n}}\n")
print("// -----\n".join(programs))
