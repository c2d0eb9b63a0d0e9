"""The (m, m) kernel matrix K of the training examples: its rows, submatrices and low-rank factor."""

import math
from collections.abc import Generator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.kernels import Gaussian, Kernel

MAX_CACHE_BYTES = 200_000_000  # for the cached rows, and again for the low-rank factor
VARIANCE_SAMPLE_SIZE = 64

MAX_TRIAL_RANK = 300  # the factor's limit if K may not have a low rank
MAX_KNOWN_RANK = 1000  # its limit if K is known to have one
RANK_MARGIN = 8  # rounding can take the factor beyond the theoretical rank
CHEAP_RANK_FACTOR = 1.15  # up to this times √m rows, the factor costs less than one pass over K
MAX_TRIAL_RESIDUAL = 0.02  # the mean relative residual that a trial must reach in a quarter of its rows
MIN_RELATIVE_TOLERANCE = 1e-14  # of the largest K(x, x); smaller residuals are rounding error
MIN_RELATIVE_RESIDUAL = 1e-16  # of each K(x, x); the precision of float64
MIN_STEP_SCALE = 1e-11  # below it, rounding errors in the outliers' rows exceed the other entries
ROWS_PER_YIELD = 8


class LowRankFactor(NamedTuple):
    G: Array  # (rank, m), with K ≈ GᵀG
    residual: Array  # (m,) the diagonal of K − GᵀG


class KernelMatrix:
    """K for the rows of X (m, n), computed on demand because it may not fit in memory."""

    def __init__(self, kernel: Kernel, X: Array) -> None:
        self.kernel = kernel
        self.X = X
        m, n = X.shape
        self._left, right = kernel.factorise(X, centre=X.mean(axis=0))
        self._right = np.ascontiguousarray(right.T)
        self._row_cache: dict[int, Array] = {}  # from the least to the most recently used
        if isinstance(kernel, Gaussian):
            self.diagonal: Array = np.ones(m)
            self.max_rank = math.inf
        else:
            self.diagonal = kernel.evaluate(np.einsum("ij,ij->i", X, X))
            self.max_rank = math.comb(n + kernel.degree, kernel.degree)  # the polynomial's term count

        # A polynomial's K(x, x) can be 10²⁰ times the median for an outlier, whose β must move that much
        # less. `step_scales` (m,), in (0, 1], is the diagonal preconditioner that does so.
        median = np.sort(self.diagonal)[m // 2] or self.diagonal.max() or 1
        self.clipped_diagonal: Array = np.maximum(self.diagonal, median)
        self.step_scales: Array = median / self.clipped_diagonal

    def compute_row(self, i: int) -> Array:
        """Return K[i], bypassing the cache."""
        return self.kernel.evaluate(self._left[i].dot(self._right))

    def get_row(self, i: int) -> Array:
        """Return K[i], through a least-recently-used cache."""
        row = self._row_cache.pop(i, None)
        if row is None:
            row = self.compute_row(i)
            if len(self._row_cache) * row.nbytes > MAX_CACHE_BYTES:
                del self._row_cache[next(iter(self._row_cache))]
        self._row_cache[i] = row
        return row

    def compute_proximities(self, i: int) -> Array:
        """Return −‖xᵢ − x‖² or xᵢᵀx for every x. Unlike K[i], it tells distant examples apart."""
        products: Array = self._left[i].dot(self._right)
        return -products if isinstance(self.kernel, Gaussian) else products

    def compute_submatrix(self, indices: Array) -> Array:
        """Return K[indices][:, indices]."""
        return self.kernel.evaluate(self._left[indices].dot(self._right.take(indices, 1)))

    @cached_property
    def dense(self) -> Array:
        """All of K."""
        return self.kernel.evaluate(self._left.dot(self._right))

    @cached_property
    def feature_variance(self) -> float:
        """The variance in the kernel's feature space, from a sample in which outliers weigh less."""
        m = len(self.X)
        indices = np.arange(0, m, 1 + m // VARIANCE_SAMPLE_SIZE)
        K = self.compute_submatrix(indices)
        weights = self.step_scales[indices] / self.step_scales[indices].sum()
        return float(weights.dot(K.diagonal() - K.dot(weights)))

    @cached_property
    def _cholesky(self) -> _PartialCholesky:
        return _PartialCholesky(self.diagonal, self.max_rank)

    def compute_low_rank_factor(
        self, tolerance: float, coarse_tolerance: float
    ) -> Generator[None, None, LowRankFactor | None]:
        """Return a factor whose residual is at most `tolerance`, or None if it needs too many rows.

        Once the rank is no longer cheap, `coarse_tolerance` is enough. The method is pivoted Cholesky:
        each row of G eliminates the example with the largest residual. Later calls extend the same G.
        """
        if self.step_scales.min() < MIN_STEP_SCALE:
            return None
        cholesky = self._cholesky
        cheap_rank = CHEAP_RANK_FACTOR * len(self.X) ** 0.5
        tolerance = max(tolerance, MIN_RELATIVE_TOLERANCE * self.diagonal.max())
        while True:
            if cholesky.rank >= cheap_rank:
                tolerance = max(tolerance, coarse_tolerance)
            pivot = int(cholesky.residual.argmax())
            if not cholesky.residual[pivot] > tolerance:
                residual = np.maximum(cholesky.residual, MIN_RELATIVE_RESIDUAL * self.diagonal)
                return LowRankFactor(cholesky.G[: cholesky.rank], residual)
            if not cholesky.is_extensible(self.clipped_diagonal):
                return None
            cholesky.append_row(pivot, self.compute_row(pivot))
            if cholesky.rank % ROWS_PER_YIELD == 0:
                yield None


class _PartialCholesky:
    """A pivoted Cholesky factorisation in progress: K ≈ G[:rank]ᵀ G[:rank]."""

    def __init__(self, diagonal: Array, max_kernel_rank: float) -> None:
        m = len(diagonal)
        self._is_known_to_fit = m <= MAX_TRIAL_RANK or max_kernel_rank <= min(MAX_KNOWN_RANK, m / 2)
        capacity = min(
            MAX_KNOWN_RANK if self._is_known_to_fit else MAX_TRIAL_RANK,
            max_kernel_rank + RANK_MARGIN,
            m,
            MAX_CACHE_BYTES // diagonal.nbytes,
        )
        self.G = np.empty((int(capacity), m))
        self.rank = 0
        self.residual = diagonal.copy()

    def is_extensible(self, clipped_diagonal: Array) -> bool:
        """Return False if G is full, or if the residual falls too slowly to converge before then."""
        capacity, m = self.G.shape
        if self.rank >= capacity:
            return False
        if self._is_known_to_fit or self.rank < capacity // 4:
            return True
        return bool(self.residual.dot(1 / clipped_diagonal) <= MAX_TRIAL_RESIDUAL * m)

    def append_row(self, pivot: int, kernel_row: Array) -> None:
        """Add the row of G that makes the residual of example `pivot` 0, given K[pivot]."""
        G = self.G[: self.rank]
        row = (kernel_row - G[:, pivot].dot(G)) / np.sqrt(self.residual[pivot])
        self.G[self.rank] = row
        self.rank += 1
        self.residual -= row**2
        self.residual[pivot] = 0
