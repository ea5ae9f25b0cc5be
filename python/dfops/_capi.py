"""The layouts and functions of the C API. ctypes releases the GIL during each call."""

from __future__ import annotations

import ctypes
import functools
import weakref
from collections.abc import Callable
from ctypes import POINTER, Structure, c_char_p, c_int, c_int64, c_uint8, c_uint16, c_void_p
from numbers import Integral
from pathlib import Path
from typing import Any

from . import errors

VARIABLE, MUTEX, BARRIER, QUEUE = range(4)
ALLOW_SMALL_BATCH, WAIT_FOR_INCOMPLETE = 1, 2


class String(Structure):
    _fields_ = [("data", c_void_p), ("size", c_int64)]


class DataType(Structure):
    _fields_ = [("code", c_uint8), ("bits", c_uint8), ("lanes", c_uint16)]


class Tensor(Structure):
    _fields_ = [
        ("data", c_void_p),
        ("device_type", c_int),
        ("device_id", c_int),
        ("ndim", c_int),
        ("dtype", DataType),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_int64),
    ]


class ManagedTensor(Structure):
    _fields_ = [
        ("tensor", Tensor),
        ("context", c_void_p),
        ("deleter", ctypes.CFUNCTYPE(None, c_void_p)),
    ]


class Type(Structure):
    _fields_ = [("dtype", c_int64), ("rank", c_int64), ("dims", POINTER(c_int64))]


class Resource(Structure):
    """Its first fields."""

    _fields_ = [
        ("kind", c_int64),
        ("container", c_char_p),
        ("name", c_char_p),
        ("indexed", c_int64),
        ("num_types", c_int64),
        ("types", POINTER(Type)),
    ]


class Function(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("body", c_void_p),
        ("num_arguments", c_int64),
        ("argument_types", POINTER(Type)),
        ("num_results", c_int64),
        ("result_types", POINTER(Type)),
    ]


class Handle(Structure):
    _fields_ = [
        ("session", c_void_p),
        ("resource", POINTER(Resource)),
        ("entry", c_void_p),
        ("index", c_int64),
    ]


# Parameters: p is a pointer, t text, s a string, l an int64_t and i an int.
_PARAMETERS = {"p": c_void_p, "t": c_char_p, "s": String, "l": c_int64, "i": c_int}
_FALLIBLE = {
    "CompileFile": "tlpp",
    "CompileSource": "tslpp",
    "SessionCreate": "p",
    "SessionLoad": "ppp",
    "SessionFind": "pittpp",
    "InstanceCall": "ptlplp",
    "HandleRead": "plp",
    "HandleAssign": "plp",
    "HandleEnqueue": "pllp",
    "HandleEnqueueMany": "pllp",
    "HandleDequeue": "pllp",
    "HandleDequeueMany": "pllllp",
    "HandleInsertMany": "plpp",
    "HandleTakeMany": "pllllp",
    "HandleClose": "pil",
    "HandleSize": "pp",
    "HandleIncompleteSize": "pp",
}
_OTHERS: dict[str, tuple[str, Any]] = {
    "ErrorCode": ("p", c_int),
    "ErrorLocation": ("p", c_char_p),
    "ErrorMessage": ("p", c_char_p),
    "ErrorDestroy": ("p", None),
    "GetDLDataType": ("l", DataType),
    "ModuleFindFunction": ("pt", POINTER(Function)),
    "ProgramDestroy": ("p", None),
    "ProgramFeedName": ("ptl", c_char_p),
    "ProgramModule": ("p", c_void_p),
    "ProgramWarnings": ("p", c_char_p),
    "SessionAttachHost": ("p", None),
    "SessionCancel": ("p", None),
    "SessionDestroy": ("p", None),
    "SessionDetachHost": ("p", None),
}


def encode(name: str) -> bytes:
    if "\0" in name:
        raise errors.InvalidArgumentError(f"{name!r} has a null character")
    return name.encode(errors="surrogateescape")


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def to_int64(number: object) -> c_int64:
    """Refuses what ctypes would wrap around."""
    if not isinstance(number, Integral) or not -(2**63) <= int(number) < 2**63:
        raise errors.InvalidArgumentError(f"{number!r} is not a 64-bit integer")
    return c_int64(int(number))


def when_collected(owner: object, function: Callable[..., object], *arguments: object) -> None:
    """But not at exit, when daemon threads and other exit handlers may still use what it frees."""
    finalizer: Any = weakref.finalize(owner, function, *arguments)
    finalizer.atexit = False


def _raise_if_set(error: int | None) -> None:
    if not error:
        return
    kind = errors.BY_CODE[library.dfopsErrorCode(error)]
    message, location = library.dfopsErrorMessage(error), library.dfopsErrorLocation(error)
    library.dfopsErrorDestroy(error)
    raise kind(decode(message), decode(location))


def _declare(name: str, parameters: str, result: Any) -> Any:
    function = getattr(library, f"dfops{name}")
    function.argtypes = [_PARAMETERS[letter] for letter in parameters]
    function.restype = result
    return function


@functools.cache
def _fallible(name: str) -> Any:
    return _declare(name, _FALLIBLE[name], c_void_p)


def call(name: str, *arguments: object) -> None:
    """Calls a function that returns an error, and raises that."""
    for letter, argument in zip(_FALLIBLE[name], arguments, strict=True):
        if letter == "l":
            to_int64(argument)
    _raise_if_set(_fallible(name)(*arguments))


library = ctypes.CDLL(str(Path(__file__).parent / "lib/libDfOpsCAPI.so.1"))
for _name, _signature in _OTHERS.items():
    _declare(_name, *_signature)
