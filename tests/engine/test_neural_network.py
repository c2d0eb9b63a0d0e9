"""The network's cost and gradient, against finite differences, scikit-learn and the course's values."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.neural_network import MLPClassifier

from mlgui.engine.logistic_regression import CrossEntropy, sigmoid
from mlgui.engine.neural_network import ACTIVATIONS, Network, NetworkCost
from mlgui.engine.optimisation.gradient_check import compute_numerical_gradient, compute_relative_difference


@pytest.mark.slow
@settings(max_examples=80)
@given(
    seed=st.integers(0, 10**6),
    layer_sizes=st.lists(st.integers(1, 5), min_size=2, max_size=6),
    activation=st.sampled_from(list(ACTIVATIONS)),
    regression=st.booleans(),
    lam=st.sampled_from([0, 3]),
    l1=st.booleans(),
)
def test_gradient_of_any_architecture_matches_finite_differences(
    seed, layer_sizes, activation, regression, lam, l1
):
    rng = np.random.default_rng(seed)
    network = Network(tuple(layer_sizes), ACTIVATIONS[activation], regression)
    X = rng.normal(size=(6, layer_sizes[0]))
    Y = rng.random((6, layer_sizes[-1])).round()
    theta = network.initialise_weights(rng)
    layers = zip(network.propagate_forward(theta, X), network.get_weight_matrices(theta), strict=False)
    min_abs_z = min(np.abs(a @ W[1:] + W[0]).min() for a, W in layers)
    assume(min(np.abs(theta).min(), min_abs_z) > 1e-4)  # |θ| and ReLU are not differentiable at 0
    objective = NetworkCost(network, X, Y, lam, l1)
    expected = compute_numerical_gradient(objective.compute_cost, theta, 1e-6)
    assert compute_relative_difference(objective(theta)[1], expected) < 1e-7


def test_minibatch_gradients_average_to_the_regularised_gradient():
    rng = np.random.default_rng(0)
    network = Network((3, 4, 2))
    objective = NetworkCost(network, rng.normal(size=(12, 3)), rng.random((12, 2)).round(), lam=3)
    theta = network.initialise_weights(rng)
    estimates = [objective.estimate_gradient(theta, rows) for rows in rng.permutation(12).reshape(4, 3)]
    assert np.mean(estimates, axis=0) == approx(
        compute_numerical_gradient(objective.compute_cost, theta), abs=1e-8
    )


@pytest.mark.filterwarnings("ignore:.*converge")
def test_cost_and_hypothesis_match_scikit_learn():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 3))
    Y = np.eye(3)[rng.integers(0, 3, 40)]
    reference = MLPClassifier((4, 2), "logistic", solver="lbfgs", alpha=0.02, max_iter=15, random_state=0)
    reference.fit(X, Y)
    layers = zip(reference.intercepts_, reference.coefs_, strict=True)
    theta = np.concatenate([np.vstack(layer).ravel() for layer in layers])
    network = Network((3, 4, 2, 3))
    assert network.compute_hypothesis(network.compute_scores(theta, X)) == approx(reference.predict_proba(X))
    assert NetworkCost(network, X, Y, 0.02).compute_cost(theta) == approx(reference.loss_)


def test_regularised_logistic_cost_matches_ex3():
    X = np.column_stack([np.ones(5), np.arange(1, 16).reshape(5, 3, order="F") / 10])
    cost, gradient = CrossEntropy(X, np.array([[1.0, 0, 1, 0, 1]]), 3)(np.array([-2.0, -1, 1, 2]))
    assert cost == approx(2.534819, abs=1e-6)
    assert gradient == approx([0.146561, -0.548558, 0.724722, 1.398003], abs=1e-6)


@pytest.mark.parametrize("lam, expected_cost", [(0, 2.100951), (3, 2.146360)])
def test_cost_of_debug_network_matches_ex4(lam, expected_cost):
    sines = np.sin(np.arange(1, 21)) / 10
    X = sines[:15].reshape(5, 3, order="F")
    Y = np.eye(3)[np.arange(1, 6) % 3]
    objective = NetworkCost(Network((3, 5, 3)), X, Y, lam)
    theta = np.append(sines, sines[:18])
    assert objective.compute_cost(theta) == approx(expected_cost, abs=1e-6)
    assert (
        compute_relative_difference(
            objective(theta)[1], compute_numerical_gradient(objective.compute_cost, theta)
        )
        < 1e-9
    )


def test_sigmoid_derivative_matches_ex4():
    derivatives = ACTIVATIONS["sigmoid"].derivative(sigmoid(np.array([-1, -0.5, 0])))
    assert derivatives == approx([0.196612, 0.235004, 0.25], abs=1e-6)
