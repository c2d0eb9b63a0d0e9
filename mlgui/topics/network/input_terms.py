"""The functions of the first two scaled features that a network can take as inputs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.data.dataset import Dataset

TERM_FEATURE_COUNT = 2  # any further features are passed to the network as they are


class InputTerm(NamedTuple):
    label: str
    compute: Callable[[Array], Array]  # scaled X (m, n) → (m,)


INPUT_TERMS = {
    "x1": InputTerm("x₁", lambda X: X[:, 0]),
    "x2": InputTerm("x₂", lambda X: X[:, 1]),
    "x1^2": InputTerm("x₁²", lambda X: X[:, 0] ** 2),
    "x2^2": InputTerm("x₂²", lambda X: X[:, 1] ** 2),
    "x1x2": InputTerm("x₁x₂", lambda X: X[:, 0] * X[:, 1]),
    "sin1": InputTerm("sin 3x₁", lambda X: np.sin(3 * X[:, 0])),
    "sin2": InputTerm("sin 3x₂", lambda X: np.sin(3 * X[:, 1])),
}


def get_available_terms(dataset: Dataset) -> tuple[str, ...]:
    """Return the keys of `INPUT_TERMS` that `dataset` has enough features for."""
    return tuple(INPUT_TERMS) if len(dataset.feature_names) > 1 else ("x1", "x1^2", "sin1")
