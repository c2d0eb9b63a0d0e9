"""Any sequence of user actions, restarts, kills and failing writes loses no table, point or pin.

Each thing that the user makes carries a unique marker. The model is the set of markers that were not deleted.
A kill may lose only what was made since the last complete autosave.
"""

import errno
import shutil
from itertools import count

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from mlgui.app.state import autosave
from mlgui.app.state.state_directory import StateDirectory
from mlgui.app.window.main_window import MainWindow
from mlgui.contract.data_selection import DataSelection
from mlgui.runtime.lesson import Lesson, LessonStep
from mlgui.runtime.session_state import SessionState
from mlgui.storage import atomic_write
from mlgui.storage.session_file import save_session
from mlgui.topics import TOPICS, find_scene
from tests.app import support
from tests.support.builders import create_array_data, create_experiment

TOPIC_IDS = ("descent", "polynomial")
POINT_FRACTION = 0.015625  # an added point's x is its marker plus this
REAL_REPLACE = atomic_write.replace_with_retry


def make_lesson():
    teacher_data = create_array_data([[1], [2], [3], [4]], [2, 3, 5, 6])
    experiments = [
        create_experiment("descent", iterations=5),
        create_experiment("descent", teacher_data),
        create_experiment("polynomial"),
    ]
    return Lesson("", {"en": "Lesson"}, tuple(LessonStep(item, {}) for item in experiments))


def find_markers(state):
    markers = {("pin", pin.experiment.values["seed"]) for pin in state.pins}
    table = state.experiment.data.table
    for column in table.columns if table is not None else ():
        markers |= {("point", int(x)) for x in column.values if x % 1 == POINT_FRACTION}
        if column.name == "name" and len(table.columns) == 3 and len(table) >= 12:
            markers.add(("table", int(column.levels[0].split()[1])))
    return markers


