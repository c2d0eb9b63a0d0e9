"""Muon (Jordan and others, 2024): momentum, with each hidden matrix's update made nearly orthogonal."""

from collections.abc import Sequence

import numpy as np

from mlgui.base.arrays import Array

NEWTON_SCHULZ_STEP_COUNT = 4
FIRST_MOMENT_RATE = 0.1  # 1 − β₁
SECOND_MOMENT_RATE = 0.01  # 1 − β₂
WEIGHT_DECAY = 0.02
ADAM_RATE_FACTOR = 0.15  # Adam's learning rate, relative to Muon's


def orthogonalise_matrix(G: Array) -> Array:
    """Return `G` with every singular value moved towards 1 by quintic Newton–Schulz steps."""
    X = G / (np.linalg.norm(G) + 1e-12)
    for _ in range(NEWTON_SCHULZ_STEP_COUNT):
        A = X.T @ X
        X = 3.4445 * X + X @ (2.0315 * A @ A - 4.775 * A)
    return X


class Muon:
    """Updates `weights`, a matrix and a bias per layer, in place. Biases and the last matrix use Adam."""

    def __init__(self, weights: Sequence[Array]) -> None:
        self._weights = weights
        self._step_count = 0
        self._first_moments = [np.zeros_like(array) for array in weights]
        self._second_moments = [np.zeros_like(array) for array in weights]

    def update_weights(self, gradients: Sequence[Array], learning_rate: float) -> None:
        self._step_count += 1
        output_matrix = self._weights[-2]
        for array, gradient, first_moment, second_moment in zip(
            self._weights, gradients, self._first_moments, self._second_moments, strict=True
        ):
            first_moment += FIRST_MOMENT_RATE * (gradient - first_moment)
            if array.ndim == 2 and array is not output_matrix:
                nesterov_moment = (1 - FIRST_MOMENT_RATE) * first_moment + FIRST_MOMENT_RATE * gradient
                array *= 1 - WEIGHT_DECAY * learning_rate
                array -= learning_rate * orthogonalise_matrix(nesterov_moment)
            else:
                second_moment += SECOND_MOMENT_RATE * (gradient * gradient - second_moment)
                bias_correction = 1 - (1 - SECOND_MOMENT_RATE) ** self._step_count
                root_mean_square = np.sqrt(second_moment / bias_correction)
                array -= ADAM_RATE_FACTOR * learning_rate * first_moment / (root_mean_square + 1e-9)
