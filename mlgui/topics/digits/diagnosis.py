"""Finds the settings that make a run less accurate than the defaults do."""

import math

from mlgui.base.messages import msg
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.termination import RunStatus
from mlgui.diagnosis.bias_variance import make_bias_variance_finding
from mlgui.diagnosis.convergence import (
    Fix,
    classify_convergence,
    find_fix,
    is_cost_oscillating,
    make_convergence_finding,
)
from mlgui.diagnosis.cross_validation import MIN_ERROR_REDUCTION, MIN_Z_SCORE
from mlgui.models.network_training import TrainingState
from mlgui.topics.digits.problem import DigitProblem
from mlgui.topics.digits.settings import DigitSettings

type DigitResult = RunResult[DigitSettings, DigitProblem, TrainingState]

OPTIMISER_KEYS = ("alpha", "iterations", "tolerance", "batch_size", "solver")
MODEL_KEYS = ("hidden", "lambda", "examples", "activation")
MAX_DIAGNOSED_ACCURACY = 1 - 2 * MIN_ERROR_REDUCTION  # a more accurate run is not compared with the defaults


def diagnose_settings(result: DigitResult) -> list[Finding]:
    """Return a finding if the run diverged or the default settings are significantly more accurate.

    Its fix restores one setting if that is enough, and otherwise all of them.
    """
    defaults = result.default_settings.to_dict()
    full_reset = result.settings.select_changes(
        {key: defaults[key] for key in (*OPTIMISER_KEYS, *MODEL_KEYS)}
    )
    accuracy = _compute_accuracy(result)
    has_diverged = result.termination.status is RunStatus.DIVERGED
    if not full_reset or (accuracy > MAX_DIAGNOSED_ACCURACY and not has_diverged):
        return []

    default_accuracy = _compute_trial_accuracy(result, full_reset)
    # The standard error of the difference between two accuracies near `default_accuracy`.
    standard_error = math.sqrt(
        2 * default_accuracy * (1 - default_accuracy) / len(result.problem.y_evaluation)
    )
    margin = max(MIN_ERROR_REDUCTION, MIN_Z_SCORE * standard_error)
    if default_accuracy - accuracy < margin and not has_diverged:
        return []

    def run_trial(fix: Fix) -> Fix | None:
        return fix if _compute_trial_accuracy(result, fix) > default_accuracy - margin else None

    single_resets = [{key: value} for key, value in full_reset.items()] if len(full_reset) > 1 else []
    fix = find_fix(result.settings.to_dict(), single_resets, run_trial) or full_reset
    return [_make_finding(result, fix, accuracy, default_accuracy)]


def _compute_accuracy(result: DigitResult) -> float:
    """Return the holdout accuracy, or the training accuracy if there is no holdout set."""
    if result.problem.has_holdout:
        return result.final_state.holdout_accuracy
    return result.problem.compute_training_accuracy(result.final_state)


def _compute_trial_accuracy(result: DigitResult, fix: Fix) -> float:
    """Return the accuracy of a rerun with `fix`, skipping the one-vs-all comparison run."""
    if "race" in result.settings.declarations:
        fix = fix | {"race": False}
    return _compute_accuracy(result.rerun_with(fix))


def _make_finding(result: DigitResult, fix: Fix, accuracy: float, default_accuracy: float) -> Finding:
    """Return a convergence finding if `fix` changes only the optimiser, and otherwise bias or variance."""
    training_accuracy = result.problem.compute_training_accuracy(result.final_state)
    evidence = msg(
        "It gets {train:.0%} of its training images right, and scores {now:.0%}. "
        "The usual {names} can reach {best:.0%}.",
        train=training_accuracy,
        now=accuracy,
        names=[result.describe_setting(key, value) for key, value in fix.items()],
        best=default_accuracy,
    )
    action = msg("Use the usual settings")
    status = result.termination.status
    if status is RunStatus.DIVERGED or fix.keys() <= set(OPTIMISER_KEYS):
        costs = result.get_series_since_last_event("cost")
        code = classify_convergence(status, is_alpha_too_large=is_cost_oscillating(costs))
        return make_convergence_finding(code, evidence, fix, action)
    return make_bias_variance_finding(training_accuracy < default_accuracy, evidence, fix, action)
