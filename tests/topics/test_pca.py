"""The PCA scenes, against scikit-learn and the course's exercise."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.decomposition import PCA

from mlgui.runtime.report import run_and_report
from mlgui.topics.pca.images import PCAImagesScene
from tests.support.builders import compute_results, create_array_data, create_experiment
from tests.support.course import approx_decimals
from tests.support.unsupervised import SEEDS, run_experiment


@given(SEEDS, st.sampled_from([(40, 2), (40, 7), (8, 30)]), st.integers(1, 2))
def test_variance_retained_and_reconstruction_match_scikit_learn(seed, shape, k):
    rng = np.random.default_rng(seed)
    X = rng.normal(5, 1, shape) * rng.uniform(0.5, 3, shape[1])
    run = run_experiment("pca", create_array_data(X), scaling="none", k=k)
    reference = PCA(k).fit(X)
    assert run.get_result().compute_results()["variance_retained"] == approx(
        reference.explained_variance_ratio_.sum()
    )
    reconstructed = run.problem.scaler.unscale_features(run.problem.components.reconstruct(run.problem.X, k))
    assert reconstructed == approx(reference.inverse_transform(reference.transform(X)))


def test_wide_data_allocates_no_n_by_n_matrix():
    experiment = create_experiment(
        "pca", create_array_data(np.random.default_rng(0).normal(size=(20, 10_000))), k=19
    )
    tracemalloc.start()
    retained = run_and_report(experiment)["results"]["variance_retained"]
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert retained == approx(1)
    assert peak_bytes < 10_000**2 * 8 / 20


def test_images_script_uses_automatic_k_when_none_is_set():
    X = np.random.default_rng(0).normal(size=(30, 64))
    result = run_experiment("pca", create_array_data(X), "images").get_result()
    function, arguments = PCAImagesScene("pca", "images").build_script(result)
    expected = PCA(64 // 20).fit(X).explained_variance_ratio_.sum()
    assert function(**arguments)["variance_retained"] == approx(expected)


@pytest.mark.slow
def test_digits_validation_error_is_lowest_with_regularisation_then_pca():
    actual = compute_results("pca", "digits", "advice", iterations=60)
    errors = actual["validation_error"]
    assert errors["regularised"] < errors["pca"] < errors["raw"]
    assert actual["train_error"]["raw"] < actual["train_error"]["regularised"]


def test_fit_reproduces_ex7(course):
    run = run_experiment("pca", course / "ex7/ex7data1.mat", k=1)
    actual = run.get_result().compute_results()
    first_row = run.problem.X[:1]
    # The course's u₁ has the opposite sign.
    assert actual["components"][0] == approx_decimals([0.707107, 0.707107])
    assert actual["eigenvalues"] == approx_decimals([1.700820, 0.259180])
    assert actual["variance_retained"] == approx_decimals(0.8678, 4)
    assert run.problem.components.project(first_row, 1).item() == approx_decimals(-1.481274)
    assert run.problem.components.reconstruct(first_row, 1)[0] == approx_decimals([-1.047419, -1.047419])
