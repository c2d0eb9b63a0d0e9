"""Least squares on millions of rows, in chunks between which a run can be cancelled."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from mlgui.base.arrays import Array, iterate_cache_sized_chunks
from mlgui.base.cancellation import iterate_cancellable
from mlgui.engine.accelerated.least_squares import reduce_by_qr
from mlgui.engine.linear_regression import LeastSquares

MIN_ROWS_PER_COLUMN = 16  # so that the QR reduction of a chunk is much smaller than the chunk


def iterate_row_chunks(X: Array) -> Iterator[slice]:
    """Yield cache-sized slices of the rows of X, checking for cancellation at each."""
    return iterate_cancellable(
        iterate_cache_sized_chunks(len(X), X.shape[1], min_rows=MIN_ROWS_PER_COLUMN * X.shape[1])
    )


def reduce_chunks_by_qr(chunks: Iterable[tuple[Array, Array]]) -> LeastSquares:
    """Return the QR reduction of all the rows, given the X and y of each chunk."""
    objectives = [reduce_by_qr(X, y) for X, y in chunks]
    if len(objectives) == 1:
        return objectives[0]
    X = np.vstack([objective.X for objective in objectives])
    y = np.concatenate([objective.y for objective in objectives])
    return replace(reduce_by_qr(X, y), m=sum(objective.m for objective in objectives))
