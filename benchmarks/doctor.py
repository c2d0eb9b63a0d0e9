"""Score the doctor with and without injected faults: python -m benchmarks.doctor [RUNS] [SEED]"""

import sys
from collections import Counter

import numpy as np

from benchmarks.experiments import create_array_experiment
from benchmarks.markdown_report import print_table_header, print_table_row
from mlgui.runtime.report import run_and_report

NETWORK_SETTINGS = {"hidden": 6, "lambda": 0.1, "solver": "lbfgs"}


def make_linear_data(rng):
    """Return correlated features X, and a noisy linear y on a random scale."""
    m = rng.integers(40, 400)
    n = rng.integers(2, 7)
    Z = rng.normal(size=(m, n)) + rng.uniform(0, 0.7) * rng.normal(size=(m, 1))
    y = Z @ rng.uniform(1, 3, n) + rng.normal(rng.uniform(3, 9), rng.uniform(0.3, 1.5), m)
    return Z + rng.uniform(2, 5, n), y * 10 ** rng.uniform(-2, 4)


def compute_max_stable_alpha(X):
    """Return the largest stable α on standardised features: 2 / λ_max of their correlation matrix."""
    return 2 / np.linalg.eigvalsh(np.corrcoef(X.T))[-1]


def make_linear_classes(rng, noise=1.0):
    """Return two classes with a linear boundary. `noise=0` makes them separable."""
    X = rng.normal(size=(rng.integers(150, 400), 2))
    w = rng.normal(size=2)
    return X, (X @ (2 * w / np.linalg.norm(w)) + noise * rng.logistic(size=len(X)) > 0).astype(float)


def make_elliptical_classes(rng):
    X = rng.normal(size=(rng.integers(150, 400), 2))
    radius = np.hypot(*(X * rng.uniform(0.8, 1.25, 2)).T) + rng.normal(0, rng.uniform(0.1, 0.25), len(X))
    return X, (radius < np.median(radius)).astype(float)


def make_cubic_data(rng, m):
    x = rng.uniform(-1, 1, m)
    return x[:, None], rng.uniform(3, 6) * x**3 + rng.choice([-2, 2]) * x**2 - 2 * x + rng.normal(0, 0.3, m)


def make_clusters(rng):
    """Return 200 points in four clusters, and the clusters' centres."""
    centres = np.array([[0, 0], [0, 9], [9, 0], [9, 9]]) + rng.normal(0, 0.7, (4, 2))
    return np.repeat(centres, 50, axis=0) + rng.normal(0, rng.uniform(0.5, 1), (200, 2)), centres


