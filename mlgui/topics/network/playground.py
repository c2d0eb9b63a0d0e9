"""The playground: a network of any architecture, with each unit's activations over the input plane."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import Grid
from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding
from mlgui.contract.scene import PlaybackOptions, SceneInfo, SceneKind
from mlgui.contract.settings import SettingHint, SettingValues
from mlgui.data.dataset import Dataset
from mlgui.diagnosis.baseline import complete_diagnosis
from mlgui.engine.neural_network import Network
from mlgui.models.decision_regions import (
    DecisionRegions,
    FeaturePlane,
    build_plane_hints,
    compute_decision_regions,
)
from mlgui.models.network_training import Trainer, TrainingScene, TrainingState
from mlgui.topics.network.diagnosis import diagnose_network
from mlgui.topics.network.generalisation import measure_errors
from mlgui.topics.network.input_terms import get_available_terms
from mlgui.topics.network.problem import (
    DATA_REQUIREMENTS,
    NetworkProblem,
    PlaygroundResult,
    create_initial_weights,
)
from mlgui.topics.network.settings import PlaygroundSettings

DATASET_DEFAULTS: Mapping[str, SettingValues] = {
    "circles": {"noise": 0.2, "hidden": (4, 3)},
    "microchips": {"hidden": (5,), "lambda": 0.01, "iterations": 400},
    "moons": {"hidden": (5,)},
    "xor": {"hidden": (4,)},
    "spirals": {"hidden": (8, 8), "activation": "tanh", "solver": "adam", "noise": 0.15},
    "exams": {"hidden": (2,)},
    "blobs": {"hidden": (4,)},
    "penguin-bills": {"hidden": (4,)},
    "penguins": {"hidden": (4,)},
    "iris": {"hidden": (4,), "plot_x": "petal_length", "plot_y": "petal_width"},
    "cancer": {"hidden": (4,), "lambda": 0.3, "plot_x": "worst_radius", "plot_y": "worst_texture"},
    "hills": {"hidden": (8, 6), "activation": "tanh"},
    "curve": {"hidden": (6,), "activation": "tanh", "iterations": 400},
    "ames-area": {"hidden": (3,)},
}
MAX_DRAWN_UNIT_COUNT = 8  # per layer
GRID_SIZE = 64
MAX_ACTIVATION = 1e30  # replaces ±∞ after divergence
REGULARISATION_GRID = (0.1, 1.0, 3.0, 10.0)  # the λ to try against a gap between the two errors


class PlaneActivations(NamedTuple):
    """A forward pass over a grid on the plane of two features."""

    plane: FeaturePlane
    grid: Grid
    X: Array  # (len(v) × len(u), n) the grid's points as unscaled examples
    layers: list[Array]  # (len(v), len(u), units): each hidden layer's a, then the output layer's z

    def compute_regions(self, labels: Array, grid: Grid) -> DecisionRegions:
        """Return the decision regions of the classes `labels`, in the coordinates of `grid`."""
        scores = np.moveaxis(self.layers[-1], -1, 0)
        return compute_decision_regions(self.plane, grid, scores, labels, 0 if len(scores) == 1 else None)


def compute_plane_activations(
    problem: NetworkProblem, settings: PlaygroundSettings, state: TrainingState, grid_size: int
) -> PlaneActivations:
    """Evaluate the network of `state` at `grid_size` × `grid_size` points of the plotted plane."""
    plane = FeaturePlane.from_settings(problem.dataset, settings)
    grid = plane.make_grid(problem.dataset, grid_size)
    X = plane.make_examples(problem.dataset, *grid.points.T)
    layers = [
        np.nan_to_num(a, posinf=MAX_ACTIVATION, neginf=-MAX_ACTIVATION).reshape(grid_size, grid_size, -1)
        for a in state.network.propagate_forward(state.theta, problem.encode_inputs(X))[1:]
    ]
    return PlaneActivations(plane, grid, X, layers)


@dataclass(frozen=True, eq=False)
class PlaygroundPlotData:
    activations: PlaneActivations
    inputs: Array  # (len(v), len(u), k): every available term, selected or not, then the other features
    regions: DecisionRegions | None  # None for regression
    gradient_rms: list[float]  # the root mean square of ∂J/∂Θ⁽ˡ⁾, for each l
    training_accuracy: float


class PlaygroundScene(TrainingScene[PlaygroundSettings, NetworkProblem, PlaygroundPlotData]):
    info = SceneInfo(
        title=msg("Playground"),
        question=msg("What does each unit learn?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.network.playground_view:PlaygroundView",
    )
    settings_class = PlaygroundSettings
    data_requirements = DATA_REQUIREMENTS
    dataset_defaults = DATASET_DEFAULTS
    playback = PlaybackOptions(initial_steps_per_second=12.0)
    result_keys = (
        "cost",
        "test_cost",
        "train_accuracy",
        "test_accuracy",
        "theta",
        "train_rmse",
        "test_rmse",
    )

    def prepare_problem(self, dataset: Dataset, settings: PlaygroundSettings) -> NetworkProblem:
        return NetworkProblem.from_dataset(dataset, settings.input_terms, settings.scaling)

    def describe_dataset_size(self, dataset: Dataset) -> Message:
        if dataset.class_names:
            return super().describe_dataset_size(dataset)
        return msg("m = {m}, n = {n}, regression", m=len(dataset.y_train), n=len(dataset.feature_names))

    def get_setting_hints(
        self, problem: NetworkProblem, settings: PlaygroundSettings
    ) -> Mapping[str, SettingHint]:
        m = len(problem.dataset.y_train)
        return build_plane_hints(problem.dataset) | {
            "alpha": SettingHint(slider_range=(1e-4, 100), auto_value=problem.get_default_alpha(settings)),
            "batch_size": SettingHint(slider_range=(1, m), auto_value=problem.default_batch_size),
        }

    def create_trainer(self, problem: NetworkProblem, settings: PlaygroundSettings) -> Trainer:
        return problem.create_trainer(settings)

    def create_initial_weights(
        self, problem: NetworkProblem, settings: PlaygroundSettings, network: Network
    ) -> Array:
        return create_initial_weights(network, settings)

    def compute_plot_data(
        self, problem: NetworkProblem, settings: PlaygroundSettings, state: TrainingState
    ) -> PlaygroundPlotData:
        activations = compute_plane_activations(problem, settings, state, GRID_SIZE)
        inputs = problem.encode_inputs(activations.X, get_available_terms(problem.dataset))
        _, gradient = problem.create_trainer(settings).objective(state.theta)
        labels = problem.labels
        return PlaygroundPlotData(
            activations=activations,
            inputs=inputs[:, : MAX_DRAWN_UNIT_COUNT + 1].reshape(GRID_SIZE, GRID_SIZE, -1),
            regions=None if labels is None else activations.compute_regions(labels, activations.grid),
            gradient_rms=[math.sqrt(np.mean(D**2)) for D in state.network.get_weight_matrices(gradient)],
            training_accuracy=problem.compute_training_accuracy(state),
        )

    def compute_results(
        self, problem: NetworkProblem, settings: PlaygroundSettings, state: TrainingState
    ) -> Mapping[str, Any]:
        results: dict[str, Any] = {
            "cost": state.cost,
            "test_cost": state.holdout_cost,
            "train_accuracy": problem.compute_training_accuracy(state),
            "test_accuracy": state.holdout_accuracy,
            "theta": [W.T for W in state.network.get_weight_matrices(state.theta)],
        }
        if state.network.regression:
            # J is half the mean squared error of the standardised y.
            y_scale = problem.target_scaler.scale[0]
            results["train_rmse"] = math.sqrt(2 * problem.compute_training_cost(state)) * y_scale
            results["test_rmse"] = math.sqrt(2 * state.holdout_cost) * y_scale
        return results

    def diagnose_run(self, result: PlaygroundResult) -> list[Finding]:
        regularisers = [{"lambda": lam} for lam in REGULARISATION_GRID if lam > result.settings.lam]
        return complete_diagnosis(result, diagnose_network(result), measure_errors, regularisers)
