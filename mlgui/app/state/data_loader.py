"""Reads a file on a worker, with progress and cancellation."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from mlgui.base.cancellation import check_cancellation
from mlgui.base.messages import InputError, msg
from mlgui.data.readers.dispatch import FileSource
from mlgui.storage.data_import import load_input_file
from mlgui.widgets import worker_notifier

PROGRESS_INTERVAL_MS = 100


@dataclass
class _Progress:
    """Written by the worker and read by the GUI thread. It is no Qt object, so a job may hold it."""

    fraction: float = 0.0

    def report_fraction(self, fraction: float) -> None:
        self.fraction = fraction
        check_cancellation()


class DataLoader(QObject):
    loaded = Signal(object)  # a DataChoice, or a dict of settings
    failed = Signal(object, object)  # the Origin, and the error message
    progressed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = worker_notifier.create_worker()
        self._progress = _Progress()
        self._timer = QTimer(self, interval=PROGRESS_INTERVAL_MS)
        self._timer.timeout.connect(self.progressed)
        worker_notifier.add_listener(self._collect_result)

    @property
    def fraction_read(self) -> float:
        return self._progress.fraction

    def load_file(self, origin: FileSource, text_setting: str = "") -> None:
        """`text_setting` names the scene's setting that takes a file of plain text, if it has one."""
        self._progress = _Progress()
        self.worker.submit(
            partial(load_input_file, origin, text_setting, self._progress.report_fraction), origin
        )
        self._timer.start()

    def cancel(self) -> None:
        self.worker.cancel()
        self._timer.stop()
        self.progressed.emit()

    def _collect_result(self) -> None:
        if (job := self.worker.poll()) is None:
            return
        self._timer.stop()
        self.progressed.emit()
        if job.error is None:
            self.loaded.emit(job.result)
        elif isinstance(job.error, InputError):
            self.failed.emit(job.context, job.error.args[0])
        else:
            message = msg("Cannot read {file}: {reason}", file=job.context.path.name, reason=repr(job.error))
            self.failed.emit(job.context, message)
