"""Converts the rows below a header to a Table: drops footers, comments and totals, and names the columns."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mlgui.base.messages import InputError, Message, msg
from mlgui.data.readers.cell_parsing import QUANTITY, infer_decimal_mark, parse_column
from mlgui.data.readers.column_names import make_names_distinct
from mlgui.data.readers.header_detection import CAPTION, COMMENT_MARKERS, HEAD_ROWS, Layout, find_layout
from mlgui.data.readers.options import ReadOptions
from mlgui.data.readers.total_rows import find_total_rows, has_final_sum_row
from mlgui.data.table import Column, Table

TOTAL_LABEL = re.compile(
    r"((grand|sub) ?)?totals?|sum|summe|gesamt|mean|average|合計|総計|計|平均", re.IGNORECASE
)
MAX_FOOTER_ROWS = 8
MAX_SCANNED_ROWS = 1000  # the rows that are compared with a possible footer row


def _format_row(row: Any) -> list[str]:
    """Return the cells of `row` as stripped text, with "" for NaN."""
    return ["" if cell != cell else str(cell).strip() for cell in row]


def _drop_footer(frame: Any, notes: list[Message]) -> Any:
    """Drop the footnotes and labelled totals at the end of a table with numbers, each with a note."""
    first_cells = (cell for row in frame.iloc[:3].to_numpy(object) for cell in _format_row(row))
    if not any(map(QUANTITY.fullmatch, first_cells)):
        return frame
    width = frame.shape[1]
    has_single_cell_data = (
        len(frame) < MAX_SCANNED_ROWS and frame.iloc[: len(frame) // 2].notna().sum(axis=1).eq(1).any()
    )
    for _ in range(min(MAX_FOOTER_ROWS, len(frame) - 1)):
        cells = [cell for cell in _format_row(frame.iloc[-1]) if cell]
        label = cells[0].rstrip(":：") if cells else ""
        is_footnote = len(cells) == 1 < width and not (has_single_cell_data or QUANTITY.fullmatch(label))
        is_caption = 0 < len(cells) < width and CAPTION.search(cells[0])
        # A label that also occurs above is a category.
        rows_above = frame.iloc[:-1].iloc[-MAX_SCANNED_ROWS:]
        is_total = TOTAL_LABEL.fullmatch(label) and not rows_above.eq(label).to_numpy().any()
        if not (is_footnote or is_caption or is_total):
            break
        notes.append(msg("Skipped below the table: “{line}”", line=" ".join(cells)[:40]))
        frame = frame.iloc[:-1]
    return frame


def _drop_non_data_rows(frame: Any, header: list[str], notes: list[Message]) -> Any:
    """Drop comments and repeats of `header`. Either would make the first column a text column."""
    numeric_indices = [j for j in frame if frame[j].dtype.kind in "iuf"]
    if frame.columns[0] in numeric_indices:
        return frame
    candidates = frame[frame[numeric_indices[0]].isna()] if numeric_indices else frame
    first_cells = candidates.iloc[:, 0].astype(str).str.strip()
    candidates = candidates[
        first_cells.str.startswith(COMMENT_MARKERS, na=False) | first_cells.isin(header[:1])
    ]
    dropped_indices = []
    for index, row in zip(candidates.index, candidates.to_numpy(object), strict=True):
        cells = _format_row(row)
        if cells == header[: len(cells)] or (cells[0].startswith(COMMENT_MARKERS) and not any(cells[1:])):
            dropped_indices.append(index)
    if not dropped_indices:
        return frame
    notes.append(msg("Comments and repeated headers skipped: {count}.", count=len(dropped_indices)))
    return frame.drop(dropped_indices)


def _select_columns(frame: Any, names: list[str]) -> list[int]:
    """Drop empty columns that have no name, or only the caption of e-Stat's value columns, such as /年."""
    return [j for j in frame if (names[j] and not names[j].startswith("/")) or frame[j].notna().any()]


