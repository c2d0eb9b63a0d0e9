"""Convergence findings for a convex cost, whose minimum and curvature are known."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import round_up
from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding, FindingCode
from mlgui.contract.termination import RunStatus
from mlgui.diagnosis.convergence import (
    Fix,
    classify_convergence,
    find_fix,
    limit_iterations,
    make_convergence_finding,
)
from mlgui.diagnosis.scaling import make_scaling_finding
from mlgui.engine.optimisation.curvature import CurvatureBounds
from mlgui.engine.optimisation.objective import Iterate

MAX_TRIAL_ITERATIONS = 2000  # of a trial of a fix, unless the run itself had more
ILL_CONDITIONED = 100 * MAX_TRIAL_ITERATIONS  # at this condition number no α brings θ to the minimum in time
MIN_CONDITION_GAIN = 3  # the factor by which standardising must lower the condition number to be offered
OSCILLATING_ALPHA_FRACTION = 0.9  # of the largest stable α
RISE_TOLERANCE = 1e-9  # the relative increase in J that is rounding


@dataclass(frozen=True, kw_only=True)
class ConvexRun:
    """A finished run on a convex cost. The three callables take or change the `scaling` option."""

    status: RunStatus
    costs: Array  # since the last mid-run change
    solver: str
    scaling: str
    alpha: float
    iterations: int
    tolerance: float
    get_cost_range: Callable[[str], tuple[float, float]]  # the minimum of J, and the most that is converged
    get_curvature: Callable[[str], CurvatureBounds]
    iterate_with: Callable[[Fix], Iterator[Iterate]]  # the iterates from step 0, with a fix applied
    fallback_solver: str  # one that needs no α
    is_quadratic: bool = False  # True: the curvature is exact. False: it is an upper bound.

    @property
    def curvature(self) -> CurvatureBounds:
        return self.get_curvature(self.scaling)

    @property
    def uses_alpha(self) -> bool:
        return self.solver == "gradient"


def diagnose_convex_run(run: ConvexRun) -> list[Finding]:
    """Return why `run` missed the minimum or oscillated on the way, with a fix that was tried."""
    if run.costs[-1] <= run.get_cost_range(run.scaling)[1]:
        return _diagnose_converged_run(run)
    is_alpha_too_large = run.uses_alpha and _is_alpha_too_large(run)
    fix = _find_converging_fix(run, _list_unscaled_candidates(run, is_alpha_too_large))
    if fix is not None:
        return [_explain_run(run, is_alpha_too_large, fix)]

    standardised = run.get_curvature("standard")
    fallback: Fix = {"solver": run.fallback_solver}
    if not run.curvature.condition_number > MIN_CONDITION_GAIN * standardised.condition_number:
        return [_explain_run(run, is_alpha_too_large, _find_converging_fix(run, [fallback]) or fallback)]

    scaled: Fix = {"scaling": "standard"}
    rate = {"alpha": standardised.recommended_alpha} if run.uses_alpha else {}
    fix = _find_converging_fix(run, [scaled | rate, scaled | fallback]) or scaled | fallback
    evidence = msg(
        "The bowl is {condition} times steeper one way than another, so no step size suits both. "
        "Standardised, it is {better} times.",
        condition=run.curvature.condition_number,
        better=standardised.condition_number,
    )
    return [make_scaling_finding(evidence, fix), _explain_run(run, is_alpha_too_large, fix)]


def _is_alpha_too_large(run: ConvexRun) -> bool:
    """Return whether J rose, or the error along the steepest direction alternates and decays slowly."""
    has_risen = not np.all(np.diff(run.costs) <= RISE_TOLERANCE * run.costs[:-1])
    return has_risen or (
        run.is_quadratic and run.alpha > OSCILLATING_ALPHA_FRACTION * run.curvature.max_stable_alpha
    )


def _diagnose_converged_run(run: ConvexRun) -> list[Finding]:
    """Report an α so close to the stability limit that a smaller one converges sooner."""
    if not (run.uses_alpha and run.is_quadratic):
        return []
    curvature = run.curvature
    max_alpha = max(OSCILLATING_ALPHA_FRACTION * curvature.max_stable_alpha, 1.01 * curvature.optimal_alpha)
    if not run.alpha > min(max_alpha, curvature.max_stable_alpha):
        return []
    fix = _find_converging_fix(run, [{"alpha": curvature.recommended_alpha}])
    return [_explain_run(run, True, fix)] if fix else []


def _list_unscaled_candidates(run: ConvexRun, is_alpha_too_large: bool) -> list[Fix]:
    """Return the changes to try under the run's own scaling, the smallest first."""
    if not run.uses_alpha:
        return [{}]
    curvature = run.curvature
    if (
        run.is_quadratic
        and curvature.condition_number > ILL_CONDITIONED
        and run.get_curvature("standard").condition_number < MAX_TRIAL_ITERATIONS
    ):
        return []  # some α may bring J near its minimum, but none brings θ there
    new_rate = {"alpha": curvature.recommended_alpha}
    is_alpha_suitable = not is_alpha_too_large and run.alpha >= curvature.recommended_alpha / 2
    return [{}, new_rate] if is_alpha_suitable else [new_rate]


