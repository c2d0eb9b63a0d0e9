"""The optimisers, against their textbook formulas, SciPy and scikit-learn."""

from itertools import islice, pairwise

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import rosen, rosen_der
from scipy.signal import lfilter
from scipy.special import expit
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

from mlgui.engine.linear_regression import LeastSquares
from mlgui.engine.optimisation.lbfgs import InverseHessianEstimate, iterate_lbfgs
from mlgui.engine.optimisation.objective import evaluate_objective
from mlgui.engine.optimisation.partial_gradients import sum_shard
from mlgui.engine.optimisation.sgd import run_sgd
from mlgui.engine.optimisation.update_rules import OptimiserState

STEP_COUNT = 30
GRADIENTS = np.random.default_rng(0).normal(size=(50, 6)) * np.geomspace(1e-7, 100, 6)


def evaluate_rosenbrock(theta):
    return float(rosen(theta)), rosen_der(theta)


def run_lbfgs(memory_size, dtype=float):
    start = evaluate_objective(evaluate_rosenbrock, np.linspace(-1, 0.5, 12, dtype=dtype))
    return list(islice(iterate_lbfgs(evaluate_rosenbrock, start, memory_size), STEP_COUNT))


def apply_updates(update_rule, alpha):
    state = OptimiserState(np.zeros(6))
    for gradient in GRADIENTS:
        state = update_rule(state, gradient, alpha)
    return state.theta


@pytest.mark.parametrize("memory_size", [1, 4, 10])
def test_lbfgs_direction_equals_explicit_bfgs_updates(memory_size):
    iterates = run_lbfgs(memory_size)
    pairs = [(b.theta - a.theta, b.gradient - a.gradient) for a, b in pairwise(iterates)][-memory_size:]
    s, y = pairs[-1]
    preconditioner = np.eye(12) + 0.5
    H_inverse = preconditioner * (s @ y) / (y @ preconditioner @ y)
    for s, y in pairs:
        V = np.eye(12) - np.outer(y, s) / (s @ y)
        H_inverse = V.T @ H_inverse @ V + np.outer(s, s) / (s @ y)
    theta, _, gradient, memory = iterates[-1]
    estimate = InverseHessianEstimate(theta, memory_size, preconditioner.dot, memory)
    assert estimate.compute_direction(gradient) == approx(-H_inverse @ gradient)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_lbfgs_resumed_from_any_iterate_gives_identical_theta(dtype):
    iterates = run_lbfgs(4, dtype)
    for index, start in enumerate(iterates[:-1]):
        *_, final = islice(iterate_lbfgs(evaluate_rosenbrock, start, 4), STEP_COUNT - 1 - index)
        assert final.theta.dtype == dtype
        assert np.array_equal(final.theta, iterates[-1].theta)


@pytest.mark.parametrize(
    "update_rule, reference_class, options",
    [
        (OptimiserState.apply_adam, AdamOptimizer, {}),
        (OptimiserState.apply_momentum, SGDOptimizer, {"nesterov": False}),
    ],
    ids=["adam", "momentum"],
)
def test_update_rule_matches_scikit_learn(update_rule, reference_class, options):
    expected = np.zeros(6)
    reference = reference_class([expected], 0.01, **options)
    for gradient in GRADIENTS:
        reference.update_params([expected], [gradient])
    # SUBNORMAL_GUARD shifts the gradients of size 1e-7 by one part in 1e8.
    assert apply_updates(update_rule, 0.01) == approx(expected, abs=1e-8)


def test_rmsprop_divides_by_root_of_filtered_squared_gradient():
    v = lfilter([0.1], [1, -0.9], GRADIENTS**2, axis=0)
    expected = -0.01 * (GRADIENTS / (np.sqrt(v) + 1e-8)).sum(axis=0)
    assert apply_updates(OptimiserState.apply_rmsprop, 0.01) == approx(expected)


def test_adam_with_zero_gradient_keeps_float32_moments_normal():
    state = OptimiserState(np.ones(3, np.float32)).apply_adam(np.ones(3, np.float32), 0.01)
    for _ in range(1000):
        state = state.apply_adam(np.zeros(3, np.float32), 0.01)
    assert state.theta.dtype == np.float32
    assert state.first_moment.min() >= np.finfo(np.float32).smallest_normal


@pytest.mark.parametrize("batch_size", [1, 4, 12])
def test_logistic_sgd_returns_each_theta_and_the_costs_before_each_update(batch_size):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(12, 3))
    y = rng.random(12).round()
    theta = rng.normal(size=3)
    alphas = rng.random(12 // batch_size)
    thetas, costs = run_sgd(X, y, theta, alphas, logistic=True)
    for index, rows in enumerate(np.arange(12).reshape(-1, batch_size)):
        h = expit(X[rows] @ theta)
        theta = theta - alphas[index] * np.mean((h - y[rows])[:, None] * X[rows], axis=0)
        assert costs[rows] == approx(-np.log(np.where(y[rows], h, 1 - h)))
        assert thetas[index] == approx(theta)


def test_shard_sums_over_several_chunks_equal_m_times_least_squares():
    rng = np.random.default_rng(0)
    m = 30_000
    X = rng.normal(size=(m, 8))
    y = rng.normal(size=m)
    theta = rng.normal(size=8)
    gradient_sum, squared_error = sum_shard(X, y, theta)
    cost, gradient = LeastSquares(X, y, m)(theta)
    assert gradient_sum == approx(m * gradient)
    assert squared_error == approx(2 * m * cost)
