"""Logistic regression step by step, with the other solvers as comparison runs."""

import math
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.contract.capabilities import ComparisonRun, ScriptSpec
from mlgui.contract.finding import Finding
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.settings import SettingHint
from mlgui.contract.shared_settings import SOLVER_LABELS
from mlgui.contract.termination import Termination, iterate_until_converged
from mlgui.data.builtin.registry import CLASSIFICATION_SOURCE_IDS
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.diagnosis.baseline import ModelErrors, complete_diagnosis
from mlgui.engine.features import polynomial
from mlgui.engine.optimisation.objective import Iterate, evaluate_objective
from mlgui.models.decision_regions import (
    DecisionRegions,
    FeaturePlane,
    build_classifier_hints,
    compute_accuracy,
    compute_decision_regions,
    get_shown_classifier,
)
from mlgui.models.power_centre import describe_power_centre
from mlgui.topics.logistic.diagnosis import LogisticResult, diagnose_model
from mlgui.topics.logistic.problem import LogisticProblem
from mlgui.topics.logistic.script import fit_logistic_regression
from mlgui.topics.logistic.settings import SOLVERS, LogisticSettings

MIN_COMPARISON_ITERATIONS = 30  # above this, a comparison run is as long as the main run
GRID_SIZE = 160
ALPHA_SLIDER_FACTOR = 10  # the curvature is an upper bound, so a larger α is often stable
REGULARISING_LAMBDAS = (10.0, 100.0, 1000.0)  # tried against overfitting


class Accuracies(NamedTuple):
    train: float
    test: float | None  # None if no rows are held out


@dataclass(frozen=True, eq=False)
class LogisticPlotData:
    regions: DecisionRegions
    classifier_index: int | None  # the classifier that is shown alone, if any
    training_scores: Array  # z (K, m)
    accuracies: Accuracies


def _compute_accuracies(
    problem: LogisticProblem, theta: Array, training_scores: Array, score_threshold: float
) -> Accuracies:
    dataset = problem.dataset
    train = compute_accuracy(training_scores, problem.labels, dataset.y_train, score_threshold)
    holdout_y = dataset.y[~dataset.training_mask]
    if not len(holdout_y):
        return Accuracies(train, None)
    holdout_scores = problem.compute_holdout_scores(theta)
    return Accuracies(train, compute_accuracy(holdout_scores, problem.labels, holdout_y, score_threshold))


def _compute_regions(
    problem: LogisticProblem, settings: LogisticSettings, theta: Array, classifier_index: int | None
) -> DecisionRegions:
    """Return the decision regions in the plotted plane, with the other features at their means."""
    dataset = problem.dataset
    plane = FeaturePlane.from_settings(dataset, settings)
    grid = plane.make_grid(dataset, GRID_SIZE)
    coefficients = polynomial.slice_coefficients(
        problem.scaler.to_data_units(problem.reshape_theta(theta)),
        problem.degree,
        plane.x_index,
        plane.y_index,
        dataset.feature_means - problem.centre,
    )
    centre = np.append(problem.centre, 0)  # with one feature, the y axis is the class
    scores = polynomial.evaluate_on_grid(
        coefficients, grid.u - centre[plane.x_index], grid.v - centre[plane.y_index]
    )
    score_threshold = settings.score_threshold if problem.is_binary else 0.0
    return compute_decision_regions(plane, grid, scores, problem.labels, classifier_index, score_threshold)


