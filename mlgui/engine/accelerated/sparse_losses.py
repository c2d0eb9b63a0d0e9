"""The costs of logistic regression and of a linear SVM, for a SciPy sparse X without the column x₀."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.logistic_regression import compute_example_cost, sigmoid
from mlgui.engine.optimisation.objective import Objective

type Loss = Callable[[Array], tuple[float, Array]]  # scores z (m,) → the summed loss, and its gradient in z
SMOOTHING_WIDTH = 0.3  # the range of margins over which the hinge's corner is rounded


def compute_scores(X: Any, theta: Array) -> Array:
    """Return z = θ₀ + θ₁x₁ + … + θₙxₙ for each row x of X. The classifier predicts y = 1 where z ≥ 0."""
    return np.asarray(theta[0] + X @ theta[1:])


def make_regularised_objective(X: Any, loss: Loss, lam: float) -> Objective:
    """Return J(θ) = loss(z) + λ/2 Σ θⱼ² and its gradient, as a function of θ. θ₀ is not penalised."""
    X_transposed = X.T.tocsr()

    def evaluate_objective(theta: Array) -> tuple[float, Array]:
        total_loss, score_gradient = loss(compute_scores(X, theta))
        cost = total_loss + lam / 2 * theta[1:].dot(theta[1:])
        gradient = np.append(score_gradient.sum(), X_transposed @ score_gradient + lam * theta[1:])
        return cost, gradient

    return evaluate_objective


def make_cross_entropy_loss(y: Array) -> Loss:
    """Return the loss of logistic regression, for labels y in {0, 1}."""
    return lambda z: (float(compute_example_cost(z, y).sum()), sigmoid(z) - y)


def update_multipliers(z: Array, y: Array, multipliers: Array) -> Array:
    """Return the next estimate of each example's Lagrange multiplier α / C, in [0, 1]."""
    margins = (2 * y - 1) * z
    return np.asarray((multipliers + (1 - margins) / SMOOTHING_WIDTH).clip(0, 1))


def make_smoothed_hinge_loss(y: Array, multipliers: Array) -> Loss:
    """Return the augmented Lagrangian of Σ max(0, 1 − margin), for labels y in {0, 1}.

    It is differentiable, so L-BFGS can minimise it. Alternating that with `update_multipliers` converges
    to the minimum of the exact hinge loss: the method of multipliers.
    """
    signs = 2 * y - 1

    def evaluate_loss(z: Array) -> tuple[float, Array]:
        updated = update_multipliers(z, y, multipliers)
        proximal_term = SMOOTHING_WIDTH / 2 * ((updated - multipliers) ** 2).sum()
        return float(updated.dot(1 - signs * z) - proximal_term), -signs * updated

    return evaluate_loss
