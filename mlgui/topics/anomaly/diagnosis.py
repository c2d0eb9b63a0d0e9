"""The findings on an anomaly detector: its covariance, its features, its model and its threshold."""

import numpy as np

from mlgui.base.arrays import find_nonconstant_columns
from mlgui.base.messages import msg
from mlgui.contract.finding import Finding, FindingCode
from mlgui.contract.settings import SettingValues
from mlgui.diagnosis.threshold import MIN_F1_RATIO
from mlgui.engine.features.power_transform import compute_skewness
from mlgui.topics.anomaly.detector import Detector, find_redundant_columns
from mlgui.topics.anomaly.settings import DetectorSettings

MAX_SKEWNESS = 1.0  # in absolute value
MAX_TRANSFORMED_SKEWNESS = 0.5
MAX_SKEWNESS_STANDARD_ERRORS = 5  # the standard error of a Gaussian sample's skewness is √(6/m)
MAX_TRANSFORM_F1_LOSS = 0.02
MIN_MULTIVARIATE_F1_GAIN = 0.25
MIN_VALIDATION_ANOMALY_COUNT = 8  # to compare two models
MIN_ROWS_PER_FEATURE = 10  # to estimate Σ
MAX_LISTED_FEATURE_COUNT = 5
AUTO_EPSILON = {"log_epsilon": None}


def diagnose_density(detector: Detector, settings: DetectorSettings) -> list[Finding]:
    """Report a singular Σ, and a skewed feature that a transform would correct."""
    return _diagnose_singular_covariance(detector) + _diagnose_skewness(detector, settings)


def diagnose_correlation(detector: Detector, settings: DetectorSettings) -> list[Finding]:
    """Report an independent model whose validation F₁ is far below that of the multivariate model."""
    m, n = detector.F_train.shape
    if (
        settings.model != "independent"
        or not detector.has_validation_anomalies
        or not 1 < n < m / MIN_ROWS_PER_FEATURE
    ):
        return []
    multivariate_detector = Detector(detector.dataset, settings.with_changes({"model": "multivariate"}))
    f1 = detector.evaluate_threshold().validation.f1
    multivariate_f1 = multivariate_detector.evaluate_threshold().validation.f1
    if (
        multivariate_f1 < f1 + MIN_MULTIVARIATE_F1_GAIN
        or detector.validation_anomaly_count < MIN_VALIDATION_ANOMALY_COUNT
    ):
        return []
    message = msg(
        "The anomalies are ordinary in each feature, and odd only in combination. F₁ on validation is "
        "{now} at best; a multivariate Gaussian gets {better}.",
        now=f1,
        better=multivariate_f1,
    )
    title = msg("the features vary together")
    fix = _make_density_fix(settings, {"model": "multivariate"})
    return [Finding(FindingCode.CORRELATED, title, message, fix, msg("Model the correlation"))]


def diagnose_epsilon(detector: Detector, settings: DetectorSettings) -> list[Finding]:
    """Report an ε whose validation F₁ is below `MIN_F1_RATIO` times that of the best ε."""
    current = detector.evaluate_threshold(settings.log_epsilon)
    best = detector.evaluate_threshold()
    if not current.validation.f1 < MIN_F1_RATIO * best.validation.f1:  # F₁ is NaN without labels
        return []
    message = msg(
        "It flags {flagged} of {m} examples, and F₁ on validation is {now:.2f}. "
        "With log ε = {epsilon} it is {best:.2f}.",
        flagged=current.flagged_count,
        m=len(detector.log_p),
        now=current.validation.f1,
        epsilon=best.log_epsilon,
        best=best.validation.f1,
    )
    title = msg("ε is too high") if current.log_epsilon > best.log_epsilon else msg("ε is too low")
    return [Finding(FindingCode.POOR_THRESHOLD, title, message, AUTO_EPSILON, msg("Use the best ε"))]


def _make_density_fix(settings: DetectorSettings, changes: SettingValues) -> SettingValues:
    """Return `changes` with a manual ε reset to automatic, since another density needs another ε."""
    return {**changes, **settings.select_changes(AUTO_EPSILON)}


def _diagnose_singular_covariance(detector: Detector) -> list[Finding]:
    F = detector.select_used_columns(detector.F_train)
    m, n = F.shape
    title = msg("Σ has no inverse")
    is_multivariate = detector.settings.model == "multivariate"
    if is_multivariate and m <= n:
        message = msg(
            "m = {m} examples cannot fix the covariances of n = {n} features: that needs m > n.", m=m, n=n
        )
        action = msg("Treat features as independent")
        return [Finding(FindingCode.SINGULAR, title, message, {"model": "independent"}, action)]
    if is_multivariate:
        redundant_indices = find_redundant_columns(F)
    else:
        redundant_indices = np.flatnonzero(~find_nonconstant_columns(F)).tolist()
    if not redundant_indices:
        return []
    if len(redundant_indices) == n:
        return [Finding(FindingCode.SINGULAR, title, msg("No feature varies among the training rows."))]
    labels = [detector.feature_labels[detector.used_indices[j]] for j in redundant_indices]
    message = msg(
        "{names}: constant, or given by the other features, so the density has no width that way.",
        names=labels[:MAX_LISTED_FEATURE_COUNT],
    )
    action = msg("Drop redundant features")
    return [Finding(FindingCode.SINGULAR, title, message, {"drop_redundant": True}, action)]


def _diagnose_skewness(detector: Detector, settings: DetectorSettings) -> list[Finding]:
    """Report a skewed feature only if a transform removes the skew and does not lower the validation F₁."""
    m = len(detector.F_train)
    skewness = compute_skewness(detector.F_train)
    is_skewed = np.abs(skewness) > max(MAX_SKEWNESS, MAX_SKEWNESS_STANDARD_ERRORS * np.sqrt(6 / m))
    if settings.transform == "auto" or not is_skewed.any():
        return []
    transformed_detector = Detector(detector.dataset, settings.with_changes({"transform": "auto"}))
    transformed_skewness = compute_skewness(transformed_detector.F_train)
    is_corrected = is_skewed & (np.abs(transformed_skewness) < MAX_TRANSFORMED_SKEWNESS)
    f1 = detector.evaluate_threshold().validation.f1
    transformed_f1 = transformed_detector.evaluate_threshold().validation.f1
    if not is_corrected.any() or f1 - transformed_f1 > MAX_TRANSFORM_F1_LOSS:
        return []
    most_skewed_index = int(np.where(is_corrected, np.abs(skewness), 0).argmax())
    message = msg(
        "“{name}” has a long tail (skewness {before}), which a bell fits badly. "
        "Transformed, its skewness is {after}.",
        name=detector.feature_labels[most_skewed_index],
        before=skewness[most_skewed_index],
        after=round(transformed_skewness[most_skewed_index], 2),
    )
    title = msg("a feature is not bell-shaped")
    fix = _make_density_fix(settings, {"transform": "auto"})
    return [Finding(FindingCode.NOT_GAUSSIAN, title, message, fix, msg("Transform skewed features"))]
