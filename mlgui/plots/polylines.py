"""Clipping and simplification of lines in pixel coordinates, so that Qt paints them quickly."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.plots.transform import Scale

MAX_UNCLIPPED_PIXELS = 3000  # Qt is slow on, or misdraws, lines that run far outside the canvas
CLIP_MARGIN_PIXELS = 9
MAX_POINTS_PER_PIXEL = 4
MAX_UNMERGED_POINT_COUNT = 40
MERGE_CELL_PIXELS = 5


def clip_segments(scale: Scale, endpoints: Array) -> Array:
    """Drop the rows (x0, y0, x1, y1) of `endpoints` (k, 4) that have NaN, and clip the rest to the canvas.

    Clipping (Liang–Barsky) is skipped if every coordinate is within `MAX_UNCLIPPED_PIXELS`.
    """
    endpoints = endpoints[~np.isnan(endpoints).any(axis=1)]
    if not len(endpoints) or np.abs(endpoints).max() < MAX_UNCLIPPED_PIXELS:
        return endpoints
    start = endpoints[:, :2]
    delta = endpoints[:, 2:] - start
    delta[delta == 0] = 1e-9
    margin = CLIP_MARGIN_PIXELS
    corners = np.array([[[-margin, -margin]], [[scale.width + margin, scale.height + margin]]])
    t = (corners - start) / delta  # where start + t · delta crosses each edge
    t_enter = t.min(axis=0).max(axis=1, keepdims=True).clip(0)
    t_exit = t.max(axis=0).min(axis=1, keepdims=True).clip(None, 1)
    is_visible = (t_enter < t_exit)[:, 0]
    return np.asarray(np.hstack([start + t_enter * delta, start + t_exit * delta])[is_visible])


def simplify_polyline(x: Array, y: Array, width: float) -> tuple[Array, Array]:
    """Return a subset of the points `x`, `y` (k,) that looks the same on a canvas `width` pixels wide.

    A dense line first keeps the minimum and maximum of each block of points, which preserves its peaks.
    Then a point is dropped if it lies in the same cell of `MERGE_CELL_PIXELS` as the previous point.
    """
    if len(x) > MAX_POINTS_PER_PIXEL * width and np.isfinite(y).all():
        block_size = int(len(x) // width)
        blocks = y[: len(y) // block_size * block_size].reshape(-1, block_size)
        starts = np.arange(len(blocks)) * block_size
        indices = np.unique(
            [*(starts + blocks.argmin(axis=1)), *(starts + blocks.argmax(axis=1)), 0, len(x) - 1]
        )
        x = x[indices]
        y = y[indices]
    if len(x) > MAX_UNMERGED_POINT_COUNT:
        enters_new_cell = (np.diff(x // MERGE_CELL_PIXELS) != 0) | (np.diff(y // MERGE_CELL_PIXELS) != 0)
        precedes_break = np.isnan(x[2:])
        is_kept = np.ones(len(x), bool)
        is_kept[1:-1] = enters_new_cell[:-1] | precedes_break
        x = x[is_kept]
        y = y[is_kept]
    return x, y
