"""The error and training time of logistic regression on all features, after PCA, and with regularisation."""

import time
from collections.abc import Generator, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.base.timing import estimate_total_seconds, measure_duration
from mlgui.contract import shared_settings
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, Invalidates, SettingHint
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements, require_training_classes
from mlgui.engine import one_vs_all
from mlgui.engine.logistic_regression import CrossEntropy
from mlgui.engine.optimisation.lbfgs import iterate_lbfgs
from mlgui.engine.optimisation.objective import evaluate_objective
from mlgui.engine.pca import compute_components
from mlgui.models.decision_regions import compute_accuracy
from mlgui.topics.pca.problem import PCAProblem
from mlgui.topics.pca.settings import COMPONENT_COUNT, make_component_count_hint

METHODS = ("raw", "pca", "regularised")  # in the order of training; they are keys in the results
DEFAULT_VARIANCE_FRACTION = 0.9  # that the automatic k retains
COST_TOLERANCE = 1e-7  # training stops when an iteration lowers J by less than this


class ClassifierComparisonSettings(SceneSettings):
    k = replace(COMPONENT_COUNT, is_logarithmic=True, invalidates=Invalidates.FIT).with_auto_default()
    lam = replace(shared_settings.LAMBDA, default=3.0)
    iterations = replace(shared_settings.ITERATIONS, default=100, slider_range=(10, 300))
    scaling = replace(shared_settings.SCALING, location=ControlLocation.MORE)
    holdout = replace(shared_settings.HOLDOUT, slider_range=(0.1, 0.9), limits=(0, 0.9))


class MethodResult(NamedTuple):
    """The errors are fractions of misclassified rows."""

    method: str
    train_error: float
    validation_error: float
    seconds: float


type MethodResults = tuple[MethodResult, ...]  # of the `METHODS` that have finished


def get_component_count(problem: PCAProblem, settings: ClassifierComparisonSettings) -> int:
    """Return the setting k, or else the smallest k that retains `DEFAULT_VARIANCE_FRACTION`."""
    return settings.k or problem.find_min_component_count(DEFAULT_VARIANCE_FRACTION)


class ClassifierComparisonScene(Scene[ClassifierComparisonSettings, PCAProblem, MethodResults]):
    info = SceneInfo(
        title=msg("Advice"),
        question=msg("Is PCA a cure for overfitting?"),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.pca.classifier_comparison_view:ClassifierComparisonView",
        timing_result_keys=("seconds",),
    )
    settings_class = ClassifierComparisonSettings
    data_requirements = DataRequirements(("digits", "cancer"), is_classification=True)
    result_keys = ("variance_retained", "train_error", "validation_error", "seconds")
    dataset_defaults = {"digits": {"scaling": "none"}}

    def prepare_problem(self, dataset: Dataset, settings: ClassifierComparisonSettings) -> PCAProblem:
        require_training_classes(dataset)
        if dataset.training_mask.all():
            raise InputError(msg("This scene needs validation rows. Raise holdout, or add examples."))
        return PCAProblem.from_dataset(dataset, settings.scaling)

    def get_setting_hints(
        self, problem: PCAProblem, settings: ClassifierComparisonSettings
    ) -> Mapping[str, SettingHint]:
        default_k = problem.find_min_component_count(DEFAULT_VARIANCE_FRACTION)
        return {"k": make_component_count_hint(problem, default_k)}

    def get_max_step_count(self, problem: PCAProblem, settings: ClassifierComparisonSettings) -> int:
        return len(METHODS)

    def create_initial_state(
        self, problem: PCAProblem, settings: ClassifierComparisonSettings, previous: MethodResults | None
    ) -> MethodResults:
        problem.check_component_count(get_component_count(problem, settings))
        return ()

    def iterate_states(
        self, problem: PCAProblem, settings: ClassifierComparisonSettings, state: MethodResults
    ) -> Iterator[MethodResults | None]:
        for method in METHODS[len(state) :]:
            method_result = yield from _evaluate_method(problem, settings, method)
            state = (*state, method_result)
            yield state

    def compute_results(
        self, problem: PCAProblem, settings: ClassifierComparisonSettings, state: MethodResults
    ) -> Mapping[str, Any]:
        return {
            "variance_retained": problem.get_variance_retained(get_component_count(problem, settings)),
            "train_error": {result.method: result.train_error for result in state},
            "validation_error": {result.method: result.validation_error for result in state},
            "seconds": {result.method: result.seconds for result in state},
        }


def _evaluate_method(
    problem: PCAProblem, settings: ClassifierComparisonSettings, method: str
) -> Generator[None, None, MethodResult]:
    """Train and score a one-vs-all classifier by one of `METHODS`. Each yield is a cancellation point."""
    dataset = problem.dataset
    classes = require_training_classes(dataset)
    is_validation = ~dataset.training_mask
    X_train = problem.X
    X_validation = problem.scaler.scale_features(dataset.X[is_validation])
    pca_seconds = 0.0
    if method == "pca":  # fitted again, on the training rows only, so that its time is counted
        components, pca_seconds = measure_duration(lambda: compute_components(problem.X))
        k = get_component_count(problem, settings)
        X_train = components.project(X_train, k)
        X_validation = components.project(X_validation, k)

    Y = one_vs_all.encode_targets(dataset.y_train, classes)
    lam = settings.lam if method == "regularised" else 0.0
    objective = CrossEntropy(_add_bias_column(X_train), Y, lam)
    initial_theta = np.zeros(len(Y) * (X_train.shape[1] + 1))
    theta, training_seconds = yield from _minimise_cost(objective, initial_theta, settings.iterations)

    validation_scores = theta.reshape(len(Y), -1) @ _add_bias_column(X_validation).T
    return MethodResult(
        method=method,
        train_error=1 - compute_accuracy(objective.compute_scores(theta), classes, dataset.y_train),
        validation_error=1 - compute_accuracy(validation_scores, classes, dataset.y[is_validation]),
        seconds=pca_seconds + training_seconds,
    )


def _minimise_cost(
    objective: CrossEntropy, initial_theta: Array, max_iterations: int
) -> Generator[None, None, tuple[Array, float]]:
    """Run L-BFGS, yielding before each iteration. Return θ, and the seconds spent outside the yields."""
    iterate = evaluate_objective(objective, initial_theta)
    later_iterates = iterate_lbfgs(objective, iterate)
    durations = [0.0]  # so that the median exists if `max_iterations` is 0
    for _ in range(max_iterations):
        yield None
        previous_cost = iterate.cost
        start_time = time.perf_counter()
        iterate = next(later_iterates)
        durations.append(time.perf_counter() - start_time)
        if previous_cost - iterate.cost < COST_TOLERANCE:
            break
    return iterate.theta, estimate_total_seconds(durations)


def _add_bias_column(X: Array) -> Array:
    """Return X (m, n) with x₀ = 1 in column 0: (m, n + 1)."""
    return np.column_stack([np.ones(len(X)), X])
