"""Runs of batch, mini-batch and stochastic gradient descent, advanced to a given number of examples."""

import math
import time
from collections.abc import Generator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array, iterate_chunks
from mlgui.engine.optimisation.sgd import run_sgd
from mlgui.topics.stochastic.batch_size_settings import DEFAULT_BATCH_SIZE, BatchSizeSettings
from mlgui.topics.stochastic.problem import SgdProblem

DEFAULT_EXAMPLE_COUNT = 40_000  # the default number of epochs visits at least this many examples
MAX_DEFAULT_EPOCH_COUNT = 400
DEFAULT_DECAY_FACTOR = 30  # by default a decreasing α falls by about this factor during the run
MIN_DEFAULT_CONST2 = 10
# The most work between two cancellation points.
CHUNK_UPDATE_COUNT = 400
CHUNK_ROW_COUNT = 100_000
RECENT_THETA_COUNT = 120
PATH_POINT_COUNT = 8  # about this many are added by each call of `advance_run`
MAX_COST_RECORD_COUNT = 100_000


class DescentVariant(IntEnum):
    """The values index the runs of a comparison."""

    BATCH = 0
    MINI_BATCH = 1
    STOCHASTIC = 2


VARIANT_KEYS = {  # in results and step metrics
    DescentVariant.BATCH: "batch",
    DescentVariant.MINI_BATCH: "mini-batch",
    DescentVariant.STOCHASTIC: "stochastic",
}


class SgdSchedule(NamedTuple):
    """The batch size, and α = const1 / (t + const2) for update t."""

    batch_size: int
    const1: float
    const2: float | None = None  # None: α is constant, and equals const1

    def compute_alphas(self, first_update: int, update_count: int) -> Array:
        if self.const2 is None:
            return np.full(update_count, self.const1)
        t = np.arange(first_update, first_update + update_count)
        return np.asarray(self.const1 / (t + self.const2))

    def compute_alpha(self, update: int) -> float:
        return float(self.compute_alphas(update, 1)[0])


class SgdRunState(NamedTuple):
    """The progress of one variant. Each example's cost is measured just before its update."""

    theta: Array
    cost: float  # from `SgdProblem.estimate_costs`
    path: Array  # (k, 2) the plotted parameters, subsampled from all updates
    recent_thetas: Array  # (k, n + 1) after each of the latest updates
    cumulative_costs: Array  # `total_example_cost` after every `record_interval` examples
    total_example_cost: float = 0.0
    example_count: int = 0
    update_count: int = 0
    seconds: float = 0.0


def get_default_epoch_count(problem: SgdProblem) -> int:
    return min(MAX_DEFAULT_EPOCH_COUNT, math.ceil(DEFAULT_EXAMPLE_COUNT / problem.m))


def get_epoch_count(problem: SgdProblem, settings: BatchSizeSettings) -> int:
    return get_default_epoch_count(problem) if settings.epoch_count is None else settings.epoch_count


def get_total_example_count(problem: SgdProblem, settings: BatchSizeSettings) -> int:
    """Return the number of examples that a complete run visits."""
    return get_epoch_count(problem, settings) * problem.m


def get_selected_variant(problem: SgdProblem, settings: BatchSizeSettings) -> DescentVariant:
    """Return the variant that has the batch size of `settings`."""
    if settings.batch_size >= problem.m:
        return DescentVariant.BATCH
    return DescentVariant.STOCHASTIC if settings.batch_size == 1 else DescentVariant.MINI_BATCH


def get_record_interval(problem: SgdProblem, settings: BatchSizeSettings) -> int:
    """Return the least power of 10 that keeps `cumulative_costs` within `MAX_COST_RECORD_COUNT` entries."""
    min_interval = max(1, get_total_example_count(problem, settings) / MAX_COST_RECORD_COUNT)
    return int(10 ** math.ceil(math.log10(min_interval)))


def create_schedule(
    problem: SgdProblem, settings: BatchSizeSettings, variant: DescentVariant | None = None
) -> SgdSchedule:
    """Return the schedule of `variant`, by default the selected one.

    Unless batch descent is selected, it ignores the α of `settings` and keeps its own default.
    """
    if variant is None or variant is get_selected_variant(problem, settings):
        batch_size = min(problem.m, settings.batch_size)
    elif variant is DescentVariant.BATCH:
        return SgdSchedule(problem.m, problem.compute_default_alpha(problem.m))
    elif variant is DescentVariant.MINI_BATCH:
        batch_size = min(problem.m, DEFAULT_BATCH_SIZE)
    else:
        batch_size = 1
    alpha = settings.alpha or problem.compute_default_alpha(batch_size)
    if settings.schedule == "constant":
        return SgdSchedule(batch_size, alpha)
    update_count = get_total_example_count(problem, settings) / batch_size
    default_const2 = max(MIN_DEFAULT_CONST2, update_count / DEFAULT_DECAY_FACTOR)
    const2 = settings.const2 or float(f"{default_const2:.1g}")
    return SgdSchedule(batch_size, settings.const1 or alpha * const2, const2)


