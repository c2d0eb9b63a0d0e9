"""Valid files of every format that mlgui opens, and seeded ways to damage them."""

import io
import json
import re
import struct
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse
from PIL import Image

from mlgui.contract.data_selection import DataSelection
from mlgui.data.images import IMAGE_SUFFIXES
from mlgui.data.readers.dispatch import read_table
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.session_state import RunPosition, SessionState
from mlgui.storage import session_file
from mlgui.topics import find_scene
from tests.support.table_variants import CLEAN, NUMBERS, VARIANTS, write_workbook

SAMPLES = Path(__file__).parents[1] / "samples"
OCTAVE = {
    "matrix": "matrix\n# rows: 3\n# columns: 2\n 1 2\n 3 NA\n 5 6",
    "sparse": "sparse matrix\n# nnz: 2\n# rows: 3\n# columns: 2\n1 1 5\n3 2 7",
    "range": "double_range\n# base, limit, increment\n1 3 1",
    "bytes": "uint8 matrix\n# ndims: 3\n 2 2 3\n" + " 7\n" * 12,
}
TEXTS = {
    **{f"{name}.csv": text for name, text in VARIANTS.items()},
    **{f"{name}.mat": f"# name: A\n# type: {text}\n" for name, text in OCTAVE.items() if name != "range"},
    "X and y.mat": f"# name: X\n# type: {OCTAVE['sparse']}\n\n# name: y\n# type: {OCTAVE['range']}\n",
    "Y and R.mat": f"# name: Y\n# type: {OCTAVE['matrix']}\n\n# name: R\n# type: {OCTAVE['sparse']}\n",
    "sparse.libsvm": "+1 1:0.5 3:2\n-1 2:7 # two\n1 qid:3 1:1e-3 4:1\n",
    "long.libsvm": "+1 1:0.5 3:2\n-1 2:7\n" * 30,
    "long.csv": "when,kind,size\n2021-02-03,cat,?\n" + "2020-01-02,cat,1.5\n3 Jan 2020 10:30,dog,2\n" * 70,
    "orange.tab": "a\tb\nc\td\n\tclass\n1\tx\n2\ty\n",
    "labels.arff": "@relation r\n@attribute a real\n@attribute d date yyyy-MM-dd\n@attribute k {p,q}\n"
    "@data\n1,2020-01-02,p\n?,2021-03-04,q\n",
    "ratings.csv": "userId,movieId,rating\n1,1,4\n1,2,3.5\n2,1,5\n",
}
TEXT_FRAGMENTS = [
    *",;|\t\"'\n\r #:-.e01{}@%?=\\\0é円(",
    *("", "nan", "inf", "1e999", "Total", "# rows: ", "# name: X\n", "\ufeff", "²", "１", "a=b ", "1,"),
]
SIZES = [-1, 0, 1, 2, 255, 65_535, 99_999, 1_048_576, 49_999_999, 2**31 - 1, 2**32 - 1, 10**12, 10**30]
INVALID_JSON_VALUES = [
    None,
    True,
    *SIZES,
    0.5,
    1e308,
    np.inf,
    np.nan,
    "",
    "x",
    "\ud800",
    [],
    [[]],
    [1, 2],
    {},
    {"a": 1},
]


def write_valid_files(directory):
    """Write a file of each format to `directory`. Return their contents and the samples', by name."""
    A = np.array(NUMBERS)
    for name, text in TEXTS.items():
        (directory / name).write_bytes(text.encode())
    for encoding in ("utf-16", "cp932"):
        (directory / f"{encoding}.txt").write_bytes(("住宅の価格\n" + CLEAN).encode(encoding))
    for suffix in ("xlsx", "ods", "xls"):
        write_workbook(
            directory / f"book.{suffix}", {"a": [["size", "n", "price"], *NUMBERS], "b": [["a", 1]]}
        )
    variables = {"X": A[:, :2], "y": A[:, 2], "Xval": scipy.sparse.csc_matrix(A[:, :2]), "yval": A[:, 2]}
    scipy.io.savemat(directory / "4.mat", variables | {"note": "text"}, format="4")
    for name, is_compressed in (("6.mat", False), ("7.mat", True)):
        scipy.io.savemat(
            directory / name, variables | {"note": "text", "s": {"a": 1}}, do_compression=is_compressed
        )
    np.save(directory / "matrix.npy", A)
    np.save(
        directory / "records.npy", np.array([(1, "a", b"c")] * 3, [("n", "i4"), ("u", "U2"), ("s", "S2")])
    )
    np.savez_compressed(directory / "arrays.npz", X=A, y=np.array([*"abab"]))
    photo = Image.fromarray(np.arange(72, dtype=np.uint8).reshape(4, 6, 3))
    for suffix in IMAGE_SUFFIXES:
        photo.save(directory / f"photo{suffix}")
    drawn_table = replace(
        read_table(directory / "long.csv"), canvas_spans=((0, 1), (0, 1)), stored_row_ids=np.arange(141)
    )
    for topic, scene, table in (
        ("kmeans", "photo", read_table(directory / "photo.png")),
        ("descent", "normal", read_table(directory / "7.mat")),
        ("logistic", "fit", drawn_table),
    ):
        data = DataSelection(file="f", table=table, y="kind" if table is drawn_table else "")
        position = RunPosition(Experiment.from_scene(find_scene(topic, scene), data))
        session_file.save_session(directory / f"{topic}.mlgui", SessionState(position, (position,)))
    return {path.name: path.read_bytes() for path in sorted([*directory.iterdir(), *SAMPLES.glob("*.ml*")])}


