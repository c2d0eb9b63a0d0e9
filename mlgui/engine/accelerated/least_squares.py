"""Least squares by QR factorisation, for many rows and for ill-conditioned features.

X has x₀ = 1 in column 0, as in `engine.linear_regression`.
"""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.linear_regression import LeastSquares, solve_ridge

# The Cholesky factor of AᵀA is the R of A = QR. It is twice as fast to compute on a tall A, but its
# rounding error grows with the square of A's condition number, so it is used within these bounds only.
CHOLESKY_MIN_ROWS_PER_COLUMN = 4
CHOLESKY_MIN_EIGENVALUE = 1e-3  # of AᵀA, scaled to a unit diagonal
CHOLESKY_MAX_NORM = 1e100  # of a column, and of its reciprocal: AᵀA must not overflow or underflow

MAX_CONDITION_NUMBER = 1e5  # of XᵀX + λL, for the normal equation to be accurate
CONSTANT_FEATURE_TOLERANCE = 1e-14  # a centred column's norm, relative to the column's mean
SINGULAR_VALUE_CUTOFF = 1e-13  # relative to the largest singular value


def reduce_by_qr(X: Array, y: Array) -> LeastSquares:
    """Return an objective of at most n + 2 rows with the same J and ∇J as X (m, n + 1) and y (m,).

    Both depend on the data only through [X y]ᵀ[X y], which equals RᵀR where [X y] = QR.
    """
    is_tall = len(X) > CHOLESKY_MIN_ROWS_PER_COLUMN * X.shape[1]
    R = _factorise_by_cholesky(X, y) if is_tall else None
    if R is None:
        R = np.asarray(np.linalg.qr(np.column_stack([X, y]), mode="r"))
    return LeastSquares(np.ascontiguousarray(R[:, :-1]), R[:, -1].copy(), len(X))


def _factorise_by_cholesky(X: Array, y: Array) -> Array | None:
    """Return the triangular R with RᵀR = [X y]ᵀ[X y], or None if it would be inaccurate."""
    correlations = (y @ X)[:, None]
    gram = np.block([[X.T @ X, correlations], [correlations.T, y @ y]])
    norms = np.sqrt(gram.diagonal())
    if not 1 / CHOLESKY_MAX_NORM < norms.min() <= norms.max() < CHOLESKY_MAX_NORM:
        return None
    if np.linalg.eigvalsh(gram / norms / norms[:, None])[0] <= CHOLESKY_MIN_EIGENVALUE:
        return None
    return np.linalg.cholesky(gram).T


def get_minimum_norm_solution(theta: Array, null_space: Array) -> Array:
    """Return `theta` less its projection on the rows of `null_space`: the pseudo-inverse's solution."""
    if not len(null_space):
        return theta
    Q = np.linalg.qr(null_space.T)[0]
    return np.asarray(theta - Q @ (Q.T @ theta))


def solve_ridge_stably(X: Array, Y: Array, lam: float) -> Array:
    """Return θ (..., n + 1, k) of regularised linear regression for X (..., m, n + 1) and Y (..., m, k).

    It uses `solve_ridge` if that is accurate for every training set, and `solve_ridge_by_qr` otherwise.
    """
    if _is_well_conditioned(X, lam):
        return solve_ridge(X, Y, lam)
    return solve_ridge_by_qr(X, Y, lam)


def _is_well_conditioned(X: Array, lam: float) -> bool:
    """Return whether λ, alone or added to the eigenvalues of XᵀX, is large relative to XᵀX."""
    min_eigenvalue = np.vecdot(X, X, axis=-2).max() / MAX_CONDITION_NUMBER
    return bool(lam > min_eigenvalue or lam + np.linalg.eigvalsh(X.mT @ X).min() > min_eigenvalue)


def solve_ridge_by_qr(X: Array, Y: Array, lam: float) -> Array:
    """Return the θ of `solve_ridge` without forming XᵀX. Shapes are as in `solve_ridge_stably`.

    Centring the features and targets eliminates θ₀. The penalty is n more rows, each with √λ for one
    feature and 0 for the targets. If several θ are optimal, the result has the minimum norm after
    scaling each centred feature to norm 1, and a constant feature has θⱼ = 0.
    """
    n = X.shape[-1] - 1
    rows = np.concatenate([X[..., 1:], Y], axis=-1)
    means = rows.mean(axis=-2, keepdims=True)
    feature_means = means[..., :n]
    target_means = means[..., n:]
    penalty = np.sqrt(lam) * np.eye(n, rows.shape[-1])
    penalty = np.broadcast_to(penalty, (*rows.shape[:-2], *penalty.shape))
    R = np.asarray(np.linalg.qr(np.concatenate([rows - means, penalty], axis=-2), mode="r"))
    norms = np.linalg.norm(R[..., :n], axis=-2, keepdims=True)
    norms[norms <= CONSTANT_FEATURE_TOLERANCE * np.abs(feature_means)] = np.inf
    weights = np.linalg.pinv(R[..., :n] / norms, SINGULAR_VALUE_CUTOFF) @ R[..., n:] / norms.mT
    return np.concatenate([target_means - feature_means @ weights, weights], axis=-2)


def solve_by_qr(X: Array, y: Array, columns: list[int]) -> tuple[Array, Array]:
    """Return a θ that minimises J using only `columns` of X, and rows that span the null space of X.

    `columns` must be linearly independent and span the other columns.
    """
    dependent = np.setdiff1d(np.arange(X.shape[1]), columns)
    Q, R = np.linalg.qr(X[:, columns])
    theta = np.zeros(X.shape[1])
    theta[columns] = np.linalg.solve(R, Q.T @ y)
    null_space = np.zeros((len(dependent), X.shape[1]))
    projections: Array = Q.T @ X[:, dependent]
    coefficients: Array = np.linalg.solve(R, projections)
    null_space[:, columns] = coefficients.T
    null_space[np.arange(len(dependent)), dependent] = -1
    return theta, null_space
