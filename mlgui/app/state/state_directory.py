"""The directory that outlives the window, and the lock on each window's part of it."""

import os
from itertools import count
from pathlib import Path

from PySide6.QtCore import QLockFile, QStandardPaths

from mlgui.app.state.preferences import Preferences
from mlgui.base.messages import InputError, msg
from mlgui.storage import recent_work
from mlgui.storage.autosave_directory import AutosaveDirectory
from mlgui.storage.recent_work import RecentEntry


def get_data_directory() -> Path:
    location = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("MLGUI_HOME") or Path(location, "mlgui"))


def _create_lock(directory: Path) -> QLockFile:
    lock = QLockFile(str(directory / "lock"))
    lock.setStaleLockTime(0)
    return lock


def _acquire_lock(lock: QLockFile) -> bool:
    # Qt never considers a lock stale that is empty or names another host, and removes none that is held.
    return lock.isLocked() or lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0))


class StateDirectory:
    """Each open window locks a numbered subdirectory of `root`, so that none overwrites another's work.

    Without a `root`, nothing is stored. `autosave` is None if no subdirectory could be created.
    """

    def __init__(self, root: Path | None = None) -> None:
        self.root = root
        self.preferences = Preferences(root and root / "preferences.ini")
        self.autosave: AutosaveDirectory | None = None
        self._lock: QLockFile | None = None
        if root is not None:
            self._select_subdirectory(root)

    def _select_subdirectory(self, root: Path) -> None:
        for number in count(1):
            path = root / f"window-{number}"
            try:
                path.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds copies of the user's tables
            except OSError:
                if os.path.lexists(path):  # a file has that name
                    continue
                return
            lock = _create_lock(path)
            is_in_use = not _acquire_lock(lock) and lock.error() == QLockFile.LockError.LockFailedError
            if not (is_in_use and os.access(path, os.W_OK)):
                self.autosave = AutosaveDirectory(path)
                self._lock = lock
                return

    def require_autosave(self) -> AutosaveDirectory:
        """Return this window's directory for writing. On a full or read-only disk, locking it fails."""
        if self.autosave is None or self._lock is None or not _acquire_lock(self._lock):
            raise InputError(msg("The directory {directory} is full or read-only.", directory=str(self.root)))
        return self.autosave

    def list_recent_work(self) -> list[RecentEntry]:
        """Return the entries of all windows, newest first."""
        return recent_work.list_entries(*self.root.glob("window-*/")) if self.root else []

    def remove_recent_work(self, path: Path) -> None:
        """Delete an entry. If a window has that directory, the entry's tables go at its next autosave."""
        path.unlink(missing_ok=True)
        lock = _create_lock(path.parent)
        if lock.tryLock(0):
            AutosaveDirectory(path.parent).remove_unused_files()
            lock.unlock()

    def close(self) -> None:
        if self._lock:
            self._lock.unlock()
            self._lock = None
