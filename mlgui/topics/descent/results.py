"""The results and notes that every scene with a `LeastSquaresProblem` reports."""

from typing import Any

from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.models.least_squares import LeastSquaresProblem

REGRESSION_RESULT_KEYS = ("theta", "theta_scaled", "cost", "optimal_cost", "features")


def build_regression_results(problem: LeastSquaresProblem, theta: Array, cost: float) -> dict[str, Any]:
    """Return the `REGRESSION_RESULT_KEYS` for the scaled `theta` (n + 1,), at which J is `cost`."""
    return {
        "theta": problem.scaler.to_data_units(theta),
        "theta_scaled": theta,
        "cost": cost,
        "optimal_cost": problem.optimal_cost,
        "features": [problem.dataset.feature_names[j] for j in problem.feature_indices],
    }


def describe_dropped_features(problem: LeastSquaresProblem) -> tuple[Message, ...]:
    """Return a note that names the features that `drop_redundant` removed, if there are any."""
    dataset = problem.dataset
    names = [
        dataset.format_name(name)
        for j, name in enumerate(dataset.feature_names)
        if j not in problem.feature_indices
    ]
    return (msg("Redundant, so left out: {names}.", names=names),) if names else ()
