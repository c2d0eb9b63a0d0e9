"""Timings of the unsupervised topics against scikit-learn, or SciPy where it has no equivalent."""

from dataclasses import replace

import numpy as np
import scipy.optimize
from sklearn.cluster import KMeans
from sklearn.covariance import EmpiricalCovariance
from sklearn.decomposition import PCA
from sklearn.metrics import precision_recall_curve

from benchmarks.common import make_anomaly_data, make_cluster_data, make_rating_data
from benchmarks.engine import compare_with_peer
from benchmarks.experiments import create_array_experiment
from mlgui.data.table import VALIDATION
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.run import Run
from mlgui.topics import find_scene

RECOMMENDER_LAMBDA = 4


def compare_restarts(m, seed):
    X, _ = make_cluster_data(m, seed)
    return compare_with_peer(
        f"k-means, 100 restarts, m={m}",
        create_array_experiment("kmeans", "restarts", X, None, k=5),
        lambda _: KMeans(5, init="random", n_init=100, tol=0, random_state=seed).fit(X),
        lambda results, model: (results["distortion"], model.inertia_ / m),
    )


def compare_colour_quantisation(seed):
    def run_peer(snapshot):
        model = KMeans(16, n_init=1, max_iter=10, random_state=seed).fit(snapshot.dataset.X)
        return model.cluster_centers_.astype(np.uint8)[model.labels_], model.inertia_ / len(model.labels_)

    experiment = Experiment.from_scene(find_scene("kmeans", "photo"), seed=seed)
    name = "k-means, a 600 × 400 photo, K=16, 10 rounds"
    # After 10 iterations, J still depends on the random initialisation, hence the 10% tolerance.
    return compare_with_peer(
        name,
        experiment,
        run_peer,
        lambda results, fit: (results["distortion"], fit[1]),
        relative_tolerance=0.1,
    )


def compare_pca(m, n, seed):
    X, _ = make_anomaly_data(m, seed, n)
    return compare_with_peer(
        f"PCA, all components, m={m} n={n}",
        create_array_experiment("pca", "countries", X, None, scaling="none"),
        lambda _: PCA().fit(X),
        lambda results, model: (results["variance_retained"], model.explained_variance_ratio_[:2].sum()),
    )


def compare_anomaly_detection(m, n, seed):
    def run_peer(snapshot):
        dataset = snapshot.dataset
        contours = snapshot.plot_data.contours
        model = EmpiricalCovariance().fit(dataset.X_train)
        is_validation = dataset.split_labels == VALIDATION
        model.mahalanobis(contours.plane.make_examples(dataset, *contours.grid.points.T))
        precision, recall, _ = precision_recall_curve(
            dataset.y[is_validation], model.mahalanobis(dataset.X)[is_validation]
        )
        return (2 * precision * recall / (precision + recall + 1e-300)).max()

    experiment = create_array_experiment(
        "anomaly", "fit", *make_anomaly_data(m, seed, n), model="multivariate"
    )
    # The anomaly scene uses a column as labels only if it is selected.
    experiment = replace(experiment, data=replace(experiment.data, y="y"))
    name = f"anomaly, density, field and best ε, m={m} n={n}"
    return compare_with_peer(name, experiment, run_peer, lambda results, f1: (results["validation_f1"], f1))


def compare_recommender(m, seed):
    def run_peer(snapshot):
        """Minimise the course's dense cost, with the errors masked by R."""
        train = snapshot.problem.train
        Y = train.to_csr(train.y).toarray()
        R = train.to_csr(np.ones(len(train.y))).toarray()

        def compute_cost(parameters):
            X, Theta = train.split_parameters(parameters)
            E = (X @ Theta.T - Y) * R
            gradient = np.concatenate([E @ Theta, E.T @ X]).ravel() + RECOMMENDER_LAMBDA * parameters
            return np.vdot(E, E) / 2 + RECOMMENDER_LAMBDA / 2 * parameters @ parameters, gradient

        return scipy.optimize.minimize(
            compute_cost, initial_parameters, jac=True, method="L-BFGS-B", options={"maxiter": snapshot.step}
        ).fun

    experiment = create_array_experiment(
        "recommender", "fit", *make_rating_data(m, seed), **{"lambda": RECOMMENDER_LAMBDA}
    )
    # Both solvers start from the same parameters, which are computed outside the peer's time.
    initial_parameters = Run(experiment).advance(last_step=0).get_state(0).theta
    name = f"recommender, {m} ratings"
    return compare_with_peer(
        name,
        experiment,
        run_peer,
        lambda results, cost: (results["cost"], cost),
        relative_tolerance=0.01,
        peer="SciPy, dense",
    )


def run_benchmarks(seed):
    yield from (compare_restarts(m, seed) for m in (300, 10_000))
    yield compare_colour_quantisation(seed)
    yield from (compare_pca(m, n, seed) for m, n in ((200, 5), (5000, 400), (100, 5000)))
    yield from (compare_anomaly_detection(m, n, seed) for m, n in ((400, 2), (100_000, 20)))
    yield from (compare_recommender(m, seed) for m in (2000, 100_000))
