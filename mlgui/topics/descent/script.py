"""The body of the exported script for gradient descent."""

from typing import Any

from mlgui.base.arrays import Array
from mlgui.engine.accelerated.least_squares import get_minimum_norm_solution, solve_by_qr
from mlgui.engine.features.redundancy import find_independent_columns
from mlgui.engine.features.scaling import fit_scaler
from mlgui.engine.linear_regression import LeastSquares
from mlgui.engine.optimisation.gradient_descent import iterate_gradient_descent
from mlgui.engine.optimisation.objective import evaluate_objective


def fit_linear_regression(
    X: Array, y: Array, scaling: str, initial_theta: Array, segments: list[tuple[int, str, float, str]]
) -> dict[str, Any]:
    """Fit y (m,) to the unscaled features X (m, n), starting from the scaled `initial_theta` (n + 1,).

    Each of `segments` is (step count, solver, α, bug) for a part of the run between changes of settings.
    """
    scaler = fit_scaler(X, scaling)
    X = scaler.build_design_matrix(X)
    least_squares = LeastSquares(X, y, len(y))
    theta = initial_theta
    for step_count, solver, alpha, bug in segments:
        if solver == "normal":
            solution, null_space = solve_by_qr(X, y, find_independent_columns(X))
            theta = get_minimum_norm_solution(solution, null_space)
        else:
            objective = least_squares.evaluate_with_x0_bug if bug == "x0" else least_squares
            iterates = iterate_gradient_descent(objective, evaluate_objective(objective, theta), alpha)
            for _ in range(step_count):
                theta = next(iterates).theta
    return {"theta": scaler.to_data_units(theta), "theta_scaled": theta, "cost": least_squares(theta)[0]}
