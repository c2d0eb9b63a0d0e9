"""The stochastic tab: mini-batch descent, subsampling and online learning."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.linear_model import LinearRegression, LogisticRegression, SGDClassifier, SGDRegressor
from sklearn.metrics import log_loss

from mlgui.runtime.run import STREAM_BUFFER_SIZE, Run
from mlgui.topics.stochastic import sgd_runs
from tests.support.builders import compute_results, create_array_data, create_experiment

NO_PREPROCESSING = {"shuffle": False, "scaling": "none"}


@pytest.mark.slow
@pytest.mark.parametrize("logistic", [False, True])
@given(seed=st.integers(0, 10**6))
def test_batch_size_one_matches_scikit_learn_sgd(logistic, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(40, 3))
    y = X[:, 0] + rng.normal(size=40) > 0 if logistic else X[:, 0] + rng.normal(size=40)
    options = {
        "penalty": None,
        "learning_rate": "constant",
        "eta0": 0.05,
        "shuffle": False,
        "max_iter": 3,
        "tol": None,
    }
    reference = (SGDClassifier("log_loss", **options) if logistic else SGDRegressor(**options)).fit(X, y)
    run = Run(
        create_experiment(
            "stochastic", create_array_data(X, y), batch_size=1, alpha=0.05, iterations=3, **NO_PREPROCESSING
        )
    ).advance()
    assert run.get_result().compute_results()["theta"] == approx(
        np.append(reference.intercept_, reference.coef_), abs=1e-7
    )


def test_minibatch_descent_with_decreasing_alpha_matches_explicit_loop():
    rng = np.random.default_rng(0)
    x = rng.normal(size=25)
    y = rng.normal(size=25)
    theta = np.zeros(2)
    costs = []
    for t, start in enumerate([0, 10, 20] * 2):
        X = np.column_stack([np.ones(25), x])[start : start + 10]
        error = X @ theta - y[start : start + 10]
        theta = theta - 2 / (t + 7) * error @ X / 10
        costs.extend(error**2 / 2)
    decreasing = {"schedule": "decreasing", "const1": 2, "const2": 7}
    experiment = create_experiment(
        "stochastic", create_array_data(x[:, None], y), iterations=2, **decreasing, **NO_PREPROCESSING
    )
    state = Run(experiment).advance().get_result().final_state.selected_run
    assert state.theta == approx(theta)
    assert state.cumulative_costs == approx(np.cumsum(costs))


@pytest.mark.slow
@pytest.mark.parametrize("m", [21, 22, 31, 43])
def test_short_last_batch_converges_to_least_squares_minimum(m):
    rng = np.random.default_rng(m)
    X = rng.normal(size=(m, 2))
    y = X[:, 0] + rng.normal(size=m)
    reference = LinearRegression().fit(X, y)
    actual = (
        Run(create_experiment("stochastic", create_array_data(X, y))).advance().get_result().compute_results()
    )
    assert actual["cost"] == approx(np.mean((reference.predict(X) - y) ** 2) / 2, rel=0.002)


@pytest.mark.slow
def test_full_batch_equals_batch_gradient_descent():
    settings = {"alpha": 0.1, "iterations": 30, "tolerance": 0}
    actual = compute_results("stochastic", "ames", batch_size=10**6, **settings)
    expected = compute_results("descent", "ames", **settings)
    assert [*actual["theta"], actual["cost"], actual["optimal_cost"]] == approx(
        [*expected["theta"], expected["cost"], expected["optimal_cost"]], rel=1e-9
    )


@pytest.mark.slow
def test_logistic_minimum_matches_scikit_learn_and_sampled_cost_is_close():
    run = Run(create_experiment("stochastic", "sorted-classes", size=30_000)).advance()
    X = run.dataset.X
    y = run.dataset.y
    assert run.problem.min_cost == approx(
        log_loss(y, LogisticRegression(alpha=1e-9, tol=1e-9).fit(X, y).predict_proba(X))
    )
    actual = run.get_result().compute_results()
    assert run.get_result().final_state.selected_run.cost == approx(actual["cost"], rel=1e-3)
    assert actual["cost"] < 1.01 * run.problem.min_cost < actual["costs"]["batch"]


@pytest.mark.slow
def test_decreasing_alpha_ends_closer_to_minimum_than_constant_alpha():
    constant, decreasing = (
        compute_results("stochastic", batch_size=1, alpha=0.1, schedule=schedule)
        for schedule in ("constant", "decreasing")
    )
    assert decreasing["cost"] - decreasing["optimal_cost"] < (constant["cost"] - constant["optimal_cost"]) / 5


@pytest.mark.parametrize("degree, more_data_helps", [(1, False), (3, True)])
def test_subsample_learning_curve_predicts_gain_from_more_rows(degree, more_data_helps):
    actual = compute_results("stochastic", scene="sample", degree=degree, size=30_000)
    assert actual["m"][-2:] == [1000, 20_000]
    assert (
        actual["worth_it"] == (actual["validation"][-1] < 0.95 * actual["validation"][-2]) == more_data_helps
    )


@pytest.mark.slow
@pytest.mark.parametrize("scene, shift", [("online", {"willing": 42}), ("clicks", {"taste": 1.2})])
def test_online_model_outperforms_frozen_model_after_distribution_shift(scene, shift):
    run = Run(
        create_experiment("stochastic", scene=scene).resume_from_step(150).with_settings(shift)
    ).advance()
    actual = run.get_result().compute_results()
    assert actual["yield"]["online"] > 0.93 * actual["yield"]["best"] > 1.15 * actual["yield"]["frozen"]
    assert actual["cost"] == approx(actual["optimal_cost"], rel=0.1)


@pytest.mark.slow
def test_stream_history_memory_is_bounded():
    run = Run(create_experiment("stochastic", scene="clicks")).advance(2 * STREAM_BUFFER_SIZE)
    initial_bytes = run.history.nbytes
    assert run.advance(3 * STREAM_BUFFER_SIZE).history.nbytes <= initial_bytes


@pytest.mark.parametrize("source", ["sorted-line", "sorted-classes"])
def test_results_do_not_depend_on_chunk_size(monkeypatch, source):
    def compute_numbers():
        run = Run(create_experiment("stochastic", source, size=1003, batch_size=700, iterations=3)).advance()
        actual = run.get_result().compute_results()
        return [
            actual["cost"],
            actual["optimal_cost"],
            *actual["theta"],
            *run.get_result().final_state.selected_run.cumulative_costs,
        ]

    expected = compute_numbers()
    monkeypatch.setattr("mlgui.base.arrays.CACHE_ELEMENT_COUNT", 300)
    monkeypatch.setattr(sgd_runs, "CHUNK_ROW_COUNT", 150)
    assert compute_numbers() == approx(expected)
