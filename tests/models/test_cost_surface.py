import numpy as np
import pytest
from pytest import approx

from mlgui.base.grid import Grid
from mlgui.models.cost_surface import CostSurface, slice_costs, trace_ellipse
from tests.support.supervised import run_experiment

GRID = Grid.from_ranges((-3, 3), (-4, 4), 81)


def compute_squared_norms(points):
    return (points**2).sum(axis=1)


@pytest.mark.parametrize("scaling", ["none", "max", "standard"])
def test_least_squares_contours_have_constant_cost(scaling):
    problem = run_experiment("descent", "ames-sample", scaling=scaling).problem
    X = problem.scaler.build_design_matrix(problem.dataset.X)
    for contour in problem.cost_surface.contours.reshape(12, -1, 2):
        points = contour[:-1]  # the last is NaN
        costs = ((points @ X.T - problem.dataset.y) ** 2).mean(axis=1) / 2
        assert costs == approx(costs[0])
        assert costs[0] > problem.optimal_cost
        assert problem.cost_slice(*points.T) == approx(costs)


def test_height_of_sliced_paraboloid_is_distance_from_minimum():
    compute_costs = slice_costs(compute_squared_norms, np.array([2.0, 9, 9, 1]))
    surface = CostSurface.from_costs(GRID, compute_costs, min_cost=5)
    assert surface.height == approx(np.hypot(GRID.u, GRID.v[:, None]) / 5, abs=1e-7)
    assert np.nanmax(np.hypot(*surface.contours.T)) == approx(0.9 * 5, rel=1e-3)


def test_ranked_height_is_fraction_of_lower_costs_with_nan_highest():
    costs = np.array([5.0, np.nan, -1, 1e9])
    surface = CostSurface.from_ranks(Grid.from_ranges((0, 1), (0, 1), 2), lambda points: costs)
    assert surface.height.tolist() == [[0.25, 0.75], [0, 0.5]]
    assert surface.min_cost == -1


def test_ellipse_is_unit_level_set_and_starts_on_major_axis():
    H = np.array([[5.0, 4], [4, 5]])  # eigenvalues 1 and 9
    points = trace_ellipse(H)[:-1]
    assert ((points @ H) * points).sum(axis=1) == approx(1)
    assert np.hypot(*points[0]) == approx(1)
