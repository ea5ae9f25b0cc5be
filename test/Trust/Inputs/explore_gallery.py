"""Explores each program of the gallery: the bug must show, and its fixed twin must not vary."""

import json
import subprocess
import sys
from pathlib import Path

# Its race is intended, and its result hides it. The bug is only that it is not declared.
INVISIBLE = {"undeclared-hogwild"}
REFUSED = 2


def run(*arguments):
    done = subprocess.run(["dfops-run", "--json", *arguments], capture_output=True, text=True)
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]


gallery, scratch = map(Path, sys.argv[1:])
for path in sorted(gallery.glob("*.mlir")):
    subprocess.run(["split-file", path, scratch], check=True)
    status, outcomes = run(scratch / "fixed.mlir", "--explore=200")
    assert (status, len(outcomes)) == (0, 1), f"{path}: the fix gives {outcomes}"
    status, outcomes = run(scratch / "bug.mlir", "--explore=1000")
    if status == REFUSED or path.stem in INVISIBLE:
        continue
    assert status == 1 or len(outcomes) > 1, f"{path}: the bug did not show"
    assert sum(outcome["schedules"] for outcome in outcomes) == 1000
    for outcome in (outcomes[0], outcomes[-1]):
        replayed = run(scratch / "bug.mlir", f"--schedule={outcome['seed']}")[1]
        assert replayed == outcome["steps"], f"{path}: {outcome} replays as {replayed}"
