"""The density on the plotted plane, and its contours."""

from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import UNIT_CIRCLE, Grid
from mlgui.models.decision_regions import FeaturePlane
from mlgui.topics.anomaly.density_slice import DensitySlice
from mlgui.topics.anomaly.detector import MIN_LOG_P, Detector

CONTOUR_RADII = np.array([1.0, 2.0, 3.0])  # in standard deviations from the peak
CONTOUR_CIRCLES = np.concatenate(CONTOUR_RADII[:, None, None] * UNIT_CIRCLE)
GRID_SIZE = 110
COARSE_GRID_SIZE = 40
COARSE_GRID_MIN_FEATURE_COUNT = 30


class DensityContours(NamedTuple):
    """Lines are points (k, 2), separated by NaN."""

    plane: FeaturePlane
    grid: Grid
    log_p: Array  # (len(grid.v), len(grid.u))
    sigma_contours: Array  # the lines at `CONTOUR_RADII`
    boundary: Array  # the line p = ε


def compute_density_contours(detector: Detector, plane: FeaturePlane, log_epsilon: float) -> DensityContours:
    """Evaluate log p on `plane`, with the other features at their training means."""
    dataset = detector.dataset
    n = len(dataset.feature_names)
    grid = plane.make_grid(dataset, GRID_SIZE if n < COARSE_GRID_MIN_FEATURE_COUNT else COARSE_GRID_SIZE)
    if detector.uses_raw_features and n > 1:
        return _compute_elliptical_contours(detector, plane, grid, log_epsilon)
    X = plane.make_examples(dataset, *np.meshgrid(grid.u, grid.v)).reshape(-1, n)
    log_p = detector.compute_log_p(detector.compute_features(X)).reshape(len(grid.v), -1)
    sigma_contours = grid.compute_contours(log_p, *(log_p.max() - CONTOUR_RADII**2 / 2))
    return DensityContours(plane, grid, log_p, sigma_contours, grid.compute_contours(log_p, log_epsilon))


def _compute_elliptical_contours(
    detector: Detector, plane: FeaturePlane, grid: Grid, log_epsilon: float
) -> DensityContours:
    """Return the contours in closed form, for a density that is Gaussian in the plotted features."""
    density = DensitySlice.from_density(detector.density, plane.x_index, plane.y_index)
    log_p = np.fmax(density.compute_log_p(grid.u, grid.v), MIN_LOG_P)
    radius = max(0.0, 2 * (density.log_peak - log_epsilon)) ** 0.5
    half_width = radius * (density.width + abs(density.shear) * density.height)
    half_height = radius * density.height
    grid_width = grid.u[-1] - grid.u[0]
    grid_height = grid.v[-1] - grid.v[0]
    if 0 < half_height < 2 * grid_height and half_width < 2 * grid_width:
        boundary = density.compute_ellipse(radius * UNIT_CIRCLE)
    else:  # the polygon of an ellipse far larger than the plot would show its vertices
        boundary = grid.compute_contours(log_p, log_epsilon)
    return DensityContours(plane, grid, log_p, density.compute_ellipse(CONTOUR_CIRCLES), boundary)
