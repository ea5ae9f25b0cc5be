"""Runs the examples of Markdown pages. Usage: check_examples.py BUILD_DIR PAGE.md...

The blocks of a page run in order, in a scratch folder that links to `examples/` and `build/`, with
an empty home. A block whose first line is a comment that names a file (`// name.mlir`, `# name.py`)
is written to the current folder.

mlir     Must get from `dfops-opt --dfops-check` exactly the diagnostics that its `// error: text`
         and `// warning: text` comments name. Each is about the next line of code, or its own if
         it follows code, and gives part of the message. A block without a function is put in one.
console  Each `$ ` command, continued by a final backslash, is run by bash and must print the lines
         below it, on either stream. It may fail only if they say `error`. `$?`, the current
         folder and exported variables carry over.
         `...` stands for any text within a line, or alone for any number of lines.
python   Is run, unless it names a file or imports tensorflow, which the tests do not depend on.

Blocks of sh, c, cpp, cmake and text are not run. Any other kind is a failure.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
NOT_RUN = {"sh", "c", "cpp", "cmake", "text"}
BLOCK = re.compile(r"^( *)```(\S*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?://|#) ([\w-]+\.\w+)\n")
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)


class Shell:
    def __init__(self, scratch: Path, build: Path) -> None:
        self.folder, self.state = scratch / "clone", scratch / "state"
        self.folder.mkdir()
        (self.folder / "examples").symlink_to(EXAMPLES)
        (self.folder / "build").symlink_to(build)
        (scratch / "home").mkdir()
        self.environment = os.environ | {"HOME": str(scratch / "home")}

    def run(self, command: str, stdin: str = "") -> tuple[int, str]:
        python = f'python3() {{ {shlex.quote(sys.executable)} "$@"; }}'
        save = f"trap 'env -0 >{shlex.quote(str(self.state))}' EXIT"
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", f"{python}; {save}; {command}"],
            cwd=self.folder,
            env=self.environment,
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.environment = dict(v.split("=", 1) for v in self.state.read_text().split("\0") if v)
        self.folder = Path(self.environment["PWD"])
        return done.returncode, done.stdout


def as_module(code: str) -> str:
    """Wraps what follows the aliases of a fragment, and keeps its line numbers."""
    if "func.func" in code:
        return code
    opened = re.sub(r"^(?=[^!#/\n])", "func.func @main() { ", code, count=1, flags=re.MULTILINE)
    return opened + "return }\n"


def expected_diagnostics(code: str) -> Iterator[tuple[int, str, str]]:
    pending: list[tuple[str, str]] = []
    for number, line in enumerate(code.splitlines(), 1):
        pending += re.findall(r"// (error|warning): (.*)", line)
        if line.split("//")[0].strip():
            yield from ((number, severity, text) for severity, text in pending)
            pending = []
    yield from ((0, severity, text) for severity, text in pending)


def check_mlir(code: str, shell: Shell) -> Iterator[str]:
    status, output = shell.run("dfops-opt --dfops-check -o /dev/null", as_module(code))
    found = re.findall(r"^<stdin>:(\d+):\d+: (error|warning): (.*)", output, re.MULTILINE)
    expected = list(expected_diagnostics(code))
    for number, severity, text in expected:
        match = next((d for d in found if d[:2] == (str(number), severity) and text in d[2]), None)
        if match:
            found.remove(match)
        else:
            yield f"line {number} of the block lacks the {severity} '{text}'"
    if found or status != int(any(severity == "error" for _, severity, _ in expected)):
        yield f"dfops-opt exited with {status} and printed:\n{output}"


def matches(expected: str, output: str) -> bool:
    pattern = "".join(
        r"(?:.*\n)*" if line.strip() == "..." else ".*".join(map(re.escape, line.split("...")))
        for line in expected.splitlines(keepends=True)
    )
    return re.fullmatch(pattern, output) is not None


def check_console(session: str, shell: Shell) -> Iterator[str]:
    preamble, *parts = COMMAND.split(session)
    if preamble:
        yield "a console block starts with a `$ ` command"
    status = 0
    for command, expected in zip(parts[::2], parts[1::2]):
        status, output = shell.run(f"(exit {status}); {command}")
        if not matches(expected, output) or status < 0 or (status and "error" not in expected):
            yield f"`{command}` exited with {status} and printed:\n{output}"


def check_block(kind: str, code: str, shell: Shell) -> Iterator[str]:
    if named := FILE_NAME.match(code):
        (shell.folder / named[1]).write_text(code, encoding="utf-8")
    if kind == "mlir":
        yield from check_mlir(code, shell)
    elif kind == "console":
        yield from check_console(code, shell)
    elif kind == "python":
        if not named and "import tensorflow" not in code:
            status, output = shell.run("python3 -", code)
            if status:
                yield f"Python exited with {status} and printed:\n{output}"
    elif kind not in NOT_RUN:
        yield f"unknown kind of block '{kind}'"


def check_page(page: Path, build: Path) -> Iterator[str]:
    text = page.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        shell = Shell(Path(scratch), build)
        for block in BLOCK.finditer(text):
            indent, kind, code = block.groups()
            code = re.sub(f"^{indent}", "", code, flags=re.MULTILINE)
            line = text.count("\n", 0, block.start()) + 1
            yield from (f"{page}:{line}: {problem}" for problem in check_block(kind, code, shell))


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    build, *pages = map(Path, sys.argv[1:])
    problems = [problem for page in pages for problem in check_page(page, build)]
    for problem in problems:
        print(problem)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
