"""Compiling programs and graphs."""

import ctypes
import os
import warnings
from collections.abc import Sequence

from . import _capi
from .errors import CompileWarning


class Program:
    """Native code, which any number of sessions may load. `load` and `compile` make one."""

    def __init__(
        self, function: str, source: Sequence[object], steps: Sequence[str], flags: Sequence[str]
    ) -> None:
        if isinstance(steps, str) or isinstance(flags, str):
            raise TypeError("steps and flags are lists of strings")
        words = [_capi.encode(word) for word in (*(f"--step={step}" for step in steps), *flags)]
        self._pointer = ctypes.c_void_p()
        array = (ctypes.c_char_p * len(words))(*words)
        _capi.call(function, *source, len(words), array, ctypes.byref(self._pointer))
        _capi.when_collected(self, _capi.library.dfopsProgramDestroy, self._pointer)
        self._module = _capi.library.dfopsProgramModule(self._pointer)
        if text := _capi.library.dfopsProgramWarnings(self._pointer):
            warnings.warn(_capi.decode(text), CompileWarning, stacklevel=3)


def load(
    path: str | os.PathLike[str], *, steps: Sequence[str] = (), flags: Sequence[str] = ()
) -> Program:
    """Compiles a file of MLIR, or a `.pb` or `.pbtxt` graph.

    `steps` are functions, by default the public ones; or, for a graph, lists such as
    "loss:0,train". `flags` are those of the C API, such as "--werror".
    """
    return Program("CompileFile", [_capi.encode(os.fspath(path))], steps, flags)


def compile(
    source: str | bytes,
    name: str = "<source>",
    *,
    steps: Sequence[str] = (),
    flags: Sequence[str] = (),
) -> Program:
    """As `load`, from memory. For a graph, `name` must end in `.pb` or `.pbtxt`."""
    data = source.encode() if isinstance(source, str) else source
    text = _capi.String(ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p), len(data))
    return Program("CompileSource", [_capi.encode(name), text], steps, flags)
