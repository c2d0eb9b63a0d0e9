"""L-BFGS: a quasi-Newton method that needs only J and ∇J."""

from collections.abc import Callable, Iterator

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.optimisation.line_search import search_line
from mlgui.engine.optimisation.objective import CorrectionPair, Iterate, Objective

Preconditioner = Callable[[Array], Array]  # v → an approximation of H⁻¹v, up to a constant factor
MIN_S_DOT_Y = 1e-200  # sᵀy must be positive, and 1 / sᵀy far from overflowing


class InverseHessianEstimate:
    """The BFGS estimate of H⁻¹ from the last `memory_size` correction pairs s = Δθ, y = Δ∇J.

    Each loop of the two-loop recursion solves a triangular system, Rᵢⱼ = sᵢᵀyⱼ for i no later than j.
    Storing R⁻¹ turns the loops into matrix products (Byrd, Nocedal and Schnabel, 1994).
    """

    def __init__(
        self,
        theta: Array,
        memory_size: int,
        preconditioner: Preconditioner,
        memory: tuple[CorrectionPair, ...] = (),
    ) -> None:
        self._S = np.zeros((memory_size, len(theta)), theta.dtype)
        self._Y = np.zeros_like(self._S)
        self._s_dot_y = np.zeros(memory_size)
        self._R_inverse = np.zeros((memory_size, memory_size))
        self._preconditioner = preconditioner
        self._gamma = 0.0  # the initial estimate of H⁻¹ is γ × `preconditioner`; 0 until there is a pair
        for pair in memory:
            self.add_pair(pair)

    def add_pair(self, pair: CorrectionPair) -> None:
        """Store `pair` in its row of the ring buffer, replacing the oldest pair."""
        row, s, y, s_dot_y = pair
        self._S[row] = s
        self._Y[row] = y
        self._s_dot_y[row] = s_dot_y
        self._R_inverse[row] = 0
        self._R_inverse[:, row] = self._R_inverse.dot(self._S.dot(y)) / -s_dot_y
        self._R_inverse[row, row] = 1 / s_dot_y
        self._gamma = s_dot_y / y.dot(self._preconditioner(y))

    def compute_direction(self, gradient: Array) -> Array:
        """Return −H⁻¹ ∇J; or, with no pairs, the preconditioned −∇J scaled to length 1."""
        if not self._gamma:
            direction = -self._preconditioner(gradient)
            return np.asarray(direction / (np.linalg.norm(direction) or 1))
        y_weights = self._R_inverse.dot(self._S.dot(gradient))
        direction = self._preconditioner(y_weights.astype(gradient.dtype).dot(self._Y) - gradient)
        direction *= self._gamma
        s_weights = (self._s_dot_y * y_weights + self._Y.dot(direction)).dot(self._R_inverse)
        direction -= s_weights.astype(gradient.dtype).dot(self._S)
        return direction


def iterate_lbfgs(
    objective: Objective, iterate: Iterate, memory_size: int = 10, preconditioner: Preconditioner = np.asarray
) -> Iterator[Iterate]:
    """Repeat θ := θ − H⁻¹ ∇J(θ), with H⁻¹ estimated from the last `memory_size` steps; yield each iterate.

    A step costs O(`memory_size` × len(θ)) besides J, so a long θ with a cheap J needs a small `memory_size`.
    """
    memory = iterate.memory
    inverse_hessian = InverseHessianEstimate(iterate.theta, memory_size, preconditioner, memory)
    while True:
        next_iterate = search_line(objective, iterate, inverse_hessian.compute_direction(iterate.gradient))
        s = next_iterate.theta - iterate.theta
        y = next_iterate.gradient - iterate.gradient
        s_dot_y = float(s.dot(y))
        if s_dot_y > MIN_S_DOT_Y:
            row = (memory[-1].row + 1) % memory_size if memory else 0
            pair = CorrectionPair(row, s, y, s_dot_y)
            memory = (*memory, pair)[-memory_size:]
            inverse_hessian.add_pair(pair)
        elif memory:  # J is not convex along s, so restart the estimate
            memory = ()
            inverse_hessian = InverseHessianEstimate(iterate.theta, memory_size, preconditioner)
        iterate = Iterate(next_iterate.theta, next_iterate.cost, next_iterate.gradient, memory)
        yield iterate
