"""The base of the scenes that run six optimisers on one `CostFunction`."""

from collections.abc import Generator, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.messages import InputError, msg
from mlgui.contract import shared_settings
from mlgui.contract.capabilities import ComparisonRun
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import PlaybackOptions, Scene
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, SettingHint, ToggleSetting
from mlgui.contract.termination import (
    DIVERGED,
    DIVERGENCE_FACTOR,
    ITERATION_LIMIT,
    MAX_COST,
    MIN_DIVERGENCE_STEP_COUNT,
    RunStatus,
    Termination,
)
from mlgui.data.requirements import DataRequirements
from mlgui.engine.optimisation.lbfgs import iterate_lbfgs
from mlgui.engine.optimisation.newton import iterate_newton
from mlgui.engine.optimisation.objective import Iterate, evaluate_objective
from mlgui.engine.optimisation.update_rules import OptimiserState, UpdateRule
from mlgui.topics.debug.cost_function import CostFunction

UPDATE_RULES: Mapping[str, UpdateRule] = {  # of the solvers that use α
    "gradient": OptimiserState.apply_gradient_descent,
    "momentum": OptimiserState.apply_momentum,
    "rmsprop": OptimiserState.apply_rmsprop,
    "adam": OptimiserState.apply_adam,
}
SOLVERS = (*UPDATE_RULES, "newton", "lbfgs")
MAX_NEWTON_PARAMETER_COUNT = 60  # each step evaluates ∇J twice per parameter
MIN_CONVERGED_STEP_COUNT = 3  # consecutive steps with |ΔJ| < ε; momentum can leave J unchanged for one
MAX_FINAL_RISE_FRACTION = 1e-3  # of the scale of J; a run that ends further above its start has diverged
NOT_FINITE = Termination(RunStatus.DIVERGED, msg("Stopped: J is not a finite number"))


def uses_alpha(settings: OptimiserComparisonSettings) -> bool:
    return settings.solver in UPDATE_RULES


class OptimiserComparisonSettings(SceneSettings):
    solver = shared_settings.create_solver_setting(
        *SOLVERS, default="gradient", location=ControlLocation.MAIN
    )
    alpha = replace(shared_settings.ALPHA, visible_if=uses_alpha).with_auto_default()
    iterations = shared_settings.ITERATIONS
    compare_solvers = ToggleSetting(
        key="race",
        label=msg("Race the other solvers"),
        help=msg("Each runs from the same start, with an α that suits it."),
        default=True,
    )
    tolerance = shared_settings.TOLERANCE.with_auto_default()
    cost_axis = replace(shared_settings.COST_AXIS, default="log")


class SolverState(NamedTuple):
    iterate: Iterate
    optimiser_state: OptimiserState  # the moments of the update rule; empty for Newton and L-BFGS

    @staticmethod
    def from_iterate(iterate: Iterate) -> SolverState:
        return SolverState(iterate, OptimiserState(iterate.theta))


type OptimiserResult = RunResult[OptimiserComparisonSettings, CostFunction, SolverState]


