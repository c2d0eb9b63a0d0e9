"""An SVM's scores on a grid over two features, without evaluating the kernel at every grid point.

Both kernels separate into factors of one axis each, which reduces the sum to small matrix products.
"""

import math

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.features.polynomial import evaluate_on_grid
from mlgui.engine.kernels import Gaussian, Kernel, Polynomial


def compute_weighted_sum_on_grid(
    kernel: Kernel, L: Array, weights: Array, u: Array, v: Array, fixed_features: Array
) -> Array:
    """Return Σᵢ weightsᵢ K(x, lᵢ) for x = (u, v, *fixed_features): (len(v), len(u)). L is (k, n), n ≥ 2."""
    if isinstance(kernel, Gaussian):
        # The exponential of a sum of squares is the product of their exponentials.
        u_factors = kernel.evaluate((L[:, :1] - u) ** 2)
        v_factors = kernel.evaluate((v[:, None] - L[:, 1]) ** 2)
        fixed_factors = kernel.evaluate(((L[:, 2:] - fixed_features) ** 2).sum(axis=1))
        return np.asarray((v_factors * (weights * fixed_factors)) @ u_factors)
    return evaluate_on_grid(_expand_polynomial(kernel, L, weights, fixed_features), u, v)


def _expand_polynomial(kernel: Polynomial, L: Array, weights: Array, fixed_features: Array) -> Array:
    """Return the weighted sum's coefficient of uⁱvʲ at [i, j], by the multinomial theorem."""
    degree = kernel.degree
    constants = L[:, 2:] @ fixed_features + kernel.c
    u_powers, v_powers, constant_powers = (
        np.vander(column, degree + 1, increasing=True).T for column in (L[:, 0], L[:, 1], constants)
    )
    coefficients = np.zeros((degree + 1, degree + 1))
    for i in range(degree + 1):
        for j in range(degree + 1 - i):
            multinomial = math.comb(degree, i) * math.comb(degree - i, j)
            terms = u_powers[i] * v_powers[j] * constant_powers[degree - i - j]
            coefficients[i, j] = multinomial * weights @ terms
    return coefficients
