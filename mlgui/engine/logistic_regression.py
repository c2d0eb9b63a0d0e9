"""Logistic regression: h(x) = g(θᵀx), for K binary classifiers at once."""

from dataclasses import dataclass

import numpy as np

from mlgui.base.arrays import Array


def sigmoid(z: Array) -> Array:
    """Return g(z) = 1 / (1 + e⁻ᶻ)."""
    if np.result_type(z) != np.float32:
        with np.errstate(over="ignore"):  # where e⁻ᶻ overflows to infinity, the result is 0, as it should be
            return np.asarray(1 / (1 + np.exp(-z)))
    # The same function. Long training in float32 amplifies rounding, and saved runs depend on this form's.
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * z))


def log_softmax(z: Array) -> Array:
    """Return log(eᶻ / Σ eᶻ) along the last axis: the log-probabilities of mutually exclusive classes."""
    z = z - z.max(axis=-1, keepdims=True)  # prevents overflow and does not change the result
    return np.asarray(z - np.log(np.exp(z).sum(axis=-1, keepdims=True)))


def compute_example_cost(z: Array, y: Array | float) -> Array:
    """Return −y log h − (1 − y) log(1 − h) for each example, where h = g(z).

    The logarithms are computed from z, because h rounds to 0 or 1 where |z| is large.
    """
    log_denominator = np.log1p(np.exp(-np.abs(z)))
    log_h = np.minimum(z, 0) - log_denominator
    log_one_minus_h = np.minimum(-z, 0) - log_denominator
    return np.asarray(-(y * log_h) - (1 - y) * log_one_minus_h)


@dataclass(frozen=True, eq=False)
class CrossEntropy:
    """The regularised cost of logistic regression, summed over K classifiers, as a function of θ.

    θ is unrolled from a matrix Θ (K, n + 1) with a row for each classifier. `.mT` is the transpose.
    With one more leading axis on X and Y, J is also summed over several training sets.
    """

    X: Array  # (m, n + 1), with x₀ = 1
    Y: Array  # (K, m), 0 or 1
    lam: float

    def __call__(self, theta: Array) -> tuple[float, Array]:
        """Return J(θ) = Σ cost / m + λ/2m Σ θⱼ², and ∂J/∂θⱼ = Σ (h(x) − y) xⱼ / m + λ/m θⱼ."""
        m = self.Y.shape[-1]
        z = self.compute_scores(theta)
        h = sigmoid(z)
        Theta = self.reshape_theta(theta).copy()
        Theta[..., 0] = 0  # θ₀ is not regularised
        J = compute_example_cost(z, self.Y).sum() / m + self.lam / (2 * m) * (Theta**2).sum()
        gradient = (h - self.Y) @ self.X / m + self.lam / m * Theta
        return float(J), gradient.ravel()

    def reshape_theta(self, theta: Array) -> Array:
        """Return Θ (K, n + 1)."""
        return theta.reshape(*self.Y.shape[:-1], -1)

    def compute_scores(self, theta: Array) -> Array:
        """Return z = θᵀx for each classifier and example: (K, m)."""
        return np.asarray(self.reshape_theta(theta) @ self.X.mT)

    def hessian(self, theta: Array) -> Array:
        """Return H = (Xᵀ diag(h(1 − h)) X + λL) / m for each classifier: (K, n + 1, n + 1).

        L is the identity matrix with L₀₀ = 0.
        """
        m, parameter_count = self.X.shape[-2:]
        z = self.compute_scores(theta)
        derivative = sigmoid(z) * sigmoid(-z)  # g(−z) = 1 − h, without cancellation
        L = np.eye(parameter_count)
        L[0, 0] = 0
        H = np.empty((*self.Y.shape[:-1], *L.shape))
        for k in range(self.Y.shape[-2]):
            A = self.X.mT * np.sqrt(derivative[..., k, None, :])  # BLAS computes A Aᵀ in half the operations
            H[..., k, :, :] = (A @ A.mT + self.lam * L) / m
        return H.reshape(-1, *L.shape)
