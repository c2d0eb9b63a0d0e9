"""The function that an exported PCA script calls."""

from typing import Any

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.features.scaling import Scaler, fit_scaler
from mlgui.engine.pca import compute_components

MAX_EIGENVALUE_COUNT = 50  # in the results


def run_pca(X: Array, scaling: str, k: int, is_centred: bool) -> dict[str, Any]:
    """Return the first `k` principal components of X (m, n), and the fraction of its variance in them."""
    shift = X.mean(axis=0) if is_centred else np.zeros(X.shape[1])
    scaler = Scaler(shift, fit_scaler(X, scaling).scale)
    components = compute_components(scaler.scale_features(X))
    return {
        "variance_retained": components.variance_retained[:k][-1],
        "eigenvalues": components.variances[:MAX_EIGENVALUE_COUNT],
        "components": components.U[:k],
    }
