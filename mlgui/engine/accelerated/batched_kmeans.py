"""R restarts of k-means in one array: centroids are (R, K, n) and labels are (R, m).

One matrix product gives the distances for many runs. Each cluster's sum is kept between iterations, and
is updated only for the examples that changed cluster. As in `engine.kmeans`, X must be mean-centred.
"""

import numpy as np

from mlgui.base.arrays import Array, iterate_chunks
from mlgui.base.cancellation import check_cancellation
from mlgui.engine.kmeans import compute_distortion

CHUNK_CELLS = 32_000  # elements in a chunk's temporary arrays, which then fit the CPU cache
MIN_CHUNK_ROWS = 512
MAX_CHANGED_FRACTION = 0.1  # of the labels; above it, recomputing the sums is faster than updating them
TIE_TOLERANCE = 1e-9  # relative difference in J that is attributed to rounding


def run_restarts(
    X: Array, weights: Array, initial_centroids: Array, max_iterations: int
) -> tuple[Array, Array]:
    """Return the final centroids (R, K, n) and J (R,) of each run. Converged runs leave the batch.

    An iteration is a move followed by an assignment. K is at most 256.
    """
    run_count, K, _ = initial_centroids.shape
    augmented = np.ones((X.shape[1] + 1, len(X)))  # Xᵀ above a row of ones
    augmented[:-1] = X.T
    weighted = augmented * weights

    centroids = initial_centroids.copy()
    labels = _assign_clusters(augmented, centroids)
    totals = _sum_clusters(weighted, labels, K)
    active = np.arange(run_count)
    for _ in range(max_iterations):
        check_cancellation()
        sums, counts = totals[..., :-1], totals[..., -1:]
        centroids[active] = np.divide(sums, counts, out=centroids[active], where=counts > 0)
        old_labels = labels[active]
        labels[active] = new_labels = _assign_clusters(augmented, centroids[active])
        has_changed = (new_labels != old_labels).any(axis=1)
        totals = _update_totals(weighted, totals, old_labels, new_labels)[has_changed]
        active = active[has_changed]
        if not len(active):
            break
    costs = [compute_distortion(X, weights, c, mu) for c, mu in zip(labels, centroids, strict=True)]
    return centroids, np.array(costs)


def rank_restarts(costs: Array) -> Array:
    """Return the run indices by ascending J. Runs tied for the minimum keep their order."""
    return np.argsort(np.maximum(costs, costs.min() * (1 + TIE_TOLERANCE)), kind="stable")


def _assign_clusters(augmented: Array, centroids: Array) -> Array:
    """Return the labels (R, m) that minimise ‖μₖ‖² − 2 μₖᵀx in each run. A tie goes to the lowest k.

    It keeps a running minimum over k, so that each operation is vectorised across runs and examples.
    """
    run_count, K, _ = centroids.shape
    m = augmented.shape[1]
    coefficients = np.dstack([-2 * centroids, np.vecdot(centroids, centroids)])  # (R, K, n + 1)
    labels = np.empty((run_count, m), np.uint8)
    for rows in iterate_chunks(m, max(MIN_CHUNK_ROWS, CHUNK_CELLS // run_count)):
        min_distances = coefficients[:, 0] @ augmented[:, rows]
        nearest = np.zeros(min_distances.shape, np.uint8)
        for k in range(1, K):
            distances = coefficients[:, k] @ augmented[:, rows]
            # Sets `nearest` to k where k is nearer, without the branches of a masked assignment.
            np.maximum(nearest, (distances < min_distances) * np.uint8(k), out=nearest)
            np.minimum(min_distances, distances, out=min_distances)
        labels[:, rows] = nearest
    return labels


def _sum_clusters(weighted: Array, labels: Array, K: int) -> Array:
    """Return the totals (R, K, n + 1): each cluster's weighted sum of examples, then its total weight."""
    run_count, m = labels.shape
    totals = np.zeros((run_count * K, len(weighted)))
    for rows in iterate_chunks(m, max(MIN_CHUNK_ROWS, CHUNK_CELLS // (run_count * K))):
        is_member = labels[:, None, rows] == np.arange(K, dtype=np.uint8)[:, None]
        totals += is_member.reshape(run_count * K, -1).astype(float) @ weighted[:, rows].T
    return totals.reshape(run_count, K, -1)


def _update_totals(weighted: Array, totals: Array, old_labels: Array, new_labels: Array) -> Array:
    """Return the totals of `new_labels`, given the `totals` of `old_labels`."""
    _, K, width = totals.shape
    changed = np.flatnonzero(new_labels != old_labels)
    if len(changed) > MAX_CHANGED_FRACTION * new_labels.size:
        return _sum_clusters(weighted, new_labels, K)
    runs, rows = np.divmod(changed, new_labels.shape[1])
    values = weighted.take(rows, axis=1).ravel()

    def sum_changed(labels: Array) -> Array:
        flat_indices = (runs * K + labels.take(changed)) * width + np.arange(width)[:, None]
        return np.bincount(flat_indices.ravel(), values, totals.size).reshape(totals.shape)

    return np.asarray(totals + (sum_changed(new_labels) - sum_changed(old_labels)))
