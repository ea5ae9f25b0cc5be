"""The host's access to variables, queues and barriers. A timeout of -1 waits for ever."""

from . import _native
from ._tensors import Array, Value


class _Resource:
    _kind: int

    def __init__(
        self, session: _native.Session, name: str, container: str, index: int | None
    ) -> None:
        self._handle = _native.Handle(session, self._kind, container, name, index)
        self._name = name

    def __repr__(self) -> str:
        return f"<dfops.{type(self).__name__} {self._name!r}>"


class Variable(_Resource):
    """Each access holds the variable's guard, if it has one."""

    _kind = _native.VARIABLE

    def read(self, *, timeout_ms: int = -1) -> Array:
        return self._handle.read(timeout_ms)

    def assign(self, value: Value, *, timeout_ms: int = -1) -> None:
        self._handle.assign(value, timeout_ms)


class _Container(_Resource):
    def size(self) -> int:
        """The elements of a queue, or the ready keys of a barrier."""
        return self._handle.size()

    def close(self, *, cancel_pending_enqueues: bool = False, timeout_ms: int = -1) -> None:
        self._handle.close(bool(cancel_pending_enqueues), timeout_ms)


class Queue(_Container):
    """Its methods take and return one value for each component."""

    _kind = _native.QUEUE

    def enqueue(self, *components: Value, timeout_ms: int = -1) -> None:
        self._handle.enqueue(components, False, timeout_ms)

    def enqueue_many(self, *batches: Value, timeout_ms: int = -1) -> None:
        self._handle.enqueue(batches, True, timeout_ms)

    def dequeue(self, *, timeout_ms: int = -1) -> list[Array]:
        return self._handle.dequeue(timeout_ms)

    def dequeue_many(self, count: int, *, timeout_ms: int = -1) -> list[Array]:
        return self._handle.dequeue_many(count, False, timeout_ms)

    def dequeue_up_to(self, count: int, *, timeout_ms: int = -1) -> list[Array]:
        return self._handle.dequeue_many(count, True, timeout_ms)


class Barrier(_Container):
    _kind = _native.BARRIER

    def insert_many(self, component: int, keys: Value, values: Value) -> None:
        self._handle.insert_many(component, keys, values)

    def take_many(
        self,
        count: int,
        *,
        allow_small_batch: bool = False,
        wait_for_incomplete: bool = False,
        timeout_ms: int = -1,
    ) -> list[Array]:
        """Returns the indices, the keys and then each component."""
        flags = bool(allow_small_batch), bool(wait_for_incomplete)
        return self._handle.take_many(count, *flags, timeout_ms)

    def incomplete_size(self) -> int:
        return self._handle.incomplete_size()
