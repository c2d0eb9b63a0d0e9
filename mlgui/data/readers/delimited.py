"""Delimited text. The table is located in the first records, and pandas parses the rest."""

import csv
import io
import warnings
from itertools import islice
from typing import Any, TextIO

import numpy as np
import pandas as pd

from mlgui.base import limits
from mlgui.base.arrays import iterate_chunks
from mlgui.base.messages import InputError, msg
from mlgui.data.readers.cell_parsing import (
    AMBIGUOUS_MARK,
    LABEL_SYMBOLS,
    get_missing_markers,
    infer_decimal_mark,
)
from mlgui.data.readers.dataframe_conversion import convert_frame, convert_rows
from mlgui.data.readers.dialect_detection import (
    UNIT_SEPARATOR,
    WHITESPACE,
    Dialect,
    detect_dialect,
    has_double_colons,
    iterate_records,
)
from mlgui.data.readers.header_detection import (
    COMMENT_MARKERS,
    HEAD_ROWS,
    Layout,
    Row,
    find_layout,
    is_annotation_row,
    transpose_rows,
)
from mlgui.data.readers.options import DOUBLE_COLON, ReadOptions
from mlgui.data.readers.text_decoding import TextFile
from mlgui.data.table import Table

MIN_PARALLEL_BYTES = 5_000_000
CHUNK_BYTES = 1 << 18


def _install_warning_filters() -> None:
    """Raise ParserWarning and ignore DtypeWarning in this module. Either means that a file is parsed again.

    `catch_warnings` is not safe on a worker thread. Filters added at import would be discarded or overridden
    by the host program's own, so these are added before each parse; a duplicate replaces its original.
    """
    warnings.filterwarnings("error", category=pd.errors.ParserWarning, module=__name__)
    warnings.filterwarnings("ignore", category=pd.errors.DtypeWarning, module=__name__)


def _count_bytes(content: bytes, character: str) -> int:
    data = np.frombuffer(content, np.uint8)  # several times quicker than bytes.count
    return sum(
        int(np.count_nonzero(data[chunk] == ord(character)))
        for chunk in iterate_chunks(len(data), CHUNK_BYTES)
    )


def _is_comment(row: Row, layout: Layout) -> bool:
    """A full row is data even if it starts with the marker, as a colour or a hashtag does."""
    return (
        bool(row)
        and row[0].startswith(COMMENT_MARKERS)
        and not layout.min_length <= len(row) <= layout.max_length
    )


def _check_row_length(line_number: int, row: Row, layout: Layout) -> None:
    """In a row with a cell too few or too many, values are probably in the wrong columns."""
    if len(row) >= layout.min_length and not any(map(str.strip, row[layout.max_length :])):
        return
    if not (is_annotation_row([cell.strip() for cell in row], layout.min_length) or _is_comment(row, layout)):
        error_message = msg(
            "Its rows do not line up: line {number}, “{row}”, has {count} cells; expected {width}.",
            number=line_number,
            row=", ".join(row)[:60],
            count=len(row),
            width=layout.min_length if len(row) < layout.min_length else layout.max_length,
        )
        raise InputError(error_message)


def _rewrite_body(file: TextFile, dialect: Dialect, layout: Layout) -> TextIO:
    """Check the length of every data row, and return them as standard CSV with each comment in one cell."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    previous_record = None
    for line_number, row in islice(iterate_records(file.open(), dialect), layout.first_data_index, None):
        if previous_record:
            _check_row_length(*previous_record, layout)
        previous_record = (line_number, row)
        if len(row) > layout.max_length:
            _check_row_length(line_number, row, layout)
        writer.writerow([" ".join(row)] if _is_comment(row, layout) else row[: layout.max_length])
    output.seek(0)  # a short last row is not checked: a program may still be writing it
    return output


def _check_quotes_closed(file: TextFile, dialect: Dialect) -> None:
    """An unclosed quote makes the rest of the file one record, which then includes an appended line."""
    sentinel = "\0"
    *_, (line_number, row) = iterate_records([*file.open(), "\n", sentinel], dialect)
    if row != [sentinel]:
        raise InputError(msg("A quotation mark on line {number} is never closed.", number=line_number))


def _has_full_rows(file: TextFile, frame: Any, dialect: Dialect, preamble: str) -> bool:
    """Return whether the separators after `preamble` are exactly those of `frame`'s rows."""
    count = _count_bytes(file.content, dialect.separator) - preamble.count(dialect.separator)
    return bool(count == len(frame) * (frame.shape[1] - 1))


