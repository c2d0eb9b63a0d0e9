"""Standard test functions of two parameters, with their gradients."""

from collections.abc import Callable
from typing import Any, NamedTuple

from mlgui.base.arrays import Span
from mlgui.base.messages import Message, msg


class AnalyticSurface(NamedTuple):
    name: Message
    latex: str  # the right-hand side of J(θ) = …
    cost: Callable[[Any, Any], Any]  # θ₁, θ₂ → J, for numbers or for arrays
    gradient: Callable[[float, float], tuple[float, float]]
    window: tuple[Span, Span]  # the ranges of θ₁ and θ₂ to show
    start: tuple[float, float]
    high_curvature_point: tuple[float, float] | None = None  # on the way to the minimum; None: `start`


SURFACES = {
    "bowl": AnalyticSurface(
        msg("Bowl"),
        r"\theta_1^2 + 2\theta_2^2",
        lambda x, y: x * x + 2 * y * y,
        lambda x, y: (2 * x, 4 * y),
        ((-3, 3), (-3, 3)),
        (-2.5, 2.2),
    ),
    "ravine": AnalyticSurface(
        msg("Ravine"),
        r"(\theta_1 - \theta_2)^2 / 4 + 4(\theta_1 + \theta_2)^2",
        lambda x, y: (x - y) ** 2 / 4 + 4 * (x + y) ** 2,
        lambda x, y: ((x - y) / 2 + 8 * (x + y), (y - x) / 2 + 8 * (x + y)),
        ((-3, 3), (-3, 3)),
        (-2.6, 1.2),
    ),
    "rosenbrock": AnalyticSurface(
        msg("Rosenbrock's valley"),
        r"(1 - \theta_1)^2 + 100(\theta_2 - \theta_1^2)^2",
        lambda x, y: (1 - x) ** 2 + 100 * (y - x * x) ** 2,
        lambda x, y: (2 * (x - 1) - 400 * x * (y - x * x), 200 * (y - x * x)),
        ((-2, 2), (-1, 3)),
        (-1.2, 1.0),
    ),
    "saddle": AnalyticSurface(
        msg("Saddle"),
        r"\theta_1^2 + (\theta_2^2 - 4)^2 / 8",
        lambda x, y: x * x + (y * y - 4) ** 2 / 8,
        lambda x, y: (2 * x, y * (y * y - 4) / 2),
        ((-3, 3), (-3, 3)),
        (-2.6, 0.01),
        high_curvature_point=(0, 2),
    ),
    "minima": AnalyticSurface(
        msg("Several minima"),
        r"(\theta_1^2 + \theta_2 - 11)^2 + (\theta_1 + \theta_2^2 - 7)^2",
        lambda x, y: (x * x + y - 11) ** 2 + (x + y * y - 7) ** 2,
        lambda x, y: (
            4 * x * (x * x + y - 11) + 2 * (x + y * y - 7),
            2 * (x * x + y - 11) + 4 * y * (x + y * y - 7),
        ),
        ((-5.5, 5.5), (-5.5, 5.5)),
        (-0.4, -4.8),
    ),
}
