"""Columns that identify a row. They do not generalise, and they leak the labels of a sorted file."""

import re

import numpy as np

from mlgui.base.arrays import Array
from mlgui.data.table import Column, Table

# A column with such a name is an identifier even if its values repeat.
ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(uu|gu)?id|id[\W_].*|(customer|passenger|user|patient|student|employee|order)id)"
    r"|.*[^A-Z](Id|ID)"
)
# A column with such a name is an identifier if most of its values are distinct.
# NO in capitals is not matched, since it is nitric oxide.
NUMBERING_NAME = re.compile(
    r"(?i:index|idx|unnamed: ?\d+|#|row[\W_]?(number|names?|no\.?)?|serial|.*(番号|コード)"
    r"|(.*[\W_])?code([\W_]?(number|no\.?))?|.*[\W_]no\.?|(serial|roll|case|account|phone)[\W_]?number)|[Nn]o\.?"
)
# A counter with such a name is a real feature.
TIME_NAME = re.compile(
    r"[tx]|(.*[\W_])?(time\w*|second|minute|hour|day|week|month|quarter|year|age|period|step|epoch|level)s?"
    r"([\W_].*)?|.*[年月日週時]\w?",
    re.IGNORECASE,
)
MIN_COUNTER_LENGTH = 10
MIN_CODE_VALUE = 100_000  # the smallest integer that is taken for a code, such as a customer number
COUNTER_SAMPLE_SIZE = 50  # testing this many rows first rules out most columns quickly


def has_identifier_name(column: Column) -> bool:
    return any(pattern.fullmatch(column.name.strip()) for pattern in (ID_NAME, NUMBERING_NAME))


def is_identifier(table: Table, column: Column) -> bool:
    """Decide by the name, or else by the values: a row counter, or long distinct codes in column 1."""
    name = column.name.strip()
    if ID_NAME.fullmatch(name):
        return (
            has_only_integers(column.values) and column.distinct_count > 2
        )  # a 0/1 column flags the word “id”
    if NUMBERING_NAME.fullmatch(name):
        return has_only_integers(column.values) and column.distinct_count > len(table) / 2
    if column.levels is not None or len(table) < MIN_COUNTER_LENGTH or TIME_NAME.fullmatch(name):
        return False
    if table.has_header:
        return _is_counter(column.values)
    is_first_file_column = (
        column is table.columns[0] and not table.target_column
    )  # a matrix X holds only features
    return is_first_file_column and (_is_counter(column.values) or _holds_codes(column))


def has_only_integers(values: Array) -> bool:
    """Return whether no value has a fractional part. NaN is ignored."""
    return not (np.floor(values) < values).any()


def _is_counter(values: Array) -> bool:
    """Return whether `values` rise by 1, with a few rows removed, from 0, 1 or a long number."""
    if not (values[0] in (0, 1) or values[0] >= MIN_CODE_VALUE):
        return False
    for sample in (values[:COUNTER_SAMPLE_SIZE], values):
        steps = np.diff(sample)
        if not ((steps >= 1).all() and np.mean(steps == 1) > 0.8):
            return False
    return True


def _holds_codes(column: Column) -> bool:
    """Return whether the values are long, nearly all distinct integers, not rounded as prices are."""
    values = column.values
    return bool(
        has_only_integers(values)
        and np.median(values) >= MIN_CODE_VALUE
        and np.mean(values % 10 == 0) < 0.4
        and column.distinct_count > 0.9 * len(values)
    )
