"""Applies the user's markers of missing values, such as -999 or "absent", to a table."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

import numpy as np

from mlgui.base.messages import InputError
from mlgui.data.column_conversion import convert_to_numbers
from mlgui.data.table import Column, Table, map_levels


def mark_missing_values(table: Table, markers: Iterable[str]) -> Table:
    """Return `table` with a missing value in each cell that matches one of `markers`.

    A number matches by value, in double or single precision. Text matches in any letter case, except that a
    single character matches only itself in a column that contains it. A text column becomes numeric if only
    numbers remain after a non-numeric marker is removed.
    """
    for marker in filter(None, map(str.strip, markers)):
        number = _parse_marker_number(marker)
        columns = tuple(
            _mask_levels(column, marker, number) if column.levels else _mask_numbers(column, number)
            for column in table.columns
        )
        table = replace(table, columns=columns)
    return table


def _parse_marker_number(text: str) -> float:
    """Return NaN, which equals nothing, unless `text` is an unambiguous number."""
    from mlgui.data.readers.cell_parsing import parse_numbers  # imported late, for a quick start

    try:
        numbers = parse_numbers("", [text])
    except InputError:
        return np.nan
    return np.nan if numbers is None else float(numbers[0])


def _mask_numbers(column: Column, number: float) -> Column:
    with np.errstate(over="ignore"):
        single_precision = float(np.float32(number))  # as −99.9 is stored in an array of float32
    is_missing = (column.values == number) | (column.values == single_precision)
    return replace(column, values=np.where(is_missing, np.nan, column.values)) if is_missing.any() else column


def _mask_levels(column: Column, marker: str, number: float) -> Column:
    """Remove the levels that match `marker`, whose numeric value is `number` or else NaN."""
    levels = column.levels or ()
    if len(marker) == 1 and marker in levels:  # A and a may be different labels
        is_kept = np.array([level != marker for level in levels])
    else:
        is_kept = np.array([level.casefold() != marker.casefold() for level in levels])
    if not np.isnan(number):
        is_kept &= [not level[-1:].isdigit() or _parse_marker_number(level) != number for level in levels]
    if is_kept.all():
        return column
    masked = replace(
        column,
        values=map_levels(column, np.where(is_kept, is_kept.cumsum() - 1, np.nan)),
        levels=tuple(compress(levels, is_kept)),
    )
    if np.isnan(number):  # the marker may have been the column's only text
        return convert_to_numbers(masked) or masked
    return masked
