"""The anomaly detection scenes, against SciPy, scikit-learn and the course's exercise."""

import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import f1_score, precision_recall_curve

from mlgui.data.table import TEST, TRAIN, VALIDATION
from mlgui.runtime.report import run_and_report
from mlgui.runtime.snapshot import create_snapshot
from tests.support.builders import compute_results, create_array_data, create_experiment
from tests.support.course import approx_decimals
from tests.support.unsupervised import SEEDS, run_experiment


@given(SEEDS, st.integers(1, 5), st.sampled_from(["independent", "multivariate"]))
def test_density_and_best_f1_match_scipy_and_scikit_learn(seed, n, model):
    rng = np.random.default_rng(seed)
    y = np.arange(200) % 10 == 0
    X = (
        rng.normal(size=(200, n)) @ (np.eye(n) + rng.uniform(0, 0.3, (n, n))) * np.where(y, 3, 1)[:, None]
        + 50
    )
    run = run_experiment("anomaly", create_array_data(X, y), model=model, seed=seed)
    split_labels = run.dataset.split_labels
    actual = run.get_result().compute_results()
    assert np.bincount(split_labels[~y]).tolist() == [108, 36, 36]
    assert np.bincount(split_labels[y]).tolist() == [0, 10, 10]
    covariance = np.atleast_2d(np.cov(X[split_labels == TRAIN].T, ddof=0))
    covariance = covariance if model == "multivariate" else np.diag(covariance.diagonal())
    log_p = scipy.stats.multivariate_normal(X[split_labels == TRAIN].mean(axis=0), covariance).logpdf(X)
    assert run.problem.log_p == approx(log_p)
    precision, recall, _ = precision_recall_curve(
        y[split_labels == VALIDATION], -log_p[split_labels == VALIDATION]
    )
    assert actual["validation_f1"] == approx((2 * precision * recall / (precision + recall + 1e-300)).max())
    assert actual["test_f1"] == approx(
        f1_score(y[split_labels == TEST], log_p[split_labels == TEST] < actual["log_epsilon"])
    )


@pytest.mark.parametrize("search", ["all", "grid"])
def test_density_does_not_underflow_with_600_features(search):
    y = np.arange(400) % 20 == 0
    X = np.random.default_rng(0).normal(0, 100, (400, 600)) * np.where(y, 2, 1)[:, None]
    actual = compute_results("anomaly", create_array_data(X, y), search=search)
    assert -10_000 < actual["log_epsilon"] < -3000
    assert actual["validation_recall"] == 1
    if search == "all":
        assert actual["validation_f1"] == 1


def test_correlated_anomalies_need_multivariate_model_or_ratio_feature():
    def compute_f1(**settings):
        return compute_results("anomaly", "servers", **{"model": "independent"} | settings)["test_f1"]

    assert compute_f1() < 0.5
    assert compute_f1(model="multivariate") > 0.9
    assert compute_f1(extra="ratio") > 0.8


def test_unlabelled_data_flags_rows_below_manual_epsilon():
    X = np.random.default_rng(0).normal(size=(300, 2))
    actual = compute_results("anomaly", create_array_data(X), log_epsilon=-5)
    assert actual["flagged"] == (scipy.stats.norm(X.mean(0), X.std(0)).logpdf(X).sum(1) < -5).sum() > 0
    assert actual["validation_f1"] is None


def test_rarer_text_label_is_anomaly(tmp_path):
    (tmp_path / "a.csv").write_text(
        "x,label\n" + "".join(f"{k % 7},ok\n" for k in range(50)) + "90,bad\n95,bad\n"
    )
    assert compute_results("anomaly", tmp_path / "a.csv")["test_f1"] == 1


def test_singular_finding_names_redundant_feature():
    (finding,) = run_and_report(
        create_experiment("anomaly", "ames-units", model="multivariate", transform="none")
    )["findings"][:1]
    assert finding["code"] == "singular"
    assert "Living area (m²)" in finding["message"]


def test_classifier_recall_needs_many_anomalies_and_is_low_on_unseen_kind():
    actual = compute_results("anomaly", scene="supervised")
    assert actual["classifier_recall"][0] < actual["detector_recall"][0] < actual["classifier_recall"][-1]
    assert actual["classifier_recall_new_kind"][-1] < 0.3 < 0.6 < actual["detector_recall_new_kind"][-1]


@pytest.mark.parametrize("model", ["independent", "multivariate"])
def test_plotted_density_and_contours_match_scipy(model):
    X = np.random.default_rng(0).normal(size=(300, 3)) @ [[2, 1, 0], [0, 1, 1], [1, 0, 3]] + 50
    run = run_experiment(
        "anomaly", create_array_data(X), model=model, plot_x="x3", plot_y="x1", log_epsilon=-9
    )
    contours = create_snapshot(run, 0, {}).plot_data.contours
    Sigma = np.cov(X.T, bias=True)
    reference = scipy.stats.multivariate_normal(
        X.mean(axis=0), Sigma if model == "multivariate" else Sigma.diagonal()
    )

    def compute_log_p(points):
        u, v = points[~np.isnan(points[:, 0])].T
        return reference.logpdf(np.column_stack([v, np.full(len(u), X[:, 1].mean()), u]))

    assert contours.log_p.ravel() == approx(compute_log_p(contours.grid.points))
    assert np.unique(compute_log_p(contours.boundary).round(6)) == [-9]
    log_p_below_peak = reference.logpdf(reference.mean) - compute_log_p(contours.sigma_contours)
    assert np.unique(log_p_below_peak.round(6)).tolist() == [0.5, 2, 4.5]


@pytest.mark.slow
@pytest.mark.parametrize(
    "file_number, epsilon, f1, flagged_count", [(1, 8.990853e-05, 0.875, 6), (2, 1.377229e-18, 0.615385, 117)]
)
def test_grid_search_reproduces_ex8(course, file_number, epsilon, f1, flagged_count):
    actual = compute_results("anomaly", course / f"ex8/ex8data{file_number}.mat", search="grid")
    assert np.exp(actual["log_epsilon"]) == approx(epsilon, rel=4e-7)
    assert (actual["validation_f1"], actual["train_flagged"]) == (approx_decimals(f1), flagged_count)


@pytest.mark.slow
def test_ex8_parameters_and_exhaustive_search_give_expected_values(course):
    actual = compute_results("anomaly", course / "ex8/ex8data1.mat")
    assert actual["mu"] + actual["variances"] == approx_decimals([14.112226, 14.997711, 1.832631, 1.709745])
    actual = compute_results("anomaly", course / "ex8/ex8data2.mat")
    assert actual["validation_f1"] == 0.75
    assert 1.97e-21 < np.exp(actual["log_epsilon"]) < 1e-20
