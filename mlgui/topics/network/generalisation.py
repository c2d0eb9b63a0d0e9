"""The bias and variance findings for a network whose training converged."""

from mlgui.base.arrays import Array
from mlgui.base.cancellation import check_cancellation, run_to_last_state
from mlgui.base.messages import msg
from mlgui.contract.finding import Finding
from mlgui.contract.settings import SettingValues
from mlgui.diagnosis.baseline import MIN_VALIDATION_COUNT, ModelErrors
from mlgui.diagnosis.bias_variance import explain_comparison, make_bias_variance_finding
from mlgui.diagnosis.convergence import Fix
from mlgui.diagnosis.cross_validation import MIN_ERROR_REDUCTION, find_better_model
from mlgui.topics.network.baseline import BASELINE_CHANGES, TrainingBaseline, iterate_training
from mlgui.topics.network.problem import NetworkProblem, PlaygroundResult
from mlgui.topics.network.settings import PlaygroundSettings

MIN_COST_GAP = 0.2  # a smaller difference between two costs is not evidence of overfitting
MIN_TRAINING_COST = 1e-6  # as the denominator of a ratio
MAX_REGULARISED_COST_RATIO = 0.6  # of the holdout cost with a larger λ to the run's
MAX_LINEAR_COST_RATIO = 0.25  # of a linear model's holdout cost to the run's
LAMBDA_GRID = (0.01, 0.1, 1.0)
FOLD_ITERATIONS = 80
# (hidden layer sizes, λ), from simple to flexible.
SHALLOW_MODELS = (((4,), 1.0), ((4,), 0.1), ((8,), 0.01))
DEEP_MODELS = (((8, 8), 0.01), ((16, 16), 0.01))  # tried with tanh


def diagnose_generalisation(result: PlaygroundResult) -> list[Finding]:
    """Return at most one finding of high bias or high variance."""
    return (
        _diagnose_overfitting(result) or _diagnose_underfitting(result) or _compare_with_linear_model(result)
    )


def measure_errors(result: PlaygroundResult) -> ModelErrors:
    """Return the training and holdout errors, as `complete_diagnosis` needs them."""
    state = result.final_state
    if state.network.regression:
        results = result.compute_results()
        return ModelErrors(results["train_rmse"] ** 2, results["test_rmse"] ** 2)
    errors = ModelErrors.from_accuracies(result)
    training_cost = result.problem.compute_training_cost(state)
    if state.holdout_cost - training_cost > MIN_COST_GAP:
        return errors._replace(cost_ratio=state.holdout_cost / max(training_cost, MIN_TRAINING_COST))
    return errors


def _has_holdout_set(result: PlaygroundResult) -> bool:
    return len(result.problem.holdout_set.X) >= MIN_VALIDATION_COUNT


def _diagnose_overfitting(result: PlaygroundResult) -> list[Finding]:
    """Report a holdout cost far above the training cost, if the best larger λ of the grid reduces it."""
    holdout_cost = result.final_state.holdout_cost
    training_cost = result.problem.compute_training_cost(result.final_state)
    if not _has_holdout_set(result) or not holdout_cost > 2 * training_cost + MIN_COST_GAP:
        return []
    cost_by_lambda = {
        lam: result.rerun_with({"lambda": lam}).final_state.holdout_cost
        for lam in LAMBDA_GRID
        if lam > result.settings.lam
    }
    lam = min(cost_by_lambda, key=cost_by_lambda.__getitem__, default=None)
    max_cost = min(MAX_REGULARISED_COST_RATIO * holdout_cost, holdout_cost - MIN_COST_GAP)
    if lam is None or cost_by_lambda[lam] > max_cost:
        return []
    message = msg(
        "Its cost is {train} on the training rows, but {held} on the held-out ones. "
        "With λ = {lam} that falls to {better}.",
        train=training_cost,
        held=holdout_cost,
        lam=lam,
        better=cost_by_lambda[lam],
    )
    return [make_bias_variance_finding(False, message, {"lambda": lam}, msg("Use λ = {lam}", lam=lam))]


