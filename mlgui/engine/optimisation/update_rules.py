"""First-order update rules, and the mini-batch loop that applies them."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array, iterate_chunks

# Where a gradient stays at 0, Adam's m decays into subnormal numbers, on which arithmetic is slow.
SUBNORMAL_GUARD = 1e-15


class OptimiserState(NamedTuple):
    """θ and the history that its update rule needs. Each rule takes g = ∇J(θ) and returns the next state."""

    theta: Array
    update_count: int = 0  # t
    first_moment: Array | float = 0.0  # m
    second_moment: Array | float = 0.0  # v

    def apply_gradient_descent(self, g: Array, alpha: float) -> OptimiserState:
        """θ := θ − α g."""
        return OptimiserState(self.theta - alpha * g, self.update_count + 1)

    def apply_momentum(self, g: Array, alpha: float, beta: float = 0.9) -> OptimiserState:
        """Step along m, a decaying sum of the gradients."""
        m = beta * self.first_moment + g
        theta = self.theta - alpha * m
        return OptimiserState(theta, self.update_count + 1, first_moment=m)

    def apply_rmsprop(
        self, g: Array, alpha: float, beta: float = 0.9, epsilon: float = 1e-8
    ) -> OptimiserState:
        """Divide each gⱼ by √vⱼ, its root mean square over recent updates."""
        v = beta * self.second_moment + (1 - beta) * g**2
        theta = self.theta - alpha * g / (np.sqrt(v) + epsilon)
        return OptimiserState(theta, self.update_count + 1, second_moment=v)

    def apply_adam(
        self, g: Array, alpha: float, beta_1: float = 0.9, beta_2: float = 0.999, epsilon: float = 1e-8
    ) -> OptimiserState:
        """Combine momentum and RMSProp, so that each θⱼ moves by about α (Kingma and Ba, 2015).

        m and v start at 0, so the unbiased estimates are m̂ = m / (1 − β₁ᵗ) and v̂ = v / (1 − β₂ᵗ). The step
        is α m̂ / √v̂, with ε added to √v as in scikit-learn.
        """
        g = g + SUBNORMAL_GUARD
        t = self.update_count + 1
        m = beta_1 * self.first_moment + (1 - beta_1) * g
        v = beta_2 * self.second_moment + (1 - beta_2) * g**2
        bias_correction = math.sqrt(1 - beta_2**t) / (1 - beta_1**t)
        theta = self.theta - alpha * bias_correction * m / (np.sqrt(v) + epsilon)
        return OptimiserState(theta, t, m, v)


UpdateRule = Callable[[OptimiserState, Array, float], OptimiserState]  # state, g, α → the next state


def iterate_minibatch_updates[BatchT](
    estimate_gradient: Callable[[Array, BatchT], Array],
    state: OptimiserState,
    batches: Iterable[BatchT],
    alphas: Iterable[float],
    update_rule: UpdateRule,
) -> Iterator[OptimiserState]:
    """Apply `update_rule` once for each mini-batch, with the matching α, and yield each new state."""
    for batch, alpha in zip(batches, alphas, strict=False):
        gradient = estimate_gradient(state.theta, batch)
        state = update_rule(state, gradient, alpha)
        yield state


def run_epoch(
    estimate_gradient: Callable[[Array, Array], Array],
    state: OptimiserState,
    row_order: Array,
    batch_size: int,
    alpha: float,
    update_rule: UpdateRule = OptimiserState.apply_adam,
) -> Generator[None, None, OptimiserState]:
    """Return the state after updates on the row indices in `row_order`, `batch_size` at a time.

    `estimate_gradient` maps θ and row indices to ∇J(θ) on those rows. It yields after each update, so that
    the caller can cancel.
    """
    batches = (row_order[chunk] for chunk in iterate_chunks(len(row_order), batch_size))
    final_state = state
    for next_state in iterate_minibatch_updates(
        estimate_gradient, state, batches, repeat(alpha), update_rule
    ):
        final_state = next_state
        yield None
    return final_state
