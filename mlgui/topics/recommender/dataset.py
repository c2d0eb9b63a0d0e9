"""The data set of ratings, from a table in long format (a row per rating) or wide format (a matrix)."""

import re
from dataclasses import replace

import numpy as np

from mlgui.base.messages import InputError, msg
from mlgui.data.dataset import Dataset, NameFormatter
from mlgui.data.dataset_builder import make_dataset
from mlgui.data.identifiers import has_identifier_name
from mlgui.data.requirements import DataRequirements
from mlgui.data.table import Column, Table

USER_PATTERN = re.compile(r"(user|viewer|customer).*", re.IGNORECASE)
FILM_PATTERN = re.compile(r"(movie|film|item|product|title).*", re.IGNORECASE)
RATING_PATTERN = re.compile(r"(\w+_)?(rating|score|star)s?(.?(value|given))?", re.IGNORECASE)
SUMMARY_PATTERN = re.compile(r"average|avg|mean|total|sum|count|平均|合計", re.IGNORECASE)
MIN_MATRIX_COLUMN_COUNT = 4
MAX_SCALE_RATIO = 1.5  # of a rating column's maximum to the median maximum; excludes ages and timestamps


def build_ratings_dataset(
    table: Table, x: tuple[str, ...], y: str, holdout: float, seed: int, format_name: NameFormatter
) -> Dataset:
    """Return a row per rating, with X = (user, film). Of repeated ratings, the last one is kept."""
    if not x and not y and (matrix_columns := _find_matrix_columns(table)):
        long_table = _convert_to_long_format(table, matrix_columns)
        if len(long_table):  # a matrix of only zeros has no ratings, and is read as long format
            table = long_table
    user, film, rating = _select_columns(table, x, y)
    # Without levels, users and films stay numeric ids, and are not one-hot encoded.
    ratings_table = Table((replace(user, levels=None), replace(film, levels=None), rating), notes=table.notes)
    dataset = make_dataset(
        _drop_repeated_ratings(ratings_table),
        DataRequirements(()),
        (user.name, film.name),
        rating.name,
        holdout,
        seed,
        format_name,
    )
    return replace(dataset, table=table)


def _find_matrix_columns(table: Table) -> list[Column]:
    """Return the rating columns of a table in wide format, or an empty list for any other table."""
    first_column = table.columns[0]
    has_id_column = USER_PATTERN.fullmatch(first_column.name) or has_identifier_name(first_column)
    numeric_columns = [
        column
        for column in (table.columns[1:] if has_id_column else table.columns)
        if column.levels is None and not column.is_all_missing and not SUMMARY_PATTERN.fullmatch(column.name)
    ]
    if (
        len(numeric_columns) < MIN_MATRIX_COLUMN_COUNT
        or not len(table)
        or any(RATING_PATTERN.fullmatch(column.name) for column in numeric_columns)
    ):
        return []
    maxima = [np.nanmax(column.values) for column in numeric_columns]
    max_rating = MAX_SCALE_RATIO * np.median(maxima)
    columns = [
        column for column, maximum in zip(numeric_columns, maxima, strict=True) if maximum <= max_rating
    ]
    # In long format, the first column repeats each user or film in many rows.
    has_row_per_id = first_column in columns or first_column.distinct_count > len(table) / 2
    return columns if len(columns) >= MIN_MATRIX_COLUMN_COUNT and has_row_per_id else []


def _convert_to_long_format(table: Table, matrix_columns: list[Column]) -> Table:
    """Return a row per rating. The rows of `table` are users, unless its first column is named as films."""
    first_column = table.columns[0]
    matrix = np.column_stack([column.values for column in matrix_columns])
    is_missing = np.isnan(matrix)
    if not is_missing.any():  # 0 then stands for a missing rating
        is_missing = matrix == 0
    row_indices, column_indices = np.nonzero(~is_missing)
    if first_column not in matrix_columns and FILM_PATTERN.fullmatch(first_column.name):
        user = Column("user", column_indices + 1.0)
        film = Column("film", first_column.values[row_indices], first_column.levels)
        notes = [msg("Read as a grid, with a row for each film.")]
    else:
        user = Column("user", row_indices + 1.0)
        film = Column("film", column_indices.astype(float), tuple(column.name for column in matrix_columns))
        notes = [msg("Read as a grid, with a row for each user.")]
    if omitted_names := [column.name for column in table.columns[1:] if column not in matrix_columns]:
        notes.append(msg("Left out: {names}.", names=omitted_names))
    rating = Column("rating", matrix[row_indices, column_indices])
    return Table((user, film, rating), notes=(*table.notes, *notes))


def _select_columns(table: Table, x: tuple[str, ...], y: str) -> list[Column]:
    """Return the user, film and rating columns: from `x` and `y`, then by name, then in table order."""
    if len(table.columns) < 3 or len(x) not in (0, 2):
        raise InputError(msg("Ratings need three columns: user and film as x, and the rating as y."))
    user_key, film_key = x or ("", "")
    selected = [table.get_column(key) if key else None for key in (user_key, film_key, y)]
    for index, pattern in enumerate((USER_PATTERN, FILM_PATTERN, RATING_PATTERN)):
        matches = (
            column for column in table.columns if column not in selected and pattern.fullmatch(column.name)
        )
        selected[index] = selected[index] or next(matches, None)
    unused_columns = (column for column in table.columns if column not in selected)
    return [column or next(unused_columns) for column in selected]


def _drop_repeated_ratings(table: Table) -> Table:
    """Keep the last row of each (user, film) in a table of user, film and rating, and note the count."""
    user, film, _ = table.columns
    film_indices = np.unique(film.values, return_inverse=True)[1]
    user_indices = np.unique(user.values, return_inverse=True)[1]
    cell_ids = film_indices * len(table) + user_indices
    repeat_count = int(np.count_nonzero(np.diff(np.sort(cell_ids)) == 0))
    if not repeat_count:
        return table
    last_rows = len(table) - 1 - np.unique(cell_ids[::-1], return_index=True)[1]
    note = msg("Repeated ratings replaced by later ones: {count}.", count=repeat_count)
    return replace(table.select_rows(np.sort(last_rows)), notes=(*table.notes, note))