def make_cases(rng):
    """Map (topic, finding code) to (data, faulty settings, control settings).

    A fourth item is the control data, where the fault is in the data.
    """
    (X, y) = make_linear_data(rng)
    (points, centres) = make_clusters(rng)

    def sample_log_uniform(min_exponent, max_exponent):
        return 10 ** rng.uniform(min_exponent, max_exponent)

    unscaled_X = X * np.append(sample_log_uniform(3, 5), np.ones(X.shape[1] - 1))
    linear_data = (X, y)
    (rows, classes) = make_linear_classes(rng)
    sorted_data = rows[np.argsort(classes)], np.sort(classes)
    uncentred_X = np.column_stack([X[:, 0], 0.5 * X[:, 1] - X[:, 0]]) + 20
    suboptimal_centroids = np.vstack(
        [centres[0] - 0.5, centres[0] + 0.5, centres[1], centres[2:].mean(axis=0)]
    )
    return {
        ("descent", "diverging"): (
            linear_data,
            {"alpha": compute_max_stable_alpha(X) * sample_log_uniform(0.02, 1)},
            {"alpha": compute_max_stable_alpha(X) / 3},
        ),
        ("descent", "oscillating"): (
            linear_data,
            {"alpha": compute_max_stable_alpha(X) * rng.uniform(0.98, 0.998)},
            {},
        ),
        ("descent", "too-slow"): (
            linear_data,
            {"alpha": sample_log_uniform(-5, -3), "tolerance": 0},
            {"solver": "normal"},
        ),
        ("descent", "stopped-early"): (linear_data, {"alpha": 0.01, "tolerance": y.var() / 20}, {}),
        ("descent", "needs-scaling"): ((unscaled_X, y), {"scaling": "none"}, {}),
        ("descent", "singular"): ((np.column_stack([X, 2.54 * X[:, 0]]), y), {}, {}, linear_data),
        ("descent", "bad-gradient"): (linear_data, {"bug": "x0"}, {}),
        ("logistic", "too-slow"): (
            make_linear_classes(rng),
            {"solver": "gradient", "alpha": sample_log_uniform(-4, -3), "tolerance": 0, "degree": 1},
            {"degree": 1},
        ),
        ("logistic", "separable"): (make_linear_classes(rng, 0), {"lambda": 0, "degree": 1}, {"degree": 1}),
        ("logistic", "high-bias"): (make_elliptical_classes(rng), {"degree": 1}, {"degree": 2}),
        ("polynomial", "high-bias"): (make_cubic_data(rng, 80), {"degree": 1}, {"degree": 3}),
        ("polynomial", "high-variance"): (
            make_cubic_data(rng, 30),
            {"degree": 15, "lambda": 0},
            {"degree": 3},
        ),
        ("svm", "high-bias"): (make_elliptical_classes(rng), {"kernel": "linear"}, {"sigma": 1}),
        ("svm", "high-variance"): (
            make_elliptical_classes(rng),
            {"sigma": sample_log_uniform(-2, -1.6)},
            {"sigma": 1},
        ),
        ("network", "symmetric-weights"): (
            make_elliptical_classes(rng),
            {**NETWORK_SETTINGS, "init": "zero"},
            NETWORK_SETTINGS,
        ),
        ("kmeans", "local-optimum"): (
            (points, None),
            {"k": 4, "centroids": suboptimal_centroids.tolist()},
            {"k": 4},
        ),
        ("kmeans", "empty-cluster"): (
            (points, None),
            {"k": 4, "centroids": [*centres[:3].tolist(), [500, 500]]},
            {"k": 4},
        ),
        ("pca", "not-centred"): ((uncentred_X, None), {"mean_normalisation": False}, {}),
        ("stochastic", "unshuffled"): (sorted_data, {"shuffle": False, "batch_size": 1}, {}),
        ("stochastic", "diverging"): (
            linear_data,
            {"alpha": compute_max_stable_alpha(X) * sample_log_uniform(0.2, 1)},
            {},
        ),
    }


def score_diagnoses(run_count, seed):
    counts = {}
    for index in range(run_count):
        cases = make_cases(np.random.default_rng([seed, index]))
        topic, code = name = list(cases)[index % len(cases)]
        data, faulty_settings, control_settings, *control_data = cases[name]
        experiment = create_array_experiment(topic, None, *data, **faulty_settings)
        first_finding = next(iter(run_and_report(experiment)["findings"]), None)
        control = create_array_experiment(
            topic, None, *(control_data[0] if control_data else data), **control_settings
        )
        count = counts.setdefault(name, Counter())
        count["runs"] += 1
        if first_finding and first_finding["code"] == code:
            count["correct"] += 1
        if first_finding and not run_and_report(experiment.with_settings(first_finding["fix"]))["findings"]:
            count["fixed"] += 1
        if run_and_report(control)["findings"]:
            count["false_positives"] += 1
    return counts


def main(run_count=1000, seed=0):
    counts = {
        f"`{topic}`, `{code}`": count for (topic, code), count in score_diagnoses(run_count, seed).items()
    }
    print_table_header(
        "Fault", "Runs", "Correct first finding", "Fixed by one fix", "Findings without the fault"
    )
    for name, count in {**counts, "All": sum(counts.values(), Counter())}.items():
        print_table_row(name, count["runs"], count["correct"], count["fixed"], count["false_positives"])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
