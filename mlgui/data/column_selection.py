"""Selects the default target and features of a table, where the user has not chosen them."""

import math
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from mlgui.base import limits
from mlgui.base.messages import Message, msg
from mlgui.data.column_conversion import ColumnError, is_mistyped_number, make_text_column_error
from mlgui.data.identifiers import has_identifier_name, has_only_integers, is_identifier
from mlgui.data.table import Column, Table

MAX_FEATURE_LEVEL_COUNT = 20  # of a category that is a feature by default
MAX_EVIDENT_CLASS_COUNT = 10  # of a column of integers that is taken for classes without a name that says so
MIN_IMAGE_PIXEL_COUNT = 16
CLASS_SAMPLE_SIZE = 1000  # testing this many rows first rules out most continuous columns quickly

# Names of targets, from the most to the least certain. Titanic tables have both "survived" and "class".
TARGET_NAMES = tuple(
    re.compile(rf"(is.?|has.?)?({pattern})", re.IGNORECASE)
    for pattern in (
        r"(\w+[ _.])?(labels?|target)|target[ _.]\w+|outcome|y|y.?true|(ground.?)?truth|actual"
        r"|ラベル|正解(ラベル)?|目的変数|教師(データ|ラベル)?|ターゲット",
        r"diagnos[ie]s|survived|survival|churn(ed)?|exited|attrition|default(ed)?|fraud(ulent)?|spam|anomal\w+"
        r"|outlier|purchased|admit(ted)?|approved|passed|(heart.?)?disease|診断(結果)?|生存|合否|異常|不正|解約",
        r"class(es|ification)?|species|variety|result|response|クラス|分類|品種|結果|判定",
    )
)
REGRESSION_TARGET_NAME = re.compile(
    r"(sale|selling|house)?.?price|sales|salary|charges|profit|medv|median.?house.?value|mpg"
    r"|(販売|取引)?価格|値段|家賃|売上高?",
    re.IGNORECASE,
)
# A category with such a name is more likely a feature than the target.
ATTRIBUTE_NAME = re.compile(r"sex|gender|性別", re.IGNORECASE)

_OMISSION_NOTES = {
    "identifier": msg("Identifiers left out"),
    "ignored": msg("Excluded"),
    "label": msg("Label left out"),
    "empty": msg("Empty columns left out"),
    "sparse": msg("Mostly missing, so left out"),
    "date": msg("Dates left out"),
    "text": msg("Text columns left out"),
}
OMISSION_REASONS = {
    "identifier": msg("It identifies the row."),
    "ignored": msg("It is excluded."),
    "label": msg("It is a label."),
    "empty": msg("It has no values."),
    "sparse": msg("Most of its values are missing."),
    "date": msg("A date is used only if you choose it."),
    "text": msg("It is text with many different values."),
}


class AmbiguousTargetError(ColumnError):
    """Several columns could be the default target, so the user must choose one."""

    def __init__(self, candidates: list[Column]) -> None:
        self.candidate_names = [column.name for column in candidates]
        names = abbreviate_names(self.candidate_names, max_count=20)
        super().__init__(msg("Choose the target y (--y). These columns could be it: {names}.", names=names))


class FeatureSelection(NamedTuple):
    columns: list[Column]
    omissions: dict[str, str]  # each column left out by default → a key of OMISSION_REASONS

    @property
    def notes(self) -> list[Message]:
        notes = []
        for reason, title in _OMISSION_NOTES.items():
            if names := [name for name, key in self.omissions.items() if key == reason]:
                notes.append(msg("{title}: {names}.", title=title, names=abbreviate_names(names)))
        return notes


def abbreviate_names(names: list[str], max_count: int = 12) -> list[str]:
    """Return the first `max_count` names, followed by an ellipsis if there are more."""
    return names if len(names) <= max_count else [*names[:max_count], "…"]


def has_target_name(name: str) -> bool:
    return any(pattern.fullmatch(name.strip()) for pattern in TARGET_NAMES)