class LogisticScene(Scene[LogisticSettings, LogisticProblem, Iterate, LogisticPlotData]):
    info = SceneInfo(
        title=msg("Boundary"),
        question=msg("How much should the boundary bend?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.logistic.fit_view:LogisticView",
    )
    settings_class = LogisticSettings
    data_requirements = DataRequirements(CLASSIFICATION_SOURCE_IDS, is_classification=True)
    dataset_defaults = {
        "microchips": {"degree": 4},
        "moons": {"degree": 5, "lambda": 0.1},
        "circles": {"degree": 2},
        "xor": {"degree": 2},
        "spirals": {"degree": 7, "lambda": 0.001, "solver": "newton"},
        "iris": {"degree": 2, "plot_x": "petal_length", "plot_y": "petal_width"},
        "cancer": {"plot_x": "worst_radius", "plot_y": "worst_texture"},
    }
    result_keys = ("cost", "train_accuracy", "test_accuracy", "theta", "theta_scaled", "centre", "classes")

    def prepare_problem(self, dataset: Dataset, settings: LogisticSettings) -> LogisticProblem:
        return LogisticProblem.from_dataset(dataset, settings.degree, settings.scaling)

    def get_preparation_notes(self, problem: LogisticProblem) -> tuple[Message, ...]:
        return describe_power_centre(problem.dataset, problem.centre)

    def get_setting_hints(
        self, problem: LogisticProblem, settings: LogisticSettings
    ) -> Mapping[str, SettingHint]:
        curvature = problem.compute_curvature_bounds(settings.lam)
        min_alpha, max_alpha = curvature.alpha_slider_range
        return build_classifier_hints(problem.dataset, problem.labels) | {
            "alpha": SettingHint(
                slider_range=(min_alpha * ALPHA_SLIDER_FACTOR, max_alpha * ALPHA_SLIDER_FACTOR),
                marks=((curvature.max_stable_alpha, msg("always safe below")),),
            ),
            "threshold": SettingHint(is_hidden=not problem.is_binary),
        }

    def create_initial_state(
        self, problem: LogisticProblem, settings: LogisticSettings, previous: Iterate | None
    ) -> Iterate:
        theta = problem.initial_theta if previous is None else previous.theta
        return evaluate_objective(problem.create_objective(settings.lam), theta)

    def iterate_states(
        self, problem: LogisticProblem, settings: LogisticSettings, state: Iterate
    ) -> Iterator[Iterate]:
        return problem.iterate_solver(settings.solver, settings.lam, settings.alpha, state)

    def apply_stopping_rule(
        self,
        problem: LogisticProblem,
        settings: LogisticSettings,
        initial_state: Iterate,
        later_states: Iterator[Iterate | None],
    ) -> Generator[Iterate | None, None, Termination]:
        cost_at_zero = problem.classifier_count * math.log(2)
        return iterate_until_converged(
            initial_state, later_states, settings.iterations, settings.tolerance, cost_at_zero
        )

    def get_step_metrics(self, state: Iterate) -> Mapping[str, float]:
        return {"cost": state.cost}

    def get_comparison_runs(self, result: LogisticResult) -> tuple[ComparisonRun, ...]:
        settings = result.settings
        if not settings.compare_solvers:
            return ()
        iterations = min(settings.iterations, max(MIN_COMPARISON_ITERATIONS, result.last_step))
        is_newton_practical = result.problem.fallback_solver == "newton"
        return tuple(
            ComparisonRun(SOLVER_LABELS[solver], {"solver": solver, "iterations": iterations})
            for solver in SOLVERS
            if solver != settings.solver and (solver != "newton" or is_newton_practical)
        )

    def compute_plot_data(
        self, problem: LogisticProblem, settings: LogisticSettings, state: Iterate
    ) -> LogisticPlotData:
        classifier_index = get_shown_classifier(problem.dataset, problem.labels, settings)
        scores = problem.compute_training_scores(state.theta)
        return LogisticPlotData(
            regions=_compute_regions(problem, settings, state.theta, classifier_index),
            classifier_index=classifier_index,
            training_scores=scores,
            accuracies=_compute_accuracies(problem, state.theta, scores, settings.score_threshold),
        )

    def compute_results(
        self, problem: LogisticProblem, settings: LogisticSettings, state: Iterate
    ) -> Mapping[str, Any]:
        scores = problem.compute_training_scores(state.theta)
        accuracies = _compute_accuracies(problem, state.theta, scores, settings.score_threshold)
        theta = state.theta if problem.is_binary else problem.reshape_theta(state.theta)
        return {
            "cost": state.cost,
            "train_accuracy": accuracies.train,
            "test_accuracy": accuracies.test,
            "theta": problem.scaler.to_data_units(theta),
            "theta_scaled": theta,
            "centre": problem.centre,
            "classes": np.array(problem.dataset.class_names)[problem.labels],
        }

    def build_script(self, result: LogisticResult) -> ScriptSpec:
        dataset = result.problem.dataset
        arguments = {
            "X": dataset.X - result.problem.centre,
            "y": dataset.y,
            "training_mask": dataset.training_mask,
            "score_threshold": result.settings.score_threshold,
            "degree": result.settings.degree,
            "scaling": result.settings.scaling,
            "segments": [
                (step_count, settings.solver, settings.alpha, settings.lam)
                for step_count, settings in result.get_segments()
            ],
        }
        return ScriptSpec(fit_logistic_regression, arguments)

    def diagnose_run(self, result: LogisticResult) -> list[Finding]:
        settings = result.settings
        return complete_diagnosis(
            result,
            diagnose_model(result, self.iterate_from_start),
            ModelErrors.from_accuracies,
            regularisers=[{"lambda": lam} for lam in REGULARISING_LAMBDAS if lam > settings.lam],
            has_custom_threshold=settings.has_custom_threshold,
        )
