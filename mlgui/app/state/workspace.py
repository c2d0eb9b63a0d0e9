"""All that the user has open, apart from the widgets that show it."""

import traceback
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from mlgui.app.state.autosave import Autosaver, DraftTask
from mlgui.app.state.opened_tables import OpenedTables
from mlgui.app.state.scene_persistence import ScenePersistence
from mlgui.app.state.scene_session import SceneSession
from mlgui.app.state.state_directory import StateDirectory
from mlgui.base.messages import InputError, Text, msg
from mlgui.contract.data_selection import DataSelection
from mlgui.contract.scene import AnyScene
from mlgui.contract.topic import Topic
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.lesson import Lesson
from mlgui.runtime.session_state import SessionState
from mlgui.storage.autosave_directory import AutosaveDirectory
from mlgui.storage.recent_work import RecentEntry
from mlgui.topics import find_scene


class Workspace(QObject):
    notification_requested = Signal(object)  # a Text for the user
    open_requested = Signal(object)  # a Path of any kind, or an Experiment

    def __init__(self, topics: Sequence[Topic], state_directory: StateDirectory, parent: QObject) -> None:
        super().__init__(parent)
        self.topics = {topic.id: topic for topic in topics}
        self.state_directory = state_directory
        self.preferences = state_directory.preferences
        self.autosaver = Autosaver(state_directory, self)
        self.sessions: dict[AnyScene, SceneSession] = {}
        self.persistence: dict[AnyScene, ScenePersistence] = {}  # of the scenes that can be saved
        self.tables = OpenedTables(self.sessions.values)  # on offer in every tab
        self._draft: Lesson | None = None

    def get_session(self, scene: AnyScene, fallback: Experiment | None = None) -> SceneSession:
        """A new session starts from the autosaved state, or else `fallback`, or else the defaults."""
        if scene not in self.sessions:
            self._create_session(scene, fallback)
            if scene in self.persistence:
                self.persistence[scene].update_state()
        return self.sessions[scene]

    def describe_scene(self, scene: AnyScene) -> Text:
        topic = self.topics.get(scene.topic_id)
        return (
            msg("{topic} › {scene}", topic=topic.title, scene=scene.info.title) if topic else scene.info.title
        )

    def offer_data(self, data: DataSelection) -> None:
        """List `data` in every tab's picker, and its file in Recent files."""
        if data.origin and data.origin.content is None:
            self.preferences.add_recent_file(data.origin.path)
        self.tables.add_table(data)

    def list_input_paths(self) -> list[Path]:
        """Return the paths of the files that are open or in Recent files, and of those read with them."""
        from mlgui.data.readers.ratings import TITLE_FILES  # late, for a quick start

        paths = [
            data.origin.path for data in self.tables.entries if data.origin and data.origin.content is None
        ]
        paths += map(Path, self.preferences.recent_files)
        title_paths = (
            path.with_name(TITLE_FILES[path.name.lower()][0])
            for path in paths
            if path.name.lower() in TITLE_FILES
        )
        return [*paths, *title_paths]

    def reset_topic(self, topic: Topic) -> None:
        """Restore the defaults of each scene, as a step that can be undone."""
        directory = self.state_directory.autosave
        for scene in topic.scenes:
            if scene in self.sessions or (directory and directory.get_scene_path(scene).exists()):
                self.get_session(scene).restore_state(
                    SessionState.from_experiment(Experiment.from_scene(scene))
                )

    def begin_lesson_step(self, experiment: Experiment) -> None:
        """Stash the state of the scene of `experiment`, before it changes to that experiment."""
        if experiment.scene not in self.sessions:
            self._create_session(experiment.scene, experiment)
        if persistence := self.persistence.get(experiment.scene):
            persistence.begin_lesson_step(experiment)

    def end_lesson(self) -> None:
        for persistence in self.persistence.values():
            persistence.end_lesson()

    def get_draft(self) -> Lesson:
        """Return what the lesson editor last held."""
        if self._draft is None:
            self._draft = self._load_autosaved(lambda directory: directory.load_draft(find_scene))
        return self._draft or Lesson("", {}, ())

    def set_draft(self, draft: Lesson) -> None:
        if draft != self.get_draft():
            self._draft = draft
            self.autosaver.submit(DraftTask(draft))

    def remove_recent_work(self, entry: RecentEntry) -> None:
        self.autosaver.remove_recent_work(entry)
        for persistence in self.persistence.values():
            persistence.archived_pins = ()

    def close(self) -> None:
        """Stop all work. Call `autosaver.flush` first."""
        for session in self.sessions.values():
            session.scheduler.close()
        self.autosaver.close()
        self.state_directory.close()

    def _create_session(self, scene: AnyScene, fallback: Experiment | None) -> None:
        load_scene = partial(AutosaveDirectory.load_scene, scene=scene, find_scene=find_scene)
        saved = self._load_autosaved(load_scene) if scene.info.is_serialisable else None
        state, thumbnail = saved or (SessionState.from_experiment(Experiment.from_scene(scene)), b"")
        session = SceneSession(fallback if fallback and not saved else state.experiment, self)
        self.sessions[scene] = session
        if saved:
            session.restore_state(state)
        self.offer_data(session.experiment.data)
        if scene.info.is_serialisable:
            self.persistence[scene] = ScenePersistence(session, self.autosaver, state, thumbnail)
            self.persistence[scene].content_archived.connect(self._announce_archived)
        self.tables.watch_session(session)
        session.experiment_changed.connect(self._share_columns)

    def _share_columns(self) -> None:
        for session in self.sessions.values():
            self.tables.share_change(session)

    def _load_autosaved[T](self, load: Callable[[AutosaveDirectory], T | None]) -> T | None:
        """A file that cannot be loaded is reported and kept, and does not stop the start."""
        directory = self.state_directory.autosave
        try:
            return load(directory) if directory else None
        except Exception as error:
            if not isinstance(error, InputError):
                traceback.print_exception(error)
            reason = error.args[0] if isinstance(error, InputError) else repr(error)
            self.notification_requested.emit(
                msg("Autosaved work was not restored, but its file is kept. {reason}", reason=reason)
            )
            return None

    def _announce_archived(self, scene: AnyScene) -> None:
        if self.autosaver.is_enabled:
            name = self.describe_scene(scene)
            self.notification_requested.emit(
                msg("Your earlier work in {scene} is in the menu, under Recent work.", scene=name)
            )
