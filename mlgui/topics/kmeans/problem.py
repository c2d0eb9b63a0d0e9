"""The examples to cluster, and runs of k-means on them from many initialisations."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array, iterate_chunks
from mlgui.base.cancellation import check_cancellation
from mlgui.base.messages import InputError, msg
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import require_training_rows
from mlgui.engine import kmeans
from mlgui.engine.accelerated.batched_kmeans import rank_restarts, run_restarts
from mlgui.engine.features.scaling import Scaler, fit_scaler

MAX_ITERATIONS = 300  # of a restart
MAX_BATCH_DISTANCE_COUNT = 2_500_000  # restarts × K × m in one batch, if n < `FEATURES_PER_COST_UNIT`
FEATURES_PER_COST_UNIT = 32  # each further group of this many features counts as one more distance
INIT_RANDOM_STREAM = 3  # combined with the seed, so that the draws differ from those that generate the data


class Restart(NamedTuple):
    """One run of k-means to convergence. Centroids are (K, n), in scaled units."""

    initial_centroids: Array
    centroids: Array
    distortion: float


@dataclass(frozen=True, eq=False)
class ClusteringProblem:
    """Scaled, weighted examples. Its methods take and return centroids in scaled units."""

    dataset: Dataset
    scaler: Scaler  # it also centres, as `engine.kmeans` requires
    X: Array  # (m, n) after scaling
    weights: Array  # (m,) the number of occurrences of each row

    @staticmethod
    def from_dataset(dataset: Dataset, scaling: str) -> ClusteringProblem:
        require_training_rows(dataset)
        scaler = Scaler(dataset.feature_means, fit_scaler(dataset.X, scaling).scale)
        return ClusteringProblem(dataset, scaler, scaler.scale_features(dataset.X), np.ones(len(dataset.X)))

    @cached_property
    def distinct_rows(self) -> Array:
        """The rows of X without duplicates, in the order of `np.lexsort`."""
        X = self.X
        order = X[:, -1].argsort()
        if np.diff(X[order, -1]).all():  # the last column alone distinguishes all rows
            return np.asarray(X[order])
        for column in X.T:  # unlike `np.lexsort`, this loop can be cancelled
            check_cancellation()
            order = order[column[order].argsort(kind="stable")]
        sorted_rows = X[order]
        differs_from_previous = (sorted_rows[1:] != sorted_rows[:-1]).any(axis=1)
        return np.asarray(sorted_rows[np.append(True, differs_from_previous)])

    def assign_clusters(self, centroids: Array) -> Array:
        """Return the index (m,) of each example's nearest centroid."""
        return kmeans.assign_clusters(self.X, centroids)

    def get_labels(self, state: kmeans.KMeansState) -> Array:
        """Return the labels (m,) of `state`, or the nearest centroids before its first assignment."""
        return self.assign_clusters(state.centroids) if state.labels is None else state.labels

    def sample_initial_centroids(self, k: int, init_method: str, seed: int, restart_count: int) -> Array:
        """Return centroids (restart_count, k, n). `init_method` is "random" or "kmeans++".

        Raise `InputError` if there are fewer than `k` distinct rows.
        """
        if k > len(self.distinct_rows):
            message = msg(
                "K = {k} is more than the number of distinct points, {count}. Lower K, or add points.",
                k=k,
                count=len(self.distinct_rows),
            )
            raise InputError(message)
        rng = np.random.default_rng([seed, INIT_RANDOM_STREAM])

        def sample_centroids() -> Array:
            check_cancellation()
            if init_method == "random":
                return kmeans.initialise_randomly(self.distinct_rows, k, rng)
            return kmeans.initialise_kmeans_plus_plus(self.X, self.weights, k, rng)

        return np.array([sample_centroids() for _ in range(restart_count)])

    def get_batch_size(self, k: int) -> int:
        """Return the number of restarts with `k` centroids to compute in one array."""
        m, n = self.X.shape
        return max(1, MAX_BATCH_DISTANCE_COUNT // (k * m * (1 + n // FEATURES_PER_COST_UNIT)))

    def run_restarts(self, initial_centroids: Array) -> tuple[Array, Array]:
        """Return the final centroids (R, K, n) and J (R,) of the runs from `initial_centroids` (R, K, n)."""
        restart_count, k, _ = initial_centroids.shape
        batch_results = [
            run_restarts(self.X, self.weights, initial_centroids[batch], MAX_ITERATIONS)
            for batch in iterate_chunks(restart_count, self.get_batch_size(k))
        ]
        centroids, distortions = zip(*batch_results, strict=True)
        return np.concatenate(centroids), np.concatenate(distortions)

    def find_best_restart(self, k: int, init_method: str, seed: int, restart_count: int) -> Restart:
        """Run k-means `restart_count` times, and return the run with the lowest J."""
        initial_centroids = self.sample_initial_centroids(k, init_method, seed, restart_count)
        centroids, distortions = self.run_restarts(initial_centroids)
        best_index = rank_restarts(distortions)[0]
        return Restart(initial_centroids[best_index], centroids[best_index], float(distortions[best_index]))
