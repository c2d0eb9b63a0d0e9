"""The array type used in annotations, and helpers for any array. Docstrings give shapes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Span = tuple[float, float]
CACHE_ELEMENT_COUNT = 100_000  # array elements that fit in the CPU cache


def iterate_chunks(row_count: int, chunk_size: int) -> Iterator[slice]:
    """Yield consecutive slices of `chunk_size` rows that cover `row_count` rows. The last may overrun."""
    for start in range(0, row_count, chunk_size):
        yield slice(start, start + chunk_size)


def iterate_cache_sized_chunks(row_count: int, row_size: int, min_rows: int = 1) -> Iterator[slice]:
    """Yield row slices that fit in the CPU cache, at `row_size` elements a row, but of `min_rows` or more."""
    return iterate_chunks(row_count, max(min_rows, CACHE_ELEMENT_COUNT // row_size))


def find_nonconstant_columns(X: Array) -> Array:
    """Return a mask (n,) of the columns of `X` (m, n) that have more than one distinct value."""
    is_nonconstant = X[0] != X[-1]  # decides most columns without a full scan
    if not is_nonconstant.all():
        undecided = X[:, ~is_nonconstant]
        is_nonconstant[~is_nonconstant] = (undecided != undecided[0]).any(axis=0)
    return np.asarray(is_nonconstant)
