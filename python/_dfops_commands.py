"""The wheel's `dfops-run` and `dfops-opt`. Outside the package, whose import loads NumPy."""

import os
import signal
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec


def _run(main: str) -> int:
    # As in a process without Python, these end it wherever it is.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    spec = PathFinder.find_spec("dfops._native", [os.path.join(os.path.dirname(__file__), "dfops")])
    assert spec and spec.loader
    native = module_from_spec(spec)
    spec.loader.exec_module(native)
    status: int = getattr(native, main)([os.fsencode(word) for word in sys.argv])
    return status


def run() -> int:
    return _run("run_main")


def opt() -> int:
    return _run("opt_main")
