"""Seeded splits of rows into training, validation and test sets."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.data.table import TEST, TRAIN, VALIDATION


def make_row_sort_keys(row_ids: Array, seed: int) -> Array:
    """Return a random key in [0, 1) for each row id. Adding or removing other rows does not change it."""
    keys_by_id = np.random.default_rng([seed, 1]).random(row_ids.max(initial=0) + 1)
    return np.asarray(keys_by_id[row_ids])


def split_by_sort_keys(sort_keys: Array, holdout_count: int, has_test_set: bool) -> Array:
    """Return split labels (m,) that hold out the `holdout_count` rows with the lowest `sort_keys`.

    With `has_test_set`, the higher half of those rows is TEST. The other held-out rows are VALIDATION.
    """
    if not holdout_count:
        return np.full(len(sort_keys), TRAIN)
    sorted_keys = np.sort(sort_keys)
    max_holdout_key = sorted_keys[holdout_count - 1]
    max_validation_key = sorted_keys[(holdout_count - 1) // 2] if has_test_set else max_holdout_key
    # A key exceeds 0, 1 or 2 of these thresholds, which selects its label.
    exceeded_counts = np.add(sort_keys > max_validation_key, sort_keys > max_holdout_key, dtype=np.uint8)
    return np.asarray(np.array([VALIDATION, TEST, TRAIN]).take(exceeded_counts))


def split_rows(
    row_ids: Array, class_indices: Array | None, holdout: float, has_test_set: bool, seed: int
) -> Array:
    """Return split labels (m,) that hold out a random fraction `holdout` of the rows.

    With `class_indices`, every class keeps at least one training example.
    """
    holdout_count = round(holdout * len(row_ids))
    if not holdout_count:
        return np.full(len(row_ids), TRAIN)
    sort_keys = make_row_sort_keys(row_ids, seed)
    if class_indices is not None:
        class_indices = class_indices.astype(np.intp, copy=False)
        max_key_by_class = np.full(class_indices.max() + 1, -1.0)
        np.maximum.at(max_key_by_class, class_indices, sort_keys)
        class_count = int(np.count_nonzero(max_key_by_class >= 0))
        holdout_count = min(holdout_count, len(row_ids) - class_count)
        sort_keys[sort_keys == max_key_by_class[class_indices]] = np.inf
    return split_by_sort_keys(sort_keys, holdout_count, has_test_set)