def _list_candidate_models(settings: PlaygroundSettings) -> list[SettingValues]:
    """Return changes of λ and of the architecture, from simple to flexible."""
    use_tanh = settings.select_changes({"activation": "tanh"})
    return [
        *({"lambda": lam} for lam in reversed(LAMBDA_GRID) if lam != settings.lam),
        *({"hidden": hidden_sizes, "lambda": lam} for hidden_sizes, lam in SHALLOW_MODELS),
        *({"hidden": hidden_sizes, "lambda": lam, **use_tanh} for hidden_sizes, lam in DEEP_MODELS),
    ]


def _diagnose_underfitting(result: PlaygroundResult) -> list[Finding]:
    """Report a more flexible model that cross-validation prefers.

    The current model and the candidates are all trained by L-BFGS, so only the architecture and λ differ.
    """
    dataset = result.dataset
    settings = result.settings
    state = result.final_state
    training_error = 1 - result.problem.compute_training_accuracy(state)  # NaN for regression
    if training_error < MIN_ERROR_REDUCTION or state.cost < MIN_ERROR_REDUCTION:
        return []

    def predict_fold(changes: SettingValues, training_rows: Array, validation_rows: Array) -> Array:
        check_cancellation()
        fold_settings = settings.with_changes({**BASELINE_CHANGES, "iterations": FOLD_ITERATIONS, **changes})
        fold = NetworkProblem.from_dataset(
            dataset.select_rows(training_rows), fold_settings.input_terms, fold_settings.scaling
        )
        fitted = run_to_last_state(state, iterate_training(fold, fold_settings))
        z = fitted.network.compute_scores(fitted.theta, fold.encode_inputs(dataset.X[validation_rows]))
        return fold.decode_outputs(fitted.network, z)

    comparison = find_better_model(dataset, settings.seed, predict_fold, _list_candidate_models(settings))
    if comparison is None or not comparison.underfits:
        return []
    error_reduction = training_error - comparison.better.train_error
    if not comparison.current.is_regression and error_reduction < MIN_ERROR_REDUCTION:
        return []  # the folds ended in a local minimum, and this run did not
    fix = dict(comparison.better.changes)
    trial = result.rerun_with(fix)
    baseline = TrainingBaseline(trial)
    if baseline.outperforms(trial.final_state):  # the run's optimiser settings cannot train the new model
        fix |= baseline.find_smallest_fix({})
    if "hidden" in fix:
        action = msg("Use layers {hidden}; λ = {lam}", hidden=fix["hidden"] or 0, lam=fix["lambda"])
    else:
        action = msg("Use λ = {lam}", lam=fix["lambda"])
    return [explain_comparison(comparison, settings, action, fix)]


def _compare_with_linear_model(result: PlaygroundResult) -> list[Finding]:
    """Report a regression whose holdout cost is much lower with no hidden layer.

    Bounded activations saturate, so they cannot extrapolate to the outliers of a long-tailed feature.
    """
    state = result.final_state
    if not (state.network.regression and result.settings.hidden_sizes and _has_holdout_set(result)):
        return []
    if not state.holdout_cost > MIN_ERROR_REDUCTION:
        return []
    fix: Fix = {"hidden": (), "solver": "lbfgs"}
    linear_state = result.rerun_with(fix).final_state
    if not linear_state.holdout_cost < MAX_LINEAR_COST_RATIO * state.holdout_cost:
        return []
    message = msg(
        "Its cost on the held-out rows is {held}. A straight line gets {better}.",
        held=state.holdout_cost,
        better=linear_state.holdout_cost,
    )
    underfits = state.cost - linear_state.cost >= (state.holdout_cost - linear_state.holdout_cost) / 2
    return [make_bias_variance_finding(underfits, message, fix, msg("Use no hidden layer"))]
