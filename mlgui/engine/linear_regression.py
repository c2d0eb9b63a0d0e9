"""Linear regression. X is (m, n + 1) with x₀ = 1 in column 0, y is (m,), and θ is (n + 1,)."""

from dataclasses import dataclass

import numpy as np

from mlgui.base.arrays import Array


def prepend_ones(features: Array) -> Array:
    """Return the design matrix X, with x₀ = 1 before the `features`: (..., m, n) → (..., m, n + 1)."""
    *stack_shape, m, n = features.shape
    X = np.ones((*stack_shape, n + 1, m)).mT  # contiguous columns make the fits faster
    X[..., 1:] = features
    return X


def compute_hypothesis(X: Array, theta: Array) -> Array:
    """Return h(x) = θᵀx for each row x of X."""
    h: Array = X @ theta
    return h


def compute_hypothesis_by_loop(theta: list[float], x: list[float]) -> float:
    """Return h(x) = Σ θⱼxⱼ for one example, without vectorisation."""
    h = 0.0
    for j in range(len(x)):
        h += theta[j] * x[j]
    return h


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """The squared-error cost of linear regression, as a function of θ."""

    X: Array
    y: Array
    m: int  # the number of examples; more than len(X) if a QR reduction has replaced the rows

    def __call__(self, theta: Array) -> tuple[float, Array]:
        """Return J(θ) = Σ (h(x) − y)² / 2m, and the gradient ∂J/∂θⱼ = Σ (h(x) − y) xⱼ / m."""
        error = compute_hypothesis(self.X, theta) - self.y
        J = error @ error / (2 * self.m)
        gradient = self.X.T @ error / self.m
        return float(J), gradient

    def evaluate_with_x0_bug(self, theta: Array) -> tuple[float, Array]:
        """Return J(θ) and a gradient with a common bug: every ∂J/∂θⱼ uses x₀ in place of xⱼ."""
        J, gradient = self(theta)
        return J, np.full_like(gradient, gradient[0])

    def compute_curvatures(self) -> Array:
        """Return the eigenvalues of the Hessian XᵀX / m, largest first."""
        return np.asarray(np.linalg.svdvals(self.X) ** 2 / self.m)


def solve_normal_equation(X: Array, y: Array) -> Array:
    """Return θ = pinv(XᵀX) Xᵀy, which minimises J(θ).

    Forming XᵀX squares the condition number of X, so fits to users' data use a QR factorisation.
    """
    theta: Array = np.linalg.pinv(X.T @ X, hermitian=True) @ (X.T @ y)
    return theta


def solve_ridge(X: Array, y: Array, lam: float) -> Array:
    """Return θ = (XᵀX + λL)⁻¹ Xᵀy, which minimises J(θ) = (Σ (h(x) − y)² + λ Σ θⱼ²) / 2m.

    L is the identity matrix with L₀₀ = 0, because θ₀ is not regularised.
    `.mT` is the transpose; unlike `.T`, it also works on a stack of training sets.
    """
    L = np.eye(X.shape[-1])
    L[0, 0] = 0
    return np.linalg.solve(X.mT @ X + lam * L, X.mT @ y)
