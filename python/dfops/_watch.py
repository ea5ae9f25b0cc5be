"""The thread that looks in on calls which take long. It ends when there have been none for a while.

`threading` does not know it, so it is in no one's list of threads.
"""

import _thread
import os
import sys
import threading
from functools import partial
from time import sleep

from . import _native

_SECONDS_BETWEEN_LOOKS = 0.01


def _list_threads() -> set[int | None]:
    """Those that may yet call into a session."""
    # Either list lacks some: those started by `_thread`, and those that run no Python just now.
    threads = {*sys._current_frames(), *(thread.ident for thread in threading.enumerate())}
    threads.discard(threading.get_ident())
    main = threading.main_thread()
    if not main.is_alive():
        threads.discard(main.ident)
    return threads


def _watch() -> None:
    while _native.watch_calls(threading.main_thread().ident or 0, _list_threads):
        sleep(_SECONDS_BETWEEN_LOOKS)


# Only functions in C, so that no signal handler raises halfway.
_native.helpers["start_watcher"] = partial(_thread.start_new_thread, _watch, ())
os.register_at_fork(after_in_child=_native.forget_calls)
