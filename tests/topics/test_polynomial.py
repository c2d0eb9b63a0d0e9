import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from mlgui.base.messages import InputError
from tests.support.builders import compute_results, create_array_data
from tests.support.supervised import run_experiment

seeds = st.integers(0, 10**6)


@pytest.mark.parametrize("scaling", ["none", "standard"])
@pytest.mark.parametrize("data", ["ames-sample", "ames-area", "years", "an outlier"])
def test_training_cost_never_increases_with_degree(data, scaling):
    rng = np.random.default_rng(0)
    synthetic_x = {"years": np.arange(1990.0, 2030), "an outlier": np.append(rng.random(39), 5000)}
    data = create_array_data(synthetic_x[data][:, None], rng.normal(size=40)) if data in synthetic_x else data
    runs = (run_experiment("polynomial", data, degree=d, scaling=scaling, holdout=0) for d in range(1, 16))
    costs = [run.get_result().compute_results()["train_cost"] for run in runs]
    assert (np.diff(costs) <= 1e-10 * costs[0]).all()
    assert costs[-1] < costs[0]


@given(seeds, st.integers(1, 6), st.sampled_from([0, 1e-3, 1, 100]))
def test_polynomial_fit_matches_scikit_learn(seed, degree, lam):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-2, 3, (25, 1))
    y = rng.normal(size=25)
    run = run_experiment("polynomial", create_array_data(X, y), degree=degree, lam=lam, holdout=0)
    actual = run.get_result().compute_results()
    ridge = Ridge(lam * 25 / 24, solver="svd")  # StandardScaler divides by m, not m − 1
    reference = make_pipeline(PolynomialFeatures(degree, include_bias=False), StandardScaler(), ridge).fit(
        X, y
    )
    assert np.polyval(actual["theta"][::-1], X[:, 0]) == approx(reference.predict(X), abs=1e-7)
    assert actual["train_cost"] == approx(metrics.mean_squared_error(y, reference.predict(X)) / 2)


def test_extrapolation_decreases_for_quadratic_and_increases_for_square_root():
    def compute_extrapolated_change(terms):
        model = run_experiment("polynomial", scene="features", terms=terms).get_result().final_state
        return np.diff(model.predict(np.array([2500, 4000])))

    assert compute_extrapolated_change("x,x^2") < 0 < compute_extrapolated_change("x,sqrt")


def test_log_feature_at_zero_raises_input_error():
    with pytest.raises(InputError, match="log x is undefined"):
        compute_results(
            "polynomial", create_array_data([[0], [1], [2]], [1, 2, 3]), "features", terms="log", holdout=0
        )


def test_variance_over_samples_equals_noise_times_parameters_per_example():
    line, flexible = (
        compute_results("polynomial", scene="samples", degree=d, size=200, samples=500) for d in (1, 9)
    )
    assert [line["variance"], flexible["variance"]] == approx(
        [line["noise"] * p / 200 for p in (2, 10)], rel=0.12
    )
    assert line["bias_squared"] > 1000 * flexible["bias_squared"]
