"""Measures the memory and time that a barrier takes for each key, at two sizes."""

from collections.abc import Iterator

from measure import HERE, Setup, execute, print_table, spell


def report(setup: Setup) -> None:
    def best(keys: int, drains: bool) -> tuple[int, float]:
        command = ["--json", f"--input={keys}", f"--input={drains}"]
        runs = [
            execute(setup.tools / "dfops-run", HERE / "barrier_size.mlir", *command)
            for _ in range(setup.repeats)
        ]
        assert runs[0].integers() == [0 if drains else keys]
        return min(run.peak_bytes for run in runs), min(run.seconds for run in runs)

    def rows() -> Iterator[list[str]]:
        for title, drains in (("left incomplete", False), ("completed and taken", True)):
            idle_bytes, idle_seconds = best(1000, drains)
            for keys in (1_000_000, 10_000_000):
                peak, seconds = best(keys, drains)
                each = f"{max(peak - idle_bytes, 0) / keys:.0f}"
                yield [f"{keys:,} {title}", each, spell((seconds - idle_seconds) / keys * 1e9)]

    print_table(["Keys with 80 bytes of payload", "Bytes per key", "ns per key"], rows())
