"""The choice of a table's x and y columns: what a scene uses, and whether to ask the user."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from mlgui.base.messages import InputError
from mlgui.contract.data_selection import DataSelection
from mlgui.contract.scene import AnyScene
from mlgui.data.column_conversion import ColumnError, is_mistyped_number
from mlgui.data.column_selection import (
    find_label,
    select_default_features,
    select_target,
)
from mlgui.data.dataset import Dataset
from mlgui.runtime.experiment import Experiment
from mlgui.storage.exercise_presets import find_exercise

MAX_TRIAL_ROW_COUNT = 2000


class ColumnSummary(NamedTuple):
    """The columns that an experiment uses, or would use but for `error`."""

    target: str
    features: tuple[str, ...]
    omissions: dict[str, str]  # see `FeatureSelection`
    error: InputError | None = None


def has_column_choice(data: DataSelection, scene: AnyScene) -> bool:
    """Return whether opening `data` in `scene` should first ask for the columns."""
    table = data.table
    if (
        table is None
        or table.image_size
        or data.x
        or data.y
        or scene.info.watches_file
        or find_exercise(data)
    ):
        return False
    is_matrix_with_y = bool(table.target_column) and not table.has_header
    return len(table.columns) > 2 and not is_matrix_with_y


def summarise_columns(experiment: Experiment) -> ColumnSummary:
    """Load the data set of `experiment`, which is slow for a large table, and summarise its columns."""
    try:
        dataset = experiment.scene.load_dataset(experiment.data, experiment.values)
    except InputError as error:
        return summarise_failed_columns(experiment)._replace(error=error.with_traceback(None))
    return summarise_dataset_columns(dataset)


def summarise_dataset_columns(dataset: Dataset) -> ColumnSummary:
    """Return the target, the features and the omitted columns of a loaded `dataset`."""
    return ColumnSummary(dataset.target_name, dataset.source_columns, dict(dataset.omissions))


def summarise_failed_columns(experiment: Experiment) -> ColumnSummary:
    """Return what the general rules select, for data that the scene has refused."""
    data = experiment.data
    requirements = experiment.scene.data_requirements
    target = None
    with suppress(InputError):
        table = data.load_table(experiment.values)
        with suppress(ColumnError):  # there is no default
            if data.y or (requirements.is_supervised and not requirements.is_target_optional):
                target = (
                    table.get_column(data.y)
                    if data.y
                    else select_target(table, data.x, requirements.is_classification)
                )
        selection = select_default_features(table, target, None if target else find_label(table), True)
        mistyped_columns = [
            column
            for column in table.columns
            if selection.omissions.get(column.name) == "text" and is_mistyped_number(column)
        ]
        columns = [table.get_column(key) for key in data.x] or [*selection.columns, *mistyped_columns]
        return ColumnSummary(
            target.name if target else "", tuple(column.name for column in columns), selection.omissions
        )
    return ColumnSummary(data.y, data.x, {})


def adapt_to_scene(data: DataSelection, scene: AnyScene) -> DataSelection:
    """Return `data` with as much of its x and y as `scene` can use, tested on a sample of the rows."""
    table = data.table
    if table is None or not (data.x or data.y):
        return data
    rows = slice(None, None, 1 + len(table) // MAX_TRIAL_ROW_COUNT)
    sample = replace(
        table.select_rows(rows), target_column=table.target_column, impute_missing=table.impute_missing
    )
    values = scene.get_default_values(data.source)
    for x, y in dict.fromkeys([(data.x, data.y), ((), data.y), (data.x, ""), ((), "")]):
        with suppress(InputError):
            scene.load_dataset(replace(data, table=sample, x=x, y=y), values)
            return replace(data, x=x, y=y)
    return data
