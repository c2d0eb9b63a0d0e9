"""Selects the step column and the cost columns of a training log by their names."""

import re
from collections.abc import Iterable

import numpy as np

from mlgui.base.messages import InputError, msg
from mlgui.data.table import Column, Table

COST_PATTERN = re.compile(r"loss|cost|error|objective|^j$|mse|nll|損失|コスト|誤差", re.IGNORECASE)
# Scores rise as training succeeds, so they cannot be read as costs.
SCORE_PATTERN = re.compile(r"acc|auc|f1|precision|recall|reward|精度|正解率", re.IGNORECASE)
VALIDATION_PATTERN = re.compile(r"val(?!ue)|test|dev|cv|held|検証", re.IGNORECASE)
# The parts of a name that do not narrow it to one term of the cost, as "reg" in "reg_loss" does.
GENERIC_NAME_PATTERN = re.compile(r"train(ing)?|e?val(id(ation)?)?|test|total|mean|[\W_]", re.IGNORECASE)
STEP_COLUMN_NAMES = ("step", "iteration", "iter", "epoch")  # in order of preference


def list_step_columns(table: Table) -> list[Column]:
    """Return the numeric columns with one of `STEP_COLUMN_NAMES`, in that order."""
    return [
        column
        for name in STEP_COLUMN_NAMES
        for column in table.columns
        if column.name.casefold() == name and column.levels is None
    ]


def find_step_column(table: Table) -> Column:
    """Return the first step column that never decreases, or else the row indices with an empty name."""
    for column in list_step_columns(table):
        if (np.diff(column.values) >= 0).all():
            return column
    return Column("", np.arange(len(table)))


def has_logged_values(column: Column) -> bool:
    """Return whether `column` holds a number or an explicit NaN."""
    return not column.is_all_missing or column.first_nan_row is not None


def list_validation_cost_columns(table: Table) -> list[Column]:
    """Return the columns named as validation costs, the most likely first."""
    return _sort_by_likelihood(
        column for column in table.columns if COST_PATTERN.search(column.name) and _is_validation(column)
    )


def find_training_cost_column(table: Table) -> Column:
    """Return the column named as a training cost, or else as any cost, or else the last numeric one.

    Raise `InputError` if no column is named as a cost and that last one is named as a score.
    """
    columns = [column for column in table.columns if has_logged_values(column)] or list(table.columns)
    if cost_columns := [column for column in columns if COST_PATTERN.search(column.name)]:
        training_columns = _sort_by_likelihood(
            column for column in cost_columns if not _is_validation(column)
        )
        return (training_columns or cost_columns)[0]
    numeric_columns = [column for column in columns if column.levels is None and not _is_validation(column)]
    last_column = (numeric_columns or columns)[-1]
    if SCORE_PATTERN.search(last_column.name):
        message = msg(
            "“{name}” looks like a score, which should rise. Choose a column of costs as y.",
            name=last_column.name,
        )
        raise InputError(message)
    return last_column


def _is_validation(column: Column) -> bool:
    return VALIDATION_PATTERN.search(column.name) is not None


def _sort_by_likelihood(columns: Iterable[Column]) -> list[Column]:
    """Put standard deviations last. Then prefer fewer missing values, and "total_loss" to "reg_loss"."""

    def get_sort_key(column: Column) -> tuple[bool, int, int, int]:
        name = column.name
        missing_count = int(np.isnan(column.values).sum())
        return "std" in name.casefold(), missing_count, len(GENERIC_NAME_PATTERN.sub("", name)), len(name)

    return sorted(columns, key=get_sort_key)
