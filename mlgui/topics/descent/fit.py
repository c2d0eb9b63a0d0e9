"""Gradient descent on linear regression, step by step."""

from collections.abc import Generator, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np

from mlgui.base.messages import Message, msg
from mlgui.contract.capabilities import ComparisonRun, ScriptSpec
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.settings import SettingHint, resolve_vector
from mlgui.contract.termination import RunStatus, Termination, iterate_until_converged
from mlgui.data.builtin.registry import REGRESSION_SOURCE_IDS
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.diagnosis.baseline import ModelErrors, complete_diagnosis
from mlgui.diagnosis.convergence import Fix
from mlgui.diagnosis.convex_convergence import ConvexRun, diagnose_convex_run
from mlgui.engine.optimisation.gradient_descent import iterate_gradient_descent
from mlgui.engine.optimisation.objective import Iterate, Objective, evaluate_objective
from mlgui.models.cost_surface import QuadraticSurface, select_plotted_parameters
from mlgui.models.least_squares import AMES_DEFAULTS, LeastSquaresProblem
from mlgui.topics.descent.diagnosis import diagnose_gradient, diagnose_singularity
from mlgui.topics.descent.results import (
    REGRESSION_RESULT_KEYS,
    build_regression_results,
    describe_dropped_features,
)
from mlgui.topics.descent.script import fit_linear_regression
from mlgui.topics.descent.settings import DescentSettings

COMPARISON_ALPHAS = (0.001, 0.01, 0.1, 1.0)
MIN_COMPARISON_ITERATIONS = 50  # above this, a comparison run is as long as the main run
# The step metrics that hold the θⱼ on the x and y axes of the contour plot.
X_METRIC = "across"
Y_METRIC = "up"

type DescentResult = RunResult[DescentSettings, LeastSquaresProblem, Iterate]


def _select_objective(problem: LeastSquaresProblem, settings: DescentSettings) -> Objective:
    return problem.objective.evaluate_with_x0_bug if settings.bug == "x0" else problem.objective


def _measure_errors(result: DescentResult) -> ModelErrors:
    """Return the mean squared errors, which are 2J."""
    results = result.compute_results()
    return ModelErrors(2 * results["cost"], 2 * results.get("test_cost", np.nan))


