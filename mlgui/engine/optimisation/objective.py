"""The cost function that an optimiser is given, and the state that it yields after each step."""

from collections.abc import Callable
from typing import NamedTuple

from mlgui.base.arrays import Array

Objective = Callable[[Array], tuple[float, Array]]  # θ → J(θ), ∇J(θ)


class CorrectionPair(NamedTuple):
    """What one L-BFGS step shows of the curvature of J."""

    row: int  # its index in the ring buffer of `InverseHessianEstimate`
    s: Array  # Δθ
    y: Array  # Δ∇J
    s_dot_y: float


class Iterate(NamedTuple):
    """θ with J(θ) and ∇J(θ). An optimiser can resume from any of these."""

    theta: Array
    cost: float
    gradient: Array
    memory: tuple[CorrectionPair, ...] = ()  # oldest first; only L-BFGS uses it


def evaluate_objective(objective: Objective, theta: Array) -> Iterate:
    """Return the iterate at `theta`, with an empty L-BFGS memory."""
    cost, gradient = objective(theta)
    return Iterate(theta, cost, gradient)
