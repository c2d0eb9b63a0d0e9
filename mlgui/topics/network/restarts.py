"""The same network trained on the same data from several random initialisations."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import iterate_cancellable
from mlgui.base.grid import Grid
from mlgui.base.messages import msg
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, Invalidates, NumberSetting, SettingHint
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.models.decision_regions import DecisionRegions
from mlgui.models.network_training import TrainingState
from mlgui.topics.network.playground import PlaygroundScene, compute_plane_activations
from mlgui.topics.network.problem import NetworkProblem
from mlgui.topics.network.settings import PlaygroundSettings

LOCAL_MINIMUM_MARGIN = 0.1  # of a final J above the lowest
THUMBNAIL_GRID_SIZE = 40


class NetworkRestartsSettings(SceneSettings):
    hidden_sizes = replace(PlaygroundSettings.hidden_sizes, default=(3,), location=ControlLocation.MAIN)
    restart_count = NumberSetting(
        key="starts",
        label=msg("Random starts"),
        help=msg("How many times to train, each from other random weights."),
        default=9,
        slider_range=(2, 16),
        limits=(1, 100),
        is_integer=True,
        invalidates=Invalidates.START,
    )
    alpha = PlaygroundSettings.alpha
    activation = PlaygroundSettings.activation
    lam = replace(PlaygroundSettings.lam, location=ControlLocation.MORE)
    batch_size = replace(PlaygroundSettings.batch_size, location=ControlLocation.MORE)
    initialisation = PlaygroundSettings.initialisation
    initial_range = PlaygroundSettings.initial_range
    penalty = PlaygroundSettings.penalty
    solver = PlaygroundSettings.solver
    iterations = PlaygroundSettings.iterations
    tolerance = PlaygroundSettings.tolerance
    scaling = PlaygroundSettings.scaling
    holdout = PlaygroundSettings.holdout
    input_terms = PlaygroundSettings.input_terms

    def get_playground_changes(self, restart_index: int) -> dict[str, Any]:
        """Return the values, by key, with which the playground reproduces the restart `restart_index`."""
        values = self.to_dict()
        del values["starts"]
        return values | {"start": restart_index + 1}

    def to_playground_settings(self, restart_index: int = 0) -> PlaygroundSettings:
        """Complete `get_playground_changes` with the playground's defaults."""
        defaults = {key: setting.default for key, setting in PlaygroundSettings.declarations.items()}
        return PlaygroundSettings(defaults | self.get_playground_changes(restart_index))


class NetworkRestart(NamedTuple):
    costs: Array  # J after each epoch, from epoch 0
    final_state: TrainingState


type Restarts = tuple[NetworkRestart, ...]


def get_final_costs(restarts: Restarts) -> Array:
    """Return each restart's final J, with ∞ in place of NaN."""
    return np.nan_to_num(np.array([restart.final_state.cost for restart in restarts]), nan=np.inf)


def find_local_minima(restarts: Restarts) -> Array:
    """Return a mask of the restarts whose final J exceeds the lowest by more than `LOCAL_MINIMUM_MARGIN`."""
    costs = get_final_costs(restarts)
    mask: Array = costs > costs.min() + LOCAL_MINIMUM_MARGIN
    return mask


class NetworkRestartsScene(Scene[NetworkRestartsSettings, NetworkProblem, Restarts, list[DecisionRegions]]):
    """Each step adds one complete run of the playground."""

    info = SceneInfo(
        title=msg("Minima"),
        question=msg("Does it matter where the weights start?"),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.network.restarts_view:NetworkRestartsView",
    )
    settings_class = NetworkRestartsSettings
    data_requirements = DataRequirements(
        ("xor", "circles", "moons", "spirals", "blobs", "microchips"), is_classification=True
    )
    result_keys = ("cost", "test_cost", "train_accuracy", "test_accuracy", "theta", "costs", "stuck")

    @cached_property
    def _playground(self) -> PlaygroundScene:
        return PlaygroundScene(self.topic_id, "fit")

    def prepare_problem(self, dataset: Dataset, settings: NetworkRestartsSettings) -> NetworkProblem:
        return NetworkProblem.from_dataset(dataset, settings.input_terms, settings.scaling)

    def get_setting_hints(
        self, problem: NetworkProblem, settings: NetworkRestartsSettings
    ) -> Mapping[str, SettingHint]:
        return self._playground.get_setting_hints(problem, settings.to_playground_settings())

    def get_max_step_count(self, problem: NetworkProblem, settings: NetworkRestartsSettings) -> int:
        return settings.restart_count - 1

    def create_initial_state(
        self, problem: NetworkProblem, settings: NetworkRestartsSettings, previous: Restarts | None
    ) -> Restarts:
        return (self._train_network(problem, settings.to_playground_settings()),)

    def iterate_states(
        self, problem: NetworkProblem, settings: NetworkRestartsSettings, state: Restarts
    ) -> Iterator[Restarts]:
        for index in range(len(state), settings.restart_count):
            state = (*state, self._train_network(problem, settings.to_playground_settings(index)))
            yield state

    def compute_plot_data(
        self, problem: NetworkProblem, settings: NetworkRestartsSettings, state: Restarts
    ) -> list[DecisionRegions]:
        """Return each restart's decision regions, with the plotted plane mapped to the unit square."""
        assert problem.labels is not None, "`data_requirements` accepts only classification"
        playground_settings = settings.to_playground_settings()
        unit_square = Grid.from_ranges((0, 1), (0, 1), THUMBNAIL_GRID_SIZE)
        all_activations = (
            compute_plane_activations(problem, playground_settings, restart.final_state, THUMBNAIL_GRID_SIZE)
            for restart in state
        )
        return [activations.compute_regions(problem.labels, unit_square) for activations in all_activations]

    def compute_results(
        self, problem: NetworkProblem, settings: NetworkRestartsSettings, state: Restarts
    ) -> Mapping[str, Any]:
        best_index = int(get_final_costs(state).argmin())
        best_settings = settings.to_playground_settings(best_index)
        return {
            **self._playground.compute_results(problem, best_settings, state[best_index].final_state),
            "costs": [restart.final_state.cost for restart in state],
            "stuck": find_local_minima(state).sum(),
        }

    def _train_network(self, problem: NetworkProblem, settings: PlaygroundSettings) -> NetworkRestart:
        playground = self._playground
        state = playground.create_initial_state(problem, settings, None)
        later_states = playground.apply_stopping_rule(
            problem, settings, state, playground.iterate_states(problem, settings, state)
        )
        costs = [state.cost]
        for state in iterate_cancellable(later_states):
            costs.append(state.cost)
        return NetworkRestart(np.array(costs), state)
