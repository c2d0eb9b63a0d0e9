"""A line search for a step length that meets the Wolfe conditions."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.optimisation.objective import Iterate, Objective, evaluate_objective

SUFFICIENT_DECREASE = 1e-4  # c₁: J must fall by this fraction of what its derivative predicts
CURVATURE_CONDITION = 0.9  # c₂: the derivative must rise to this fraction of its first, negative value
EXPANSION_FACTOR = 4  # multiplies the length until an upper bound is found
BRACKET_FRACTION = 0.3  # the position of the next trial between the lower and upper bounds
MAX_TRIALS = 60
COST_RESOLUTION = 1e-16  # a smaller relative change of J is lost in rounding


def search_line(objective: Objective, start: Iterate, direction: Array) -> Iterate:
    """Return an iterate at θ + length × `direction` that meets the Wolfe conditions, trying length 1 first.

    If none is found, return the furthest trial with a sufficient decrease, or else `start`.
    """
    derivative = float(start.gradient.dot(direction))
    min_length = 0.0
    max_length = np.inf
    length = 1.0
    best = start
    for _ in range(MAX_TRIALS):
        # Both tests are negated so that NaN fails them.
        if not -derivative * length > COST_RESOLUTION * abs(start.cost):
            break
        trial = evaluate_objective(objective, start.theta + length * direction)
        if not trial.cost <= start.cost + SUFFICIENT_DECREASE * length * derivative:
            max_length = length
        elif trial.gradient.dot(direction) < CURVATURE_CONDITION * derivative:
            min_length = length
            best = trial
        else:
            return trial
        if max_length == np.inf:
            length *= EXPANSION_FACTOR
        else:
            length = min_length + BRACKET_FRACTION * (max_length - min_length)
    return best
