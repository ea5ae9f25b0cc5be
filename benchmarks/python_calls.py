"""Times calls of tiny functions from Python, beside the same calls through the C API."""

import sys
import timeit

import numpy as np
from measure import HERE, Setup, compile_peer, execute, print_table, spell

# Short, so that the best of many runs is one that nothing disturbed.
CALLS, RUNS = 1000, 20


def report(setup: Setup) -> None:
    build, source = setup.tools.parent, HERE / "python_calls.mlir"
    sys.path.insert(0, str(build / "python"))
    import dfops

    flags = [f"-I{HERE.parent}/include", f"-L{build}/lib", f"-Wl,-rpath,{build}/lib"]
    peer = compile_peer("python_calls", setup, *flags, "-lDfOpsCAPI", "-lDfOpsRuntime")
    names = {"instance": dfops.Session().load(dfops.load(source)), "x": np.zeros(4, np.float32)}
    rows = []
    for title, step, arguments in (("Two i64", "add", "1, 2"), ("Four f32", "double", "x")):
        timer = timeit.Timer(f"instance.run({step!r}, {arguments})", globals=names)
        python = min(timer.repeat(RUNS * setup.repeats, CALLS))
        runs = (execute(peer, source, step, str(CALLS)) for _ in range(setup.repeats))
        c = min(float(run.output) for run in runs)
        rows.append([title, *(spell(time / CALLS * 1e9) for time in (c, python, python - c))])
    print_table(["ns a call", "C API", "Python", "Python adds"], rows)
