"""A fully connected neural network: forward propagation, back-propagation and the cost J(Θ).

θ is every Θ⁽ˡ⁾ unrolled into one vector. W is Θ⁽ˡ⁾ transposed, (inputs + 1, units), with the biases in row 0.
X, Y, a, z and δ have one row for each example.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.logistic_regression import compute_example_cost, sigmoid


class Activation(NamedTuple):
    """The activation function of the hidden units."""

    g: Callable[[Array], Array]
    derivative: Callable[[Array], Array]  # a = g(z) → g′(z)
    centre: float = 0.0  # g(0)


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, lambda a: a * (1 - a), centre=0.5),
    "tanh": Activation(np.tanh, lambda a: 1 - a * a),
    "relu": Activation(lambda z: np.maximum(z, 0), lambda a: a > 0),
    "linear": Activation(lambda z: z, np.ones_like),
}


def compute_weighted_sums(W: Array, a: Array) -> Array:
    """Return z = Θ a, (m, units), where Θ = Wᵀ and its first column multiplies the bias unit a₀ = 1."""
    Theta = W.T
    z: Array = Theta[:, 1:].dot(a.T).T + Theta[:, 0]  # column-major, which is faster than a.dot(W[1:])
    return z


@dataclass(frozen=True)
class Network:
    """An architecture. The weights θ are an argument of each method."""

    layer_sizes: tuple[int, ...]  # the number of inputs, of units in each hidden layer, and of outputs
    activation: Activation = ACTIVATIONS["sigmoid"]
    regression: bool = False  # a linear output and squared error, in place of sigmoids and cross-entropy

    def propagate_forward(self, theta: Array, X: Array) -> list[Array]:
        """From a⁽¹⁾ = x, repeat z⁽ˡ⁺¹⁾ = Θ⁽ˡ⁾ a⁽ˡ⁾ and a⁽ˡ⁺¹⁾ = g(z⁽ˡ⁺¹⁾).

        Return [a⁽¹⁾, …, a⁽ᴸ⁻¹⁾, z⁽ᴸ⁾], each (m, units). The output is left as z so that J stays finite.
        """
        *hidden_weights, output_weights = self.get_weight_matrices(theta)
        a = [X]
        for W in hidden_weights:
            z = compute_weighted_sums(W, a[-1])
            a.append(self.activation.g(z))
        return [*a, compute_weighted_sums(output_weights, a[-1])]

    def propagate_backward(self, theta: Array, layers: list[Array], Y: Array) -> list[Array]:
        """From δ⁽ᴸ⁾ = h(x) − y, repeat δ⁽ˡ⁾ = (Θ⁽ˡ⁾)ᵀ δ⁽ˡ⁺¹⁾ ⊙ g′(z⁽ˡ⁾), leaving out the bias units.

        `layers` comes from `propagate_forward`. Return [δ⁽²⁾, …, δ⁽ᴸ⁾], each (m, units).
        """
        *a, z = layers
        W = self.get_weight_matrices(theta)
        delta = self.compute_hypothesis(z) - Y
        deltas = [delta]
        for layer in reversed(range(1, len(a))):
            delta = W[layer][1:].dot(delta.T).T * self.activation.derivative(a[layer])
            deltas.insert(0, delta)
        return deltas

    def accumulate_gradients(self, theta: Array, layers: list[Array], Y: Array) -> Array:
        """Return Δ⁽ˡ⁾ = Σ δ⁽ˡ⁺¹⁾ (a⁽ˡ⁾)ᵀ, summed over the examples, for every layer, unrolled like θ."""
        deltas = self.propagate_backward(theta, layers, Y)
        a_0 = np.ones(len(Y), theta.dtype)  # the bias unit
        Deltas = []
        for a, delta in zip(layers[:-1], deltas, strict=True):
            Deltas += [a_0.dot(delta), a.T.dot(delta).ravel()]
        return np.concatenate(Deltas)

    def compute_scores(self, theta: Array, X: Array) -> Array:
        """Return the output layer's z, (m, outputs)."""
        return self.propagate_forward(theta, X)[-1]

    def compute_hypothesis(self, z: Array) -> Array:
        """Return h(x) from the output layer's `z`."""
        return z if self.regression else sigmoid(z)

    def compute_unregularised_cost(self, z: Array, Y: Array) -> float:
        """Return J without the regularisation term, from the output layer's `z`."""
        costs = (z - Y) ** 2 / 2 if self.regression else compute_example_cost(z, Y)
        return float(costs.sum(dtype=float)) / len(Y)

    def predict_classes(self, z: Array) -> Array:
        """Return the index of each example's largest output; with one output, 1 if h(x) ≥ 0.5 and else 0."""
        return np.asarray(z.argmax(axis=-1) if self.layer_sizes[-1] > 1 else z[..., 0] >= 0, np.intp)

    def initialise_weights(self, rng: np.random.Generator, epsilon: float | None = None) -> Array:
        """Return θ uniform in ±ε. By default each layer has ε = √(6 / (inputs + units))."""
        theta = rng.uniform(-1, 1, self.parameter_count)
        for W, (input_count, unit_count) in zip(
            self.get_weight_matrices(theta), pairwise(self.layer_sizes), strict=True
        ):
            W *= np.sqrt(6 / (input_count + unit_count)) if epsilon is None else epsilon
        return theta

    def get_weight_matrices(self, theta: Array) -> list[Array]:
        """Return each layer's W = Θᵀ as a view of `theta`, whose order is that of Octave's Theta(:)."""
        return [theta[indices].reshape(shape) for indices, shape in self._weight_layout]

    @cached_property
    def _weight_layout(self) -> list[tuple[slice, tuple[int, int]]]:
        """Each layer's slice of θ, and the shape of its W."""
        shapes = [(input_count + 1, unit_count) for input_count, unit_count in pairwise(self.layer_sizes)]
        offsets = accumulate((row_count * unit_count for row_count, unit_count in shapes), initial=0)
        slices = [slice(start, stop) for start, stop in pairwise(offsets)]
        return list(zip(slices, shapes, strict=True))

    @property
    def parameter_count(self) -> int:
        """The length of θ."""
        return sum(row_count * unit_count for _, (row_count, unit_count) in self._weight_layout)

    @cached_property
    def regularisation_mask(self) -> Array:
        """True at each index of θ that is not a bias."""
        mask = np.ones(self.parameter_count, bool)
        for layer_mask in self.get_weight_matrices(mask):
            layer_mask[0] = False
        return mask


