"""Linear regression by MapReduce, beside the same gradient descent on a single machine."""

import time
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, SettingHint
from mlgui.contract.termination import Termination, iterate_until_converged
from mlgui.data.builtin.registry import REGRESSION_SOURCE_IDS
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.diagnosis.convergence import Fix
from mlgui.diagnosis.convex_convergence import ConvexRun, diagnose_convex_run
from mlgui.diagnosis.data_quality import diagnose_data
from mlgui.engine.optimisation.gradient_descent import iterate_gradient_descent
from mlgui.engine.optimisation.objective import Iterate, evaluate_objective
from mlgui.models.chunked_least_squares import iterate_row_chunks
from mlgui.models.least_squares import AMES_DEFAULTS, LeastSquaresProblem
from mlgui.topics.mapreduce.pool_factory import create_worker_pool
from mlgui.topics.mapreduce.settings import ADDRESS, BACKEND, MAX_ROW_COUNT, STRAGGLER, WORKER_COUNT
from mlgui.topics.mapreduce.worker_pool import ShardMapper, WorkerPool, WorkerReply, compute_shard_bounds

MAX_PLOTTED_ROW_COUNT = 1500
SOURCE_IDS = (
    "line",
    *(source for source in REGRESSION_SOURCE_IDS if source not in ("line", "ames-units", "ames-few")),
)


class MapReduceSettings(SceneSettings):
    worker_count = WORKER_COUNT
    size = replace(shared_settings.SIZE, location=ControlLocation.MAIN)
    alpha = shared_settings.ALPHA
    backend = BACKEND
    address = ADDRESS
    has_straggler = STRAGGLER
    iterations = replace(shared_settings.ITERATIONS, location=ControlLocation.MORE)
    tolerance = shared_settings.TOLERANCE.with_auto_default()
    scaling = replace(shared_settings.SCALING, location=ControlLocation.MORE)
    holdout = replace(shared_settings.HOLDOUT, default=0.0)


@dataclass(frozen=True, eq=False)
class MapReduceProblem:
    regression: LeastSquaresProblem  # what the single machine solves
    X: Array  # (m, n + 1) the scaled design matrix, which the workers share
    y: Array  # (m,)
    _pool_cache: dict[tuple[int, str, str], WorkerPool] = field(default_factory=dict)

    def get_worker_pool(self, settings: MapReduceSettings) -> WorkerPool:
        """The latest pool is cached, so that a run with another α does not send the shards again."""
        key = (settings.worker_count, settings.backend, settings.address)
        pool = self._pool_cache.get(key) or create_worker_pool(self.X, self.y, *key)
        self._pool_cache.clear()
        return self._pool_cache.setdefault(key, pool)


class MapReduceState(NamedTuple):
    """One evaluation of J and ∇J by the workers."""

    iterate: Iterate
    single_machine_iterate: Iterate
    replies: tuple[WorkerReply, ...]
    start_time: float  # `time.perf_counter()`
    end_time: float

    @property
    def cost(self) -> float:
        """J for the convergence test. Rounding decides it, so both descents use the single machine's."""
        return self.single_machine_iterate.cost

    @property
    def elapsed_seconds(self) -> float:
        return self.end_time - self.start_time


class ShardPlotData(NamedTuple):
    """A sample of k training rows."""

    x: Array  # (k,) the first feature
    y: Array  # (k,)
    shard_indices: Array  # (k,)


type MapReduceResult = RunResult[MapReduceSettings, MapReduceProblem, MapReduceState]


