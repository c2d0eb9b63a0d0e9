"""The comparison of an objective's gradient with central differences of its cost."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import check_cancellation
from mlgui.base.messages import Message
from mlgui.contract.finding import Finding, FindingCode
from mlgui.contract.settings import SettingValues
from mlgui.diagnosis.convergence import TITLES
from mlgui.engine.optimisation.gradient_check import compute_numerical_gradient, compute_relative_difference
from mlgui.engine.optimisation.objective import Objective

RELATIVE_TOLERANCE = 1e-3  # of one derivative
MIN_DERIVATIVE_FRACTION = 1e-3  # of the largest; a smaller derivative is compared on this scale
COST_ROUNDING = 1e-10  # the error that rounding adds to a central difference, as a fraction of J


class GradientCheck(NamedTuple):
    """The derivatives of J along k directions, from the gradient and from central differences."""

    cost: float
    gradient: Array  # (n,)
    analytic: Array  # (k,)
    numerical: Array  # (k,)

    @property
    def mismatch(self) -> float:
        """The relative difference of `analytic` and `numerical`, as vectors."""
        return compute_relative_difference(self.numerical, self.analytic)

    @property
    def is_wrong(self) -> Array:
        """(k,): where the two differ by more than rounding explains, and `numerical` is finite."""
        scale = np.abs(self.numerical) + MIN_DERIVATIVE_FRACTION * np.abs(np.nan_to_num(self.numerical)).max()
        tolerance = RELATIVE_TOLERANCE * scale + COST_ROUNDING * abs(self.cost)
        is_close: Array = np.abs(self.analytic - self.numerical) <= tolerance
        return np.asarray(np.isfinite(self.numerical) & ~is_close)


def check_gradient(
    objective: Objective,
    theta: Array,
    epsilons: Sequence[float],
    *,
    indices: Array | None = None,
    directions: Array | None = None,
    compute_cost: Callable[[Array], float] | None = None,
) -> GradientCheck:
    """Differentiate J at `theta` along the rows of `directions` (k, n), or else the axes `indices` (k,).

    With neither, every axis is checked. Of the step sizes `epsilons`, each direction keeps the one that
    agrees best, so a derivative is wrong only if it is wrong at all of them. `compute_cost` is J without
    its gradient, if that is quicker.
    """
    cost, gradient = objective(theta)
    axes = slice(None) if indices is None else indices
    analytic = gradient[axes] if directions is None else directions @ gradient

    def compute_offset_cost(offsets: Array) -> float:
        check_cancellation()
        point = theta.copy()
        point[axes] += offsets if directions is None else offsets @ directions
        return compute_cost(point) if compute_cost else objective(point)[0]

    origin = np.zeros(len(analytic))
    estimates = np.array(
        [compute_numerical_gradient(compute_offset_cost, origin, epsilon) for epsilon in epsilons]
    )
    best_rows = np.nan_to_num(np.abs(estimates - analytic), nan=np.inf).argmin(axis=0)
    return GradientCheck(cost, gradient, analytic, estimates[best_rows, np.arange(len(analytic))])


def make_gradient_finding(
    evidence: Message, fix: SettingValues | None = None, action: Message | None = None
) -> Finding:
    return Finding(FindingCode.BAD_GRADIENT, TITLES[FindingCode.BAD_GRADIENT], evidence, fix or {}, action)
