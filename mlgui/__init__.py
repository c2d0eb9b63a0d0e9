"""An interactive desktop companion to the classic Machine Learning course."""

from collections.abc import Callable
from typing import Any


def debug(
    cost: Callable[..., Any],
    gradient: Callable[..., Any] | None,
    theta0: Any,
    show: bool = True,
    **settings: Any,
) -> Any:
    """Minimise `cost(theta)` from `theta0` in a window, check `gradient(theta)`, and diagnose the run.

    `gradient` may be None. Then `cost` may return (J, gradient); otherwise the gradient is numerical.
    `settings` are those of the tab, such as alpha=0.1 or solver="adam". With show=False no window opens,
    and the outcome is returned, with the attributes `status`, `results` and `findings`.
    """
    from mlgui.api import debug_cost_function  # imported here, so that `import mlgui` needs no NumPy

    return debug_cost_function(cost, gradient, theta0, show, settings)
