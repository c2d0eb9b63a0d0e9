"""The saved form of a table."""

import math
from typing import Annotated

import msgspec
import numpy as np
from msgspec import UNSET, UnsetType

from mlgui.base import limits
from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.data.builtin.digits import check_weights
from mlgui.data.table import TEST, Column, Table
from mlgui.storage.validation import (
    NonNegativeInt,
    PositiveInt,
    Schema,
    locate_errors,
    reject_value,
    require_one_of,
)

# Above either limit, arrays are written in Base64, which is many times quicker than a JSON list.
MAX_LIST_LENGTH = 2000
MAX_LIST_CELL_COUNT = 100_000
MAX_ROW_ID = 2 * limits.MAX_CELL_COUNT
DIGIT_COLUMN_COUNT = 401


class BinaryArray(Schema):
    """Little-endian bytes under the name of their type."""

    float64: memoryview | UnsetType = UNSET
    uint8: memoryview | UnsetType = UNSET


ArrayDocument = list[float | None] | BinaryArray
_Coordinate = Annotated[float, msgspec.Meta(gt=-1e300, lt=1e300)]
_Span = tuple[_Coordinate, _Coordinate]


class ColumnDocument(Schema):
    name: str
    values: ArrayDocument
    levels: tuple[str, ...] | None = None
    first_nan: NonNegativeInt | None = None
    is_ignored: bool = False
    is_date: bool = False


class MatrixDocument(Schema):
    rows: PositiveInt
    values: ArrayDocument


class TableDocument(Schema):
    columns: Annotated[list[ColumnDocument], msgspec.Meta(min_length=1)]
    part: ArrayDocument | None = None
    ids: ArrayDocument | None = None
    canvas: tuple[_Span, _Span] | None = None
    canvas_columns: tuple[str, str] | None = None
    photo: tuple[PositiveInt, PositiveInt] | None = None
    full_size: tuple[PositiveInt, PositiveInt] | None = None
    answers: str = ""
    fill_gaps: bool = False
    weights: list[MatrixDocument] = []


def encode_table(table: Table) -> TableDocument:
    is_small = len(table) * len(table.columns) <= MAX_LIST_CELL_COUNT

    def encode_array(values: Array) -> ArrayDocument:
        if is_small and values.size <= MAX_LIST_LENGTH and not np.isinf(values).any():
            return [None if math.isnan(value) else value for value in values.ravel().tolist()]
        if values.dtype == np.uint8:
            return BinaryArray(uint8=values.ravel().data)
        return BinaryArray(float64=np.ascontiguousarray(values, "<f8").ravel().view(np.uint8).data)

    return TableDocument(
        columns=[
            ColumnDocument(
                column.name,
                encode_array(column.values),
                column.levels,
                column.first_nan_row,
                column.is_ignored,
                column.is_date,
            )
            for column in table.columns
        ],
        part=None if table.split_labels is None else encode_array(table.split_labels),
        ids=None if table.stored_row_ids is None else encode_array(table.stored_row_ids),
        canvas=table.canvas_spans,
        canvas_columns=table.canvas_columns,
        photo=table.image_size,
        full_size=table.original_image_size,
        answers=table.target_column,
        fill_gaps=table.impute_missing,
        weights=[MatrixDocument(len(Theta), encode_array(Theta)) for Theta in table.pretrained_weights],
    )


