"""Calls that may block, made so that Ctrl-C ends them and deadlocks are still found."""

import contextlib
import ctypes
import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait

from . import _capi
from .errors import FailedPreconditionError

_PROXY_NAME = "dfops-proxy"


class _Proxy:
    """Makes the main thread's calls, since Python handles signals only while that runs Python."""

    def __init__(self) -> None:
        self.reset()
        os.register_at_fork(after_in_child=self.reset)

    def reset(self) -> None:
        self._executor = ThreadPoolExecutor(1, _PROXY_NAME)
        self._last: Future[None] | None = None

    def submit(self, name: str, *arguments: object) -> Future[None] | None:
        """Declines on other threads, in a signal handler during a call, and at exit."""
        main = threading.main_thread()
        is_busy = self._last is not None and not self._last.done()
        if threading.current_thread() is not main or is_busy or not main.is_alive():
            return None
        self._last = self._executor.submit(_capi.call, name, *arguments)
        return self._last


_proxy = _Proxy()


def _other_threads_live() -> bool:
    others = set(threading.enumerate()) - {threading.current_thread()}
    return any(thread.is_alive() and not thread.name.startswith(_PROXY_NAME) for thread in others)


def _destroy(process: int, session: ctypes.c_void_p, programs: list[object]) -> None:
    if process == os.getpid():
        _capi.library.dfopsSessionDestroy(session)
    programs.clear()


class NativeSession:
    """Lives as long as anything that can call into it."""

    def __init__(self) -> None:
        self._process = os.getpid()
        self._pointer = ctypes.c_void_p()
        self.programs: list[object] = []
        _capi.call("SessionCreate", ctypes.byref(self._pointer))
        _capi.when_collected(self, _destroy, self._process, self._pointer, self.programs)

    def get_pointer(self) -> ctypes.c_void_p:
        if self._process != os.getpid():
            raise FailedPreconditionError("a session does not survive a fork; create a new one")
        return self._pointer

    def cancel(self) -> None:
        _capi.library.dfopsSessionCancel(self.get_pointer())

    @contextlib.contextmanager
    def _attached(self) -> Iterator[None]:
        _capi.library.dfopsSessionAttachHost(self._pointer)
        try:
            yield
        finally:
            _capi.library.dfopsSessionDetachHost(self._pointer)

    def call(self, name: str, *arguments: object) -> None:
        self.get_pointer()
        # Another thread may yet feed what this call waits for.
        with self._attached() if _other_threads_live() else contextlib.nullcontext():
            if not (future := _proxy.submit(name, *arguments)):
                return _capi.call(name, *arguments)
            try:
                future.result()
            finally:
                # The call borrows its arguments, and may not even have begun.
                while not future.done():
                    self.cancel()
                    wait([future], timeout=0.01)
