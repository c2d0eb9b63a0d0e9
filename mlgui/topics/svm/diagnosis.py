"""The findings on a kernel SVM: an unconverged solver, unscaled features, high bias and high variance."""

import numpy as np

from mlgui.base.arrays import Array, find_nonconstant_columns
from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.settings import SettingValues
from mlgui.contract.termination import RunStatus
from mlgui.diagnosis.bias_variance import explain_comparison
from mlgui.diagnosis.convergence import make_more_iterations_finding
from mlgui.diagnosis.cross_validation import find_better_model
from mlgui.diagnosis.scaling import make_scaling_finding
from mlgui.engine import one_vs_all
from mlgui.topics.svm.problem import DualStates, SvmProblem
from mlgui.topics.svm.settings import DEFAULT_ROUND_COUNT, SvmFitSettings

MAX_STD_RATIO = (
    5  # of the features' largest standard deviation to their smallest, before scaling is suspected
)
MAX_FEATURE_MAGNITUDE = 30  # larger unscaled values are blamed for a solver that does not converge
# (σ over the problem's length scale, C)
GAUSSIAN_CANDIDATES = ((1.0, 1.0), (1.0, 30.0), (0.5, 1.0), (0.25, 3.0), (0.12, 3.0))
POLYNOMIAL_DEGREES = (2, 3)
# A candidate model is solved only roughly, so that the diagnosis is quick.
TRIAL_TOLERANCE = 0.05
TRIAL_ROUND_COUNT = 60

type SvmFitResult = RunResult[SvmFitSettings, SvmProblem, DualStates]


def diagnose_svm(result: SvmFitResult) -> list[Finding]:
    """Return at most one finding: that the solver did not converge, or else that another model is better."""
    settings = result.settings
    dataset = result.problem.dataset
    std_ratio = _compute_std_ratio(result.problem.X)
    if result.termination.status is not RunStatus.CONVERGED:
        return [_diagnose_unconverged_run(result, std_ratio)]

    def predict(changes: SettingValues, train_rows: Array, rows: Array) -> Array:
        trial_settings = settings.with_changes(changes)
        problem = SvmProblem.from_dataset(dataset.select_rows(train_rows), trial_settings.scaling)
        kernel = problem.make_kernel(trial_settings)
        kernel_matrix = problem.make_kernel_matrix(kernel)
        duals = problem.solve_duals(kernel_matrix, trial_settings.C, TRIAL_TOLERANCE, TRIAL_ROUND_COUNT)
        scores = problem.compute_scores(kernel, duals, dataset.X[rows])
        return one_vs_all.predict_classes(scores, problem.labels)

    candidates = _list_candidates(result.problem, settings.kernel)
    if std_ratio > MAX_STD_RATIO:  # try scaling first
        scaled_candidates = _list_candidates(SvmProblem.from_dataset(dataset, "standard"), settings.kernel)
        candidates = [
            {"scaling": "standard"},
            *({"scaling": "standard", **changes} for changes in scaled_candidates),
            *candidates,
        ]
    comparison = find_better_model(dataset, settings.seed, predict, candidates)
    if comparison is None:
        return []
    action = _describe_action(settings.with_changes(comparison.better.changes))
    finding = explain_comparison(comparison, settings, action)
    if "scaling" not in finding.fix:
        return [finding]
    evidence = msg(
        "One feature spreads {ratio} times wider than another, so it decides every distance. "
        "Standardised, errors on unseen rows fall from {unseen:.0%} to {better:.0%}.",
        ratio=std_ratio,
        unseen=comparison.current.error,
        better=comparison.better.error,
    )
    return [make_scaling_finding(evidence, finding.fix)]


def _compute_std_ratio(X: Array) -> float:
    """Return the largest standard deviation of a nonconstant column of `X` over the smallest."""
    stds = X.std(axis=0)[find_nonconstant_columns(X)]
    return float(stds.max() / stds.min()) if len(stds) else 1.0


def _list_candidates(problem: SvmProblem, kernel_name: str) -> list[SettingValues]:
    """Return the models to compare with the run's. Those that keep `kernel_name` come first."""
    length_scale = problem.length_scale
    gaussian: list[SettingValues] = [
        {"kernel": "gaussian", "sigma": float(f"{relative_sigma * length_scale:.2g}"), "C": C}
        for relative_sigma, C in GAUSSIAN_CANDIDATES
    ]
    linear: list[SettingValues] = []
    if 1e-4 < length_scale < 1e4:  # so that C is within its setting's limits
        linear.append({"kernel": "linear", "C": float(f"{1 / length_scale**2:.1g}")})
    if kernel_name == "polynomial":
        polynomial = [{"degree": degree, "C": 1.0, "c": 1.0} for degree in POLYNOMIAL_DEGREES]
        return [*polynomial, *linear, *gaussian]
    return linear + gaussian if kernel_name == "linear" else gaussian + linear


def _describe_action(settings: SvmFitSettings) -> Message:
    """Return the text of the button that switches to the model of `settings`."""
    if settings.kernel == "gaussian":
        return msg("Use Gaussian σ = {sigma}, C = {C}", sigma=settings.sigma or msg("auto"), C=settings.C)
    if settings.kernel == "linear":
        return msg("Use no kernel, C = {C}", C=settings.C)
    return msg("Use degree {degree}, C = {C}", degree=settings.degree, C=settings.C)


def _diagnose_unconverged_run(result: SvmFitResult, std_ratio: float) -> Finding:
    """Blame unscaled features if the default number of rounds was not enough, and otherwise the limit."""
    settings = result.settings
    violation = float(result.get_series_since_last_event("violation")[-1])
    max_magnitude = float(np.abs(result.problem.X).max())
    is_badly_scaled = std_ratio > MAX_STD_RATIO or max_magnitude > MAX_FEATURE_MAGNITUDE
    if settings.iterations >= DEFAULT_ROUND_COUNT and settings.scaling != "standard" and is_badly_scaled:
        evidence = msg(
            "With feature values up to {largest}, the solver is still off by {violation} "
            "after {rounds} rounds.",
            largest=max_magnitude,
            violation=violation,
            rounds=settings.iterations,
        )
        return make_scaling_finding(evidence, {})
    evidence = msg(
        "After {rounds} rounds the solver is {violation} from optimal, and the tolerance is {epsilon}.",
        rounds=settings.iterations,
        violation=violation,
        epsilon=settings.tolerance,
    )
    return make_more_iterations_finding(evidence, max(DEFAULT_ROUND_COUNT, 10 * settings.iterations))