def holds_classes(column: Column, max_class_count: int = limits.MAX_CLASS_COUNT) -> bool:
    """Return whether `column` is a category, or has from 2 to `max_class_count` integers that recur."""
    if column.levels is not None:
        return column.kind == "category" and len(column.levels) > 1
    max_class_count = min(max_class_count, max(2, len(column.values) // 2))
    if len(np.unique(column.values[:CLASS_SAMPLE_SIZE])) > max_class_count + 1:  # NaN may be one of them
        return False
    if column.distinct_count == 2:
        return True
    return 2 < column.distinct_count <= max_class_count and has_only_integers(column.values)


def find_binary_label(columns: Iterable[Column]) -> Column | None:
    """Return the two-valued column with the most certain target name, or else the last two-valued one."""

    def rank_name(column: Column) -> int:
        ranks = (rank for rank, pattern in enumerate(TARGET_NAMES) if pattern.fullmatch(column.name.strip()))
        return next(ranks, len(TARGET_NAMES))

    usable_columns = [column for column in columns if not column.is_ignored]
    usable_columns.reverse()  # the sort is stable, so later columns win ties
    return next(
        (column for column in sorted(usable_columns, key=rank_name) if column.distinct_count == 2), None
    )


def select_target(table: Table, x: tuple[str, ...], is_classification: bool | None) -> Column:
    """Return the default y, given the features `x`. An `is_classification` of None allows either task.

    In order of preference: the column that the file marks, one with a target's name, an image's label, the
    only category, the last column, and the only suitable column. Raise AmbiguousTargetError for a tie.
    """
    if table.target_column:
        return table.get_column(table.target_column)
    free_columns = _list_free_columns(table, x)
    if not free_columns:
        raise ColumnError(msg("No column is left for y. Choose other columns."))
    target = _find_named_target(table, free_columns, is_classification)
    if target is None and is_classification is not False:
        target = _find_image_label(table) or _find_category_target(table, free_columns, is_classification)
    if target is not None:
        return target
    last_column = free_columns[-1]
    if (
        _is_valid_target(last_column, is_classification)
        or last_column.is_all_missing
        or len(free_columns) == 1
    ):
        return last_column
    candidates = [column for column in free_columns if _is_valid_target(column, is_classification)]
    if is_classification:
        candidates = [c for c in candidates if holds_classes(c, MAX_EVIDENT_CLASS_COUNT)] or candidates
    if len(candidates) > 1:
        raise AmbiguousTargetError(candidates)
    return candidates[0] if candidates else last_column  # `make_dataset` reports why it is not valid


def find_named_label(table: Table, x: tuple[str, ...]) -> Column | None:
    """Return the column that the format marks as the target, or a column of classes with a target's name."""
    if table.target_column:
        return table.get_column(table.target_column)
    if not table.has_header:
        return None
    named_columns = (column for column in _list_free_columns(table, x) if has_target_name(column.name))
    labels = [c for c in named_columns if holds_classes(c) or c.name.casefold() in ("label", "target")]
    return next(reversed(_filter_best_named(table, labels)), None)


def find_label(table: Table) -> Column | None:
    """Return the column that an unsupervised task leaves out by default."""
    return find_named_label(table, ()) or _find_only_category(_list_free_columns(table, ()))


def select_features(
    table: Table, x: tuple[str, ...], target: Column | None, label: Column | None, with_categories: bool
) -> FeatureSelection:
    """Return the columns named by `x`, or else the numbers, the booleans and the categories with few levels.

    `label` is left out by default. Without `with_categories`, categories are used only if nothing else is.
    """
    if x:
        selection = FeatureSelection(list(dict.fromkeys(map(table.get_column, x))), {})
        if target is not None and target in selection.columns:
            raise ColumnError(msg("Column “{name}” cannot be both a feature and y.", name=target.name))
    else:
        selection = select_default_features(table, target, label, with_categories)
    # A column of numbers with a typo must neither vanish from the model nor become categories.
    omitted_text = [
        table.get_column(name) for name, reason in selection.omissions.items() if reason == "text"
    ]
    for column in (*selection.columns, *omitted_text):
        if is_mistyped_number(column) or not selection.columns:
            raise make_text_column_error(column)
    return selection


def select_default_features(
    table: Table, target: Column | None, label: Column | None, with_categories: bool
) -> FeatureSelection:
    """Return the columns with no reason for omission, or else those that pass the first fallback test."""
    candidates = [column for column in table.columns if column is not target]
    reasons = {
        column: "label" if column is label else _find_omission_reason(table, column, with_categories)
        for column in candidates
    }
    fallback_tests: tuple[Callable[[Column], bool], ...] = (
        lambda column: column.kind == "date",
        lambda column: column.kind == "category",
        lambda column: column.kind == "number" and not has_identifier_name(column),  # a counter beside y
        lambda column: column.kind == "number",
    )
    columns = [column for column in candidates if not reasons[column]]
    for is_usable in fallback_tests:
        if columns:
            break
        columns = [c for c in candidates if is_usable(c) and reasons[c] not in ("ignored", "empty")]
    selected_columns = set(columns)
    return FeatureSelection(columns, {c.name: reasons[c] for c in candidates if c not in selected_columns})


def _find_omission_reason(table: Table, column: Column, with_categories: bool) -> str:
    """Return a key of OMISSION_REASONS, or "" if `column` is a feature by default."""
    if column.is_ignored:
        return "ignored"
    if column.is_all_missing:
        return "empty"
    if is_identifier(table, column):
        return "identifier"
    if column.kind in ("date", "text"):
        return column.kind
    if column.levels is None:
        return ""
    if not with_categories or len(column.levels) > MAX_FEATURE_LEVEL_COUNT:
        return "text"
    return "sparse" if np.isnan(column.values).mean() > 0.5 else ""


def _list_free_columns(table: Table, x: tuple[str, ...]) -> list[Column]:
    """Return the columns that could be y: those that are not features, excluded or identifiers."""
    features = set(map(table.get_column, x))
    columns = [column for column in table.columns if column not in features and not column.is_ignored]
    is_two_column_file = len(table.columns) <= 2
    return [
        column
        for column in columns
        if is_two_column_file or not (is_identifier(table, column) or _is_trailing_artefact(column))
    ]


def _is_trailing_artefact(column: Column) -> bool:
    return column.name.startswith("Unnamed: ") and column.is_all_missing


def _is_valid_target(column: Column, is_classification: bool | None) -> bool:
    if is_classification is not False and holds_classes(column):
        return True
    if is_classification or column.is_all_missing:
        return False
    return column.kind == "number" or is_mistyped_number(column)


def _filter_best_named(table: Table, columns: list[Column]) -> list[Column]:
    """Return those of `columns` whose names match the most certain pattern that any of them matches."""
    if any(column.name.casefold() == "z" for column in table.columns):  # then y is a coordinate
        columns = [column for column in columns if column.name.casefold() != "y"]
    for pattern in (*TARGET_NAMES, REGRESSION_TARGET_NAME):
        if matches := [column for column in columns if pattern.fullmatch(column.name.strip())]:
            return matches
    return []


def _find_named_target(table: Table, columns: list[Column], is_classification: bool | None) -> Column | None:
    """Return the valid target with the most certain name. Only the table's last column wins a tie."""
    if not table.has_header:
        return None

    def has_suitable_name(column: Column) -> bool:
        has_regression_name = REGRESSION_TARGET_NAME.fullmatch(column.name.strip()) is not None
        return has_target_name(column.name) or (has_regression_name and not is_classification)

    candidates = [c for c in columns if has_suitable_name(c) and _is_valid_target(c, is_classification)]
    matches = _filter_best_named(table, candidates)
    if len(matches) > 1 and matches[-1] is not table.columns[-1]:
        raise AmbiguousTargetError(matches)
    return matches[-1] if matches else None


def _find_only_category(columns: list[Column]) -> Column | None:
    """Return the categorical column if there is exactly one, beside at least one numeric column."""
    categories = [
        column for column in columns if column.kind == "category" and not is_mistyped_number(column)
    ]
    has_numbers = any(column.kind == "number" for column in columns)
    return categories[0] if len(categories) == 1 and has_numbers else None


def _find_category_target(
    table: Table, free_columns: list[Column], is_classification: bool | None
) -> Column | None:
    """Return the only categorical column, unless its name or position suggests a feature."""
    category = _find_only_category([c for c in table.columns if not c.is_ignored])
    if category is None or category not in free_columns or not holds_classes(category):
        return None
    if ATTRIBUTE_NAME.fullmatch(category.name.strip()) and _is_valid_target(
        free_columns[-1], is_classification
    ):
        return None
    is_first_or_last = category is free_columns[0] or category is free_columns[-1]
    return category if is_classification or is_first_or_last else None


def _find_image_label(table: Table) -> Column | None:
    """In a table of square images with one more column, return the end column whose classes are more even."""
    pixel_count = len(table.columns) - 1
    if table.has_header or pixel_count < MIN_IMAGE_PIXEL_COUNT or math.isqrt(pixel_count) ** 2 != pixel_count:
        return None
    end_columns = [column for column in (table.columns[-1], table.columns[0]) if holds_classes(column)]
    return min(end_columns, key=lambda c: np.unique(c.values, return_counts=True)[1].max(), default=None)
