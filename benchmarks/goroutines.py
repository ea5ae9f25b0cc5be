"""Times tasks and channels beside Go's, on the programs in tasks/."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import HERE, Finished, Setup, execute, print_table, spell

SMALLEST = 2
# A row's program and its size.
ROWS = {
    "spawn_join": ("spawn_join", 2_000_000),
    "small_tasks": ("small_tasks", 4_000_000),
    "fib": ("fib", 32),
    "ring": ("ring", 4_000),
    "ping_pong": ("ping_pong", 2_000_000),
    "fan_in": ("fan_in", 1_000_000),
    "blocked_100k": ("blocked", 100_000),
    "blocked_1m": ("blocked", 1_000_000),
    "mutex": ("mutex", 4_000_000),
    "channel": ("channel", 1_000_000),
}


@dataclass
class Growth:
    """From the smallest run to the full one, so that start-up and compilation drop out."""

    seconds: float
    cpu_seconds: float
    peak_bytes: float
    full: Finished


def measure(command: list[str | Path], flag: str, n: int, setup: Setup) -> Growth:
    small, full = (
        [execute(*command, f"{flag}{size}") for _ in range(setup.repeats)] for size in (SMALLEST, n)
    )

    def grown(field: str) -> float:
        least, most = (min(getattr(run, field) for run in runs) for runs in (small, full))
        return float(most - least)

    return Growth(grown("seconds"), grown("cpu_seconds"), grown("peak_bytes"), full[0])


def report(setup: Setup) -> None:
    peers = setup.scratch / "peers"
    execute("go", "build", "-o", peers, HERE / "tasks/peers.go")

    def rows() -> Iterator[list[str]]:
        ratios = []
        for name, (workload, n) in ROWS.items():
            program = HERE / f"tasks/{workload}.mlir"
            ours = measure([setup.tools / "dfops-run", program, "--json"], "--input=", n, setup)
            go = measure([peers, workload], "", n, setup)
            said = json.loads(go.full.output)
            if ours.full.integers() != [said["checksum"]]:
                raise SystemExit(f"{name}: the results differ")
            ratios.append(ours.seconds / go.seconds)
            memory = f"{ours.peak_bytes / go.peak_bytes:.2f}" if workload == "blocked" else ""
            times = [spell(side.seconds * 1e9 / said["ops"]) for side in (ours, go)]
            cpu = f"{ours.cpu_seconds / go.cpu_seconds:.2f}"
            yield [name, *times, f"{ratios[-1]:.2f}", cpu, memory]
        yield ["geometric mean", "", "", f"{math.prod(ratios) ** (1 / len(ratios)):.2f}", "", ""]

    print_table(["ns per operation", "DfOps", "Go", "DfOps / Go", "CPU time", "Memory"], rows())
