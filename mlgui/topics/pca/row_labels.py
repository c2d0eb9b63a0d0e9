"""The text columns that label and colour the rows on the PCA map."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, Text, msg
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ColumnSetting, Invalidates, SettingHint
from mlgui.data.dataset import Dataset
from mlgui.data.table import Column

MAX_GROUP_COUNT = 8  # distinct values in a column that can colour the points

ROW_LABELS = ColumnSetting[None](
    key="row_labels",
    label=msg("Row labels"),
    help=msg("The text column that names the outlying points. Your own table has none until you choose one."),
    default=None,
    invalidates=Invalidates.VIEW,
)
COLOUR_BY = ColumnSetting[None](
    key="colour_by",
    label=msg("Colour by"),
    help=msg("The text column that colours the points. Your own table has none until you choose one."),
    default=None,
    invalidates=Invalidates.VIEW,
)


class LabelColumns(NamedTuple):
    row_labels: Column | None
    colour_by: Column | None


def _list_candidates(dataset: Dataset) -> dict[str, list[Column]]:
    """Return the columns that each of the two settings accepts, by the setting's key."""
    text_columns = [column for column in dataset.table.columns if column.levels]
    return {
        ROW_LABELS.key: text_columns,
        COLOUR_BY.key: [column for column in text_columns if len(column.levels or ()) <= MAX_GROUP_COUNT],
    }


def select_label_columns(dataset: Dataset, settings: SceneSettings) -> LabelColumns:
    """Return the chosen columns. Only a built-in data set has defaults, since users' text may be private."""
    candidates_by_key = _list_candidates(dataset)

    def select_column(setting: ColumnSetting[None], excluded_default: Column | None = None) -> Column | None:
        candidates = candidates_by_key[setting.key]
        name = settings.get_value(setting)
        if not name:
            defaults = (column for column in candidates if column is not excluded_default)
            return next(defaults, None) if dataset.is_built_in else None
        column = dataset.table.get_column(name)
        if column not in candidates:
            message = msg(
                "{name} must be {expected}, not “{value}”.",
                name=setting.key,
                expected=msg("one of {options}", options=[other.name for other in candidates] or ["—"]),
                value=column.name,
            )
            raise InputError(message)
        return column

    colour_column = select_column(COLOUR_BY)
    return LabelColumns(select_column(ROW_LABELS, excluded_default=colour_column), colour_column)


def build_label_hints(dataset: Dataset) -> Mapping[str, SettingHint]:
    """Return the menus of the two settings. A setting that has no candidate column is hidden."""
    default_label = msg("auto") if dataset.is_built_in else msg("None")
    hints = {}
    for key, columns in _list_candidates(dataset).items():
        options: dict[str, Text] = {"": default_label}
        options |= {column.name: dataset.format_name(column.name) for column in columns}
        hints[key] = SettingHint(options=options, auto_value="", is_hidden=not columns)
    return hints


def get_level_indices(dataset: Dataset, column: Column) -> Array:
    """Return each example's index into `column.levels`; a missing value gets `len(column.levels)`."""
    values = column.values[dataset.row_indices]
    return np.nan_to_num(values, nan=len(column.levels or ())).astype(int)


def get_row_label(dataset: Dataset, column: Column | None, row: int) -> str:
    """Return the text of example `row` in `column`, or its 1-based row number if it has none."""
    if column is not None:
        level = column.values[dataset.row_indices[row]]
        if not np.isnan(level):
            return (column.levels or ())[int(level)]
    return f"#{dataset.row_ids[row] + 1}"
