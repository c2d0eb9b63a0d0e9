"""Finds the data point under the pointer."""

import numpy as np
from numpy.typing import ArrayLike

from mlgui.plots.transform import Scale

HIT_RADIUS_PIXELS = 14  # the maximum distance from the pointer at which a mark is hit


def find_nearest_point(scale: Scale, xs: ArrayLike, ys: ArrayLike, x: float, y: float) -> tuple[int, float]:
    """Return the index of the data point (`xs`, `ys`) nearest to the pixel (`x`, `y`), and its distance.

    The distance is in pixels, and is infinite if there are no points.
    """
    distances = np.nan_to_num(np.hypot(scale.map_x(xs) - x, scale.map_y(ys) - y), nan=np.inf)
    distances = np.append(distances, np.inf)
    return int(distances.argmin()), float(distances.min())
