"""The kernels against their definitions, and the accelerated kernel methods against the plain ones."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics.pairwise import pairwise_kernels

from mlgui.base.cancellation import exhaust_generator
from mlgui.engine.accelerated.kernel_grid import compute_weighted_sum_on_grid
from mlgui.engine.accelerated.kernel_matrix import KernelMatrix
from mlgui.engine.kernels import LINEAR, Gaussian, Polynomial, compute_similarity, compute_weighted_sum
from tests.support.course import approx_decimals

KERNELS = {
    Gaussian(2): {"metric": "rbf", "gamma": 0.125},
    Polynomial(3, 0.5): {"metric": "poly", "gamma": 1, "degree": 3, "coef0": 0.5},
    LINEAR: {"metric": "linear"},
}
each_kernel = pytest.mark.parametrize("kernel", KERNELS, ids=str)


def make_points(count, seed):
    return np.random.default_rng(seed).normal(size=(count, 3))


def test_gaussian_kernel_matches_exercise_6():
    K = compute_similarity(Gaussian(2), np.array([[1.0, 2, 1]]), np.array([[0.0, 4, -1]]))
    assert K[0, 0] == approx_decimals(0.324652)


@each_kernel
def test_similarity_matches_scikit_learn(kernel):
    X, L = make_points(9, seed=0), make_points(5, seed=1)
    assert compute_similarity(kernel, X, L) == approx(pairwise_kernels(X, L, **KERNELS[kernel]))


def test_gaussian_kernel_is_accurate_far_from_the_origin():
    X = make_points(9, seed=0)
    assert compute_similarity(Gaussian(1), X + 1e8, X + 1e8) == approx(
        compute_similarity(Gaussian(1), X, X), abs=1e-6
    )


@each_kernel
def test_chunked_weighted_sum_matches_the_matrix_product(kernel):
    X, L = make_points(700, seed=0), make_points(400, seed=1)
    weights = np.random.default_rng(2).normal(size=(2, len(L)))
    assert exhaust_generator(compute_weighted_sum(kernel, X, L, weights)) == approx(
        weights @ compute_similarity(kernel, L, X)
    )


@each_kernel
def test_weighted_sum_on_grid_matches_pointwise_evaluation(kernel):
    L = make_points(6, seed=0)
    weights = np.random.default_rng(1).normal(size=len(L))
    u, v = np.linspace(-2, 2, 4), np.linspace(-1, 3, 5)
    points = np.array([(x, y, 0.7) for y in v for x in u])
    actual = compute_weighted_sum_on_grid(kernel, L, weights, u, v, np.array([0.7]))
    assert actual.ravel() == approx(compute_similarity(kernel, points, L) @ weights)


@each_kernel
def test_kernel_matrix_parts_match_the_full_matrix(kernel):
    X = make_points(40, seed=0)
    expected = compute_similarity(kernel, X, X)
    K = KernelMatrix(kernel, X)
    indices = np.array([3, 7, 20])
    assert K.dense == approx(expected)
    assert K.diagonal == approx(expected.diagonal())
    assert K.get_row(7) == approx(expected[7])
    assert K.compute_submatrix(indices) == approx(expected[np.ix_(indices, indices)])
    assert K.compute_proximities(7).argsort().tolist() == expected[7].argsort().tolist()


@each_kernel
def test_low_rank_factor_is_within_its_tolerance(kernel):
    X = make_points(200, seed=0)
    G, residual = exhaust_generator(KernelMatrix(kernel, X).compute_low_rank_factor(1e-4, coarse_tolerance=0))
    error = compute_similarity(kernel, X, X) - G.T @ G
    assert len(G) < len(X) / 2
    assert np.abs(error).max() <= 1e-4
    assert residual == approx(error.diagonal(), abs=1e-10)
