"""Feature scaling: x ↦ (x − shift) / scale, fitted on training rows."""

from dataclasses import dataclass

import numpy as np

from mlgui.base.arrays import Array, find_nonconstant_columns

# NumPy reduces the columns of a narrow matrix several times faster in column-major order.
MAX_COLUMN_MAJOR_WIDTH = 31


@dataclass(frozen=True, eq=False)
class Scaler:
    """The parameters of a scaling. Its methods take X (..., n), or θ (..., n + 1) with θ₀ first."""

    shift: Array  # (n,)
    scale: Array  # (n,)

    def scale_features(self, X: Array) -> Array:
        """Return (X − shift) / scale."""
        return np.asarray((X - self.shift) / self.scale)

    def unscale_features(self, X: Array) -> Array:
        """Return scaled features in their original units."""
        return np.asarray(X * self.scale + self.shift)

    def build_design_matrix(self, X: Array) -> Array:
        """Return the scaled features with x₀ = 1 in column 0: (m, n) → (m, n + 1), column-major."""
        design_matrix = np.ones((len(X), X.shape[1] + 1), order="F")
        features = design_matrix[:, 1:]  # a view, so that a large X is not copied twice
        np.subtract(X, self.shift, out=features)
        features /= self.scale
        return design_matrix

    def to_data_units(self, theta: Array) -> Array:
        """Return the θ that gives the same hypothesis on unscaled features as `theta` on scaled ones."""
        weights = theta[..., 1:] / self.scale
        intercept = theta[..., :1] - (weights @ self.shift)[..., None]
        return np.concatenate([intercept, weights], axis=-1)

    def from_data_units(self, theta: Array) -> Array:
        """Return the θ that gives the same hypothesis on scaled features as `theta` on unscaled ones."""
        weights = theta[..., 1:]
        intercept = theta[..., :1] + (weights @ self.shift)[..., None]
        return np.concatenate([intercept, weights * self.scale], axis=-1)


def compute_means(X: Array) -> Array:
    """Return the mean μ of each column. That of a constant column is exact, so that x − μ is exactly 0."""
    means: Array = X.mean(axis=0)
    first_row: Array = X[0]
    return np.where(find_nonconstant_columns(X), means, first_row)


def fit_scaler(X: Array, method: str) -> Scaler:
    """Return the scaler for X (m, n). Where a divisor would be 0, it is 1.

    `method` is one of:
        none      x
        max       x / max |x|
        minmax    (x − min) / (max − min)
        mean      (x − μ) / (max − min)
        standard  (x − μ) / s, where s is the sample standard deviation
    """
    m, n = X.shape
    if method == "none":
        return Scaler(np.zeros(n), np.ones(n))
    if n <= MAX_COLUMN_MAJOR_WIDTH:
        X = np.asfortranarray(X)
    if method == "max":
        shift = np.zeros(n)
        scale = np.abs(X).max(axis=0)
    elif method == "minmax":
        shift = X.min(axis=0)
        scale = np.ptp(X, axis=0)
    elif method == "mean":
        shift = compute_means(X)
        scale = np.ptp(X, axis=0)
    else:
        shift = compute_means(X)
        scale = np.sqrt(((X - shift) ** 2).sum(axis=0, dtype=float) / max(m - 1, 1))
    return Scaler(shift, np.where(scale > 0, scale, 1.0))
