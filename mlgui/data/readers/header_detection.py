"""Locates the table in a file's first rows: what lies above it, its header, and where its data begins."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from mlgui.base import limits
from mlgui.base.messages import InputError, Message, msg
from mlgui.data.readers.cell_parsing import QUANTITY, get_missing_markers
from mlgui.data.readers.column_names import merge_header_rows
from mlgui.data.readers.header_rows import count_header_rows
from mlgui.data.readers.options import ReadOptions
from mlgui.data.readers.orange import parse_orange_header

HEAD_ROWS = 120
COMMENT_MARKERS = ("#", "%")
COMMENT_CELL = re.compile(r"[#%]+ |sep=")
CAPTION = re.compile(r"[:：]$|^(notes?|sources?|注\d*|資料|出典) ?[:：)）]", re.IGNORECASE)
Row = list[str]


class Layout(NamedTuple):
    first_data_index: int  # blank rows are counted
    header: Row  # as written; empty if there is none
    names: Row
    min_length: int  # of a data row, in cells
    max_length: int  # not counting empty cells at the end
    notes: tuple[Message, ...] = ()
    target_index: int | None = None  # the column that the file marks as its target
    ignored_indices: frozenset[int] = frozenset()  # columns that the file excludes from the features
    category_indices: frozenset[int] = frozenset()  # columns that are text even if they look like numbers


def _count_filled(row: Sequence[Any]) -> int:
    return sum(cell != "" for cell in row)


def _get_filled_length(row: Row) -> int:
    return max((j + 1 for j, cell in enumerate(row) if cell), default=0)


def _get_typical_filled_count(rows: Sequence[Sequence[Any]]) -> int:
    """Return the larger of the two most common numbers of filled cells in a row."""
    counts = list(filter(None, map(_count_filled, reversed(rows))))
    if not counts:
        raise InputError(msg("It has no rows."))
    most_common = Counter(counts).most_common(2)
    return max(
        count
        for count, frequency in most_common
        if frequency > 1 or len(counts) < 4 or frequency == most_common[0][1]
    )


def is_annotation_row(row: Sequence[str], width: int) -> bool:
    """Return whether `row` is blank, a title, a comment or a footnote, in a table of `width` columns."""
    cells = [cell for cell in row if cell]
    if not cells or COMMENT_CELL.match(row[0]):
        return True
    if len(cells) < width and (row[0].startswith(COMMENT_MARKERS) or CAPTION.search(row[0])):
        return True
    return len(cells) <= width / 2 and not QUANTITY.fullmatch(cells[0])


def _find_table_start(head: list[Row], width: int) -> int:
    """Skip annotation rows, and any block of short rows of text that a blank row ends."""
    start = 0
    for index, row in enumerate(head):
        if not any(row):
            start = index
        elif not is_annotation_row(row, width) and (len(row) >= width or QUANTITY.fullmatch(row[0])):
            break
    else:
        start = 0
    indices = [index for index in range(start, len(head)) if any(head[index])]
    return next((index for index in indices if not is_annotation_row(head[index], width)), indices[0])


def _describe_skipped(rows: list[Row]) -> tuple[Message, ...]:
    texts = [" ".join(filter(None, row)) for row in rows if any(row)]
    if not texts:
        return ()
    lines = [f"“{text[:40]}”" for text in texts[:3]] + (["…"] if len(texts) > 3 else [])
    return (msg("Skipped above the table: {lines}", lines=lines),)


def _lacks_row_name_cell(header: Row, body: list[Row]) -> bool:
    """R's write.table gives the column of row names no header cell."""
    if len(header) < 2 or len(body) < 2 or any(map(QUANTITY.fullmatch, header)):
        return False
    return all(len(row) == len(header) + 1 and row[-1] for row in body)


def _is_commented_header(row: Row, width: int) -> bool:
    """Return whether `row` is a header with a comment marker: "# of rooms,price", or numpy.savetxt's."""
    return (
        1 < width == _count_filled(row)
        and bool(COMMENT_CELL.match(row[0]))
        and not any(map(QUANTITY.fullmatch, row))
    )


def _detect_layout(head: list[Row], rows: list[Row], width: int, options: ReadOptions) -> Layout:
    """`rows` is `head` padded to equal lengths."""
    start = _find_table_start(head, width)
    indices = [start]
    for index, row in enumerate(rows[start + 1 :], start + 1):
        if any(row) and not (COMMENT_CELL.match(row[0]) and _count_filled(row) != width):
            indices.append(index)
    max_length = len(head[start])
    if _lacks_row_name_cell(head[start], [head[i] for i in indices[1:]]):
        rows[start] = ["", *rows[start][:-1]]
        max_length += 1
    header_row_count = count_header_rows([rows[i] for i in indices], get_missing_markers(options))
    if header_row_count == 0 and start > 0 and _is_commented_header(head[start - 1], width):
        start -= 1
        indices.insert(0, start)
        rows[start][0] = re.sub(r"^# (?!of )", "", rows[start][0])
        header_row_count = 1
    header, names = (
        merge_header_rows([rows[i] for i in indices[:header_row_count]]) if header_row_count else ([], [])
    )
    min_length = _get_filled_length(header or head[start])
    max_length = max(max_length, min_length, _get_filled_length(names))
    notes = _describe_skipped(head[:start])
    if header_row_count > 1:
        notes += (msg("Header rows: {count}.", count=header_row_count),)
    first_data_index = indices[header_row_count] if header_row_count < len(indices) else len(rows)
    return Layout(first_data_index, header[:max_length], names[:max_length], min_length, max_length, notes)


def find_layout(head: list[Row], options: ReadOptions) -> Layout:
    """Locate the header and the data in `head`, a file's first rows. `options.header` overrides detection."""
    width = _get_typical_filled_count(head)
    max_length = max(len(row) for row in head if any(row))
    rows = [(row + [""] * max_length)[:max_length] for row in head]
    if options.header is not None:
        if options.header > len(rows):
            raise InputError(msg("The header must be within its first {count} rows.", count=len(rows)))
        names = rows[options.header - 1] if options.header else []
        notes = _describe_skipped(head[: max(0, options.header - 1)])
        return Layout(options.header, names, names, 1, max_length, notes)
    if orange := parse_orange_header(rows):
        return Layout(
            orange.row_count,
            rows[0],
            orange.names,
            min_length=1,
            max_length=max_length,
            target_index=orange.target_index,
            ignored_indices=orange.ignored_indices,
            category_indices=orange.category_indices,
        )
    return _detect_layout(head, rows, width, options)


def transpose_rows(rows: list[list[Any]]) -> list[list[Any]]:
    """Swap rows and columns, without blank rows, comments, and the titles and footnotes of one cell."""
    width = _get_typical_filled_count(rows)
    rows = [row for row in rows if _count_filled(row) and not COMMENT_CELL.match(str(row[0]))]
    indices = [
        i
        for i, row in enumerate(rows)
        if _count_filled(row) > 1 or not is_annotation_row([*map(str, row)], width)
    ]
    if not indices:
        raise InputError(msg("It has no rows."))
    rows = rows[indices[0] : indices[-1] + 1]
    limits.check_column_count(len(rows))
    limits.check_cell_count(len(rows) * max(map(len, rows)))
    return [list(column) for column in zip_longest(*rows, fillvalue="")]
