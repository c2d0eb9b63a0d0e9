"""Damaged and oversized files, opened under the fuzzer's time and memory limits."""

import gzip
import io
import json
import struct
import sys
import zipfile
import zlib
from collections import Counter
from random import Random

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from PIL import Image

from mlgui.base import limits
from mlgui.data.readers.dispatch import FileSource
from tests.support.file_mutations import compress_matlab_element, rewrite_zip, write_valid_files
from tests.support.fuzzer import IsolatedReader, fuzz_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the memory limit needs Linux")
ZEROS = bytes(1_000_000)
OVERSIZE_MEGABYTES = limits.MAX_FILE_BYTES // 1_000_000 + 1
RANGE = "# name: {}\n# type: range\n1 26000000 1\n"
SPARSE = "# name: X\n# type: sparse matrix\n# rows: {}\n# columns: {}\n{}\n"


@pytest.fixture(scope="module")
def reader():
    yield (reader := IsolatedReader())
    reader.close()


@pytest.fixture(scope="module")
def valid_files(tmp_path_factory):
    return write_valid_files(tmp_path_factory.mktemp("valid"))


@pytest.fixture
def open_content(reader, tmp_path):
    def write_and_open(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return reader.open_file(tmp_path / name)

    return write_and_open


@pytest.mark.slow
def test_mutated_files_give_data_or_message(reader, tmp_path):
    fuzz_results = list(fuzz_files(reader, 200, 0, tmp_path))
    assert [(path, text) for path, kind, text in fuzz_results if kind == "fault"] == []
    assert min(Counter(kind for _, kind, _ in fuzz_results)[kind] for kind in ("data", "message")) > 30


@pytest.mark.slow
def test_unmutated_files_give_data(valid_files, open_content):
    assert {
        name: result for name in valid_files if (result := open_content(name, valid_files[name]))[0] != "data"
    } == {}


def make_npy_header(shape, dtype="<f8"):
    np.lib.format.write_array_header_1_0(
        file := io.BytesIO(), {"descr": dtype, "fortran_order": False, "shape": shape}
    )
    return file.getvalue()


def make_zip(content, method=zipfile.ZIP_DEFLATED, stated_size=None):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        archive.writestr("X.npy", content)
        archive.filelist[0].file_size = stated_size or len(content)
    return file.getvalue()


def make_mat_file(value):
    scipy.io.savemat(file := io.BytesIO(), {"X": value})
    return file.getvalue()


def overwrite_words(content, offset, *numbers):
    return (
        content[:offset] + struct.pack(f"<{len(numbers)}I", *numbers) + content[offset + 4 * len(numbers) :]
    )


def make_oversized_mat_file():
    """Return a MAT-file whose variable is declared as 2 × 2, and decompresses to over 500 MB."""
    size = len(ZEROS) * OVERSIZE_MEGABYTES
    small_file = make_mat_file(np.eye(2))
    compressor = zlib.compressobj()
    start = compressor.compress(overwrite_words(overwrite_words(small_file[128:184], 4, 48 + size), 52, size))
    start += compressor.flush(zlib.Z_FULL_FLUSH)
    compressed = (
        start + (compressor.compress(ZEROS) + compressor.flush(zlib.Z_FULL_FLUSH)) * OVERSIZE_MEGABYTES
    )
    return small_file[:128] + struct.pack("<II", 15, len(compressed)) + compressed


def make_image(format_name, side):
    Image.new("1", (side, side)).save(file := io.BytesIO(), format_name)
    return file.getvalue()


OVERSIZED = {
    "wide.libsvm": lambda: "1 999999999:1\n-1 1:1\n",
    "tall.libsvm": lambda: "1 1:1 99999:1\n" * 1000,
    "sparse.mat": lambda: SPARSE.format(999_999_999, 999_999, "1 1 1"),
    "no columns.mat": lambda: "# name: X\n# type: matrix\n# rows: 999999999999\n# columns: 0\n",
    "many ranges.mat": lambda: "".join(RANGE.format(f"v{k}") for k in range(50)),
    "wide.csv": lambda: "1," * 200_000,
    "one wide row.csv": lambda: "1," * 9999 + "1" + "\n" * 9999,
    "sparse.arff": lambda: "@relation r\n" + "@attribute a real\n" * 9999 + "@data\n" + "{}\n" * 9999,
    "expands.csv.gz": lambda: gzip.compress(ZEROS) * OVERSIZE_MEGABYTES,
    "stated.npy": lambda: make_npy_header((10**9, 100)),
    "no columns.npy": lambda: make_npy_header((10**12, 0)),
    "long text.npy": lambda: make_npy_header((100,), "<U100000000"),
    "stated.npz": lambda: make_zip(make_npy_header((10**9, 100))),
    "expands.npz": lambda: make_zip(make_npy_header((2, 2)), stated_size=limits.MAX_FILE_BYTES + 1),
    "expands.xlsx": lambda: make_zip(b"", stated_size=limits.MAX_FILE_BYTES + 1),
    "expands.mat": make_oversized_mat_file,
    "stated.mat": lambda: overwrite_words(make_mat_file(np.eye(2)), 160, 10**6, 10**6),
    "long text.mat": lambda: overwrite_words(make_mat_file("hello"), 160, 1, 2**31 - 1),
    "sparse 6.mat": lambda: make_mat_file(scipy.sparse.csc_matrix((10**9, 9))),
    "large.png": lambda: make_image("PNG", 10_001),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", OVERSIZED)
def test_small_file_that_declares_too_much_data_exceeds_limit(name, open_content):
    kind, text = open_content(name, OVERSIZED[name]())
    assert (kind, "over the limit" in text) == ("message", True), text


@pytest.mark.parametrize("name", ["large.csv", "large.xlsx", "large.mlgui", "large.mllesson"])
def test_oversized_file_is_refused_before_reading(name, reader, tmp_path):
    with (tmp_path / name).open("wb") as file:
        file.truncate(100 * limits.MAX_FILE_BYTES)  # a sparse file, which uses no disk space
    assert "over the limit" in reader.open_file(tmp_path / name)[1]


@pytest.mark.parametrize(
    "name, old, new",
    [
        ("book.xlsx", b'r="C5"', b'r="XFD1048576"'),
        ("book.xlsx", b'r="C5"', b'r="CZ1048576"'),
        ("book.xls", struct.pack("<4H", 0xBD, 24, 4, 0), struct.pack("<4H", 0xBD, 24, 65535, 60000)),
        ("book.ods", b"<table:table-row>", b'<table:table-row table:number-rows-repeated="999999999">'),
    ],
    ids=["xlsx", "xlsx, less far", "xls", "ods"],
)
def test_workbook_with_distant_cell_exceeds_limit(name, old, new, valid_files, open_content):
    def move_cell(_, content):
        repeated_cell = b'<table:table-cell table:number-columns-repeated="16000" '
        return content.replace(old, new).replace(b"<table:table-cell ", repeated_cell)

    kind, text = open_content(
        name,
        move_cell(name, valid_files[name])
        if name == "book.xls"
        else rewrite_zip(valid_files[name], move_cell),
    )
    assert (kind, "over the limit" in text) == ("message", True), text


def test_reading_a_workbook_can_be_cancelled(valid_files, tmp_path):
    def cancel(_):
        raise KeyboardInterrupt

    (tmp_path / "book.xlsx").write_bytes(valid_files["book.xlsx"])
    with pytest.raises(KeyboardInterrupt):
        FileSource(tmp_path / "book.xlsx").read(cancel)


@pytest.mark.slow
@pytest.mark.parametrize("value", [np.eye(2), scipy.sparse.csc_matrix(np.eye(2)), "hello"], ids=type)
def test_corrupted_word_in_mat_file_causes_no_fault(value, open_content):
    """A seeded sample, since each file starts a process. The word 0x806 announces an imaginary part."""
    original = make_mat_file(value)
    random = Random(0)
    for offset in random.sample(range(128, len(original), 4), 6):
        corrupted = overwrite_words(original, offset, random.choice((0, 14, 0x806, 10**6, 2**32 - 1)))
        content = random.choice((corrupted, original[:128] + compress_matlab_element(corrupted[128:])))
        assert open_content("wrong.mat", content + original[128:].replace(b"X", b"y"))[0] != "fault", offset


@pytest.mark.parametrize("type_code", range(1, 14))
def test_corrupted_tiff_entry_type_causes_no_fault(type_code, valid_files, open_content):
    original = valid_files["photo.tiff"]
    for offset in range(12, 10 + 12 * original[8], 12):  # the type of each entry in its directory
        assert (
            open_content("wrong.tiff", original[:offset] + bytes([type_code]) + original[offset + 1 :])[0]
            != "fault"
        ), offset


DAMAGED = {
    "index 0.mat": SPARSE.format(2, 2, "0 1 5"),
    "no character.npy": make_npy_header((2,), [("a", "<U1"), ("b", "<U1")]) + b"\xff" * 16,
    "bzip2.npz": make_zip(make_npy_header((2, 2)) + bytes(32), zipfile.ZIP_BZIP2),
    **{f"directory.{kind}": make_zip(b"").replace(b"PK\1\2", b"PK\0\0") for kind in ("npz", "xlsx", "ods")},
    "deep.mlgui": "[" * 100_000,
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damaged_file_is_reported_as_damaged(name, open_content):
    kind, text = open_content(name, DAMAGED[name])
    assert (kind, "damaged" in text) == ("message", True), text


@pytest.mark.parametrize("table", [{}, [], 0, "", False])
def test_falsy_table_value_is_rejected_with_field_name(table, valid_files, open_content):
    document = json.loads(valid_files["version-1.mlgui"])
    document["data"]["table"] = table
    assert "data.table" in open_content("w.mlgui", json.dumps(document))[1]


LONG_TEXTS = {
    "word.csv": "a,b\n1,2\n3," + "45" * 20_000 + "\n,,'",
    "header.csv": ",".join(f"c{k}" for k in range(90_000)) + "\n1,2\n" + "1," * 89_998 + "1\n",
    "flags.tab": "a\tb\nc\tc\n" + "a=b" * 99 + " x\tclass\n1\t2\n",
    "types.tab": "a\tb\nc\t" + "a " * 50_000 + "\n\tclass\n1\t2\n",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", LONG_TEXTS)
def test_long_cell_or_row_causes_no_timeout(name, open_content):
    assert open_content(name, LONG_TEXTS[name])[0] != "fault"
