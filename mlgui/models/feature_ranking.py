"""The features of a data set, from the most to the least informative about y."""

from weakref import WeakKeyDictionary

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import iterate_cancellable
from mlgui.data.dataset import Dataset
from mlgui.engine.features.relevance import compute_explained_variance

MAX_SAMPLE_SIZE = 2000
_rankings: WeakKeyDictionary[Dataset, list[int]] = WeakKeyDictionary()


def sample_training_rows(data: Dataset) -> Array:
    """Return the indices of up to `MAX_SAMPLE_SIZE` training rows, the same ones each time."""
    rows = np.flatnonzero(data.training_mask)
    if len(rows) <= MAX_SAMPLE_SIZE:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, MAX_SAMPLE_SIZE, replace=False))


def rank_features(data: Dataset) -> list[int]:
    """Return feature indices by the variance of y that each explains alone.

    Without a y that varies, the features keep their order, except that those with two values come last.
    """
    if data not in _rankings:
        rows = sample_training_rows(data)
        y = data.y[rows]
        columns = (x[rows] for x in iterate_cancellable(data.X.T))
        if len(np.unique(y)) > 1:
            Y = y[:, None] if data.class_names is None else np.eye(len(data.class_names))[y]
            scores = [compute_explained_variance(x, Y) for x in columns]
        else:
            scores = [float(len(np.unique(x)) > 2) for x in columns]
        _rankings[data] = np.argsort(np.negative(scores), kind="stable").tolist()
    return _rankings[data]


def select_default_axes(data: Dataset) -> tuple[int, int]:
    """Return the two best features that come from different columns, in the table's order."""
    first, *others = rank_features(data)
    sources = [data.feature_sources.get(name, name) for name in data.feature_names]
    second = next((index for index in others if sources[index] != sources[first]), others[0])
    return min(first, second), max(first, second)
