"""A cost function known only through J(θ) and ∇J(θ), with estimates of its curvature."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.optimisation.objective import Iterate, Objective, evaluate_objective

DIFFERENCE_STEP = 1e-5  # of the finite differences of ∇J, as a fraction of the scale of θ
POWER_ITERATION_COUNT = 12
DEFAULT_RELATIVE_TOLERANCE = 1e-12  # of |J| at the start
# These solvers move each θⱼ by about α, so their default α is a fraction of the scale of θ.
ADAPTIVE_ALPHA_FRACTIONS = {"rmsprop": 0.01, "adam": 0.05}
MOMENTUM_ALPHA_FACTOR = 0.5  # relative to the default α of gradient descent


def round_to_one_digit(value: float) -> float:
    """Round `value` to one significant digit, so that a suggested setting is easy to type."""
    return float(f"{value:.1g}")


def compute_parameter_scale(theta: Array) -> float:
    """Return max(1, max |θⱼ|), by which perturbations of `theta` are scaled."""
    return max(1.0, float(np.abs(theta).max()))


@dataclass(frozen=True, eq=False)
class CostFunction:
    """An objective and the θ at which every solver starts."""

    objective: Objective
    theta0: Array  # (n,)
    high_curvature_points: tuple[Array, ...] = ()  # the default α must be stable here as well as at `theta0`

    @cached_property
    def initial_iterate(self) -> Iterate:
        return evaluate_objective(self.objective, self.theta0)

    @property
    def parameter_scale(self) -> float:
        return compute_parameter_scale(self.theta0)

    @cached_property
    def max_curvature(self) -> float:
        """The largest |eigenvalue| of the Hessian at `theta0` and at `high_curvature_points`."""
        return max(map(self._estimate_max_curvature, (self.theta0, *self.high_curvature_points)))

    @property
    def default_tolerance(self) -> float:
        """`DEFAULT_RELATIVE_TOLERANCE` × |J(`theta0`)| to one significant digit; 0 if J is not finite."""
        initial_cost = self.initial_iterate.cost
        if not np.isfinite(initial_cost):
            return 0.0
        return round_to_one_digit(DEFAULT_RELATIVE_TOLERANCE * abs(initial_cost))

    def get_tolerance(self, tolerance: float | None) -> float:
        """Return the `tolerance` setting, or `default_tolerance` if it is unset."""
        return self.default_tolerance if tolerance is None else tolerance

    def get_default_alpha(self, solver: str) -> float:
        """Return an α for `solver`, to one significant digit. It is 1 / `max_curvature` for plain descent."""
        if solver in ADAPTIVE_ALPHA_FRACTIONS:
            return round_to_one_digit(ADAPTIVE_ALPHA_FRACTIONS[solver] * self.parameter_scale)
        factor = MOMENTUM_ALPHA_FACTOR if solver == "momentum" else 1.0
        return round_to_one_digit(factor / self.max_curvature)

    def estimate_hessian(self, theta: Array) -> Array:
        """Return the Hessian at `theta` as one block, (1, n, n), from central differences of ∇J.

        Its eigenvalues are replaced by their absolute values, so that Newton's step is a descent direction.
        """
        epsilon = DIFFERENCE_STEP * compute_parameter_scale(theta)
        differences = [
            self.objective(theta + offset)[1] - self.objective(theta - offset)[1]
            for offset in epsilon * np.eye(len(theta))
        ]
        H: Array = np.array(differences) / (2 * epsilon)
        symmetric: Array = np.nan_to_num(H + H.T, posinf=0, neginf=0) / 2
        eigenvalues, eigenvectors = np.linalg.eigh(symmetric)
        positive: Array = eigenvectors * np.abs(eigenvalues) @ eigenvectors.T
        return positive[None]

    def _estimate_max_curvature(self, theta: Array) -> float:
        """Apply power iteration to finite differences of ∇J. Return 1 if they are 0 or not finite."""
        epsilon = DIFFERENCE_STEP * self.parameter_scale
        gradient = self.objective(theta)[1]
        direction: Array = np.random.default_rng(0).normal(size=len(theta))
        curvature = 1.0
        for _ in range(POWER_ITERATION_COUNT):
            direction = direction / np.linalg.norm(direction)
            direction = (self.objective(theta + epsilon * direction)[1] - gradient) / epsilon
            curvature = float(np.linalg.norm(direction))
            if not 0 < curvature < np.inf:
                return 1.0
        return curvature
