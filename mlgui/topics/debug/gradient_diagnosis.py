"""The check of a user's gradient against central differences of their cost."""

from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.contract.finding import Finding
from mlgui.diagnosis.gradient_check import GradientCheck, check_gradient, make_gradient_finding
from mlgui.topics.debug.cost_function import CostFunction

MAX_CHECKED_PARAMETER_COUNT = 100
EPSILONS = (1e-4, 1e-7, 1e-2)
PERTURBATION_SIZES = (0.1, 1e-3, 1e-6, 0.0)  # fractions of max(|θⱼ|, 1); the first with a finite J is used
NAN_ERROR = 1e300  # ranks a derivative that is NaN as the worst


class SampledGradientCheck(NamedTuple):
    indices: Array  # (k,) the entries of θ that were checked, in ascending order
    check: GradientCheck


def check_gradient_near_start(function: CostFunction) -> SampledGradientCheck:
    """Check a random sample of derivatives near `theta0`. At θ = 0 itself, a missing penalty is hidden."""
    theta0 = function.theta0
    n = len(theta0)
    rng = np.random.default_rng(0)
    indices: Array = rng.choice(n, min(n, MAX_CHECKED_PARAMETER_COUNT), replace=False)
    indices.sort()
    scales: Array = np.maximum(np.abs(theta0), 1)
    theta = theta0
    for size in PERTURBATION_SIZES:
        theta = theta0 + size * rng.uniform(0.5, 1, n) * scales
        if np.isfinite(function.objective(theta)[0]):
            break
    return SampledGradientCheck(indices, check_gradient(function.objective, theta, EPSILONS, indices=indices))


def diagnose_gradient(sampled_check: SampledGradientCheck) -> list[Finding]:
    """Report the number of wrong derivatives, and the one with the largest absolute error."""
    indices, check = sampled_check
    is_wrong = check.is_wrong
    if not is_wrong.any():
        return []
    errors: Array = np.nan_to_num(np.abs(check.analytic - check.numerical), nan=NAN_ERROR)
    worst = int(np.where(is_wrong, errors, 0).argmax())
    evidence = msg(
        "{count} of the {total} slopes checked are wrong. "
        "For theta[{index}] your gradient says {claimed}, but J's slope is {numerical}.",
        count=int(is_wrong.sum()),
        total=len(indices),
        index=str(indices[worst]),
        claimed=float(check.analytic[worst]),
        numerical=float(check.numerical[worst]),
    )
    return [make_gradient_finding(evidence)]
