"""Exact symmetry between hidden units that start with identical weights.

Identical units get identical updates in exact arithmetic. BLAS rounds some columns differently from others,
which would break the symmetry and hide why weights must be initialised at random.
"""

from itertools import pairwise

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.neural_network import Network, NetworkCost


def find_symmetric_indices(network: Network) -> Array:
    """Map each index of θ to the index of the matching weight of unit 0 in the same hidden layer."""
    indices = np.arange(network.parameter_count)
    for incoming, outgoing in pairwise(network.get_weight_matrices(indices)):
        incoming[:] = incoming[:, :1]
        outgoing[1:] = outgoing[1]
    return indices


def is_symmetric(network: Network, theta: Array) -> bool:
    """Return whether, in each hidden layer, all units have the same incoming and outgoing weights."""
    return np.array_equal(theta, theta[find_symmetric_indices(network)])


class SymmetryPreservingCost:
    """A `NetworkCost` that gives every hidden unit the gradient of unit 0 in its layer."""

    def __init__(self, objective: NetworkCost) -> None:
        self._objective = objective
        self._indices = find_symmetric_indices(objective.network)

    def __call__(self, theta: Array) -> tuple[float, Array]:
        """Return J and ∇J. `theta` is made symmetric in place, since L-BFGS computes it with BLAS too."""
        theta[:] = theta[self._indices]
        cost, gradient = self._objective(theta)
        return cost, gradient[self._indices]

    def estimate_gradient(self, theta: Array, rows: Array) -> Array:
        """Return ∇J estimated from the mini-batch with the indices `rows`."""
        return np.asarray(self._objective.estimate_gradient(theta, rows)[self._indices])
