"""Waiting on the GUI thread without blocking Qt's events."""

from collections.abc import Callable

from PySide6.QtCore import QEventLoop, QTimer

POLL_INTERVAL_MS = 5


def wait_until(condition: Callable[[], bool]) -> None:
    """Run a nested event loop until `condition()` is true. There is no timeout."""
    loop = QEventLoop()

    def poll_condition() -> None:
        if condition():
            loop.quit()

    timer = QTimer(interval=POLL_INTERVAL_MS)
    timer.timeout.connect(poll_condition)
    timer.start()
    loop.exec()
    timer.stop()
