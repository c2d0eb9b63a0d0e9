"""Collaborative filtering: Y ≈ XΘᵀ.

X (films, n) has a row of features per film, and Theta (users, n) a row of parameters per user.
Y (films, users) holds the ratings. R (films, users) is 1 where Y has a rating, and 0 elsewhere.
"""

from typing import Any

import numpy as np

from mlgui.base.arrays import Array

# With fewer ratings than features and λ = 0 the normal equation is singular, so λ has this lower bound.
MIN_PENALTY = 1e-9
MIN_RELATIVE_PENALTY = 1e-13  # times the diagonal of XᵀX


def compute_cost_and_gradients(
    X: Array, Theta: Array, Y: Array, R: Array, lam: float
) -> tuple[float, Array, Array]:
    """J = ½ Σ (θ⁽ʲ⁾ᵀx⁽ⁱ⁾ − y⁽ⁱʲ⁾)² over the cells with r(i, j) = 1, plus λ/2 (Σ x² + Σ θ²).

    Return J, ∂J/∂X (films, n) and ∂J/∂Θ (users, n).
    """
    E = (X @ Theta.T - Y) * R
    J = sum_squares(E) / 2 + lam / 2 * (sum_squares(X) + sum_squares(Theta))
    X_gradient = E @ Theta + lam * X
    Theta_gradient = E.T @ X + lam * Theta
    return J, X_gradient, Theta_gradient


def sum_squares(A: Array) -> float:
    """Σ a², in float64 even if A is float32: the convergence test depends on the last digits of J."""
    return float(np.square(A, dtype=float).sum())


def fit_user_parameters(X: Array, Y: Any, R: Any, penalties: Array) -> Array:
    """θ⁽ʲ⁾ = (XⱼᵀXⱼ + diag(penalties))⁻¹ Xⱼᵀy⁽ʲ⁾, where Xⱼ has the films that user j rated.

    Y and R are NumPy or SciPy sparse arrays, and Y is 0 where R is. `penalties` (n,) is λ for each
    feature. Return Theta (users, n). By symmetry, passing Theta, Yᵀ and Rᵀ returns X.
    """
    X = X.astype(float)
    film_count, n = X.shape
    outer_products = (X[:, :, None] * X[:, None, :]).reshape(film_count, n * n)  # x⁽ⁱ⁾x⁽ⁱ⁾ᵀ
    XtX = (R.T @ outer_products).reshape(-1, n, n)  # one for each user
    Xty = Y.T @ X
    k = np.arange(n)
    XtX[:, k, k] += np.maximum(penalties, MIN_PENALTY + MIN_RELATIVE_PENALTY * XtX[:, k, k])
    return np.asarray(np.linalg.solve(XtX, Xty[..., None])[..., 0])


def compute_film_means(films: Array, y: Array, film_count: int, shrinkage: float) -> Array:
    """μᵢ = the mean of film i's ratings and of `shrinkage` pseudo-ratings at the overall mean.

    `films` has the film index of each rating in `y`. A film with no ratings gets the overall mean.
    """
    overall_mean = y.mean()
    counts = np.bincount(films, minlength=film_count) + shrinkage
    deviation_sums = np.bincount(films, y - overall_mean, minlength=film_count)
    return np.asarray(overall_mean + deviation_sums / np.where(counts > 0, counts, 1))
