"""Precision, recall and F₁ of a threshold on a score, and the threshold with the highest F₁.

A classifier predicts 1 where score ≥ threshold. An anomaly detector predicts 1 where score < threshold.
`scores` and the boolean `is_positive` are (m,).
"""

from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array

EPSILON_GRID_SIZE = 1001  # the course's exercise divides the range of p into 1,000 steps


def _divide_or_nan(numerator: Array, denominator: Array) -> Array:
    return np.asarray(numerator / np.where(denominator > 0, denominator, np.nan))


class ConfusionCounts(NamedTuple):
    """True and false positives and negatives at each threshold. A ratio is NaN where it is 0 / 0."""

    tp: Array
    fp: Array
    fn: Array
    tn: Array

    @property
    def precision(self) -> Array:
        return _divide_or_nan(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> Array:
        return _divide_or_nan(self.tp, self.tp + self.fn)

    @property
    def f1(self) -> Array:
        """2PR / (P + R), rearranged so that it is 0, not NaN, when tp = 0."""
        return _divide_or_nan(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def accuracy(self) -> Array:
        return _divide_or_nan(self.tp + self.tn, self.tp + self.fp + self.fn + self.tn)

    @property
    def false_positive_rate(self) -> Array:
        return _divide_or_nan(self.fp, self.fp + self.tn)


def compute_confusion_counts(scores: Array, is_positive: Array, thresholds: Array | float) -> ConfusionCounts:
    """Return the counts for a classifier, which predicts 1 where score ≥ threshold."""
    positive_scores = np.sort(scores[is_positive])
    negative_scores = np.sort(scores[~is_positive])
    fn = np.asarray(positive_scores.searchsorted(thresholds))  # the number of scores below each threshold
    tn = np.asarray(negative_scores.searchsorted(thresholds))
    return ConfusionCounts(tp=len(positive_scores) - fn, fp=len(negative_scores) - tn, fn=fn, tn=tn)


def compute_anomaly_counts(scores: Array, is_positive: Array, thresholds: Array) -> ConfusionCounts:
    """Return the counts for an anomaly detector, which predicts 1 where score < threshold."""
    opposite = compute_confusion_counts(scores, is_positive, thresholds)
    return ConfusionCounts(tp=opposite.fn, fp=opposite.tn, fn=opposite.tp, tn=opposite.fp)


def select_best_threshold(thresholds: Array, counts: ConfusionCounts) -> float:
    """Return the first of `thresholds` with the highest F₁. `counts` has one entry per threshold."""
    return float(thresholds[np.nan_to_num(counts.f1).argmax()])


def find_classifier_threshold(scores: Array, is_positive: Array) -> float:
    """Return a classifier's best threshold, halfway from the lowest accepted score to the next lower one."""
    distinct_scores = np.unique(scores)
    midpoints = np.append(distinct_scores[0], (distinct_scores[:-1] + distinct_scores[1:]) / 2)
    return select_best_threshold(midpoints, compute_confusion_counts(scores, is_positive, distinct_scores))


def make_log_epsilon_grid(log_p: Array) -> Array:
    """Return the course's candidates for log ε: ε is evenly spaced from the minimum p to the maximum."""
    max_log_p = log_p.max()
    with np.errstate(divide="ignore"):  # min p / max p can underflow to 0
        grid = max_log_p + np.log(np.linspace(np.exp(log_p.min() - max_log_p), 1, EPSILON_GRID_SIZE))
    grid[0] = log_p.min()
    return np.asarray(grid)


def make_log_epsilon_candidates(log_p: Array, is_positive: Array) -> Array:
    """Return the midpoint from each anomaly's log p to the next higher one, or log p + 1 if there is none.

    F₁ increases only where log ε passes an anomaly, so these include the best threshold.
    """
    sorted_log_p = np.sort(log_p)
    lower = np.sort(log_p[is_positive])
    upper = sorted_log_p.take(sorted_log_p.searchsorted(lower, "right"), mode="clip")
    return np.asarray(np.where(upper > lower, (lower + upper) / 2, lower + 1))
