"""The findings of high bias and high variance, from a cross-validated comparison of models."""

from dataclasses import replace

from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding, FindingCode
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import SettingValues
from mlgui.contract.shared_settings import DEGREE, LAMBDA, SCALING
from mlgui.data.dataset import Dataset
from mlgui.diagnosis.cross_validation import ModelComparison, find_better_model
from mlgui.diagnosis.scaling import make_scaling_finding
from mlgui.models.batch_fitter import BatchFitter, ModelSpec
from mlgui.models.polynomial_degree import find_max_fast_degree

CANDIDATE_LAMBDAS = (10.0, 1.0, 0.1, 0.01)
CANDIDATE_DEGREES = (1, 2, 3, 4, 5, 7, 10)
CANDIDATE_NETWORKS = ((2, 0.1), (4, 0.1), (8, 0.01))  # (hidden units, λ)


def make_bias_variance_finding(
    underfits: bool, evidence: Message, fix: SettingValues, action: Message | None
) -> Finding:
    if underfits:
        return Finding(FindingCode.HIGH_BIAS, msg("it underfits (high bias)"), evidence, fix, action)
    return Finding(FindingCode.HIGH_VARIANCE, msg("it overfits (high variance)"), evidence, fix, action)


def explain_comparison(
    comparison: ModelComparison,
    settings: SceneSettings,
    action: Message,
    other_changes: SettingValues | None = None,
) -> Finding:
    """Return the finding whose fix is the better model of `comparison`, together with `other_changes`."""
    fix = settings.select_changes({**comparison.better.changes, **(other_changes or {})})
    may_add_flexibility, may_remove_flexibility = _get_flexibility_change(fix, settings)
    underfits = comparison.underfits if may_add_flexibility == may_remove_flexibility else may_add_flexibility
    if "scaling" in fix:
        is_only_scaling = len(fix) == 1
        if not is_only_scaling:
            action = msg("{action}; standardise", action=action)
        if is_only_scaling or (comparison.underfits and not may_add_flexibility):
            evidence = msg(
                "With this scaling, λ holds some terms back far more than others. "
                "Standardised, the error on unseen rows falls from {unseen:.0%} to {better:.0%}.",
                unseen=comparison.current.error,
                better=comparison.better.error,
            )
            finding = make_scaling_finding(evidence, fix)
            return finding if is_only_scaling else replace(finding, action=action)
    evidence = _describe_errors(comparison, underfits)
    if comparison.is_contradicted_by_holdout:
        evidence = msg("{evidence} The held-out rows are too few to show that.", evidence=evidence)
    return make_bias_variance_finding(underfits, evidence, fix, action)


def _describe_errors(comparison: ModelComparison, underfits: bool) -> Message:
    current = comparison.current
    errors = {"train": current.train_error, "unseen": current.error, "better": comparison.better.error}
    if current.is_regression:
        return msg(
            "In cross-checks its squared error is {train}% of y's variance on its own training rows, and "
            "{unseen}% on unseen ones. {rival} gets that down to {better}%.",
            rival=msg("A more flexible model") if underfits else msg("A smoother model"),
            **{name: 100 * fraction for name, fraction in errors.items()},
        )
    if underfits:
        return msg(
            "In cross-checks it gets {train:.0%} of its own training rows wrong, and {unseen:.0%} of "
            "unseen ones. A more flexible model gets {better:.0%} wrong.",
            **errors,
        )
    return msg(
        "In cross-checks it gets {train:.0%} of its training rows wrong, but {unseen:.0%} of "
        "unseen ones. A smoother model gets {better:.0%} wrong.",
        **errors,
    )


def _get_flexibility_change(fix: SettingValues, settings: SceneSettings) -> tuple[bool, bool]:
    """Return whether `fix` may make the model more flexible, and whether it may make it less so.

    Only the degree and λ have a known direction.
    """
    if fix.keys() - {"degree", "lambda", "scaling"}:
        return True, True
    increases = []
    if "degree" in fix:
        increases.append(fix["degree"] > settings.get_value(DEGREE))
    if "lambda" in fix:
        increases.append(fix["lambda"] < settings.get_value(LAMBDA))
    return any(increases), not all(increases)


def diagnose_batch_model(dataset: Dataset, settings: SceneSettings) -> list[Finding]:
    """Return the bias or variance finding of a scene whose model is fitted by `models.batch_fitter`."""

    def predict(changes: SettingValues, train_rows: Array, rows: Array) -> Array:
        trial_settings = settings.with_changes(changes)
        model = ModelSpec.from_settings(trial_settings)
        scaling = trial_settings.get_optional_value(SCALING) or "standard"
        fitter = BatchFitter(dataset.select_rows(train_rows), model.degree, scaling)
        return fitter.fit(model).predict(dataset.X[rows])

    comparison = find_better_model(dataset, settings.seed, predict, _list_candidates(dataset, settings))
    if comparison is None:
        return []
    better = ModelSpec.from_settings(settings.with_changes(comparison.better.changes))
    if better.hidden:
        action = msg("Use {hidden} hidden units, λ = {lam}", hidden=better.hidden, lam=better.lam)
    else:
        action = msg("Use degree {degree}, λ = {lam}", degree=better.degree, lam=better.lam)
    return [explain_comparison(comparison, settings, action)]


def _list_candidates(dataset: Dataset, settings: SceneSettings) -> list[SettingValues]:
    candidates: list[SettingValues] = [
        {"lambda": lam} for lam in CANDIDATE_LAMBDAS if lam != settings.get_value(LAMBDA)
    ]
    if ModelSpec.from_settings(settings).hidden:
        return candidates + [{"hidden": hidden, "lambda": lam} for hidden, lam in CANDIDATE_NETWORKS]
    scaling = {"scaling": "standard"} if settings.get_optional_value(SCALING) else {}
    max_degree = find_max_fast_degree(dataset, max(CANDIDATE_DEGREES))
    return candidates + [
        {"degree": degree, "lambda": lam, **scaling}
        for degree in CANDIDATE_DEGREES
        if degree <= max_degree
        for lam in ((1.0, 0.01) if dataset.class_names else (0.0, 0.01))
    ]
