"""Everything that a view needs to draw one step of a run."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any, Self

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, msg
from mlgui.contract.capabilities import ComparisonRun
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.setting_text import describe_setting_value
from mlgui.contract.settings import Setting, SettingHint, SettingValues
from mlgui.contract.termination import Termination
from mlgui.data.dataset import Dataset
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.history import MetricTable
from mlgui.runtime.run import Run

PIN_COLOURS = ("ghost", "ghost2", "ghost3")
MAX_PIN_DIFFERENCE_COUNT = 2  # that the label of a pinned run names


@dataclass(frozen=True, eq=False, kw_only=True)
class Snapshot[SettingsT: SceneSettings, ProblemT, StateT, PlotDataT = None]:
    """An immutable value. It does not refer to the run, which a worker may still be advancing."""

    run_id: int  # equal in all snapshots of one run, so it can key a cache
    experiment: Experiment
    dataset: Dataset
    problem: ProblemT
    hints: Mapping[str, SettingHint]
    step: int
    max_step: int  # the furthest step that the run can reach
    state: StateT
    plot_data: PlotDataT
    # All three have the current values of the view settings.
    settings: SettingsT  # those that produced `state`
    next_settings: SettingsT  # those that produce the next state
    final_settings: SettingsT  # those after the last mid-run change
    metrics: MetricTable  # of every step computed so far, including those after `step`
    comparisons: tuple[tuple[ComparisonRun, MetricTable], ...]
    termination: Termination | None  # None while the run is being computed
    run_summary: object  # from `SupportsRunSummary`, once the run has ended
    pins: tuple[PinnedRun[Self], ...] = ()
    transition_progress: float = 1.0  # from 0 to 1, while the change from the previous snapshot is animated
    previous_settings: SettingsT | None = None  # where that transition starts

    def with_transition_from(self, previous: Self | None) -> Self:
        """Start a transition from `previous`, if the scene animates what differs between the two."""
        if previous is None or previous.run_id != self.run_id:
            return self
        playback = self.experiment.scene.playback
        is_animated = (playback.animates_steps and self.step == previous.step + 1) or any(
            self.settings.get_value(setting) != previous.settings.get_value(setting)
            for setting in playback.animated_settings
        )
        if not is_animated:
            return self
        return replace(self, transition_progress=0.0, previous_settings=previous.settings)

    def interpolate_setting(self, setting: Setting[bool]) -> float:
        """Return a toggle's value as a number from 0 to 1, which changes smoothly during a transition."""
        start = (self.previous_settings or self.settings).get_value(setting)
        return self.interpolate_value(float(start), float(self.settings.get_value(setting)))

    def interpolate_value[T: (float, Array)](self, start: T, end: T) -> T:
        """Return the point between `start` and `end` at the smoothstep of `transition_progress`."""
        fraction = self.transition_progress**2 * (3 - 2 * self.transition_progress)
        return start + fraction * (end - start)

    def with_pinned_runs(self, pinned_snapshots: list[Self]) -> Self:
        """Attach those of `pinned_snapshots` that have the same features and target."""
        columns = (self.dataset.feature_names, self.dataset.target_name)
        pins = (
            PinnedRun(self._describe_difference(pinned), colour, pinned)
            for pinned, colour in zip(pinned_snapshots, cycle(PIN_COLOURS))
            if (pinned.dataset.feature_names, pinned.dataset.target_name) == columns
        )
        return replace(self, pins=tuple(pins))

    def describe_setting(self, key: str, value: Any) -> Text:
        """Return a short label such as "α = 0.1"."""
        return describe_setting_value(key, value, self.experiment.scene.settings_by_key, self.hints)

    def _describe_difference(self, pinned: Self) -> Text:
        """Return the label of `pinned`. It names toggles only if nothing else differs."""
        settings_by_key = self.experiment.scene.settings_by_key
        changes = {
            key: value
            for key, value in self.final_settings.select_changes(pinned.experiment.values).items()
            if not settings_by_key[key].is_view_only
        }
        changes = {key: value for key, value in changes.items() if not isinstance(value, bool)} or changes
        differences = [pinned.describe_setting(key, value) for key, value in changes.items()]
        if pinned.experiment.data != self.experiment.data:
            differences.insert(0, msg("earlier data"))
        if not differences:
            return msg("pinned")
        return msg("{change} (pinned)", change=differences[:MAX_PIN_DIFFERENCE_COUNT])


@dataclass(frozen=True, eq=False)
class PinnedRun[SnapshotT]:
    label: Text
    colour: str
    snapshot: SnapshotT


type AnySnapshot = Snapshot[Any, Any, Any, Any]


def create_snapshot[SettingsT: SceneSettings, ProblemT, StateT](
    run: Run[SettingsT, ProblemT, StateT], step: int, view_values: SettingValues
) -> Snapshot[SettingsT, ProblemT, StateT, Any]:
    """Capture `run` at `step`. Call it on a worker, since it computes the plot data and perhaps the state."""
    assert run.dataset is not None
    settings = run.get_settings_at(step).with_changes(view_values)
    state = run.get_state(step)
    plot_data = run.scene.compute_plot_data(run.problem, settings, state)
    termination = run.termination  # read before the metrics, so that it implies that they are complete
    return Snapshot(
        run_id=run.id,
        experiment=run.experiment,
        dataset=run.dataset,
        problem=run.problem,
        hints=run.hints,
        step=step,
        max_step=run.max_step,
        state=state,
        plot_data=plot_data,
        settings=settings,
        next_settings=run.get_settings_at(step + 1).with_changes(view_values),
        final_settings=run.settings.with_changes(view_values),
        metrics=run.history.get_metrics(),
        comparisons=tuple((comparison, history.get_metrics()) for comparison, history in run.comparisons),
        termination=termination,
        run_summary=run.summary,
    )
