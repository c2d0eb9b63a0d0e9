"""k-means: assign each example to its nearest centroid, move each centroid to its examples' mean, repeat.

`X` is (m, n), the centroids `mu` are (K, n), and the cluster indices `c` are (m,). `weights` (m,) is the
number of occurrences of each example: all ones, except for the distinct colours of an image.

Subtract the column means from `X` first. That changes no distance, and the expansion
‖x − μ‖² = ‖x‖² − 2 xᵀμ + ‖μ‖² loses precision far from the origin.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array, iterate_cache_sized_chunks
from mlgui.base.cancellation import check_cancellation


def assign_clusters(X: Array, mu: Array) -> Array:
    """c⁽ⁱ⁾ = argminₖ ‖x⁽ⁱ⁾ − μₖ‖², for mean-centred X (m, n) and centroids mu (K, n)."""
    m, K = len(X), len(mu)
    c = np.empty(m, np.min_scalar_type(K - 1))
    for rows in iterate_cache_sized_chunks(m, K):
        # ‖x − μₖ‖² = ‖x‖² − 2 xᵀμₖ + ‖μₖ‖². The first term is the same for every k, so it is omitted.
        squared_distances = X[rows] @ (-2 * mu.T)
        squared_distances += np.vecdot(mu, mu)
        c[rows] = squared_distances.argmin(axis=1)
    return c


def move_centroids(X: Array, weights: Array, c: Array, mu: Array) -> Array:
    """μₖ = the mean of the examples with c⁽ⁱ⁾ = k. The centroid of an empty cluster does not move."""
    K = len(mu)
    counts = np.bincount(c, weights, minlength=K)[:, None]
    sums = np.column_stack([np.bincount(c, weights * feature, minlength=K) for feature in X.T])
    return np.asarray(np.divide(sums, counts, out=mu.copy(), where=counts > 0))


def compute_distortion(X: Array, weights: Array, c: Array, mu: Array) -> float:
    """J = (1/m) Σᵢ ‖x⁽ⁱ⁾ − μ_c⁽ⁱ⁾‖²"""
    total = 0.0
    for rows in iterate_cache_sized_chunks(*X.shape):
        differences = X[rows] - mu.take(c[rows], axis=0)
        total += (weights[rows] @ differences**2).sum()
    return float(total / weights.sum())


class KMeansState(NamedTuple):
    """The state after a half-step: an assignment or a move."""

    centroids: Array  # (K, n)
    labels: Array | None  # (m,); None before the first assignment
    distortion: float
    previous_labels: Array | None = None  # set by every assignment but the first
    previous_centroids: Array | None = None  # set by a move

    @property
    def is_assignment(self) -> bool:
        return self.labels is not None and self.previous_centroids is None

    @property
    def is_converged(self) -> bool:
        """Whether this is an assignment that changed no label."""
        return self.previous_labels is not None and not np.any(self.previous_labels != self.labels)


def create_kmeans_state(X: Array, weights: Array, mu: Array) -> KMeansState:
    """Return the state before the first assignment. Its J uses each example's nearest centroid."""
    return KMeansState(mu, None, compute_distortion(X, weights, assign_clusters(X, mu), mu))


def iterate_half_steps(X: Array, weights: Array, state: KMeansState) -> Iterator[KMeansState]:
    """Yield assignments and moves alternately, until an assignment changes no label."""
    while not state.is_converged:
        mu, c = state.centroids, state.labels
        if c is not None and state.is_assignment:
            mu = move_centroids(X, weights, c, mu)
            J = compute_distortion(X, weights, c, mu)
            state = KMeansState(mu, c, J, previous_centroids=state.centroids)
        else:
            c = assign_clusters(X, mu)
            J = compute_distortion(X, weights, c, mu)
            state = KMeansState(mu, c, J, previous_labels=state.labels)
        yield state


def initialise_randomly(X: Array, K: int, rng: np.random.Generator) -> Array:
    """Return K random rows of X, whose rows must be distinct, as the centroids (K, n)."""
    return np.asarray(X[rng.choice(len(X), K, replace=False)])


def sample_weighted_indices(weights: Array, count: int, rng: np.random.Generator) -> Array:
    """Return `count` indices drawn with replacement, with probability proportional to `weights`."""
    cumulative = weights.cumsum()
    return np.asarray(cumulative[:-1].searchsorted(rng.random(count) * cumulative[-1], "right"))


def initialise_kmeans_plus_plus(X: Array, weights: Array, K: int, rng: np.random.Generator) -> Array:
    """Return K centroids by greedy k-means++.

    D(x)² is the squared distance from x to the nearest centroid so far. Each round samples 2 + ln K
    examples with probability proportional to D(x)², and keeps the one that gives the lowest J.
    """
    squared_norms = np.einsum("ij,ij->i", X, X)
    # ‖x − μ‖² = [−2μ, ‖μ‖², 1] · [x, 1, ‖x‖²], so one matrix product gives all the distances.
    example_terms = np.vstack([X.T, np.ones(len(X)), squared_norms])
    D_squared = np.full(len(X), np.inf)
    candidates = sample_weighted_indices(weights, 1, rng)
    chosen = []
    for k in range(K):
        check_cancellation()
        if k > 0:
            candidates = sample_weighted_indices(weights * D_squared, 2 + int(np.log(K)), rng)
        mu_terms = np.column_stack([-2 * X[candidates], squared_norms[candidates], np.ones(len(candidates))])
        squared_distances = mu_terms @ example_terms  # (candidates, m)
        np.minimum(squared_distances, D_squared, out=squared_distances)
        best = (squared_distances @ weights).argmin()
        chosen.append(candidates[best])
        D_squared = np.abs(squared_distances[best])  # rounding can give a small negative value
    return np.asarray(X[chosen])
