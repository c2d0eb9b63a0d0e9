"""The findings on collaborative filtering, all by test RMSE: no centring, too few steps, or a poor λ."""

from mlgui.base.messages import msg
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.diagnosis.bias_variance import make_bias_variance_finding
from mlgui.diagnosis.convergence import make_more_iterations_finding
from mlgui.diagnosis.scaling import make_centring_finding
from mlgui.topics.recommender.problem import FactorisationState, RatingsProblem
from mlgui.topics.recommender.settings import CollaborativeFilteringSettings

LAMBDA_GRID = (1.0, 4.0, 12.0, 30.0)
TRIAL_STEP_COUNT = 40
MIN_TEST_RATING_COUNT = 20
LARGE_TEST_RATING_COUNT = 200
DIAGNOSIS_HOLDOUT = 0.2  # replaces a smaller `holdout` that gives a small test set
# A trial counts as better if its test RMSE is below this fraction of the run's.
LARGE_TEST_SET_RMSE_RATIO = 0.96
SMALL_TEST_SET_RMSE_RATIO = 0.7
# Trials are slow above this many ratings, so λ is then searched only if the run barely beats the baseline.
MAX_FAST_RATING_COUNT = 30_000
GOOD_BASELINE_RMSE_RATIO = 0.94

type CollaborativeFilteringResult = RunResult[
    CollaborativeFilteringSettings, RatingsProblem, FactorisationState
]


def diagnose_factorisation(result: CollaborativeFilteringResult) -> list[Finding]:
    """Return at most one finding. A run with a small test set is repeated with `DIAGNOSIS_HOLDOUT`."""
    if (
        result.problem.test_rating_count < LARGE_TEST_RATING_COUNT
        and result.settings.holdout < DIAGNOSIS_HOLDOUT
        and DIAGNOSIS_HOLDOUT * len(result.dataset.y) >= MIN_TEST_RATING_COUNT
    ):
        result = result.rerun_with({"holdout": DIAGNOSIS_HOLDOUT})
    test_rating_count = result.problem.test_rating_count
    if test_rating_count < MIN_TEST_RATING_COUNT:
        return []
    is_test_set_large = test_rating_count >= LARGE_TEST_RATING_COUNT
    max_rmse_ratio = LARGE_TEST_SET_RMSE_RATIO if is_test_set_large else SMALL_TEST_SET_RMSE_RATIO
    if findings := _diagnose_centring(result, max_rmse_ratio):
        return findings
    step_count, _ = result.get_segments()[-1]
    if result.settings.iterations <= step_count < TRIAL_STEP_COUNT:
        return _diagnose_iteration_limit(result, max_rmse_ratio)
    return _diagnose_lambda(result, max_rmse_ratio)


def _compute_trial_rmse(result: CollaborativeFilteringResult, lam: float) -> float:
    """Return the test RMSE after `TRIAL_STEP_COUNT` steps from the start, with no convergence test."""
    trial = result.rerun_with({"lambda": lam, "iterations": TRIAL_STEP_COUNT, "tolerance": 0})
    return trial.final_state.test_rmse


def _diagnose_centring(result: CollaborativeFilteringResult, max_rmse_ratio: float) -> list[Finding]:
    """Report a run without mean normalisation that is worse than the film means.

    With a large test set, any excess RMSE counts. With a small one, it must exceed a margin.
    """
    problem = result.problem
    test_rmse = result.final_state.test_rmse
    is_worse_than_baseline = test_rmse * max_rmse_ratio / LARGE_TEST_SET_RMSE_RATIO > problem.baseline_rmse
    if problem.is_mean_normalised or not is_worse_than_baseline:
        return []
    message = msg(
        "λ pulls predictions towards 0, not towards each film's mean, so the held-out error is "
        "{error}: worse than the {baseline} of the means alone.",
        error=test_rmse,
        baseline=problem.baseline_rmse,
    )
    return [make_centring_finding(message)]


def _diagnose_iteration_limit(result: CollaborativeFilteringResult, max_rmse_ratio: float) -> list[Finding]:
    """Report a run that ended at a low `iterations`, if `TRIAL_STEP_COUNT` steps do better."""
    test_rmse = result.final_state.test_rmse
    trial_rmse = _compute_trial_rmse(result, result.settings.lam)
    if not trial_rmse < max_rmse_ratio * test_rmse:
        return []
    message = msg(
        "After {steps} steps the held-out error is {error}; more steps reach {better}.",
        steps=result.settings.iterations,
        error=test_rmse,
        better=trial_rmse,
    )
    return [make_more_iterations_finding(message, CollaborativeFilteringSettings.iterations.default)]


def _diagnose_lambda(result: CollaborativeFilteringResult, max_rmse_ratio: float) -> list[Finding]:
    """Report high bias or high variance if the best λ of `LAMBDA_GRID` does better than the run's."""
    state = result.final_state
    beats_baseline = state.test_rmse < GOOD_BASELINE_RMSE_RATIO * result.problem.baseline_rmse
    if len(result.dataset.y) > MAX_FAST_RATING_COUNT and beats_baseline:
        return []
    best_rmse, best_lam = min((_compute_trial_rmse(result, lam), lam) for lam in LAMBDA_GRID)
    if not best_rmse < max_rmse_ratio * state.test_rmse or best_lam == result.settings.lam:
        return []
    message = msg(
        "The error is {train} in training and {unseen} on held-out ratings. With λ = {lam} it is {better}.",
        train=state.train_rmse,
        unseen=state.test_rmse,
        lam=best_lam,
        better=best_rmse,
    )
    underfits = best_lam < result.settings.lam
    action = msg("Use λ = {lam}", lam=best_lam)
    return [make_bias_variance_finding(underfits, message, {"lambda": best_lam}, action)]
