"""Process-wide settings that keep the window responsive, and safe, while workers compute."""

import ctypes
import gc
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer
from threadpoolctl import threadpool_limits

M_ARENA_MAX = -8  # from glibc's malloc.h
SWITCH_INTERVAL_SECONDS = 0.0005  # at the default 5 ms, a busy worker starves the GUI thread of the GIL
GC_INTERVAL_MS = 1000


def limit_malloc_arenas() -> None:
    """With glibc, use one heap: each thread's own would grow to its largest job and stay so. Irreversible."""
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


@contextmanager
def configure_interpreter() -> Iterator[None]:
    """Shorten the switch interval, leave one core free of BLAS, and collect cycles on the GUI thread only.

    Python collects cycles on whichever thread allocates, and a Qt object destroyed on a worker crashes the
    process. All three settings are restored on exit.
    """
    previous_interval = sys.getswitchinterval()
    was_gc_enabled = gc.isenabled()
    sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
    gc.disable()
    gc_timer = QTimer(interval=GC_INTERVAL_MS)
    gc_timer.timeout.connect(_collect_garbage)
    gc_timer.start()
    try:
        with threadpool_limits(max(1, (os.cpu_count() or 1) - 1)):
            yield
    finally:
        sys.setswitchinterval(previous_interval)
        if was_gc_enabled:
            gc.enable()
        if not sys.is_finalizing():
            gc_timer.stop()


def _collect_garbage() -> None:
    """Collect up to the oldest generation that is over its threshold, as are all younger ones."""
    is_due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if all(is_due):
        gc.collect(2)
    elif is_due[0]:
        gc.collect(1 if is_due[1] else 0)