def _edit_text(content, random):
    """Replace a span, a number or a line. The replacement may be repeated, to expose superlinear time."""
    pattern = random.choice([rb"(?s).{0,12}", rb"(?s).", rb"\d+", rb"\d+", rb".*\n"])
    start, end = random.choice([match.span() for match in re.finditer(pattern, content[:20_000])] or [(0, 0)])
    replacement = str(random.choice(SIZES if pattern == rb"\d+" else TEXT_FRAGMENTS)).encode()
    replacement = random.choice([replacement, replacement, replacement, content[start:end]]) * random.choice(
        [1] * 16 + [2, 2, 60, 20_000]
    )
    return content[:start] + replacement[:300_000] + content[end:]


def _overwrite_bytes(content, random):
    offset = random.choice([index for index, byte in enumerate(content) if byte] or [0])
    size = struct.pack(random.choice("<>") + "I", random.choice(SIZES) % 2**32)
    replacement = random.choice([random.randbytes(1), random.randbytes(1), size, size[:2]])
    return (
        content[:offset]
        if random.random() < 0.05
        else content[:offset] + replacement + content[offset + len(replacement) :]
    )


def _iterate_json_items(value):
    for key in value if isinstance(value, dict) else range(len(value))[:4] if isinstance(value, list) else ():
        yield value, key
        yield from _iterate_json_items(value[key])


def _replace_json_value(content, random):
    items = list(_iterate_json_items(document := json.loads(content)))
    (container, key), (other_container, other_key) = random.choices(items, k=2)
    container[key] = json.loads(
        json.dumps(
            random.choice([*INVALID_JSON_VALUES, other_container[other_key], other_container[other_key]])
        )
    )
    if random.random() < 0.1:
        del container[key]
    return json.dumps(document).encode()


def rewrite_zip(content, transform):
    """Return the archive `content` with each member replaced by `transform(name, member_content)`."""
    with (
        zipfile.ZipFile(io.BytesIO(content)) as source,
        zipfile.ZipFile(output := io.BytesIO(), "w") as archive,
    ):
        for name in source.namelist():
            archive.writestr(name, transform(name, source.read(name)), zipfile.ZIP_DEFLATED, 1)
    return output.getvalue()


def compress_matlab_element(element):
    compressed = zlib.compress(element, 1)
    return struct.pack("<II", 15, len(compressed)) + compressed


def mutate_file(name, content, random):
    """Return `content` with random mutations, mostly applied before compression so that checksums match."""

    def apply_mutations(content, mutations):
        for _ in range(random.choice([1, 1, 2, 4])):
            content = random.choice(mutations)(content, random)
        return content

    if random.random() < 0.1:
        return apply_mutations(content, [_edit_text, _overwrite_bytes])
    if content.startswith(b"PK"):
        member = random.choice(
            ["sheet1", "sheet1", "content", ".npy", ".npy", "Strings", "workbook", "styles"]
        )
        return rewrite_zip(
            content,
            lambda name, member_content: (
                apply_mutations(member_content, [_edit_text]) if member in name else member_content
            ),
        )
    if name == "7.mat":
        end = 136 + int.from_bytes(content[132:136], "little")
        first = apply_mutations(zlib.decompress(content[136:end]), [_overwrite_bytes])
        return content[:128] + compress_matlab_element(first) + content[end:]
    if content.startswith(b"{"):
        return apply_mutations(content, [_replace_json_value])
    return apply_mutations(
        content, [_edit_text] if name in TEXTS else [_overwrite_bytes, _overwrite_bytes, _edit_text]
    )
