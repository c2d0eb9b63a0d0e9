"""Univariate measures of how well one feature predicts y."""

import numpy as np

from mlgui.base.arrays import Array

BIN_COUNT = 8


def compute_explained_variance(x: Array, Y: Array) -> float:
    """Return the adjusted R² of predicting Y (m, K) by its mean in each quantile bin of x (m,).

    For classes, Y has a 0/1 column for each. Bins find curved relations too, which a correlation misses.
    """
    edges = np.sort(x)[np.arange(1, BIN_COUNT) * len(x) // BIN_COUNT]
    # A value that equals an edge gets a bin of its own.
    bins = edges.searchsorted(x, "left") + edges.searchsorted(x, "right")
    sizes = np.bincount(bins)
    centred = Y - Y.mean(axis=0)
    sums = np.array([np.bincount(bins, column) for column in centred.T])
    explained = float((sums**2 / sizes.clip(1)).sum() / ((centred**2).sum() or 1))
    return 1 - (1 - explained) * (len(x) - 1) / max(1, len(x) - int(np.count_nonzero(sizes)))


def compute_rule_error(x: Array, y: Array, is_ordered: bool) -> float:
    """Return the error rate of the best rule that gives each value of x (m,) one class of y (m,).

    If x `is_ordered`, the rule may have one interval for each class, and each further one counts as an error.
    """
    _, groups = np.unique(x, return_inverse=True)
    counts = np.zeros((groups.max() + 1, y.max() + 1))
    np.add.at(counts, (groups, y), 1)
    error_count = len(y) - float(counts.max(axis=1).sum())
    if is_ordered:
        change_count = int(np.count_nonzero(np.diff(counts.argmax(axis=1))))
        error_count += max(0, change_count - (len(np.unique(y)) - 1)) / 2
    return float(error_count / len(y))


def compute_rank_correlation(x: Array, y: Array) -> float:
    """Return Spearman's ρ, or 0 if either is constant."""
    ranks = []
    for values in (x, y):
        ordered = np.sort(values)
        rank = (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2
        ranks.append(rank - rank.mean())
    return float(ranks[0] @ ranks[1] / (np.linalg.norm(ranks[0]) * np.linalg.norm(ranks[1]) or 1))
