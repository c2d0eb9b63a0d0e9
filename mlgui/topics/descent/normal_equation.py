"""The normal equation against gradient descent: timed as n grows, and on data where XᵀX has no inverse."""

import time
from collections.abc import Generator, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.base.timing import estimate_total_seconds, make_log_spaced_sizes, measure_duration
from mlgui.contract import shared_settings
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, NumberSetting, SettingValues
from mlgui.data.builtin import generators
from mlgui.data.builtin.registry import REGRESSION_SOURCE_IDS
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.diagnosis.data_quality import diagnose_data
from mlgui.engine.linear_regression import LeastSquares, solve_normal_equation
from mlgui.engine.optimisation.gradient_descent import iterate_gradient_descent
from mlgui.engine.optimisation.objective import evaluate_objective
from mlgui.models.least_squares import LeastSquaresProblem
from mlgui.topics.descent.diagnosis import diagnose_singularity
from mlgui.topics.descent.results import (
    REGRESSION_RESULT_KEYS,
    build_regression_results,
    describe_dropped_features,
)

ALPHA = 0.5  # it suits every n: the generated features are independent, so J is well conditioned
NOISE = 0.3
TOLERANCE = 1e-6
MIN_ROW_COUNT = 100
ROWS_PER_FEATURE = 4


class NormalEquationSettings(SceneSettings):
    max_feature_count = NumberSetting(
        key="largest_n",
        symbol="n",
        label=msg("Time up to n"),
        help=msg("The most features to time. Each size is fresh generated data with m = 4n."),
        default=1000,
        slider_range=(10, 2000),
        limits=(1, 3000),
        is_logarithmic=True,
        is_integer=True,
    )
    drop_redundant = replace(shared_settings.DROP_REDUNDANT, location=ControlLocation.MAIN)
    scaling = shared_settings.SCALING

    @property
    def feature_counts(self) -> list[int]:
        """The values of n to time."""
        return make_log_spaced_sizes(2, self.max_feature_count)


class SolverTiming(NamedTuple):
    """Both solvers on one generated problem. The field names are keys in the `timings` result."""

    n: int
    normal_seconds: float
    descent_seconds: float
    descent_steps: int
    cost_ratio: float  # J of gradient descent over J of the normal equation


type SolverTimings = tuple[SolverTiming, ...]


def _choose_row_count(n: int) -> int:
    return max(MIN_ROW_COUNT, ROWS_PER_FEATURE * n)


def build_descent_values(n: int) -> SettingValues:
    """Return the settings with which the descent scene repeats the run timed at `n`, on the `plane` data."""
    return {
        "features": n,
        "size": _choose_row_count(n),
        "noise": NOISE,
        "scaling": "none",
        "alpha": ALPHA,
        "tolerance": TOLERANCE,
    }


def _time_solvers(n: int, seed: int) -> Generator[None, None, SolverTiming]:
    """Time both solvers on generated data with `n` features, with a cancellation point before each step."""
    m = _choose_row_count(n)
    *features, target = generators.generate_hyperplane(np.random.default_rng(seed), m, NOISE, n).columns
    X = np.array([np.ones(m), *(column.values for column in features)]).T
    objective = LeastSquares(X, target.values, m)
    optimum, normal_seconds = measure_duration(lambda: solve_normal_equation(X, target.values))
    iterate = evaluate_objective(objective, np.zeros(n + 1))
    iterates = iterate_gradient_descent(objective, iterate, ALPHA)
    step_seconds = []
    while True:
        yield None
        previous_cost = iterate.cost
        start_time = time.perf_counter()
        iterate = next(iterates)
        step_seconds.append(time.perf_counter() - start_time)
        if previous_cost - iterate.cost < TOLERANCE:
            return SolverTiming(
                n=n,
                normal_seconds=normal_seconds,
                descent_seconds=estimate_total_seconds(step_seconds),
                descent_steps=len(step_seconds),
                cost_ratio=iterate.cost / objective(optimum)[0],
            )


class NormalEquationScene(Scene[NormalEquationSettings, LeastSquaresProblem, SolverTimings, Array]):
    info = SceneInfo(
        title=msg("Normal equation"),
        question=msg("One step, or many?"),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.descent.normal_equation_view:NormalEquationView",
        timing_result_keys=("timings",),
    )
    settings_class = NormalEquationSettings
    data_requirements = DataRequirements(
        tuple(dict.fromkeys(("ames-units", "ames-few", *REGRESSION_SOURCE_IDS)))
    )
    result_keys = (*REGRESSION_RESULT_KEYS, "rank", "timings")

    def prepare_problem(self, dataset: Dataset, settings: NormalEquationSettings) -> LeastSquaresProblem:
        return LeastSquaresProblem.from_dataset(dataset, settings.scaling, settings.drop_redundant)

    def get_preparation_notes(self, problem: LeastSquaresProblem) -> tuple[Message, ...]:
        return describe_dropped_features(problem)

    def create_initial_state(
        self, problem: LeastSquaresProblem, settings: NormalEquationSettings, previous: SolverTimings | None
    ) -> SolverTimings:
        return ()

    def get_max_step_count(self, problem: LeastSquaresProblem, settings: NormalEquationSettings) -> int:
        return len(settings.feature_counts)

    def iterate_states(
        self, problem: LeastSquaresProblem, settings: NormalEquationSettings, state: SolverTimings
    ) -> Iterator[SolverTimings | None]:
        for n in settings.feature_counts[len(state) :]:
            timing = yield from _time_solvers(n, settings.seed)
            state = (*state, timing)
            yield state

    def compute_plot_data(
        self, problem: LeastSquaresProblem, settings: NormalEquationSettings, state: SolverTimings
    ) -> Array:
        """Return the non-zero eigenvalues of XᵀX, largest first."""
        return problem.curvatures * problem.objective.m

    def compute_results(
        self, problem: LeastSquaresProblem, settings: NormalEquationSettings, state: SolverTimings
    ) -> Mapping[str, Any]:
        return build_regression_results(problem, problem.optimum, problem.optimal_cost) | {
            "rank": len(problem.independent_columns),
            "timings": [timing._asdict() for timing in state],
        }

    def diagnose_run(
        self, result: RunResult[NormalEquationSettings, LeastSquaresProblem, SolverTimings]
    ) -> list[Finding]:
        findings = diagnose_data(result)
        if singular := diagnose_singularity(result.problem):
            return [*findings, singular]
        return findings