class DescentScene(Scene[DescentSettings, LeastSquaresProblem, Iterate, QuadraticSurface]):
    info = SceneInfo(
        title=msg("Descent"),
        question=msg("How big a step can you take?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.descent.fit_view:DescentView",
    )
    settings_class = DescentSettings
    data_requirements = DataRequirements(REGRESSION_SOURCE_IDS)
    dataset_defaults = AMES_DEFAULTS
    result_keys = (*REGRESSION_RESULT_KEYS, "alpha_fastest", "alpha_limit", "prediction", "test_cost")

    def prepare_problem(self, dataset: Dataset, settings: DescentSettings) -> LeastSquaresProblem:
        return LeastSquaresProblem.from_dataset(dataset, settings.scaling, settings.drop_redundant)

    def get_preparation_notes(self, problem: LeastSquaresProblem) -> tuple[Message, ...]:
        return describe_dropped_features(problem)

    def get_setting_hints(
        self, problem: LeastSquaresProblem, settings: DescentSettings
    ) -> Mapping[str, SettingHint]:
        return {
            **problem.hints,
            "example": SettingHint(auto_value=tuple(problem.dataset.feature_means.tolist())),
            "start": SettingHint(auto_value=(0.0,) * len(problem.optimum)),
        }

    def create_initial_state(
        self, problem: LeastSquaresProblem, settings: DescentSettings, previous: Iterate | None
    ) -> Iterate:
        if previous is None:
            theta = resolve_vector("start", settings.initial_theta, np.zeros_like(problem.optimum))
        else:
            theta = previous.theta
        return evaluate_objective(_select_objective(problem, settings), theta)

    def iterate_states(
        self, problem: LeastSquaresProblem, settings: DescentSettings, state: Iterate
    ) -> Iterator[Iterate]:
        if settings.uses_gradient_descent:
            return iterate_gradient_descent(_select_objective(problem, settings), state, settings.alpha)
        return repeat(evaluate_objective(problem.objective, problem.optimum))

    def apply_stopping_rule(
        self,
        problem: LeastSquaresProblem,
        settings: DescentSettings,
        initial_state: Iterate,
        later_states: Iterator[Iterate | None],
    ) -> Generator[Iterate | None, None, Termination]:
        if not settings.uses_gradient_descent:
            yield next(later_states)
            return Termination(RunStatus.CONVERGED, msg("Solved in one step"))
        tolerance = problem.get_tolerance(settings.tolerance)
        return (
            yield from iterate_until_converged(
                initial_state, later_states, settings.iterations, tolerance, problem.cost_at_zero
            )
        )

    def get_step_metrics(self, state: Iterate) -> Mapping[str, float]:
        x_index, y_index = select_plotted_parameters(len(state.theta))
        return {"cost": state.cost, X_METRIC: state.theta[x_index], Y_METRIC: state.theta[y_index]}

    def get_comparison_runs(self, result: DescentResult) -> tuple[ComparisonRun, ...]:
        settings = result.settings
        if not (settings.compare_alphas and settings.uses_gradient_descent):
            return ()
        iterations = min(settings.iterations, max(MIN_COMPARISON_ITERATIONS, result.last_step))
        return tuple(
            ComparisonRun(f"α = {alpha:g}", {"alpha": alpha, "iterations": iterations})
            for alpha in COMPARISON_ALPHAS
        )

    def compute_plot_data(
        self, problem: LeastSquaresProblem, settings: DescentSettings, state: Iterate
    ) -> QuadraticSurface:
        return problem.cost_surface

    def compute_results(
        self, problem: LeastSquaresProblem, settings: DescentSettings, state: Iterate
    ) -> Mapping[str, Any]:
        dataset = problem.dataset
        results = build_regression_results(problem, state.theta, state.cost)
        if settings.example is not None:
            example = resolve_vector("example", settings.example, dataset.feature_means)
            results["prediction"] = problem.predict(state.theta, example)
        if not dataset.training_mask.all():
            holdout_mask = ~dataset.training_mask
            errors = problem.predict(state.theta, dataset.X[holdout_mask]) - dataset.y[holdout_mask]
            results["test_cost"] = np.mean(errors**2) / 2
        return results | {
            "alpha_fastest": problem.curvature_bounds.optimal_alpha,
            "alpha_limit": problem.curvature_bounds.max_stable_alpha,
        }

    def build_script(self, result: DescentResult) -> ScriptSpec:
        problem = result.problem
        arguments = {
            "X": problem.dataset.X_train[:, problem.feature_indices],
            "y": problem.dataset.y_train,
            "scaling": result.settings.scaling,
            "initial_theta": result.get_state(0).theta,
            "segments": [
                (step_count, settings.solver, settings.alpha, settings.bug)
                for step_count, settings in result.get_segments()
            ],
        }
        return ScriptSpec(fit_linear_regression, arguments)

    def diagnose_run(self, result: DescentResult) -> list[Finding]:
        return complete_diagnosis(result, self._diagnose_optimisation(result), _measure_errors)

    def _diagnose_optimisation(self, result: DescentResult) -> list[Finding]:
        """Return a wrong gradient alone, or else the findings on convergence and on a singular XᵀX."""
        problem = result.problem
        settings = result.settings
        has_bug = settings.bug != "none" and settings.uses_gradient_descent
        if has_bug and (finding := diagnose_gradient(problem, _select_objective(problem, settings))):
            return [finding]
        findings = diagnose_convex_run(self._build_convex_run(result))
        singular = diagnose_singularity(problem)
        if singular is None:
            return findings
        if not singular.fix:
            return [*findings, singular]
        if not findings:
            return [replace(singular, fix=self._find_redundancy_fix(result))]
        needs_other_solver = findings[0].fix.keys() == {"solver"}
        return [singular, *findings] if needs_other_solver else [*findings, singular]

    def _build_convex_run(self, result: DescentResult) -> ConvexRun:
        problem = result.problem
        settings = result.settings
        get_scaled_problem = cache(problem.with_scaling)

        def iterate_with(fix: Fix) -> Iterator[Iterate]:
            trial_settings = settings.with_changes(fix)
            return self.iterate_from_start(get_scaled_problem(trial_settings.scaling), trial_settings)

        return ConvexRun(
            status=result.termination.status,
            costs=result.get_series_since_last_event("cost"),
            solver=settings.solver,
            scaling=settings.scaling,
            alpha=settings.alpha,
            iterations=settings.iterations,
            tolerance=problem.get_tolerance(settings.tolerance),
            get_cost_range=lambda _: (problem.optimal_cost, problem.optimal_cost + problem.max_excess_cost),
            get_curvature=lambda scaling: get_scaled_problem(scaling).curvature_bounds,
            iterate_with=iterate_with,
            fallback_solver="normal",
            is_quadratic=True,
        )

    def _find_redundancy_fix(self, result: DescentResult) -> Fix:
        """Return `drop_redundant`, with any other change that the run then needs to converge.

        Dropping features changes the curvature of J and the length of θ.
        """
        fix: Fix = {"drop_redundant": True}
        if result.settings.initial_theta:
            fix["start"] = None
        trial = result.rerun_with(fix)
        findings = [] if trial.problem.redundant_features else self._diagnose_optimisation(trial)
        return {**fix, **findings[0].fix} if findings else fix
