"""Gives the GUI thread priority over worker threads for the GIL."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

GIL_RELEASE_INTERVAL_SECONDS = 0.002
GIL_RELEASE_SECONDS = 1e-5
MAX_PAUSE_SECONDS = 0.05  # for each call of `yield_to_gui`


class _ThreadState(threading.local):
    last_release_time = 0.0


_thread_state = _ThreadState()
_gui_idle = threading.Event()
_gui_idle.set()


def yield_to_gui() -> None:
    """Release the GIL at regular intervals, and block while a `pause_workers` context is open."""
    # A loop of short NumPy calls reacquires the GIL before the GUI thread can wake, so it has to sleep.
    if time.monotonic() - _thread_state.last_release_time > GIL_RELEASE_INTERVAL_SECONDS:
        time.sleep(GIL_RELEASE_SECONDS)
        _thread_state.last_release_time = time.monotonic()
    if not _gui_idle.is_set():
        _gui_idle.wait(MAX_PAUSE_SECONDS)


@contextmanager
def pause_workers() -> Iterator[None]:
    """Block workers at their next cancellation check. Contexts may nest.

    A frame takes seven times as long if the GUI thread shares the GIL with a worker.
    """
    is_outermost = _gui_idle.is_set()
    _gui_idle.clear()
    try:
        yield
    finally:
        if is_outermost:
            _gui_idle.set()
