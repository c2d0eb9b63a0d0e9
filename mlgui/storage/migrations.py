"""Migration of experiments from format version 1.

Version 1 stores an empty `x` and `y` for the default columns, and the defaults have changed since.
This module keeps that version's rules in order to name those columns, so it must not follow later changes.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import numpy as np

from mlgui.base.messages import InputError
from mlgui.contract.data_selection import DataSelection
from mlgui.data.column_conversion import encode_one_hot
from mlgui.data.table import DATE_PATTERN, Column, Table
from mlgui.runtime.experiment import Experiment

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id|index|idx|unnamed: ?\d+|(?-i:[Nn]o)\.?|#|row[\W_]?(number|no\.?)?|.*番号)"
    r"|.*[^A-Z](Id|ID)"
)
_LABEL_NAME = re.compile(
    r"(is.?)?(labels?|target|y|y.?true|actual|truth|spam|anomal\w+|ラベル|正解)", re.IGNORECASE
)
_TARGET_NAMES = {"label", "labels", "target", "ラベル", "正解"}
_SCORE_NAME = re.compile(
    r"(y_?|predicted.?)?(scores?|prob(a|abilit(y|ies))?s?|pred(icted|iction)?s?|confidence|logit|decision)"
    r"([\W_].*|\d+)?",
    re.IGNORECASE,
)
_RANGE = re.compile(r"\d{1,3}-\d\d?")
_TOPICS_WITH_POWERS = ("polynomial", "logistic", "diagnostics", "stochastic")


def migrate_version_1(experiment: Experiment, saved_names: Collection[str]) -> Experiment:
    """Return the experiment that gives version 1's results. `saved_names` are the file's settings."""
    scene = experiment.scene
    data = experiment.data
    settings = dict(experiment.initial_values)
    if "ngrams" in settings:
        settings["ngrams"] = False
    if (
        (scene.topic_id, scene.id) == ("svm", "fit")
        and "sigma" not in saved_names
        and settings["sigma"] is None
    ):
        settings["sigma"] = 1.0
    table = data.table
    if table is not None and not table.image_size:
        with suppress(InputError):  # it names a column that the table lacks, so it had no results
            data = _name_columns(experiment, table)
        data = replace(data, centre_powers=scene.topic_id not in _TOPICS_WITH_POWERS)
    return replace(experiment, data=data, initial_values=settings)


def _name_columns(experiment: Experiment, table: Table) -> DataSelection:
    scene = experiment.scene
    data = experiment.data
    if scene.topic_id in ("recommender", "debug") or not len(table.columns):
        return data
    target = table.get_column(data.y) if data.y else None
    non_features = [column for column in table.columns if column.name not in data.x]
    if scene.topic_id == "spam":
        target = target or _find_binary_label(non_features) or table.columns[-1]
        input_columns = [*map(table.get_column, data.x)] or [
            column for column in table.columns if column is not target and not column.is_all_missing
        ]
        if any(column.levels is not None for column in input_columns):
            return replace(data, y=target.name)
    elif scene.topic_id == "metrics":
        target = target or _find_binary_label([column for column in non_features if not _is_score(column)])
        if (
            target
            and not data.x
            and any(_is_score(column) for column in table.columns if column is not target)
        ):
            return replace(data, y=target.name)
    if scene.topic_id == "anomaly":
        target = target or _find_anomaly_label(table, data.x)
    elif target is None and (scene.data_requirements.is_supervised or table.target_column):
        target = _find_target(table, data.x, scene.data_requirements.is_classification is not False)
    non_feature = target or (table.get_column(table.target_column) if table.target_column else None)
    features = [*map(table.get_column, data.x)] or _find_features(table, non_feature)
    x: list[str] = []
    for column in features:
        if column.kind == "date":  # which was treated as a category
            encoded = encode_one_hot(column, with_first_level=non_feature is None)
            table = replace(table, columns=(*table.columns, *encoded))
            x += [one_hot.name for one_hot in encoded]
        else:
            x.append(column.name)
    has_no_label = scene.topic_id == "anomaly" and target is None
    excluded = tuple(column.name for column in table.columns if column.name not in x) if has_no_label else ()
    return replace(data, table=table, x=tuple(x), y=target.name if target else "", excluded=excluded)


def _get_kind(column: Column) -> str:
    """A range such as 10-19 counted as a date."""
    is_date = column.levels and all(
        DATE_PATTERN.fullmatch(level) or _RANGE.fullmatch(level) for level in column.levels[:500]
    )
    return "date" if is_date else column.kind


def _is_id(column: Column) -> bool:
    return bool(
        column.levels is None
        and _ID_NAME.fullmatch(column.name.strip())
        and not (np.floor(column.values) < column.values).any()
        and column.distinct_count > len(column.values) / 2
    )


def _is_score(column: Column) -> bool:
    is_probability = (
        column.name.casefold() in ("p", "h") and not ((column.values < 0) | (column.values > 1)).any()
    )
    return column.levels is None and bool(is_probability or _SCORE_NAME.fullmatch(column.name.strip()))


def _find_binary_label(columns: list[Column]) -> Column | None:
    ranked = sorted(columns, key=lambda column: bool(_LABEL_NAME.fullmatch(column.name.strip())))
    return next((column for column in reversed(ranked) if column.distinct_count == 2), None)


def _find_target(table: Table, x: tuple[str, ...], allows_categories: bool) -> Column:
    if table.target_column:
        return table.get_column(table.target_column)
    columns = table.columns
    last = columns[-2] if len(columns) > 2 and _is_id(columns[-1]) else columns[-1]
    kinds = ("number", "category") if allows_categories else ("number",)
    named = (
        column
        for column in columns
        if column.name.casefold() in _TARGET_NAMES and column.name not in x and _get_kind(column) in kinds
    )
    return last if _LABEL_NAME.fullmatch(last.name) else next(named, last)


def _find_features(table: Table, target: Column | None) -> list[Column]:
    others = [column for column in table.columns if column is not target and not column.is_all_missing]
    others = [column for column in others if not _is_id(column)] or others
    return [column for column in others if column.levels is None] or [
        column for column in others if _get_kind(column) == "category"
    ]


def _find_anomaly_label(table: Table, x: tuple[str, ...]) -> Column | None:
    """The default target was the label if it had two values, and one was rare or the column was marked."""
    column = _find_target(table, x, allows_categories=True)
    if len(table.columns) < 2 or column.name in x:
        return None
    values = column.values[~np.isnan(column.values)]
    zero_count, one_count = (int(np.count_nonzero(values == value)) for value in (0, 1))
    is_coded = column.levels in (("normal", "anomaly"), ("0", "1")) or (
        column.levels is None
        and zero_count + one_count == len(values)
        and (one_count <= 2 * zero_count or not zero_count)
    )
    if not is_coded:
        if column.distinct_count != 2:
            return None
        one_count, zero_count = sorted(np.unique(values, return_counts=True)[1].tolist())
    is_marked = table.target_column or table.canvas_spans or _LABEL_NAME.fullmatch(column.name.strip())
    return column if is_marked or 2 * one_count < zero_count else None
