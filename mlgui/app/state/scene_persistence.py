"""Decides what autosave holds for one scene, and moves replaced content to Recent work."""

from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal

from mlgui.app.state.autosave import Autosaver, RecentTask, SceneTask
from mlgui.app.state.scene_session import SceneSession
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.session_state import RunPosition, SessionState
from mlgui.storage.recent_work import Summary


@dataclass
class _LessonStash:
    """The user's state from before a lesson took the scene over."""

    state: SessionState
    thumbnail: bytes
    step_experiments: list[Experiment] = field(default_factory=list)  # of the steps shown so far


class ScenePersistence(QObject):
    """Tracks the persistent state: the one that autosave holds.

    It is the session's state, except during a lesson: then it is the stashed state, for as long as the
    session holds no content of the user's. Content that leaves it goes to Recent work, unless an edit
    removed it.
    """

    content_archived = Signal(object)  # the Scene

    def __init__(
        self, session: SceneSession, autosaver: Autosaver, state: SessionState, thumbnail: bytes
    ) -> None:
        """`state` and `thumbnail` are what is on disk."""
        super().__init__(session)
        self._session = session
        self._autosaver = autosaver
        self._state = state
        self._is_session_state = True  # as opposed to the stashed state
        self._thumbnail = thumbnail
        self._thumbnail_experiments = state.experiments if thumbnail else []
        self._stash: _LessonStash | None = None
        self.archived_pins: tuple[RunPosition, ...] = ()  # of this scene's newest entry in Recent work
        session.state_changed.connect(self.update_state)
        session.timeline_changed.connect(self._update_cursor)

    @property
    def needs_thumbnail(self) -> bool:
        is_outdated = self._state.experiments != self._thumbnail_experiments
        return (
            self._autosaver.is_enabled and self._is_session_state and is_outdated and self._state.has_content
        )

    def set_thumbnail(self, thumbnail: bytes) -> None:
        self._thumbnail = thumbnail
        self._thumbnail_experiments = self._state.experiments
        self._save_state()

    def update_state(self, is_edit: bool = False) -> None:
        """Follow a change of the session. `is_edit` is the argument of `SceneSession.state_changed`."""
        previous = self._state
        was_edited_in_place = is_edit and self._is_session_state
        stash = None if self._has_own_content() else self._stash
        self._is_session_state = stash is None
        self._state = self._session.state if stash is None else stash.state
        if self._state == previous:
            return
        if was_edited_in_place:
            data = previous.experiment.data
            if data.table is not None and not data.is_edited and self._state.experiment.data.is_edited:
                self._archive_state(previous)  # the table as it was opened
        elif self._loses_content(previous):
            self._archive_state(previous)
            self.content_archived.emit(previous.experiment.scene)
        if stash is not None:
            self._thumbnail = stash.thumbnail
        self._save_state()

    def begin_lesson_step(self, experiment: Experiment) -> None:
        """Call before the session changes to a step's `experiment`."""
        if self._stash is None:
            self._stash = _LessonStash(self._state, self._thumbnail)
        elif self._has_opened_table():
            self._stash = _LessonStash(self._state, self._thumbnail, self._stash.step_experiments)
        self._stash.step_experiments.append(experiment)

    def end_lesson(self) -> None:
        """Restore the stashed state, unless it is the default or the user has since opened a table."""
        if self._stash is None:
            return
        stashed_state = self._stash.state
        default_experiments = [Experiment.from_scene(stashed_state.experiment.scene)]
        should_restore = stashed_state.experiments != default_experiments and not self._has_opened_table()
        self._stash = None
        if should_restore:
            self._session.restore_state(stashed_state)
        self.update_state()

    def _has_own_content(self) -> bool:
        """Return whether the session holds content that did not come with a lesson step."""
        steps = self._stash.step_experiments if self._stash else []
        state = self._session.state
        return all(state.has_content_missing_from(SessionState.from_experiment(step)) for step in steps)

    def _has_opened_table(self) -> bool:
        """Return whether the session's table is neither a lesson step's data nor an edit of it."""
        data = self._session.experiment.data
        return data.table is not None and not any(
            (data.source, data.file) == (step.data.source, step.data.file)
            and (data.is_edited or data.table == step.data.table)
            for step in (self._stash.step_experiments if self._stash else [])
        )

    def _loses_content(self, previous: SessionState) -> bool:
        # Each new pin past the third pushes one out, and an entry holds three, so most are archived already.
        unarchived_pins = tuple(pin for pin in previous.pins if pin not in self.archived_pins)
        return previous._replace(pins=unarchived_pins).has_content_missing_from(self._state)

    def _update_cursor(self) -> None:
        state = self._session.state
        if self._is_session_state and state.experiments == self._state.experiments:
            has_moved = state.current.step != self._state.current.step
            self._state = state
            if has_moved:
                self._save_state()

    def _archive_state(self, state: SessionState) -> None:
        self._autosaver.submit(RecentTask(state, Summary.from_state(state, self._thumbnail)))
        self.archived_pins = state.pins
        if state.experiment.data != self._state.experiment.data:
            self._thumbnail = b""
            self._thumbnail_experiments = []

    def _save_state(self) -> None:
        self._autosaver.submit(SceneTask(self._state, Summary.from_state(self._state, self._thumbnail)))
