"""Stochastic and mini-batch gradient descent for linear and logistic regression."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.logistic_regression import compute_example_cost
from mlgui.engine.optimisation.gradient_sum import sum_gradients
from mlgui.engine.optimisation.update_rules import OptimiserState, iterate_minibatch_updates


def run_sgd(X: Array, y: Array, theta: Array, alphas: Array, logistic: bool) -> tuple[Array, Array]:
    """Apply θ := θ − (α / b) Σ (h(x) − y) x once for each α in `alphas`, on the next b rows each time.

    The batch size is b = m / len(`alphas`), an integer; b = 1 is stochastic gradient descent. Return θ after
    each update, (len(`alphas`), n + 1), and each example's cost just before its update, (m,).
    """
    b = len(y) // len(alphas)
    X_batches = X.reshape(len(alphas), b, -1)
    y_batches = y.reshape(len(alphas), b)

    def sum_batch_gradients(theta: Array, batch: tuple[Array, Array]) -> Array:
        X_batch, y_batch = batch
        gradient_sum, _ = sum_gradients(X_batch, y_batch, theta, logistic)
        return gradient_sum

    states = iterate_minibatch_updates(
        sum_batch_gradients,
        OptimiserState(theta),
        batches=zip(X_batches, y_batches, strict=True),
        alphas=(alphas / b).tolist(),
        update_rule=OptimiserState.apply_gradient_descent,
    )
    thetas = np.array([theta, *(state.theta for state in states)])
    z = np.matvec(X_batches, thetas[:-1]).ravel()
    costs = compute_example_cost(z, y) if logistic else (z - y) ** 2 / 2
    return thetas[1:], costs
