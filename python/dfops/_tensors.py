"""Between NumPy arrays and DLPack tensors."""

import ctypes
import math
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _capi
from .errors import InvalidArgumentError

Array = NDArray[Any]

# By DfOpsDType. NumPy has no bfloat16, which crosses as float32.
_DTYPES = "bool i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f4 f8 O".split()
_BFLOAT16, _STRING = 10, 13
_CPU = 1
_STRING_LAYOUT = np.dtype([("data", np.uintp), ("size", np.int64)])


def _identify(dtype: _capi.DataType) -> tuple[int, int]:
    return dtype.code, dtype.bits


_BY_DLPACK = {_identify(_capi.library.dfopsGetDLDataType(i)): i for i in range(len(_DTYPES))}


def _fits(item: object, dtype: np.dtype[Any]) -> bool:
    number = item.item() if isinstance(item, np.generic) else item
    if not isinstance(number, int | float):
        return False
    if dtype.kind == "f":
        if isinstance(number, float) and not math.isfinite(number):
            return True
        with np.errstate(over="ignore"):
            return abs(number) <= sys.float_info.max and bool(np.isfinite(dtype.type(number)))
    least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return least <= number <= most and number == int(number)


def _convert(value: ArrayLike, dtype: np.dtype[Any], what: str) -> Array:
    """Python's numbers take the dtype. An array must have it, so that none is copied unseen."""
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.newbyteorder("=") != dtype:
            raise InvalidArgumentError(f"{what} must have dtype {dtype}, not {value.dtype}")
        return np.require(np.asarray(value), dtype, "A")
    # As objects, since NumPy would round a mix of large integers through float64.
    items = np.asarray(value, dtype=object)
    if all(_fits(item, dtype) for item in items.flat):
        return items.astype(dtype)
    raise InvalidArgumentError(f"{what} cannot be converted to {dtype}")


def _round_to_bfloat16(floats: Array) -> Array:
    bits = floats.view(np.uint32).astype(np.int64)
    rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16
    return np.where(np.isnan(floats), bits >> 16 | 0x40, rounded).astype(np.uint16)


class Arguments:
    """An array of DLPack tensors, and what keeps their memory alive."""

    def __init__(self, values: Sequence[ArrayLike], dtypes: Sequence[int], owner: str) -> None:
        if len(values) != len(dtypes):
            raise InvalidArgumentError(f"{owner} takes {len(dtypes)} values, not {len(values)}")
        self._kept: list[object] = []
        tensors = [
            self._lend(value, dtype, f"value {i} for {owner}")
            for i, (value, dtype) in enumerate(zip(values, dtypes))
        ]
        self.tensors = (_capi.Tensor * len(tensors))(*tensors)

    def _lay_out_strings(self, value: ArrayLike, what: str) -> Array:
        items = np.asarray(value, dtype=object)
        texts: list[Any] = [item.encode() if isinstance(item, str) else item for item in items.flat]
        if not all(isinstance(text, bytes) for text in texts):
            raise InvalidArgumentError(f"{what} must hold str or bytes")
        self._kept.append(texts)
        strings = [(ctypes.cast(text, ctypes.c_void_p).value, len(text)) for text in texts]
        return np.array(strings, _STRING_LAYOUT).reshape(items.shape)

    def _lend(self, value: ArrayLike, dtype: int, what: str) -> _capi.Tensor:
        if dtype == _STRING:
            array = self._lay_out_strings(value, what)
        else:
            array = _convert(value, np.dtype(_DTYPES[dtype]), what)
        if dtype == _BFLOAT16:
            array = _round_to_bfloat16(array)
        sizes = ctypes.c_int64 * array.ndim
        shape = sizes(*array.shape)
        strides = sizes(*(stride // array.itemsize for stride in array.strides))
        self._kept += [array, shape, strides]
        layout = _capi.library.dfopsGetDLDataType(dtype)
        return _capi.Tensor(array.ctypes.data, _CPU, 0, array.ndim, layout, shape, strides, 0)


def _adopt(address: int) -> Array:
    """An array that owns the tensor's memory."""
    managed = _capi.ManagedTensor.from_address(address)
    tensor = managed.tensor
    shape = tuple(tensor.shape[axis] for axis in range(tensor.ndim))
    size = math.prod(shape) * tensor.dtype.bits // 8
    buffer = ctypes.c_char * size
    memory = buffer.from_address(tensor.data) if size else buffer()
    _capi.when_collected(memory, managed.deleter, address)
    dtype = _BY_DLPACK[_identify(tensor.dtype)]
    if dtype == _STRING:
        strings = np.frombuffer(memory, _STRING_LAYOUT).tolist()
        array = np.array([ctypes.string_at(data, size) for data, size in strings], dtype=object)
    elif dtype == _BFLOAT16:
        array = (np.frombuffer(memory, np.uint16).astype(np.uint32) << 16).view(np.float32)
    else:
        array = np.frombuffer(memory, _DTYPES[dtype])
    return array.reshape(shape)


class Results:
    """The places for a call's results."""

    def __init__(self, count: int) -> None:
        self.places = (ctypes.c_void_p * count)()

    def adopt(self) -> list[Array]:
        return [_adopt(address) for address in self.places if address]
