"""One-vs-all classification: a binary classifier for each class, or a single one for two classes."""

import numpy as np

from mlgui.base.arrays import Array


def get_positive_classes(labels: Array) -> Array:
    """Return the positive class of each of the K classifiers, given all the class `labels`."""
    return labels[1:] if len(labels) == 2 else labels


def encode_targets(y: Array, labels: Array) -> Array:
    """Return Y (K, m): 1 where y (m,) is the classifier's positive class, and 0 elsewhere."""
    return np.asarray(y == get_positive_classes(labels)[:, None], dtype=float)


def predict_classes(scores: Array, labels: Array, threshold: float = 0.0) -> Array:
    """Return the class with the highest of the `scores` (K, ...).

    A single classifier predicts its positive class where its score is at least `threshold`.
    """
    if len(scores) == 1:
        predictions: Array = np.where(scores[0] >= threshold, labels[-1], labels[0])
        return predictions
    return np.asarray(labels[scores.argmax(axis=0)])
