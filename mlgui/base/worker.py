"""Runs jobs off the GUI thread. A new job supersedes the earlier ones."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlgui.base.cancellation import Cancelled, set_cancellation_event

MAX_THREAD_COUNT = 4  # for each worker, including cancelled jobs that have not yet returned


@dataclass(eq=False)
class Job:
    """One call of `function` on a background thread, with its result or exception."""

    function: Callable[[], Any]
    context: Any = None  # the submitter's own data; the worker does not read it
    cancellation_event: threading.Event = field(default_factory=threading.Event)
    start_time: float = 0.0  # from time.monotonic
    is_done: bool = False
    result: Any = None
    error: Exception | None = None

    @property
    def elapsed_seconds(self) -> float:
        """Seconds since the job's thread was started."""
        return time.monotonic() - self.start_time

    def get_result(self) -> Any:
        """Return the result of a finished job, or re-raise its exception."""
        if self.error:
            raise self.error
        return self.result


class Worker:
    """Runs one job at a time, each on its own daemon thread, so that a blocked job can be abandoned.

    Only the owning thread may call these methods. `on_done` is called on the job's thread when it ends.
    A job that started less than `grace_period_seconds` ago is not superseded, so that results keep
    arriving while jobs are submitted continuously.
    """

    def __init__(self, on_done: Callable[[], None], grace_period_seconds: float = 0.0) -> None:
        self._on_done = on_done
        self._grace_period_seconds = grace_period_seconds
        self._threads: list[threading.Thread] = []
        self._pending: Job | None = None
        self.current: Job | None = None

    @property
    def busy(self) -> bool:
        """Whether a job is pending, running, or finished but not yet returned by `poll`."""
        return self.current is not None or self._pending is not None

    def submit(self, function: Callable[[], Any], context: Any = None) -> None:
        """Schedule `function` in place of any pending job. `context` is stored on its `Job`."""
        self._pending = Job(function, context)
        self._start_pending()

    def poll(self) -> Job | None:
        """Return the finished job, if any, exactly once, and start the pending job if it may start."""
        finished = self.current if self.current and self.current.is_done else None
        if finished:
            self.current = None
        self._start_pending()
        return finished

    def cancel(self) -> None:
        """Cancel the running job without waiting for it, and discard the pending one."""
        if self.current:
            self.current.cancellation_event.set()
        self.current = None
        self._pending = None

    def join(self, timeout_seconds: float) -> None:
        """Wait for all threads to end, for at most `timeout_seconds` in total."""
        deadline = time.monotonic() + timeout_seconds
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _start_pending(self) -> None:
        job = self._pending
        if job is None:
            return
        if current := self.current:
            if current.elapsed_seconds < self._grace_period_seconds:
                return
            if current.is_done and self._grace_period_seconds:  # `poll` returns its result first
                return
            current.cancellation_event.set()
            self.current = None
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        if len(self._threads) < MAX_THREAD_COUNT:
            self.current = job
            self._pending = None
            job.start_time = time.monotonic()
            thread = threading.Thread(target=self._run_job, args=(job,), name="mlgui", daemon=True)
            self._threads.append(thread)
            thread.start()

    def _run_job(self, job: Job) -> None:
        set_cancellation_event(job.cancellation_event)
        try:
            with np.errstate(all="ignore"):  # a diverging run is expected to overflow
                job.result = job.function()
        except Cancelled:
            return
        except Exception as error:
            job.error = error
        job.is_done = True
        if not job.cancellation_event.is_set():
            self._on_done()
