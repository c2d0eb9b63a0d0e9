"""Cooperative cancellation of work on background threads."""

import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from typing import Any

from mlgui.base.gui_priority import yield_to_gui


class Cancelled(Exception):
    """Raised by `check_cancellation` on a thread whose cancellation event is set."""


class _ThreadState(threading.local):
    cancellation_event: threading.Event | None = None


_thread_state = _ThreadState()


def set_cancellation_event(event: threading.Event) -> None:
    """Make `check_cancellation` raise `Cancelled` on the calling thread once `event` is set."""
    _thread_state.cancellation_event = event


def check_cancellation() -> None:
    """Yield to the GUI thread, then raise `Cancelled` if the calling thread's job is cancelled.

    Does nothing on a thread that has no cancellation event.
    """
    event = _thread_state.cancellation_event
    if event is None:
        return
    yield_to_gui()
    if event.is_set():
        raise Cancelled


def iterate_cancellable[T](steps: Iterable[T | None]) -> Iterator[T]:
    """Yield the items of `steps` other than None, checking for cancellation at every item."""
    for state in steps:
        check_cancellation()
        if state is not None:
            yield state


def run_to_last_state[T](initial_state: T, steps: Iterable[T | None]) -> T:
    """Exhaust `steps` cancellably. Return its last item other than None, or else `initial_state`."""
    tail = deque(iterate_cancellable(steps), maxlen=1)
    return tail[0] if tail else initial_state


def exhaust_generator[T](generator: Generator[Any, None, T]) -> T:
    """Return the return value of `generator`, checking for cancellation at each of its yields."""
    while True:
        check_cancellation()
        try:
            next(generator)
        except StopIteration as stop:
            result: T = stop.value
            return result
