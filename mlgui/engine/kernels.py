"""Kernels: the similarity K(x, l) between examples x and landmarks l.

Each kernel is a function (`evaluate`) of one quantity per pair, ‖x − l‖² or xᵀl. `factorise` writes that
quantity as a dot product, so that one matrix product gives it for every pair.
"""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from mlgui.base.arrays import Array, iterate_cache_sized_chunks

MIN_EXPONENT = -100.0  # e⁻¹⁰⁰ is negligible, and underflow makes exp several times slower
MIN_CHUNK_ROWS = 16


@dataclass(frozen=True)
class Gaussian:
    """K(x, l) = exp(−‖x − l‖² / (2σ²))"""

    sigma: float

    def evaluate(self, squared_distance: Array) -> Array:
        """Return K, given ‖x − l‖². The argument is overwritten, which saves allocating a large array."""
        exponent = np.divide(squared_distance, -2 * self.sigma**2, out=squared_distance)
        exponent.clip(MIN_EXPONENT, 0, out=exponent)
        return np.asarray(np.exp(exponent, out=exponent))

    def factorise(self, X: Array, centre: Array) -> tuple[Array, Array]:
        """Return rows a(x) and b(x) with a(x)ᵀb(l) = −2xᵀl + ‖x‖² + ‖l‖² = ‖x − l‖²."""
        X = X - centre  # avoids cancellation far from the origin
        squared_norms = np.einsum("ij,ij->i", X, X)
        ones = np.ones(len(X))
        return np.column_stack([-2 * X, squared_norms, ones]), np.column_stack([X, ones, squared_norms])


@dataclass(frozen=True)
class Polynomial:
    """K(x, l) = (xᵀl + c)^degree. The defaults give the linear kernel, xᵀl."""

    degree: int = 1
    c: float = 0.0

    def evaluate(self, dot_product: Array) -> Array:
        """Return K, given xᵀl."""
        return _raise_to_power(dot_product + self.c, self.degree)

    def factorise(self, X: Array, centre: Array) -> tuple[Array, Array]:
        """Return rows a(x) and b(x) with a(x)ᵀb(l) = xᵀl. That depends on the origin: `centre` is unused."""
        return X, X


type Kernel = Gaussian | Polynomial
LINEAR = Polynomial()


def _raise_to_power(base: Array, exponent: int) -> Array:
    """Return `base ** exponent` by repeated multiplication, which is much faster for negative bases."""
    power = base
    for _ in range(exponent - 1):
        power = power * base
    return power


def compute_similarity(kernel: Kernel, X: Array, L: Array) -> Array:
    """Return K(x, l) for every example in X (m, n) and landmark in L (k, n): (m, k)."""
    A, _ = kernel.factorise(X, centre=L[0])
    _, B = kernel.factorise(L, centre=L[0])
    return kernel.evaluate(A @ B.T)


def compute_weighted_sum(kernel: Kernel, X: Array, L: Array, weights: Array) -> Generator[None, None, Array]:
    """Return Σᵢ weightsᵢ K(x, lᵢ) for each row x of X: weights (..., k) → (..., m).

    X is processed in chunks, which bounds memory. The generator yields after each, to allow cancellation.
    """
    if kernel == LINEAR or not len(L):
        return np.asarray(weights @ L @ X.T)
    A, _ = kernel.factorise(L, centre=L[0])
    _, B = kernel.factorise(X, centre=L[0])
    sums = np.zeros((*weights.shape[:-1], len(X)))
    for rows in iterate_cache_sized_chunks(len(X), len(L), MIN_CHUNK_ROWS):
        sums[..., rows] = weights @ kernel.evaluate(A @ B[rows].T)
        yield None
    return sums
