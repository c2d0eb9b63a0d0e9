"""A data set encoded as a network's inputs and targets, and the network and trainer that fit it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array
from mlgui.base.messages import Text
from mlgui.contract.run_result import RunResult
from mlgui.contract.settings import resolve_vector
from mlgui.data.builtin.registry import CLASSIFICATION_SOURCE_IDS
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements, require_training_classes, require_training_rows
from mlgui.engine import one_vs_all
from mlgui.engine.features.scaling import Scaler, fit_scaler
from mlgui.engine.neural_network import ACTIVATIONS, Network
from mlgui.models.network_training import Trainer, TrainingState, compute_network_accuracy
from mlgui.topics.network.fault_injection import FaultInjectedCost
from mlgui.topics.network.input_terms import INPUT_TERMS, TERM_FEATURE_COUNT, get_available_terms
from mlgui.topics.network.settings import PlaygroundSettings

DATA_REQUIREMENTS = DataRequirements(
    tuple(dict.fromkeys(("circles", *CLASSIFICATION_SOURCE_IDS, "hills", "curve", "ames-area"))),
    is_classification=None,
)
DEFAULT_BATCH_COUNT = 14  # per epoch
MIN_DEFAULT_BATCH_SIZE = 10


class EncodedExamples(NamedTuple):
    X: Array  # (m, input units)
    Y: Array  # (m, output units): one-hot, one column of 0 and 1, or the standardised y


@dataclass(frozen=True, eq=False)
class NetworkProblem:
    dataset: Dataset
    labels: Array | None  # the classes in the training set; None for regression
    feature_scaler: Scaler
    target_scaler: Scaler  # regression learns the standardised y
    terms: tuple[str, ...]  # the selected keys of `INPUT_TERMS` that `dataset` has the features for

    @classmethod
    def from_dataset(cls, dataset: Dataset, input_terms: tuple[str, ...], scaling: str) -> NetworkProblem:
        """Fit the scalers to the training rows. If none of `input_terms` is available, x₁ is the input."""
        require_training_rows(dataset)
        available_terms = get_available_terms(dataset)
        return cls(
            dataset=dataset,
            labels=require_training_classes(dataset) if dataset.class_names else None,
            feature_scaler=fit_scaler(dataset.X_train, scaling),
            target_scaler=fit_scaler(dataset.y_train[:, None], "standard"),
            terms=tuple(term for term in input_terms if term in available_terms) or ("x1",),
        )

    @cached_property
    def training_set(self) -> EncodedExamples:
        return self._encode_rows(self.dataset.training_mask)

    @cached_property
    def holdout_set(self) -> EncodedExamples:
        return self._encode_rows(~self.dataset.training_mask)

    @property
    def default_batch_size(self) -> int:
        return max(MIN_DEFAULT_BATCH_SIZE, round(len(self.dataset.y_train) / DEFAULT_BATCH_COUNT))

    @property
    def output_names(self) -> list[Text]:
        if self.labels is None:
            return [self.dataset.format_name(self.dataset.target_name)]
        return [self.dataset.get_class_label(label) for label in one_vs_all.get_positive_classes(self.labels)]

    def encode_inputs(self, X: Array, terms: tuple[str, ...] | None = None) -> Array:
        """Scale `X` (m, n), and return a column for each of `terms`, then the features after the second.

        `terms` defaults to the selected ones.
        """
        scaled = self.feature_scaler.scale_features(X)
        columns = [INPUT_TERMS[term].compute(scaled) for term in terms or self.terms]
        return np.column_stack([*columns, scaled[:, TERM_FEATURE_COUNT:]])

    def decode_outputs(self, network: Network, z: Array) -> Array:
        """Return the classes, or the values in y's units, for the output layer's `z` (..., output units)."""
        if self.labels is None:
            return self.target_scaler.unscale_features(z)[..., 0]
        return self.labels[network.predict_classes(z)]

    def create_network(self, hidden_sizes: tuple[int, ...], activation: str) -> Network:
        """Raise `InputError` if the activations of all rows would exceed the limit on cells."""
        X, Y = self.training_set
        limits.check_cell_count(len(self.dataset.y) * sum(hidden_sizes))
        layer_sizes = (X.shape[1], *hidden_sizes, Y.shape[1])
        return Network(layer_sizes, ACTIVATIONS[activation], regression=self.labels is None)

    def get_default_alpha(self, settings: PlaygroundSettings) -> float:
        """Return the automatic α. It is larger for the sigmoid, whose derivative is at most ¼."""
        if settings.solver == "adam":
            return 0.02
        is_sigmoid = settings.activation == "sigmoid"
        if self.labels is None:
            return 0.3 if is_sigmoid else 0.1
        return 1.0 if is_sigmoid else 0.2

    def resolve_alpha(self, settings: PlaygroundSettings) -> float:
        """Return `settings.alpha`, or the automatic α if it is None."""
        return settings.alpha or self.get_default_alpha(settings)

    def create_trainer(self, settings: PlaygroundSettings) -> Trainer:
        network = self.create_network(settings.hidden_sizes, settings.activation)
        objective = FaultInjectedCost(
            network, *self.training_set, lam=settings.lam, l1=settings.penalty == "l1", bug=settings.bug
        )
        return Trainer(
            objective,
            *self.holdout_set,
            solver=settings.solver,
            alpha=self.resolve_alpha(settings),
            batch_size=settings.batch_size or self.default_batch_size,
            seed=settings.seed,
        )

    def compute_training_accuracy(self, state: TrainingState) -> float:
        """Return the fraction of the training rows that `state` classifies correctly; NaN for regression."""
        X, Y = self.training_set
        return compute_network_accuracy(state.network, state.network.compute_scores(state.theta, X), Y)

    def compute_training_cost(self, state: TrainingState) -> float:
        """Return J on the training rows without the regularisation term, to compare with `holdout_cost`."""
        X, Y = self.training_set
        return state.network.compute_unregularised_cost(state.network.compute_scores(state.theta, X), Y)

    def _encode_rows(self, mask: Array) -> EncodedExamples:
        y = self.dataset.y[mask]
        if self.labels is None:
            Y = self.target_scaler.scale_features(y[:, None])
        else:
            Y = one_vs_all.encode_targets(y, self.labels).T
        X = self.encode_inputs(self.dataset.X[mask])
        return EncodedExamples(np.ascontiguousarray(X), np.asfortranarray(Y))


type PlaygroundResult = RunResult[PlaygroundSettings, NetworkProblem, TrainingState]


def create_initial_weights(network: Network, settings: PlaygroundSettings) -> Array:
    """Return θ at step 0: `settings.weights` if it is set, or else random values or zeros."""
    if settings.initialisation == "random":
        rng = np.random.default_rng([settings.seed, settings.weight_seed])
        theta = network.initialise_weights(rng, settings.initial_range)
    else:
        theta = np.zeros(network.parameter_count)
    return resolve_vector("weights", settings.weights, theta)
