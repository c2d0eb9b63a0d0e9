"""The body of the exported script for logistic regression."""

from typing import Any

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.features.polynomial import expand_features
from mlgui.engine.features.scaling import fit_scaler
from mlgui.engine.logistic_regression import CrossEntropy
from mlgui.engine.one_vs_all import encode_targets, predict_classes
from mlgui.engine.optimisation.gradient_descent import iterate_gradient_descent
from mlgui.engine.optimisation.lbfgs import iterate_lbfgs
from mlgui.engine.optimisation.newton import iterate_newton
from mlgui.engine.optimisation.objective import evaluate_objective


def fit_logistic_regression(
    X: Array,
    y: Array,
    training_mask: Array,
    score_threshold: float,
    degree: int,
    scaling: str,
    segments: list[tuple[int, str, float, float]],
) -> dict[str, Any]:
    """Fit one-vs-all classifiers to the classes y (m,), on polynomial terms of X (m, n).

    Each of `segments` is (step count, solver, α, λ) for a part of the run between changes of settings.
    With two classes, the second is predicted where θᵀx is at least `score_threshold`.
    """
    terms = expand_features(X, degree)
    scaler = fit_scaler(terms[training_mask], scaling)
    X = scaler.build_design_matrix(terms)
    labels = np.unique(y[training_mask])
    Y = encode_targets(y[training_mask], labels)
    theta: Array = np.zeros(len(Y) * X.shape[1])
    for step_count, solver, alpha, lam in segments:
        objective = CrossEntropy(X[training_mask], Y, lam)
        initial = evaluate_objective(objective, theta)
        if solver == "gradient":
            iterates = iterate_gradient_descent(objective, initial, alpha)
        elif solver == "lbfgs":
            iterates = iterate_lbfgs(objective, initial)
        else:
            iterates = iterate_newton(objective, objective.hessian, initial)
        for _ in range(step_count):
            theta = next(iterates).theta
    theta_rows = theta.reshape(len(Y), -1)
    is_correct = predict_classes(theta_rows @ X.T, labels, score_threshold) == y
    return {
        "cost": objective(theta)[0],
        "train_accuracy": is_correct[training_mask].mean(),
        "test_accuracy": None if training_mask.all() else is_correct[~training_mask].mean(),
        "theta": scaler.to_data_units(theta_rows if len(Y) > 1 else theta),
    }