def convert_frame(frame: Any, layout: Layout, options: ReadOptions, decimal: str) -> Table:
    """Build the table from `frame`, a pandas DataFrame of the data rows with columns numbered from 0."""
    notes = list(layout.notes)
    padding = [""] * (frame.shape[1] - len(layout.names))
    given_names = layout.names + padding
    if frame[0].hasnans:
        frame = frame.dropna(how="all")
    indices = _select_columns(frame, given_names)
    if frame.empty or not indices:
        raise InputError(msg("It has no rows."))
    header = layout.header + padding
    frame = _drop_non_data_rows(frame[indices], [header[j] for j in indices] if layout.header else [], notes)
    frame = _drop_footer(frame, notes)
    if frame.empty:
        raise InputError(msg("It has no rows."))
    is_first_unnamed = layout.names and not given_names[indices[0]] and len(indices) > 1
    if is_first_unnamed and _is_row_index(frame[indices[0]], len(indices)):
        notes.append(msg("The first column only numbers the rows, and is left out."))
        indices = indices[1:]
    names = dict(zip(indices, make_names_distinct([given_names[j] for j in indices]), strict=True))

    def parse_columns(rows: Any, unit_notes: list[Message]) -> list[Column]:
        columns = {
            j: parse_column(names[j], rows[j], options, decimal, unit_notes, j in layout.category_indices)
            for j in indices
        }
        return [replace(column, is_ignored=j in layout.ignored_indices) for j, column in columns.items()]

    unit_notes: list[Message] = []
    columns = parse_columns(frame, unit_notes)
    total_indices = find_total_rows(columns)
    if 0 < len(total_indices) < len(frame):
        notes.append(msg("Totals and subtotals skipped: {count}.", count=len(total_indices)))
        # Parse again, so that the labels of the dropped rows do not remain as levels.
        columns = parse_columns(frame.drop(frame.index[total_indices]), [])
    notes += unit_notes
    table = Table(tuple(columns))
    if has_final_sum_row(columns):
        table = table.select_rows(np.arange(len(table) - 1))
        notes.append(msg("The last row is the sum of the others, and is left out."))
    target_name = "" if layout.target_index is None else names.get(layout.target_index, "")
    return Table(table.columns, target_column=target_name, notes=(*notes,))


def format_cell(cell: Any) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()


def convert_rows(rows: list[list[Any]], options: ReadOptions, separator: str = "") -> Table:
    """Build the table from `rows` of equal length, header included. A cell is text or a number."""
    layout = find_layout([[format_cell(cell) for cell in row] for row in rows[:HEAD_ROWS]], options)
    texts = [[cell.strip() for cell in row if isinstance(cell, str)] for row in rows[:HEAD_ROWS]]
    decimal = options.decimal or infer_decimal_mark(texts, layout.first_data_index, separator)
    body = [
        [cell if type(cell) in (int, float) else format_cell(cell) or None for cell in row]
        for row in rows[layout.first_data_index :]
    ]
    if not body:
        raise InputError(msg("It has no rows."))

    def format_number(cell: Any) -> Any:
        """In a column with text, a number must not be mistaken for grouped thousands."""
        if type(cell) not in (int, float):
            return cell
        return repr(cell).removesuffix(".0").replace(".", "," if decimal == "," else ".")

    frame = pd.DataFrame(body)
    for j in frame.columns[frame.notna().any()]:
        if frame[j].dtype.kind not in "iuf" or j in layout.category_indices:
            frame[j] = frame[j].map(format_number, "ignore")
    return convert_frame(frame, layout, options, decimal)


def _is_row_index(cells: Any, width: int) -> bool:
    """Return whether `cells` number the rows of a table of `width` columns, in order or shuffled.

    With only one other column, distinct integers that are not in order are taken for a feature.
    """
    first_cells = [cell.removesuffix(".0") for cell in _format_row(cells.iloc[:3])]
    is_in_order = first_cells in (["0", "1", "2"], ["1", "2", "3"])
    return is_in_order or (width > 2 and cells.dtype.kind in "iu" and cells.is_unique)
