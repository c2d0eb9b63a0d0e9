"""Finds total and subtotal rows. A label alone is not sufficient, so their sums are verified."""

import re

import numpy as np

from mlgui.base.arrays import Array
from mlgui.data.table import Column

LABEL = re.compile(
    r"(.{1,40} )?(sub|grand)?[- ]?totals?(\W.{0,40})?|all|.{0,20}(計|総数|全国|全体)", re.IGNORECASE
)
KEYWORDS = ("total", "all", "計", "総数", "全国", "全体")  # every LABEL contains one
MAX_LABEL_COLUMNS = 3
RELATIVE_TOLERANCE = 0.005  # published totals are rounded


def find_total_rows(columns: list[Column]) -> list[int]:
    """Return the indices of rows labelled like “East total” that sum the group above, below, or all rows.

    A row must match in at least half of its numbers. Unless most labelled rows match a group of several
    rows, the label is a category, such as “Total loss”, and the result is empty.
    """
    is_labelled = np.zeros(len(columns[0].values), bool)
    for column in columns[:MAX_LABEL_COLUMNS]:
        all_text = "\n".join(column.levels or ()).lower()
        if any(keyword in all_text for keyword in KEYWORDS):  # far quicker than LABEL on a million levels
            codes = [code for code, level in enumerate(column.levels or ()) if LABEL.fullmatch(level)]
            is_labelled |= np.isin(column.values, codes)
    number_columns = [column.values for column in columns if column.levels is None]
    if not (number_columns and is_labelled.any()):
        return []
    group_indices = is_labelled.cumsum()[~is_labelled]
    stated_totals = np.array([values[is_labelled] for values in number_columns])  # (columns, labelled rows)

    def compute_sums(values: Array) -> Array:
        """Return (3, labelled rows): the sums of the group above each, the group below, and all rows."""
        sums = np.bincount(group_indices, np.nan_to_num(values[~is_labelled]), stated_totals.shape[1] + 1)
        return np.array([sums[:-1], sums[1:], np.full(len(sums) - 1, sums.sum())])

    with np.errstate(all="ignore"):
        is_close = [
            np.abs(compute_sums(values) - totals) < RELATIVE_TOLERANCE * np.abs(totals)
            for values, totals in zip(number_columns, stated_totals, strict=True)
        ]
    is_sum = 2 * np.sum(is_close, axis=0) >= np.count_nonzero(~np.isnan(stated_totals), axis=0).clip(1)
    group_sizes = compute_sums(np.ones(len(is_labelled)))
    is_verified = (is_sum & (group_sizes > 1)).any(axis=0)
    if is_verified.mean() <= 0.5:
        return []
    return [*np.flatnonzero(is_labelled)[is_sum.any(axis=0)].tolist()]


def _is_last_value_sum(values: Array) -> bool:
    terms = values[:-1]
    total = values[-1]
    return bool(
        total != 0 and np.count_nonzero(terms) > 2 and np.isclose(np.nansum(terms), total, rtol=1e-9, atol=0)
    )


def has_final_sum_row(columns: list[Column]) -> bool:
    """Return whether the last row, labelled or not, has several numbers, each the sum of its column."""
    number_columns = [
        column.values for column in columns if column.levels is None and not np.isnan(column.values[-1])
    ]
    return (
        len(number_columns) > 1
        and len(number_columns[0]) > 4
        and all(map(_is_last_value_sum, number_columns))
    )