def _parse_in_parallel(
    file: TextFile, dialect: Dialect, skipped_lines: list[str], arguments: dict[str, Any]
) -> Any:
    """Return the DataFrame, or None if it may differ from that of a sequential parse.

    Given a path, pandas parses on all cores. It then infers the types of each block separately, and
    overlooks a long row at the start of a block.
    """
    frame = pd.read_csv(
        file.path,
        skiprows=len(skipped_lines),
        encoding="utf-8-sig",
        compression=None,
        **arguments | dialect.get_csv_arguments(),
    )
    has_mixed_types = any(pd.api.types.is_object_dtype(dtype) for dtype in frame.dtypes)
    return (
        frame
        if not has_mixed_types and _has_full_rows(file, frame, dialect, "".join(skipped_lines))
        else None
    )


def _parse_body(file: TextFile, dialect: Dialect, layout: Layout, arguments: dict[str, Any]) -> Any:
    """Return the DataFrame, or None if some row is a comment or may have the wrong length."""
    stream = file.open()
    skipped_lines: list[str] = []

    def read_line() -> str:
        skipped_lines.append(stream.readline())
        return skipped_lines[-1]

    for _ in islice(iterate_records(iter(read_line, ""), dialect), layout.first_data_index):
        pass
    is_whitespace_separated = dialect.separator == WHITESPACE
    is_large = file.path and len(file.content) > MIN_PARALLEL_BYTES
    if (
        is_large
        and file.encoding == "utf-8"
        and not is_whitespace_separated
        and len(skipped_lines) == layout.first_data_index
    ):
        frame = _parse_in_parallel(file, dialect, skipped_lines, arguments)
        if frame is not None:
            return frame
    arguments = (
        arguments | dialect.get_csv_arguments() | ({"delimiter": r"\s+"} if is_whitespace_separated else {})
    )
    frame = pd.read_csv(stream, low_memory=False, **arguments)
    if (
        is_whitespace_separated
        and frame[0].dtype.kind not in "iuf"
        and frame[0].astype(str).str.match("[#%]").any()
    ):
        return None
    if frame[layout.min_length - 1].hasnans and not _has_full_rows(
        file, frame, dialect, "".join(skipped_lines)
    ):
        return None
    return frame


def _read_frame(file: TextFile, dialect: Dialect, layout: Layout, options: ReadOptions, decimal: str) -> Any:
    arguments = {
        "names": range(layout.max_length),
        "index_col": False,
        "decimal": "," if decimal == "," else ".",
        "dtype": str if decimal == AMBIGUOUS_MARK else dict.fromkeys(layout.category_indices, str) or None,
        "na_values": sorted(get_missing_markers(options) - LABEL_SYMBOLS.keys()),
        "keep_default_na": False,
    }
    _install_warning_filters()
    try:
        frame = _parse_body(file, dialect, layout, arguments)
    except pd.errors.ParserError, pd.errors.ParserWarning:
        _check_quotes_closed(file, dialect)
        frame = None
    if frame is None:
        return pd.read_csv(_rewrite_body(file, dialect, layout), low_memory=False, **arguments)
    return frame


def _read_transposed(file: TextFile, dialect: Dialect, options: ReadOptions) -> Table:
    rows = []
    cell_count = 0
    for _, row in iterate_records(file.open(), dialect):
        rows.append([cell.strip() for cell in row])
        cell_count += len(row)
        limits.check_column_count(len(rows))
        limits.check_cell_count(cell_count)
    return convert_rows(transpose_rows(rows), options, dialect.separator)


def read_delimited(file: TextFile, options: ReadOptions) -> Table:
    """Read `file`, detecting the dialect, header and decimal mark that `options` leave open."""
    lines = list(islice(file.open(), HEAD_ROWS))
    if any("\0" in line for line in lines):
        raise InputError(msg("It is not a text file. Save it as CSV."))
    if options.separator == DOUBLE_COLON or (not options.separator and has_double_colons(lines)):
        content = file.open().read().replace(DOUBLE_COLON, UNIT_SEPARATOR).encode()
        file = TextFile(content, "utf-8", progress=file.progress)
        dialect = Dialect(UNIT_SEPARATOR, quote="")
    else:
        dialect = detect_dialect(file, lines, options.separator)
    if options.transpose:
        return _read_transposed(file, dialect, options)
    records = list(islice(iterate_records(file.open(), dialect), HEAD_ROWS))
    head = [[cell.strip() for cell in row] for _, row in records]
    layout = find_layout(head, options)
    line_count = _count_bytes(file.content, "\n") or _count_bytes(file.content, "\r")
    limits.check_cell_count(line_count * layout.max_length)
    for line_number, row in records[layout.first_data_index :]:
        if any("\n" in cell for cell in row[-1:]) and len(row) < layout.min_length:
            _check_quotes_closed(file, dialect)
        _check_row_length(line_number, row, layout)
    decimal = options.decimal or infer_decimal_mark(head, layout.first_data_index, dialect.separator)
    try:
        frame = _read_frame(file, dialect, layout, options, decimal)
    except pd.errors.ParserError as error:
        raise InputError(
            msg("Its rows do not line up. Check its separator and its quotation marks.")
        ) from error
    return convert_frame(frame, layout, options, decimal)
