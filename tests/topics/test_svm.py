"""The SVM topic against scikit-learn and exercise 6."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from mlgui.contract.termination import RunStatus
from mlgui.runtime.report import run_and_report
from mlgui.runtime.snapshot import create_snapshot
from tests.engine.test_svm_solver import compute_kkt_violation
from tests.support.builders import compute_results, create_array_data, create_experiment, get_finding_codes
from tests.support.course import UNSCALED_NO_HOLDOUT, approx_decimals
from tests.support.supervised import make_gaussian_classes, run_experiment

KERNELS = [
    ({"kernel": "linear"}, "linear", {}),
    ({"kernel": "gaussian", "sigma": 0.25}, "rbf", {"gamma": 8}),
    ({"kernel": "gaussian", "sigma": 2}, "rbf", {"gamma": 0.125}),
    ({"kernel": "polynomial", "degree": 2, "c": 1}, "poly", {"gamma": 1, "degree": 2, "coef0": 1}),
]


@pytest.mark.slow
@pytest.mark.parametrize("settings, kernel_name, parameters", KERNELS)
@given(
    seed=st.integers(0, 10**6),
    class_count=st.integers(2, 3),
    m=st.sampled_from([12, 90, 240]),
    C=st.sampled_from([0.03, 1, 30]),
)
def test_svm_fit_matches_scikit_learn(settings, kernel_name, parameters, seed, class_count, m, C):
    X, y = make_gaussian_classes(seed, m, 2, class_count)
    run = run_experiment("svm", create_array_data(X, y), scaling="none", holdout=0, C=C, **settings)
    duals = run.get_result().final_state
    results = run.get_result().compute_results()
    reference = OneVsRestClassifier(SVC(C=C, kernel=kernel_name, tol=1e-4, **parameters)).fit(X, y)
    K = pairwise_kernels(X, metric=kernel_name, **parameters)
    expected_objective = 0
    for model, dual, signs in zip(reference.estimators_, duals, run.problem.Y, strict=True):
        beta = model.dual_coef_[0]
        expected_objective += np.abs(beta).sum() - beta @ K[np.ix_(model.support_, model.support_)] @ beta / 2
        scores = K @ dual.beta + dual.b
        assert scores - dual.b == approx(model.decision_function(X) - model.intercept_, abs=0.05)
        if (np.abs(beta) < 0.99 * C).any():  # otherwise a whole range of b is optimal
            assert dual.b == approx(model.intercept_[0], abs=0.05)
        assert compute_kkt_violation(K, dual.beta, signs, C) < 1e-3
        alpha = dual.beta * signs
        assert alpha.min() >= 0 and alpha.max() <= C and abs(dual.beta.sum()) < 1e-8
    assert run.termination.status is RunStatus.CONVERGED
    assert results["dual_objective"] == approx(expected_objective, rel=1e-4)
    scores = np.array([K @ dual.beta + dual.b for dual in duals])
    predicted = scores.argmax(axis=0) if class_count > 2 else scores[0] >= 0
    assert results["train_accuracy"] == approx(np.mean(predicted == y), abs=1.01 / m)


@pytest.mark.parametrize("n", [1, 2, 4])
@pytest.mark.parametrize(
    "topic, settings", [("logistic", {"degree": 3}), *(("svm", case[0]) for case in KERNELS)]
)
def test_plotted_scores_equal_model_scores(topic, settings, n):
    run = run_experiment(
        topic, create_array_data(*make_gaussian_classes(1, 50, n, 2)), plot_x="x3", plot_y="x1", **settings
    )
    regions = create_snapshot(run, run.history.last_step, {}).plot_data.regions
    for i, j in [(3, 100), (64, 60), (120, 17)]:
        x = regions.plane.make_examples(run.dataset, regions.grid.u[j], regions.grid.v[i])[None]
        if topic == "svm":
            score = run.problem.compute_scores(
                run.problem.make_kernel(run.settings), run.get_result().final_state, x
            )
        else:
            score = run.problem.compute_scores(run.get_result().final_state.theta, x)
        assert regions.confidence[i, j] * (2 * regions.predictions[i, j] - 1) == approx(
            score.item(), abs=1e-8
        )


@pytest.mark.parametrize("topic", ["descent", "logistic", "svm"])
def test_holdout_rows_do_not_affect_the_fit(topic):
    X, y = make_gaussian_classes(0, 60, 2, 2)
    before = run_experiment(topic, create_array_data(X, y), holdout=0.3)
    X[~before.dataset.training_mask] *= 50
    key = "dual_objective" if topic == "svm" else "cost"
    assert (~before.dataset.training_mask).sum() == 18
    after = run_experiment(topic, create_array_data(X, y), holdout=0.3)
    assert after.get_result().compute_results()[key] == before.get_result().compute_results()[key]


@pytest.mark.slow
@pytest.mark.parametrize(
    "C, correct_count, theta, support_count",
    [(1, 50, [-10.345, 1.4067, 2.1332], 12), (100, 51, [-53.16, 4.684, 13.096], 3)],
)
def test_linear_kernel_matches_exercise_6(course, C, correct_count, theta, support_count):
    actual = compute_results("svm", course / "ex6/ex6data1.mat", kernel="linear", C=C, **UNSCALED_NO_HOLDOUT)
    assert actual["train_accuracy"] == correct_count / 51
    assert actual["theta"] == approx(theta, rel=5e-4)
    assert actual["support_vectors"] == support_count


@pytest.mark.slow
def test_gaussian_kernel_matches_exercise_6(course):
    run_report = run_and_report(
        create_experiment("svm", course / "ex6/ex6data2.mat", C=1, sigma=0.1, **UNSCALED_NO_HOLDOUT)
    )
    assert run_report["results"]["train_accuracy"] == approx_decimals(0.9896, 4)
    assert get_finding_codes(run_report) == []


@pytest.mark.slow
def test_grid_search_finds_three_way_tie_in_exercise_6(course):
    actual = compute_results("svm", course / "ex6/ex6data3.mat", "search", scaling="none")
    candidates = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]
    ties = [
        (candidates[i], candidates[j]) for i, j in np.argwhere(np.array(actual["validation_errors"]) <= 0.035)
    ]
    assert ties == [(1, 0.1), (1, 0.3), (3, 0.1)]
    assert (actual["best_C"], actual["best_sigma"], actual["validation_error"]) == (1, 0.1, 0.035)
