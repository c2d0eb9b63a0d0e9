"""Power transforms that make a skewed feature more Gaussian, and features derived from two others."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array, find_nonconstant_columns

POWERS = {"none": 1.0, "log": 0.0, "sqrt": 0.5, "cbrt": 1 / 3, "square": 2.0}
MIN_DENOMINATOR = 1e-40
MAX_RATIO = 1e100  # its square is finite in float64
SHIFT_CANDIDATES = (0.01, 0.03, 0.1, 0.3, 1, 3)  # values of min(x) + c, in standard deviations of x
MIN_LINEAR_THRESHOLD = 1e-3  # in standard deviations of x
MAX_SAMPLE_SIZE = 2000  # values on which candidate transforms are compared
# A feature is transformed automatically only if its absolute skewness reaches both of these.
MIN_SKEWNESS = 0.7
MIN_SKEWNESS_Z_SCORE = 4


def _divide_bounded(a: Array, b: Array) -> Array:
    denominator = np.where(np.abs(b) > MIN_DENOMINATOR, b, MIN_DENOMINATOR)
    return np.asarray(np.clip(a / denominator, -MAX_RATIO, MAX_RATIO))


COMBINATIONS: dict[str, Callable[[Array, Array], Array]] = {
    "ratio": _divide_bounded,
    "square-ratio": lambda a, b: _divide_bounded(a * a, b),
    "product": np.multiply,
    "difference": np.subtract,
}


class PowerTransform(NamedTuple):
    """(x + c)^power, or log(x + c) if `power` is 0.

    Where x + c < `linear_threshold` it continues along its tangent, so that it is defined for every x.
    """

    power: float = 1.0
    c: float = 0.0
    linear_threshold: float = 0.0

    def __call__(self, x: Array) -> Array:
        if self.power == 1:
            return x
        u = np.maximum(x + self.c, self.linear_threshold)
        transformed = u**self.power if self.power else np.log(u)
        derivative = (self.power or 1) * self.linear_threshold ** (self.power - 1)
        return np.asarray(transformed + derivative * (x + self.c - u))


def compute_skewness(X: Array) -> Array:
    """Return the mean of ((x − μ) / σ)³ for each column of X (m, n), or 0 for a constant column."""
    Z = X - X.mean(axis=0)
    Z /= np.where(find_nonconstant_columns(X), Z.std(axis=0), np.inf)
    return np.asarray((Z * Z * Z).mean(axis=0))


def fit_power_transform(x: Array, power: float, c: float | None = None) -> PowerTransform:
    """Return the transform of the training values x (m,). If `c` is None, choose it to minimise skewness."""
    sigma = float(x.std()) or 1.0
    minimum = float(x.min())
    if c is not None:
        return PowerTransform(power, c, max((minimum + c) / 2, MIN_LINEAR_THRESHOLD * sigma))
    shifts = [sigma * multiple - minimum for multiple in SHIFT_CANDIDATES]
    if minimum > 0:
        shifts.insert(0, 0.0)
    return _select_least_skewed(x, [fit_power_transform(x, power, shift) for shift in shifts])


def select_power_transform(x: Array) -> PowerTransform:
    """Return the transform that leaves x (m,) least skewed, or the identity if x is not clearly skewed."""
    standard_error = np.sqrt(6 / len(x))  # of the skewness of a Gaussian sample
    if abs(compute_skewness(x[:, None])[0]) < max(MIN_SKEWNESS, MIN_SKEWNESS_Z_SCORE * standard_error):
        return PowerTransform()
    return _select_least_skewed(x, [fit_power_transform(x, power) for power in POWERS.values()])


def _select_least_skewed(x: Array, candidates: list[PowerTransform]) -> PowerTransform:
    sample = x[:: 1 + len(x) // MAX_SAMPLE_SIZE]
    skewness = compute_skewness(np.column_stack([transform(sample) for transform in candidates]))
    return candidates[int(np.abs(skewness).argmin())]
