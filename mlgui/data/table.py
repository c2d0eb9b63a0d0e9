"""A table of named columns, as read or drawn, before its features and target are selected."""

import hashlib
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from unicodedata import normalize

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array, Span
from mlgui.base.messages import InputError, Message, msg

# Split labels. Saved files store these values.
TRAIN = 0
VALIDATION = 1
TEST = 2

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d\d?[:.]\d\d([:.]\d\d)?[\d.]*( ?[ap]m)?"
_NUMERIC_DATE = r"\d{1,4}[-/.年]\d\d?([-/.月]\d{1,4})?[日月]?"
_NAMED_MONTH_DATE = rf"(\d\d?[- ])?{_MONTH}[- ][\d, -]+"
DATE_PATTERN = re.compile(
    r"(?!\d{1,3}-\d\d?$)"  # excludes a range, such as 10-19
    rf"({_NUMERIC_DATE}|{_NAMED_MONTH_DATE})([ T]{_TIME}\S*)?|{_TIME}",
    re.IGNORECASE,
)
DATE_SAMPLE_SIZE = 500  # the number of levels that must match the date pattern
MAX_LISTED_COLUMN_COUNT = 40  # in an error message


@dataclass(frozen=True, eq=False)
class Column:
    """A numeric column, or a text column stored as indices into its distinct values, `levels`."""

    name: str
    values: Array  # (rows,) floats, with NaN for a missing value; uint8 in an image
    levels: tuple[str, ...] | None = None  # None for a numeric column
    first_nan_row: int | None = (
        None  # the first row whose cell held the text "nan", as opposed to being empty
    )
    is_ignored: bool = False  # not a default feature or target, as with Orange's `meta` and `ignore`
    is_date: bool = False  # `values` are days since 1970-01-01

    @cached_property
    def kind(self) -> str:
        """One of "number", "category", "date" and "text". A category is text with few levels that recur."""
        if self.levels is None:
            return "date" if self.is_date else "number"
        if self.levels and all(map(DATE_PATTERN.fullmatch, self.levels[:DATE_SAMPLE_SIZE])):
            return "date"
        value_count = int((~np.isnan(self.values)).sum())
        # Levels must occur twice on average, but a short column may have up to 3 if one of them repeats.
        max_level_count = min(limits.MAX_CLASS_COUNT, max(value_count / 2, min(3, value_count - 1)))
        return "category" if len(self.levels) <= max_level_count else "text"

    @cached_property
    def distinct_count(self) -> int:
        """The number of distinct values, not counting missing ones."""
        return len(np.unique(self.values[~np.isnan(self.values)]))

    @property
    def is_all_missing(self) -> bool:
        """Whether there are rows and all are missing. Testing the first row rules out most columns."""
        values = self.values
        return len(values) > 0 and math.isnan(values.item(0)) and bool(np.isnan(values).all())


def make_text_column(name: str, cells: Iterable[str]) -> Column:
    """Return the column of `cells`, with sorted levels. Blank cells are missing values.

    Cells that differ only in letter case or white space share a level, spelt as it first occurs.
    """
    cells = list(cells)
    keys = {cell: " ".join(normalize("NFKC", cell).split()).casefold() for cell in dict.fromkeys(cells)}
    level_by_key = {key: cell.strip() for cell, key in reversed(keys.items()) if key}
    index_by_key = {key: float(index) for index, key in enumerate(sorted(level_by_key))}
    values = np.array([index_by_key.get(keys[cell], np.nan) for cell in cells])
    return Column(name, values, tuple(level_by_key[key] for key in index_by_key))


def make_numbered_columns(X: Array) -> tuple[Column, ...]:
    """Return the columns of X (m, n), named x1 to xn."""
    return tuple(Column(f"x{number}", values) for number, values in enumerate(X.T, 1))


