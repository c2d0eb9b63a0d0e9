"""Copies of experiments without the columns that they do not use, for files that are handed out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mlgui.base.messages import InputError, msg
from mlgui.contract.data_selection import DataSelection
from mlgui.contract.settings import ColumnSetting, SettingValues
from mlgui.data.dataset import Dataset
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.lesson import Lesson
from mlgui.runtime.session_state import RunPosition, SessionState


def drop_unused_columns(
    experiment: Experiment, changes: Sequence[SettingValues] = (), dataset: Dataset | None = None
) -> tuple[Experiment, list[SettingValues]]:
    """Return an experiment with the same results, whose table holds only the columns in use.

    `changes` are settings that will be applied to it later. Their columns are kept too, and they are returned
    with column numbers replaced by names. `dataset` is the experiment's, if it is already loaded.
    """
    scene = experiment.scene
    data = experiment.data
    if data.table is None or data.table.image_size:
        return experiment, list(changes)
    dataset = dataset or scene.load_dataset(data, experiment.values)
    all_changes = [experiment.initial_values, *(event.changes for event in experiment.events), *changes]
    variants = [{**experiment.initial_values, **change} for change in all_changes]
    variants += [{**experiment.values, **change} for change in changes]
    used_names = {
        name for values in variants for name in scene.get_used_columns(dataset, scene.settings_class(values))
    }
    table = replace(
        dataset.table,
        columns=tuple(column for column in dataset.table.columns if column.name in used_names),
        target_column=dataset.table.target_column if dataset.table.target_column in used_names else "",
        pretrained_weights=dataset.table.pretrained_weights
        if len(used_names) == len(dataset.table.columns)
        else (),
        notes=(),
    )
    if not used_names.issuperset(table.canvas_columns or ()):
        table = replace(table, canvas_spans=None, canvas_columns=None)
    x = tuple(name for name in dataset.feature_names if name in used_names)

    def resolve_columns(values: SettingValues) -> SettingValues:
        resolved = dict(values)
        for key, value in values.items():
            if value and isinstance(scene.settings_by_key[key], ColumnSetting):
                name = dataset.table.get_column(value).name
                resolved[key] = name if name in used_names else None
        return resolved

    reduced = replace(
        experiment,
        data=DataSelection(
            data.source, data.file, table, x, dataset.target_name, centre_powers=data.centre_powers
        ),
        initial_values=resolve_columns(experiment.initial_values),
    )
    return reduced, [resolve_columns(change) for change in changes]


def reduce_session(state: SessionState, dataset: Dataset | None = None) -> SessionState:
    """Drop the unused columns of the experiment, whose data set is `dataset` if given, and of each pin."""
    positions = []
    for experiment, step in (state.current, *state.pins):
        known_dataset = dataset if experiment.has_same_dataset_as(state.experiment) else None
        positions.append(RunPosition(drop_unused_columns(experiment, dataset=known_dataset)[0], step))
    return SessionState(positions[0], tuple(positions[1:]))


def reduce_lesson(lesson: Lesson) -> Lesson:
    """Drop from each step the columns that neither it, its question nor its solution uses."""
    steps = []
    for number, step in enumerate(lesson.steps, 1):
        changes = [step.question.change if step.question else {}, step.solution or {}]
        try:
            experiment, (change, solution) = drop_unused_columns(step.experiment, changes)
        except InputError as error:
            raise InputError(msg("Step {number}: {reason}", number=number, reason=error.args[0])) from error
        question = step.question._replace(change=change) if step.question else None
        steps.append(step._replace(experiment=experiment, question=question, solution=solution or None))
    return lesson._replace(steps=tuple(steps))


def list_column_names(experiments: Iterable[Experiment]) -> list[str]:
    """Return the distinct column names of the user's tables in `experiments`, leaving out photos."""
    tables = (experiment.data.table for experiment in experiments)
    columns = (
        column for table in tables if table is not None and not table.image_size for column in table.columns
    )
    return list(dict.fromkeys(column.name for column in columns))
