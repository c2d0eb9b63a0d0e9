"""The findings on an optimiser that did not reach the minimum, for any model.

A topic supplies what only it can know: the reachable cost, whether α is too large, and candidate fixes.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding, FindingCode
from mlgui.contract.settings import SettingValues
from mlgui.contract.shared_settings import ITERATIONS, SOLVER_LABELS
from mlgui.contract.termination import RunStatus

type Fix = dict[str, Any]  # changes of settings, by key

MIN_RISE_FRACTION = 0.15  # of the steps in the second half of a run, for J to count as oscillating
TITLES = {
    FindingCode.DIVERGING: msg("every step overshoots"),
    FindingCode.OSCILLATING: msg("it zigzags across the valley"),
    FindingCode.STOPPED_EARLY: msg("it stopped too early"),
    FindingCode.TOO_SLOW: msg("it has not arrived yet"),
    FindingCode.LOCAL_OPTIMUM: msg("it is stuck in a local minimum"),
    FindingCode.NOT_FINITE: msg("the cost is not a number"),
    FindingCode.NOISY: msg("it wanders around the minimum"),
    FindingCode.PLATEAU: msg("it has stalled"),
    FindingCode.BAD_GRADIENT: msg("the gradient is wrong"),
}


def is_cost_oscillating(costs: Array) -> bool:
    """Return whether J rose at more than `MIN_RISE_FRACTION` of the steps in the second half of `costs`."""
    rises = np.diff(costs[len(costs) // 2 :]) > 0
    return bool(len(rises) and rises.mean() > MIN_RISE_FRACTION)


def classify_convergence(
    status: RunStatus, *, is_alpha_too_large: bool, is_stochastic: bool = False
) -> FindingCode:
    """Return the fault of a run that is known to have missed the minimum.

    `is_stochastic` says that each step used a sample of the rows. J then fluctuates at any α, so a large
    α is noise rather than oscillation, and the convergence test can pass by chance.
    """
    if status is RunStatus.DIVERGED:
        return FindingCode.DIVERGING
    if is_alpha_too_large and not is_stochastic:
        return FindingCode.OSCILLATING
    if status is RunStatus.CONVERGED:
        return FindingCode.STOPPED_EARLY
    return FindingCode.NOISY if is_alpha_too_large else FindingCode.TOO_SLOW


def describe_convergence(code: FindingCode, alpha: float, costs: Array, reachable_cost: float) -> Message:
    """Return the evidence for a `code` from `classify_convergence`, where the curvature is unknown."""
    facts: dict[str, Any] = {"alpha": alpha, "first": costs[0], "cost": costs[-1], "best": reachable_cost}
    match code:
        case FindingCode.DIVERGING:
            return msg("With α = {alpha}, J went from {first} up to {cost}.", **facts)
        case FindingCode.OSCILLATING | FindingCode.NOISY:
            return msg(
                "α = {alpha} is too large for J to settle: it is {cost}, and could be {best}.", **facts
            )
        case FindingCode.STOPPED_EARLY:
            return msg("J changed too little to go on, but it is {cost} and could be {best}.", **facts)
    return msg("After {steps} steps J is {cost}, and it could be {best}.", steps=len(costs) - 1, **facts)


def find_fix(
    values: SettingValues,
    candidates: Iterable[SettingValues],
    run_trial: Callable[[Fix], Fix | None],
    *,
    allow_empty: bool = False,
) -> Fix | None:
    """Return the result of the first successful trial among `candidates`, or None.

    Each candidate is reduced to the entries that differ from the run's `values`, and is tried once.
    `run_trial` returns it, with any further changes that it needs, or None if it fails. A candidate that
    changes nothing is tried only with `allow_empty`.
    """
    tried_fixes: list[Fix] = [] if allow_empty else [{}]
    for candidate in candidates:
        fix = {key: value for key, value in candidate.items() if value != values[key]}
        if fix in tried_fixes:
            continue
        tried_fixes.append(fix)
        if (complete_fix := run_trial(fix)) is not None:
            return complete_fix
    return None


def describe_fix(fix: SettingValues) -> Message:
    """Return the text of the button that applies a change to the optimiser's settings."""
    if "scaling" in fix:
        return msg("Standardise the features")
    if "solver" in fix:
        return msg("Switch to: {solver}", solver=SOLVER_LABELS[fix["solver"]])
    if "alpha" in fix and "iterations" in fix:
        return msg("Use α = {alpha} for {iterations} steps", **fix)
    if "alpha" in fix:
        return msg("Use α = {alpha}", **fix)
    if "tolerance" in fix:
        return msg("Use ε = {tolerance}", **fix)
    return msg("Run {iterations} steps", **fix) if "iterations" in fix else msg("Run again from the start")


def make_convergence_finding(
    code: FindingCode, evidence: Message, fix: SettingValues, action: Message | None = None
) -> Finding:
    """Return a finding with the title of `code`. `action` defaults to `describe_fix(fix)`."""
    return Finding(code, TITLES[code], evidence, fix, action or describe_fix(fix))


def limit_iterations(iterations: int) -> int:
    """Clip `iterations` to the largest value that the setting accepts."""
    return min(iterations, int(ITERATIONS.allowed_range[1]))


def make_more_iterations_finding(evidence: Message, iterations: int) -> Finding:
    return make_convergence_finding(
        FindingCode.TOO_SLOW, evidence, {"iterations": limit_iterations(iterations)}
    )
