"""Batch, mini-batch and stochastic gradient descent, compared after equal numbers of examples."""

from collections.abc import Generator, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import exhaust_generator
from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import PlaybackOptions, Scene, SceneInfo, SceneKind
from mlgui.contract.settings import SettingHint
from mlgui.contract.termination import DIVERGED, DIVERGENCE_FACTOR, ITERATION_LIMIT, RunStatus, Termination
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.diagnosis.data_quality import diagnose_data
from mlgui.models.cost_surface import CostSurface
from mlgui.topics.stochastic import sgd_runs
from mlgui.topics.stochastic.batch_size_settings import BatchSizeSettings
from mlgui.topics.stochastic.diagnosis import diagnose_descent
from mlgui.topics.stochastic.problem import COST_SAMPLE_SIZE, SgdProblem
from mlgui.topics.stochastic.sgd_runs import VARIANT_KEYS, DescentVariant, SgdRunState

MAX_ROW_COUNT = 5_000_000
STEPS_PER_SPACING = 50  # the timeline has this many geometrically spaced steps, and as many evenly spaced
MAX_FINAL_COST_RATIO = 4  # to J at θ = 0; above it, a run has diverged and is not merely noisy


class BatchSizeState(NamedTuple):
    runs: tuple[SgdRunState, ...]  # indexed by `DescentVariant`
    selected_variant: DescentVariant
    example_count: int = 0  # a run that waits for a whole batch has visited fewer

    @property
    def selected_run(self) -> SgdRunState:
        return self.runs[self.selected_variant]

    @property
    def runs_by_key(self) -> dict[str, SgdRunState]:
        return {key: self.runs[variant] for variant, key in VARIANT_KEYS.items()}


class BatchSizePlotData(NamedTuple):
    cost_surface: CostSurface
    plotted_dataset: Dataset


def _compute_step_example_counts(problem: SgdProblem, settings: BatchSizeSettings) -> Array:
    """Return the number of examples visited at each step of the timeline after step 0."""
    total = sgd_runs.get_total_example_count(problem, settings)
    geometric_counts = np.geomspace(1, max(total, 1), STEPS_PER_SPACING)
    linear_counts = np.linspace(0, total, STEPS_PER_SPACING + 1)
    counts: Array = np.append(geometric_counts, linear_counts).round().clip(0, total).astype(int)
    return np.unique(counts)[1:]


