"""The measured speed-up of one gradient step against the number of workers, for several data sizes."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array, iterate_cache_sized_chunks
from mlgui.base.cancellation import iterate_cancellable
from mlgui.base.messages import msg
from mlgui.base.timing import measure_duration
from mlgui.contract import shared_settings
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, SettingHint
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.engine.optimisation.partial_gradients import compute_partial_sums
from mlgui.topics.mapreduce.blas_limit import single_blas_thread
from mlgui.topics.mapreduce.pool_factory import create_worker_pool
from mlgui.topics.mapreduce.settings import ADDRESS, BACKEND, MAX_ROW_COUNT, STRAGGLER, WORKER_COUNT

SMALL_ROW_COUNT = 400
MEASUREMENT_SECONDS = 0.025  # the time for which each measurement repeats the step
MEASUREMENT_COUNT = 3


class SpeedupSettings(SceneSettings):
    max_worker_count = replace(WORKER_COUNT, label=msg("Most workers"))
    size = replace(
        shared_settings.SIZE,
        default=1_000_000,
        slider_range=(1000, 100_000),
        limits=(1, MAX_ROW_COUNT),
        location=ControlLocation.MAIN,
    )
    feature_count = replace(shared_settings.FEATURES, slider_range=(1, 20), location=ControlLocation.MAIN)
    backend = BACKEND
    address = ADDRESS
    has_straggler = STRAGGLER


class SpeedupProblem(NamedTuple):
    """Random rows, since the time of a step does not depend on their values."""

    X: Array  # (m, n + 1)
    y: Array  # (m,)

    @property
    def row_counts(self) -> list[int]:
        """The sizes to time: `SMALL_ROW_COUNT`, m, and their geometric mean to one significant digit."""
        m = len(self.y)
        geometric_mean = int(float(f"{np.sqrt(SMALL_ROW_COUNT * m):.1g}"))
        return sorted({min(m, SMALL_ROW_COUNT), min(m, geometric_mean), m})


class StepTiming(NamedTuple):
    row_count: int
    worker_count: int
    serial_seconds: float  # for one step with no workers
    pool_seconds: float  # for one step on the workers
    parallel_fraction: float  # of `pool_seconds` that was computation; with one worker, it is Amdahl's p


type StepTimings = tuple[StepTiming, ...]


class SpeedupCurve(NamedTuple):
    """The timings for one number of rows, by increasing worker count."""

    timings: StepTimings

    @staticmethod
    def from_timings(timings: StepTimings, row_count: int) -> SpeedupCurve:
        return SpeedupCurve(tuple(timing for timing in timings if timing.row_count == row_count))

    @property
    def serial_seconds(self) -> float:
        """The shortest time with no workers, or NaN if there is no timing yet."""
        return min((timing.serial_seconds for timing in self.timings), default=np.nan)

    @property
    def speedups(self) -> list[float]:
        return [self.serial_seconds / timing.pool_seconds for timing in self.timings]


def compute_amdahl_speedup(parallel_fraction: float, worker_counts: Array) -> Array:
    """Return S(k) = 1 / ((1 − p) + p / k) for p = `parallel_fraction` and each k in `worker_counts`."""
    return 1 / (1 - parallel_fraction + parallel_fraction / worker_counts)


class SpeedupScene(Scene[SpeedupSettings, SpeedupProblem, StepTimings]):
    """Each step adds the timing of one pair of worker count and row count."""

    info = SceneInfo(
        title=msg("Speed-up"),
        question=msg("Are four workers four times as fast?"),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.mapreduce.speedup_view:SpeedupView",
        timing_result_keys=("speedup",),
    )
    settings_class = SpeedupSettings
    data_requirements = DataRequirements(())
    result_keys = ("sizes", "speedup")

    def prepare_problem(self, dataset: Dataset, settings: SpeedupSettings) -> SpeedupProblem:
        limits.check_cell_count(settings.size * settings.feature_count)
        rng = np.random.default_rng(settings.seed)
        X = np.empty((settings.size, settings.feature_count + 1))
        for rows in iterate_cancellable(iterate_cache_sized_chunks(*X.shape)):
            rng.random(out=X[rows])
        return SpeedupProblem(X, rng.random(len(X)))

    def get_setting_hints(
        self, problem: SpeedupProblem, settings: SpeedupSettings
    ) -> Mapping[str, SettingHint]:
        return {"size": SettingHint(slider_range=(1000, MAX_ROW_COUNT))}

    def get_max_step_count(self, problem: SpeedupProblem, settings: SpeedupSettings) -> int:
        return len(problem.row_counts) * settings.max_worker_count - 1

    def create_initial_state(
        self, problem: SpeedupProblem, settings: SpeedupSettings, previous: StepTimings | None
    ) -> StepTimings:
        return next(self.iterate_states(problem, settings, ()))

    def iterate_states(
        self, problem: SpeedupProblem, settings: SpeedupSettings, state: StepTimings
    ) -> Iterator[StepTimings]:
        grid = product(range(1, settings.max_worker_count + 1), problem.row_counts)
        for worker_count, row_count in islice(grid, len(state), None):
            state = (*state, _measure_step(problem, settings, row_count, worker_count))
            yield state

    def compute_results(
        self, problem: SpeedupProblem, settings: SpeedupSettings, state: StepTimings
    ) -> Mapping[str, Any]:
        speedups = [SpeedupCurve.from_timings(state, row_count).speedups for row_count in problem.row_counts]
        return {"sizes": problem.row_counts, "speedup": speedups}


def _measure_step(
    problem: SpeedupProblem, settings: SpeedupSettings, row_count: int, worker_count: int
) -> StepTiming:
    """Return the shortest times of one step on the first `row_count` rows, with and without workers."""
    X = problem.X[:row_count]
    y = problem.y[:row_count]
    theta = np.ones(X.shape[1])
    pool = create_worker_pool(X, y, worker_count, settings.backend, settings.address)
    serial_seconds = np.inf
    pool_seconds = np.inf
    with pool.activate_workers() as map_shards, single_blas_thread:
        replies = map_shards(theta, False)  # a warm-up, so that every thread has started
        for _ in range(MEASUREMENT_COUNT):  # interleaved, so that a burst of other load biases neither
            _, seconds = measure_duration(partial(compute_partial_sums, (X, y), theta), MEASUREMENT_SECONDS)
            serial_seconds = min(serial_seconds, seconds)
            replies, seconds = measure_duration(
                partial(map_shards, theta, settings.has_straggler), MEASUREMENT_SECONDS
            )
            pool_seconds = min(pool_seconds, seconds)
    compute_seconds = min(serial_seconds, replies[0].sums.compute_seconds)
    parallel_fraction = min(1.0, compute_seconds / pool_seconds)
    return StepTiming(row_count, worker_count, serial_seconds, pool_seconds, parallel_fraction)
