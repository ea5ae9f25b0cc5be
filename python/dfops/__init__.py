"""Runs DfOps programs and TensorFlow graphs as native code."""

from . import _native, _watch, errors  # noqa: F401
from .debugging import Event, LockGraph, Outcome, Run
from .errors import CompileWarning, Error
from .program import Diagnostic, Program, check, compile, load
from .resources import Barrier, Queue, Variable
from .session import Instance, Session

__version__ = _native.VERSION

__all__ = [
    "Barrier",
    "CompileWarning",
    "Diagnostic",
    "Error",
    "Event",
    "Instance",
    "LockGraph",
    "Outcome",
    "Program",
    "Queue",
    "Run",
    "Session",
    "Variable",
    "check",
    "compile",
    "errors",
    "load",
]
