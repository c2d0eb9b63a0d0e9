"""Notifies the GUI thread when a worker's job ends."""

from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QObject, Qt, Signal

from mlgui.base.worker import Worker


class _JobNotifier(QObject):
    """Relays a signal, so that worker threads use one fixed connection while listeners come and go."""

    ended_on_worker_thread = Signal()
    ended_on_gui_thread = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.ended_on_worker_thread.connect(self.ended_on_gui_thread, Qt.ConnectionType.QueuedConnection)


@cache
def _get_notifier() -> _JobNotifier:
    """Return the singleton. It is never freed, so no worker thread holds the last reference to a QObject."""
    return _JobNotifier()


def add_listener(callback: Callable[[], None]) -> None:
    """Call `callback`, a method of a QObject, on the GUI thread whenever a job of any worker ends."""
    _get_notifier().ended_on_gui_thread.connect(callback)


def create_worker(grace_period_seconds: float = 0.0) -> Worker:
    """Return a `Worker` that notifies the callbacks registered with `add_listener`."""
    return Worker(_get_notifier().ended_on_worker_thread.emit, grace_period_seconds)
