"""Extracts a sheet's cells as JSON. It runs in an isolated process."""

import datetime
import json
import zipfile
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from xml.etree import ElementTree

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mlgui.base import limits
from mlgui.base.messages import InputError, msg

ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
type CellRange = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column), from 0


def _format_cell(cell: Any) -> str:
    return cell.isoformat() if isinstance(cell, datetime.date | datetime.time) else str(cell)


def _select_sheet(book: CalamineWorkbook, requested_name: str) -> CalamineSheet:
    """Return the sheet with this name or 1-based number, or else the visible one with most cells."""
    names = book.sheet_names
    if requested_name:
        keys = {str(number): name for number, name in enumerate(names, 1)}
        keys |= {name.casefold(): name for name in names}
        if (name := keys.get(requested_name.strip().casefold())) is None:
            raise InputError(
                msg("There is no sheet “{name}”. The sheets are: {names}.", name=requested_name, names=names)
            )
        return book.get_sheet_by_name(name)
    visible_names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    return max(
        map(book.get_sheet_by_name, visible_names or names), key=lambda sheet: sheet.height * sheet.width
    )


def _find_ods_merged_ranges(content: bytes, sheet_name: str) -> Iterator[CellRange]:
    """Yield the merged ranges of an ods sheet, which calamine does not report."""
    row_index = 0
    is_selected = False
    with zipfile.ZipFile(BytesIO(content)) as archive, archive.open("content.xml") as file:
        for event, element in ElementTree.iterparse(file, ("start", "end")):
            if event == "start" and element.tag == f"{ODS_TABLE}table":
                is_selected = element.get(f"{ODS_TABLE}name") == sheet_name
                row_index = 0
            elif event == "end" and element.tag == f"{ODS_TABLE}table-row":
                column_index = 0
                for cell in element if is_selected else ():
                    height = int(cell.get(f"{ODS_TABLE}number-rows-spanned", 1))
                    width = int(cell.get(f"{ODS_TABLE}number-columns-spanned", 1))
                    if height * width > 1:
                        yield (row_index, column_index), (row_index + height - 1, column_index + width - 1)
                    column_index += int(cell.get(f"{ODS_TABLE}number-columns-repeated", 1))
                row_index += int(element.get(f"{ODS_TABLE}number-rows-repeated", 1))
                element.clear()


def _fill_merged_cells(rows: list[list[Any]], ranges: list[CellRange]) -> None:
    """Copy the value of each range to all its cells, unless it is alone in its row, as a title is."""
    for (top, left), (bottom, right) in ranges:
        if top >= len(rows) or left >= len(rows[top]):
            continue
        value = rows[top][left]
        if right > left and rows[top].count("") >= len(rows[top]) - 1:
            continue
        for row in rows[top : bottom + 1]:
            row[left : right + 1] = [value] * len(row[left : right + 1])


def parse(content: bytes, requested_name: str, head_row_count: int) -> bytes:
    """Return JSON with `names`, `name` and `rows`, without blank rows after the first `head_row_count`."""
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    sheet = _select_sheet(book, requested_name)
    limits.check_column_count(sheet.total_width + 1)
    limits.check_cell_count((sheet.total_height + 1) * (sheet.total_width + 1))
    rows = sheet.to_python(skip_empty_area=False)
    try:
        ranges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        ranges = list(_find_ods_merged_ranges(content, sheet.name))
    _fill_merged_cells(rows, ranges)
    rows[head_row_count:] = [row for row in rows[head_row_count:] if row.count("") < len(row)]
    document = {"names": book.sheet_names, "name": sheet.name, "rows": rows}
    output = json.dumps(document, default=_format_cell, ensure_ascii=False).encode()
    limits.check_file_size(len(output))  # one long text may be shared by every cell
    return output
