import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error

from tests.support.builders import compute_results, create_array_data


@pytest.mark.parametrize("topic", ["descent", "mapreduce"])
def test_chunked_least_squares_matches_scikit_learn(monkeypatch, topic):
    monkeypatch.setattr("mlgui.base.arrays.CACHE_ELEMENT_COUNT", 200)
    X = np.random.default_rng(0).normal(5, [1, 10, 100], (403, 3))
    y = np.sin(X[:, 0]) + X[:, 1]
    actual = compute_results(
        topic, create_array_data(X, y), holdout=0, alpha=0.5, iterations=200, tolerance=0
    )
    model = LinearRegression().fit(X, y)
    assert actual["theta"] == approx([model.intercept_, *model.coef_], rel=1e-5)
    assert actual["optimal_cost"] == approx(mean_squared_error(y, model.predict(X)) / 2)
