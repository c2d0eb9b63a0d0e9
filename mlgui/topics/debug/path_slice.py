"""A two-dimensional slice of a cost function, chosen to show the path of a run."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import Grid
from mlgui.base.messages import InputError
from mlgui.data.dataset import compute_padded_span
from mlgui.models.cost_surface import CostSurface
from mlgui.topics.debug.optimiser_comparison import OptimiserResult

MAX_PATH_POINT_COUNT = 150
GRID_SIZE = 25
MAX_COST_RATIO = 100  # to |J| + 1 at the start; the path ends at the last step within it
MARGIN_FRACTION = 0.15  # of the extent of the path
DIRECTION_NOISE = 1e-12  # makes the plane well defined if the path is straight, or a single point


class PathSlice(NamedTuple):
    surface: CostSurface
    steps: Array  # (k,) in ascending order
    path: Array  # (k, 2) θ at `steps`, in the coordinates of the plane


def compute_path_slice(result: OptimiserResult, compute_cost: Callable[[Array], float]) -> PathSlice:
    """Sample J on a plane around the run's path. With one or two parameters, the axes are those of θ."""
    steps = _select_path_steps(result.get_series("cost"))
    thetas: Array = np.nan_to_num([result.get_state(step).iterate.theta for step in steps.tolist()])
    n = thetas.shape[1]
    if n <= 2:
        origin: Array = np.zeros(n)
        axes: Array = np.eye(2, n)
        path = thetas[:, [0, -1]]
    else:
        origin = thetas[0]
        axes = _find_plane_axes(thetas - origin)
        path = (thetas - origin) @ axes.T

    def compute_cost_or_nan(point: Array) -> float:
        try:
            return compute_cost(origin + point @ axes)
        except InputError:  # the plane may extend beyond the domain of J, which is no fault of the run
            return np.nan

    surface = CostSurface.from_ranks(
        _make_grid_around(path), lambda points: np.array([compute_cost_or_nan(point) for point in points])
    )
    return PathSlice(surface, steps, path)


def _select_path_steps(costs: Array) -> Array:
    """Return geometrically spaced steps, since θ moves most at the start."""
    bounded_steps = np.flatnonzero(np.abs(costs) <= MAX_COST_RATIO * (abs(costs[0]) + 1))
    step_numbers: Array = np.geomspace(1, 1 + bounded_steps.max(initial=0), MAX_PATH_POINT_COUNT)
    return np.unique(step_numbers.astype(int) - 1)


def _find_plane_axes(displacements: Array) -> Array:
    """Return orthonormal axes (2, n) for a path given by its `displacements` (k, n) from the start.

    The first points to the end of the path, and the second to its largest deviation from that line.
    """
    n = displacements.shape[1]
    rng = np.random.default_rng(0)
    chord: Array = displacements[-1] + DIRECTION_NOISE * rng.normal(size=n)
    deviations: Array = displacements - np.outer(displacements @ chord / (chord @ chord), chord)
    distances: Array = np.linalg.norm(deviations, axis=1)
    largest_deviation: Array = deviations[distances.argmax()] + DIRECTION_NOISE * rng.normal(size=n)
    Q, R = np.linalg.qr(np.column_stack([chord, largest_deviation]))
    axes: Array = Q * np.sign(R.diagonal())
    return axes.T


def _make_grid_around(path: Array) -> Grid:
    margin = MARGIN_FRACTION * float(np.ptp(path, axis=0).max()) or 1.0
    u_span, v_span = (
        compute_padded_span(np.array([values.min() - margin, values.max() + margin]), MARGIN_FRACTION)
        for values in path.T
    )
    return Grid.from_ranges(u_span, v_span, GRID_SIZE)
