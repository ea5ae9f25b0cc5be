"""The host's access to variables, queues and barriers. A timeout of -1 waits for ever."""

import ctypes

from numpy.typing import ArrayLike

from . import _capi
from ._calls import NativeSession
from ._tensors import Arguments, Array, Results
from .errors import InvalidArgumentError


class _Resource:
    _kind: int

    def __init__(
        self, session: NativeSession, name: str, container: str, index: int | None
    ) -> None:
        self._session = session
        self._title = f'{type(self).__name__.lower()} "{name}"'
        handle = _capi.Handle()
        self._handle = ctypes.byref(handle)
        member = None if index is None else ctypes.byref(_capi.to_int64(index))
        identity = (self._kind, _capi.encode(container), _capi.encode(name), member)
        _capi.call("SessionFind", session.get_pointer(), *identity, self._handle)
        resource = handle.resource.contents
        self._dtypes = [resource.types[i].dtype for i in range(resource.num_types)]

    def _receive(self, function: str, count: int, *arguments: int) -> list[Array]:
        results = Results(count)
        self._session.call(function, self._handle, *arguments, count, results.places)
        return results.adopt()

    def _count(self, function: str) -> int:
        count = ctypes.c_int64()
        self._session.call(function, self._handle, ctypes.byref(count))
        return count.value


class Variable(_Resource):
    """Each access holds the variable's guard, if it has one."""

    _kind = _capi.VARIABLE

    def read(self, *, timeout_ms: int = -1) -> Array:
        results = Results(1)
        self._session.call("HandleRead", self._handle, timeout_ms, results.places)
        return results.adopt()[0]

    def assign(self, value: ArrayLike, *, timeout_ms: int = -1) -> None:
        given = Arguments([value], self._dtypes, self._title)
        self._session.call("HandleAssign", self._handle, timeout_ms, given.tensors)


class _Container(_Resource):
    def size(self) -> int:
        """The elements of a queue, or the ready keys of a barrier."""
        return self._count("HandleSize")

    def close(self, *, cancel_pending_enqueues: bool = False, timeout_ms: int = -1) -> None:
        self._session.call("HandleClose", self._handle, cancel_pending_enqueues, timeout_ms)


class Queue(_Container):
    """Its methods take and return one value for each component."""

    _kind = _capi.QUEUE

    def _send(self, function: str, values: tuple[ArrayLike, ...], timeout_ms: int) -> None:
        given = Arguments(values, self._dtypes, self._title)
        self._session.call(function, self._handle, timeout_ms, len(values), given.tensors)

    def enqueue(self, *components: ArrayLike, timeout_ms: int = -1) -> None:
        self._send("HandleEnqueue", components, timeout_ms)

    def enqueue_many(self, *batches: ArrayLike, timeout_ms: int = -1) -> None:
        self._send("HandleEnqueueMany", batches, timeout_ms)

    def dequeue(self, *, timeout_ms: int = -1) -> list[Array]:
        return self._receive("HandleDequeue", len(self._dtypes), timeout_ms)

    def dequeue_many(self, count: int, *, timeout_ms: int = -1) -> list[Array]:
        return self._receive("HandleDequeueMany", len(self._dtypes), count, 0, timeout_ms)

    def dequeue_up_to(self, count: int, *, timeout_ms: int = -1) -> list[Array]:
        flags = _capi.ALLOW_SMALL_BATCH
        return self._receive("HandleDequeueMany", len(self._dtypes), count, flags, timeout_ms)


class Barrier(_Container):
    _kind = _capi.BARRIER

    def insert_many(self, component: int, keys: ArrayLike, values: ArrayLike) -> None:
        if not 0 <= component < len(self._dtypes) - 1:
            raise InvalidArgumentError(f"{self._title} has no component {component}")
        dtypes = [self._dtypes[0], self._dtypes[component + 1]]
        given = Arguments([keys, values], dtypes, self._title)
        tensors = map(ctypes.byref, given.tensors)
        self._session.call("HandleInsertMany", self._handle, component, *tensors)

    def take_many(
        self,
        count: int,
        *,
        allow_small_batch: bool = False,
        wait_for_incomplete: bool = False,
        timeout_ms: int = -1,
    ) -> list[Array]:
        """Returns the indices, the keys and then each component."""
        flags = _capi.ALLOW_SMALL_BATCH * allow_small_batch
        flags |= _capi.WAIT_FOR_INCOMPLETE * wait_for_incomplete
        return self._receive("HandleTakeMany", len(self._dtypes) + 1, count, flags, timeout_ms)

    def incomplete_size(self) -> int:
        return self._count("HandleIncompleteSize")
