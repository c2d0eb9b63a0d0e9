"""The body of the exported script for polynomial regression."""

from typing import Any

from mlgui.base.arrays import Array
from mlgui.engine.accelerated.least_squares import solve_ridge_stably
from mlgui.engine.features.polynomial import expand_features, expand_orthogonal
from mlgui.engine.features.scaling import fit_scaler
from mlgui.engine.linear_regression import prepend_ones


def fit_polynomial(
    X: Array, y: Array, training_mask: Array, test_mask: Array, degree: int, lam: float, scaling: str
) -> dict[str, Any]:
    """Fit y (m,) to powers of X (m, 1) on the training rows, and return J without the penalty."""
    if lam:
        powers = expand_features(X, degree)
        features = fit_scaler(powers[training_mask], scaling).scale_features(powers)
    else:  # without a penalty every basis gives the same curve, and an orthogonal one is the most accurate
        X = fit_scaler(X[training_mask], "standard").scale_features(X)
        _, recurrence = expand_orthogonal(X[training_mask], degree)
        features, _ = expand_orthogonal(X, degree, recurrence)
    theta = solve_ridge_stably(prepend_ones(features[training_mask]), y[training_mask, None], lam)[:, 0]
    costs = (theta[0] + features @ theta[1:] - y) ** 2 / 2
    return {
        "train_cost": costs[training_mask].mean(),
        "test_cost": costs[test_mask].mean() if test_mask.any() else None,
    }
