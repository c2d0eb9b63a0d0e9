"""Loads an input file for a scene: as a table, or as the text of one message."""

from contextlib import suppress
from typing import Any

import numpy as np

from mlgui.base.messages import InputError
from mlgui.contract.data_selection import DataSelection
from mlgui.data.readers.dispatch import FileSource
from mlgui.data.readers.options import Progress
from mlgui.data.table import Column, Table

MESSAGE_SUFFIXES = (".txt", ".eml")
MAX_MESSAGE_BYTES = 100_000
MIN_LABELLED_ROW_COUNT = 4


def load_input_file(
    source: FileSource, text_setting: str = "", progress: Progress = lambda _: None
) -> DataSelection | dict[str, Any]:
    """Return the table in `source`, or `{text_setting: text}` if it holds one message.

    It is a message only if `text_setting` is given, the suffix is in MESSAGE_SUFFIXES, and the content is not
    a labelled table.
    """
    if text_setting and source.path.suffix.lower() in MESSAGE_SUFFIXES:
        with suppress(InputError):
            table = source.read(progress)
            if _is_labelled_table(table):
                return DataSelection(file=source.path.name, table=table, origin=source)
        with suppress(OSError, UnicodeError, InputError):  # the table reader below reports the cause
            if source.content is not None or source.path.stat().st_size <= MAX_MESSAGE_BYTES:
                return {text_setting: _read_message(source)}
    return DataSelection(file=source.path.name, table=source.read(progress), origin=source)


def _is_labelled_table(table: Table) -> bool:
    has_table_shape = len(table) >= MIN_LABELLED_ROW_COUNT and len(table.columns) > 1
    return has_table_shape and any(map(_is_binary_label, table.columns))


def _is_binary_label(column: Column) -> bool:
    """Return whether `column` has two distinct values, and is missing in at most half of the rows."""
    is_missing = np.isnan(column.values)
    return len(np.unique(column.values[~is_missing])) == 2 and bool(is_missing.mean() <= 0.5)


def _read_message(source: FileSource) -> str:
    """Return the text of `source`, with each run of whitespace replaced by one space."""
    from mlgui.data.readers.text_decoding import TextFile, detect_encoding  # late, since it imports chardet

    content = source.path.read_bytes() if source.content is None else source.content
    file = TextFile(content, source.options.encoding or detect_encoding(content))
    return " ".join(file.open().read(MAX_MESSAGE_BYTES).split())
