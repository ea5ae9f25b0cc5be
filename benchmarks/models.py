"""Times SavedModels in DfOps, TensorFlow and XLA, each in a process of its own."""

import importlib
import json
import math
import os
import resource
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from measure import HERE, Setup, execute, print_table, spell

MODELS = "tiny_counter mlp_adam cnn_serving lstm_stream decoder_step embedding_adagrad".split()
TOLERANCE = 2e-3


def load_step(engine: str, folder: Path) -> Any:
    if engine == "dfops":
        return importlib.import_module("dfops").load_saved_model(folder).signatures["step"]
    tf = importlib.import_module("tensorflow")
    model = tf.saved_model.load(str(folder))
    step = model.signatures["step"]
    step = tf.function(step, jit_compile=True) if engine == "xla" else step

    def call(owner: Any = model, **inputs: Any) -> Any:
        return {"y": step(**{name: tf.constant(x) for name, x in inputs.items()})["y"].numpy()}

    return call


def time_calls(engine: str, folder: Path, started: float, seconds: float) -> None:
    inputs, step = dict(np.load(folder / "inputs.npz")), load_step(engine, folder)
    first = np.asarray(step(**inputs)["y"]).ravel().tolist()
    start, best, end = time.time() - started, math.inf, time.time() + seconds
    while time.time() < end:
        before = time.perf_counter()
        step(**inputs)
        best = min(best, time.perf_counter() - before)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(json.dumps({"step": best * 1e6, "start": start, "memory": memory, "first": first}))


def compare(name: str, setup: Setup) -> list[str]:
    folder = setup.scratch / name
    execute(sys.executable, HERE / "saved_models.py", name, folder)

    def run(engine: str) -> Any:
        arguments = [engine, str(folder), str(time.time()), str(4 * setup.seconds)]
        return json.loads(execute(sys.executable, __file__, *arguments).output.splitlines()[-1])

    ours, cached, plain, xla = map(run, ["dfops", "dfops", "tensorflow", "xla"])
    if not all(np.allclose(x["first"], plain["first"], TOLERANCE, TOLERANCE) for x in (ours, xla)):
        raise SystemExit(f"the results of {name} differ")
    ratios = [ours["step"] / min(plain["step"], xla["step"])]
    ratios += [ours["start"] / plain["start"], cached["start"] / plain["start"]]
    ratios += [ours["memory"] / plain["memory"]]
    return [name, *(spell(x["step"]) for x in (ours, plain, xla)), *(f"{x:.2f}" for x in ratios)]


def report(setup: Setup) -> None:
    os.environ["PYTHONPATH"] = str(setup.tools.parent / "python")
    os.environ["XDG_CACHE_HOME"] = str(setup.scratch / "cache")
    header = ["µs a step", "DfOps", "TensorFlow", "XLA", "DfOps / best peer"]
    header += ["Start", "Cached start", "Memory"]
    print_table(header, (compare(name, setup) for name in MODELS))


if __name__ == "__main__":
    time_calls(sys.argv[1], Path(sys.argv[2]), float(sys.argv[3]), float(sys.argv[4]))
