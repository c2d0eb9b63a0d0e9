"""Builds a data set from a table: selects and encodes columns, handles missing values, and splits rows."""

from dataclasses import replace

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array
from mlgui.base.cancellation import check_cancellation, iterate_cancellable
from mlgui.base.messages import InputError, Message, msg
from mlgui.data.column_conversion import (
    ColumnError,
    convert_to_numbers,
    encode_one_hot,
    make_text_column_error,
)
from mlgui.data.column_selection import (
    CLASS_SAMPLE_SIZE,
    MAX_EVIDENT_CLASS_COUNT,
    abbreviate_names,
    find_label,
    select_features,
    select_target,
)
from mlgui.data.dataset import Dataset, NameFormatter
from mlgui.data.dates import convert_dates
from mlgui.data.requirements import DataRequirements
from mlgui.data.split import split_rows
from mlgui.data.table import TRAIN, Column, Table, format_class_name


def make_dataset(
    table: Table,
    requirements: DataRequirements,
    x: tuple[str, ...] = (),
    y: str = "",
    holdout: float = 0.0,
    seed: int = 0,
    format_name: NameFormatter = str,
) -> Dataset:
    """Return the data set with the feature columns `x` and the target column `y` of `table`.

    An empty `x` or `y` takes the default of `column_selection`. A fraction `holdout` of the rows is held out,
    unless the table has its own split. Raise InputError if the columns do not meet `requirements`.
    """
    target = _choose_target(table, requirements, x, y)
    default_label = find_label(table) if target is None and not x else None
    selection = select_features(table, x, target, default_label, requirements.with_categories)
    notes = [*table.notes, *selection.notes]
    source_columns = selection.columns
    if requirements.feature_count and not x:  # only the first few will be used, so numeric columns come first
        source_columns = sorted(source_columns, key=lambda column: column.levels is not None)
    features, feature_sources = _encode_features(
        source_columns, target is None, notes, requirements.feature_count
    )
    if target is None or not requirements.is_supervised:
        target = Column("", np.zeros(len(table)))
    elif target.levels is not None and requirements.is_classification is False:
        target = _convert_regression_target(target)
    table = _merge_columns(table, [*features, target] if target.name else features)

    columns = (*features, target)
    cells = np.empty((len(columns), len(table)))  # the transpose of [X, y]
    for index, column in iterate_cancellable(enumerate(columns)):
        cells[index] = column.values
    # One dot product validates most tables: a missing value makes it NaN, and a huge value makes it large.
    is_clean = np.vdot(cells, cells) < limits.MAX_ABS_VALUE**2
    is_kept = None if is_clean else _find_usable_rows(columns, cells, table.impute_missing, notes)
    if table.split_labels is not None and not requirements.is_supervised:
        is_training = table.split_labels == TRAIN
        is_kept = is_training if is_kept is None else is_kept & is_training
    rows = slice(None) if is_kept is None or is_kept.all() else is_kept
    cells = np.ascontiguousarray(cells[:, rows])
    if not is_clean:
        _check_magnitudes(columns, cells)

    check_cancellation()
    target_values = cells[-1]
    class_names = None
    is_classification = requirements.is_classification
    if is_classification is None:
        is_classification = _has_class_values(target, target_values)
    if is_classification:
        target_values, class_names = _encode_classes(target, target_values)

    check_cancellation()
    row_ids = table.row_ids[rows]
    if table.split_labels is None or not requirements.is_supervised:
        class_indices = target_values if is_classification else None
        split_labels = split_rows(row_ids, class_indices, holdout, requirements.has_test_set, seed)
    else:
        split_labels = table.split_labels[rows]
        notes.append(msg("The file's own split is used."))
    if table.impute_missing and not is_clean:
        _impute_training_means(cells[:-1], split_labels == TRAIN, notes)
    return Dataset(
        X=cells[:-1].T,
        y=target_values,
        split_labels=split_labels,
        row_ids=row_ids,
        feature_names=tuple(column.name for column in features),
        target_name=target.name,
        class_names=class_names,
        table=table,
        format_name=format_name,
        notes=tuple(notes),
        feature_sources=feature_sources,
        omissions=selection.omissions,
    )


def _choose_target(table: Table, requirements: DataRequirements, x: tuple[str, ...], y: str) -> Column | None:
    """Return the column `y`, or else the default. An unsupervised task has one only if the file marks it."""
    if y:
        return table.get_column(y)
    if requirements.is_supervised:
        return select_target(table, x, requirements.is_classification)
    if table.target_column and table.target_column not in x:
        return table.get_column(table.target_column)
    return None


