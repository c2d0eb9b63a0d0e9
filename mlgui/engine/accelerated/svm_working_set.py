"""Selection of the working set: the examples whose β a Newton round of the hybrid SVM solver optimises.

The constants are heuristics. They affect the solver's speed, not its stopping rule.
"""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.accelerated.kernel_matrix import KernelMatrix
from mlgui.engine.svm import DualState, compute_bounds

MAX_DENSE_SIZE = 256  # up to this m, the working set is every example
MAX_FREE_COUNT = 200  # up to so many free β, the working set holds them all
MAX_FREE_COUNT_WITHOUT_NEIGHBOURHOODS = 600  # the same, for an ill-conditioned, high-dimensional problem
NEW_CANDIDATE_COUNT = 180  # examples at a bound that join the free ones
NEIGHBOURHOOD_SIZE = 300
MAX_LOW_DIMENSION = 3  # with more features, all examples are about equally far apart
VIOLATION_MARGIN = 0.02  # a β this close to violating its KKT condition may do so after the step
MAX_MEAN_CONTRIBUTION = 8  # f is about 1, so above this mean |βᵢ| K(xᵢ, xᵢ) the terms of f nearly cancel


def select_working_set(
    K: KernelMatrix, y: Array, C: float, state: DualState, is_low_rank: bool
) -> Array | None:
    """Return the sorted indices of the β that are likely to change, or None if SMO would be cheaper."""
    m, n = K.X.shape
    if m <= MAX_DENSE_SIZE:
        return np.arange(m)
    lower, upper = compute_bounds(y, C)
    residuals = state.gradient - state.b  # y − f
    increase_violations = np.where(state.beta < upper, residuals, -np.inf)
    decrease_violations = np.where(state.beta > lower, -residuals, -np.inf)
    violations = np.maximum(increase_violations, decrease_violations)
    (candidates,) = (violations > -state.violation - VIOLATION_MARGIN).nonzero()
    if is_low_rank:  # a step's cost is then linear in the size of the working set
        return candidates

    is_free = (state.beta < upper) & (state.beta > lower)
    free_count = int(is_free.sum())
    total_contribution = np.abs(state.beta[is_free]).dot(K.diagonal[is_free])
    is_ill_conditioned = total_contribution > MAX_MEAN_CONTRIBUTION * free_count
    max_free_count = MAX_FREE_COUNT
    if is_ill_conditioned and n > MAX_LOW_DIMENSION:
        max_free_count = MAX_FREE_COUNT_WITHOUT_NEIGHBOURHOODS

    if free_count <= max_free_count:
        size = free_count + NEW_CANDIDATE_COUNT
        if len(candidates) <= size:
            return candidates
        priorities = _prioritise_at_random(violations, is_free, seed=state.round_count)
    elif is_ill_conditioned:
        size = min(NEIGHBOURHOOD_SIZE, m)
        priorities = _prioritise_by_proximity(K, violations)
    else:
        return None
    # Including the maximal violating pair ensures that the subproblem is not already optimal.
    priorities[[increase_violations.argmax(), decrease_violations.argmax()]] = np.inf
    return np.sort(np.argpartition(priorities, -size)[-size:])


def _prioritise_at_random(violations: Array, is_free: Array, seed: int) -> Array:
    """Rank the free β first, then the violators in random order, then the rest by violation.

    The largest violators are strongly correlated, so that few of them could change in one step.
    """
    random_priorities = np.random.default_rng(seed).random(len(violations))
    return np.where(violations >= 0, np.where(is_free, random_priorities + 1, random_priorities), violations)


def _prioritise_by_proximity(K: KernelMatrix, violations: Array) -> Array:
    """Rank the violators and near-violators by their proximity to the largest violator."""
    proximities = K.compute_proximities(int(violations.argmax()))
    return np.where(violations > -VIOLATION_MARGIN, proximities, -np.inf)
