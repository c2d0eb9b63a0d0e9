import numpy as np
import pytest
from pytest import approx

from mlgui.base.grid import Grid


@pytest.mark.parametrize("seed", range(20))
def test_contour_of_plane_lies_on_its_level_and_ends_on_grid_boundary(seed):
    rng = np.random.default_rng(seed)
    grid = Grid.from_ranges((-2, 3), (10, 11), 9)
    u_weight = rng.normal()
    v_weight = rng.normal(0, 4)
    z = u_weight * grid.u + v_weight * (grid.v[:, None] - 10.5)
    for level in (-1, 0, 1, 1000):
        points = grid.compute_contours(z, level)
        if not z.min() < level < z.max():
            assert points.shape == (0, 2)
            continue
        assert np.isnan(points[-1]).all()
        u, v = points[:-1].T
        assert u_weight * u + v_weight * (v - 10.5) == approx(level, abs=1e-9)
        for end in (0, -1):
            assert np.isclose([u[end], u[end], v[end], v[end]], [-2, 3, 10, 11]).any()
