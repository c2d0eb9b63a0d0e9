"""The Recent work list: replaced work, kept as `recent-*` files in each window's directory."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from mlgui.base.messages import InputError
from mlgui.runtime.session_state import SessionState
from mlgui.storage import session_file
from mlgui.storage.document import encode_json_value, read_document
from mlgui.storage.session_file import SessionDocument
from mlgui.storage.validation import NonNegativeInt, Schema

FILE_PREFIX = "recent-"


class Summary(Schema):
    """What the list shows of an entry, so that listing it loads no table."""

    timestamp: Annotated[float, msgspec.Meta(ge=0, lt=1e10)]  # seconds since the epoch
    topic: str = ""
    scene: str = ""
    source: str = ""
    file: str = ""
    is_edited: bool = False
    table_shape: tuple[NonNegativeInt, NonNegativeInt] | None = None  # row count, column count
    pin_count: NonNegativeInt = 0
    thumbnail: bytes = b""  # PNG

    @classmethod
    def from_state(cls, state: SessionState, thumbnail: bytes) -> Summary:
        scene = state.experiment.scene
        data = state.experiment.data
        return cls(
            timestamp=datetime.now(UTC).timestamp(),
            topic=scene.topic_id,
            scene=scene.id,
            source=data.source,
            file=data.file,
            is_edited=data.is_edited,
            table_shape=None if data.table is None else (len(data.table), len(data.table.columns)),
            pin_count=len(state.pins),
            thumbnail=thumbnail,
        )


class AutosaveDocument(SessionDocument):
    summary: Summary | None = None


class _SummaryDocument(msgspec.Struct):
    summary: Summary


class RecentEntry(NamedTuple):
    summary: Summary
    location: Path | SessionState  # a state that could not be written yet is only in memory


def make_entry_name(document: SessionDocument) -> str:
    """Return a file name that is the same for the same work at any cursor, so that it is listed once."""
    content = json.dumps(msgspec.structs.replace(document, cursor=None), default=encode_json_value)
    return FILE_PREFIX + hashlib.sha256(content.encode()).hexdigest()[:24] + session_file.SUFFIX


def read_summary(path: Path) -> Summary:
    """A file without a valid summary is described by its modification time and its name."""
    with suppress(InputError):
        return read_document(path, session_file.FORMAT, _SummaryDocument)[0].summary
    return Summary(path.stat().st_mtime, file=path.name)


def list_entries(*directories: Path) -> list[RecentEntry]:
    """Return the entries in `directories`, newest first."""
    entries = [entry for directory in directories for entry in _iterate_entries(directory)]
    return sorted(entries, key=lambda entry: entry.summary.timestamp, reverse=True)


def _iterate_entries(directory: Path) -> Iterator[RecentEntry]:
    for path in directory.glob(f"{FILE_PREFIX}*"):
        with suppress(OSError):  # another window has just removed it
            yield RecentEntry(read_summary(path), path)
