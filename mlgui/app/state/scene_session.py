"""One scene's live state, and the user's commands on it: changes, undo, playback and pins."""

from PySide6.QtCore import QObject, Signal

from mlgui.app.state.pinned_runs import PinnedRuns
from mlgui.app.state.playback import create_playback
from mlgui.app.state.run_scheduler import RunScheduler
from mlgui.base.messages import InputError
from mlgui.contract.data_selection import DATA_KEYS
from mlgui.contract.finding import Finding
from mlgui.contract.settings import SettingValues
from mlgui.data.dataset import Dataset
from mlgui.data.point_editing import PointSet
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.run import AnyRun
from mlgui.runtime.session_state import RunPosition, SessionState
from mlgui.runtime.snapshot import AnySnapshot
from mlgui.runtime.undo_stack import PinChange, UndoEntry, UndoStack


class SceneSession(QObject):
    """It outlives the widgets that show it. `scheduler` computes, and `timeline` is the cursor."""

    experiment_changed = Signal()
    # Emitted after each change of the experiment or the pins. The argument is True if the user modified the
    # content in place (a point edit, Clear pins), so that whatever it removed was deleted on purpose.
    state_changed = Signal(bool)
    snapshot_changed = Signal()  # there is a new snapshot, or a failure
    timeline_changed = Signal()
    findings_changed = Signal()

    def __init__(self, experiment: Experiment, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.undo_stack = UndoStack(UndoEntry(experiment))
        self.kind = experiment.scene.info.kind
        self.timeline = create_playback(experiment.scene)
        self.pins = PinnedRuns()
        self.scheduler = RunScheduler(experiment, self.timeline, self.pins, self)
        self._pause_point: tuple[Experiment, int] | None = None  # where the user last paused
        self.scheduler.snapshot_changed.connect(self.snapshot_changed)
        self.scheduler.polled.connect(self.timeline_changed)
        self.scheduler.findings_changed.connect(self.findings_changed)
        if self.timeline.is_playable:
            self.timeline.play()

    @property
    def experiment(self) -> Experiment:
        return self.undo_stack.present.experiment

    @property
    def run(self) -> AnyRun | None:
        return self.scheduler.run

    @property
    def snapshot(self) -> AnySnapshot | None:
        return self.scheduler.snapshot

    @property
    def failure(self) -> Exception | None:
        return self.scheduler.failure

    @property
    def findings(self) -> list[Finding] | None:
        return self.scheduler.findings

    @property
    def is_computing(self) -> bool:
        return self.scheduler.is_computing

    @property
    def state(self) -> SessionState:
        return SessionState(RunPosition(self.experiment, self.timeline.saved_step), self.pins.positions)

    def get_dataset(self) -> Dataset | None:
        """Return the experiment's data set (the run's, if that is current), or None if it is invalid."""
        experiment = self.experiment
        if self.run and self.run.dataset and self.run.experiment.has_same_dataset_as(experiment):
            return self.run.dataset
        try:
            return experiment.scene.load_dataset(experiment.data, experiment.values)
        except InputError:
            return None

    # The experiment

    def apply_experiment(self, experiment: Experiment, dragging: bool = False, is_edit: bool = False) -> None:
        """Make `experiment` current, as an undo step. Calls with `dragging` share one step per gesture."""
        if experiment != self.experiment:
            self.undo_stack.push(UndoEntry(experiment, is_edit), dragging)
            self.state_changed.emit(is_edit)
            self._propagate_experiment()
        elif experiment.data.origin and not self.experiment.data.origin:  # a restored table's file was opened
            self.undo_stack.present = self.undo_stack.present._replace(experiment=experiment)
            self.experiment_changed.emit()

    def change_settings(self, change: SettingValues, dragging: bool = False) -> None:
        settings = self.experiment.scene.settings_by_key
        content_keys = {*DATA_KEYS, *(name for name, setting in settings.items() if setting.is_user_content)}
        changed = self.timeline.apply_change(self.experiment, change, self.run)
        self.apply_experiment(changed, dragging, is_edit=not content_keys.isdisjoint(change))

    def edit_points(self, points: PointSet, dragging: bool = False) -> None:
        self.apply_experiment(self.experiment.with_points(points), dragging, is_edit=True)

    def undo(self) -> None:
        if self.undo_stack.past:
            entry = self.undo_stack.present
            self.undo_stack.undo()
            if entry.pin_change:
                self._set_pins(entry.pin_change.before)
            self.state_changed.emit(entry.is_edit)
        self._propagate_experiment()

    def redo(self) -> None:
        if self.undo_stack.future:
            self.undo_stack.redo()
            entry = self.undo_stack.present
            if entry.pin_change:
                self._set_pins(entry.pin_change.after)
            self.state_changed.emit(entry.is_edit)
        self._propagate_experiment()

    def restore_state(self, state: SessionState) -> None:
        """Replace the experiment, the cursor and the pins, as an undo step."""
        previous_pins = self.pins.positions
        self._set_pins(state.pins)
        if previous_pins not in ((), state.pins):
            self.undo_stack.push(UndoEntry(state.experiment, pin_change=PinChange(previous_pins, state.pins)))
            self._propagate_experiment()
        self.apply_experiment(state.experiment)
        self.timeline.restore_step(state.current.step)
        self.state_changed.emit(False)
        self.scheduler.request_update()

    def _propagate_experiment(self) -> None:
        if self._pause_point and not self._pause_point[0].has_same_start_as(self.experiment):
            self._pause_point = None
        self.scheduler.set_experiment(self.experiment)
        self.experiment_changed.emit()
        self.scheduler.request_update()

    # Playback

    @property
    def continue_step(self) -> int:
        """The step from which `continue_run` would continue."""
        return self._pause_point[1] if self._pause_point else self.timeline.step

    def continue_run(self) -> None:
        """Continue with the current settings from where the user paused, even if they changed since."""
        paused_experiment, step = self._pause_point or (self.experiment, self.timeline.step)
        self.apply_experiment(paused_experiment.resume_from_step(step).with_settings(self.experiment.values))
        self._pause_point = None
        self.timeline.play_from(step)
        self.scheduler.request_update()

    def toggle_playback(self) -> None:
        if self.timeline.is_playing:
            self.seek(self.timeline.step)
        else:
            self._pause_point = None
            self.timeline.play()
            self.scheduler.request_update()

    def seek(self, step: int) -> None:
        self.timeline.seek(step)
        self._pause_point = (self.run.experiment, self.timeline.step) if self.run else None
        self.scheduler.request_update()

    def follow_run(self) -> None:
        """Show the run's newest step."""
        self.timeline.follow()
        self.scheduler.request_update()

    # Pins

    def pin_run(self) -> None:
        if self.snapshot and not self.failure:
            self.pins.add_snapshot(self.snapshot)
            self.scheduler.show_pins()
            self.state_changed.emit(False)

    def clear_pins(self) -> None:
        self._set_pins(())
        self.state_changed.emit(True)

    def _set_pins(self, positions: tuple[RunPosition, ...]) -> None:
        self.pins.restore_positions(positions)
        self.scheduler.show_pins()
