"""Each finding appears when it should, and its fix removes it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlgui.runtime.report import run_and_report
from tests.support.builders import create_array_data, create_experiment, get_finding_codes


def make_unequally_scaled_data():
    """Return data whose class depends on x₁; x₂ is noise with 1000 times the standard deviation."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 2))
    return create_array_data(X * [1, 1000], np.abs(X[:, 0]) > 0.7)


def make_skewed_class_data():
    rng = np.random.default_rng(0)
    y = np.arange(1000) % 30 == 0
    return create_array_data(rng.normal(size=(1000, 2)) + y[:, None], y)


def make_lognormal_data():
    x = np.random.default_rng(0).lognormal(0, 2, (300, 1))
    return create_array_data(x, 3 * x[:, 0])


def make_sparse_rating_data():
    """Return about 5 ratings per user, which depend only on the film."""
    rng = np.random.default_rng(0)
    users, films = rng.integers(0, [[600], [40]], (2, 3000))
    return create_array_data(
        np.column_stack([users, films]), rng.uniform(2, 4.5, 40)[films] + rng.normal(0, 0.5, 3000)
    )


GRADIENT_SOLVER = {"solver": "gradient"}
FAULTS = [
    ("diverging", "descent", "ames-sample", {"alpha": 2.5}),
    ("diverging", "descent", "ames-sample", {"alpha": 2.001}),
    ("oscillating", "descent", "line", {"scaling": "none", "alpha": 0.3, "iterations": 40}),
    ("oscillating", "descent", "ames-sample", {"alpha": 1.95}),
    ("too-slow", "descent", "ames", {"alpha": 0.0005}),
    ("too-slow", "descent", "ames", {"iterations": 3}),
    ("needs-scaling", "descent", "ames", {"scaling": "none"}),
    ("needs-scaling", "descent", "ames-sample", {"scaling": "none"}),
    ("needs-scaling", "descent", "ames", {"scaling": "none", "alpha": 1e-9}),
    ("stopped-early", "descent", "line", {"alpha": 1e-5, "tolerance": 0.001}),
    ("stopped-early", "descent", "ames", {"tolerance": 100}),
    ("singular", "descent", "ames-units", {}),
    ("singular", "descent", "ames-few", {"solver": "normal"}),
    ("bad-gradient", "descent", "ames-sample", {"bug": "x0"}),
    ("diverging", "logistic", "exams", {**GRADIENT_SOLVER, "alpha": 1000}),
    ("oscillating", "logistic", "exams", {**GRADIENT_SOLVER, "alpha": 15}),
    ("too-slow", "logistic", "exams", {**GRADIENT_SOLVER, "alpha": 0.001}),
    ("too-slow", "logistic", "moons", {"iterations": 2}),
    ("stopped-early", "logistic", "exams", {**GRADIENT_SOLVER, "alpha": 0.001, "tolerance": 0.001}),
    ("needs-scaling", "logistic", "exams", {**GRADIENT_SOLVER, "scaling": "none"}),
    ("separable", "logistic", "exams", {"noise": 0, "lam": 0}),
    ("separable", "logistic", "iris", {"lam": 0}),
    ("high-bias", "logistic", "circles", {"degree": 1}),
    ("high-bias", "logistic", "moons", {"lam": 1000}),
    (
        "high-variance",
        "logistic",
        "microchips",
        {"degree": 10, "lam": 1e-6, "noise": 0.5, "solver": "newton"},
    ),
    ("symmetric-weights", "network", "circles", {"init": "zero"}),
    ("diverging", "network", "circles", {"alpha": 1000}),
    ("diverging", "network", "curve", {"alpha": 10}),
    ("too-slow", "network", "circles", {"alpha": 0.01}),
    ("too-slow", "network", "xor", {"iterations": 3}),
    ("stopped-early", "network", "circles", {"tolerance": 0.01}),
    ("saturated", "network", "circles", {"init_range": 100}),
    ("dead-units", "network", "circles", {"activation": "relu", "alpha": 3}),
    ("needs-scaling", "network", "exams", {"scaling": "none"}),
    ("bad-gradient", "network", "circles", {"bug": "missing-average"}),
    ("local-optimum", "network", "circles", {"hidden": "4,2", "activation": "relu", "seed": 4}),
    ("high-bias", "network", "circles", {"hidden": 1}),
    ("high-bias", "network", "circles", {"lam": 30}),
    ("high-bias", "network", "hills", {"hidden": 0}),
    (
        "high-variance",
        "network",
        "moons",
        {"hidden": "8,8", "solver": "lbfgs", "noise": 0.7, "activation": "tanh"},
    ),
    ("high-bias", "digits", "digits", {"hidden": 2, "race": False}),
    ("high-variance", "digits", "digits", {"examples": 100, "race": False}),
    ("too-slow", "digits", "digits", {"iterations": 5, "race": False}),
    ("high-bias", "polynomial", "curve", {"degree": 1}),
    ("high-bias", "polynomial", "curve", {"lam": 100}),
    ("high-variance", "polynomial", "curve", {"degree": 15}),
    ("high-bias", "diagnostics", "dam", {"degree": 1}),
    ("high-variance", "diagnostics", "dam", {"degree": 10, "lam": 0, "size": 30}),
    ("high-bias", "diagnostics", "circles", {"degree": 1}),
    ("high-bias", "diagnostics", "circles", {"model": "network", "hidden": 1}),
    ("skewed-classes", "metrics", "screening", {"skew": 0.005}),
    ("noisy", "stochastic", "sorted-line", {"alpha": 0.3, "batch_size": 1}),
    ("noisy", "stochastic", "sorted-classes", {"alpha": 2, "batch_size": 1}),
    ("unshuffled", "stochastic", "sorted-line", {"shuffle": False}),
    ("unshuffled", "stochastic", "sorted-classes", {"shuffle": False}),
    ("diverging", "stochastic", "sorted-line", {"alpha": 3}),
    ("too-slow", "stochastic", "sorted-line", {"alpha": 1e-5}),
    ("too-slow", "stochastic", "sorted-line", {"batch_size": 5000, "iterations": 1}),
    ("oscillating", "stochastic", "sorted-line", {"batch_size": 5000, "alpha": 1.95}),
    ("stopped-early", "stochastic", "sorted-line", {"tolerance": 0.5}),
    ("needs-scaling", "stochastic", "ames", {"scaling": "none"}),
    ("diverging", "mapreduce", "line", {"alpha": 2.5}),
    ("needs-scaling", "mapreduce", "ames", {"scaling": "none"}),
    ("needs-scaling", "svm", make_unequally_scaled_data(), {"scaling": "none"}),
    ("needs-scaling", "svm", "penguins", {"scaling": "none"}),
    ("high-bias", "svm", "circles", {"kernel": "linear"}),
    ("high-bias", "svm", "spirals", {"sigma": 5}),
    ("high-bias", "svm", "circles", {"kernel": "linear", "size": 3000}),
    ("high-variance", "svm", "moons", {"sigma": 0.03}),
    ("too-slow", "svm", "moons", {"iterations": 3}),
    ("local-optimum", "kmeans", "clusters", {"centroids": "-4,2; -3,2.4; 0,3; 4,1.6; 0.2,-2.4"}),
    ("empty-cluster", "kmeans", "blobs", {"centroids": "0,0; 1,1; 90,90"}),
    ("needs-scaling", "kmeans", "penguins", {}),
    ("too-slow", "kmeans", "uniform", {"iterations": 1}),
    ("needs-scaling", "pca", "cancer", {"scaling": "none"}),
    ("not-centred", "pca", "tilted", {"mean_normalisation": False}),
    ("singular", "anomaly", "ames-units", {"model": "multivariate", "transform": "auto"}),
    ("singular", "anomaly", "ames-few", {"model": "multivariate"}),
    ("not-gaussian", "anomaly", "traffic", {"transform": "none"}),
    ("correlated", "anomaly", "servers", {"model": "independent"}),
    ("correlated", "anomaly", "servers", {"model": "independent", "log_epsilon": -40}),
    ("poor-threshold", "anomaly", "engines", {"log_epsilon": -1.5}),
    ("poor-threshold", "anomaly", "engines", {"log_epsilon": -200}),
    ("poor-threshold", "anomaly", "traffic", {"scene": "features", "log_epsilon": -1}),
    ("poor-threshold", "metrics", "screening", {"threshold": 1}),
    ("poor-threshold", "metrics", "screening", {"threshold": 0}),
    ("poor-threshold", "logistic", "microchips", {"threshold": 0.99}),
    ("skewed-classes", "logistic", make_skewed_class_data(), {}),
    ("needs-scaling", "logistic", "microchips", {"scaling": "minmax"}),
    ("high-bias", "polynomial", "curve", {"noise": 0}),
    ("high-bias", "recommender", "films", {"lam": 100, "holdout": 0}),
    ("high-variance", "network", make_lognormal_data(), {}),
    ("not-centred", "recommender", make_sparse_rating_data(), {"mean_normalisation": False}),
    ("high-variance", "recommender", "films", {"lam": 0.01, "features": 15}),
    ("high-bias", "recommender", "films", {"lam": 100}),
    ("too-slow", "recommender", "films", {"iterations": 2}),
]


