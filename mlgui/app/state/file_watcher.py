"""Polls a file that is still being written, such as a training log, and reads it again when it changes."""

import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from mlgui.base import limits
from mlgui.contract.data_selection import DataSelection
from mlgui.data.readers.dispatch import FileSource
from mlgui.widgets import worker_notifier

POLL_INTERVAL_MS = 700
COMPLETE_AFTER_SECONDS = 60  # without modification

type _Signature = tuple[int, int]  # the size in bytes, and the modification time in nanoseconds


def _read_if_changed(
    origin: FileSource, previous: _Signature | None
) -> tuple[_Signature | None, DataSelection | None]:
    """Return the signature for the next poll, and the data unless the signature equals `previous`.

    A recently modified file may end in a partial line. That line is skipped, and the signature is then None,
    so that the next poll reads the file again.
    """
    stat = origin.path.stat()
    signature = stat.st_size, stat.st_mtime_ns
    if signature == previous:
        return signature, None
    limits.check_file_size(stat.st_size)
    content = origin.path.read_bytes()
    is_complete = time.time() - stat.st_mtime > COMPLETE_AFTER_SECONDS
    whole_lines = content if is_complete else content[: content.rfind(b"\n") + 1]
    data = DataSelection(
        file=origin.path.name, table=replace(origin, content=whole_lines).read(), origin=origin
    )
    return signature if whole_lines == content else None, data


class FileWatcher(QObject):
    file_changed = Signal(object)  # a DataChoice

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = worker_notifier.create_worker()
        self._origin: FileSource | None = None
        self._signature: _Signature | None = None
        self._timer = QTimer(self, interval=POLL_INTERVAL_MS)
        self._timer.timeout.connect(self._poll_file)
        worker_notifier.add_listener(self._collect_result)

    def watch_file(self, origin: FileSource | None) -> None:
        """None, or pasted content, stops the polling."""
        if origin == self._origin:
            return
        self._origin = origin
        self._signature = None
        self.worker.cancel()
        if origin and origin.content is None:
            self._timer.start()
        else:
            self._timer.stop()

    def _poll_file(self) -> None:
        if self._origin and not self.worker.busy:
            self.worker.submit(partial(_read_if_changed, self._origin, self._signature))

    def _collect_result(self) -> None:
        """A read error is ignored: the current data stays, and the next poll tries again."""
        if (job := self.worker.poll()) and job.result:
            self._signature, data = job.result
            if data:
                self.file_changed.emit(data)
