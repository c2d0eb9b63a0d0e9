"""The settings, trainer and base scene shared by every tab that trains a neural network."""

import math
from abc import abstractmethod
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import check_cancellation
from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene import Scene
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ChoiceSetting, ControlLocation, Invalidates
from mlgui.contract.termination import Termination, iterate_until_converged
from mlgui.engine.accelerated.network_preconditioner import precondition_gradient
from mlgui.engine.neural_network import Network, NetworkCost
from mlgui.engine.optimisation.lbfgs import iterate_lbfgs
from mlgui.engine.optimisation.objective import Iterate, Objective, evaluate_objective
from mlgui.engine.optimisation.update_rules import OptimiserState, UpdateRule, run_epoch
from mlgui.models.network_symmetry import SymmetryPreservingCost, is_symmetric

LBFGS_MEMORY_SIZE = 20  # evaluating a network costs far more than using this many correction pairs
UPDATE_RULES: Mapping[str, UpdateRule] = {
    "gradient": OptimiserState.apply_gradient_descent,
    "adam": OptimiserState.apply_adam,
}


def _uses_minibatches(settings: SceneSettings) -> bool:
    return settings.get_value(SOLVER) in UPDATE_RULES


ACTIVATION = ChoiceSetting(
    key="activation",
    label=msg("Activation g(z)"),
    help=msg("What each hidden unit does to its weighted sum."),
    default="sigmoid",
    options={"sigmoid": msg("Sigmoid"), "tanh": msg("tanh"), "relu": msg("ReLU"), "linear": msg("Linear")},
    invalidates=Invalidates.START,
)
SOLVER = shared_settings.create_solver_setting(
    "gradient", "adam", "lbfgs", default="gradient", location=ControlLocation.MORE
)
ALPHA = replace(shared_settings.ALPHA, visible_if=_uses_minibatches).with_auto_default()
BATCH_SIZE = replace(shared_settings.BATCH_SIZE, visible_if=_uses_minibatches).with_auto_default()
ITERATIONS = replace(
    shared_settings.ITERATIONS,
    help=msg("The most passes through the training set."),
    location=ControlLocation.MORE,
)


class TrainingState(NamedTuple):
    """A network after `epoch_count` epochs. One L-BFGS iteration counts as an epoch."""

    network: Network
    optimiser: Iterate | OptimiserState
    cost: float
    holdout_cost: float  # without the regularisation term; NaN if there are no holdout rows
    holdout_accuracy: float  # in [0, 1]; NaN for regression or if there are no holdout rows
    epoch_count: int = 0

    @property
    def theta(self) -> Array:
        return self.optimiser.theta


