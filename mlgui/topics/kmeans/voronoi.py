"""Voronoi cells in a plane, by clipping a polygon to half-planes."""

import numpy as np

from mlgui.base.arrays import Array

type Polygon = list[list[float]]  # the vertices [x, y], in order


def compute_cells(sites: Array, bounds: Array) -> list[Array]:
    """Return, for each of `sites` (K, 2), the part of the convex polygon `bounds` that is nearest to it.

    Polygons are (vertices, 2). A cell outside `bounds` has no vertices.
    """
    squared_norms = (sites**2).sum(axis=1)
    cells = []
    for site, squared_norm in zip(sites, squared_norms, strict=True):
        # p is at least as near to `site` as to another site s where 2 (s − site)ᵀp ≤ ‖s‖² − ‖site‖².
        half_planes = np.column_stack([2 * (sites - site), squared_norms - squared_norm])
        polygon = bounds.tolist()
        for a, b, c in half_planes.tolist():
            polygon = _clip_polygon(polygon, a, b, c)
        cells.append(np.array(polygon).reshape(-1, 2))
    return cells


def _clip_polygon(polygon: Polygon, a: float, b: float, c: float) -> Polygon:
    """Return the part of `polygon` where ax + by ≤ c (Sutherland–Hodgman)."""
    excesses = [a * x + b * y - c for x, y in polygon]
    if max(excesses, default=0) <= 0:
        return polygon
    clipped = []
    for index, (x, y) in enumerate(polygon):
        excess = excesses[index]
        previous_excess = excesses[index - 1]
        if (previous_excess > 0) != (excess > 0):
            previous_x, previous_y = polygon[index - 1]
            t = previous_excess / (previous_excess - excess)
            clipped.append([previous_x + t * (x - previous_x), previous_y + t * (y - previous_y)])
        if excess <= 0:
            clipped.append([x, y])
    return clipped
