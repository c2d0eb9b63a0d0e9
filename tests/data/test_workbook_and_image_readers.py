"""Hidden sheets, merged cells, and image formats."""

import numpy as np
import pytest
import xlwt
from odf import opendocument, text
from odf import table as odf_table
from openpyxl import Workbook
from PIL import Image

from mlgui.base.messages import InputError
from mlgui.data.readers.dispatch import read_table
from tests.data.readers_helpers import TABLES, get_cells, get_names, get_rows, read_content
from tests.support.table_variants import write_workbook

EXIF_ORIENTATION = 0x0112
MERGED_ROWS = [["Survey", "", ""], ["group", "x", "y"], ["A", 1, 2], ["", 3, ""], ["B", 5, 6], ["", 7, 9]]
MERGED_SPANS = {(0, 0): (1, 3), (2, 0): (2, 1), (4, 0): (2, 1)}  # height and width, by first cell


def write_merged_xlsx(path):
    book = Workbook()
    for row in MERGED_ROWS:
        book.active.append(row)
    for (i, j), (height, width) in MERGED_SPANS.items():
        book.active.merge_cells(start_row=i + 1, end_row=i + height, start_column=j + 1, end_column=j + width)
    book.save(path)


def write_merged_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("a", cell_overwrite_ok=True)
    for i, row in enumerate(MERGED_ROWS):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    for (i, j), (height, width) in MERGED_SPANS.items():
        sheet.merge(i, i + height - 1, j, j + width - 1)
    book.save(path)


def write_merged_ods(path):
    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet := odf_table.Table(name="a"))
    for i, row in enumerate(MERGED_ROWS):
        sheet.addElement(row_element := odf_table.TableRow())
        for j, cell in enumerate(row):
            height, width = MERGED_SPANS.get((i, j), (1, 1))
            element = odf_table.TableCell(
                valuetype="string", numberrowsspanned=height, numbercolumnsspanned=width
            )
            element.addElement(text.P(text=str(cell)))
            row_element.addElement(element)
    book.save(path)


@pytest.mark.parametrize(
    "suffix, write", [("xlsx", write_merged_xlsx), ("xls", write_merged_xls), ("ods", write_merged_ods)]
)
def test_merged_cells_are_filled_except_titles(suffix, write, tmp_path):
    write(path := tmp_path / f"book.{suffix}")
    table = read_table(path)
    assert get_names(table) == ["group", "x", "y"]
    assert get_rows(table) == [["A", 1, 2], ["A", 3, None], ["B", 5, 6], ["B", 7, 9]]


def test_merged_cells_are_filled_and_hidden_sheet_is_read_only_on_request():
    assert get_cells(read_table(TABLES / "merged.xlsx").get_column("group")) == [*"AAAABBBB"]
    assert get_names(read_table(TABLES / "hidden_sheet.xlsx")) == ["x", "y"]
    assert get_names(read_table(TABLES / "hidden_sheet.xlsx", sheet="lookup")) == ["code", "rate"]


@pytest.mark.parametrize("marker, cell", [("-200", -200.0), ("absent", "Absent")])
def test_workbook_applies_missing_marker_and_transpose(marker, cell, tmp_path):
    write_workbook(path := tmp_path / "book.xlsx", {"a": [["size", 1.5, cell, 4], ["age", 3, 5, 9]]})
    table = read_table(path, missing=marker, transpose=True)
    assert get_names(table) == ["size", "age"]
    assert get_rows(table) == [[1.5, 3], [None, 5], [4, 9]]


@pytest.mark.parametrize(
    "suffix, dtype, white",
    [
        *((suffix, np.uint8, 255) for suffix in ("jfif", "avif", "tif", "webp")),
        *(("png", np.uint16, 65535), ("tif", np.uint16, 65535)),
        *(("tif", np.float32, 1), ("tif", np.float32, 255), ("tif", np.int32, 4095)),
    ],
)
def test_image_is_upright_and_keeps_its_brightness(suffix, dtype, white, tmp_path):
    stored = np.linspace(0, 1, 32 * 48).reshape(32, 48)
    exif = Image.Exif()
    exif[EXIF_ORIENTATION] = 6  # to be shown rotated clockwise
    Image.fromarray((stored * white).astype(dtype)).save(path := tmp_path / f"a.{suffix}", exif=exif)
    table = read_table(path)
    assert table.image_size == table.original_image_size == (48, 32)
    assert np.abs(table.pixels[..., 0] - 255 * np.rot90(stored, -1)).mean() < 3


@pytest.mark.parametrize(
    "name, shape",
    [
        ("float01.tif", (48, 64)),
        ("grey16_exif6.png", (64, 48)),
        ("photo.avif", (48, 64)),
        ("photo.jfif", (48, 64)),
    ],
)
def test_image_sample_has_expected_shape_and_brightness(name, shape):
    table = read_table(TABLES / name)
    assert table.image_size == shape
    assert table.pixels.max() > 240


@pytest.mark.parametrize(
    "name, content, format_name",
    [
        ("a.heic", b"\0", "HEIC"),
        ("a.jpg", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        ("a.svg", b"<svg></svg>", "SVG"),
        ("a.csv", b"PK\3\4\0\0", "ZIP"),
        ("a.pdf", b"%PDF-1.7\n", "PDF"),
    ],
)
def test_unsupported_format_is_named(name, content, format_name, tmp_path):
    with pytest.raises(InputError, match=format_name):
        read_content(tmp_path, content, name)
