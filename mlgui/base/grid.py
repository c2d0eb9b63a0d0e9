"""Sampling grids, contour lines and axis ranges for plotting functions of two variables."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import contourpy
import numpy as np

from mlgui.base.arrays import Array, Span

POLYLINE_SEPARATOR = np.full((1, 2), np.nan)  # separates the polylines in one array of points
_ANGLES = np.append(np.linspace(0, 2 * np.pi, 97), np.nan)
UNIT_CIRCLE = np.column_stack(
    [np.cos(_ANGLES), np.sin(_ANGLES)]
)  # ends in NaN, so circles can be concatenated
_ROUND_MANTISSAS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 11)


@dataclass(frozen=True, eq=False)
class Grid:
    """A rectangular grid. Values sampled on it have shape (len(v), len(u))."""

    u: Array  # horizontal coordinates
    v: Array  # vertical coordinates

    @staticmethod
    def from_ranges(x_range: Span, y_range: Span, size: int) -> Grid:
        """Return `size` × `size` evenly spaced points, including both ends of each range."""
        fractions = np.arange(size) / (size - 1)
        return Grid(*(low + (high - low) * fractions for low, high in (x_range, y_range)))

    @property
    def points(self) -> Array:
        """All grid points, (len(v) · len(u), 2), in row-major order."""
        return np.stack(np.meshgrid(self.u, self.v), axis=-1).reshape(-1, 2)

    def compute_contours(self, z: Array, *levels: float) -> Array:
        """Return the contour lines of `z` at `levels` as points (k, 2), with a NaN row after each line."""
        return self.make_contour_tracer(z)(*levels)

    def make_contour_tracer(self, z: Array) -> Callable[..., Array]:
        """Return `compute_contours` for a fixed `z`. Its calls share one contour generator."""
        generator = contourpy.contour_generator(
            self.u, self.v, z, line_type=contourpy.LineType.ChunkCombinedNan
        )

        def trace_contours(*levels: float) -> Array:
            lines = [np.empty((0, 2))]
            for level in levels:
                (points,) = generator.lines(level)[0]
                if points is not None:
                    lines += [np.asarray(points), POLYLINE_SEPARATOR]
            return np.concatenate(lines)

        return trace_contours


def scale_span(span: Span, factor: float) -> Span:
    """Return the range with the same midpoint as `span` and `factor` times its length."""
    midpoint = (span[0] + span[1]) / 2
    half_length = (span[1] - span[0]) / 2
    return midpoint - factor * half_length, midpoint + factor * half_length


def round_up(value: float) -> float:
    """Return a round number from 1 to 1.4 times `value`, so that axis limits ignore small changes.

    Returns 1 if `value` is not in (0, 1e300).
    """
    if not 0 < value < 1e300:
        return 1.0
    decade = 10.0 ** math.floor(math.log10(value))
    return float(decade * next(mantissa for mantissa in _ROUND_MANTISSAS if mantissa * decade >= value))
