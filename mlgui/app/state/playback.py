"""A scene's playback cursor, with all that differs between a finite run and a stream."""

from abc import ABC, abstractmethod
from typing import ClassVar, override

from mlgui.contract.scene import AnyScene, SceneKind
from mlgui.contract.settings import SettingValues
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.playback_cursor import PlaybackCursor
from mlgui.runtime.run import AnyRun

STREAM_STEPS_PER_SECOND = 30.0


class Playback(PlaybackCursor, ABC):
    computes_ahead: ClassVar[bool]  # the whole run at once, as opposed to the steps that the cursor reaches

    def __init__(self, scene: AnyScene) -> None:
        super().__init__(scene.playback.steps_per_second, scene.playback.initial_steps_per_second)
        self.is_playable = scene.info.kind in (
            SceneKind.STEPS,
            SceneKind.STREAM,
        )  # the user can play and seek

    @property
    def saved_step(self) -> int | None:
        """The step to store in a file: None unless paused."""
        return None if self.is_playing or self.is_following else self._get_paused_step()

    @abstractmethod
    def restore_step(self, step: int | None) -> None:
        """Return to a `saved_step`, which the run may not have reached yet."""

    def apply_change(self, experiment: Experiment, change: SettingValues, run: AnyRun | None) -> Experiment:
        """Return the experiment that follows from the user's `change` while `run` is shown."""
        return experiment.with_settings(change)

    def handle_run_submitted(self) -> None:
        """React to the submission of a run for a changed experiment."""

    def handle_run_replaced(self, run: AnyRun) -> None:
        """React to `run` becoming the current one."""

    def get_pending_step(self) -> int | None:
        """Return the step up to which the current run must be extended, if any."""
        return None

    @abstractmethod
    def get_progress_key(self, run: AnyRun) -> object:
        """Return a value that changes when progress of `run` outdates a snapshot of the same step."""

    @abstractmethod
    def _get_paused_step(self) -> int: ...


class FinitePlayback(Playback):
    """The run is computed to its end, and a change of settings shows the end of the new run."""

    computes_ahead = True

    @override
    def restore_step(self, step: int | None) -> None:
        if step is not None and self.is_playable:
            self.pause_at(step)

    @override
    def handle_run_submitted(self) -> None:
        self.follow()

    @override
    def get_progress_key(self, run: AnyRun) -> object:
        return run.termination

    @override
    def _get_paused_step(self) -> int:
        return int(self._position)


class StreamPlayback(Playback):
    """The run has no end and is computed on demand. A change of settings applies from its newest step."""

    computes_ahead = False

    def __init__(self, scene: AnyScene) -> None:
        super().__init__(scene)
        self._restored_step = 0  # kept until the restored experiment's run becomes current

    @override
    def seek(self, step: int) -> None:
        self._restored_step = 0
        self.pause_at(max(step, self.first))

    @override
    def restore_step(self, step: int | None) -> None:
        if step is None:
            self.play()
        else:
            self._restored_step = step
            self.pause_at(step)

    @override
    def apply_change(self, experiment: Experiment, change: SettingValues, run: AnyRun | None) -> Experiment:
        changed = experiment.with_settings(change)
        if run is None or changed.has_same_run_as(experiment):
            return changed
        newest_step = max([run.history.last_step, *(event.step for event in experiment.events)])
        return experiment.resume_from_step(newest_step).with_settings(change)

    @override
    def handle_run_replaced(self, run: AnyRun) -> None:
        self._position = max(run.history.last_step, self._restored_step)
        self._restored_step = 0

    @override
    def get_pending_step(self) -> int | None:
        step = int(self._position)
        return step if step > self.last else None

    @override
    def get_progress_key(self, run: AnyRun) -> object:
        return run.history.last_step  # steps that were in progress at a pause still lengthen the curves

    @override
    def _get_paused_step(self) -> int:
        return max(self.step, self._restored_step)

    @override
    def _get_rate(self) -> float:
        return self._rate or STREAM_STEPS_PER_SECOND

    @override
    def _is_at_end(self) -> bool:
        return False


def create_playback(scene: AnyScene) -> Playback:
    return StreamPlayback(scene) if scene.info.kind is SceneKind.STREAM else FinitePlayback(scene)
