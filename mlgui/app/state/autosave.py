"""Writes scenes, Recent work and the lesson draft in the background, and tracks what could not be written."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from mlgui.app.state.state_directory import StateDirectory
from mlgui.base import limits
from mlgui.base.messages import InputError, Text
from mlgui.runtime.lesson import Lesson
from mlgui.runtime.session_state import SessionState
from mlgui.storage.atomic_write import WriteError
from mlgui.storage.autosave_directory import AutosaveDirectory
from mlgui.storage.recent_work import RecentEntry, Summary
from mlgui.widgets import worker_notifier

SAVE_DELAY_MS = 700  # from the first unsaved change; later changes do not postpone it
FLUSH_TIMEOUT_SECONDS = 60


@dataclass(frozen=True, eq=False)
class SceneTask:
    state: SessionState
    summary: Summary

    @property
    def key(self) -> Hashable:
        """A task supersedes an unwritten one with the same key."""
        return self.state.experiment.scene

    def write(self, directory: AutosaveDirectory) -> None:
        directory.save_scene(self.state, self.summary)


class RecentTask(SceneTask):
    @property
    def key(self) -> Hashable:
        return self

    def write(self, directory: AutosaveDirectory) -> None:
        directory.add_recent(self.state, self.summary)


@dataclass(frozen=True, eq=False)
class DraftTask:
    draft: Lesson
    key = "draft"

    def write(self, directory: AutosaveDirectory) -> None:
        directory.save_draft(self.draft)


type SaveTask = SceneTask | DraftTask


def describe_error(error: Exception) -> Text:
    """Return the cause as text. Keeping `error` itself would keep the buffers in its traceback alive."""
    if isinstance(error, WriteError):
        return str(error.reason)
    if isinstance(error, InputError):
        return str(error)
    return (isinstance(error, OSError) and error.strerror) or repr(error)


def _write_tasks(directory: AutosaveDirectory, tasks: list[SaveTask]) -> dict[SaveTask, Text | None]:
    """Return each task's error message, or None if it succeeded. A failure does not stop the others."""
    outcomes: dict[SaveTask, Text | None] = {}
    for task in tasks:
        try:
            task.write(directory)
            outcomes[task] = None
        except Exception as error:
            outcomes[task] = describe_error(error)
    directory.remove_unused_files()
    return outcomes


class Autosaver(QObject):
    """A failed write is repeated only when its scene changes, on `retry_all` and on `flush`."""

    failures_changed = Signal()

    def __init__(self, state_directory: StateDirectory, parent: QObject) -> None:
        super().__init__(parent)
        self._state_directory = state_directory
        self._tasks: dict[Hashable, SaveTask] = {}  # all that are not on disk
        self._due_keys: set[Hashable] = set()
        self._error_messages: dict[Hashable, Text] = {}
        self._worker = worker_notifier.create_worker()
        self._timer = QTimer(self, interval=SAVE_DELAY_MS, singleShot=True)
        self._timer.timeout.connect(self.start_writing)
        worker_notifier.add_listener(self._collect_outcomes)

    @property
    def is_enabled(self) -> bool:
        return self._state_directory.root is not None

    @property
    def is_idle(self) -> bool:
        return not (self._due_keys or self._worker.busy)

    @property
    def failures(self) -> list[tuple[SaveTask, Text]]:
        """Each unsaved task whose last attempt failed, with the reason."""
        return [(self._tasks[key], message) for key, message in self._error_messages.items()]

    def submit(self, task: SaveTask) -> None:
        if not self.is_enabled:
            return
        self._tasks[task.key] = task
        self._due_keys.add(task.key)
        if isinstance(task, SceneTask):
            scene = task.state.experiment.scene
            self._due_keys.update(
                t.key for t in self._get_recent_tasks() if t.state.experiment.scene is scene
            )
        if isinstance(task, RecentTask):
            self._trim_recent_tasks()
        if not self._timer.isActive():
            self._timer.start()

    def start_writing(self) -> None:
        """Write the due tasks now. Recent work goes first, since a scene's file may hold its only copy."""
        self._timer.stop()
        if self._worker.busy:
            self._timer.start()
            return
        tasks = [task for key, task in self._tasks.items() if key in self._due_keys]
        tasks.sort(key=lambda task: not isinstance(task, RecentTask))
        self._due_keys.clear()
        try:
            self._worker.submit(partial(_write_tasks, self._state_directory.require_autosave(), tasks))
        except InputError as error:
            self._record_outcomes(dict.fromkeys(tasks, error.args[0]))

    def retry_all(self) -> None:
        self._due_keys.update(self._tasks)
        self.start_writing()

    def flush(self) -> bool:
        """Try to write everything, and wait for it. Return whether nothing is left unsaved."""
        self._wait_for_worker()
        if self._tasks:
            self.retry_all()
            self._wait_for_worker()
        return not self._tasks

    def mark_saved(self, state: SessionState) -> None:
        """Drop the failed tasks for `state`, which the user has saved to a file."""
        for task, _ in self.failures:
            if isinstance(task, SceneTask) and task.state.experiments == state.experiments:
                self._discard_task(task)

    def list_recent_work(self) -> list[RecentEntry]:
        """Return the entries on disk and those that could not be written, newest first."""
        self._wait_for_worker()
        if self._due_keys:
            self.start_writing()
            self._wait_for_worker()
        entries = [RecentEntry(task.summary, task.state) for task in self._get_recent_tasks()]
        entries += self._state_directory.list_recent_work()
        return sorted(entries, key=lambda entry: entry.summary.timestamp, reverse=True)

    def remove_recent_work(self, entry: RecentEntry) -> None:
        if isinstance(entry.location, SessionState):
            for task in self._get_recent_tasks():
                if task.state is entry.location:
                    self._discard_task(task)
        else:
            self._state_directory.remove_recent_work(entry.location)
            self.start_writing()  # which removes the tables that are now unused

    def close(self) -> None:
        self._timer.stop()
        self._due_keys.clear()
        self._wait_for_worker()

    def _get_recent_tasks(self) -> list[RecentTask]:
        return [task for task in self._tasks.values() if isinstance(task, RecentTask)]

    def _trim_recent_tasks(self) -> None:
        """Apply the bounds of Recent work to the entries that wait in memory."""
        table_bytes: dict[int, int] = {}
        for index, task in enumerate(reversed(self._get_recent_tasks())):
            tables = (experiment.data.table for experiment in task.state.experiments)
            table_bytes |= {id(table): table.nbytes for table in tables if table is not None}
            if limits.exceeds_recent_work_bounds(index + 1, sum(table_bytes.values())):
                self._discard_task(task)

    def _discard_task(self, task: SaveTask) -> None:
        del self._tasks[task.key]
        self._due_keys.discard(task.key)
        if self._error_messages.pop(task.key, None):
            self.failures_changed.emit()

    def _wait_for_worker(self) -> None:
        self._worker.join(FLUSH_TIMEOUT_SECONDS)
        self._collect_outcomes()

    def _collect_outcomes(self) -> None:
        if job := self._worker.poll():
            self._record_outcomes(job.get_result())

    def _record_outcomes(self, outcomes: dict[SaveTask, Text | None]) -> None:
        previous_messages = dict(self._error_messages)
        for task, message in outcomes.items():
            if message is not None and task.key in self._tasks:
                self._error_messages[task.key] = message
                continue
            self._error_messages.pop(task.key, None)
            if self._tasks.get(task.key) is task:
                del self._tasks[task.key]
        if self._error_messages != previous_messages:
            self.failures_changed.emit()