class MapReduceScene(Scene[MapReduceSettings, MapReduceProblem, MapReduceState, ShardPlotData]):
    info = SceneInfo(
        title=msg("Map and reduce"),
        question=msg("How can four machines take one step?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.mapreduce.fit_view:MapReduceView",
        timing_result_keys=("seconds",),
    )
    settings_class = MapReduceSettings
    data_requirements = DataRequirements(SOURCE_IDS)
    dataset_defaults = {**AMES_DEFAULTS, "line": {"size": 400}}
    result_keys = (
        "theta",
        "theta_scaled",
        "cost",
        "optimal_cost",
        "single_machine_theta",
        "partial_sums",
        "seconds",
    )

    def prepare_problem(self, dataset: Dataset, settings: MapReduceSettings) -> MapReduceProblem:
        regression = LeastSquaresProblem.from_dataset(dataset, settings.scaling)
        X = np.empty((len(dataset.y_train), len(dataset.feature_names) + 1))
        for rows in iterate_row_chunks(X):
            X[rows] = regression.scaler.build_design_matrix(dataset.X_train[rows])
        return MapReduceProblem(regression, X, dataset.y_train)

    def get_setting_hints(
        self, problem: MapReduceProblem, settings: MapReduceSettings
    ) -> Mapping[str, SettingHint]:
        return {**problem.regression.hints, "size": SettingHint(slider_range=(10, MAX_ROW_COUNT))}

    def create_initial_state(
        self, problem: MapReduceProblem, settings: MapReduceSettings, previous: MapReduceState | None
    ) -> MapReduceState:
        if previous is None:
            theta: Array = np.zeros(problem.X.shape[1])
            single_machine_iterate = evaluate_objective(problem.regression.objective, theta)
        else:
            theta = previous.iterate.theta
            single_machine_iterate = previous.single_machine_iterate
        with problem.get_worker_pool(settings).activate_workers() as map_shards:
            return _map_and_reduce(map_shards, theta, single_machine_iterate, len(problem.y), settings)

    def iterate_states(
        self, problem: MapReduceProblem, settings: MapReduceSettings, state: MapReduceState
    ) -> Iterator[MapReduceState]:
        single_machine_iterates = iterate_gradient_descent(
            problem.regression.objective, state.single_machine_iterate, settings.alpha
        )
        with problem.get_worker_pool(settings).activate_workers() as map_shards:
            for single_machine_iterate in single_machine_iterates:
                theta = state.iterate.theta - settings.alpha * state.iterate.gradient
                state = _map_and_reduce(map_shards, theta, single_machine_iterate, len(problem.y), settings)
                yield state

    def apply_stopping_rule(
        self,
        problem: MapReduceProblem,
        settings: MapReduceSettings,
        initial_state: MapReduceState,
        later_states: Iterator[MapReduceState | None],
    ) -> Generator[MapReduceState | None, None, Termination]:
        tolerance = problem.regression.get_tolerance(settings.tolerance)
        return iterate_until_converged(
            initial_state, later_states, settings.iterations, tolerance, problem.regression.cost_at_zero
        )

    def get_step_metrics(self, state: MapReduceState) -> Mapping[str, float]:
        return {"cost": state.iterate.cost, "single": state.single_machine_iterate.cost}

    def compute_plot_data(
        self, problem: MapReduceProblem, settings: MapReduceSettings, state: MapReduceState
    ) -> ShardPlotData:
        m = len(problem.y)
        positions: Array = np.linspace(0, m - 1, MAX_PLOTTED_ROW_COUNT)
        rows: Array = np.unique(positions.astype(int))
        shard_ends = [end for _, end in compute_shard_bounds(m, settings.worker_count)]
        shard_indices = np.searchsorted(shard_ends, rows, "right")
        return ShardPlotData(problem.regression.dataset.X_train[rows, 0], problem.y[rows], shard_indices)

    def compute_results(
        self, problem: MapReduceProblem, settings: MapReduceSettings, state: MapReduceState
    ) -> Mapping[str, Any]:
        scaler = problem.regression.scaler
        return {
            "theta": scaler.to_data_units(state.iterate.theta),
            "theta_scaled": state.iterate.theta,
            "cost": state.iterate.cost,
            "optimal_cost": problem.regression.optimal_cost,
            "single_machine_theta": scaler.to_data_units(state.single_machine_iterate.theta),
            "partial_sums": [reply.sums.gradient for reply in state.replies],
            "seconds": state.elapsed_seconds,
        }

    def diagnose_run(self, result: MapReduceResult) -> list[Finding]:
        """This scene has no `solver` setting, so a fix that switches the solver is removed."""
        return diagnose_data(result) + [
            replace(finding, fix={}, action=None) if "solver" in finding.fix else finding
            for finding in diagnose_convex_run(_make_convex_run(result))
        ]


def _map_and_reduce(
    map_shards: ShardMapper,
    theta: Array,
    single_machine_iterate: Iterate,
    m: int,
    settings: MapReduceSettings,
) -> MapReduceState:
    """Collect each shard's sums at `theta`, and add them to get J and ∇J over all m rows."""
    start_time = time.perf_counter()
    replies = map_shards(theta, settings.has_straggler)
    gradient: Array = np.sum([reply.sums.gradient for reply in replies], axis=0) / m
    cost = sum(reply.sums.squared_error for reply in replies) / (2 * m)
    iterate = Iterate(theta, cost, gradient)
    return MapReduceState(iterate, single_machine_iterate, tuple(replies), start_time, time.perf_counter())


def _make_convex_run(result: MapReduceResult) -> ConvexRun:
    """Describe the single machine's descent, which takes the same steps, so that trials need no workers."""
    settings = result.settings
    regression = result.problem.regression
    get_scaled_problem = cache(regression.with_scaling)

    def iterate_with(fix: Fix) -> Iterator[Iterate]:
        trial_settings = settings.with_changes(fix)
        objective = get_scaled_problem(trial_settings.scaling).objective
        start = evaluate_objective(objective, np.zeros_like(regression.optimum))
        return chain([start], iterate_gradient_descent(objective, start, trial_settings.alpha))

    cost_range = (regression.optimal_cost, regression.optimal_cost + regression.max_excess_cost)
    return ConvexRun(
        status=result.termination.status,
        costs=result.get_series_since_last_event("single"),
        solver="gradient",
        scaling=settings.scaling,
        alpha=settings.alpha,
        iterations=settings.iterations,
        tolerance=regression.get_tolerance(settings.tolerance),
        get_cost_range=lambda _: cost_range,
        get_curvature=lambda scaling: get_scaled_problem(scaling).curvature_bounds,
        iterate_with=iterate_with,
        fallback_solver="gradient",
        is_quadratic=True,
    )
