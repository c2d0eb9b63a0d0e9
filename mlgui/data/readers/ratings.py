"""Ratings files, and the lists of film titles in the same directory."""

import csv
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.data.readers.options import DOUBLE_COLON
from mlgui.data.readers.text_decoding import TextFile, detect_encoding
from mlgui.data.table import Column, Table

# MovieLens: by the name of the ratings file, the name and separator of its titles
TITLE_FILES = {
    "ratings.csv": ("movies.csv", ","),
    "ratings.dat": ("movies.dat", DOUBLE_COLON),
    "u.data": ("u.item", "|"),
}
COURSE_TITLE_FILE = ("movie_ids.txt", " ")
COURSE_COLUMN_NAMES = ["user", "film", "rating"]
TITLE_ENCODINGS = ("utf-8", "cp1252")  # of MovieLens's newer lists, and its older ones


def read_sibling_lines(path: Path, name: str) -> list[str]:
    """Return the lines of the file `name` in the directory of `path`; none if it is absent."""
    sibling = path.with_name(name)
    if not sibling.is_file() or sibling.stat().st_size > limits.MAX_FILE_BYTES:
        return []
    content = sibling.read_bytes()
    return TextFile(content, detect_encoding(content, TITLE_ENCODINGS)).open().read().splitlines()


def _apply_titles(column: Column, rows: Iterable[list[str]]) -> Column:
    """Each film keeps its own level, since different films share titles."""
    titles = {float(row[0]): row[1].strip() for row in rows if len(row) > 1 and row[0].strip().isdecimal()}
    if not titles or column.levels is not None or np.isnan(column.values).any():
        return column
    ids, codes = np.unique(column.values, return_inverse=True)
    return Column(column.name, codes.astype(float), tuple(titles.get(id_, f"#{id_:.15g}") for id_ in ids))


def _find_title_file(table: Table, path: Path) -> tuple[str, str] | None:
    name = path.name.lower()
    if name.startswith("ratings") and name.endswith(".dat"):
        name = "ratings.dat"
    if name.endswith((".mat", ".npz")) and [column.name for column in table.columns] == COURSE_COLUMN_NAMES:
        return COURSE_TITLE_FILE
    return TITLE_FILES.get(name)


def add_film_titles(table: Table, path: Path) -> Table:
    """Replace the film ids in the second column with titles, if a list of titles is beside `path`."""
    if len(table.columns) < 3 or not (title_file := _find_title_file(table, path)):
        return table
    name, separator = title_file
    lines = read_sibling_lines(path, name)
    rows: Iterable[list[str]]
    if separator == " ":
        rows = (line.split(maxsplit=1) for line in lines)
    elif separator == DOUBLE_COLON:
        rows = (line.split(separator) for line in lines)
    else:
        rows = csv.reader(lines, delimiter=separator)
    user, film, *others = table.columns
    try:
        return replace(table, columns=(user, _apply_titles(film, rows), *others))
    except csv.Error as error:
        raise InputError(msg("The list of titles, {file}, is damaged.", file=name)) from error


def build_ratings_table(Y: Array, R: Array) -> Table:
    """Return (user, film, rating) rows. `Y` and `R` are (films, users); `Y` is a rating where `R` is 1."""
    if Y.shape != R.shape:
        raise InputError(msg("Y and R differ in size."))
    films, users = np.nonzero(R)
    return Table(
        tuple(map(Column, COURSE_COLUMN_NAMES, (users + 1.0, films + 1.0, Y[films, users]), strict=True))
    )
