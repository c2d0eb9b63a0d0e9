"""The collaborative-filtering cost against its definition, and sparse ratings against the dense formula."""

import numpy as np
import pytest
from hypothesis import given
from pytest import approx

from mlgui.engine.accelerated.sparse_ratings import SparseRatings, create_objective
from mlgui.engine.collaborative_filtering import compute_cost_and_gradients
from mlgui.engine.optimisation.gradient_check import compute_numerical_gradient
from tests.support.unsupervised import SEEDS


@given(SEEDS)
def test_cost_sums_over_rated_cells_and_gradients_match_finite_differences(seed):
    rng = np.random.default_rng(seed)
    Y = rng.normal(size=(5, 4))
    R = rng.random(Y.shape) < 0.6
    parameters = rng.normal(size=9 * 2)

    def compute_at(parameters):
        return compute_cost_and_gradients(*np.split(parameters.reshape(9, 2), [5]), Y, R, 1.5)

    X, Theta = np.split(parameters.reshape(9, 2), [5])
    squared_error = sum((Theta[j] @ X[i] - Y[i, j]) ** 2 for i, j in np.argwhere(R))
    J, *gradients = compute_at(parameters)
    assert approx(squared_error / 2 + 1.5 / 2 * parameters @ parameters) == J
    expected_gradient = compute_numerical_gradient(lambda point: compute_at(point)[0], parameters)
    assert np.vstack(gradients).ravel() == approx(expected_gradient, abs=1e-6)


@pytest.mark.parametrize("rated_fraction", [0.01, 0.05, 0.5])
def test_objective_matches_dense_formula_at_any_density(rated_fraction):
    rng = np.random.default_rng(0)
    Y = rng.normal(size=(800, 600))  # even 1% of the cells are more than one chunk
    R = rng.random(Y.shape) < rated_fraction
    rows = rng.normal(size=(1400, 3))
    cost, gradient = create_objective(SparseRatings(*R.nonzero(), Y[R], R.shape), 2.0)(rows.ravel())
    expected_cost, *expected_gradients = compute_cost_and_gradients(rows[:800], rows[800:], Y, R, 2.0)
    assert cost == approx(expected_cost)
    assert gradient == approx(np.vstack(expected_gradients).ravel())


@pytest.mark.parametrize("update_users", [False, True])
def test_als_step_zeroes_gradient_of_updated_factor_and_keeps_the_other(update_users):
    rng = np.random.default_rng(0)
    Y = rng.normal(size=(12, 8))
    R = rng.random(Y.shape) < 0.5
    ratings = SparseRatings(*R.nonzero(), Y[R], R.shape)
    parameters = rng.normal(size=20 * 3)
    old_X, old_Theta = ratings.split_parameters(parameters)
    X, Theta = ratings.split_parameters(ratings.run_als_step(parameters, 0.7, update_users))
    _, X_gradient, Theta_gradient = compute_cost_and_gradients(X, Theta, Y, R, 0.7)
    if update_users:
        assert np.array_equal(X, old_X) and np.abs(Theta_gradient).max() < 1e-9
    else:
        assert np.array_equal(Theta, old_Theta) and np.abs(X_gradient).max() < 1e-9
