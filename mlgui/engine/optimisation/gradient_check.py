"""Gradient checking: a gradient by central differences, to compare with the analytic one."""

from collections.abc import Callable

import numpy as np

from mlgui.base.arrays import Array


def compute_numerical_gradient(cost: Callable[[Array], float], theta: Array, epsilon: float = 1e-4) -> Array:
    """Return (J(θ + ε eⱼ) − J(θ − ε eⱼ)) / 2ε for each j, where J is `cost` and eⱼ is a unit vector."""
    gradient = np.empty(len(theta))
    for j in range(len(theta)):
        offset = np.zeros(len(theta))
        offset[j] = epsilon
        gradient[j] = (cost(theta + offset) - cost(theta - offset)) / (2 * epsilon)
    return gradient


def compute_relative_difference(a: Array, b: Array) -> float:
    """Return ‖a − b‖ / ‖a + b‖, or ‖a − b‖ if a + b is zero."""
    return float(np.linalg.norm(a - b) / (np.linalg.norm(a + b) or 1))
