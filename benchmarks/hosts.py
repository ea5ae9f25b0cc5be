"""Times ops on another process, beside MPI alone and TensorFlow's parameter server."""

import json
import os
import sys
from pathlib import Path

from measure import HERE, Setup, execute, print_table, spell

MPIRUN = ["mpirun", "--allow-run-as-root", "-n", "2"]
ASKS = [*MPIRUN, sys.executable, str(HERE / "cluster/asks.py")]
# By step: how often it asks, and its twins in MPI and TensorFlow.
STEPS = {
    "count_up_to": (2000, "round_trip", "count_up_to"),
    "critical_section": (2000, "round_trip", "critical_section"),
    "assign_4mb": (20, "push_4mb", ""),
    "add_4mb": (20, "push_4mb", "push_4mb"),
    "all_reduce_4mb": (20, "all_reduce_4mb", ""),
}


def read_times(engine: str, *command: str | Path) -> dict[str, float]:
    lines = map(json.loads, execute(*command).output.splitlines())
    return {line["workload"]: line[engine] for line in lines}


def report(setup: Setup) -> None:
    os.environ["PYTHONPATH"] = str(setup.tools.parent / "python")
    peer = setup.scratch / "mpi_alone"
    execute("env", "OMPI_CC=clang-22", "mpicc", "-O2", HERE / "cluster/mpi_alone.c", "-o", peer)
    *pushes, reduction = (f"{step}={n}" for step, (n, _, _) in STEPS.items())
    ours, mpi = [], []
    for _ in range(3 * setup.repeats):
        mpi.append(read_times("mpi", *MPIRUN, peer))
        ours.append(read_times("dfops", *ASKS, "worker:1,ps:1", *pushes))
        ours[-1] |= read_times("dfops", *ASKS, "worker:2", reduction)
    tensorflow = read_times("tensorflow", sys.executable, HERE / "cluster/tensorflow_server.py")

    rows = []
    for step, (_, limit, twin) in STEPS.items():
        time = min(each[step] for each in ours)
        least = min(each[limit] for each in mpi)
        slow = [spell(tensorflow[twin]), spell(tensorflow[twin] / time)] if twin else ["-", "-"]
        rows.append([step, spell(time), spell(least), f"{time / least:.2f}", *slow])
    header = ["µs per op", "DfOps", "MPI", "DfOps / MPI", "TensorFlow", "TensorFlow / DfOps"]
    print_table(header, rows)
    load = read_times("dfops", *ASKS, "worker:1,ps:1", "idle=1000")["server_load"]
    print(f"\nA host that only waits uses {load:.1%} of a core.")
