"""What the suites share: running a process, timing it, and printing a table."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent

# Runs n iterations; returns the result and the seconds taken.
Engine = Callable[[int], tuple[int, float]]


@dataclass
class Setup:
    tools: Path
    scratch: Path
    seconds: float
    repeats: int


@dataclass
class Finished:
    output: str
    seconds: float
    peak_bytes: int
    cpu_seconds: float

    def integers(self) -> list[int]:
        """The scalars that the last step of `dfops-run --json` returned."""
        return [value["data"][0] for value in json.loads(self.output.splitlines()[-1])["values"]]


def execute(*command: str | Path) -> Finished:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    seconds = time.perf_counter() - start
    return Finished(output, seconds, usage.ru_maxrss * 1024, usage.ru_utime + usage.ru_stime)


def compile_peer(name: str, setup: Setup, *libraries: str) -> Path:
    flags = "-std=c++20 -O3 -march=native -fopenmp-simd -pthread".split()
    execute("clang++-22", *flags, HERE / f"{name}.cpp", *libraries, "-o", setup.scratch / name)
    return setup.scratch / name


def nanoseconds(engines: Mapping[str, Engine], setup: Setup) -> dict[str, float]:
    """Per iteration: the slope between the best short and the best long run of each engine.

    Start-up and compilation drop out. The engines take turns, so that all see the same noise.
    """
    expected = {label: engine(37 * 32)[0] for label, engine in engines.items()}
    if len(set(expected.values())) != 1:
        raise SystemExit(f"the results differ: {expected}")

    short, lengths = {}, {}
    for label, engine in engines.items():
        short[label] = min(engine(1)[1] for _ in range(setup.repeats))
        n = 64
        while (extra := engine(n)[1] - short[label]) < setup.seconds / 4 and n < 2**31:
            n *= 4
        lengths[label] = max(2, min(2**31, int(n * setup.seconds / max(extra, 1e-9))))
    rounds = [
        {label: engine(lengths[label])[1] for label, engine in engines.items()}
        for _ in range(setup.repeats)
    ]
    return {
        label: (min(times[label] for times in rounds) - short[label]) / (n - 1) * 1e9
        for label, n in lengths.items()
    }


def spell(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown, each row as soon as it is known."""
    print("\n| " + " | ".join(header) + " |\n|" + " --- |" * len(header))
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