class WorkMachine(RuleBasedStateMachine):
    def __init__(self, directory, monkeypatch):
        super().__init__()
        self.directory = directory
        self.home = directory / "home"
        self.numbers = count(1)
        self.expected_markers = set()
        self.unsaved_markers = set()
        self.failing_text = None
        self.writes_until_kill = None
        self.surviving_home = None
        monkeypatch.setattr(atomic_write, "replace_with_retry", self.replace_file)
        self.start_window("descent")

    @property
    def session(self):
        return self.window.frame.session

    def replace_file(self, source, target):
        if self.writes_until_kill == 0:
            self.copy_home()
        elif self.writes_until_kill is not None:
            self.writes_until_kill -= 1
        if self.failing_text is not None and self.failing_text in f"{target.parent.name}/{target.name}":
            raise OSError(errno.ENOSPC, "No space left on device")
        REAL_REPLACE(source, target)

    def copy_home(self):
        """Keep what a kill at this instant would leave on disk."""
        self.writes_until_kill = None
        self.surviving_home = self.directory / f"home-{next(self.numbers)}"
        shutil.copytree(self.home, self.surviving_home, ignore=shutil.ignore_patterns("lock"))

    def start_window(self, opening):
        self.window = MainWindow(TOPICS, opening, StateDirectory(self.home))
        self.window.resize(1024, 640)
        self.window.setUpdatesEnabled(False)  # painting is slow, and no rule reads the screen
        self.window.show()

    def destroy_window(self):
        failing_text = self.failing_text
        self.failing_text = None
        assert self.window.close()
        self.failing_text = failing_text
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def create_marker(self, kind):
        number = next(self.numbers)
        self.expected_markers.add((kind, number))
        self.unsaved_markers.add((kind, number))
        return number

    @rule(topic=st.sampled_from(TOPIC_IDS))
    def show_topic(self, topic):
        self.window.show_topic(topic)

    @rule()
    def add_point(self):
        support.add_point(self.window, self.create_marker("point") + POINT_FRACTION)

    @rule(repetitions=st.integers(1, 4))
    def pin_runs(self, repetitions):
        for _ in range(repetitions):
            self.session.change_settings({"seed": self.create_marker("pin")})
            support.pin_run(self.window)

    @rule()
    def clear_pins(self):
        self.expected_markers -= {marker for marker in find_markers(self.session.state) if marker[0] == "pin"}
        self.session.clear_pins()

    @rule()
    def undo(self):
        """Undoing the addition of a point deletes it. Undoing anything else must lose nothing."""
        before = find_markers(self.session.state)
        self.session.undo()
        after = find_markers(self.session.state)
        if after < before and [kind for kind, _ in before - after] == ["point"]:
            self.expected_markers -= before - after

    @rule()
    def redo(self):
        self.session.redo()

    @rule()
    def paste_table(self):
        support.drop_text(self.window, support.make_table_text(self.create_marker("table")))
        support.submit_import_dialog(self.window)

    @rule()
    def open_data_file(self):
        (self.directory / "data.csv").write_text(support.make_table_text(self.create_marker("table")))
        self.window.open(self.directory / "data.csv")
        support.submit_import_dialog(self.window)

    @rule(topic=st.sampled_from(TOPIC_IDS))
    def open_saved_file(self, topic):
        path = self.directory / "other.mlgui"
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(atomic_write, "replace_with_retry", REAL_REPLACE)
            save_session(path, SessionState.from_experiment(create_experiment(topic, "line")))
        self.window.open(path)

    @rule(index=st.integers(0, 3))
    def open_recent_work(self, index):
        for entry in self.window.workspace.autosaver.list_recent_work()[index : index + 1]:
            self.window.open(entry.location)

    @rule()
    def pick_built_in_data(self):
        self.session.apply_experiment(self.session.experiment.with_data(DataSelection("curve")))

    @rule()
    def reset_tab(self):
        self.window.workspace.reset_topic(self.window.page.topic)

    @rule()
    def start_lesson(self):
        self.window.open(make_lesson())

    @precondition(lambda self: self.window.lesson_controller.lesson)
    @rule(step_change=st.sampled_from([1, 1, -1, None]))
    def move_or_leave_lesson(self, step_change):
        if step_change is None:
            self.window.lesson_controller.leave_lesson()
        else:
            self.window.lesson_controller.move_step(step_change)

    @rule(text=st.sampled_from([None, None, "", "tables/", "recent-", "descent.fit"]))
    def set_failing_writes(self, text):
        self.failing_text = text

    @rule()
    def autosave(self):
        if self.window.workspace.autosaver.flush():
            self.unsaved_markers.clear()
        assert self.window.unsaved_banner.isVisible() == bool(self.window.workspace.autosaver.failures)

    @rule(topic=st.sampled_from(TOPIC_IDS), has_options=st.booleans())
    def restart(self, topic, has_options):
        if not self.window.close():
            assert self.failing_text is not None
            self.window.findChildren(QMessageBox)[-1].close()
            return
        self.unsaved_markers.clear()
        self.destroy_window()
        self.start_window(
            SessionState.from_experiment(create_experiment(topic, noise=0.1)) if has_options else topic
        )

    @rule(write_count=st.integers(0, 3))
    def kill_during_autosave(self, write_count):
        self.writes_until_kill = write_count
        self.window.workspace.autosaver.flush()
        if self.writes_until_kill is not None:
            self.copy_home()
        self.destroy_window()
        self.home = self.surviving_home
        self.expected_markers -= self.unsaved_markers
        self.start_window("descent")
        self.check_markers()

    @rule()
    def check_markers(self):
        """Everything is in a scene or in Recent work. This is no invariant, since looking triggers a save."""
        self.window.lesson_controller.leave_lesson()
        states = [self.window.workspace.get_session(find_scene(topic, "fit")).state for topic in TOPIC_IDS]
        states += support.load_recent_states(self.window)
        assert self.expected_markers <= {marker for state in states for marker in find_markers(state)}

    def teardown(self):
        try:
            self.check_markers()
            self.failing_text = None
            self.restart("descent", has_options=True)
            self.check_markers()
        finally:
            self.destroy_window()


@pytest.fixture
def unstyled_app(themed_app, qapp):
    """Remove the style sheet, which is much of the cost of building a window."""
    style_sheet = qapp.styleSheet()
    qapp.setStyleSheet("")
    yield
    qapp.setStyleSheet(style_sheet)


def test_no_table_point_or_pin_is_lost(unstyled_app, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(autosave, "SAVE_DELAY_MS", 10**8)  # the rules decide when autosave runs
    run_state_machine_as_test(
        lambda: WorkMachine(tmp_path_factory.mktemp("machine"), monkeypatch),
        settings=settings(max_examples=25, stateful_step_count=30, suppress_health_check=list(HealthCheck)),
    )