def decode_table(document: TableDocument, field: str) -> Table:
    """Check the constraints between fields, and build the table. `field` is the JSON path of `document`."""
    columns = tuple(
        _decode_column(column, document.photo is not None, f"{field}.columns[{index}]")
        for index, column in enumerate(document.columns)
    )
    row_count = len(columns[0].values)
    for index, column in enumerate(columns):
        _require_length(f"{field}.columns[{index}].values", len(column.values), row_count)
    if document.answers:
        require_one_of(f"{field}.answers", document.answers, [column.name for column in columns])
    if document.canvas and not all(low < high for low, high in document.canvas):
        raise reject_value(f"{field}.canvas", document.canvas, msg("increasing values"))
    if document.photo:
        _require_length(f"{field}.columns", len(columns), 3)
        _require_length(f"{field}.columns[0].values", row_count, math.prod(document.photo))
        if document.full_size is None:
            raise reject_value(f"{field}.full_size", None, "array")
    ids = _decode_row_indices(document.ids, row_count, MAX_ROW_ID, f"{field}.ids")
    if ids is not None and (np.diff(ids) <= 0).any():
        raise reject_value(f"{field}.ids", ids[:10].tolist(), msg("increasing values"))
    if document.weights:
        _require_length(f"{field}.columns", len(columns), DIGIT_COLUMN_COUNT)
    return Table(
        columns,
        split_labels=_decode_row_indices(document.part, row_count, TEST, f"{field}.part"),
        stored_row_ids=ids,
        canvas_spans=document.canvas,
        canvas_columns=document.canvas_columns,
        image_size=document.photo,
        original_image_size=document.full_size,
        target_column=document.answers,
        impute_missing=document.fill_gaps,
        pretrained_weights=_decode_weights(document.weights, f"{field}.weights"),
    )


def _require_length(field: str, length: int, expected_length: int) -> None:
    if length != expected_length:
        raise reject_value(f"len({field})", length, str(expected_length))


def _require_indices(field: str, values: Array, max_index: int) -> None:
    is_valid = (values >= 0) & (values <= max_index) & (np.floor(values) == values)
    if not is_valid.all():
        expected = msg("a whole number from {low} to {high}", low=0, high=max_index)
        raise reject_value(f"{field}[{is_valid.argmin()}]", values[is_valid.argmin()].item(), expected)


def _decode_array(document: ArrayDocument, field: str) -> Array:
    if isinstance(document, list):
        return np.array(document, float)
    if document.uint8 is not UNSET:
        return np.frombuffer(document.uint8, np.uint8)
    if document.float64 is UNSET or len(document.float64) % 8:
        raise reject_value(f"len({field}.float64)", len(document.float64 or b""), "8 × n")
    return np.frombuffer(document.float64, "<f8")


def _decode_column(document: ColumnDocument, is_photo: bool, field: str) -> Column:
    values = _decode_array(document.values, f"{field}.values")
    if document.first_nan is not None:
        _require_indices(f"{field}.first_nan", np.array([document.first_nan]), len(values) - 1)
    if document.levels is not None:
        is_missing = np.isnan(values)
        if document.levels or not is_missing.all():
            _require_indices(f"{field}.values", np.where(is_missing, 0, values), len(document.levels) - 1)
    if is_photo and values.dtype != np.uint8:
        _require_indices(f"{field}.values", values, 255)
    values = values.astype(np.uint8 if is_photo else float, copy=False)
    return Column(
        document.name, values, document.levels, document.first_nan, document.is_ignored, document.is_date
    )


def _decode_row_indices(
    document: ArrayDocument | None, row_count: int, max_index: int, field: str
) -> Array | None:
    if document is None:
        return None
    values = _decode_array(document, field)
    _require_length(field, len(values), row_count)
    _require_indices(field, values, max_index)
    return values.astype(int)


def _decode_weights(documents: list[MatrixDocument], field: str) -> tuple[Array, ...]:
    if not documents:
        return ()
    _require_length(field, len(documents), 2)
    weights = []
    for index, document in enumerate(documents):
        values = _decode_array(document.values, f"{field}[{index}].values").astype(float)
        if not len(values) or len(values) % document.rows:
            raise reject_value(f"len({field}[{index}].values)", len(values), f"{document.rows} × n")
        weights.append(values.reshape(document.rows, -1))
    with locate_errors(field):
        check_weights(*weights)
    return tuple(weights)
