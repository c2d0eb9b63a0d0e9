"""Detection of linearly dependent features, which make XᵀX singular."""

import numpy as np

from mlgui.base.arrays import Array


def find_independent_columns(X: Array, tolerance: float = 1e-9) -> list[int]:
    """Return the indices of the columns of X that are linearly independent of the columns before them.

    A column is independent if its Gram–Schmidt residual has more than `tolerance` times its norm.
    """
    basis = np.empty((min(X.shape), len(X)))
    indices: list[int] = []
    for j, column in enumerate(X.T):
        Q = basis[: len(indices)]
        residual = column
        for _ in range(2):  # the second projection removes the rounding error of the first
            residual = residual - (Q @ residual) @ Q
        residual_norm = np.linalg.norm(residual)
        if len(indices) < len(basis) and residual_norm > tolerance * np.linalg.norm(column):
            basis[len(indices)] = residual / residual_norm
            indices.append(j)
    return indices


def find_redundant_features(X: Array) -> list[int]:
    """Return the features that are almost linear combinations of earlier columns of X (m, n + 1).

    Feature 0 is column 1. The tolerance is loose enough to detect a column that was converted to
    other units and then rounded.
    """
    independent = set(find_independent_columns(X, tolerance=1e-4))
    return [j - 1 for j in range(1, X.shape[1]) if j not in independent]