@pytest.mark.slow
@pytest.mark.parametrize("code, topic, data, faulty_settings", FAULTS)
def test_first_finding_names_fault_and_its_fix_removes_all_findings(code, topic, data, faulty_settings):
    experiment = create_experiment(topic, data, **faulty_settings)
    finding = run_and_report(experiment)["findings"][0]
    assert finding["code"] == code
    assert code == "singular" or any(character.isdigit() for character in finding["message"])
    assert get_finding_codes(run_and_report(experiment.with_settings(finding["fix"]))) == []


@pytest.mark.slow
@settings(max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    n=st.integers(1, 5),
    scaling=st.sampled_from(["none", "max", "minmax", "mean", "standard"]),
    alpha=st.floats(-12, 3),
    iterations=st.sampled_from([1, 20, 400]),
    tolerance=st.sampled_from([None, 0, 1e-3, 10]),
    bug=st.sampled_from(["none", "none", "none", "x0"]),
)
def test_three_fixes_bring_any_descent_within_one_percent_of_optimum(seed, n, alpha, **other_settings):
    rng = np.random.default_rng(seed)
    Z = rng.normal(size=(30, n))
    Z[:, -1] = Z[:, 0] + rng.choice([0, 1e-6, 1e-2, 1]) * Z[:, -1]
    X = (Z + rng.choice([0, 3, 300])) * 10.0 ** rng.integers(-4, 5, n)
    y = (Z @ rng.normal(size=n) + rng.choice([1e-3, 1]) * rng.normal(size=30) + 5) * 10.0 ** rng.integers(
        -6, 7
    )
    experiment = create_experiment("descent", create_array_data(X, y), alpha=10**alpha, **other_settings)
    for _ in range(3):
        if findings := run_and_report(experiment)["findings"]:
            experiment = experiment.with_settings(findings[0]["fix"])
    report = run_and_report(experiment)
    design_matrix = np.column_stack(
        [np.ones(30), Z[:, [int(name[1:]) - 1 for name in report["results"]["features"]]]]
    )
    optimal_cost = np.mean((design_matrix @ np.linalg.lstsq(design_matrix, y)[0] - y) ** 2) / 2
    assert report["results"]["cost"] <= 1.01 * optimal_cost
    is_mostly_noise = optimal_cost > 0.5 * y.var() / 2
    assert set(get_finding_codes(report)) <= ({"no-better-than-baseline"} if is_mostly_noise else set())


def test_scaling_is_reported_before_divergence_on_unscaled_data():
    assert get_finding_codes(run_and_report(create_experiment("descent", "ames", scaling="none"))) == [
        "needs-scaling",
        "diverging",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "topic, linear_settings", [("logistic", {"degree": 1}), ("svm", {"kernel": "linear"})]
)
def test_noise_alone_is_not_high_bias(topic, linear_settings, seed):
    report = run_and_report(
        create_experiment(topic, "exams", noise=1, size=200, seed=seed, **linear_settings)
    )
    assert set(get_finding_codes(report)) <= {"no-better-than-baseline"}


@pytest.mark.parametrize("scale", [1e-8, 1, 1e8])
def test_default_settings_converge_at_any_scale_of_y(scale):
    x = np.linspace(0, 1, 20)
    for y in (3 * x + 1, 3 * x + np.sin(40 * x)):
        report = run_and_report(create_experiment("descent", create_array_data(x[:, None], scale * y)))
        assert report["results"]["theta"][1] == pytest.approx(scale * np.polyfit(x, y, 1)[0], rel=1e-3)
        assert get_finding_codes(report) == []
