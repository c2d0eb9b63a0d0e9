"""k-means steps and batched restarts, against the definitions and against each other."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial.distance import cdist

from mlgui.engine import kmeans
from mlgui.engine.accelerated.batched_kmeans import rank_restarts, run_restarts
from tests.support.unsupervised import SEEDS


def run_half_steps(X, weights, mu, iterations):
    """Return the state after the first assignment and `iterations` moves and assignments."""
    initial_state = kmeans.create_kmeans_state(X, weights, mu)
    *_, state = islice(kmeans.iterate_half_steps(X, weights, initial_state), 2 * iterations + 1)
    return state


@pytest.mark.parametrize("K", [1, 7, 256])
def test_assign_clusters_returns_nearest_centroid(K):
    X = np.random.default_rng(0).normal(size=(1000, 3))  # three chunks at K = 256
    assert kmeans.assign_clusters(X, X[:K]).tolist() == cdist(X, X[:K]).argmin(axis=1).tolist()


def test_weights_equal_repeated_rows_and_empty_cluster_keeps_its_centroid():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 400))  # two chunks
    weights = rng.integers(1, 4, len(X))
    c = rng.integers(0, 2, len(X))
    mu = rng.normal(size=(3, 400))
    repeated_X = X.repeat(weights, axis=0)
    repeated_c = c.repeat(weights)
    expected = np.array([repeated_X[repeated_c == 0].mean(0), repeated_X[repeated_c == 1].mean(0), mu[2]])
    assert kmeans.move_centroids(X, weights, c, mu) == approx(expected)
    expected_J = ((repeated_X - mu[repeated_c]) ** 2).sum(axis=1).mean()
    assert kmeans.compute_distortion(X, weights, c, mu) == approx(expected_J)


@pytest.mark.parametrize("scale", [1e-40, 1, 1e45])
@pytest.mark.parametrize("separation", [0, 1e4])
def test_plain_and_batched_kmeans_match_definition_at_extreme_scales(scale, separation):
    X = np.random.default_rng(0).normal(size=(3000, 2))
    X[::2] += separation
    X = scale * (X - X.mean(axis=0))
    weights = np.ones(len(X))
    initial_centroids = X[:24].reshape(4, 6, 2)
    final_centroids, costs = run_restarts(X, weights, initial_centroids, 15)
    for initial, final, cost in zip(initial_centroids, final_centroids, costs, strict=True):
        expected = initial / scale
        for _ in range(15):
            labels = cdist(X / scale, expected).argmin(axis=1)
            expected = np.array([X[labels == k].mean(axis=0) for k in range(6)]) / scale
        expected_J = cdist(X / scale, expected, "sqeuclidean").min(axis=1).mean()
        state = run_half_steps(X, weights, initial, 15)
        assert final / scale == approx(expected)
        assert state.centroids / scale == approx(expected)
        assert [cost / scale**2, state.distortion / scale**2] == approx([expected_J] * 2)


@given(SEEDS, st.integers(1, 6), st.sampled_from([1, 20]), st.sampled_from([1, 300]))
def test_run_restarts_matches_half_steps_with_weights_and_empty_clusters(seed, K, run_count, iterations):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(60, 3))
    weights = rng.integers(1, 5, len(X)).astype(float)
    initial_centroids = rng.normal(0, 2, (run_count, K, 3))
    final_centroids, costs = run_restarts(X, weights, initial_centroids, iterations)
    for initial, final, cost in zip(initial_centroids, final_centroids, costs, strict=True):
        state = run_half_steps(X, weights, initial, iterations)
        assert final == approx(state.centroids)
        assert cost == approx(state.distortion)


def test_rank_restarts_keeps_order_of_costs_tied_to_rounding():
    assert rank_restarts(np.array([3, 1 + 1e-12, 1, 2])).tolist() == [1, 2, 3, 0]


def test_sample_weighted_indices_follows_weights_and_skips_zeros():
    weights = np.array([0, 1, 0, 3, 4, 0.0])
    indices = kmeans.sample_weighted_indices(weights, 20_000, np.random.default_rng(0))
    assert np.bincount(indices, minlength=6) / len(indices) == approx(weights / 8, rel=0.05)


@given(SEEDS)
def test_kmeans_plus_plus_picks_one_example_from_each_distant_cluster(seed):
    rng = np.random.default_rng(seed)
    centres = 1e4 * np.eye(4)
    X = centres.repeat(20, axis=0) + rng.normal(size=(80, 4))
    mu = kmeans.initialise_kmeans_plus_plus(X, np.ones(len(X)), 4, rng)
    assert not cdist(mu, X).min(axis=1).any()
    assert sorted(cdist(mu, centres).argmin(axis=1)) == [0, 1, 2, 3]
