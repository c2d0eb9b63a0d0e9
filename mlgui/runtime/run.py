"""The one way to run an experiment."""

from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, NamedTuple

from mlgui.base.arrays import Array
from mlgui.base.cancellation import check_cancellation, iterate_cancellable, run_to_last_state
from mlgui.base.messages import Text, msg
from mlgui.contract.capabilities import (
    ComparisonRun,
    SupportsComparison,
    SupportsDiagnosis,
    SupportsRunSummary,
)
from mlgui.contract.data_selection import DataSelection
from mlgui.contract.finding import Finding
from mlgui.contract.scene import Scene, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.setting_text import describe_setting_value
from mlgui.contract.settings import Invalidates, SettingHint, SettingValues
from mlgui.contract.termination import RunStatus, Termination
from mlgui.data.dataset import Dataset
from mlgui.runtime.experiment import Experiment, SettingsChange
from mlgui.runtime.history import History

STREAM_BUFFER_SIZE = 2000  # steps
STOPPED = Termination(RunStatus.DONE, msg("Stopped by you"))

_run_ids = count()


class RunSegment[SettingsT, StateT](NamedTuple):
    """The part of a run between two events."""

    first_step: int
    settings: SettingsT
    initial_state: StateT


class Run[SettingsT: SceneSettings, ProblemT, StateT]:
    """The computation of one experiment. Other threads may read `history` while `advance` runs.

    Construction is cheap. The data set, the problem and the steps before the last event are taken from
    `previous` where they are still valid.
    """

    problem: ProblemT

    def __init__(
        self, experiment: Experiment, previous: Run[SettingsT, ProblemT, StateT] | None = None
    ) -> None:
        self.id = next(_run_ids)
        self.experiment = experiment
        self.scene: Scene[SettingsT, ProblemT, StateT, Any] = experiment.scene
        self.settings = self.scene.settings_class(experiment.values)
        self.dataset: Dataset | None = None
        is_stream = self.scene.info.kind is SceneKind.STREAM
        self.history: History[StateT] = History(STREAM_BUFFER_SIZE if is_stream else None)
        self.comparisons: tuple[tuple[ComparisonRun, History[None]], ...] = ()
        self.hints: Mapping[str, SettingHint] = {}
        self.termination: Termination | None = None
        self.summary: object = None
        self._segments: list[RunSegment[SettingsT, StateT]] = []
        self._previous = previous
        self._stream: Iterator[StateT | None] | None = None

    def advance(self, last_step: int | None = None) -> Run[SettingsT, ProblemT, StateT]:
        """Compute to the end of the run, or, for a stream in the window, up to `last_step`."""
        if not self._segments:
            self._initialise_history()
        if last_step is not None:
            if self._stream is None:
                self._stream = self._iterate_after(self.history.last_step)
            self._record_until(self._stream, last_step)
            return self
        first_step, settings, initial_state = self._segments[-1]
        later_states = self._iterate_after(first_step)
        termination = self._record_all(
            self.scene.apply_stopping_rule(self.problem, settings, initial_state, later_states)
        )
        result = FinishedRun(self, self.settings, termination)
        if isinstance(self.scene, SupportsComparison):
            for comparison in self.scene.get_comparison_runs(result):
                self._run_comparison(comparison)
        if isinstance(self.scene, SupportsRunSummary):
            self.summary = self.scene.compute_run_summary(result)
        self.termination = termination
        return self

    def mark_stopped(self) -> None:
        """Record that the user cancelled the job that was advancing this run."""
        self.termination = STOPPED

    @property
    def max_step(self) -> int:
        """The furthest step that the run can reach."""
        return self._segments[-1].first_step + self.scene.get_max_step_count(self.problem, self.settings)

    def get_result(
        self, view_values: SettingValues | None = None
    ) -> FinishedRun[SettingsT, ProblemT, StateT]:
        """Return the finished run, with `view_values` in place of the view settings that it started with."""
        assert self.termination is not None, "the run has not ended"
        return FinishedRun(self, self.settings.with_changes(view_values or {}), self.termination)

    def compute_findings(self, values: SettingValues | None = None) -> list[Finding] | None:
        """Return the findings, or None if there is no diagnosis.

        The settings with `Invalidates.DIAGNOSIS` are read from `values`, since they may have changed.
        """
        if not isinstance(self.scene, SupportsDiagnosis):
            return None
        keys = self.experiment.get_values_by_scope(Invalidates.DIAGNOSIS)
        return self.scene.diagnose_run(
            self.get_result({key: values[key] for key in keys} if values else None)
        )

    def describe_setting(self, key: str, value: Any) -> Text:
        """Return a short label such as "α = 0.1"."""
        return describe_setting_value(key, value, self.scene.settings_by_key, self.hints)

    def get_segments(self) -> list[tuple[int, SettingsT]]:
        """Return the step count and the settings of each segment."""
        last_steps = [*(segment.first_step for segment in self._segments[1:]), self.history.last_step]
        return [
            (last_step - segment.first_step, segment.settings)
            for segment, last_step in zip(self._segments, last_steps, strict=True)
        ]

    def get_settings_at(self, step: int) -> SettingsT:
        """Return the settings that produced the state at `step`."""
        return self._get_segment(step).settings

    def get_state(self, step: int) -> StateT:
        """Return the state at `step`. One that was dropped is recomputed from the checkpoint before it."""
        segment = self._get_segment(step)
        stored = self.history.get_nearest_checkpoint(step)
        if stored and stored[0] == step:
            return stored[1]
        if not stored or stored[0] <= segment.first_step:
            stored = segment.first_step, segment.initial_state
        stored_step, state = stored
        later_states = iterate_cancellable(self.scene.iterate_states(self.problem, segment.settings, state))
        return run_to_last_state(state, islice(later_states, step - stored_step))

    def _get_segment(self, step: int) -> RunSegment[SettingsT, StateT]:
        """Return the segment that produced the state at `step`."""
        earlier_segments = (segment for segment in reversed(self._segments) if segment.first_step < step)
        return next(earlier_segments, self._segments[0])

    def _iterate_after(self, step: int) -> Iterator[StateT | None]:
        """Yield the states after `step`, which lies in the last segment."""
        segment = self._segments[-1]
        state = segment.initial_state if step == segment.first_step else self.get_state(step)
        return self.scene.iterate_states(self.problem, segment.settings, state)

    def _initialise_history(self) -> None:
        """Prepare the problem, and compute or reuse the steps up to the last event."""
        previous = self._previous
        self._previous = None  # or each run would keep all its predecessors alive
        self._prepare_problem(previous)
        check_cancellation()
        self.hints = self.scene.get_setting_hints(self.problem, self.settings)
        events = self.experiment.events
        if previous is not None and self._can_reuse_history(previous):
            self._segments = previous._segments[: len(events)]
            self.history = previous.history.copy_until(events[-1].step)
            self._begin_segment(events[-1], previous.get_state(events[-1].step))
            return
        settings = self.scene.settings_class(self.experiment.initial_values)
        initial_state = self.scene.create_initial_state(self.problem, settings, None)
        self._segments = [RunSegment(0, settings, initial_state)]
        self._record_state(initial_state)
        for event in events:
            self._record_until(self._iterate_after(self.history.last_step), event.step)
            self._begin_segment(event, self.get_state(self.history.last_step))

    def _prepare_problem(self, previous: Run[SettingsT, ProblemT, StateT] | None) -> None:
        experiment = self.experiment
        if previous and previous.dataset and previous.experiment.has_same_dataset_as(experiment):
            self.dataset = previous.dataset
            if previous._segments and previous.experiment.has_same_values_as(experiment, Invalidates.DATA):
                self.problem = previous.problem
                return
        else:
            self.dataset = self.scene.load_dataset(experiment.data, experiment.values)
        check_cancellation()
        self.problem = self.scene.prepare_problem(self.dataset, self.settings)

    def _can_reuse_history(self, previous: Run[SettingsT, ProblemT, StateT]) -> bool:
        """Return whether `previous` holds the steps of this run up to its last event."""
        events = self.experiment.events
        if not events or not previous._segments or previous.problem is not self.problem:
            return False
        step = events[-1].step
        return (
            previous.history.first_step <= step <= previous.history.last_step
            and len(previous._segments) >= len(events)
            and tuple(event for event in previous.experiment.events if event.step < step) == events[:-1]
            and previous.experiment.has_same_start_as(self.experiment)
            and previous.experiment.has_same_values_as(self.experiment, Invalidates.FIT)
        )

    def _begin_segment(self, event: SettingsChange, state: StateT) -> None:
        settings = self._segments[-1].settings.with_changes(event.changes)
        initial_state = self.scene.create_initial_state(self.problem, settings, state)
        self._segments = [*self._segments, RunSegment(self.history.last_step, settings, initial_state)]

    def _record_state(self, state: StateT) -> None:
        self.history.append(state, self.scene.get_step_metrics(state))

    def _record_until(self, later_states: Iterator[StateT | None], last_step: int) -> None:
        for state in islice(iterate_cancellable(later_states), max(0, last_step - self.history.last_step)):
            self._record_state(state)

    def _record_all(self, later_states: Generator[StateT | None, None, Termination]) -> Termination:
        while True:
            try:
                state = next(later_states)
            except StopIteration as end:
                termination: Termination = end.value
                return termination
            if state is not None:
                self._record_state(state)
            check_cancellation()

    def _run_comparison(self, comparison: ComparisonRun) -> None:
        """Compute `comparison`, keeping its step metrics only."""
        scene = self.scene
        settings = self.settings.with_changes(comparison.changes)
        history: History[None] = History()
        initial_state = scene.create_initial_state(self.problem, settings, None)
        history.append(None, scene.get_step_metrics(initial_state))
        self.comparisons = (*self.comparisons, (comparison, history))
        later_states = scene.iterate_states(self.problem, settings, initial_state)
        for state in iterate_cancellable(
            scene.apply_stopping_rule(self.problem, settings, initial_state, later_states)
        ):
            history.append(None, scene.get_step_metrics(state))