@dataclass(frozen=True, eq=False)
class NetworkCost:
    """J(Θ) = Σ cost / m + λ/2m Σ Θ², or with `l1`, + λ/m Σ |Θ|. Biases are not regularised.

    θ must have the dtype of `X`.
    """

    network: Network
    X: Array  # (m, n)
    Y: Array  # (m, outputs)
    lam: float = 0.0
    l1: bool = False

    def __call__(self, theta: Array) -> tuple[float, Array]:
        """Return J(Θ) and ∇J(Θ), from one forward pass."""
        layers = self.network.propagate_forward(theta, self.X)
        cost = self.network.compute_unregularised_cost(layers[-1], self.Y) + self._compute_penalty(theta)
        return cost, self._compute_gradient(theta, layers, self.Y)

    def compute_cost(self, theta: Array) -> float:
        """Return J(Θ), without back-propagation."""
        return self.network.compute_unregularised_cost(
            self.network.compute_scores(theta, self.X), self.Y
        ) + self._compute_penalty(theta)

    def estimate_gradient(self, theta: Array, rows: Array) -> Array:
        """Return ∇J(Θ) estimated from the mini-batch with the indices `rows`."""
        X, Y = self._row_major_examples
        layers = self.network.propagate_forward(theta, X.take(rows, axis=0))
        return self._compute_gradient(theta, layers, Y.take(rows, axis=0))

    def _compute_gradient(self, theta: Array, layers: list[Array], Y: Array) -> Array:
        """Return D = Δ / m + (λ / m) Θ. For a mini-batch, Δ is divided by its size in place of m."""
        D = self.network.accumulate_gradients(theta, layers, Y) / len(Y)
        if self.lam:
            D += self._compute_penalty_gradient(theta)
        return D

    def _compute_penalty(self, theta: Array) -> float:
        """Return λ/2m Σ Θ², or with `l1`, λ/m Σ |Θ|."""
        if not self.lam:
            return 0.0
        total = float(self._compute_penalty_gradient(theta).dot(theta))
        return total if self.l1 else total / 2

    def _compute_penalty_gradient(self, theta: Array) -> Array:
        """Return (λ / m) Θ, or with `l1`, (λ / m) sign(Θ)."""
        gradient: Array = self._lambda_over_m * (np.sign(theta) if self.l1 else theta)
        return gradient

    @cached_property
    def _row_major_examples(self) -> tuple[Array, Array]:
        """X and Y for `take`, which is faster than X[rows] but copies all of an array in any other layout."""
        return np.ascontiguousarray(self.X), np.ascontiguousarray(self.Y)

    @cached_property
    def _lambda_over_m(self) -> Array:
        """λ / m at each index of θ, and 0 at the biases."""
        return np.where(self.network.regularisation_mask, self.lam / len(self.X), 0).astype(self.X.dtype)
