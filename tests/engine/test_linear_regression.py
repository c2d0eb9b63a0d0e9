"""The taught formulas against scikit-learn, and the QR methods against the taught formulas."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import mean_squared_error

from mlgui.engine.accelerated import least_squares
from mlgui.engine.accelerated.least_squares import solve_by_qr
from mlgui.engine.features.redundancy import find_independent_columns, find_redundant_features
from mlgui.engine.linear_regression import (
    LeastSquares,
    compute_hypothesis_by_loop,
    prepend_ones,
    solve_normal_equation,
    solve_ridge,
)

seeds = st.integers(0, 10**6)


def make_problem(seed, m=30, n=3):
    rng = np.random.default_rng(seed)
    return prepend_ones(rng.normal(1, 2, (m, n))), rng.normal(size=m)


@given(seeds)
def test_normal_equation_and_cost_match_scikit_learn(seed):
    X, y = make_problem(seed)
    reference = LinearRegression().fit(X[:, 1:], y)
    predictions = reference.predict(X[:, 1:])
    theta = solve_normal_equation(X, y)
    cost, gradient = LeastSquares(X, y, len(y))(theta)
    assert theta == approx([reference.intercept_, *reference.coef_])
    assert compute_hypothesis_by_loop(theta.tolist(), X[0].tolist()) == approx(predictions[0])
    assert cost == approx(mean_squared_error(y, predictions) / 2)
    assert gradient == approx(0, abs=1e-10)


@given(seeds, st.sampled_from([1e-3, 1, 100]))
def test_ridge_matches_scikit_learn(seed, lam):
    X, y = make_problem(seed)
    reference = Ridge(lam).fit(X[:, 1:], y)
    assert solve_ridge(X, y, lam) == approx([reference.intercept_, *reference.coef_])


@given(seeds, st.sampled_from([0, 1e-3, 100]))
def test_batched_ridge_equals_plain_ridge_for_each_training_set_and_target(seed, lam):
    rng = np.random.default_rng(seed)
    X = prepend_ones(rng.normal(1, 2, (4, 20, 3)))
    Y = rng.normal(size=(4, 20, 2))
    expected = np.array([[solve_ridge(X[i], y, lam) for y in Y[i].T] for i in range(4)]).mT
    assert least_squares.solve_ridge_by_qr(X, Y, lam) == approx(expected)
    assert least_squares.solve_ridge_stably(X, Y, lam) == approx(expected)


def test_stable_ridge_is_stationary_when_feature_scales_differ_by_1e23():
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(30, 3))
    y = rng.normal(size=30)
    scales = np.array([1e-3, 1, 1e20])
    X = prepend_ones(Z * scales)
    theta = least_squares.solve_ridge_stably(X, y[:, None], 2.0)[:, 0]
    errors = X @ theta - y
    assert np.append(errors.sum(), Z.T @ errors + 2 * theta[1:] / scales) == approx(0, abs=1e-9)


def test_stable_ridge_gives_constant_feature_zero_weight():
    X, y = make_problem(0)
    theta = least_squares.solve_ridge_stably(np.column_stack([X, np.full(30, 0.1)]), y[:, None], 0)
    assert theta[:, 0] == approx([*solve_normal_equation(X, y), 0])


@given(seeds, st.sampled_from([3, 10, 200]))
def test_qr_reduction_preserves_cost_and_gradient(seed, m):
    X, y = make_problem(seed, m)
    theta = np.random.default_rng(seed).normal(size=4)
    reduced = least_squares.reduce_by_qr(X, y)
    expected_cost, expected_gradient = LeastSquares(X, y, m)(theta)
    assert len(reduced.X) <= 5
    assert reduced(theta)[0] == approx(expected_cost)
    assert reduced(theta)[1] == approx(expected_gradient)


@pytest.mark.parametrize("noise", [1, 0.05, 1e-4, 1e-9])
def test_qr_reduction_preserves_small_cost(noise):
    rng = np.random.default_rng(0)
    X = prepend_ones(rng.normal(size=(300, 4)))
    y = X @ rng.normal(size=5) + rng.normal(0, noise, 300)
    theta, (squared_error,), *_ = np.linalg.lstsq(X, y)
    assert least_squares.reduce_by_qr(X, y)(theta)[0] == approx(squared_error / 600, rel=1e-5, abs=0)


@given(seeds)
def test_qr_solution_with_dependent_columns_equals_pseudo_inverse(seed):
    X, y = make_problem(seed)
    X = np.insert(X, 3, X[:, 1] - 2 * X[:, 2], axis=1)
    assert find_independent_columns(X) == [0, 1, 2, 4]
    assert find_redundant_features(X) == [2]
    theta = least_squares.get_minimum_norm_solution(*solve_by_qr(X, y, [0, 1, 2, 4]))
    assert theta == approx(np.linalg.pinv(X, 1e-12) @ y)
