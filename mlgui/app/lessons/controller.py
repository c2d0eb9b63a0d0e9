"""Tracks the open lesson and its step, and stores each lesson's progress in the preferences."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from mlgui.app.state.scene_session import SceneSession
from mlgui.app.state.workspace import Workspace
from mlgui.runtime.lesson import Lesson
from mlgui.runtime.session_state import RunPosition, SessionState

if TYPE_CHECKING:
    from mlgui.app.lessons.editor import LessonEditor

FINISHED = "done"  # stored in place of a step index
MAX_INDEX_DIGITS = 4  # of a stored index that are parsed


def _get_progress_key(lesson_id: str) -> str:
    return f"lessons/{lesson_id}"


def is_lesson_finished(workspace: Workspace, lesson_id: str) -> bool:
    return workspace.preferences.get(_get_progress_key(lesson_id)) == FINISHED


class LessonController(QObject):
    open_requested = Signal(object)  # the SessionState of a step
    step_changed = Signal()  # `lesson` or `index` has changed

    def __init__(
        self, workspace: Workspace, get_session: Callable[[], SceneSession], parent: QWidget
    ) -> None:
        """`get_session` returns the session on screen, and `parent` is also the editor's parent."""
        super().__init__(parent)
        self._workspace = workspace
        self._get_session = get_session
        self._editor_parent = parent
        self.lesson: Lesson | None = None
        self.index = 0
        self.editor: LessonEditor | None = None

    def start_lesson(self, lesson: Lesson) -> None:
        """Open `lesson` at the step index saved in the preferences."""
        self.leave_lesson()
        progress = self._workspace.preferences.get(_get_progress_key(lesson.id)) if lesson.id else ""
        saved_index = int(progress[:MAX_INDEX_DIGITS]) if progress.isdecimal() else 0
        self.lesson = lesson
        self.index = 0
        self.move_step(min(saved_index, len(lesson.steps) - 1))

    def move_step(self, offset: int) -> None:
        """Open the step at `index + offset`. Moving past the last step finishes the lesson."""
        lesson = self.lesson
        if lesson is None or self.index + offset < 0:
            return
        self.index += offset
        is_past_end = self.index == len(lesson.steps)
        if lesson.id and not is_lesson_finished(self._workspace, lesson.id):
            progress = FINISHED if is_past_end else str(self.index)
            self._workspace.preferences.set(_get_progress_key(lesson.id), progress)
        if is_past_end:
            self.leave_lesson()
            return
        step = lesson.steps[self.index]
        self._workspace.begin_lesson_step(step.experiment)
        self.open_requested.emit(SessionState(RunPosition(step.experiment, step.cursor)))
        self.step_changed.emit()

    def leave_lesson(self) -> None:
        self.lesson = None
        self.step_changed.emit()
        self._workspace.end_lesson()

    def open_editor(self) -> None:
        """A closed editor is replaced, so that it has the current language and text size."""
        from mlgui.app.lessons.editor import LessonEditor  # late, for a quick start

        if self.editor is None or not self.editor.isVisible():
            if self.editor:
                self.editor.deleteLater()
            self.editor = LessonEditor(self._get_session, self._workspace, self._editor_parent)
            self.editor.preview_requested.connect(self.start_lesson)
        self.editor.show()
        self.editor.raise_()
        if self.lesson and self.lesson.id:  # the editor's own preview has no id
            self.editor.offer_lesson(self.lesson)