class BatchSizeComparisonScene(Scene[BatchSizeSettings, SgdProblem, BatchSizeState, BatchSizePlotData]):
    """It runs all three variants. Termination, diagnosis and the main results concern the selected one."""

    info = SceneInfo(
        title=msg("Race"),
        question=msg("Must every step look at every example?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.stochastic.batch_size_comparison_view:BatchSizeComparisonView",
        timing_result_keys=("seconds",),
    )
    settings_class = BatchSizeSettings
    data_requirements = DataRequirements(
        ("sorted-line", "sorted-classes", "ames-area", "ames", "plane"), is_classification=None
    )
    dataset_defaults = {"plane": {"size": 5000}}
    result_keys = ("cost", "optimal_cost", "theta", "theta_scaled", "examples_seen", "costs", "seconds")
    playback = PlaybackOptions(steps_per_second=9.0)

    def prepare_problem(self, dataset: Dataset, settings: BatchSizeSettings) -> SgdProblem:
        return SgdProblem.from_dataset(dataset, settings)

    def get_preparation_notes(self, problem: SgdProblem) -> tuple[Message, ...]:
        if not problem.is_cost_estimated:
            return ()
        return (msg("The plots estimate J from {count} rows.", count=COST_SAMPLE_SIZE),)

    def get_setting_hints(
        self, problem: SgdProblem, settings: BatchSizeSettings
    ) -> Mapping[str, SettingHint]:
        min_alpha, max_alpha = problem.curvature_bounds.alpha_slider_range
        schedule = sgd_runs.create_schedule(problem, settings.with_changes({"schedule": "decreasing"}))
        return {
            "size": SettingHint(slider_range=(100, MAX_ROW_COUNT)),
            "batch_size": SettingHint(slider_range=(1, max(2, problem.m))),
            "alpha": SettingHint(
                slider_range=(min_alpha / 100, max_alpha),
                auto_value=problem.compute_default_alpha(schedule.batch_size),
            ),
            "iterations": SettingHint(auto_value=sgd_runs.get_default_epoch_count(problem)),
            "const1": SettingHint(auto_value=schedule.const1),
            "const2": SettingHint(auto_value=schedule.const2),
        }

    def get_max_step_count(self, problem: SgdProblem, settings: BatchSizeSettings) -> int:
        return len(_compute_step_example_counts(problem, settings))

    def create_initial_state(
        self, problem: SgdProblem, settings: BatchSizeSettings, previous: BatchSizeState | None
    ) -> BatchSizeState:
        if previous:
            return previous
        runs = (sgd_runs.create_initial_run(problem),) * len(DescentVariant)
        return BatchSizeState(runs, sgd_runs.get_selected_variant(problem, settings))

    def iterate_states(
        self, problem: SgdProblem, settings: BatchSizeSettings, state: BatchSizeState
    ) -> Iterator[BatchSizeState]:
        schedules = {
            variant: sgd_runs.create_schedule(problem, settings, variant) for variant in DescentVariant
        }
        record_interval = sgd_runs.get_record_interval(problem, settings)
        for example_count in _compute_step_example_counts(problem, settings).tolist():
            if example_count <= state.example_count:
                continue
            runs = []
            for variant, schedule in schedules.items():
                interval = record_interval if variant is state.selected_variant else None
                steps = sgd_runs.advance_run(problem, schedule, state.runs[variant], example_count, interval)
                runs.append(exhaust_generator(steps))
            state = BatchSizeState(tuple(runs), state.selected_variant, example_count)
            yield state

    def apply_stopping_rule(
        self,
        problem: SgdProblem,
        settings: BatchSizeSettings,
        initial_state: BatchSizeState,
        later_states: Iterator[BatchSizeState | None],
    ) -> Generator[BatchSizeState | None, None, Termination]:
        """The convergence test skips the steps in which the selected run made no update."""
        previous_run = initial_state.selected_run
        for state in filter(None, later_states):
            yield state
            run = state.selected_run
            if not run.cost <= DIVERGENCE_FACTOR * problem.cost_at_zero:  # also true for NaN
                return DIVERGED
            has_updated = run.update_count > previous_run.update_count
            if has_updated and abs(run.cost - previous_run.cost) < settings.tolerance:
                reason = msg("Converged: |ΔJ| < {epsilon}", epsilon=settings.tolerance)
                return Termination(RunStatus.CONVERGED, reason)
            previous_run = run
        return (
            DIVERGED if previous_run.cost > MAX_FINAL_COST_RATIO * problem.cost_at_zero else ITERATION_LIMIT
        )

    def get_step_metrics(self, state: BatchSizeState) -> Mapping[str, float]:
        metrics = {}
        for key, run in state.runs_by_key.items():
            metrics[f"{key} cost"] = run.cost
            metrics[f"{key} seen"] = run.example_count
            metrics[f"{key} seconds"] = run.seconds
        return metrics

    def compute_plot_data(
        self, problem: SgdProblem, settings: BatchSizeSettings, state: BatchSizeState
    ) -> BatchSizePlotData:
        return BatchSizePlotData(problem.cost_surface, problem.plotted_dataset)

    def compute_results(
        self, problem: SgdProblem, settings: BatchSizeSettings, state: BatchSizeState
    ) -> Mapping[str, Any]:
        costs = {key: problem.compute_exact_cost(run.theta) for key, run in state.runs_by_key.items()}
        return {
            "cost": costs[VARIANT_KEYS[state.selected_variant]],
            "optimal_cost": problem.min_cost,
            "theta": problem.scaler.to_data_units(state.selected_run.theta),
            "theta_scaled": state.selected_run.theta,
            "examples_seen": state.selected_run.example_count,
            "costs": costs,
            "seconds": {key: run.seconds for key, run in state.runs_by_key.items()},
        }

    def diagnose_run(self, result: RunResult[BatchSizeSettings, SgdProblem, BatchSizeState]) -> list[Finding]:
        return diagnose_data(result) + diagnose_descent(
            result.problem, result.settings, result.termination.status, result.final_state.selected_run
        )