def create_initial_run(problem: SgdProblem) -> SgdRunState:
    """Return the state at θ = 0."""
    theta = np.zeros(problem.X.shape[1])
    return SgdRunState(
        theta=theta,
        cost=problem.cost_at_zero,
        path=theta[None, problem.plotted_parameters],
        recent_thetas=theta[None],
        cumulative_costs=np.empty(0),
    )


def advance_run(
    problem: SgdProblem,
    schedule: SgdSchedule,
    run: SgdRunState,
    max_example_count: int,
    record_interval: int | None = None,
) -> Generator[None, None, SgdRunState]:
    """Return `run` after as many whole batches as fit in `max_example_count`. Yield at cancellation points.

    The last batch of an epoch may be short. `cumulative_costs` is extended only with a `record_interval`.
    """
    path_chunks: list[Array] = []
    cost_chunks = [run.cumulative_costs]
    while True:
        first_row = run.example_count % problem.m
        batch_size = min(schedule.batch_size, problem.m - first_row)
        row_budget = min(problem.m - first_row, max_example_count - run.example_count)
        update_count = min(
            row_budget // batch_size, CHUNK_UPDATE_COUNT, max(1, CHUNK_ROW_COUNT // batch_size)
        )
        if update_count <= 0:
            break
        rows = slice(first_row, first_row + update_count * batch_size)
        # A short batch gets a smaller α. Otherwise its examples would weigh more, and move the minimum.
        alphas = batch_size / schedule.batch_size * schedule.compute_alphas(run.update_count, update_count)
        thetas, cumulative_costs, seconds = yield from _apply_updates(problem, run, rows, alphas)
        if record_interval:
            first_index = record_interval - 1 - run.example_count % record_interval
            # The copy lets the entries that are not recorded be freed.
            cost_chunks.append(cumulative_costs[first_index::record_interval].copy())
        path_chunks.append(_subsample_path(thetas)[:, problem.plotted_parameters])
        run = run._replace(
            theta=thetas[-1],
            recent_thetas=np.vstack([run.recent_thetas, thetas])[-RECENT_THETA_COUNT:],
            total_example_cost=float(cumulative_costs[-1]),
            example_count=run.example_count + update_count * batch_size,
            update_count=run.update_count + update_count,
            seconds=run.seconds + seconds,
        )
    if not path_chunks:
        return run
    return run._replace(
        cost=float(problem.estimate_costs(run.theta[None])[0]),
        path=np.vstack([run.path, _subsample_path(np.vstack(path_chunks))]),
        cumulative_costs=np.concatenate(cost_chunks),
    )


def _subsample_path(points: Array) -> Array:
    """Return about `PATH_POINT_COUNT` evenly spaced rows of `points`, ending with the last."""
    stride = max(1, len(points) // PATH_POINT_COUNT)
    return points[::-stride][::-1]


def _apply_updates(
    problem: SgdProblem, run: SgdRunState, rows: slice, alphas: Array
) -> Generator[None, None, tuple[Array, Array, float]]:
    """Split `rows` into one batch for each of `alphas`, and apply their updates to `run.theta`.

    Return θ after each update, the cumulative cost after each example, and the seconds taken. More than
    `CHUNK_ROW_COUNT` rows must be one batch: its update is the weighted mean of its chunks' updates.
    """
    X = problem.X[rows]
    y = problem.y[rows]
    thetas = np.zeros((len(alphas), X.shape[1]))
    cumulative_costs = np.empty(len(y))
    total_cost = run.total_example_cost
    seconds = 0.0
    for chunk in iterate_chunks(len(y), CHUNK_ROW_COUNT):
        start_time = time.perf_counter()
        chunk_thetas, costs = run_sgd(X[chunk], y[chunk], run.theta, alphas, problem.is_logistic)
        seconds += time.perf_counter() - start_time
        thetas += len(costs) / len(y) * chunk_thetas
        cumulative_costs[chunk] = total_cost + costs.cumsum()
        total_cost = cumulative_costs[chunk][-1]
        yield None
    return thetas, cumulative_costs, seconds
