"""The findings on a logistic regression: separable classes, convergence, bias and variance, the threshold."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.contract.finding import Finding, FindingCode
from mlgui.contract.run_result import RunResult
from mlgui.contract.settings import SettingValues
from mlgui.data.dataset import Dataset
from mlgui.diagnosis.bias_variance import explain_comparison
from mlgui.diagnosis.convergence import Fix
from mlgui.diagnosis.convex_convergence import ConvexRun, diagnose_convex_run
from mlgui.diagnosis.cross_validation import find_better_model
from mlgui.diagnosis.threshold import diagnose_threshold
from mlgui.engine import one_vs_all
from mlgui.engine.features import polynomial
from mlgui.engine.logistic_regression import sigmoid
from mlgui.engine.optimisation.objective import Iterate
from mlgui.models.logistic_fit import MAX_NEWTON_FEATURES
from mlgui.topics.logistic.problem import LogisticProblem
from mlgui.topics.logistic.settings import LogisticSettings

CANDIDATE_LAMBDAS = (10.0, 1.0, 0.01)  # at the run's own degree
CANDIDATE_MODELS = (  # (degree, λ), from simple to flexible
    (1, 1.0),
    (2, 1.0),
    (3, 1.0),
    (2, 0.01),
    (4, 1.0),
    (3, 0.01),
    (5, 0.01),
    (7, 0.001),
    (9, 0.001),
)
REFERENCE_TOLERANCE = 1e-8  # of the minimum that the run is compared with
VALIDATION_TOLERANCE = 1e-4  # of each fit in cross-validation
# A run has converged if J <= MAX_COST_RATIO × min J + MAX_EXCESS_COST.
MAX_COST_RATIO = 1.01
MAX_EXCESS_COST = 1e-6
MIN_F1_GAIN = 0.1  # the threshold is judged on the training rows, where a smaller gain may be chance

type LogisticResult = RunResult[LogisticSettings, LogisticProblem, Iterate]
type IterateFromStart = Callable[[LogisticProblem, LogisticSettings], Iterator[Iterate]]


def diagnose_model(result: LogisticResult, iterate_from_start: IterateFromStart) -> list[Finding]:
    """Return the findings on optimisation and generalisation or, if there are none, on the threshold."""
    findings = _diagnose_optimisation(result, iterate_from_start)
    findings += _diagnose_generalisation(result.problem.dataset, result.settings)
    return findings or _diagnose_threshold(result)


def _diagnose_optimisation(result: LogisticResult, iterate_from_start: IterateFromStart) -> list[Finding]:
    problem = result.problem
    settings = result.settings

    @cache
    def get_scaled_problem(scaling: str) -> LogisticProblem:
        if scaling == settings.scaling:
            return problem
        return LogisticProblem.from_dataset(problem.dataset, problem.degree, scaling)

    @cache
    def find_minimum(scaling: str) -> Iterate:
        """Scaling changes what λ penalises, so each scaling has its own minimum."""
        return get_scaled_problem(scaling).find_minimum(settings.lam, REFERENCE_TOLERANCE)

    def get_cost_range(scaling: str) -> tuple[float, float]:
        min_cost = find_minimum(scaling).cost
        return min_cost, MAX_COST_RATIO * min_cost + MAX_EXCESS_COST

    def iterate_with(fix: Fix) -> Iterator[Iterate]:
        trial_settings = settings.with_changes(fix)
        return iterate_from_start(get_scaled_problem(trial_settings.scaling), trial_settings)

    if settings.lam == 0 and (
        finding := _diagnose_separability(result, find_minimum(settings.scaling).theta)
    ):
        return [finding]
    run = ConvexRun(
        status=result.termination.status,
        costs=result.get_series_since_last_event("cost"),
        solver=settings.solver,
        scaling=settings.scaling,
        alpha=settings.alpha,
        iterations=settings.iterations,
        tolerance=settings.tolerance,
        get_cost_range=get_cost_range,
        get_curvature=lambda scaling: get_scaled_problem(scaling).compute_curvature_bounds(settings.lam),
        iterate_with=iterate_with,
        fallback_solver=problem.fallback_solver,
    )
    return diagnose_convex_run(run)


def _diagnose_separability(result: LogisticResult, reference_theta: Array) -> Finding | None:
    """Return a finding if one classifier of `reference_theta` is correct on every training row."""
    problem = result.problem
    margins = problem.compute_training_scores(reference_theta) * (2 * problem.Y - 1)
    separable_classes = one_vs_all.get_positive_classes(problem.labels)[(margins > 0).all(axis=1)]
    if not len(separable_classes):
        return None
    message = msg(
        "A boundary splits “{name}” from the other training rows perfectly, so a longer θ always "
        "lowers J: ‖θ‖ is {length} and would grow without end.",
        name=problem.dataset.get_class_label(separable_classes[0]),
        length=float(np.linalg.norm(result.final_state.theta)),
    )
    return Finding(
        FindingCode.SEPARABLE, msg("there is no minimum"), message, {"lambda": 1.0}, msg("Use λ = 1")
    )


def _diagnose_generalisation(dataset: Dataset, settings: LogisticSettings) -> list[Finding]:
    """Return a finding if cross-validation prefers another scaling, λ or degree."""

    def predict_classes(changes: SettingValues, training_rows: Array, rows: Array) -> Array:
        trial = settings.with_changes(changes)
        problem = LogisticProblem.from_dataset(
            dataset.select_rows(training_rows), trial.degree, trial.scaling
        )
        theta = problem.find_minimum(trial.lam, VALIDATION_TOLERANCE).theta
        return one_vs_all.predict_classes(problem.compute_scores(theta, dataset.X[rows]), problem.labels)

    candidates = _list_candidates(settings, len(dataset.feature_names))
    comparison = find_better_model(dataset, settings.seed, predict_classes, candidates)
    if comparison is None:
        return []
    better = settings.with_changes(comparison.better.changes)
    action = msg("Use degree {degree}, λ = {lam}", degree=better.degree, lam=better.lam)
    return [explain_comparison(comparison, settings, action)]


def _list_candidates(settings: LogisticSettings, feature_count: int) -> list[SettingValues]:
    """Return the changes to cross-validate, without degrees that have too many terms to fit quickly."""
    candidates: list[SettingValues] = []
    if settings.scaling != "standard":
        candidates.append({"scaling": "standard"})
    candidates += [{"lambda": lam} for lam in CANDIDATE_LAMBDAS if lam != settings.lam]
    candidates += [
        {"degree": degree, "lambda": lam, "scaling": "standard"}
        for degree, lam in CANDIDATE_MODELS
        if degree == 1 or polynomial.count_terms(feature_count, degree) < MAX_NEWTON_FEATURES / 2
    ]
    return candidates


def _diagnose_threshold(result: LogisticResult) -> list[Finding]:
    """Return the findings on a binary threshold. At the default, only skewed classes are reported."""
    problem = result.problem
    settings = result.settings
    if not problem.is_binary:
        return []
    h = sigmoid(problem.compute_training_scores(result.final_state.theta)[0])
    rows_text = msg("its own training rows")
    findings = diagnose_threshold(h, problem.Y[0] == 1, settings.threshold, rows_text, MIN_F1_GAIN)
    if settings.has_custom_threshold:
        return findings
    return [finding for finding in findings if finding.code is FindingCode.SKEWED_CLASSES]
