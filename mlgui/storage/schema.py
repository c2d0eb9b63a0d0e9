"""The saved form of an experiment, which `.mlgui` and `.mllesson` files share."""

from dataclasses import replace
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, UnsetType

from mlgui.base.messages import InputError, msg
from mlgui.contract.data_selection import DataSelection
from mlgui.contract.scene import AnyScene, SceneResolver
from mlgui.contract.settings import Invalidates, SettingValues
from mlgui.data.builtin.registry import SOURCES
from mlgui.runtime.experiment import Experiment, SettingsChange
from mlgui.storage.migrations import migrate_version_1
from mlgui.storage.table_schema import TableDocument, decode_table, encode_table
from mlgui.storage.table_store import DIGEST_PATTERN, TableStore
from mlgui.storage.validation import NonNegativeInt, Schema, locate_errors, reject_value, require_one_of

TableDigest = Annotated[str, msgspec.Meta(pattern=f"^{DIGEST_PATTERN}$")]


class DataDocument(Schema):
    source: str = ""
    file: str = ""
    table: TableDocument | TableDigest | None = None
    x: tuple[str, ...] = ()
    y: str = ""
    excluded: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    centre_powers: bool = True


class EventDocument(Schema):
    step: NonNegativeInt
    change: dict[str, Any]


class ExperimentDocument(Schema):
    topic: str
    scene: str
    data: DataDocument | UnsetType | None = UNSET
    settings: dict[str, Any] = {}
    events: list[EventDocument] = []


def encode_experiment(
    experiment: Experiment, tables: TableStore | None = None, default_data: DataSelection | None = None
) -> ExperimentDocument:
    """The table goes into `tables` if that is given. Data that equals `default_data` is left out."""
    scene = experiment.scene
    if not scene.info.is_serialisable:
        raise InputError(msg("A run of your own functions cannot be saved."))
    return ExperimentDocument(
        topic=scene.topic_id,
        scene=scene.id,
        data=UNSET if experiment.data == default_data else _encode_data(experiment.data, tables),
        settings={
            name: value
            for name, value in experiment.initial_values.items()
            if scene.settings_by_key[name].is_saved
        },
        events=[EventDocument(step, dict(change)) for step, change in experiment.events],
    )


def decode_experiment(
    document: ExperimentDocument,
    find_scene: SceneResolver,
    tables: TableStore,
    version: int,
    prefix: str = "",
    default_data: DataSelection | None = None,
) -> Experiment:
    """Omitted data and settings take their defaults. `prefix` starts the JSON path of each field."""
    with locate_errors(f"{prefix}topic, {prefix}scene"):
        scene = find_scene(document.topic, document.scene)
    data = default_data
    if isinstance(document.data, DataDocument):
        data = _decode_data(document.data, scene, tables, prefix)
    settings = decode_settings(document.settings, scene, f"{prefix}settings")
    with locate_errors(f"{prefix}data.source"):
        experiment = Experiment.from_scene(scene, data, **settings)
    midrun_names = [
        name for name, setting in scene.settings_by_key.items() if setting.invalidates is Invalidates.FIT
    ]
    events: list[SettingsChange] = []
    for index, event in enumerate(document.events):
        field = f"{prefix}events[{index}]"
        if events and event.step <= events[-1].step:
            raise reject_value(f"{field}.step", event.step, msg("increasing values"))
        change = decode_settings(event.change, scene, f"{field}.change")
        for name in change:
            require_one_of(f"{field}.change", name, midrun_names)
        events.append(SettingsChange(event.step, change))
    experiment = replace(experiment, events=tuple(events))
    return migrate_version_1(experiment, document.settings) if version == 1 else experiment


def decode_settings(values: SettingValues, scene: AnyScene, field: str) -> dict[str, Any]:
    """Return `values` in canonical form, without the settings that are never taken from a file."""
    private_names = {name for name, setting in scene.settings_by_key.items() if not setting.is_saved}
    with locate_errors(field):
        return scene.parse_changes(
            {name: value for name, value in values.items() if name not in private_names}
        )


def _encode_data(data: DataSelection, tables: TableStore | None) -> DataDocument:
    document = DataDocument(
        data.source, data.file, None, data.x, data.y, data.excluded, data.missing, data.centre_powers
    )
    if data.table is not None:
        document.table = encode_table(data.table) if tables is None else tables.save_table(data.table)
    return document


def _decode_data(document: DataDocument, scene: AnyScene, tables: TableStore, prefix: str) -> DataSelection:
    needs_source = document.table is None and bool(scene.data_requirements.source_ids)
    if document.source not in SOURCES and (document.source or needs_source):
        require_one_of(f"{prefix}data.source", document.source, scene.data_requirements.source_ids)
    table = None
    if isinstance(document.table, str):
        table = tables.load_table(document.table, f"{prefix}data.table")
    elif document.table is not None:
        table = decode_table(document.table, f"{prefix}data.table")
    return DataSelection(
        document.source,
        document.file,
        table,
        document.x,
        document.y,
        excluded=document.excluded,
        missing=document.missing,
        centre_powers=document.centre_powers,
    )
