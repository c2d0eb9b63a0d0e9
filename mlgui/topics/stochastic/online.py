"""What the online scenes share: a logistic model that learns from each example once, and a frozen copy."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene import Scene
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, Invalidates, NumberSetting
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.engine.logistic_regression import compute_example_cost
from mlgui.engine.optimisation.sgd import run_sgd

EXAMPLES_PER_STEP = 10
FREEZE_STEP = 100  # after it, the frozen copy no longer follows θ
COST_SMOOTHING = 0.03  # the weight of the latest step in the moving averages of the cost
DRIFT_PERIOD = 600  # steps


class OnlineSettings(SceneSettings):
    """A subclass declares these again after its own setting, whose control comes first."""

    alpha = replace(shared_settings.ALPHA, default=0.05, slider_range=(1e-3, 3), limits=(1e-300, 1e6))
    drift_amplitude = NumberSetting(
        key="swing",
        label=msg("Tastes drift"),
        help=msg("How far tastes swing to and fro by themselves."),
        default=0.0,
        slider_range=(0, 1),
    )
    iterations = replace(
        shared_settings.ITERATIONS,
        help=msg("The steps to run from the command line, each of ten examples."),
        location=ControlLocation.PLOT,
        invalidates=Invalidates.VIEW,
    )


class OnlineLearner(NamedTuple):
    theta: Array
    frozen_theta: Array
    step: int = 0
    cost: float = math.log(2)  # an exponential moving average
    optimal_cost: float = math.log(2)  # the same for the true probabilities

    @staticmethod
    def from_parameter_count(parameter_count: int) -> OnlineLearner:
        """Return an untrained learner, with θ = 0."""
        return OnlineLearner(np.zeros(parameter_count), np.zeros(parameter_count))

    @property
    def example_count(self) -> int:
        return EXAMPLES_PER_STEP * self.step

    def learn_examples(self, X: Array, y: Array, true_z: Array, alpha: float) -> OnlineLearner:
        """Return the learner after one update for each row. `true_z` holds the logits that generated `y`."""
        thetas, costs = run_sgd(X, y, self.theta, np.full(len(y), alpha), logistic=True)
        optimal_costs = compute_example_cost(true_z, y)
        return OnlineLearner(
            theta=thetas[-1],
            frozen_theta=thetas[-1] if self.step < FREEZE_STEP else self.frozen_theta,
            step=self.step + 1,
            cost=self.cost + COST_SMOOTHING * (costs.mean() - self.cost),
            optimal_cost=self.optimal_cost + COST_SMOOTHING * (optimal_costs.mean() - self.optimal_cost),
        )


class ExpectedRewards(NamedTuple):
    """The revenue or click-through rate that each θ achieves under the true probabilities."""

    online: float
    frozen: float
    optimal: float  # of the true θ


class OnlineState[ExamplesT](NamedTuple):
    learner: OnlineLearner
    rewards: ExpectedRewards
    recent_examples: ExamplesT  # for display only; they are not learnt from again


def compute_drift(settings: OnlineSettings, step: int) -> float:
    """Return a sinusoid with amplitude `drift_amplitude`, which is 0 until `FREEZE_STEP`."""
    return float(settings.drift_amplitude * np.sin(2 * np.pi * max(0, step - FREEZE_STEP) / DRIFT_PERIOD))


class OnlineScene[SettingsT: OnlineSettings, ExamplesT](Scene[SettingsT, None, OnlineState[ExamplesT]]):
    """A stream that generates its own examples, and so has no data set."""

    data_requirements = DataRequirements(())
    result_keys = ("cost", "optimal_cost", "theta", "examples_seen", "yield")

    def prepare_problem(self, dataset: Dataset, settings: SettingsT) -> None:
        return None

    def get_step_metrics(self, state: OnlineState[ExamplesT]) -> Mapping[str, float]:
        return {"online": state.rewards.online, "frozen": state.rewards.frozen, "best": state.rewards.optimal}

    def compute_results(
        self, problem: None, settings: SettingsT, state: OnlineState[ExamplesT]
    ) -> Mapping[str, Any]:
        return {
            "cost": state.learner.cost,
            "optimal_cost": state.learner.optimal_cost,
            "theta": state.learner.theta,
            "examples_seen": state.learner.example_count,
            "yield": self.get_step_metrics(state),
        }
