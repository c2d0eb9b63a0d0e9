"""The training and validation costs read from a log."""

from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.data.column_conversion import make_text_column_error
from mlgui.data.table import Column

MAX_FINITE_COST = 1e300  # a cost of this magnitude counts as infinite
# Empty cells at the end of a column stand for NaN if there are enough of them, after enough values.
MIN_LEADING_VALUE_COUNT = 2
MIN_TRAILING_MISSING_COUNT = 3


class CostSeries(NamedTuple):
    """The finite entries of one column."""

    name: str
    steps: Array  # (k,)
    costs: Array  # (k,)
    non_finite_step: float | None  # the first step at which the cost is NaN or infinite

    @staticmethod
    def from_column(column: Column, steps: Array) -> CostSeries:
        """`steps` has an entry for each row. Raise `InputError` if `column` holds text."""
        if column.levels is not None:
            raise make_text_column_error(column)
        magnitudes: Array = np.abs(column.values)
        is_finite = (magnitudes < MAX_FINITE_COST) & np.isfinite(steps)
        candidate_rows = [
            *np.flatnonzero(magnitudes >= MAX_FINITE_COST)[:1],
            column.first_nan_row,
            _find_first_implicit_nan(column),
        ]
        non_finite_rows = [row for row in candidate_rows if row is not None]
        non_finite_step = float(steps[min(non_finite_rows)]) if non_finite_rows else None
        return CostSeries(column.name, steps[is_finite], column.values[is_finite], non_finite_step)


class CostLog(NamedTuple):
    step_name: str  # of the step column; empty if the steps are row indices
    training: CostSeries
    validation: CostSeries | None

    @property
    def all_series(self) -> tuple[CostSeries, ...]:
        return (self.training,) if self.validation is None else (self.training, self.validation)


def _find_first_implicit_nan(column: Column) -> int | None:
    """Return the row at which a full column becomes and stays empty, since pandas writes NaN as empty."""
    is_missing: Array = np.isnan(column.values)
    value_count = int(np.count_nonzero(~is_missing))
    is_long_enough = MIN_LEADING_VALUE_COUNT <= value_count <= len(is_missing) - MIN_TRAILING_MISSING_COUNT
    return value_count if is_long_enough and is_missing[value_count:].all() else None
