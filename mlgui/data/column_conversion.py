"""Conversion of text columns to numbers, and the errors for columns that cannot be converted."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mlgui.base import limits
from mlgui.base.messages import InputError, Message, msg
from mlgui.data.table import Column, map_levels

_NUMBER_WITH_UNIT = re.compile(r"[-+($€£¥ ]*\d[\d, ]*(?:\.\d*)?(?:[eE][-+]?\d+)?(?P<unit>\D{0,6})")
MAX_UNIT_COUNT = 6  # more distinct suffixes than this indicate codes, such as 7590-VHVEG
MAX_ORDINAL_LEVEL_COUNT = 12
MIN_ORDINAL_LEVEL_SIZE = 3  # rows per level
MAX_MARKER_CANDIDATE_COUNT = 3  # with more non-numeric levels, none is suggested as a missing-value marker


class ColumnError(InputError):
    """The chosen columns cannot be used.

    `fix` is a change for `Experiment.with_settings`, if one is known, and `action` is its button's text.
    """

    def __init__(
        self, message: Message, fix: Mapping[str, object] | None = None, action: Message | None = None
    ) -> None:
        super().__init__(message)
        self.fix = fix or {}
        self.action = action


def encode_one_hot(column: Column, with_first_level: bool) -> list[Column]:
    """Return a 0/1 column for each level. Beside θ₀ the first is redundant, so it can be the baseline."""
    levels = column.levels or ()
    if len(levels) > limits.MAX_CLASS_COUNT:
        raise InputError(
            msg(
                "Column “{name}” has {count} different values, over the limit of {limit} for a category.",
                name=column.name,
                count=len(levels),
                limit=limits.MAX_CLASS_COUNT,
            )
        )
    limits.check_cell_count(len(levels) * len(column.values))
    is_missing = np.isnan(column.values)
    first_index = 0 if with_first_level or len(levels) == 1 else 1
    return [
        Column(f"{column.name}={levels[index]}", np.where(is_missing, np.nan, column.values == index))
        for index in range(first_index, len(levels))
    ]


def convert_to_numbers(column: Column) -> Column | None:
    """Return a text column as numbers, or None if some level is not a number."""
    from mlgui.data.readers.cell_parsing import parse_numbers  # imported late, for a quick start

    numbers = parse_numbers(column.name, list(column.levels or ()))
    return None if numbers is None else replace(column, values=map_levels(column, numbers), levels=None)


def is_mistyped_number(column: Column) -> bool:
    """Return whether a text column holds numbers with a stray word or mixed units.

    Codes and dates do not, and nor does an ordinal category such as 2, 3, 4, 5more.
    """
    if column.levels is None or column.kind == "date":
        return False
    matches = [_NUMBER_WITH_UNIT.fullmatch(level) for level in column.levels]
    if len({match["unit"].strip().casefold() for match in matches if match}) > MAX_UNIT_COUNT:
        return False
    is_numeric = np.array([match is not None for match in matches], bool)
    level_sizes = np.bincount(column.values[~np.isnan(column.values)].astype(int), minlength=len(matches))
    if len(matches) <= MAX_ORDINAL_LEVEL_COUNT and (level_sizes >= MIN_ORDINAL_LEVEL_SIZE).all():
        return False
    if all(map(_is_plain_number, column.levels)):  # the file declares it a category
        return False
    numeric_fraction = level_sizes[is_numeric].sum() / max(1, level_sizes.sum())
    has_one_text_level = len(matches) > 2 and (~is_numeric).sum() == 1
    return bool(numeric_fraction > 0.8 or (has_one_text_level and numeric_fraction >= 0.5))


def make_text_column_error(column: Column) -> ColumnError:
    """Return the error for a text column that must be numeric, with a fix if only a few levels are text."""
    levels = column.levels or ("",)
    example = min(
        levels, key=lambda level: (_is_plain_number(level), bool(_NUMBER_WITH_UNIT.fullmatch(level)))
    )
    if not is_mistyped_number(column):
        message = msg(
            "Column “{name}” holds text, such as “{example}”, but numbers are needed. Choose other columns.",
            name=column.name,
            example=example[:40],
        )
        return ColumnError(message)
    text_levels = [level for level in levels if not _NUMBER_WITH_UNIT.fullmatch(level)]
    if 0 < len(text_levels) <= MAX_MARKER_CANDIDATE_COUNT:
        message = msg(
            "Column “{name}” must hold numbers, but it holds “{example}”. "
            "If that stands for a missing value, treat it as one (--missing); or choose other columns.",
            name=column.name,
            example=example,
        )
        return ColumnError(
            message, {"missing": (example,)}, msg("Treat “{text}” as missing", text=example[:20])
        )
    return ColumnError(
        msg(
            "Column “{name}” must hold numbers in one unit, but it holds “{example}”. "
            "Correct it, or choose other columns.",
            name=column.name,
            example=example,
        )
    )


def _is_plain_number(text: str) -> bool:
    return text.lstrip("+-").replace(".", "", 1).isdecimal()
