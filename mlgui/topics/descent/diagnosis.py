"""The findings that are particular to linear regression."""

import numpy as np

from mlgui.base.messages import msg
from mlgui.contract.finding import Finding, FindingCode
from mlgui.diagnosis.gradient_check import check_gradient, make_gradient_finding
from mlgui.engine.optimisation.objective import Objective
from mlgui.models.least_squares import LeastSquaresProblem

RELATIVE_EPSILON = 1e-4  # the step size of the gradient check, as a fraction of max |θⱼ| at the optimum
MAX_GRADIENT_MISMATCH = 1e-6
MAX_LISTED_FEATURE_COUNT = 5


def diagnose_gradient(problem: LeastSquaresProblem, objective: Objective) -> Finding | None:
    """Return a finding if the gradient of `objective` differs from central differences of its cost."""
    magnitude = float(np.abs(problem.optimum).max()) or 1.0
    theta = problem.optimum + magnitude * np.linspace(1, 2, len(problem.optimum))  # where ∇J is not 0
    mismatch = check_gradient(objective, theta, [RELATIVE_EPSILON * magnitude]).mismatch
    if not mismatch > MAX_GRADIENT_MISMATCH:
        return None
    evidence = msg(
        "The gradient in use differs from J's measured slope by {mismatch:.0%}. "
        "Each θⱼ must be updated with its own xⱼ.",
        mismatch=mismatch,
    )
    return make_gradient_finding(evidence, {"bug": "none"}, msg("Mend the update"))


def diagnose_singularity(problem: LeastSquaresProblem) -> Finding | None:
    """Return a finding if redundant features make XᵀX singular. It has no fix if all are redundant."""
    if not problem.redundant_features:
        return None
    m = problem.reduced.m
    n = len(problem.feature_indices)
    title = msg("XᵀX has no inverse")
    if len(problem.redundant_features) == n:
        message = msg("No feature varies, so only θ₀ can be learned. Use examples that differ in x.")
        return Finding(FindingCode.SINGULAR, title, message)
    if m <= n:
        message = msg(
            "{m} examples cannot fix {count} parameters: many θ fit equally well. "
            "The pseudo-inverse picks the shortest.",
            m=m,
            count=n + 1,
        )
    else:
        dataset = problem.dataset
        indices = problem.redundant_features[:MAX_LISTED_FEATURE_COUNT]
        message = msg(
            "{names}: nothing here that the other features do not give, so many θ fit equally well.",
            names=[dataset.format_name(dataset.feature_names[j]) for j in indices],
        )
    action = msg("Drop redundant features")
    return Finding(FindingCode.SINGULAR, title, message, {"drop_redundant": True}, action)
