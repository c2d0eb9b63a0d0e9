"""Logistic regression and a linear SVM, fitted by L-BFGS to a SciPy sparse X (m, n) and y in {0, 1}."""

from typing import Any

import numpy as np

from mlgui.base.arrays import Array
from mlgui.contract.termination import run_to_convergence
from mlgui.engine.accelerated import sparse_losses
from mlgui.engine.optimisation.lbfgs import iterate_lbfgs
from mlgui.engine.optimisation.objective import evaluate_objective

TOLERANCE_PER_EXAMPLE = 1e-8  # J is a sum over the examples, not a mean
MAX_LOGISTIC_ITERATIONS = 300
SVM_ROUND_COUNT = 12
MAX_SVM_ITERATIONS_PER_ROUND = 40


def _minimise_loss(X: Any, loss: sparse_losses.Loss, lam: float, theta: Array, max_iterations: int) -> Array:
    objective = sparse_losses.make_regularised_objective(X, loss, lam)
    initial = evaluate_objective(objective, theta)
    tolerance = TOLERANCE_PER_EXAMPLE * X.shape[0]
    return run_to_convergence(initial, iterate_lbfgs(objective, initial), tolerance, max_iterations).theta


def fit_sparse_logistic(X: Any, y: Array, lam: float) -> Array:
    """Return the θ (n + 1,) that minimises the summed cross-entropy + λ/2 Σ θⱼ²."""
    loss = sparse_losses.make_cross_entropy_loss(y)
    return _minimise_loss(X, loss, lam, np.zeros(X.shape[1] + 1), MAX_LOGISTIC_ITERATIONS)


def fit_sparse_svm(X: Any, y: Array, lam: float) -> Array:
    """Return the θ (n + 1,) that minimises the summed hinge loss + λ/2 Σ θⱼ², where λ = 1 / C.

    It uses the method of multipliers, because the hinge loss is not differentiable.
    """
    theta: Array = np.zeros(X.shape[1] + 1)
    multipliers: Array = np.zeros(len(y))
    for _ in range(SVM_ROUND_COUNT):
        loss = sparse_losses.make_smoothed_hinge_loss(y, multipliers)
        theta = _minimise_loss(X, loss, lam, theta, MAX_SVM_ITERATIONS_PER_ROUND)
        multipliers = sparse_losses.update_multipliers(sparse_losses.compute_scores(X, theta), y, multipliers)
    return theta
