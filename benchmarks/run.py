"""Runs the benchmarks of docs/performance.md, and prints its tables."""

import argparse
import importlib
import multiprocessing
import os
import tempfile
from pathlib import Path

from measure import Setup

SUITES = ["compare", "contention", "barrier_size", "latency", "large_graphs", "large_checks"]
SUITES += ["soak", "observing", "goroutines", "python_calls", "models", "products", "hosts"]


def run_suite(suite: str, setup: Setup) -> None:
    importlib.import_module(suite).report(setup)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--tools", type=Path, required=True, help="the folder of dfops-run")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
    parser.add_argument("--seconds", type=float, default=0.5, help="length of one long run")
    parser.add_argument("--repeats", type=int, default=5, help="runs of which the best counts")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"no suite is called {unknown.pop()}; choose from {', '.join(SUITES)}")

    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    with tempfile.TemporaryDirectory() as scratch:
        # DfOps shuns a cache that others can write, so each run compiles.
        os.environ["XDG_CACHE_HOME"] = scratch
        Path(scratch, "dfops").mkdir()
        Path(scratch, "dfops").chmod(0o770)
        setup = Setup(options.tools, Path(scratch), options.seconds, options.repeats)
        for suite in options.suites or SUITES:
            # Apart, since a child's peak memory starts at that of its parent.
            process = multiprocessing.Process(target=run_suite, args=(suite, setup))
            process.start()
            process.join()
            if process.exitcode:
                raise SystemExit(f"the suite {suite} failed")


if __name__ == "__main__":
    main()