@dataclass(frozen=True, eq=False)
class Trainer:
    """Minimises `objective`, and evaluates the network on the holdout set after each epoch."""

    objective: NetworkCost
    X_holdout: Array
    Y_holdout: Array
    solver: str  # "lbfgs", or a key of `UPDATE_RULES`
    alpha: float = 0.0
    batch_size: int = 1
    seed: int = 0

    def create_state(self, theta: Array, epoch_count: int = 0) -> TrainingState:
        """Return the state at `theta`, converted to the dtype of X, with no optimiser history."""
        theta = theta.astype(self.objective.X.dtype)
        check_cancellation()
        optimiser = (
            evaluate_objective(self.objective, theta) if self.solver == "lbfgs" else OptimiserState(theta)
        )
        return self._evaluate_state(optimiser, epoch_count)

    def iterate_epochs(self, state: TrainingState) -> Iterator[TrainingState | None]:
        """Yield the state after each epoch that follows `state`, and None after each mini-batch."""
        objective: Objective = self.objective
        estimate_gradient = self.objective.estimate_gradient
        if is_symmetric(state.network, state.theta):
            symmetric_objective = SymmetryPreservingCost(self.objective)
            objective = symmetric_objective
            estimate_gradient = symmetric_objective.estimate_gradient

        optimiser = state.optimiser
        if isinstance(optimiser, Iterate):
            preconditioner = partial(precondition_gradient, state.network)
            iterates = iterate_lbfgs(objective, optimiser, LBFGS_MEMORY_SIZE, preconditioner)
            for epoch_count, iterate in enumerate(iterates, state.epoch_count + 1):
                yield self._evaluate_state(iterate, epoch_count)
            return
        for epoch_count in count(state.epoch_count + 1):
            row_order = np.random.default_rng([self.seed, epoch_count]).permutation(len(self.objective.X))
            optimiser = yield from run_epoch(
                estimate_gradient,
                optimiser,
                row_order,
                self.batch_size,
                self.alpha,
                UPDATE_RULES[self.solver],
            )
            yield self._evaluate_state(optimiser, epoch_count)

    def _evaluate_state(self, optimiser: Iterate | OptimiserState, epoch_count: int) -> TrainingState:
        check_cancellation()
        network = self.objective.network
        cost = (
            optimiser.cost if isinstance(optimiser, Iterate) else self.objective.compute_cost(optimiser.theta)
        )
        if not len(self.X_holdout):
            return TrainingState(network, optimiser, cost, math.nan, math.nan, epoch_count)
        z = network.compute_scores(optimiser.theta, self.X_holdout)
        holdout_cost = network.compute_unregularised_cost(z, self.Y_holdout)
        holdout_accuracy = compute_network_accuracy(network, z, self.Y_holdout)
        return TrainingState(network, optimiser, cost, holdout_cost, holdout_accuracy, epoch_count)


def compute_network_accuracy(network: Network, z: Array, Y: Array) -> float:
    """Return the fraction of rows that the output layer's `z` classifies correctly; NaN for regression.

    `Y` is one-hot, or one column of 0 and 1. A row whose class has no output unit counts as misclassified.
    """
    if network.regression:
        return math.nan
    predictions = network.predict_classes(z)
    if Y.shape[1] == 1:
        return float(np.mean(predictions == Y[:, 0]))
    return float(np.mean(Y[np.arange(len(Y)), predictions]))


class TrainingScene[SettingsT: SceneSettings, ProblemT, PlotDataT = None](
    Scene[SettingsT, ProblemT, TrainingState, PlotDataT]
):
    """A scene whose steps are the epochs of a `Trainer`. Its settings include `tolerance`."""

    @abstractmethod
    def create_trainer(self, problem: ProblemT, settings: SettingsT) -> Trainer: ...

    def create_initial_weights(self, problem: ProblemT, settings: SettingsT, network: Network) -> Array:
        """Return the θ from which a new run starts."""
        return network.initialise_weights(np.random.default_rng([settings.seed, 0]))

    def create_initial_state(
        self, problem: ProblemT, settings: SettingsT, previous: TrainingState | None
    ) -> TrainingState:
        trainer = self.create_trainer(problem, settings)
        if previous:
            return trainer.create_state(previous.theta, previous.epoch_count)
        return trainer.create_state(self.create_initial_weights(problem, settings, trainer.objective.network))

    def iterate_states(
        self, problem: ProblemT, settings: SettingsT, state: TrainingState
    ) -> Iterator[TrainingState | None]:
        return self.create_trainer(problem, settings).iterate_epochs(state)

    def apply_stopping_rule(
        self,
        problem: ProblemT,
        settings: SettingsT,
        initial_state: TrainingState,
        later_states: Iterator[TrainingState | None],
    ) -> Generator[TrainingState | None, None, Termination]:
        network = initial_state.network
        # J at θ = 0: half the variance of the standardised y, or log 2 for each sigmoid output.
        cost_at_zero = 0.5 if network.regression else network.layer_sizes[-1] * math.log(2)
        iterations = self.get_max_step_count(problem, settings)
        tolerance = settings.get_value(shared_settings.TOLERANCE)
        return iterate_until_converged(initial_state, later_states, iterations, tolerance, cost_at_zero)

    def get_step_metrics(self, state: TrainingState) -> Mapping[str, float]:
        return {
            "cost": state.cost,
            "held_cost": state.holdout_cost,
            "held_accuracy": 100 * state.holdout_accuracy,
        }
