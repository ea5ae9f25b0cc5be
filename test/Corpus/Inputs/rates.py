"""Counts the faults of the corpus that the checks and exploration find, and checks each twin.

A line that ends in `// bug` is only in the faulty program, and one in `// fix` only in its twin.
"""

import collections
import pathlib
import subprocess
import sys
import tempfile

CORPUS = pathlib.Path(__file__).parent


def write_variant(source, without, folder):
    lines = ["" if line.endswith(without) else line for line in source.read_text().splitlines()]
    path = pathlib.Path(folder, source.name)
    path.write_text("\n".join(lines))
    return path


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)


def judge(source, folder):
    """Whether the checks and exploration find the fault, and what is wrong with the twin."""
    bug = write_variant(source, "// fix", folder)
    assert run("dfops-opt", bug).returncode == 0, source
    checked = run("dfops-opt", bug, "--dfops-check", "--werror").returncode != 0
    explored = "not all pass" in run("dfops-run", bug, "--explore=all").stdout
    twin = run("dfops-run", write_variant(source, "// bug", folder), "--werror", "--explore=all")
    return checked, explored, twin.stderr + twin.stdout if twin.returncode else ""


def main():
    counts = collections.defaultdict(collections.Counter)
    has_failed = False
    with tempfile.TemporaryDirectory() as folder:
        for source in sorted(CORPUS.glob("*/*.mlir")):
            checked, explored, complaint = judge(source, folder)
            name = f"{source.parent.name}/{source.stem}"
            for row in source.parent.name, "all":
                counts[row].update(faults=1, checks=checked, exploration=explored)
            if not checked:
                print(name, "needs exploration" if explored else "is missed")
            if complaint:
                print(f"the twin of {name} does not pass:\n{complaint}")
            has_failed |= bool(complaint) or not (checked or explored)
    for row, found in sorted(counts.items()):
        print(f"{row}:", ", ".join(f"{count} {what}" for what, count in found.items()))
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
