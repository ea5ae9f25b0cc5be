"""One process of a cluster: asks.py CLUSTER STEP=N... prints JSON lines of microseconds."""

import json
import sys
import time
import timeit
from functools import partial
from pathlib import Path

import dfops


def main() -> None:
    counts = {step: int(n) for step, n in (each.split("=") for each in sys.argv[2:])}
    session = dfops.Session(cluster=sys.argv[1])
    instance = session.load(dfops.load(Path(__file__).with_suffix(".mlir"), steps=list(counts)))
    if not session.is_first_host:
        cpu, wall = time.process_time(), time.perf_counter()
        session.serve()
        if "idle" in counts:
            load = (time.process_time() - cpu) / (time.perf_counter() - wall)
            print(json.dumps({"workload": "server_load", "dfops": load}))
        return
    for step, n in counts.items():
        best = min(timeit.repeat(partial(instance.run, step, n), number=1))
        print(json.dumps({"workload": step, "dfops": best / n * 1e6}), flush=True)


if __name__ == "__main__":
    main()
