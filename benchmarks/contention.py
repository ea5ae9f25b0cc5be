"""Times the mutex, the queue and spawn under contention, beside the best C++ libraries."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measure import HERE, Engine, Setup, compile_peer, execute, nanoseconds, print_table, spell

PEERS = {"mutex": ["std::mutex", "absl::Mutex"], "queue": ["oneTBB"], "spawn": ["std::thread"]}
FAIRNESS_TURNS = 100_000_000

# The checksum, the turns of the least lucky task, and the seconds taken.
Outcome = tuple[int, int, float]


def run_dfops(setup: Setup, kind: str, tasks: int, n: int) -> Outcome:
    flags = ["--json", f"--step={kind}", f"--input={tasks}", f"--input={n}"]
    done = execute(setup.tools / "dfops-run", HERE / "contention.mlir", *flags)
    return done.integers()[0], done.integers()[-1], done.seconds


def run_peer(binary: Path, peer: str, tasks: int, n: int) -> Outcome:
    checksum, fewest, seconds = execute(binary, peer, str(tasks), str(n)).output.split()
    return int(checksum), int(fewest), float(seconds)


def as_engine(run: partial[Outcome]) -> Engine:
    return lambda n: run(n)[::2]


def report(setup: Setup) -> None:
    binary = compile_peer("contention", setup, "-labsl_synchronization", "-ltbb")

    def runners(kind: str, tasks: int) -> dict[str, partial[Outcome]]:
        peers = {peer: partial(run_peer, binary, peer, tasks) for peer in PEERS[kind]}
        return {"DfOps": partial(run_dfops, setup, kind, tasks), **peers}

    def speeds() -> Iterator[list[str]]:
        for kind in PEERS:
            for tasks in [1] if kind == "spawn" else [2, 8, 64]:
                engines = {label: as_engine(run) for label, run in runners(kind, tasks).items()}
                times = nanoseconds(engines, setup)
                ours = times.pop("DfOps")
                peers = ", ".join(f"{peer} {spell(time)}" for peer, time in times.items())
                yield [kind, str(tasks), spell(ours), peers, f"{ours / min(times.values()):.2f}"]

    def shares() -> Iterator[list[str]]:
        for tasks in (2, 8, 64):
            fewest = [run(FAIRNESS_TURNS)[1] for run in runners("mutex", tasks).values()]
            yield [str(tasks), *(f"{turns * tasks / FAIRNESS_TURNS:.0%}" for turns in fewest)]

    print_table(["ns per operation", "Tasks", "DfOps", "Peers", "DfOps / best peer"], speeds())
    print_table(["Least task's part of a fair share; tasks", "DfOps", *PEERS["mutex"]], shares())
