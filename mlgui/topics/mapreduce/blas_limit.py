"""Limits BLAS to one thread while workers run. Otherwise one worker would use every core."""

import threading
from contextlib import ExitStack

from threadpoolctl import ThreadpoolController


class _BlasThreadLimit:
    """A reference-counted context manager. The limit is process-wide, so the last exit lifts it."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._reference_count = 0
        self._exit_stack = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if self._reference_count == 0:
                self._exit_stack.enter_context(ThreadpoolController().limit(limits=1))
            self._reference_count += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._reference_count -= 1
            if self._reference_count == 0:
                self._exit_stack.close()


single_blas_thread = _BlasThreadLimit()
