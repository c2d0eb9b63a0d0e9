"""The support vector machine: minimise C Σ hinge(y f(x)) + ½‖θ‖², with y = ±1 and b unpenalised.

It is solved through its dual: maximise Σα − ½ βᵀKβ, where β = αy, 0 ≤ α ≤ C and Σβ = 0.
Then f(x) = Σ βᵢ K(xᵢ, x) + b, and the support vectors are the examples with αᵢ > 0.
A βᵢ is called free if it lies strictly between its bounds.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.kernels import Kernel, compute_weighted_sum

MIN_RELATIVE_CURVATURE = 1e-12  # keeps SMO's step finite for duplicate examples, whose curvature is 0


class KernelRows(Protocol):
    """The parts of the (m, m) kernel matrix K that SMO reads."""

    diagonal: Array  # (m,) K(x, x)
    clipped_diagonal: Array  # (m,) the diagonal, raised to a positive minimum

    def get_row(self, i: int) -> Array: ...


class DualState(NamedTuple):
    """A feasible point of the dual problem, with what a solver needs to resume from it."""

    beta: Array  # (m,) αy
    gradient: Array  # (m,) y − Kβ
    b: float
    violation: float  # the largest violation of the KKT conditions; libsvm stops below 0.001
    objective: float
    round_count: int = 0
    trust_radius: float = 0.0  # the hybrid solver's step size for β; 0 before its first round
    allows_low_rank: bool = True  # the hybrid solver may still approximate K by a low-rank factor
    last_pair: tuple[int, ...] = ()  # indices of the two examples that the last SMO step changed


def hinge(margin: Array) -> Array:
    """Return each example's cost, given its margin y f(x): cost₁(z) = hinge(z), and cost₀(z) = hinge(−z)."""
    return np.asarray(np.maximum(0, 1 - margin))


def compute_bounds(y: Array, C: float) -> tuple[Array, Array]:
    """Return the lower and upper bounds of β: [0, C] where y = 1, and [−C, 0] where y = −1."""
    return np.minimum(C * y, 0), np.maximum(C * y, 0)


def evaluate_dual_state(beta: Array, gradient: Array, y: Array, C: float) -> DualState:
    """Return the state at `beta`, with its intercept, KKT violation and objective.

    At the optimum, no β that can increase has a larger gradient than one that can decrease, and b lies
    between the two groups.
    """
    lower, upper = compute_bounds(y, C)
    can_increase = beta < upper
    can_decrease = beta > lower
    max_gradient = gradient[can_increase].max()
    min_gradient = gradient[can_decrease].min()
    free_gradients = gradient[can_increase & can_decrease]
    free_count = len(free_gradients)
    b = free_gradients.sum() / free_count if free_count else (max_gradient + min_gradient) / 2
    violation = float(max_gradient - min_gradient)
    return DualState(beta, gradient, float(b), violation, _compute_objective(beta, gradient, y))


def _compute_objective(beta: Array, gradient: Array, y: Array) -> float:
    """Return Σα − ½ βᵀKβ, given gradient = y − Kβ."""
    return float(beta.dot(y + gradient)) / 2


def create_initial_state(y: Array, C: float) -> DualState:
    """Return the state at β = 0."""
    return evaluate_dual_state(np.zeros(len(y)), y, y, C)


def warm_start(kernel: Kernel, X: Array, y: Array, C: float, beta: Array) -> Generator[None, None, DualState]:
    """Return the state at `beta`, scaled down if it exceeds C, with the gradient recomputed from `kernel`."""
    beta = (beta * (C / max(C, np.abs(beta).max()))).clip(-C, C)
    is_support = beta != 0
    scores = yield from compute_weighted_sum(kernel, X, X[is_support], beta[is_support])
    return evaluate_dual_state(beta, y - scores, y, C)


def warm_start_for_larger_c(state: DualState, y: Array, previous_C: float, C: float) -> DualState:
    """Return the solution for `previous_C`, scaled by C / previous_C if that raises the objective."""
    ratio = C / previous_C
    beta = np.where(np.abs(state.beta) == previous_C, C * y, (ratio * state.beta).clip(-C, C))
    gradient = y - ratio * (y - state.gradient)
    if _compute_objective(beta, gradient, y) > state.objective:
        return evaluate_dual_state(beta, gradient, y, C)
    return evaluate_dual_state(state.beta, state.gradient, y, C)


def iterate_smo(
    K: KernelRows, y: Array, C: float, state: DualState, tolerance: float, step_count: int
) -> Iterator[DualState]:
    """Sequential minimal optimisation. Yield the state after every `step_count` steps.

    A step adds δ to βᵢ and subtracts it from βⱼ, so Σβ stays 0. With g = y − Kβ, the best δ is
    (gᵢ − gⱼ) / (Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ). i has the largest gradient, and j raises the objective most with it.
    """
    beta = state.beta.copy()
    gradient = state.gradient.copy()
    last_pair = state.last_pair
    lower, upper = compute_bounds(y, C)
    # Adding a mask excludes from argmax the examples whose β is already at that bound.
    upper_mask = np.where(beta < upper, 0, -np.inf)
    lower_mask = np.where(beta > lower, 0, -np.inf)
    half_diagonal = K.diagonal / 2 + MIN_RELATIVE_CURVATURE * K.clipped_diagonal
    while True:
        for _ in range(step_count):
            i = int((gradient + upper_mask).argmax())
            violations = gradient[i] - gradient + lower_mask
            if violations[violations.argmax()] < tolerance:
                break
            K_i = K.get_row(i)
            half_curvatures = half_diagonal - K_i + half_diagonal[i]
            j = int((violations / np.sqrt(half_curvatures)).argmax())

            max_increase = upper[i] - beta[i]
            max_decrease = beta[j] - lower[j]
            delta = min(violations[j] / (2 * half_curvatures[j]), max_increase, max_decrease)
            beta[i] = upper[i] if delta == max_increase else beta[i] + delta
            beta[j] = lower[j] if delta == max_decrease else beta[j] - delta
            gradient -= delta * (K_i - K.get_row(j))

            upper_mask[i] = -np.inf if delta == max_increase else 0
            lower_mask[j] = -np.inf if delta == max_decrease else 0
            lower_mask[i] = upper_mask[j] = 0
            last_pair = (i, j)
        yield evaluate_dual_state(beta.copy(), gradient.copy(), y, C)._replace(last_pair=last_pair)
