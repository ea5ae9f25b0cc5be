"""Converts the values that `_native` does not take as they are."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .errors import InvalidArgumentError


class SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...


Array = NDArray[Any]
Value = ArrayLike | SupportsDLPack

# By DfOpsDType. NumPy has no bfloat16, whose results are float32.
_DTYPES = [np.dtype(name) for name in "bool i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f4 f8 O".split()]
_BFLOAT16, _STRING = 10, 13
_ARRAY_PROTOCOLS = ("__array__", "__array_interface__", "__array_struct__")
_native.use_numpy(np.ndarray, _DTYPES)


def _is_array(value: object) -> bool:
    try:
        memoryview(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, BufferError):
        return any(hasattr(value, protocol) for protocol in _ARRAY_PROTOCOLS)
    return True


def _export(value: Any) -> object:
    """A DLPack capsule. Only the versioned kind can be of a read-only tensor."""
    try:
        capsule = value.__dlpack__()
    except BufferError as refusal:
        try:
            capsule = value.__dlpack__(max_version=(1, 0))
        except TypeError:
            raise refusal from None
    if type(capsule).__name__ != "PyCapsule":
        raise TypeError("its __dlpack__ returned no capsule")
    return capsule


def _convert_numbers(value: object, dtype: np.dtype[Any], what: str) -> Array:
    """Python's numbers take the dtype, if it holds them: exactly, unless it is a float's."""
    # As objects, since NumPy would round a mix of large integers through float64.
    items = np.array(value, dtype=object)
    kinds = set(map(type, items.flat))
    if any(issubclass(kind, np.generic) for kind in kinds):
        items.flat[:] = [x.item() if isinstance(x, np.generic) else x for x in items.flat]
        kinds = set(map(type, items.flat))
    if all(issubclass(kind, int | float) for kind in kinds):
        if dtype.kind == "f":
            wide = items.astype(np.float64)
            with np.errstate(over="ignore"):
                narrow = wide.astype(dtype)
            if np.array_equal(np.isfinite(narrow), np.isfinite(wide)):
                return narrow
        else:
            limits = None if dtype.kind == "b" else np.iinfo(dtype)
            least, most = (limits.min, limits.max) if limits else (0, 1)
            if all(least <= item <= most and item == int(item) for item in items.flat):
                return items.astype(dtype)
    raise InvalidArgumentError(f"{what} cannot be converted to {dtype}")


def _round_to_bfloat16(floats: Array) -> Array:
    bits = floats.view(np.uint32).astype(np.int64)
    rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16
    return np.where(np.isnan(floats), bits >> 16 | 0x40, rounded).astype(np.uint16)


def _convert_array(array: Array, dtype: int, what: str) -> Array:
    """An array must have the dtype, so that none is copied or rounded unseen."""
    if dtype == _BFLOAT16 and array.dtype.name == "bfloat16":
        return np.require(array.view(np.uint16), requirements="A")
    wanted = _DTYPES[dtype]
    if array.dtype.newbyteorder("=") != wanted:
        name = "bfloat16 or float32" if dtype == _BFLOAT16 else wanted
        raise InvalidArgumentError(f"{what} must have dtype {name}, not {array.dtype}")
    array = np.require(array, wanted, "A")
    return _round_to_bfloat16(array) if dtype == _BFLOAT16 else array


def _convert_strings(value: object, what: str) -> tuple[tuple[int, ...], list[bytes]]:
    items = np.asarray(value, dtype=object)
    texts: list[Any] = [item.encode() if isinstance(item, str) else item for item in items.flat]
    if not all(isinstance(text, bytes) for text in texts):
        raise InvalidArgumentError(f"{what} must hold str or bytes")
    return items.shape, texts


def _convert(value: Any, dtype: int, what: str) -> object:
    if dtype == _STRING:
        return _convert_strings(value, what)
    if hasattr(value, "__dlpack__") and not isinstance(value, np.ndarray):
        try:
            if dtype == _BFLOAT16:
                try:
                    return _convert_array(np.from_dlpack(value), dtype, what)
                except (RuntimeError, BufferError):
                    pass  # NumPy cannot read bfloat16 itself.
            return _export(value)
        except (RuntimeError, BufferError, TypeError):
            if not _is_array(value):
                raise
    if _is_array(value):
        source = memoryview(value) if type(value) is bytes else value
        return _convert_array(np.asarray(source), dtype, what)
    return _convert_array(_convert_numbers(value, _DTYPES[dtype], what), dtype, what)


def convert(value: object, dtype: int, what: str) -> object:
    """An array of the dtype's bits, or a DLPack capsule; for strings, a shape and a list."""
    try:
        return _convert(value, dtype, what)
    except (BufferError, OverflowError, RuntimeError, TypeError, ValueError) as error:
        raise InvalidArgumentError(f"{what} cannot be converted: {error}") from error


def from_strings(texts: list[bytes], shape: tuple[int, ...]) -> Array:
    return np.array(texts, dtype=object).reshape(shape)


_native.helpers.update(convert=convert, from_strings=from_strings)