class OptimiserComparisonScene[SettingsT: OptimiserComparisonSettings, PlotDataT](
    Scene[SettingsT, CostFunction, SolverState, PlotDataT]
):
    """Runs the selected solver, and then the others as comparisons. A subclass supplies the function."""

    data_requirements = DataRequirements(())
    result_keys = ("theta", "cost", "gradient_norm")
    playback = PlaybackOptions(initial_steps_per_second=5.0)

    def get_setting_hints(self, problem: CostFunction, settings: SettingsT) -> Mapping[str, SettingHint]:
        default_alpha = problem.get_default_alpha(settings.solver)
        decade = 10.0 ** np.ceil(np.log10(default_alpha))
        return {
            "alpha": SettingHint(slider_range=(decade / 1e4, 30 * decade), auto_value=default_alpha),
            "tolerance": SettingHint(auto_value=problem.default_tolerance),
        }

    def create_initial_state(
        self, problem: CostFunction, settings: SettingsT, previous: SolverState | None
    ) -> SolverState:
        """After a mid-run change only θ is kept, since the solver may be another."""
        iterate = previous.iterate._replace(memory=()) if previous else problem.initial_iterate
        return SolverState.from_iterate(iterate)

    def iterate_states(
        self, problem: CostFunction, settings: SettingsT, state: SolverState
    ) -> Iterator[SolverState]:
        if settings.solver == "lbfgs":
            yield from map(SolverState.from_iterate, iterate_lbfgs(problem.objective, state.iterate))
        elif settings.solver == "newton":
            yield from map(SolverState.from_iterate, _iterate_newton_if_small(problem, state.iterate))
        else:
            alpha = settings.alpha or problem.get_default_alpha(settings.solver)
            yield from _iterate_update_rule(problem, UPDATE_RULES[settings.solver], alpha, state)

    def apply_stopping_rule(
        self,
        problem: CostFunction,
        settings: SettingsT,
        initial_state: SolverState,
        later_states: Iterator[SolverState | None],
    ) -> Generator[SolverState | None, None, Termination]:
        """J may be 0 or negative, so divergence is measured against |J| + max |∂J/∂θⱼ| at the start."""
        tolerance = problem.get_tolerance(settings.tolerance)
        iterate = initial_state.iterate
        cost_scale = abs(iterate.cost) + float(np.abs(iterate.gradient).max())
        converged_step_count = 0
        for step in range(settings.iterations + 1):
            if not (np.isfinite(iterate.cost) and np.isfinite(iterate.gradient).all()):
                return NOT_FINITE
            max_cost = DIVERGENCE_FACTOR * cost_scale if step >= MIN_DIVERGENCE_STEP_COUNT else MAX_COST
            if iterate.cost > max_cost:
                return DIVERGED
            if converged_step_count == MIN_CONVERGED_STEP_COUNT:
                return Termination(RunStatus.CONVERGED, msg("Converged: |ΔJ| < {epsilon}", epsilon=tolerance))
            if step < settings.iterations and (state := next(later_states)):
                yield state
                is_within_tolerance = abs(state.iterate.cost - iterate.cost) < tolerance
                converged_step_count = converged_step_count + 1 if is_within_tolerance else 0
                iterate = state.iterate
        max_final_cost = initial_state.iterate.cost + MAX_FINAL_RISE_FRACTION * cost_scale
        return DIVERGED if iterate.cost > max_final_cost else ITERATION_LIMIT

    def get_step_metrics(self, state: SolverState) -> Mapping[str, float]:
        """`across` and `up` are the first and the last entry of θ."""
        theta = state.iterate.theta
        return {"cost": state.iterate.cost, "across": theta[0], "up": theta[-1]}

    def get_comparison_runs(self, result: OptimiserResult) -> tuple[ComparisonRun, ...]:
        if not result.settings.compare_solvers:
            return ()
        excluded_solvers = {result.settings.solver}
        if len(result.problem.theta0) > MAX_NEWTON_PARAMETER_COUNT:
            excluded_solvers.add("newton")
        return tuple(
            ComparisonRun(shared_settings.SOLVER_LABELS[solver], {"solver": solver, "alpha": None})
            for solver in SOLVERS
            if solver not in excluded_solvers
        )

    def compute_results(
        self, problem: CostFunction, settings: SettingsT, state: SolverState
    ) -> Mapping[str, Any]:
        return {
            "theta": state.iterate.theta,
            "cost": state.iterate.cost,
            "gradient_norm": np.linalg.norm(state.iterate.gradient),
        }


def _iterate_newton_if_small(function: CostFunction, iterate: Iterate) -> Iterator[Iterate]:
    if len(iterate.theta) > MAX_NEWTON_PARAMETER_COUNT:
        raise InputError(
            msg("Newton's method is limited to {limit} parameters here.", limit=MAX_NEWTON_PARAMETER_COUNT)
        )
    return iterate_newton(function.objective, function.estimate_hessian, iterate)


def _iterate_update_rule(
    function: CostFunction, update_rule: UpdateRule, alpha: float, state: SolverState
) -> Iterator[SolverState]:
    while True:
        optimiser_state = update_rule(state.optimiser_state, state.iterate.gradient, alpha)
        state = SolverState(evaluate_objective(function.objective, optimiser_state.theta), optimiser_state)
        yield state
