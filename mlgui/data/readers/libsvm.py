"""The sparse format of libsvm and SVMlight."""

import re
from array import array
from typing import TextIO

import numpy as np

from mlgui.base import limits
from mlgui.base.messages import InputError, msg
from mlgui.data.table import Column, Table, make_numbered_columns

LINE = re.compile(r"[-+]?[\d.]+(?:[eE][-+]?\d+)?(?:[ \t]+qid:\d+)?((?:[ \t]+(?:0|[1-9]\d*):[-+.\deE]+)*)\s*")


def is_libsvm(head: list[str]) -> bool:
    """Return whether the lines `head` are like "1 3:0.5 7:2". A single pair may instead be a time of day."""
    matches = [LINE.fullmatch(text) for line in head if (text := line.partition("#")[0].strip())]
    return all(matches) and any(match and re.match(r"\s+1:|.*:.*:", match[1]) for match in matches)


def read_libsvm(stream: TextIO) -> Table:
    """The label comes first, and a feature that a row omits is 0."""
    labels = array("d")
    values = array("d")
    row_indices = array("q")
    column_indices = array("q")
    max_index = 0
    for line_number, line in enumerate(stream, 1):
        if not (cells := line.partition("#")[0].split()):
            continue
        try:
            pairs = [cell.split(":") for cell in cells[1:] if not cell.startswith("qid:")]
            indices = [int(index) for index, _ in pairs]
            values.fromlist([float(value) for _, value in pairs])
            labels.append(float(cells[0]))
        except ValueError:
            raise InputError(msg("Line {number} is not like “1 3:0.5 7:2”.", number=line_number)) from None
        if min(indices, default=0) < 0:
            raise InputError(msg("A feature's number is negative."))
        max_index = max([max_index, *indices])
        limits.check_column_count(max_index)
        limits.check_cell_count(max(len(labels) * max_index, len(values)))
        column_indices.fromlist(indices)
        row_indices.fromlist([len(labels) - 1] * len(indices))
    first_index = 0 if min(column_indices) == 0 else 1
    X = np.zeros((len(labels), max_index + 1 - first_index), order="F")
    X[row_indices, np.array(column_indices) - first_index] = values
    return Table((Column("y", np.array(labels)), *make_numbered_columns(X)), target_column="y")
