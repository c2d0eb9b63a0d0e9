"""Selection of the message, the label and the other columns in a table of messages."""

import re
from dataclasses import replace

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.data.column_selection import find_binary_label
from mlgui.data.table import Column, Table

MISSING_CODE = -1
LABEL_WORD = re.compile(
    r"(is)?(labels?|target|y|ytrue|actual|truth|spam|anomal\w+|ラベル|正解)", re.IGNORECASE
)


def _encode_missing_values(column: Column) -> Array:
    return np.nan_to_num(column.values, nan=MISSING_CODE)


def _compute_mean_text_length(column: Column) -> float:
    return float(np.mean([len(level) for level in column.levels or ("",)]))


def _is_label_copy(column: Column, target: Column) -> bool:
    """Return whether `column`, such as label_num, maps one-to-one to `target` and is named like a label.

    The name is required because a legitimate feature, such as the sender, may match the label by chance.
    """
    if not any(map(LABEL_WORD.fullmatch, re.split(r"[\W_]", column.name))):
        return False
    pairs = _encode_missing_values(column) + 1j * _encode_missing_values(target)
    return column.distinct_count == target.distinct_count == len(np.unique(pairs))


def encode_message_table(table: Table, x: tuple[str, ...], y: str) -> tuple[Table, tuple[str, ...], str]:
    """Return a table that `make_dataset` accepts, with the names of its features and of its target.

    The first feature is the message: the text column with the longest values. Text becomes the index of
    its level, and a missing value becomes `MISSING_CODE`. A table without text is returned unchanged.
    """
    non_features = (column for column in table.columns if column.name not in x)
    target = table.get_column(y) if y else find_binary_label(non_features) or table.columns[-1]
    input_columns = [table.get_column(key) for key in x] or [
        column
        for column in table.columns
        if column is not target and not (column.is_all_missing or column.is_ignored)
    ]
    text_columns = [column for column in input_columns if column.levels is not None]
    if not text_columns:
        return table, x, target.name

    message_column = max(text_columns, key=_compute_mean_text_length)
    other_columns = [column for column in input_columns if column is not message_column]
    if not x:
        # An identifier predicts nothing about a new message, but may leak the labels of a sorted file.
        other_columns = [column for column in other_columns if column.distinct_count <= len(table) / 2]
        if label_copies := [column for column in other_columns if _is_label_copy(column, target)]:
            other_columns = [column for column in other_columns if column not in label_copies]
            names = [column.name for column in label_copies]
            note = msg("Copies of the label left out: {names}.", names=names)
            table = replace(table, notes=(*table.notes, note))
    features = [
        Column(column.name, _encode_missing_values(column)) for column in (message_column, *other_columns)
    ]
    columns = (*(column for column in features if column.name != target.name), target)
    return replace(table, columns=columns), tuple(column.name for column in features), target.name
