"""Convergence findings for any cost function. The reachable cost is estimated with L-BFGS."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.contract.finding import Finding, FindingCode
from mlgui.contract.termination import RunStatus, run_to_convergence
from mlgui.diagnosis.convergence import (
    TITLES,
    Fix,
    classify_convergence,
    describe_convergence,
    find_fix,
    is_cost_oscillating,
    make_convergence_finding,
)
from mlgui.engine.optimisation.lbfgs import iterate_lbfgs
from mlgui.engine.optimisation.objective import Iterate, evaluate_objective
from mlgui.topics.debug.cost_function import CostFunction, round_to_one_digit
from mlgui.topics.debug.optimiser_comparison import NOT_FINITE, OptimiserResult, uses_alpha

LBFGS_RELATIVE_TOLERANCE = 1e-14  # of |J| at the start
LBFGS_ITERATIONS = 500
MIN_LONG_RUN_ITERATIONS = 2000
# A run has reached the minimum if J − min J is within the first limit, and within one of the next two.
MAX_EXCESS_FRACTION = 2e-3  # of the decrease from the start to the minimum
MAX_RELATIVE_EXCESS = 0.01  # of |min J|
NEGLIGIBLE_EXCESS_FRACTION = 1e-4  # of the decrease, for a minimum near 0
UNDERFLOW_EXCESS = 1e-300
# A run is on a plateau if J falls by more than both limits from a point near its end.
PLATEAU_PERTURBATION = 1e-2  # the standard deviation of that point, as a fraction of the scale of θ
MIN_PLATEAU_DECREASE_FRACTION = 0.05  # of the decrease from the start
MIN_PLATEAU_DECREASE = 1e-9
MAX_ALPHA_RATIO = 1.7  # to the default α; gradient descent is unstable above about 2
MIN_OSCILLATION_STEP_COUNT = 2
CAUTIOUS_ALPHA_DIVISOR = 5  # of the default α


def diagnose_optimiser_run(result: OptimiserResult) -> list[Finding]:
    """Return why the run missed the local minimum that it was approaching, or stopped on a plateau."""
    if result.termination is NOT_FINITE and result.last_step == 0:
        advice = msg(
            "J or its gradient is not finite at the start. "
            "Look for log(0), a division by 0, or an overflow in exp."
        )
        return [Finding(FindingCode.NOT_FINITE, TITLES[FindingCode.NOT_FINITE], advice)]
    reachable_cost = _estimate_reachable_cost(result)
    if _has_reached_minimum(result, reachable_cost):
        return _diagnose_plateau(result)
    return [_explain_missed_minimum(result, reachable_cost)]


def _minimise_from(function: CostFunction, start: Iterate) -> float:
    """Return J at the local minimum that L-BFGS finds from `start`."""
    tolerance = LBFGS_RELATIVE_TOLERANCE * abs(function.initial_iterate.cost)
    iterates = iterate_lbfgs(function.objective, start)
    return run_to_convergence(start, iterates, tolerance, LBFGS_ITERATIONS).cost


def _estimate_reachable_cost(result: OptimiserResult) -> float:
    """Minimise from the end of the run, or from its start if it diverged."""
    if result.termination.status is RunStatus.DIVERGED:
        return _minimise_from(result.problem, result.problem.initial_iterate)
    return _minimise_from(result.problem, result.final_state.iterate._replace(memory=()))


def _has_reached_minimum(result: OptimiserResult, reachable_cost: float) -> bool:
    if result.termination.status is RunStatus.DIVERGED:
        return False
    decrease = result.problem.initial_iterate.cost - reachable_cost
    max_excess = min(
        MAX_EXCESS_FRACTION * decrease,
        max(MAX_RELATIVE_EXCESS * abs(reachable_cost), NEGLIGIBLE_EXCESS_FRACTION * decrease),
    )
    return result.final_state.iterate.cost - reachable_cost <= max_excess + UNDERFLOW_EXCESS


def _diagnose_plateau(result: OptimiserResult) -> list[Finding]:
    """Report a run that ended where ∇J ≈ 0, but J falls from a nearby point."""
    function = result.problem
    theta, cost, *_ = result.final_state.iterate
    noise: Array = np.random.default_rng(0).normal(size=len(theta))
    perturbed_theta = theta + PLATEAU_PERTURBATION * function.parameter_scale * noise
    try:
        nearby_cost = _minimise_from(function, evaluate_objective(function.objective, perturbed_theta))
    except InputError:  # the user's function may be undefined there
        return []
    total_decrease = function.initial_iterate.cost - nearby_cost
    if not cost - nearby_cost > max(MIN_PLATEAU_DECREASE_FRACTION * total_decrease, MIN_PLATEAU_DECREASE):
        return []
    advice = msg(
        "It stopped on a saddle or a flat, at J = {cost}. "
        "From just beside it, J falls to {best}: move the start.",
        cost=cost,
        best=nearby_cost,
    )
    return [Finding(FindingCode.PLATEAU, TITLES[FindingCode.PLATEAU], advice)]


def _explain_missed_minimum(result: OptimiserResult, reachable_cost: float) -> Finding:
    costs = result.get_series_since_last_event("cost")
    step_count = len(costs) - 1
    default_alpha = result.problem.get_default_alpha(result.settings.solver)
    alpha = result.settings.alpha or default_alpha
    # If J had risen before it became infinite, the fault is divergence.
    had_risen = step_count > 0 and costs[-2] > costs[0]
    if result.termination is NOT_FINITE and not had_risen:
        code = FindingCode.NOT_FINITE
        evidence = msg(
            "At step {steps}, α = {alpha} took θ to where J is not finite.", steps=step_count, alpha=alpha
        )
    else:
        is_alpha_too_large = is_cost_oscillating(costs) or (
            step_count >= MIN_OSCILLATION_STEP_COUNT and alpha > MAX_ALPHA_RATIO * default_alpha
        )
        code = classify_convergence(result.termination.status, is_alpha_too_large=is_alpha_too_large)
        evidence = describe_convergence(code, alpha, costs, reachable_cost)
    fix = _find_converging_fix(result)
    action = msg("Use the usual settings") if fix.keys() == {"tolerance"} else None
    return make_convergence_finding(code, evidence, fix, action)


def _find_converging_fix(result: OptimiserResult) -> Fix:
    """Return the first candidate that reaches a minimum, or else the last, which switches to L-BFGS."""

    def run_trial(fix: Fix) -> Fix | None:
        trial = result.rerun_with(fix | {"race": False})
        return fix if _has_reached_minimum(trial, _estimate_reachable_cost(trial)) else None

    candidates = _list_candidate_fixes(result)
    fix = find_fix(result.settings.to_dict(), candidates, run_trial)
    return fix or result.settings.select_changes(candidates[-1])


def _list_candidate_fixes(result: OptimiserResult) -> list[Fix]:
    """Return the changes to try, the smallest first. Each restores the default tolerance."""
    settings = result.settings
    long_run: Fix = {"iterations": max(MIN_LONG_RUN_ITERATIONS, settings.iterations)}
    lbfgs: Fix = {"solver": "lbfgs", "iterations": max(LBFGS_ITERATIONS, settings.iterations)}
    default_tolerance: Fix = {"tolerance": None}
    if not uses_alpha(settings):
        return [default_tolerance, default_tolerance | long_run, lbfgs | default_tolerance]
    default_alpha = result.problem.get_default_alpha(settings.solver)
    cautious_alpha = round_to_one_digit(default_alpha / CAUTIOUS_ALPHA_DIVISOR)
    return [
        default_tolerance,
        {"alpha": default_alpha, **default_tolerance},
        {"alpha": cautious_alpha, **default_tolerance},
        {"alpha": default_alpha, **default_tolerance, **long_run},
        lbfgs | default_tolerance,
    ]
