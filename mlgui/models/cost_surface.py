"""The cost J as a function of two parameters (u, v), sampled for contour and surface plots."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlgui.base.arrays import Array, Span
from mlgui.base.grid import UNIT_CIRCLE, Grid, round_up, scale_span

type BatchCost = Callable[[Array], Array]  # parameter vectors (k, d) → J at each (k,)

HEIGHT_LEVELS = np.linspace(0.07, 0.9, 10)  # the contours of `CostSurface.from_costs`
QUANTILE_LEVELS = np.linspace(0.08, 0.98, 12) ** 2  # the contours of `CostSurface.from_ranks`
ELLIPSE_LEVELS = np.linspace(0.2, 1.15, 12) ** 2  # the contours of a `QuadraticSurface`, as heights
MAX_FINITE_COST = 1e300

GRID_SIZE = 81
MESH_SIZE = 21
MAX_EQUAL_SCALE_RATIO = 8  # the axes share a scale if their ranges differ by less than this factor
WINDOW_POSITION_STEPS = 8  # per half width; rounding keeps the window still under small changes of the data
MIN_RELATIVE_CURVATURE = 1e-8  # gives a finite ellipse where the Hessian is singular


def select_plotted_parameters(parameter_count: int) -> list[int]:
    """Return the indices in θ of u and v: θ₀ and θ₁ for one feature, and θ₁ and θ₂ for more."""
    return [0, 1] if parameter_count == 2 else [1, 2]


def slice_costs(compute_costs: BatchCost, theta: Array) -> BatchCost:
    """Return J as a function of points (u, v), with the parameters that are not plotted fixed at `theta`."""

    def compute_slice_costs(points: Array) -> Array:
        thetas = np.tile(theta, (len(points), 1))
        thetas[:, select_plotted_parameters(len(theta))] = points
        return compute_costs(thetas)

    return compute_slice_costs


def trace_ellipse(H: Array, min_curvature: float = 1e-300) -> Array:
    """Return the points d (k, 2) with dᵀHd = 1: a contour of a quadratic cost, centred on 0.

    The first point is an end of the major axis, and the last is NaN, which separates joined contours.
    Eigenvalues of H (2, 2) are raised to `min_curvature`.
    """
    curvatures, axes = np.linalg.eigh(H)
    return np.asarray(UNIT_CIRCLE @ (axes / np.sqrt(curvatures.clip(min_curvature))).T)


@dataclass(frozen=True, eq=False)
class CostSurface:
    """The shading and contours of J on a grid."""

    grid: Grid
    height: Array  # (len(v), len(u)) it increases with J, from 0 to about 1
    contours: Array  # (k, 2) with NaN between lines
    min_cost: float

    @staticmethod
    def from_costs(grid: Grid, compute_costs: BatchCost, min_cost: float) -> CostSurface:
        """Sample a J whose minimum is known. The height is √(J − `min_cost`), scaled to a maximum of 1.

        `compute_costs` gets one grid row at a time, which bounds its memory on large data.
        """
        rows = np.split(grid.points, len(grid.v))
        excess = np.array([compute_costs(points) for points in rows]) - min_cost
        height = np.sqrt(excess.clip(0) / (excess.max() or 1))
        return CostSurface(grid, height, grid.compute_contours(height, *HEIGHT_LEVELS), min_cost)

    @staticmethod
    def from_ranks(grid: Grid, compute_costs: BatchCost) -> CostSurface:
        """Sample any J, which may be infinite or NaN in places. `min_cost` is the minimum on the grid.

        The height is the quantile of J, so the region near the minimum is visible however steep J is.
        """
        J = compute_costs(grid.points).reshape(len(grid.v), -1)
        J = np.nan_to_num(J, nan=MAX_FINITE_COST, posinf=MAX_FINITE_COST, neginf=-MAX_FINITE_COST)
        sorted_costs = np.sort(J, axis=None)
        height = sorted_costs.searchsorted(J) / J.size
        levels = np.unique(np.quantile(sorted_costs, QUANTILE_LEVELS))
        return CostSurface(grid, height, grid.compute_contours(J, *levels), float(sorted_costs[0]))


@dataclass(frozen=True, eq=False)
class QuadraticCost:
    """J = `min_cost` + dᵀHd / 2, where d = (u, v) − `optimum`."""

    H: Array  # (2, 2) positive semi-definite
    optimum: Array  # (2,)
    min_cost: float

    def __call__(self, u: Any, v: Any) -> Any:
        """Return J at numbers or at arrays that broadcast."""
        return self.min_cost + self.compute_excess(u, v)

    def compute_excess(self, u: Any, v: Any) -> Any:
        """Return J − `min_cost` as a sum of two squares, so that rounding cannot make it negative."""
        (h_uu, h_uv), (_, h_vv) = self.H.tolist()
        du = u - self.optimum[0]
        dv = v - self.optimum[1]
        shear = h_uv / h_uu if h_uu else 0.0
        return (h_uu * (du + shear * dv) ** 2 + max(h_vv - shear * h_uv, 0) * dv**2) / 2


@dataclass(frozen=True, eq=False)
class QuadraticSurface(CostSurface):
    """The surface of a quadratic J, with exact elliptical contours and a coarse mesh for a 3-D plot.

    The height is √(J − `min_cost`), scaled to a maximum of 1 within `window`.
    """

    window: tuple[Span, Span]  # the ranges of u and v to show
    has_equal_scales: bool  # both ranges have the same length
    mesh: Grid
    mesh_cost: Array

    @staticmethod
    def from_quadratic(cost: QuadraticCost, variance: float) -> QuadraticSurface:
        """Choose a window with the origin, the optimum, and a rise in J comparable to y's `variance`."""
        half_widths = np.array(
            [
                round_up(max(1.12 * abs(optimum), 1.2 * math.sqrt(variance / (curvature or 1))))
                for optimum, curvature in zip(cost.optimum, cost.H.diagonal(), strict=True)
            ]
        )
        has_equal_scales = bool(half_widths.max() < MAX_EQUAL_SCALE_RATIO * half_widths.min())
        if has_equal_scales:
            half_widths[:] = half_widths.max()
        step = half_widths / WINDOW_POSITION_STEPS
        centre = np.round(cost.optimum / step) * step
        u_span, v_span = zip((centre - half_widths).tolist(), (centre + half_widths).tolist(), strict=True)
        mesh = Grid.from_ranges(u_span, v_span, MESH_SIZE)
        mesh_excess = cost.compute_excess(mesh.u, mesh.v[:, None])
        max_excess = float(mesh_excess.max()) or 1.0

        # With equal scales, a plot that is not square shows more than the window.
        u_factor, v_factor = (3, 2) if has_equal_scales else (1, 1)
        grid = Grid.from_ranges(scale_span(u_span, u_factor), scale_span(v_span, v_factor), GRID_SIZE)
        height = np.sqrt(cost.compute_excess(grid.u, grid.v[:, None]) / max_excess, dtype=np.float32)

        # The ellipse at height 1 is traced in units of the half widths, where H is better conditioned.
        scaled_hessian = cost.H * np.outer(half_widths, half_widths) / (2 * max_excess)
        ellipse = trace_ellipse(scaled_hessian, MIN_RELATIVE_CURVATURE) * half_widths
        return QuadraticSurface(
            grid=grid,
            height=height,
            contours=cost.optimum + np.concatenate([level * ellipse for level in ELLIPSE_LEVELS]),
            min_cost=cost.min_cost,
            window=(u_span, v_span),
            has_equal_scales=has_equal_scales,
            mesh=mesh,
            mesh_cost=cost.min_cost + mesh_excess,
        )