def _encode_features(
    columns: list[Column], with_first_level: bool, notes: list[Message], feature_count: int | None
) -> tuple[list[Column], dict[str, str]]:
    """Return numeric columns, `feature_count` of them if given, and the source name of each one-hot one."""
    features: list[Column] = []
    feature_sources: dict[str, str] = {}
    for column in columns[:feature_count]:
        if column.levels is None:
            features.append(column)
        elif column.kind == "date":
            features.append(convert_dates(column))
            unit = msg("days since 1970-01-01") if features[-1].is_date else msg("hours")
            notes.append(msg("{name} is read in {unit}.", name=column.name, unit=unit))
        else:
            one_hot_columns = encode_one_hot(column, with_first_level)
            features += one_hot_columns
            feature_sources |= dict.fromkeys((one_hot.name for one_hot in one_hot_columns), column.name)
    if feature_sources:
        category_names = abbreviate_names([*dict.fromkeys(feature_sources.values())])
        notes.append(msg("One-hot encoded: {names}.", names=category_names))
    min_feature_count = feature_count or 1
    if len(features) < min_feature_count:
        message = msg(
            "This needs {wanted} or more numeric feature columns, and the data has {count}.",
            wanted=min_feature_count,
            count=len(features),
        )
        raise ColumnError(message)
    if feature_count and max(len(columns), len(features)) > feature_count:
        features = features[:feature_count]
        notes.append(msg("This scene uses only: {names}.", names=[column.name for column in features]))
    return features, feature_sources


def _convert_regression_target(target: Column) -> Column:
    converted = convert_dates(target) if target.kind == "date" else convert_to_numbers(target)
    if converted is None:
        raise make_text_column_error(target)
    return converted


def _merge_columns(table: Table, columns: list[Column]) -> Table:
    """Return `table` with `columns` replacing those of the same names. New names are inserted first."""
    if set(table.columns).issuperset(columns):
        return table
    columns_by_name = {column.name: column for column in columns}
    existing_columns = [columns_by_name.pop(column.name, column) for column in table.columns]
    return replace(table, columns=(*columns_by_name.values(), *existing_columns))


def _find_usable_rows(
    columns: tuple[Column, ...], cells: Array, impute_missing: bool, notes: list[Message]
) -> Array:
    """Return a mask of the rows with no missing value. With `impute_missing`, only y must be present."""
    for column in columns:
        if column.is_all_missing:
            raise ColumnError(msg("Column “{name}” has no values.", name=column.name))
    required_cells = cells[-1:] if impute_missing else cells
    is_incomplete = np.isnan(required_cells).any(axis=0)
    if is_incomplete.all():
        message = msg("Every row has a missing value. Fill them in (--gaps fill), or choose other columns.")
        raise ColumnError(message, {"gaps": "fill"}, msg("Fill in missing values"))
    if dropped_count := int(is_incomplete.sum()):
        notes.append(msg("Rows dropped for missing values: {count}.", count=dropped_count))
    return np.asarray(~is_incomplete)


def _impute_training_means(feature_cells: Array, is_training: Array, notes: list[Message]) -> None:
    """Replace each NaN in `feature_cells` (n, m), in place, with its feature's mean over the training set."""
    missing_masks = np.isnan(feature_cells)
    if not missing_masks.any():
        return
    for values, is_missing in zip(feature_cells, missing_masks, strict=True):
        known_values = values[~is_missing & is_training]
        values[is_missing] = known_values.sum() / max(1, len(known_values))
    missing_count = int(missing_masks.sum())
    notes.append(msg("Missing values filled with the training rows' mean: {count}.", count=missing_count))


def _check_magnitudes(columns: tuple[Column, ...], cells: Array) -> None:
    exceeds_limit = (np.abs(cells) > limits.MAX_ABS_VALUE).any(axis=1)
    if exceeds_limit.any():
        message = msg(
            "Column “{name}” holds an infinite value, or one beyond the limit of ±{limit}.",
            name=columns[exceeds_limit.argmax()].name,
            limit=limits.MAX_ABS_VALUE,
        )
        raise InputError(message)


def _has_class_values(target: Column, values: Array) -> bool:
    """Return whether `target` is text, or `values` are a few integers that recur."""
    if target.levels is not None:
        return True
    max_class_count = max(2, min(MAX_EVIDENT_CLASS_COUNT, len(values) / 2))
    for sample in (values[:CLASS_SAMPLE_SIZE], values):
        distinct_values = np.unique(sample)
        if (distinct_values % 1).any() or len(distinct_values) > max_class_count:
            return False
    return True


def _encode_classes(target: Column, values: Array) -> tuple[Array, tuple[str, ...]]:
    """Return the class index of each of `values`, which are cells of `target`, and the class names."""
    class_names = target.levels
    if class_names is None:
        distinct_values = np.unique(values)
        class_count = len(distinct_values)
        max_class_count = max(MAX_EVIDENT_CLASS_COUNT, len(values) / 2)
        if class_count > 2 and ((distinct_values % 1).any() or class_count > max_class_count):
            message = msg(
                "Column “{name}” holds {count} different amounts, not class labels. Choose another as y.",
                name=target.name,
                count=class_count,
            )
            raise ColumnError(message)
        class_names = tuple(map(format_class_name, distinct_values.tolist()))
        values = values > distinct_values[0] if class_count == 2 else distinct_values.searchsorted(values)
    if len(class_names) > limits.MAX_CLASS_COUNT:
        message = msg(
            "Column “{name}” has {count} classes, over the limit of {limit}.",
            name=target.name,
            count=len(class_names),
            limit=limits.MAX_CLASS_COUNT,
        )
        raise ColumnError(message)
    return values.astype(np.intp), class_names