def _find_converging_fix(run: ConvexRun, candidates: list[Fix]) -> Fix | None:
    values = {"solver": run.solver, "scaling": run.scaling, "alpha": run.alpha}
    return find_fix(values, candidates, partial(_run_trial, run), allow_empty=True)


def _run_trial(run: ConvexRun, changes: Fix) -> Fix | None:
    """Return `changes` with the `iterations` and `tolerance` that convergence needs; None if J rises."""
    target_cost = sum(run.get_cost_range(changes.get("scaling", run.scaling))) / 2
    previous_cost = math.inf
    min_decrease = math.inf
    iterates = islice(run.iterate_with(changes), 1 + max(MAX_TRIAL_ITERATIONS, run.iterations))
    for step, iterate in enumerate(iterates):
        if iterate.cost <= target_cost:
            fix = dict(changes)
            if step > run.iterations:
                fix["iterations"] = limit_iterations(math.ceil(round_up(step)))
            if min_decrease < 10 * run.tolerance:
                fix["tolerance"] = 10.0 ** math.floor(math.log10(min_decrease) - 1)
            return fix
        if not iterate.cost < previous_cost:
            return None
        min_decrease = min(min_decrease, previous_cost - iterate.cost)
        previous_cost = iterate.cost
    return None


def _explain_run(run: ConvexRun, is_alpha_too_large: bool, fix: Fix) -> Finding:
    # On a quadratic, any α above the limit diverges, even if the run ended before J showed it.
    is_unstable = is_alpha_too_large and run.is_quadratic and run.alpha > run.curvature.max_stable_alpha
    code = classify_convergence(
        RunStatus.DIVERGED if is_unstable else run.status, is_alpha_too_large=is_alpha_too_large
    )
    return make_convergence_finding(code, _describe_evidence(run, code), fix)


def _describe_evidence(run: ConvexRun, code: FindingCode) -> Message:
    facts: dict[str, Any] = {
        "alpha": run.alpha,
        "limit": run.curvature.max_stable_alpha,
        "share": run.alpha / run.curvature.max_stable_alpha,
        "best": run.get_cost_range(run.scaling)[0],
        "steps": len(run.costs) - 1,
        "first": run.costs[0],
        "cost": run.costs[-1],
    }
    match code:
        case FindingCode.DIVERGING:
            return msg(
                "α = {alpha} is above the largest stable rate ({limit}), so J went from {first} to {cost}.",
                **facts,
            )
        case FindingCode.OSCILLATING:
            return msg(
                "α = {alpha} is {share:.0%} of the largest stable rate ({limit}), "
                "so each step jumps to the opposite wall.",
                **facts,
            )
        case FindingCode.STOPPED_EARLY:
            return msg(
                "A step changed J by less than ε = {epsilon}, but only because the steps are small: "
                "J is {cost} and could be {best}.",
                epsilon=run.tolerance,
                **facts,
            )
    if run.uses_alpha and run.alpha < run.curvature.recommended_alpha / 2:
        return msg(
            "After {steps} steps J is {cost}, and it could be {best}. "
            "α = {alpha} is small: up to {limit} is stable.",
            **facts,
        )
    return msg("After {steps} steps J is {cost}, and it could be {best}.", **facts)
