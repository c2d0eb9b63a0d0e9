"""Fast fits of polynomial regression, logistic regression and a small network, for comparing many models."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import CACHE_ELEMENT_COUNT, Array, iterate_chunks
from mlgui.base.messages import msg
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ChoiceSetting, NumberSetting
from mlgui.contract.shared_settings import DEGREE, LAMBDA
from mlgui.contract.termination import run_to_convergence
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import require_training_classes, require_training_rows
from mlgui.data.table import TEST, TRAIN, VALIDATION
from mlgui.engine import one_vs_all
from mlgui.engine.accelerated.least_squares import solve_ridge_stably
from mlgui.engine.features import polynomial
from mlgui.engine.features.scaling import Scaler, fit_scaler
from mlgui.engine.linear_regression import prepend_ones
from mlgui.engine.logistic_regression import CrossEntropy
from mlgui.engine.neural_network import ACTIVATIONS, Network, NetworkCost
from mlgui.engine.optimisation.lbfgs import iterate_lbfgs
from mlgui.engine.optimisation.objective import evaluate_objective
from mlgui.models.logistic_fit import StoppingRule, fit_logistic
from mlgui.models.polynomial_degree import (
    check_degree,
)
from mlgui.models.power_centre import get_power_centre

# With a smaller λ, a classifier's J may have no minimum. The result then depends on where the solver
# starts and stops, so such fits are neither batched nor warm-started.
MIN_BATCHED_LAMBDA = 0.01
NETWORK_RULE = StoppingRule(tolerance=1e-7, max_iterations=80)
NEWTON_RULE = StoppingRule(tolerance=1e-5, max_iterations=20)
LBFGS_RULE = StoppingRule(tolerance=1e-7, max_iterations=200)


MODEL = ChoiceSetting(
    key="model",
    label=msg("Model"),
    help=msg("Polynomial features go to linear regression for amounts, and to logistic for classes."),
    default="polynomial",
    options={"polynomial": msg("Polynomial features"), "network": msg("A small network")},
)
HIDDEN_UNIT_COUNT = NumberSetting(
    key="hidden",
    label=msg("Hidden units"),
    help=msg("The size of the network's one hidden layer of tanh units."),
    default=4,
    slider_range=(1, 16),
    limits=(1, 200),
    is_integer=True,
)


class ModelSpec(NamedTuple):
    """A model's hyperparameters."""

    degree: int = 1
    lam: float = 0.0
    hidden: int = 0  # the number of tanh units in the hidden layer

    @staticmethod
    def from_settings(settings: SceneSettings) -> ModelSpec:
        """Read `LAMBDA` and `DEGREE`, or `HIDDEN_UNIT_COUNT` if the scene has `MODEL` and it is a network."""
        lam = settings.get_value(LAMBDA)
        if settings.get_optional_value(MODEL) == "network":
            return ModelSpec(1, lam, settings.get_value(HIDDEN_UNIT_COUNT))
        return ModelSpec(settings.get_value(DEGREE), lam)


class PolynomialBasis(NamedTuple):
    """Features up to the fitter's degree, without x₀. Those of a lower degree are the leading columns."""

    expand_rows: Callable[[Array], Array]  # from rows in the data's units
    splits: list[Array]  # the features of the training, validation and test rows


class FittedModel(NamedTuple):
    """A fitted model. Linear and logistic regression are represented as networks with no hidden layer."""

    fitter: BatchFitter
    model: ModelSpec
    network: Network
    theta: Array
    basis: PolynomialBasis

    def _score_features(self, features: Array) -> Array:
        return self.network.compute_scores(self.theta, features[:, : self.network.layer_sizes[0]])

    def compute_scores(self, X: Array) -> Array:
        """Return the output layer's z (m, K) for rows X (m, n) in the data's units."""
        return self._score_features(self.basis.expand_rows(X))

    def predict(self, X: Array) -> Array:
        """Return the class, or y in the data's units, for each row of X."""
        z = self.compute_scores(X)
        if self.fitter.labels is None:
            return self.fitter.target_scaler.unscale_features(z)[:, 0]
        return np.asarray(self.fitter.labels[self.network.predict_classes(z)])

    def compute_cost(self, split: int = TRAIN, rows: Array | slice = slice(None)) -> float:
        """Return J without the penalty on `rows` of `split`, or NaN if there are none."""
        Y = self.fitter.targets[split][rows]
        if not len(Y):
            return np.nan
        z = self._score_features(self.basis.splits[split][rows])
        return self.network.compute_unregularised_cost(z, Y) * self.fitter.cost_scale


class FitBatch(NamedTuple):
    """Models that were fitted together, with the training set of each."""

    fits: list[FittedModel]
    features: Array  # (len(fits), m, n)
    Y: Array  # (len(fits), m, K)


