import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import preprocessing
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.multiclass import OneVsRestClassifier

from mlgui.engine.logistic_regression import sigmoid
from mlgui.runtime.report import run_and_report
from mlgui.runtime.run import Run
from tests.support.builders import create_array_data, create_experiment, get_finding_codes
from tests.support.course import UNSCALED_NO_HOLDOUT, approx_decimals
from tests.support.supervised import make_gaussian_classes, run_experiment

seeds = st.integers(0, 10**6)


@pytest.mark.slow
@given(seeds, st.integers(2, 4), st.integers(1, 3), st.floats(0.05, 30), st.sampled_from(["newton", "lbfgs"]))
def test_one_vs_all_fit_matches_scikit_learn(seed, class_count, degree, lam, solver):
    X, y = make_gaussian_classes(seed, 60, 2, class_count)
    settings = {"degree": degree, "lam": lam, "solver": solver, "tolerance": 1e-14, "iterations": 3000}
    run = run_experiment(
        "logistic", create_array_data(X, y), scaling="none", holdout=0, race=False, **settings
    )
    actual = run.get_result().compute_results()
    features = preprocessing.PolynomialFeatures(degree, include_bias=False).fit_transform(X)
    reference = OneVsRestClassifier(LogisticRegression(alpha=lam, solver="newton-cholesky", tol=1e-11)).fit(
        features, y
    )
    cost = sum(
        log_loss(y == (k if class_count > 2 else 1), model.predict_proba(features))
        + lam / 120 * (model.coef_**2).sum()
        for k, model in enumerate(reference.estimators_)
    )
    assert actual["cost"] == approx(cost, rel=1e-8)
    assert actual["train_accuracy"] == approx(reference.score(features, y))
    expected = [[*model.intercept_, *model.coef_[0]] for model in reference.estimators_]
    assert np.atleast_2d(actual["theta"]) == approx(np.array(expected), abs=2e-3)


@pytest.mark.parametrize(
    "file_number, degree, lam, theta, cost, gradient",
    [
        (1, 1, 0, [0, 0, 0], 0.693147, [-0.1, -12.009217, -11.262842]),
        (1, 1, 0, [-24, 0.2, 0.2], 0.218330, [0.042903, 2.566234, 2.646797]),
        (2, 6, 1, [0] * 28, 0.693147, [0.008475, 0.018788, 0.000078, 0.050345, 0.011501]),
        (2, 6, 10, [1] * 28, 3.164509, [0.346045, 0.161352, 0.194796, 0.226863, 0.092186]),
    ],
)
def test_cost_and_gradient_match_ex2(course, file_number, degree, lam, theta, cost, gradient):
    run = Run(
        create_experiment(
            "logistic", course / f"ex2/ex2data{file_number}.txt", degree=degree, **UNSCALED_NO_HOLDOUT
        )
    ).advance()
    actual_cost, actual_gradient = run.problem.create_objective(lam)(np.array(theta, float))
    assert actual_cost == approx_decimals(cost)
    assert actual_gradient[:5] == approx_decimals(gradient)


@pytest.mark.parametrize("solver", ["newton", "lbfgs"])
def test_unregularised_optimum_matches_ex2(course, solver):
    report = run_and_report(
        create_experiment(
            "logistic",
            course / "ex2/ex2data1.txt",
            lam=0,
            solver=solver,
            tolerance=1e-15,
            **UNSCALED_NO_HOLDOUT,
        )
    )
    actual = report["results"]
    assert actual["cost"] == approx_decimals(0.203498)
    assert actual["theta"] == approx([-25.161334, 0.206232, 0.201472], abs=1e-6)
    assert sigmoid(np.dot(actual["theta"], [1, 45, 85])) == approx_decimals(0.776291)
    assert actual["train_accuracy"] == 0.89
    # The true boundary is curved: degree 2 makes almost no mistakes.
    assert get_finding_codes(report) == ["high-bias"]


def test_unscaled_descent_on_ex2_reports_needs_scaling(course):
    settings = {"lam": 0, "solver": "gradient", "alpha": 0.001, "iterations": 400}
    report = run_and_report(
        create_experiment("logistic", course / "ex2/ex2data1.txt", **settings, **UNSCALED_NO_HOLDOUT)
    )
    assert report["results"]["cost"] == approx_decimals(0.627877)
    assert report["results"]["train_accuracy"] == 0.6
    assert get_finding_codes(report)[0] == "needs-scaling"


@pytest.mark.parametrize(
    "lam, accuracy, cost, findings",
    [
        (1, 0.8305, 0.529003, []),
        (10, 0.7458, 0.648216, ["high-bias"]),
        (100, 0.6102, 0.686484, ["high-bias"]),
    ],
)
def test_regularised_fit_matches_ex2(course, lam, accuracy, cost, findings):
    report = run_and_report(
        create_experiment("logistic", course / "ex2/ex2data2.txt", degree=6, lam=lam, **UNSCALED_NO_HOLDOUT)
    )
    assert report["results"]["cost"] == approx_decimals(cost)
    assert report["results"]["train_accuracy"] == approx_decimals(accuracy, 4)
    assert get_finding_codes(report) == findings


def test_unregularised_degree_6_fit_on_ex2_reports_high_variance(course):
    settings = {"degree": 6, "lam": 0, "solver": "newton"}
    report = run_and_report(
        create_experiment("logistic", course / "ex2/ex2data2.txt", **settings, **UNSCALED_NO_HOLDOUT)
    )
    assert report["results"]["cost"] == approx_decimals(0.219290)
    assert report["results"]["train_accuracy"] == approx_decimals(0.8898, 4)
    assert get_finding_codes(report) == ["high-variance"]
