"""Runs DfOps programs and TensorFlow graphs as native code, on NumPy arrays."""

from . import errors
from .errors import CompileWarning, Error
from .program import Program, compile, load
from .resources import Barrier, Queue, Variable
from .session import Instance, Session

__all__ = [
    "Barrier",
    "CompileWarning",
    "Error",
    "Instance",
    "Program",
    "Queue",
    "Session",
    "Variable",
    "compile",
    "errors",
    "load",
]
