"""Helpers for the tests of the readers."""

from pathlib import Path

import numpy as np

from mlgui.data.readers.dispatch import read_table

TABLES = Path(__file__).parent.parent / "samples" / "tables"


def read_content(directory, content, name="table.csv", **options):
    (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(directory / name, **options)


def get_cells(column):
    """Return numbers or texts, with None for a missing value."""
    return [
        None if np.isnan(value) else value if column.levels is None else column.levels[int(value)]
        for value in column.values.tolist()
    ]


def get_rows(table):
    return [list(row) for row in zip(*map(get_cells, table.columns), strict=True)]


def get_names(table):
    return [column.name for column in table.columns]


def get_notes(table):
    return "\n".join(map(str, table.notes))
