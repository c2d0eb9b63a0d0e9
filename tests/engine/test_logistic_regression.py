import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.special import expit, log_expit

from mlgui.engine.logistic_regression import CrossEntropy, compute_example_cost, sigmoid
from mlgui.engine.optimisation.gradient_check import compute_numerical_gradient
from tests.support.course import approx_decimals


@pytest.mark.filterwarnings("error")
def test_sigmoid_and_example_cost_match_scipy_at_extreme_scores():
    z = np.array([-1e300, -800, -40, -1, 0, 1, 40, 800, 1e300])
    assert sigmoid(z) == approx(expit(z), rel=1e-12, abs=0)
    assert compute_example_cost(z, 1.0) == approx(-log_expit(z), rel=1e-12, abs=0)
    assert compute_example_cost(z, 0.0) == approx(-log_expit(-z), rel=1e-12, abs=0)


def test_float32_sigmoid_matches_scipy_and_keeps_dtype():
    z = np.linspace(-100, 100, 401, dtype=np.float32)
    assert sigmoid(z).dtype == np.float32
    assert sigmoid(z) == approx(expit(z), abs=2e-7)


@given(st.integers(0, 10**6))
def test_gradient_and_hessian_match_finite_differences(seed):
    rng = np.random.default_rng(seed)
    objective = CrossEntropy(rng.normal(size=(9, 3)), rng.integers(0, 2, (1, 9)).astype(float), 2.0)
    theta = rng.normal(size=3)
    assert objective(theta)[1] == approx(
        compute_numerical_gradient(lambda t: objective(t)[0], theta), abs=1e-7
    )
    expected = [(objective(theta + e)[1] - objective(theta - e)[1]) / 2e-5 for e in 1e-5 * np.eye(3)]
    assert objective.hessian(theta)[0] == approx(np.array(expected), abs=1e-7)


def test_regularised_cost_and_gradient_match_ex3():
    X = np.column_stack([np.ones(5), np.arange(1, 16).reshape(3, 5).T / 10])
    cost, gradient = CrossEntropy(X, np.array([[1.0, 0, 1, 0, 1]]), 3)(np.array([-2.0, -1, 1, 2]))
    assert cost == approx_decimals(2.534819)
    assert gradient == approx_decimals([0.146561, -0.548558, 0.724722, 1.398003])
