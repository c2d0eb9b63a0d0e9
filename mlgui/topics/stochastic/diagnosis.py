"""Finds why the run with the selected batch size did not end near the minimum. Each fix is tested first."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from mlgui.base.cancellation import exhaust_generator
from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding, FindingCode
from mlgui.contract.termination import RunStatus
from mlgui.diagnosis.convergence import (
    TITLES,
    Fix,
    classify_convergence,
    describe_fix,
    find_fix,
    make_convergence_finding,
)
from mlgui.diagnosis.scaling import make_scaling_finding
from mlgui.topics.stochastic import sgd_runs
from mlgui.topics.stochastic.batch_size_settings import BatchSizeSettings
from mlgui.topics.stochastic.problem import SgdProblem
from mlgui.topics.stochastic.sgd_runs import SgdRunState

# J may exceed its minimum by a fraction of that minimum, plus a fraction of the decrease from θ = 0.
MIN_COST_FRACTION = 0.04
LINEAR_DECREASE_FRACTION = 1e-3
LOGISTIC_DECREASE_FRACTION = 0.03
MAX_AVERAGED_UPDATE_COUNT = 30
MAX_ALPHA_RATIO = 1.5  # to the default α; above it, α counts as too large
EPOCH_FACTORS = (4, 20, 100, 1000)  # by which candidate fixes multiply the number of epochs
MAX_TRIAL_UPDATE_COUNT = 300_000  # of such a candidate


def diagnose_descent(
    problem: SgdProblem, settings: BatchSizeSettings, status: RunStatus, run: SgdRunState
) -> list[Finding]:
    """Return the findings on `run`, the final state of the selected variant."""
    if _is_near_minimum(problem, run):
        return []
    fix = _find_descent_fix(problem, settings, status) or {}
    findings = []
    if "shuffle" in fix:
        evidence = msg(
            "The rows are in order, so θ follows whichever came last: J is {cost}, and could be {best}.",
            cost=run.cost,
            best=problem.min_cost,
        )
        findings.append(
            Finding(FindingCode.UNSHUFFLED, msg("the data is not shuffled"), evidence, fix, msg("Shuffle it"))
        )
    if "scaling" in fix:
        evidence = msg(
            "The bowl is {times} times steeper one way than another, so no α suits both.",
            times=problem.curvature_bounds.condition_number,
        )
        findings.append(make_scaling_finding(evidence, fix))
    return findings or [_make_alpha_finding(problem, settings, status, run, fix)]


def _is_near_minimum(problem: SgdProblem, run: SgdRunState) -> bool:
    """Test the final J, and also its mean over the last 5% of updates, since one may be low by chance."""
    averaged_count = max(1, min(MAX_AVERAGED_UPDATE_COUNT, run.update_count // 20))
    costs = problem.estimate_costs(run.recent_thetas[-averaged_count:])
    decrease_fraction = LOGISTIC_DECREASE_FRACTION if problem.is_logistic else LINEAR_DECREASE_FRACTION
    max_decrease = problem.cost_at_zero - problem.min_cost
    tolerance = MIN_COST_FRACTION * problem.min_cost + decrease_fraction * max_decrease
    return bool(max(costs.mean(), costs[-1]) - problem.min_cost <= tolerance)


def _iterate_candidates(problem: SgdProblem, settings: BatchSizeSettings, status: RunStatus) -> Iterator[Fix]:
    """Yield candidate fixes, from the smallest change to the largest."""
    batch_size = sgd_runs.create_schedule(problem, settings).batch_size
    decreasing_alpha: Fix = {"schedule": "decreasing", "const1": None, "const2": None}

    fix: Fix = {"shuffle": batch_size < problem.m or settings.shuffles_rows}
    yield fix
    fix = fix | {"tolerance": 0.0}
    yield fix
    if settings.schedule == "constant" and status is not RunStatus.DIVERGED:
        yield fix | decreasing_alpha
    fix = fix | {"alpha": problem.compute_default_alpha(batch_size), "schedule": "constant"}
    yield fix
    if settings.scaling != "standard":
        fix = fix | {"scaling": "standard", "alpha": None}
        yield fix
    for factor in EPOCH_FACTORS:
        epoch_count = factor * max(1, sgd_runs.get_epoch_count(problem, settings))
        if epoch_count * problem.m / batch_size <= MAX_TRIAL_UPDATE_COUNT:
            yield fix | {"iterations": epoch_count}
            yield fix | {"iterations": epoch_count, "alpha": None} | decreasing_alpha


def _find_descent_fix(problem: SgdProblem, settings: BatchSizeSettings, status: RunStatus) -> Fix | None:
    """Return the first candidate that ends near the minimum. A trial runs only the selected variant."""

    @cache
    def prepare_problem(shuffles_rows: bool, scaling: str) -> SgdProblem:
        changes = settings.select_changes({"shuffle": shuffles_rows, "scaling": scaling})
        return (
            SgdProblem.from_dataset(problem.dataset, settings.with_changes(changes)) if changes else problem
        )

    def run_trial(fix: Fix) -> Fix | None:
        trial_settings = settings.with_changes(fix)
        if trial_settings.tolerance:  # the real run could stop early, which a trial does not check
            return None
        trial_problem = prepare_problem(trial_settings.shuffles_rows, trial_settings.scaling)
        steps = sgd_runs.advance_run(
            trial_problem,
            sgd_runs.create_schedule(trial_problem, trial_settings),
            sgd_runs.create_initial_run(trial_problem),
            sgd_runs.get_total_example_count(trial_problem, trial_settings),
        )
        return fix if _is_near_minimum(trial_problem, exhaust_generator(steps)) else None

    return find_fix(settings.to_dict(), _iterate_candidates(problem, settings, status), run_trial)


def _make_alpha_finding(
    problem: SgdProblem, settings: BatchSizeSettings, status: RunStatus, run: SgdRunState, fix: Fix
) -> Finding:
    """Return the finding on a run whose `fix` changes only α, its schedule or the stopping rule."""
    schedule = sgd_runs.create_schedule(problem, settings)
    alpha = schedule.compute_alpha(run.update_count)
    needs_decreasing_alpha = fix.get("schedule") == "decreasing"
    max_alpha = MAX_ALPHA_RATIO * problem.compute_default_alpha(schedule.batch_size)
    code = classify_convergence(
        status,
        is_alpha_too_large=alpha > max_alpha or needs_decreasing_alpha,
        is_stochastic=schedule.batch_size < problem.m,
    )
    evidence = _describe_evidence(code, alpha, schedule.batch_size, run, problem.min_cost)
    if code is FindingCode.NOISY:
        action = msg("Let α fall") if needs_decreasing_alpha else describe_fix(fix)
        return Finding(code, TITLES[code], evidence, fix, action if fix else None)
    restores_default_alpha = ("alpha" in fix and fix["alpha"] is None) or "schedule" in fix
    return make_convergence_finding(
        code, evidence, fix, msg("Use the usual α") if restores_default_alpha else None
    )


def _describe_evidence(
    code: FindingCode, alpha: float, batch_size: int, run: SgdRunState, min_cost: float
) -> Message:
    """Return the evidence for a `code` from `classify_convergence`, in terms of batches and updates."""
    facts: dict[str, Any] = {"alpha": alpha, "size": batch_size, "cost": run.cost, "best": min_cost}
    match code:
        case FindingCode.DIVERGING:
            return msg("α = {alpha} is too large for batches of {size}: J went up to {cost}.", **facts)
        case FindingCode.STOPPED_EARLY:
            return msg("J happened to change very little, but it is {cost} and could be {best}.", **facts)
        case FindingCode.NOISY:
            return msg(
                "With α = {alpha}, each batch of {size} throws θ about: "
                "J wanders near {cost}, and could be {best}.",
                **facts,
            )
        case FindingCode.OSCILLATING:
            return msg(
                "With α = {alpha}, each step jumps to the opposite wall: J is {cost}, and could be {best}.",
                **facts,
            )
    return msg(
        "After {updates} updates J is {cost}, and it could be {best}.", updates=run.update_count, **facts
    )
