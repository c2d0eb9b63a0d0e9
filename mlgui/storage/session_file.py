"""The `.mlgui` file: an experiment, its cursor and its pinned runs."""

from pathlib import Path
from typing import Annotated

import msgspec

from mlgui.contract.scene import SceneResolver
from mlgui.runtime.session_state import RunPosition, SessionState
from mlgui.runtime.snapshot import PIN_COLOURS
from mlgui.storage.document import name_file_in_errors, read_document, write_document
from mlgui.storage.schema import ExperimentDocument, decode_experiment, encode_experiment
from mlgui.storage.table_store import TableStore
from mlgui.storage.validation import NonNegativeInt, require_one_of

SUFFIX = ".mlgui"
FORMAT = "mlgui"


class PositionDocument(ExperimentDocument):
    cursor: NonNegativeInt | None = None


class SessionDocument(PositionDocument, forbid_unknown_fields=False):
    pins: Annotated[list[PositionDocument], msgspec.Meta(max_length=len(PIN_COLOURS))] = []


def encode_session(state: SessionState, tables: TableStore | None = None) -> SessionDocument:
    pins = []
    for experiment, step in state.pins:
        document = encode_experiment(experiment, tables, default_data=state.experiment.data)
        pins.append(PositionDocument(**msgspec.structs.asdict(document), cursor=step))
    current = encode_experiment(state.experiment, tables)
    return SessionDocument(**msgspec.structs.asdict(current), cursor=state.current.step, pins=pins)


def save_session(path: Path, state: SessionState) -> None:
    """Write a self-contained file: its tables are embedded."""
    write_document(path, FORMAT, encode_session(state))


def load_session(path: Path, find_scene: SceneResolver, tables: TableStore | None = None) -> SessionState:
    """Table digests, which only autosave files hold, are looked up in `tables`, or else beside `path`."""
    tables = tables or TableStore(path.parent)
    with name_file_in_errors(path):
        document, version = read_document(path, FORMAT, SessionDocument)
        current = decode_experiment(document, find_scene, tables, version)
        pins = []
        for index, pin in enumerate(document.pins):
            require_one_of(f"pins[{index}].topic", pin.topic, [document.topic])
            require_one_of(f"pins[{index}].scene", pin.scene, [document.scene])
            experiment = decode_experiment(pin, find_scene, tables, version, f"pins[{index}].", current.data)
            pins.append(RunPosition(experiment, pin.cursor))
    return SessionState(RunPosition(current, document.cursor), tuple(pins))
