"""The anomaly detector: from examples X to features F, their density p, and the threshold ε."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array, Span, iterate_cache_sized_chunks
from mlgui.base.cancellation import check_cancellation
from mlgui.base.messages import Text, format_subscript
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import require_training_rows
from mlgui.data.table import TEST, TRAIN, VALIDATION
from mlgui.engine import classification_metrics, gaussian_density
from mlgui.engine.features import power_transform
from mlgui.engine.features.redundancy import find_redundant_features
from mlgui.engine.features.scaling import fit_scaler
from mlgui.models.decision_regions import find_feature_index
from mlgui.topics.anomaly.settings import (
    DERIVED_FEATURE_OPTION,
    SELECTED_FEATURE,
    TRANSFORM_SHIFT,
    DetectorSettings,
)

MIN_LOG_P = -1e300  # replaces −∞ and NaN
MIN_CHUNK_ROW_COUNT = 1024
UNLABELLED_FLAGGED_FRACTION = 0.01  # of the training rows, by the automatic ε when there are no labels
ROWS_PER_IGNORED_OUTLIER = 500  # the lowest log p of 1 training row in this many is left out of its span
COMBINATION_TEMPLATES = {
    "ratio": "{a} / {b}",
    "square-ratio": "{a}² / {b}",
    "product": "{a} × {b}",
    "difference": "{a} − {b}",
}


class DetectionMetrics(NamedTuple):
    """The metrics on the validation set or the test set. All are NaN if it has no anomaly."""

    precision: float = np.nan
    recall: float = np.nan
    f1: float = np.nan


class DetectorEvaluation(NamedTuple):
    """The outcome of flagging each row with log p < `log_epsilon`."""

    log_epsilon: float
    validation: DetectionMetrics
    test: DetectionMetrics
    flagged_count: int  # among all rows
    train_flagged_count: int


def find_redundant_columns(F: Array) -> list[int]:
    """Return the columns of `F` (m, n) that are constant, or nearly linear in the columns before them."""
    return find_redundant_features(fit_scaler(F, "standard").build_design_matrix(F))


@dataclass(frozen=True, eq=False)
class Detector:
    """A Gaussian density fitted to the training rows of `dataset`. Each stage is computed on first use.

    F has the columns of X and then the derived feature, if there is one, each after its power transform.
    """

    dataset: Dataset
    settings: DetectorSettings  # only those with `Invalidates.DATA` are current

    # Features

    @cached_property
    def operand_indices(self) -> tuple[int, int]:
        """The columns a and b of X that the derived feature is computed from."""
        default_a, default_b = self.default_operand_indices
        return (
            find_feature_index(self.dataset, self.settings.operand_a, default_a),
            find_feature_index(self.dataset, self.settings.operand_b, default_b),
        )

    @property
    def default_operand_indices(self) -> tuple[int, int]:
        return 0, min(1, len(self.dataset.feature_names) - 1)

    @property
    def has_derived_feature(self) -> bool:
        return self.settings.combination != "none"

    @cached_property
    def feature_labels(self) -> list[Text]:
        """The display name of each column of F."""
        labels = [self.dataset.format_name(name) for name in self.dataset.feature_names]
        if self.has_derived_feature:
            a, b = (f"x{format_subscript(j + 1)}" for j in self.operand_indices)
            labels.append(COMBINATION_TEMPLATES[self.settings.combination].format(a=a, b=b))
        return labels

    def append_derived_feature(self, X: Array) -> Array:
        """Return `X` (m, n) with the derived feature as a last column, or unchanged if there is none."""
        if not self.has_derived_feature:
            return X
        a, b = self.operand_indices
        combine = power_transform.COMBINATIONS[self.settings.combination]
        return np.column_stack([X, combine(X[:, a], X[:, b])])

    @cached_property
    def selected_feature_index(self) -> int:
        """The column of F that the `features` scene shows, and that a manual transform applies to."""
        key = self.settings.get_optional_value(SELECTED_FEATURE)
        if key == DERIVED_FEATURE_OPTION:
            return len(self.feature_labels) - 1
        return find_feature_index(self.dataset, key, 0)

    @cached_property
    def transforms(self) -> list[power_transform.PowerTransform]:
        """The transform of each column of F, fitted to the training rows."""
        require_training_rows(self.dataset)
        columns = self.append_derived_feature(self.dataset.X_train).T
        return [self._fit_transform(j, x) for j, x in enumerate(columns)]

    def _fit_transform(self, feature_index: int, x: Array) -> power_transform.PowerTransform:
        check_cancellation()
        option = self.settings.transform
        if option == "auto":
            return power_transform.select_power_transform(x)
        if option != "none" and feature_index == self.selected_feature_index:
            shift = self.settings.get_optional_value(TRANSFORM_SHIFT)
            return power_transform.fit_power_transform(x, power_transform.POWERS[option], shift)
        return power_transform.PowerTransform()

    @cached_property
    def has_transformed_feature(self) -> bool:
        return any(transform.power != 1 for transform in self.transforms)

    @property
    def uses_raw_features(self) -> bool:
        """Whether the density is over exactly the columns of X: none is derived, transformed or dropped."""
        return (
            not self.has_derived_feature
            and not self.has_transformed_feature
            and len(self.used_indices) == len(self.feature_labels)
        )

    def compute_features(self, X: Array) -> Array:
        """Return F for the examples `X` (m, n)."""
        X = self.append_derived_feature(X)
        if not self.has_transformed_feature:
            return X
        return np.column_stack([transform(x) for transform, x in zip(self.transforms, X.T, strict=True)])

    @cached_property
    def F(self) -> Array:
        return self.compute_features(self.dataset.X)

    @cached_property
    def F_train(self) -> Array:
        return self.compute_features(self.dataset.X_train)

    @cached_property
    def used_indices(self) -> list[int]:
        """The columns of F that the density is over. If all are redundant, none is dropped."""
        all_indices = list(range(len(self.feature_labels)))
        if not self.settings.drop_redundant:
            return all_indices
        redundant_indices = set(find_redundant_columns(self.F_train))
        return [j for j in all_indices if j not in redundant_indices] or all_indices

    def select_used_columns(self, F: Array) -> Array:
        """Return the columns `used_indices` of `F`, without a copy if they are all of them."""
        return F if len(self.used_indices) == F.shape[1] else F[:, self.used_indices]

    # Density

    @cached_property
    def marginals(self) -> gaussian_density.IndependentGaussian:
        """μ and σ of every column of F, including the dropped ones."""
        return gaussian_density.fit_independent_gaussian(self.F_train)

    @cached_property
    def density(self) -> gaussian_density.GaussianDensity:
        mu = self.marginals.mu[self.used_indices]
        sigma = self.marginals.sigma[self.used_indices]
        if self.settings.model == "independent":
            return gaussian_density.IndependentGaussian(mu, sigma)
        limits.check_feature_count(len(mu))
        return gaussian_density.fit_multivariate_gaussian(self.select_used_columns(self.F_train), mu, sigma)

    def compute_log_p(self, F: Array) -> Array:
        """Return log p (m,) of the rows of `F`, no lower than `MIN_LOG_P`."""
        log_p = np.empty(len(F))
        for rows in iterate_cache_sized_chunks(len(F), F.shape[1], MIN_CHUNK_ROW_COUNT):
            log_p[rows] = self.density.compute_log_p(self.select_used_columns(F[rows]))
        return np.fmax(log_p, MIN_LOG_P)

    @cached_property
    def log_p(self) -> Array:
        """log p (m,) of every row of `dataset`."""
        return self.compute_log_p(self.F)

    @cached_property
    def log_p_span(self) -> Span:
        """The range of log p to display. It omits far outliers, which would compress the rest."""
        training_log_p = self.log_p.compress(self.dataset.training_mask)
        outlier_count = len(training_log_p) // ROWS_PER_IGNORED_OUTLIER
        low = min(float(np.partition(training_log_p, outlier_count)[outlier_count]), self.auto_log_epsilon)
        high = float(self.log_p.max())
        width = max(high - low, 1.0)
        return float(f"{high - 2 * width:.3g}"), high + 0.05 * width

    # Threshold

    @cached_property
    def is_anomaly(self) -> Array:
        return np.asarray(self.dataset.y == 1)

    @cached_property
    def validation_mask(self) -> Array:
        return np.asarray(self.dataset.split_labels == VALIDATION)

    @cached_property
    def validation_anomaly_count(self) -> int:
        return int(np.count_nonzero(self.is_anomaly & self.validation_mask))

    @property
    def has_validation_anomalies(self) -> bool:
        """Whether ε can be selected by F₁."""
        return self.validation_anomaly_count > 0

    @cached_property
    def auto_log_epsilon(self) -> float:
        """The log ε with the best validation F₁, or else a low quantile of the training rows' log p."""
        if not self.has_validation_anomalies:
            return float(np.quantile(self.log_p[self.dataset.training_mask], UNLABELLED_FLAGGED_FRACTION))
        log_p = self.log_p.compress(self.validation_mask)
        is_anomaly = self.is_anomaly.compress(self.validation_mask)
        if self.settings.epsilon_search == "grid":
            candidates = classification_metrics.make_log_epsilon_grid(log_p)
        else:
            candidates = classification_metrics.make_log_epsilon_candidates(log_p, is_anomaly)
        counts = classification_metrics.compute_anomaly_counts(log_p, is_anomaly, candidates)
        return float(classification_metrics.select_best_threshold(candidates, counts))

    def evaluate_threshold(self, log_epsilon: float | None = None) -> DetectorEvaluation:
        """Flag the rows with log p < `log_epsilon`, or < `auto_log_epsilon` if it is None."""
        threshold = self.auto_log_epsilon if log_epsilon is None else float(log_epsilon)
        is_flagged = self.log_p < threshold
        # One pass counts the 4 outcomes in each of the 3 splits. Each count is (3,), by split label.
        tn, fp, fn, tp = np.bincount(self._outcome_offsets + is_flagged, minlength=3 * 4).reshape(3, 4).T
        counts = classification_metrics.ConfusionCounts(tp, fp, fn, tn)
        flagged_counts = tp + fp
        return DetectorEvaluation(
            log_epsilon=threshold,
            validation=_get_split_metrics(counts, VALIDATION),
            test=_get_split_metrics(counts, TEST),
            flagged_count=int(flagged_counts.sum()),
            train_flagged_count=int(flagged_counts[TRAIN]),
        )

    @cached_property
    def _outcome_offsets(self) -> Array:
        """Each row's index into a flattened (split, is_anomaly, is_flagged) table, if it is not flagged."""
        return np.asarray(4 * self.dataset.split_labels + np.where(self.is_anomaly, 2, 0))


def _get_split_metrics(counts: classification_metrics.ConfusionCounts, split_label: int) -> DetectionMetrics:
    if counts.tp[split_label] + counts.fn[split_label] == 0:
        return DetectionMetrics()
    return DetectionMetrics(
        float(counts.precision[split_label]), float(counts.recall[split_label]), float(counts.f1[split_label])
    )
