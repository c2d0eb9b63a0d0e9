"""Batch gradient descent."""

from collections.abc import Iterator

from mlgui.engine.optimisation.objective import Iterate, Objective, evaluate_objective


def iterate_gradient_descent(objective: Objective, iterate: Iterate, alpha: float) -> Iterator[Iterate]:
    """Repeat θ := θ − α ∇J(θ), updating all θⱼ simultaneously, and yield each new iterate."""
    while True:
        theta = iterate.theta - alpha * iterate.gradient
        iterate = evaluate_objective(objective, theta)
        yield iterate
