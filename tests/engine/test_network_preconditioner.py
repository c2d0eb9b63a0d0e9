"""The network's L-BFGS preconditioner, against finite differences and plain L-BFGS."""

from functools import partial
from itertools import islice

import numpy as np
from pytest import approx

from mlgui.engine.accelerated.network_preconditioner import precondition_gradient
from mlgui.engine.neural_network import Network, NetworkCost
from mlgui.engine.optimisation.gradient_check import compute_numerical_gradient
from mlgui.engine.optimisation.lbfgs import iterate_lbfgs
from mlgui.engine.optimisation.objective import evaluate_objective


def test_preconditioned_gradient_follows_the_gradient_of_a_centred_network():
    rng = np.random.default_rng(0)
    network = Network((3, 4, 2, 1))

    def uncentre_weights(centred_theta):
        """W (a − ½) + b is W a + (b − ½ Σ W)."""
        theta = centred_theta.copy()
        for W in network.get_weight_matrices(theta)[1:]:
            W[0] -= W[1:].sum(axis=0) / 2
        return theta

    objective = NetworkCost(network, rng.normal(size=(9, 3)), rng.random((9, 1)))
    centred_theta = network.initialise_weights(rng)
    centred_gradient = compute_numerical_gradient(
        lambda theta: objective.compute_cost(uncentre_weights(theta)), centred_theta
    )
    _, gradient = objective(uncentre_weights(centred_theta))
    assert precondition_gradient(network, gradient) == approx(uncentre_weights(centred_gradient), abs=1e-8)


def test_preconditioned_lbfgs_reaches_the_minimum_of_plain_lbfgs():
    rng = np.random.default_rng(0)
    network = Network((2, 2, 1))
    X = rng.normal(size=(60, 2))
    objective = NetworkCost(network, X, (X.sum(axis=1, keepdims=True) > 0).astype(float), lam=1)
    start = evaluate_objective(objective, network.initialise_weights(rng))
    *_, plain = islice(iterate_lbfgs(objective, start), 150)
    *_, preconditioned = islice(
        iterate_lbfgs(objective, start, 10, partial(precondition_gradient, network)), 150
    )
    assert preconditioned.cost == approx(plain.cost)
    assert preconditioned.cost < start.cost / 2
