"""Each tab's fit and plot data against scikit-learn's, on one thread, to an equally good answer."""

from itertools import product

import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

from benchmarks.common import (
    ENGINE_PREFIX,
    SIZES,
    make_report_row,
    make_ring_data,
    make_sine_data,
    measure_median_time_ms,
)
from benchmarks.experiments import create_array_experiment
from mlgui.data.table import VALIDATION
from mlgui.engine.kernels import compute_similarity
from mlgui.runtime.report import run_to_completion
from mlgui.runtime.run import Run
from mlgui.runtime.snapshot import create_snapshot
from mlgui.topics.svm.search import GRID_VALUES


def compare_with_peer(
    name, experiment, run_peer, measure_quality, relative_tolerance=2e-3, peer="scikit-learn"
):
    """Time `experiment` and `run_peer(snapshot)`, which does the same work, and return a report row.

    `measure_quality(results, peer_output)` returns two values that must agree to `relative_tolerance`.
    """

    def run_mlgui():
        run = Run(experiment).advance()
        return create_snapshot(run, run.history.last_step, {})

    snapshot = run_mlgui()
    actual, expected = measure_quality(
        snapshot.experiment.scene.compute_results(snapshot.problem, snapshot.settings, snapshot.state),
        run_peer(snapshot),
    )
    if not np.isclose(actual, expected, rtol=relative_tolerance):
        raise AssertionError(f"{name}: {actual} against {expected} from {peer}")
    peer_ms = measure_median_time_ms(lambda _: run_peer(snapshot), budget=2)
    return make_report_row(
        ENGINE_PREFIX + name, measure_median_time_ms(lambda _: run_mlgui(), budget=2), peer, peer_ms
    )


def trace_contours(grid, scores, *levels):
    """Trace the boundary and margins for the peer, because mlgui's time includes them."""
    return grid.compute_contours(scores.reshape(len(grid.v), -1), *levels)


def benchmark_least_squares(m, n, seed):
    X, y = make_sine_data(m, seed, n)
    experiment = create_array_experiment("descent", "fit", X, y, solver="normal")

    def run_peer(snapshot):
        """Fit, and evaluate J on the same grid of θ."""
        model = LinearRegression().fit(X, y)
        grid = snapshot.plot_data.grid
        errors = model.predict(X) - y
        columns = np.column_stack([np.ones(m), X[:, :2]])[:, -2:]
        H = columns.T @ columns / m
        u, v = np.meshgrid(grid.u, grid.v)
        return errors @ errors / (2 * m) + (H[0, 0] * u**2 + 2 * H[0, 1] * u * v + H[1, 1] * v**2) / 2, errors

    name = f"descent, normal equation and cost surface, m={m} n={n}"
    return compare_with_peer(
        name, experiment, run_peer, lambda results, fit: (results["cost"], np.mean(fit[1] ** 2) / 2)
    )


def benchmark_logistic(m, seed):
    X, y = make_ring_data(m, seed)
    experiment = create_array_experiment(
        "logistic", "fit", X, y, degree=6, solver="newton", race=False, holdout=0
    )

    def run_peer(snapshot):
        terms = PolynomialFeatures(6, include_bias=False)
        model = make_pipeline(terms, StandardScaler(), LogisticRegression(solver="newton-cholesky")).fit(X, y)
        grid = snapshot.plot_data.regions.grid
        trace_contours(grid, model.decision_function(grid.points), 0)
        return model

    def measure_quality(results, model):
        return results["cost"], log_loss(y, model.predict_proba(X)) + (model[-1].coef_ ** 2).sum() / (2 * m)

    return compare_with_peer(
        f"logistic, degree 6, fit and field, m={m}", experiment, run_peer, measure_quality
    )


def benchmark_svm(m, seed, kernel, C, sigma=1.0):
    X, y = make_ring_data(m, seed)
    if kernel == "linear":  # a ring has no useful straight boundary
        y = (X.sum(axis=1) + np.random.default_rng(seed + 1).normal(0, 0.4, m) > 0).astype(float)
    experiment = create_array_experiment(
        "svm", "fit", X, y, kernel=kernel, C=C, sigma=sigma, degree=3, holdout=0
    )
    detail, peer_options = {
        "linear": ("", {"kernel": "linear"}),
        "gaussian": (f" σ={sigma:g}", {"kernel": "rbf", "gamma": 0.5 / sigma**2}),
        "polynomial": (" degree 3", {"kernel": "poly", "degree": 3, "gamma": 1, "coef0": 1}),
    }[kernel]

    def run_peer(snapshot):
        scale = snapshot.problem.scaler.scale_features
        model = SVC(C=C, **peer_options).fit(scale(X), y)
        grid = snapshot.plot_data.regions.grid
        points = scale(grid.points)
        z = (
            points @ model.coef_[0] + model.intercept_
            if kernel == "linear"
            else model.decision_function(points)
        )
        trace_contours(grid, z, 0, -1, 1)
        return model

    def measure_quality(results, model):
        beta = model.dual_coef_[0]
        L = model.support_vectors_
        K = compute_similarity(run_to_completion(experiment).problem.make_kernel(experiment.settings), L, L)
        return results["dual_objective"], np.abs(beta).sum() - beta @ K @ beta / 2

    return compare_with_peer(
        f"svm, {kernel}{detail} C={C}, fit and field, m={m}", experiment, run_peer, measure_quality
    )


def benchmark_search(m, seed):
    def run_peer(snapshot):
        problem = snapshot.problem
        dataset = snapshot.dataset
        validation_mask = dataset.split_labels == VALIDATION
        X = problem.scaler.scale_features(dataset.X[validation_mask])
        y = dataset.y[validation_mask]
        models = [
            SVC(C=C, gamma=0.5 / s**2).fit(problem.X, dataset.y_train)
            for C, s in product(GRID_VALUES, GRID_VALUES)
        ]
        return np.mean([model.score(X, y) for model in models])

    experiment = create_array_experiment("svm", "search", *make_ring_data(m, seed))
    name = f"svm, search over 64 cells, m={m}"
    return compare_with_peer(
        name, experiment, run_peer, lambda results, score: (1 - results["validation_errors"].mean(), score)
    )


def run_benchmarks(seed):
    for m, n in ((200, 1), (2000, 5), (200_000, 20)):
        yield benchmark_least_squares(m, n, seed)
    for m in SIZES:
        yield benchmark_logistic(m, seed)
    for m in SIZES:
        yield benchmark_svm(m, seed, "gaussian", 1, 0.5)
    for m in SIZES[:2]:
        yield benchmark_svm(m, seed, "gaussian", 1000, 1.0)
        yield benchmark_svm(m, seed, "gaussian", 1000, 0.2)
        yield benchmark_svm(m, seed, "linear", 1)
        yield benchmark_svm(m, seed, "polynomial", 1)
        yield benchmark_search(m, seed)
