"""The function that an exported k-means script calls."""

from itertools import islice
from typing import Any

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.features.scaling import Scaler, fit_scaler
from mlgui.engine.kmeans import create_kmeans_state, iterate_half_steps


def run_kmeans(X: Array, scaling: str, half_step_count: int, initial_centroids: Array) -> dict[str, Any]:
    """Cluster X (m, n). `initial_centroids` (K, n) are in scaled units, and the result's in the data's."""
    scaler = Scaler(X.mean(axis=0), fit_scaler(X, scaling).scale)
    X = scaler.scale_features(X)
    weights = np.ones(len(X))
    state = create_kmeans_state(X, weights, initial_centroids)
    for next_state in islice(iterate_half_steps(X, weights, state), half_step_count):
        state = next_state
    return {"distortion": state.distortion, "centroids": scaler.unscale_features(state.centroids)}
