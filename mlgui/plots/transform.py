"""Axes, and the mapping between data and pixels.

Axis coordinates are the data values on a linear axis, and their log₁₀ on a log axis. Pixel coordinates start
at the canvas's top left corner.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from mlgui.base.arrays import Array, Span
from mlgui.base.grid import scale_span
from mlgui.base.messages import Text

MAX_NORMALISED_COORDINATE = 1e9  # in canvas lengths; keeps a diverging run's pixel coordinates finite
MIN_LOG_VALUE = 1e-300  # a log axis maps smaller values, including 0 and negative ones, to this
MIN_STICKY_FRACTION = 0.4  # of the previous range that the new one must fill


@dataclass(frozen=True)
class Axis:
    """The title, data range and ticks of one axis."""

    label: Text
    span: Span
    log: bool = False
    ticks: Mapping[float, Text] | None = None  # data value → text; None places ticks automatically
    integer_ticks: bool = False  # automatic ticks are at least 1 apart
    sticky: bool = False  # see `with_sticky_span`

    @property
    def limits(self) -> Span:
        """`span` in axis coordinates, replaced by a usable range if it is empty or not finite."""
        low, high = (math.log10(max(end, MIN_LOG_VALUE)) for end in self.span) if self.log else self.span
        if not (abs(low) < 1e300 and abs(high) < 1e300):
            return 0.0, 1.0
        if high - low > 1e-13 * abs(high) + 1e-290:  # resolvable in float64
            return low, high
        return low - 1 - abs(low), low + 1 + abs(low)

    def with_sticky_span(self, previous: Axis | None) -> Axis:
        """If `sticky`, keep the span of `previous` while this one lies within it and fills enough of it."""
        if not self.sticky or previous is None or (previous.label, previous.log) != (self.label, self.log):
            return self
        low, high = self.limits
        previous_low, previous_high = previous.limits
        is_contained = previous_low <= low and high <= previous_high
        if is_contained and high - low > MIN_STICKY_FRACTION * (previous_high - previous_low):
            return replace(self, span=previous.span)
        return self


@dataclass(frozen=True)
class Scale:
    """Maps `x_range` and `y_range`, in axis coordinates, to a canvas of `width` × `height` pixels."""

    x_range: Span
    y_range: Span
    log_x: bool
    log_y: bool
    width: float
    height: float

    @staticmethod
    def from_axes(x: Axis, y: Axis, width: float, height: float, aspect_ratio: float) -> Scale:
        """Unless `aspect_ratio` is 0, widen one range so that this many y units are as long as 1 x unit."""
        x_range = x.limits
        y_range = y.limits
        width = max(width, 1)
        height = max(height, 1)
        if aspect_ratio:
            x_units_per_pixel = (x_range[1] - x_range[0]) / width
            x_factor = (y_range[1] - y_range[0]) / aspect_ratio / height / x_units_per_pixel
            x_range = scale_span(x_range, max(x_factor, 1))
            y_range = scale_span(y_range, max(1 / x_factor, 1))
        return Scale(x_range, y_range, x.log, y.log, width, height)

    def map_x(self, values: ArrayLike) -> Array:
        """Map data x to pixels from the left edge. NaN stays NaN."""
        return _normalise_array(values, self.x_range, self.log_x) * self.width

    def map_y(self, values: ArrayLike) -> Array:
        """Map data y to pixels from the top edge. NaN stays NaN."""
        return _normalise_array(values, self.y_range[::-1], self.log_y) * self.height

    def map_to_pixel(self, x: float, y: float) -> Span:
        """Map one data point to pixels, without NumPy's overhead. NaN maps far to the left, or far above."""
        return (
            _normalise_scalar(x, self.x_range, self.log_x) * self.width,
            _normalise_scalar(y, self.y_range[::-1], self.log_y) * self.height,
        )

    def map_to_data(self, x: float, y: float) -> Span:
        """Map the pixel (`x`, `y`) to data coordinates."""
        u = self.x_range[0] + x / self.width * (self.x_range[1] - self.x_range[0])
        v = self.y_range[1] - y / self.height * (self.y_range[1] - self.y_range[0])
        return 10**u if self.log_x else u, 10**v if self.log_y else v

    def contains_pixel(self, x: Array | float, y: Array | float, margin: float = 8) -> Array:
        """Return whether each pixel (`x`, `y`) is on the canvas or within `margin` pixels of it."""
        return np.asarray(
            (x > -margin) & (x < self.width + margin) & (y > -margin) & (y < self.height + margin)
        )


def _normalise_array(values: ArrayLike, limits: Span, log: bool) -> Array:
    """Map data `values` so that `limits`, in axis coordinates, become 0 and 1."""
    coordinates = np.asarray(values, float)
    if log:
        coordinates = np.log10(np.maximum(coordinates, MIN_LOG_VALUE))
    fractions = (coordinates - limits[0]) / (limits[1] - limits[0])
    return np.asarray(np.clip(fractions, -MAX_NORMALISED_COORDINATE, MAX_NORMALISED_COORDINATE))


def _normalise_scalar(value: float, limits: Span, log: bool) -> float:
    coordinate = math.log10(max(value, MIN_LOG_VALUE)) if log else float(value)
    fraction = (coordinate - limits[0]) / (limits[1] - limits[0])
    return min(MAX_NORMALISED_COORDINATE, max(-MAX_NORMALISED_COORDINATE, fraction))
