"""The sum over examples in the gradient of linear and logistic regression."""

from mlgui.base.arrays import Array
from mlgui.engine.logistic_regression import sigmoid


def sum_gradients(X: Array, y: Array, theta: Array, logistic: bool = False) -> tuple[Array, Array]:
    """Return Σ (h(x) − y) x over the rows of `X`, (n + 1,), and each row's error h(x) − y, (m,)."""
    z = X.dot(theta)
    h = sigmoid(z) if logistic else z
    error = h - y
    return error.dot(X), error
