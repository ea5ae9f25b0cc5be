"""Runs mixed operations on 64 tasks, checks the totals and shows that memory stays flat."""

from collections.abc import Iterator

from measure import HERE, Setup, execute, print_table, spell

TASKS, OPERATIONS_PER_ROUND = 64, 10


def report(setup: Setup) -> None:
    def rows() -> Iterator[list[str]]:
        for operations in (10_000_000, 100_000_000):
            rounds = operations // TASKS // OPERATIONS_PER_ROUND
            flags = ["--json", f"--input={rounds}"]
            done = execute(setup.tools / "dfops-run", HERE / "soak.mlir", *flags)
            if done.integers() != [rounds * TASKS] * 6 + [0]:
                raise SystemExit(f"the totals are wrong: {done.integers()}")
            yield [f"{operations:,}", spell(done.seconds), f"{done.peak_bytes / 1e6:.1f}"]

    print_table(["Operations", "Seconds", "Peak resident MB"], rows())
