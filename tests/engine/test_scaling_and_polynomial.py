import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import preprocessing

from mlgui.engine.features.polynomial import expand_features
from mlgui.engine.features.scaling import fit_scaler

seeds = st.integers(0, 10**6)


@given(seeds)
def test_scalings_match_scikit_learn(seed):
    X = np.random.default_rng(seed).normal(2, 3, (20, 3))
    expected_by_method = {
        "max": preprocessing.maxabs_scale(X),
        "minmax": preprocessing.minmax_scale(X),
        "mean": preprocessing.scale(preprocessing.minmax_scale(X), with_std=False),
        "standard": preprocessing.scale(X) * np.sqrt(19 / 20),  # scikit-learn divides by m, not m − 1
    }
    for method, expected in expected_by_method.items():
        assert fit_scaler(X, method).scale_features(X) == approx(expected)


@given(seeds)
def test_polynomial_features_match_scikit_learn(seed):
    X = np.random.default_rng(seed).normal(2, 3, (20, 3))
    assert expand_features(X, 4) == approx(preprocessing.PolynomialFeatures(4).fit_transform(X)[:, 1:])
