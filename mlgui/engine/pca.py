"""Principal component analysis: the eigenvectors of the covariance matrix Σ = XᵀX / m."""

from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array

RANK_TOLERANCE = 1e-14  # an eigenvalue at or below this fraction of the largest is rounding error
TIE_TOLERANCE = 1e-9  # between the magnitudes of a unit vector's entries


class PrincipalComponents(NamedTuple):
    """Unit vectors by descending variance. They are the rows of U here, and its columns in the course."""

    U: Array  # (min(m, n), n)
    variances: Array  # (min(m, n),) the eigenvalues of Σ

    @property
    def variance_retained(self) -> Array:
        """The fraction of the total variance in the first k components, for k = 1, 2, ..."""
        cumulative = self.variances.cumsum()
        return cumulative / cumulative[-1] if cumulative[-1] else np.ones(len(cumulative))

    def project(self, X: Array, k: int) -> Array:
        """z = U_reduceᵀ x for each row of X: (m, k)."""
        return np.asarray(X @ self.U[:k].T)

    def reconstruct(self, X: Array, k: int) -> Array:
        """x_approx = U_reduce z for each row of X: (m, n)."""
        return np.asarray(self.project(X, k) @ self.U[:k])


def compute_components(X: Array) -> PrincipalComponents:
    """Return the eigenvectors and eigenvalues of Σ = XᵀX / m, for mean-normalised X (m, n)."""
    m, n = X.shape
    if n <= m:
        Sigma = X.T @ X / m
        variances, U = compute_eigenvectors(Sigma)
    else:
        # XXᵀ / m is smaller than Σ and has the same non-zero eigenvalues λ. Then u = Xᵀv / √(mλ).
        variances, V = compute_eigenvectors(X @ X.T / m)
        norms = np.sqrt(m * np.where(variances > 0, variances, np.inf))
        U = V / norms[:, None] @ X
    return PrincipalComponents(normalise_signs(U), variances)


def compute_eigenvectors(A: Array) -> tuple[Array, Array]:
    """Return the eigenvalues of the symmetric matrix A in descending order, and its eigenvectors as rows."""
    eigenvalues, eigenvectors = np.linalg.eigh(A)
    eigenvalues[eigenvalues <= RANK_TOLERANCE * eigenvalues[-1]] = 0
    return eigenvalues[::-1], eigenvectors.T[::-1].copy()


def normalise_signs(U: Array) -> Array:
    """Make each row's largest entry (the first, in a tie) positive.

    An eigenvector's sign is arbitrary, so without this a plot could flip when the data changes slightly.
    """
    magnitudes: Array = np.abs(U)
    is_largest: Array = magnitudes >= magnitudes.max(axis=1, keepdims=True) - TIE_TOLERANCE
    columns: Array = is_largest.argmax(axis=1, keepdims=True)
    largest: Array = np.take_along_axis(U, columns, axis=1)
    signs: Array = np.copysign(1, largest)
    return np.asarray(U * signs)


def split_variance(X: Array, direction: Array) -> tuple[float, float]:
    """Return the variance along the unit vector `direction`, and the mean squared projection error.

    Their sum is the total variance, for any direction.
    """
    total_variance = float(np.mean(X**2)) * X.shape[1]
    projected_variance = float(np.mean((X @ direction) ** 2))
    return projected_variance, max(0.0, total_variance - projected_variance)
