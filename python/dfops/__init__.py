"""Runs DfOps programs, and TensorFlow's graphs and SavedModels, as native code."""

from . import _native, _watch, errors  # noqa: F401
from .debugging import Event, Exploration, LockGraph, Outcome, Run
from .errors import CompileWarning, Error
from .models import SavedModel, Signature, load_saved_model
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
    "Exploration",
    "Instance",
    "LockGraph",
    "Outcome",
    "Program",
    "Queue",
    "Run",
    "SavedModel",
    "Session",
    "Signature",
    "Variable",
    "check",
    "compile",
    "errors",
    "load",
    "load_saved_model",
]
