"""A data set's scaled training rows and their principal components."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import require_training_rows
from mlgui.engine.features.scaling import Scaler, compute_means, fit_scaler
from mlgui.engine.pca import PrincipalComponents, compute_components


@dataclass(frozen=True, eq=False)
class PCAProblem:
    dataset: Dataset
    scaler: Scaler  # its shift is the mean if `is_centred`, and otherwise 0
    is_centred: bool
    X: Array  # (m, n) the training rows, scaled
    components: PrincipalComponents

    @staticmethod
    def from_dataset(dataset: Dataset, scaling: str, is_centred: bool = True) -> PCAProblem:
        require_training_rows(dataset)
        X_train = dataset.X_train
        shift = compute_means(X_train) if is_centred else np.zeros(X_train.shape[1])
        scaler = Scaler(shift, fit_scaler(X_train, scaling).scale)
        # Omitting the division by 1 saves a copy of a large X.
        X = X_train - shift if scaling == "none" else scaler.scale_features(X_train)
        return PCAProblem(dataset, scaler, is_centred, X, compute_components(X))

    def check_component_count(self, k: int) -> None:
        """Raise `InputError` if `k` exceeds the number of features."""
        n = self.X.shape[1]
        if k > n:
            raise InputError(msg("k = {k} is more than the number of features, {n}.", k=k, n=n))

    def get_variance_retained(self, k: int) -> float:
        """Return the fraction of the variance in the first `k` components. Raise `InputError` if k > n."""
        self.check_component_count(k)
        return float(self.components.variance_retained[:k][-1])

    def find_min_component_count(self, variance_fraction: float) -> int:
        """Return the smallest k that retains at least `variance_fraction` of the variance."""
        return int(np.argmax(self.components.variance_retained >= variance_fraction)) + 1

    @property
    def k_for_99_percent(self) -> int:
        return self.find_min_component_count(0.99)

    @cached_property
    def map_points(self) -> Array:
        """(z₁, z₂) for each row: (m, 2). If there is only one component, z₂ is 0."""
        return np.column_stack([self.components.project(self.X, 2), np.zeros(len(self.X))])[:, :2]
