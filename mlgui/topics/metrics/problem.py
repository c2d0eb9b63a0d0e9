"""Scores with their labels: either a column of the data, or the output of a logistic regression."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.data.dataset import Dataset
from mlgui.data.split import make_row_sort_keys
from mlgui.data.table import TEST, TRAIN, VALIDATION
from mlgui.engine.classification_metrics import (
    ConfusionCounts,
    compute_confusion_counts,
    find_classifier_threshold,
)
from mlgui.engine.logistic_regression import sigmoid
from mlgui.models.batch_fitter import BatchFitter, ModelSpec

SCORING_MODEL = ModelSpec(degree=1, lam=1.0)
SUBSAMPLE_SEED_OFFSET = 3  # makes the dropped rows independent of the split


@dataclass(frozen=True, eq=False)
class ScoredExamples:
    """The rows on which thresholds are evaluated. Each array has one entry per row."""

    dataset: Dataset
    positive_class: int
    scores: Array
    is_positive: Array
    is_test: Array  # the other rows are the validation rows
    notes: tuple[Message, ...]

    @classmethod
    def from_score_column(cls, dataset: Dataset, positive_class: int) -> ScoredExamples:
        """Take the only feature as the score. Nothing is trained, so training rows serve for validation."""
        note = msg("Scores: the column “{name}”.", name=dataset.format_name(dataset.feature_names[0]))
        is_positive = dataset.y == positive_class
        return cls(dataset, positive_class, dataset.X[:, 0], is_positive, ~dataset.training_mask, (note,))

    @classmethod
    def from_logistic_regression(cls, dataset: Dataset, positive_class: int) -> ScoredExamples:
        """Fit `SCORING_MODEL`, and score the holdout rows, or the training rows if there are no others."""
        if dataset.training_mask.all():
            rows = dataset.training_mask
            rows_text = msg("its own training rows")
        else:
            rows = ~dataset.training_mask
            rows_text = msg("the held-out rows")
        fit = BatchFitter(dataset, SCORING_MODEL.degree).fit(SCORING_MODEL)
        z = fit.compute_scores(dataset.X[rows])[:, 0]  # the log-odds of the class with the higher index
        scores = sigmoid(z if positive_class == dataset.y.max() else -z)
        is_positive = dataset.y[rows] == positive_class
        is_test = dataset.split_labels[rows] == TEST
        note = msg("Scores: logistic regression, on {rows}.", rows=rows_text)
        return cls(dataset, positive_class, scores, is_positive, is_test, (note,))

    def count_outcomes(self, threshold: Array | float, rows: Array | slice = slice(None)) -> ConfusionCounts:
        """Return the confusion counts on `rows` when a score ≥ `threshold` predicts y = 1."""
        return compute_confusion_counts(self.scores[rows], self.is_positive[rows], threshold)

    @cached_property
    def has_probabilities(self) -> bool:
        """Whether all scores are within [0, 1]."""
        return bool(self.scores.min() >= 0 and self.scores.max() <= 1)

    @property
    def default_threshold(self) -> float:
        """0.5 for probabilities, 0 for scores of both signs, and otherwise the median score."""
        if self.has_probabilities:
            return 0.5
        return 0.0 if self.scores.min() < 0 < self.scores.max() else float(np.median(self.scores))

    @cached_property
    def best_threshold(self) -> float:
        """The threshold with the highest F₁ on the validation rows."""
        return find_classifier_threshold(self.scores[~self.is_test], self.is_positive[~self.is_test])

    @cached_property
    def sweep_counts(self) -> ConfusionCounts:
        """The counts at +∞ and then at each distinct score, in descending order."""
        thresholds: Array = np.append(np.unique(self.scores), np.inf)
        return self.count_outcomes(thresholds[::-1])

    @property
    def always_0_counts(self) -> ConfusionCounts:
        return self.count_outcomes(np.inf)

    @property
    def always_1_counts(self) -> ConfusionCounts:
        return self.count_outcomes(-np.inf)

    @property
    def roc_area(self) -> float:
        return float(np.trapezoid(self.sweep_counts.recall, self.sweep_counts.false_positive_rate))


def subsample_to_skew(dataset: Dataset, positive_class: int, positive_fraction: float, seed: int) -> Dataset:
    """Drop random rows of one class, so that `positive_fraction` of each split is in `positive_class`."""
    order = np.argsort(make_row_sort_keys(dataset.row_ids, seed + SUBSAMPLE_SEED_OFFSET))
    is_positive = dataset.y[order] == positive_class
    negative_fraction = 1 - positive_fraction
    kept_rows = []
    for split in (TRAIN, VALIDATION, TEST):
        is_in_split = dataset.split_labels[order] == split
        positives = order[is_in_split & is_positive]
        negatives = order[is_in_split & ~is_positive]
        max_positive_count = max(1, round(len(negatives) * positive_fraction / negative_fraction))
        max_negative_count = max(1, round(len(positives) * negative_fraction / positive_fraction))
        kept_rows += [positives[:max_positive_count], negatives[:max_negative_count]]
    rows = np.sort(np.concatenate(kept_rows))
    return replace(dataset.select_rows(rows), split_labels=dataset.split_labels[rows])
