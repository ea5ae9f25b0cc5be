"""Misspells each name in a text graph, once, and expects an error that gives the name and line."""

import re
import subprocess
import sys
from pathlib import Path

text = Path(sys.argv[1]).read_text()
tokens = re.finditer(r""""[^"]*"|'[^']*'|#.*|\b(\w+(?= ?[:{<])|DT_\w+|TFT_\w+)""", text)
names = {token[1]: token.end() for token in tokens if token[1]}
assert len(names) > 100, len(names)
for name, end in names.items():
    Path("bad.pbtxt").write_text(f"{text[:end]}_x{text[end:]}")
    done = subprocess.run(["dfops-run", "bad.pbtxt", "--step=ints"], capture_output=True, text=True)
    line = text.count("\n", 0, end) + 1
    assert done.returncode == 2, name
    assert re.match(rf'bad.pbtxt:{line}:\d+: error: .*"{name}_x"', done.stderr), done.stderr
