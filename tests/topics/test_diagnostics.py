"""Learning and validation curves, remedies, model selection and data size."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from mlgui.contract.data_selection import DataSelection
from mlgui.data.table import VALIDATION
from mlgui.engine.neural_network import Network, NetworkCost
from mlgui.runtime.report import run_and_report
from mlgui.runtime.run import Run
from tests.support.builders import compute_results, create_experiment, get_finding_codes

EX5_BY_LAMBDA = [  # λ, and the training, validation and test errors
    (0, 0.028890, 53.881426, 17.120040),
    (0.001, 0.112694, 9.840183, 15.102893),
    (0.003, 0.170918, 16.297890, 16.953446),
    (0.01, 0.221499, 16.946201, 15.915894),
    (0.03, 0.281851, 12.828878, 13.022844),
    (0.1, 0.459318, 7.587013, 9.162914),
    (0.3, 0.921760, 4.636833, 5.025049),
    (1, 2.076188, 4.260625, 2.725985),
    (3, 4.901351, 3.822907, 3.859888),
    (10, 16.092213, 9.945508, 17.005349),
    (100, 57.977077, 57.842191, 75.511896),
]
EX5_LEARNING_CURVE = {  # the training and validation errors of a linear fit, by m
    2: (0, 110.300366),
    3: (3.286595, 45.010231),
    6: (19.443963, 33.829962),
    12: (22.373906, 29.433818),
}


@pytest.mark.slow
@pytest.mark.parametrize("lam, train, validation, test", EX5_BY_LAMBDA)
def test_costs_for_each_lambda_match_ex5(course, lam, train, validation, test):
    actual = compute_results("polynomial", course / "ex5" / "ex5data1.mat", degree=8, lam=lam)
    assert [actual[f"{split}_cost"] for split in ("train", "validation", "test")] == approx(
        [train, validation, test], abs=1e-6
    )


def test_linear_fit_matches_ex5(course):
    actual = compute_results("polynomial", course / "ex5" / "ex5data1.mat", degree=1)
    assert actual["theta"] == approx([13.087904, 0.367779], abs=1e-6)


@pytest.mark.slow
def test_learning_curve_and_best_lambda_match_ex5(course):
    file = course / "ex5" / "ex5data1.mat"
    degree_1 = run_and_report(create_experiment("diagnostics", file, degree=1, resamples=1))
    curve = degree_1["results"]["learning_curve"]
    for m, expected_errors in EX5_LEARNING_CURVE.items():
        index = curve["m"].index(m)
        assert (curve["train"][index], curve["validation"][index]) == approx(expected_errors, abs=1e-6)
    degree_8 = run_and_report(create_experiment("diagnostics", file, degree=8))
    assert (degree_8["results"]["best_lambda"], degree_8["results"]["test_cost"]) == approx(
        (3, 3.859888), abs=1e-6
    )
    assert (get_finding_codes(degree_1), get_finding_codes(degree_8)) == (["high-bias"], ["high-variance"])


def test_regularised_cost_and_gradient_match_ex5(course):
    dataset = Run(create_experiment("diagnostics", course / "ex5" / "ex5data1.mat")).advance().dataset
    objective = NetworkCost(Network((1, 1), regression=True), dataset.X_train, dataset.y_train[:, None], 1)
    cost, gradient = objective(np.ones(2))
    assert [cost, *gradient] == approx([303.993192, -15.303016, 598.250744], abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize(
    "topic, source, settings",
    [
        ("polynomial", "curve", {"lam": 0.01}),
        ("diagnostics", "dam", {}),
        ("diagnostics", "dam", {"lam": 0}),
        ("diagnostics", "moons", {}),
        ("diagnostics", "moons", {"model": "network"}),
        ("network", "circles", {"iterations": 3}),
        ("spam", "sms", {}),
    ],
)
def test_changing_holdout_rows_leaves_theta_unchanged(topic, source, settings):
    def get_theta(run):
        state = run.get_result().final_state
        if topic == "diagnostics":
            return run.scene.compute_plot_data(run.problem, run.settings, state).fit.theta
        return state.fit.theta if topic == "polynomial" else state.theta

    run = Run(create_experiment(topic, source, **settings)).advance()
    table = run.dataset.table
    holdout = np.flatnonzero(~run.dataset.training_mask)
    columns = [replace(column, values=column.values.copy()) for column in table.columns]
    for column in columns:  # change every holdout row, and keep the split
        column.values[holdout] = (
            column.values[holdout[0]] if column.levels else 100 + column.values[holdout] ** 2
        )
    modified = DataSelection(
        source, table=replace(table, columns=tuple(columns), split_labels=run.dataset.split_labels)
    )
    assert get_theta(Run(create_experiment(topic, modified, **settings)).advance()) == approx(
        get_theta(run), rel=1e-12
    )


def test_logistic_validation_curve_matches_scikit_learn():
    run = Run(create_experiment("diagnostics", "microchips", degree=1, lam=0.64)).advance()
    dataset = run.dataset
    curve = run.get_result().compute_results()["lambda_curve"]
    X = (dataset.X - dataset.X_train.mean(axis=0)) / dataset.X_train.std(axis=0, ddof=1)
    reference = LogisticRegression(alpha=0.64, tol=1e-10).fit(X[dataset.training_mask], dataset.y_train)
    is_validation = dataset.split_labels == VALIDATION
    expected = metrics.log_loss(dataset.y[is_validation], reference.predict_proba(X[is_validation]))
    assert curve["validation"][curve["lambda"].index(0.64)] == approx(expected, rel=1e-5)
    assert np.bincount(dataset.split_labels).tolist() == [120, 40, 40]


def test_remedies_help_as_diagnosis_predicts():
    variance = compute_results("diagnostics", scene="remedies")
    assert variance["diagnosis"] == "high-variance"
    assert all(remedy["helped"] == remedy["predicted_to_help"] for remedy in variance["remedies"].values())
    applied = compute_results("diagnostics", scene="remedies", **variance["remedies"]["examples"]["change"])
    assert applied["validation_cost"] == variance["remedies"]["examples"]["validation_cost"]
    bias = compute_results("diagnostics", scene="remedies", degree=1, used_features=3, examples=200)
    assert bias["diagnosis"] == "high-bias"
    assert bias["remedies"]["polynomial"]["helped"] and not bias["remedies"]["examples"]["helped"]


@pytest.mark.slow
def test_selection_on_test_set_underestimates_error():
    actual = compute_results("diagnostics", scene="selection")
    test_ratio, validation_ratio = (
        actual[method]["reported"] / actual[method]["fresh"]
        for method in ("chosen_on_test", "chosen_on_validation")
    )
    assert test_ratio < 0.8 and validation_ratio == approx(1, abs=0.1)


@pytest.mark.slow
def test_more_data_helps_only_a_flexible_model_with_informative_features():
    actual = compute_results("diagnostics", scene="data", largest_m=2000)
    assert min(actual["informative"][name][-1] for name in ("polynomial", "network", "neighbours")) > 0.9
    assert max(*actual["informative"]["linear"], *np.ravel([*actual["uninformative"].values()])) < 0.75
