"""check_wheel.py WHEEL: what the installed wheel holds, needs and exports."""

import re
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

SYSTEM = r"lib(c|m|gcc_s|stdc\+\+)\.so\.\d|ld-linux.*"


def list_words(*command):
    return set(subprocess.check_output(command, text=True).split())


assert Path(sys.argv[1]).stat().st_size < 60e6
wheel = distribution("dfops")
assert "Root-Is-Purelib: false" in wheel.read_text("WHEEL")
assert re.search(r"Tag: cp3\d+-(cp3\d+|abi3)-linux_", wheel.read_text("WHEEL"))
assert {"py.typed", "_native.pyi"} <= {file.name for file in wheel.files}
libraries = {file.name: file.locate() for file in wheel.files if ".so" in file.suffixes}
assert libraries
for name, path in libraries.items():
    dynamic = subprocess.check_output(["llvm-readelf", "-d", path], text=True)
    for needed in re.findall(r"NEEDED.*\[(.*)\]", dynamic):
        assert needed in libraries or re.fullmatch(SYSTEM, needed), (name, needed)
    for folders in re.findall(r"PATH\).*\[(.*)\]", dynamic):
        assert all(folder.startswith("$ORIGIN") for folder in folders.split(":")), (name, folders)
    exported = list_words("llvm-nm", "-D", "--defined-only", "--just-symbol-name", path)
    if name.startswith("_native"):
        assert exported == {"PyInit__native"}, exported
        # One with no symbol would put its own thread-locals in static TLS, which is scarce.
        relocations = subprocess.check_output(["llvm-readelf", "-r", path], text=True)
        for line in re.findall(r"_TPOFF64(.*)", relocations):
            assert "+" in line, line
    else:
        assert all(symbol.startswith(("dfops", "__wrap_")) for symbol in exported), exported
