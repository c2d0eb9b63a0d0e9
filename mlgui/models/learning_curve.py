"""Training and validation error as functions of the number of training examples."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.data.table import VALIDATION
from mlgui.engine.logistic_regression import compute_example_cost
from mlgui.models.batch_fitter import BatchFitter, FittedModel, ModelSpec

POINT_COUNT = 12
MIN_SIZE = 2
MAX_SIZE_RATIO = 60  # between the largest and the smallest training set


def select_training_sizes(m: int) -> list[int]:
    """Return training-set sizes up to `m`, evenly spaced in √size so that small sizes are denser."""
    if m - MIN_SIZE < POINT_COUNT:
        return list(range(MIN_SIZE, m + 1))
    min_size = max(MIN_SIZE, m / MAX_SIZE_RATIO)
    return sorted({round(size) for size in np.linspace(np.sqrt(min_size), np.sqrt(m), POINT_COUNT) ** 2})


def sample_subsets(m: int, size: int, count: int, seed: int) -> Array:
    """Return `count` subsets of the indices 0 to `m` − 1, (count, size); only one if `size` is `m`.

    The first holds the first `size` indices, as in the course. The others are random.
    """
    if count == 1 or size == m:
        return np.arange(size)[None]
    rng = np.random.default_rng([seed, size])
    return np.array([np.arange(size), *(rng.choice(m, size, replace=False) for _ in range(count - 1))])


def compute_errors(
    fitter: BatchFitter, model: ModelSpec, row_subsets: Array, warm_start: FittedModel | None = None
) -> Array:
    """Fit `model` to each subset of the training rows, and return J without the penalty: (count, 2).

    Column 0 is J on the subset, and column 1 is J on all the validation rows, or NaN if there are none.
    """
    costs = []
    for fits, features, Y in fitter.fit_subsets(model, row_subsets, warm_start):
        validation_features = fits[0].basis.splits[VALIDATION][:, : features.shape[-1]]
        training_costs = _compute_costs(fits, features, Y)
        validation_costs = _compute_costs(fits, validation_features, fitter.targets[VALIDATION])
        costs.append(np.column_stack([training_costs, validation_costs]))
    return np.concatenate(costs) * fitter.cost_scale


def _compute_costs(fits: list[FittedModel], features: Array, Y: Array) -> Array:
    """Return each fit's J without the penalty, on shared `features` (m, n) or its own (len(fits), m, n)."""
    network = fits[0].network
    m, K = Y.shape[-2:]
    if not m:
        return np.full(len(fits), np.nan)
    if fits[0].model.hidden:
        (fit,) = fits  # networks are fitted one at a time
        z = network.compute_scores(fit.theta, features.reshape(m, -1))
        return np.array([network.compute_unregularised_cost(z, Y.reshape(m, K))])
    Theta = np.array([fit.theta for fit in fits]).reshape(len(fits), -1, K).mT
    z = Theta[..., 1:] @ features.mT + Theta[..., :1]
    costs = (z - Y.mT) ** 2 / 2 if network.regression else compute_example_cost(z, Y.mT)
    return np.asarray(costs.sum(axis=(1, 2)) / m)
