"""Spreadsheets: xlsx, xls and ods."""

import json
from dataclasses import replace

from mlgui.base import limits
from mlgui.base.messages import InputError, msg
from mlgui.data.readers.archive_limits import check_unpacked_size
from mlgui.data.readers.dataframe_conversion import convert_rows
from mlgui.data.readers.header_detection import HEAD_ROWS, transpose_rows
from mlgui.data.readers.isolated_process import run_isolated
from mlgui.data.readers.options import Progress, ReadOptions
from mlgui.data.table import Table


def read_workbook(content: bytes, options: ReadOptions, progress: Progress) -> Table:
    """Read the sheet `options.sheet`, by default the visible sheet with the most cells."""
    check_unpacked_size(content)
    output = run_isolated("workbook_parser", content, [options.sheet, HEAD_ROWS], progress)
    if output is None:
        error_message = msg(
            "It is damaged, locked with a password, or not a spreadsheet; "
            "or a stray cell far from the table takes a sheet over the limit of {limit} cells.",
            limit=limits.MAX_CELL_COUNT,
        )
        raise InputError(error_message)
    sheet = json.loads(output)
    table = convert_rows(transpose_rows(sheet["rows"]) if options.transpose else sheet["rows"], options)
    if len(sheet["names"]) == 1:
        return table
    note = msg("Sheet “{name}”, of: {names}.", name=sheet["name"], names=sheet["names"])
    return replace(table, notes=(note, *table.notes))
