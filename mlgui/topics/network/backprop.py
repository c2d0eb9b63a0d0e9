"""Forward propagation and back-propagation of one example through a small network, one layer per step."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.contract.scene import PlaybackOptions, Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, NumberSetting, ToggleSetting, resolve_vector
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.engine.neural_network import ACTIVATIONS, Network, compute_weighted_sums
from mlgui.models.network_training import ACTIVATION
from mlgui.topics.network.settings import PlaygroundSettings

INITIAL_WEIGHT_RANGE = 2


def _create_feature_setting(key: str, label: Message, default: float) -> NumberSetting[float]:
    return NumberSetting(
        key=key,
        label=label,
        help=msg("A feature of the example."),
        default=default,
        slider_range=(-3, 3),
        limits=(-100, 100),
    )


class BackpropSettings(SceneSettings):
    x1 = _create_feature_setting("x1", msg("Input x₁"), 1.0)
    x2 = _create_feature_setting("x2", msg("Input x₂"), -0.5)
    is_positive = ToggleSetting(
        key="positive", label=msg("The right answer is y = 1"), help=msg("Otherwise it is 0."), default=True
    )
    hidden_sizes = replace(
        PlaygroundSettings.hidden_sizes,
        default=(2, 2),
        max_length=2,
        max_value=3,
        location=ControlLocation.MAIN,
    )
    activation = ACTIVATION
    weights = replace(PlaygroundSettings.weights, reset_on_change_of=("hidden", "seed"))


class BackpropPhase(Enum):
    INPUT = auto()
    FORWARD = auto()
    BACKWARD = auto()
    GRADIENT = auto()
    UNROLLED = auto()


def list_phases(depth: int) -> list[BackpropPhase]:
    """Return the phase of each step, for a network with `depth` weight matrices."""
    return [
        BackpropPhase.INPUT,
        *[BackpropPhase.FORWARD] * depth,
        *[BackpropPhase.BACKWARD] * depth,
        BackpropPhase.GRADIENT,
        BackpropPhase.UNROLLED,
    ]


class BackpropState(NamedTuple):
    """Both passes are computed at step 0. `step` determines how much of them the view shows."""

    network: Network
    theta: Array
    z: list[Array]  # (units,) for each layer after the input
    a: list[Array]  # (units,) for each layer
    deltas: list[Array]  # like `z`
    gradient: Array  # unrolled like `theta`
    cost: float
    step: int = 0

    @property
    def depth(self) -> int:
        """The number of weight matrices, which is also the index of the output layer."""
        return len(self.z)

    @property
    def current_layer(self) -> int:
        """The index of the layer that this step computes. The input layer is 0."""
        return self.step if self.step <= self.depth else max(0, 2 * self.depth + 1 - self.step)

    @property
    def phase(self) -> BackpropPhase:
        return list_phases(self.depth)[self.step]

    @property
    def has_gradient(self) -> bool:
        """Whether the steps so far include the gradient."""
        return self.phase in (BackpropPhase.GRADIENT, BackpropPhase.UNROLLED)


class BackpropScene(Scene[BackpropSettings, None, BackpropState]):
    info = SceneInfo(
        title=msg("Backprop"),
        question=msg("How does an error reach every weight?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.network.backprop_view:BackpropView",
    )
    settings_class = BackpropSettings
    data_requirements = DataRequirements(())
    playback = PlaybackOptions(steps_per_second=0.5, supports_resume=False)
    result_keys = ("cost", "z", "a", "delta", "theta", "gradient")

    def prepare_problem(self, dataset: Dataset, settings: BackpropSettings) -> None:
        return None

    def get_max_step_count(self, problem: None, settings: BackpropSettings) -> int:
        return len(list_phases(len(settings.hidden_sizes) + 1)) - 1

    def create_initial_state(
        self, problem: None, settings: BackpropSettings, previous: BackpropState | None
    ) -> BackpropState:
        network = Network((2, *settings.hidden_sizes, 1), ACTIVATIONS[settings.activation])
        random_theta = network.initialise_weights(np.random.default_rng(settings.seed), INITIAL_WEIGHT_RANGE)
        theta = resolve_vector("weights", settings.weights, random_theta.round(1))
        X = np.array([[settings.x1, settings.x2]])
        Y = np.array([[float(settings.is_positive)]])
        layers = network.propagate_forward(theta, X)
        matrices = network.get_weight_matrices(theta)
        z = [compute_weighted_sums(W, a)[0] for W, a in zip(matrices, layers[:-1], strict=True)]
        return BackpropState(
            network=network,
            theta=theta,
            z=z,
            a=[*(a[0] for a in layers[:-1]), network.compute_hypothesis(z[-1])],
            deltas=[delta[0] for delta in network.propagate_backward(theta, layers, Y)],
            gradient=network.accumulate_gradients(theta, layers, Y),
            cost=network.compute_unregularised_cost(layers[-1], Y),
        )

    def iterate_states(
        self, problem: None, settings: BackpropSettings, state: BackpropState
    ) -> Iterator[BackpropState]:
        for step in range(state.step + 1, self.get_max_step_count(problem, settings) + 1):
            yield state._replace(step=step)

    def compute_results(
        self, problem: None, settings: BackpropSettings, state: BackpropState
    ) -> Mapping[str, Any]:
        return {
            "cost": state.cost,
            "z": state.z,
            "a": state.a,
            "delta": state.deltas,
            "theta": state.theta,
            "gradient": state.gradient,
        }
