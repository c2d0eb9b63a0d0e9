"""Shuffling and the logistic cost for millions of rows, in chunks between which a run can be cancelled."""

import math

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import iterate_cancellable
from mlgui.engine.logistic_regression import CrossEntropy
from mlgui.models.chunked_least_squares import iterate_row_chunks

SHUFFLE_BUCKET_SIZE = 250_000  # about this many rows are shuffled between two cancellation checks


def sample_permutation(m: int, rng: np.random.Generator) -> Array:
    """Return a uniformly random permutation of range(`m`).

    Assigning each index to a random bucket and shuffling each bucket makes every order equally likely.
    """
    if m <= SHUFFLE_BUCKET_SIZE:
        return rng.permutation(m)
    bucket_count = math.ceil(m / SHUFFLE_BUCKET_SIZE)
    row_buckets = rng.integers(bucket_count, size=m, dtype=np.uint16)
    permutation = np.empty(m, np.intp)
    start = 0
    for bucket in iterate_cancellable(range(bucket_count)):
        rows = rng.permutation(np.flatnonzero(row_buckets == bucket))
        permutation[start : start + len(rows)] = rows
        start += len(rows)
    return permutation


class ChunkedCrossEntropy:
    """The unregularised logistic cost. J, ∇J and H are means over rows, so weighted means over chunks."""

    def __init__(self, X: Array, y: Array) -> None:
        self._chunks = [CrossEntropy(X[rows], y[None, rows], 0) for rows in iterate_row_chunks(X)]
        self._weights = [len(chunk.X) / len(X) for chunk in self._chunks]

    def __call__(self, theta: Array) -> tuple[float, Array]:
        """Return J(θ) and ∇J(θ)."""
        costs, gradients = zip(*(chunk(theta) for chunk in iterate_cancellable(self._chunks)), strict=True)
        return float(np.dot(self._weights, costs)), np.dot(self._weights, gradients)

    def compute_hessian(self, theta: Array) -> Array:
        """Return H, (1, n + 1, n + 1)."""
        hessian = np.zeros((1, len(theta), len(theta)))
        for index in iterate_cancellable(range(len(self._chunks))):
            hessian += self._weights[index] * self._chunks[index].hessian(theta)
        return hessian
