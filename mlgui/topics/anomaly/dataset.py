"""The data set for anomaly detection: labels are optional, and the training set has only normal rows."""

from dataclasses import replace

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.data.column_conversion import ColumnError
from mlgui.data.column_selection import find_named_label
from mlgui.data.dataset import Dataset, NameFormatter
from mlgui.data.dataset_builder import make_dataset
from mlgui.data.requirements import DataRequirements
from mlgui.data.split import make_row_sort_keys, split_by_sort_keys
from mlgui.data.table import TRAIN, VALIDATION, Column, Table

LABELLED = DataRequirements((), is_classification=True, with_categories=False)
UNLABELLED = DataRequirements((), is_supervised=False, with_categories=False)
MAX_ONES_PER_ZERO = 2  # in a 0/1 column; above this ratio, 0 is the anomaly


def build_anomaly_dataset(
    table: Table, x: tuple[str, ...], y: str, holdout: float, seed: int, format_name: NameFormatter
) -> Dataset:
    """Return a data set in which y = 1 marks an anomaly.

    A column is used as labels only if `y` selects it, or its name or its values identify it as labels.
    Raise `ColumnError` if the column `y` does not hold two labels.
    """
    column = table.get_column(y) if y else find_named_label(table, x) or _find_self_describing_label(table)
    if column is None or (not y and (len(table.columns) == 1 or column.name in x)):
        return make_dataset(table, UNLABELLED, x, format_name=format_name)
    labels = _convert_to_labels(column)
    if labels is None:
        if not y:
            return make_dataset(table, UNLABELLED, x, format_name=format_name)
        if not (table.canvas_spans and len(column.levels or ()) == 2):
            raise ColumnError(
                msg("Column “{name}” must hold two labels: normal and anomaly.", name=column.name)
            )
        labels = column  # all drawn points of one class have been erased
    if table.split_labels is not None:  # the course's training rows have no labels, and count as normal
        is_unlabelled_training_row = (table.split_labels == TRAIN) & np.isnan(labels.values)
        labels = replace(labels, values=np.where(is_unlabelled_training_row, 0, labels.values))

    labelled_columns = tuple(labels if other is column else other for other in table.columns)
    labelled_table = replace(table, columns=labelled_columns)
    dataset = make_dataset(labelled_table, LABELLED, x, column.name, format_name=format_name)

    # Restore the original label column, and keep the original columns at their indices.
    one_hot_count = len(dataset.table.columns) - len(table.columns)
    columns = [column if other is labels else other for other in dataset.table.columns]
    restored_table = replace(table, columns=(*columns[one_hot_count:], *columns[:one_hot_count]))

    is_anomaly = dataset.y == 1
    if table.split_labels is None:
        split_labels = _split_by_class(dataset.row_ids, is_anomaly, holdout, seed)
    else:
        split_labels = np.where(is_anomaly & dataset.training_mask, VALIDATION, dataset.split_labels)
    return replace(dataset, split_labels=split_labels, table=restored_table)


def _convert_to_labels(column: Column) -> Column | None:
    """Return `column` with 0 for normal and 1 for anomaly, or None if it is not binary.

    The anomaly is the rarer value, except in a normal/anomaly or a 0/1 column (see `MAX_ONES_PER_ZERO`).
    """
    values = column.values
    is_missing = np.isnan(values)
    one_count = np.count_nonzero(values == 1)
    zero_count = np.count_nonzero(values == 0)
    is_zero_one = column.levels is None and one_count + zero_count + is_missing.sum() == len(values)
    if is_zero_one and (one_count <= MAX_ONES_PER_ZERO * zero_count or not zero_count):
        return Column(column.name, values, ("0", "1"))
    if column.levels in (("normal", "anomaly"), ("0", "1")):
        return column
    distinct_values, counts = np.unique(values[~is_missing], return_counts=True)
    if len(distinct_values) != 2:
        return None
    normal_value, anomaly_value = distinct_values[np.argsort(-counts, kind="stable")]
    levels = tuple(
        f"{value:g}" if column.levels is None else column.levels[int(value)]
        for value in (normal_value, anomaly_value)
    )
    return Column(column.name, np.where(is_missing, np.nan, values == anomaly_value), levels)


def _find_self_describing_label(table: Table) -> Column | None:
    """Return the first column whose two levels are "normal" and "anomaly", ignoring case."""
    for column in table.columns:
        levels = column.levels or ()
        is_candidate = len(levels) == 2 and not column.is_ignored
        if is_candidate and {level.casefold() for level in levels} == {"normal", "anomaly"}:
            return column
    return None


def _split_by_class(row_ids: Array, is_anomaly: Array, holdout: float, seed: int) -> Array:
    """Return the split labels (m,) that the course recommends.

    All anomalies and the fraction `holdout` of the normal rows are divided equally between the
    validation set and the test set. With `holdout` = 0.4, the normal rows are split 60/20/20.
    """
    split_labels = np.empty(len(row_ids), int)
    sort_keys = make_row_sort_keys(row_ids, seed)
    for is_in_class, holdout_fraction in ((~is_anomaly, holdout), (is_anomaly, 1.0)):
        rows = np.flatnonzero(is_in_class)
        holdout_count = round(holdout_fraction * len(rows))
        split_labels[rows] = split_by_sort_keys(sort_keys[rows], holdout_count, has_test_set=True)
    return split_labels
