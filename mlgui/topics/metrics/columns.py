"""Selection of the score column and the label column in a file of a classifier's outputs."""

import re

from mlgui.data.column_selection import find_binary_label
from mlgui.data.table import Column, Table

SCORE_NAME = re.compile(
    r"(y_?|predicted.?)?(scores?|prob(a|abilit(y|ies))?s?|pred(icted|iction)?s?|confidence|logit|decision)"
    r"([\W_].*|\d+)?",
    re.IGNORECASE,
)
SHORT_SCORE_NAMES = ("p", "h")  # these are scores only if all values are within [0, 1]
NEGATIVE_CLASS_SCORE_NAME = re.compile(r".*(\D0|[\W_](neg\w*|no|false|ham|normal|benign))\W?", re.IGNORECASE)


def _is_score(column: Column) -> bool:
    if column.levels is not None:
        return False
    if column.name.casefold() in SHORT_SCORE_NAMES:
        return not ((column.values < 0) | (column.values > 1)).any()
    return bool(SCORE_NAME.fullmatch(column.name.strip()))


def _get_score_sort_key(column: Column) -> tuple[bool, int]:
    return bool(NEGATIVE_CLASS_SCORE_NAME.fullmatch(column.name)), -column.distinct_count


def select_score_and_label(table: Table, x: tuple[str, ...], y: str) -> tuple[tuple[str, ...], str]:
    """Return `x` and `y`, filling in whichever is empty if `table` has a suitable column.

    A column that is named like a score becomes the only feature. Among several, a score of the negative
    class is the last choice, and otherwise the one with the most distinct values is the first.
    """
    score_columns = [column for column in table.columns if _is_score(column)]
    if not y:
        candidates = (
            column for column in table.columns if column not in score_columns and column.name not in x
        )
        if label := find_binary_label(candidates):
            y = label.name
    score_columns = [column for column in score_columns if column.name != y]
    if not x and score_columns:
        x = (min(score_columns, key=_get_score_sort_key).name,)
    return x, y
