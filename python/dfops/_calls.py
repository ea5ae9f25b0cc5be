"""Calls that may block, made so that Ctrl-C ends them and deadlocks are still found."""

import contextlib
import ctypes
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait

from . import _capi

_PROXY_NAME = "dfops-proxy"
# Python handles a signal only on the main thread, and only while that runs Python.
_proxy = ThreadPoolExecutor(1, _PROXY_NAME)


def _other_threads_live() -> bool:
    return sum(not thread.name.startswith(_PROXY_NAME) for thread in threading.enumerate()) > 1


def _destroy(session: ctypes.c_void_p, programs: list[object]) -> None:
    _capi.library.dfopsSessionDestroy(session)
    programs.clear()


class NativeSession:
    """Lives as long as anything that can call into it."""

    def __init__(self) -> None:
        self.pointer = ctypes.c_void_p()
        self.programs: list[object] = []
        _capi.call("SessionCreate", ctypes.byref(self.pointer))
        _capi.when_collected(self, _destroy, self.pointer, self.programs)

    def cancel(self) -> None:
        _capi.library.dfopsSessionCancel(self.pointer)

    @contextlib.contextmanager
    def _attached(self) -> Iterator[None]:
        _capi.library.dfopsSessionAttachHost(self.pointer)
        try:
            yield
        finally:
            _capi.library.dfopsSessionDetachHost(self.pointer)

    def call(self, name: str, *arguments: object) -> None:
        # Another thread may yet feed what this call waits for.
        with self._attached() if _other_threads_live() else contextlib.nullcontext():
            if threading.current_thread() is not threading.main_thread():
                return _capi.call(name, *arguments)
            future = _proxy.submit(_capi.call, name, *arguments)
            try:
                future.result()
            finally:
                # The call borrows its arguments, and may not even have begun.
                while not future.done():
                    self.cancel()
                    wait([future], timeout=0.01)
