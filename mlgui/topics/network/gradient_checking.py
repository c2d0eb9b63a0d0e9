"""Gradient checking: back-propagation compared with central differences of J, at several step sizes."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, Message, msg
from mlgui.base.timing import measure_duration
from mlgui.contract import shared_settings
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, NumberSetting
from mlgui.data.dataset import Dataset
from mlgui.data.split import make_row_sort_keys
from mlgui.diagnosis.gradient_check import GradientCheck, check_gradient
from mlgui.engine.neural_network import Network, NetworkCost
from mlgui.engine.optimisation.gradient_check import compute_numerical_gradient, compute_relative_difference
from mlgui.models.network_training import ACTIVATION
from mlgui.topics.network.fault_injection import BUG, FaultInjectedCost, make_bug_finding
from mlgui.topics.network.problem import DATA_REQUIREMENTS, NetworkProblem
from mlgui.topics.network.settings import PlaygroundSettings

DEFAULT_EPSILON = 1e-4
EPSILON_GRID: Array = np.logspace(-13, 0, 14)
DEFAULT_EPSILON_INDEX = int(np.abs(EPSILON_GRID - DEFAULT_EPSILON).argmin())
MAX_ROUNDING_ERROR = 1e-6  # as a fraction of the largest derivative
MAX_EXAMPLE_COUNT = 10
MAX_PARAMETER_COUNT = 1000


class GradientCheckSettings(SceneSettings):
    bug = BUG
    epsilon = NumberSetting(
        key="epsilon",
        symbol="ε",
        label=msg("Nudge ε"),
        help=msg("Too large, and J's curvature spoils the slope. Too small, and rounding does."),
        default=DEFAULT_EPSILON,
        slider_range=(EPSILON_GRID[0], EPSILON_GRID[-1]),
        is_logarithmic=True,
    )
    lam = replace(shared_settings.LAMBDA, default=3.0)
    hidden_sizes = replace(PlaygroundSettings.hidden_sizes, default=(4,), location=ControlLocation.MAIN)
    activation = ACTIVATION


class GradientCheckState(NamedTuple):
    network: Network
    theta: Array
    analytic: Array  # ∇J from back-propagation
    numerical: Array  # ∇J from central differences, at the selected ε
    relative_differences: Array  # of the two, at each ε of `EPSILON_GRID`
    is_wrong: Array  # for each weight, whether the two disagree at every ε of `EPSILON_GRID`
    analytic_seconds: float
    numerical_seconds: float

    @property
    def relative_difference(self) -> float:
        return compute_relative_difference(self.numerical, self.analytic)


def _create_objective(problem: NetworkProblem, settings: GradientCheckSettings) -> NetworkCost:
    """Return J on a random sample of the training rows. Raise `InputError` if the network is too large."""
    network = problem.create_network(settings.hidden_sizes, settings.activation)
    if network.parameter_count > MAX_PARAMETER_COUNT:
        message = msg(
            "The check is for small networks: {count} weights are over the limit of {limit}.",
            count=network.parameter_count,
            limit=MAX_PARAMETER_COUNT,
        )
        raise InputError(message)
    dataset = problem.dataset
    sort_keys = make_row_sort_keys(dataset.row_ids[dataset.training_mask], settings.seed)
    rows = np.argsort(sort_keys)[:MAX_EXAMPLE_COUNT]
    X, Y = problem.training_set
    return FaultInjectedCost(network, X[rows], Y[rows], settings.lam, bug=settings.bug)


def _find_wrong_derivatives(checks: list[GradientCheck]) -> Array:
    """Return a mask of the weights that fail all of `checks`, which has one entry per ε of `EPSILON_GRID`.

    A step across a ReLU's kink spoils one ε, but a bug shows at all of them. The tolerance is stricter than
    that of `GradientCheck.is_wrong`, so that regularised biases are found even at a small λ.
    """
    errors: Array = np.abs([check.numerical - check.analytic for check in checks])
    max_derivative = float(np.abs(checks[DEFAULT_EPSILON_INDEX].numerical).max())
    mask: Array = errors.min(axis=0) > MAX_ROUNDING_ERROR * max_derivative
    return mask


def _describe_bug_location(state: GradientCheckState) -> Message:
    if not (state.is_wrong & state.network.regularisation_mask).any():
        return msg("Only biases are wrong.")
    if not state.network.get_weight_matrices(state.is_wrong)[-1].any():
        return msg("The last layer is right, so the error arises on the way back.")
    return msg("They are wrong in the last layer too, so the error is not in the δs.")


class GradientCheckScene(Scene[GradientCheckSettings, NetworkProblem, GradientCheckState]):
    info = SceneInfo(
        title=msg("Gradient check"),
        question=msg("Is my back-propagation right?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.network.gradient_checking_view:GradientCheckView",
        timing_result_keys=("seconds",),
    )
    settings_class = GradientCheckSettings
    data_requirements = replace(DATA_REQUIREMENTS, source_ids=("blobs", "circles", "iris", "curve"))
    result_keys = ("relative_difference", "numerical", "backpropagated", "wrong_weights", "seconds")

    def prepare_problem(self, dataset: Dataset, settings: GradientCheckSettings) -> NetworkProblem:
        return NetworkProblem.from_dataset(dataset, ("x1", "x2"), "standard")

    def get_preparation_notes(self, problem: NetworkProblem) -> tuple[Message, ...]:
        example_count = min(MAX_EXAMPLE_COUNT, len(problem.dataset.y_train))
        return (msg("It checks on {count} examples.", count=example_count),)

    def create_initial_state(
        self, problem: NetworkProblem, settings: GradientCheckSettings, previous: GradientCheckState | None
    ) -> GradientCheckState:
        objective = _create_objective(problem, settings)
        theta = objective.network.initialise_weights(np.random.default_rng(settings.seed))
        checks = [
            check_gradient(objective, theta, [epsilon], compute_cost=objective.compute_cost)
            for epsilon in EPSILON_GRID
        ]
        (_, analytic), analytic_seconds = measure_duration(partial(objective, theta), 0.001)
        numerical, numerical_seconds = measure_duration(
            partial(compute_numerical_gradient, objective.compute_cost, theta, settings.epsilon), 0.003
        )
        return GradientCheckState(
            network=objective.network,
            theta=theta,
            analytic=analytic,
            numerical=numerical,
            relative_differences=np.array([check.mismatch for check in checks]),
            is_wrong=_find_wrong_derivatives(checks),
            analytic_seconds=analytic_seconds,
            numerical_seconds=numerical_seconds,
        )

    def compute_results(
        self, problem: NetworkProblem, settings: GradientCheckSettings, state: GradientCheckState
    ) -> Mapping[str, Any]:
        return {
            "relative_difference": state.relative_difference,
            "numerical": state.numerical,
            "backpropagated": state.analytic,
            "wrong_weights": state.is_wrong.sum(),
            "seconds": {"backpropagation": state.analytic_seconds, "numerical": state.numerical_seconds},
        }

    def diagnose_run(
        self, result: RunResult[GradientCheckSettings, NetworkProblem, GradientCheckState]
    ) -> list[Finding]:
        state = result.final_state
        if not state.is_wrong.any():
            return []
        message = msg(
            "{count} of {total} slopes disagree, whatever ε is. {where}",
            count=int(state.is_wrong.sum()),
            total=len(state.is_wrong),
            where=_describe_bug_location(state),
        )
        return [make_bug_finding(message)]