@dataclass(frozen=True, eq=False)
class FinishedRun[SettingsT: SceneSettings, ProblemT, StateT]:
    """The implementation of `contract.run_result.RunResult`, which documents its members."""

    _run: Run[SettingsT, ProblemT, StateT]
    settings: SettingsT
    termination: Termination

    @property
    def default_settings(self) -> SettingsT:
        scene = self._run.scene
        return scene.settings_class(scene.get_default_values(self.data_selection.source))

    @property
    def data_selection(self) -> DataSelection:
        return self._run.experiment.data

    @property
    def dataset(self) -> Dataset:
        assert self._run.dataset is not None
        return self._run.dataset

    @property
    def problem(self) -> ProblemT:
        return self._run.problem

    @property
    def last_step(self) -> int:
        return self._run.history.last_step

    @property
    def final_state(self) -> StateT:
        return self.get_state(self.last_step)

    def get_state(self, step: int) -> StateT:
        return self._run.get_state(step)

    def get_series(self, name: str) -> Array:
        return self._run.history.get_series(name)

    def get_series_since_last_event(self, name: str) -> Array:
        step_count, _ = self.get_segments()[-1]
        return self.get_series(name)[-(step_count + 1) :]

    def get_segments(self) -> list[tuple[int, SettingsT]]:
        return self._run.get_segments()

    def compute_results(self) -> Mapping[str, Any]:
        return self._run.scene.compute_results(self.problem, self.settings, self.final_state)

    def describe_setting(self, key: str, value: Any) -> Text:
        return self._run.describe_setting(key, value)

    def rerun_with(self, changes: SettingValues) -> FinishedRun[SettingsT, ProblemT, StateT]:
        experiment = self._run.experiment.without_events().with_settings(changes)
        return Run(experiment, self._run).advance().get_result()


type AnyRun = Run[Any, Any, Any]
