"""A run's data and history as CSV."""

import csv
import io
from collections.abc import Sequence

import numpy as np

from mlgui.base.arrays import Array, iterate_chunks
from mlgui.base.cancellation import iterate_cancellable
from mlgui.data.dataset import Dataset
from mlgui.data.dates import format_dates
from mlgui.data.table import Column
from mlgui.runtime.run import AnyRun

SPLIT_NAMES = np.array(["train", "validation", "test"])
FORMULA_PREFIXES = tuple("=+-@\t\r\n＝＋－＠")
CHUNK_ROW_COUNT = 2000  # rows written between checks for cancellation


def _escape_formula(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return f"'{text}" if text.lstrip(" ").startswith(FORMULA_PREFIXES) else text


def _encode_csv(names: Sequence[str], columns: Sequence[Array]) -> bytes:
    """Return a CSV file with the header `names`. NaN becomes an empty cell."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(map(_escape_formula, names))
    for chunk in iterate_cancellable(iterate_chunks(len(columns[0]), CHUNK_ROW_COUNT)):
        rows = zip(*(column[chunk].tolist() for column in columns), strict=True)
        writer.writerows([cell if cell == cell else "" for cell in row] for row in rows)
    return output.getvalue().encode(
        "utf-8-sig", "replace"
    )  # without the byte order mark, Excel misreads UTF-8


def _convert_to_cells(column: Column) -> Array:
    """Return the numbers, formatted dates or escaped labels of `column`."""
    if column.is_date:
        return np.array(format_dates(column.values), object)
    if column.levels is None:
        return column.values
    texts = np.array([*map(_escape_formula, column.levels), ""], object)
    cells: Array = texts[np.nan_to_num(column.values, nan=-1).astype(int)]
    return cells


def encode_dataset_csv(dataset: Dataset) -> bytes:
    """Return every row and column of `dataset.table`. With a holdout set, the column `part` comes first."""
    table = dataset.table
    names = [column.name for column in table.columns]
    columns = [_convert_to_cells(column) for column in table.columns]
    if len(dataset.split_labels) and not dataset.training_mask.all():
        split_names = np.full(len(table), "", object)
        split_names[np.isin(table.row_ids, dataset.row_ids)] = SPLIT_NAMES[dataset.split_labels]
        names.insert(0, "part")
        columns.insert(0, split_names)
    return _encode_csv(names, columns)


def encode_history_csv(run: AnyRun) -> bytes:
    """Return a row for each recorded step of `run`: the step number and each scalar series."""
    metrics = run.history.get_metrics()
    return _encode_csv(["step", *metrics.metric_names], [metrics.steps, *metrics.rows.T])
