"""The findings on principal components: data that is not centred, and features that are not scaled."""

import numpy as np

from mlgui.base.arrays import find_nonconstant_columns
from mlgui.base.messages import msg
from mlgui.contract.finding import Finding
from mlgui.diagnosis.scaling import make_centring_finding, make_scaling_finding
from mlgui.topics.pca.problem import PCAProblem

MIN_VARIANCE_RATIO = 0.99  # along u₁, to the variance along the first component of the centred data
MAX_STD_RATIO = 5  # of the largest standard deviation to the median of the other features'
MAX_SQUARED_LOADING = 0.5  # above it, one feature dominates u₁


def diagnose_components(problem: PCAProblem, scaling: str) -> list[Finding]:
    """Return the faults of the first component. `scaling` is the method that `problem` was built with."""
    return _diagnose_centring(problem, scaling) + _diagnose_scaling(problem, scaling)


def _diagnose_centring(problem: PCAProblem, scaling: str) -> list[Finding]:
    if problem.is_centred or not find_nonconstant_columns(problem.dataset.X).any():
        return []
    max_variance = PCAProblem.from_dataset(problem.dataset, scaling).components.variances[0]
    variance_ratio = float(np.var(problem.X @ problem.components.U[0]) / max_variance)
    if variance_ratio < MIN_VARIANCE_RATIO:
        message = msg(
            "The first component must pass through the origin, so it points at the mean, and "
            "catches only {kept:.0%} of the spread that it could.",
            kept=variance_ratio,
        )
        return [make_centring_finding(message)]
    return []


def _diagnose_scaling(problem: PCAProblem, scaling: str) -> list[Finding]:
    if scaling == "standard":
        return []
    stds = problem.X.std(axis=0)
    widest_index = int(stds.argmax())
    is_nonconstant = find_nonconstant_columns(problem.dataset.X)
    other_stds = np.delete(stds, widest_index)[np.delete(is_nonconstant, widest_index)]
    if not len(other_stds):
        return []
    std_ratio = float(stds[widest_index] / np.median(other_stds))
    squared_loading = float(problem.components.U[0, widest_index] ** 2)
    if std_ratio > MAX_STD_RATIO and squared_loading > MAX_SQUARED_LOADING:
        message = msg(
            "“{name}” spreads {ratio} times wider than a typical feature, so it makes up {share:.0%} of the "
            "first component by its units alone.",
            name=problem.dataset.get_axis_label(widest_index),
            ratio=std_ratio,
            share=squared_loading,
        )
        return [make_scaling_finding(message, {})]
    return []
