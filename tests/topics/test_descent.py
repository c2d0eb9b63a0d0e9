import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.linear_model import LinearRegression

from mlgui.engine.features.scaling import fit_scaler
from mlgui.runtime.report import run_and_report
from mlgui.runtime.run import Run
from tests.support.builders import compute_results, create_array_data, create_experiment
from tests.support.course import UNSCALED_NO_HOLDOUT, approx_decimals
from tests.support.supervised import run_experiment

seeds = st.integers(0, 10**6)
scalings = st.sampled_from(["none", "max", "minmax", "mean", "standard"])


@pytest.mark.slow
@given(seeds, st.integers(1, 5), scalings)
def test_normal_equation_and_gradient_descent_match_scikit_learn(seed, n, scaling):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(40, n)) + 3 * rng.normal(size=n)) * 10.0 ** rng.integers(-2, 4, n)
    y = X / X.std(axis=0) @ rng.normal(size=n) + rng.normal(size=40)
    reference = LinearRegression(tol=1e-14).fit(X, y)
    for settings in (
        {"solver": "normal", "scaling": scaling},
        {"iterations": 3000, "alpha": 0.3, "tolerance": 0},
    ):
        actual = run_experiment("descent", create_array_data(X, y), **settings).get_result().compute_results()
        assert actual["theta"] == approx([reference.intercept_, *reference.coef_], rel=1e-6)
        assert actual["cost"] == approx(np.mean((reference.predict(X) - y) ** 2) / 2)


@given(seeds, st.integers(2, 9), scalings)
def test_normal_equation_on_singular_problem_equals_pseudo_inverse(seed, m, scaling):
    rng = np.random.default_rng(seed)
    X = rng.normal(1, 1, (m, 3))
    X = np.column_stack([X, 2 * X[:, 0], np.full(m, 0.1)])
    y = rng.normal(size=m)
    design = fit_scaler(X, scaling).build_design_matrix(X)
    run = run_experiment("descent", create_array_data(X, y), solver="normal", scaling=scaling)
    actual = run.get_result().compute_results()
    assert actual["theta_scaled"] == approx(np.linalg.pinv(design, rcond=1e-12) @ y, abs=1e-7)


def test_descent_on_qr_reduction_equals_descent_on_all_rows():
    run = run_experiment("descent", "plane", size=20_000, features=3, iterations=5, scaling="none")
    X = np.column_stack([np.ones(20_000), run.dataset.X])
    y = run.dataset.y
    theta = np.zeros(4)
    for _ in range(5):
        theta -= 0.1 * X.T @ (X @ theta - y) / len(y)
    assert run.get_result().final_state.theta == approx(theta, rel=1e-11)


@pytest.mark.parametrize("theta, cost", [((0, 0), 32.072734), ((-1, 2), 54.242455)])
def test_manual_fit_cost_matches_ex1(course, theta, cost):
    actual = compute_results("descent", course / "ex1/ex1data1.txt", "byhand", theta=theta)
    assert actual["cost"] == approx_decimals(cost)


def test_unscaled_descent_matches_ex1(course):
    def compute_ex1_results(**settings):
        return compute_results(
            "descent", course / "ex1/ex1data1.txt", alpha=0.01, **UNSCALED_NO_HOLDOUT, **settings
        )

    assert compute_ex1_results(iterations=1)["cost"] == approx_decimals(6.737190)
    final = compute_ex1_results(iterations=1500, example="3.5")
    assert final["theta"] == approx_decimals([-3.630291, 1.166362])
    assert final["cost"] == approx_decimals(4.483388)
    assert final["alpha_limit"] == approx_decimals(0.024324)
    assert 10_000 * final["prediction"] == approx_decimals(4519.7679, 4)
    assert 10_000 * compute_ex1_results(iterations=1500, example="7")["prediction"] == approx_decimals(
        45342.4501, 4
    )
    assert compute_ex1_results(solver="normal")["theta"] == approx_decimals([-3.895781, 1.193034])
    assert compute_ex1_results(solver="normal")["cost"] == approx_decimals(4.476971)


def test_normal_equation_and_scaler_match_ex1(course):
    housing = create_experiment(
        "descent", course / "ex1/ex1data2.txt", solver="normal", example="1650, 3", **UNSCALED_NO_HOLDOUT
    )
    actual = run_and_report(housing)["results"]
    assert actual["theta"] == approx_decimals([89597.9095, 139.210674, -8738.0191], 4)
    assert actual["prediction"] == approx_decimals(293081.4643, 4)
    scaler = fit_scaler(Run(housing).advance().dataset.X, "standard")
    assert scaler.shift == approx_decimals([2000.680851, 3.170213])
    assert scaler.scale == approx_decimals([794.702354, 0.760982])


@pytest.mark.parametrize(
    "alpha, theta, price",
    [
        (0.01, [334302.064, 100087.116, 3673.548], 289314.62),
        (0.1, [340412.660, 110631.049, -6649.473], 293081.46),
    ],
)
def test_scaled_descent_matches_ex1(course, alpha, theta, price):
    actual = compute_results(
        "descent", course / "ex1/ex1data2.txt", alpha=alpha, tolerance=0, example="1650,3"
    )
    assert actual["theta_scaled"] == approx_decimals(theta, 3)
    assert actual["prediction"] == approx_decimals(price, 2)


def test_descent_with_population_standard_deviation_matches_ex1(course):
    table = np.loadtxt(course / "ex1/ex1data2.txt", delimiter=",")
    X = (table[:, :2] - table[:, :2].mean(axis=0)) / table[:, :2].std(axis=0)
    actual = compute_results(
        "descent", create_array_data(X, table[:, 2]), alpha=0.1, tolerance=0, **UNSCALED_NO_HOLDOUT
    )
    assert actual["theta"] == approx_decimals([340412.660, 109447.796, -6578.354], 3)