def format_class_name(value: float) -> str:
    """Return the name of the class that a numeric column encodes as `value`."""
    return f"{value + 0:.15g}"  # adding 0 turns −0.0 into 0.0


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length, with the metadata that their source supplied. Equality compares contents."""

    columns: tuple[Column, ...]
    split_labels: Array | None = (
        None  # a split that came with the data: TRAIN, VALIDATION or TEST for each row
    )
    stored_row_ids: Array | None = (
        None  # stable across edits, so that erasing a point does not reshuffle the split
    )
    canvas_spans: tuple[Span, Span] | None = (
        None  # the x and y ranges for drawing, so that edits keep the axes
    )
    image_size: tuple[int, int] | None = None  # (height, width), if the rows are an image's pixels
    target_column: str = ""  # the name of the column that the source marks as the target
    notes: tuple[Message, ...] = ()  # what the reader left out or converted, for the user
    original_image_size: tuple[int, int] | None = None  # (height, width) before downsampling
    pretrained_weights: tuple[Array, ...] = ()  # Θ⁽¹⁾ and Θ⁽²⁾ of a network that was trained on these rows
    impute_missing: bool = False  # replace missing features with the training mean, instead of dropping rows
    canvas_columns: tuple[str, str] | None = None  # the columns that `canvas_spans` apply to; None: any

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def row_ids(self) -> Array:
        """`stored_row_ids`, or else the row indices. They are strictly increasing."""
        return np.arange(len(self)) if self.stored_row_ids is None else self.stored_row_ids

    @cached_property
    def has_header(self) -> bool:
        """False if the columns have the names that readers give to unnamed ones: x1, x2, ... and y."""
        return not all(re.fullmatch(r"x\d+|y", column.name) for column in self.columns)

    @cached_property
    def nbytes(self) -> int:
        text_length = sum(len(level) for column in self.columns for level in column.levels or ())
        return text_length + sum(array.nbytes for array in self._get_arrays())

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of everything that is saved of this table, in hexadecimal."""
        digest = hashlib.sha256(ascii(self._get_metadata()).encode())
        for array in self._get_arrays():
            digest.update(array.dtype.str.encode())
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    @cached_property
    def _columns_by_name(self) -> dict[str, Column]:
        return {column.name: column for column in reversed(self.columns)}

    @cached_property
    def pixels(self) -> Array:
        """The image as uint8 (height, width, 3). Raises InputError if the table is not an image."""
        if self.image_size is None:
            raise InputError(msg("This scene needs a photo."))
        channels = [column.values for column in self.columns]
        return np.stack(channels, axis=1).astype(np.uint8).reshape(*self.image_size, 3)

    def get_column(self, key: str) -> Column:
        """Return the column named `key`, exactly or else in any letter case, or with that 1-based number."""
        if key in self._columns_by_name:
            return self._columns_by_name[key]
        matches = [column for column in self.columns if column.name.casefold() == key.strip().casefold()]
        if matches:
            return matches[0]
        if key.strip().isdecimal() and 1 <= int(key) <= len(self.columns):
            return self.columns[int(key) - 1]
        names = [column.name for column in self.columns[:MAX_LISTED_COLUMN_COUNT]]
        raise InputError(msg("There is no column “{name}”. The columns are: {names}.", name=key, names=names))

    def select_rows(self, rows: Array | slice) -> Table:
        """Return the columns restricted to `rows`, without the table's metadata."""
        return Table(tuple(replace(column, values=column.values[rows]) for column in self.columns))

    def starts_with(self, other: Table) -> bool:
        """Return whether this is `other` with rows appended. Text is skipped, as its indices may shift."""
        return len(self.columns) == len(other.columns) and all(
            np.array_equal(column.values[: len(other)], other_column.values, equal_nan=True)
            for column, other_column in zip(self.columns, other.columns, strict=True)
            if column.levels is None
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table):
            return NotImplemented
        if self is other:
            return True
        return self._get_metadata() == other._get_metadata() and all(
            array is other_array or np.array_equal(array, other_array, equal_nan=True)
            for array, other_array in zip(self._get_arrays(), other._get_arrays(), strict=True)
        )

    def _get_metadata(self) -> object:
        columns = [(c.name, c.levels, c.first_nan_row, c.is_ignored, c.is_date) for c in self.columns]
        layout = (
            len(self),
            self.split_labels is None,
            self.stored_row_ids is None,
            [Theta.shape for Theta in self.pretrained_weights],
        )
        drawing = self.canvas_spans, self.canvas_columns, self.image_size, self.original_image_size
        return layout, drawing, self.target_column, self.impute_missing, columns

    def _get_arrays(self) -> list[Array]:
        arrays = (
            *(column.values for column in self.columns),
            self.split_labels,
            self.stored_row_ids,
            *self.pretrained_weights,
        )
        return [array for array in arrays if array is not None]


def map_levels(column: Column, level_values: Sequence[float] | Array) -> Array:
    """Return `level_values[k]` for each cell that holds level k, and NaN for each missing one."""
    indices = np.nan_to_num(column.values, nan=-1).astype(int)
    values: Array = np.append(level_values, np.nan)[indices]
    return values