class BatchFitter:
    """Fits models of up to `degree` to one data set. Scalers and bases use the training rows only."""

    def __init__(self, data: Dataset, degree: int, scaling: str = "standard", seed: int = 0) -> None:
        require_training_rows(data)
        check_degree(data, degree)
        self.data = data
        self.degree = degree
        self.scaling = scaling
        self._seed = seed
        self.centre = get_power_centre(data, degree)
        self.labels = require_training_classes(data) if data.class_names else None  # None for regression
        self.target_scaler = fit_scaler(data.y_train[:, None], "none" if data.class_names else "standard")
        self.cost_scale = float(self.target_scaler.scale[0]) ** 2  # converts J to the data's units
        if self.labels is None:
            Y = self.target_scaler.scale_features(data.y[:, None])
        else:
            Y = one_vs_all.encode_targets(data.y, self.labels).T
        self.targets = self._split_rows(Y)

    def _split_rows(self, rows: Array) -> list[Array]:
        """Return the training, validation and test rows, in column-major order, which suits the fits."""
        return [
            rows.T.compress(self.data.split_labels == split, axis=1).T for split in (TRAIN, VALIDATION, TEST)
        ]

    @cached_property
    def scaler(self) -> Scaler:
        """The scaler of the powers."""
        powers = polynomial.expand_features(self.data.X_train - self.centre, self.degree)
        return fit_scaler(powers, self.scaling)

    @cached_property
    def _power_basis(self) -> PolynomialBasis:
        def expand_rows(X: Array) -> Array:
            return self.scaler.scale_features(polynomial.expand_features(X - self.centre, self.degree))

        return PolynomialBasis(expand_rows, self._split_rows(expand_rows(self.data.X)))

    @cached_property
    def _orthogonal_basis(self) -> PolynomialBasis:
        """With λ = 0 every basis gives the same curve, and this one is well conditioned at any degree."""
        scaler = fit_scaler(self.data.X_train, "standard")
        training, recurrence = polynomial.expand_orthogonal(
            scaler.scale_features(self.data.X_train), self.degree
        )

        def expand_rows(X: Array) -> Array:
            return polynomial.expand_orthogonal(scaler.scale_features(X), self.degree, recurrence)[0]

        _, validation, test = self._split_rows(self.data.X)
        return PolynomialBasis(expand_rows, [training, expand_rows(validation), expand_rows(test)])

    def fit(self, model: ModelSpec, row_count: int | None = None) -> FittedModel:
        """Fit `model` to the first `row_count` training rows, or to all of them."""
        rows = np.arange(len(self.data.y_train) if row_count is None else row_count)
        return next(self.fit_subsets(model, rows[None])).fits[0]

    def fit_subsets(
        self, model: ModelSpec, subsets: Array, warm_start: FittedModel | None = None
    ) -> Iterator[FitBatch]:
        """Fit `model` to each row of `subsets` (count, m), which holds indices of training rows.

        Logistic regression converges sooner from `warm_start`, a fit of a similar model.
        """
        is_regression = self.labels is None
        is_plain_least_squares = is_regression and not model.lam and not model.hidden
        basis = self._orthogonal_basis if is_plain_least_squares else self._power_basis
        n = polynomial.count_terms(len(self.data.feature_names), model.degree)
        hidden_sizes = (model.hidden,) if model.hidden else ()
        output_count = self.targets[TRAIN].shape[1]
        network = Network((n, *hidden_sizes, output_count), ACTIVATIONS["tanh"], is_regression)
        if not model.hidden and (is_regression or model.lam >= MIN_BATCHED_LAMBDA):
            batch_size = max(1, CACHE_ELEMENT_COUNT // (n * max(n, subsets.shape[1])))
        else:
            batch_size = 1
        for batch in iterate_chunks(len(subsets), batch_size):
            features = _take_subsets(basis.splits[TRAIN][:, :n], subsets[batch])
            Y = _take_subsets(self.targets[TRAIN], subsets[batch])
            if model.hidden:
                thetas = self._train_network(NetworkCost(network, features[0], Y[0], model.lam))[None]
            elif is_regression:
                thetas = solve_ridge_stably(prepend_ones(features), Y, model.lam)[..., 0]
            else:
                thetas = _fit_classifiers(prepend_ones(features), Y, model.lam, warm_start)
            yield FitBatch([FittedModel(self, model, network, theta, basis) for theta in thetas], features, Y)

    def _train_network(self, objective: NetworkCost) -> Array:
        initial = evaluate_objective(
            objective, objective.network.initialise_weights(np.random.default_rng(self._seed))
        )
        return run_to_convergence(initial, iterate_lbfgs(objective, initial), *NETWORK_RULE).theta


def _take_subsets(rows: Array, subsets: Array) -> Array:
    """Return `rows[subsets]` (count, m, n), with each column contiguous."""
    return rows.T.take(subsets, axis=1).transpose(1, 2, 0)


def _fit_classifiers(X: Array, Y: Array, lam: float, warm_start: FittedModel | None) -> Array:
    """Return a θ for each training set in X (count, m, n + 1) and Y (count, m, K), in a network's order."""
    count, _, parameter_count = X.shape
    K = Y.shape[-1]
    Theta = np.zeros((count, K, parameter_count))
    if warm_start and min(lam, warm_start.model.lam) >= MIN_BATCHED_LAMBDA:
        initial = warm_start.theta.reshape(-1, K).T
        if initial.shape[1] <= parameter_count:  # the terms of higher degrees start at 0
            Theta[..., : initial.shape[1]] = initial
    objective = CrossEntropy(X, np.ascontiguousarray(Y.mT), lam)
    theta = fit_logistic(objective, Theta.ravel(), NEWTON_RULE, LBFGS_RULE).theta
    return theta.reshape(Theta.shape).mT.reshape(count, -1)
