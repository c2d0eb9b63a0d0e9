"""Converts a training log to one layout: a column for each series, and the oldest row first."""

import math
import re
from dataclasses import replace
from itertools import product

import numpy as np

from mlgui.base.arrays import Array
from mlgui.data.table import Column, Table
from mlgui.topics.debug.log_columns import COST_PATTERN, find_step_column, list_step_columns

TRAINING_PHASE_PATTERN = re.compile(r"train|訓練|学習", re.IGNORECASE)
VALIDATION_PHASE_PATTERN = re.compile(
    r"e?val(id\w*|uation)?|test(ing)?|dev|cv|held.?out|検証.*", re.IGNORECASE
)
MAX_SERIES_COUNT = 100  # per numeric column; a log with more combinations of keys is not pivoted


def normalise_log_layout(table: Table) -> Table:
    """Pivot a log in long format, whose rows a column such as "phase" assigns to series, and sort it.

    Rows are sorted by step only in a log that is in long format or has the newest row first. In any other,
    a step that decreases is a counter that restarts.
    """
    step_columns = list_step_columns(table)
    key_columns = [column for column in table.columns if _is_series_key(column)]
    series_count = math.prod(len(column.levels or ()) for column in key_columns)
    is_long_format = bool(key_columns) and series_count <= MAX_SERIES_COUNT
    columns = table.columns
    if is_long_format:
        value_columns = [column for column in columns if column.levels is None and column not in step_columns]
        if series_columns := _pivot_columns(value_columns, key_columns):
            columns = (*step_columns, *series_columns)
    if step_columns and not find_step_column(table).name:
        steps = step_columns[0].values
        if is_long_format or (np.diff(steps) <= 0).all():
            row_order = steps.argsort(kind="stable")
            columns = tuple(_reorder_rows(column, row_order) for column in columns)
    return replace(table, columns=columns)


def _is_series_key(column: Column) -> bool:
    """Return whether the categories of `column` name phases or costs."""
    return column.kind == "category" and any(
        VALIDATION_PHASE_PATTERN.fullmatch(level) or COST_PATTERN.search(level)
        for level in column.levels or ()
    )


def _pivot_columns(value_columns: list[Column], key_columns: list[Column]) -> list[Column]:
    """Return a column for each value column and each combination of the keys' levels."""
    combinations = list(product(*(range(len(key.levels or ())) for key in key_columns)))
    return [
        _extract_series(column, list(zip(key_columns, level_indices, strict=True)))
        for column in value_columns
        for level_indices in combinations
    ]


def _extract_series(column: Column, selection: list[tuple[Column, int]]) -> Column:
    """Keep the rows of `column` in which each key has the selected level index. The others become missing."""
    is_selected: Array = np.logical_and.reduce([key.values == index for key, index in selection])
    levels = [(key.levels or ())[index] for key, index in selection]
    name_parts = [level for level in levels if not TRAINING_PHASE_PATTERN.match(level)]
    nan_rows = np.flatnonzero(is_selected & np.isnan(column.values))
    has_explicit_nan = column.first_nan_row is not None and len(nan_rows) > 0
    return Column(
        " ".join([*name_parts, column.name]),
        np.where(is_selected, column.values, np.nan),
        first_nan_row=int(nan_rows[0]) if has_explicit_nan else None,
    )


def _reorder_rows(column: Column, row_order: Array) -> Column:
    first_nan_row = column.first_nan_row
    if first_nan_row is not None:
        first_nan_row = int(np.flatnonzero(row_order == first_nan_row)[0])
    return replace(column, values=column.values[row_order], first_nan_row=first_nan_row)
