"""The adapter that makes an `Objective` of the functions passed to `mlgui.debug`."""

import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import check_cancellation
from mlgui.base.messages import InputError, Message, msg
from mlgui.contract.settings import MAX_QUOTED_LENGTH
from mlgui.engine.optimisation.gradient_check import compute_numerical_gradient
from mlgui.topics.debug.cost_function import compute_parameter_scale

NUMERICAL_GRADIENT_STEP = 1e-6  # as a fraction of the scale of θ


class UserObjective:
    """Maps a flat θ to J(θ) and ∇J(θ). The user's functions receive a copy of θ in the shape of `theta0`.

    Their exceptions and invalid return values are raised as `InputError`.
    """

    def __init__(self, cost: Callable[..., Any], gradient: Callable[..., Any] | None, theta0: Any) -> None:
        self.theta0: Array = np.array(theta0, float)
        if not self.theta0.size or not np.isfinite(self.theta0).all():
            raise InputError(msg("theta0 must hold one or more finite numbers."))
        self.has_analytic_gradient = gradient is not None  # also set once `cost` has returned a gradient
        self._cost = cost
        self._gradient = gradient
        self._lock = threading.Lock()  # the user's functions may not be thread-safe

    def __call__(self, theta: Array) -> tuple[float, Array]:
        """Return J and ∇J, (n,). If the user supplies no gradient, it comes from central differences."""
        cost, gradient = self._evaluate_cost_function(theta)
        if self._gradient:
            gradient = self._call_user_function(self._gradient, theta)
        elif gradient is None:
            epsilon = NUMERICAL_GRADIENT_STEP * compute_parameter_scale(theta)
            return cost, compute_numerical_gradient(self.compute_cost, theta, epsilon)
        self.has_analytic_gradient = True
        try:
            return cost, np.array(gradient, float).reshape(theta.shape)
        except TypeError, ValueError:
            message = msg(
                "gradient must return {count} numbers, not {value}.",
                count=len(theta),
                value=repr(gradient)[:MAX_QUOTED_LENGTH],
            )
            raise InputError(message) from None

    def compute_cost(self, theta: Array) -> float:
        """Return J without calling the user's `gradient`."""
        return self._evaluate_cost_function(theta)[0]

    def _evaluate_cost_function(self, theta: Array) -> tuple[float, Any]:
        """Return J, and the gradient or None. As in the course, `cost` may return both."""
        returned = self._call_user_function(self._cost, theta)
        is_pair = isinstance(returned, tuple) and len(returned) == 2
        cost, gradient = returned if is_pair else (returned, None)
        try:
            return float(np.asarray(cost).item()), gradient
        except TypeError, ValueError:
            message = msg("cost must return one number, not {value}.", value=repr(cost)[:MAX_QUOTED_LENGTH])
            raise InputError(message) from None

    def _call_user_function(self, function: Callable[..., Any], theta: Array) -> Any:
        check_cancellation()
        try:
            with self._lock:
                return function(theta.reshape(self.theta0.shape).copy())
        except Exception as error:
            raise InputError(_describe_user_exception(error)) from error


def _describe_user_exception(error: Exception) -> Message:
    """Quote the innermost line in the file of the user's function, not one in a library that it calls."""
    caller_frame, *inner_frames = traceback.extract_tb(error.__traceback__)
    user_frames = [frame for frame in inner_frames if frame.filename == inner_frames[0].filename]
    frame = user_frames[-1] if user_frames else caller_frame  # a built-in function has no frame
    return msg(
        "Your function raised {error}, at line {number} of {file}: {line}",
        error=f"{type(error).__name__}: {error}",
        number=str(frame.lineno),
        file=Path(frame.filename).name,
        line=frame.line,
    )
