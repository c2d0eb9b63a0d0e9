"""J against K, and a test of whether that curve has an elbow."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import Invalidates, NumberSetting, SettingHint
from mlgui.data.dataset import Dataset
from mlgui.models.decision_regions import build_plane_hints
from mlgui.topics.kmeans.problem import ClusteringProblem, Restart
from mlgui.topics.kmeans.settings import DATA_REQUIREMENTS, DATASET_DEFAULTS, RESTART_COUNT, SCALING

MIN_ELBOW_RATIO = 1.85  # generated data with no clusters reaches about 1.7
ZERO_DISTORTION_RATIO = 1e-12  # to J at K = 1; at or below it, J is 0 apart from rounding
MIN_DECAY_RATE = 1e-9  # avoids division by 0

type ElbowState = tuple[Restart, ...]  # the best restart for K = 1, 2, ...


class ElbowSettings(SceneSettings):
    max_k = NumberSetting(
        key="largest_k",
        symbol="K",
        label=msg("Try up to K"),
        help=msg("The most clusters to try."),
        default=10,
        slider_range=(4, 20),
        limits=(1, 50),
        is_integer=True,
        invalidates=Invalidates.START,
    )
    restart_count = RESTART_COUNT
    scaling = SCALING
    plot_x = shared_settings.PLOT_X
    plot_y = shared_settings.PLOT_Y


class ElbowPlotData(NamedTuple):
    """The clustering at the elbow, or at the largest K so far if there is no elbow."""

    centroids: Array  # (K, n)
    labels: Array  # (m,)


def get_distortions(state: ElbowState) -> Array:
    """Return J for K = 1, 2, ..."""
    return np.array([restart.distortion for restart in state])


def find_elbow(distortions: Array) -> int | None:
    """Return the K at the elbow of `distortions` (J for K = 1, 2, ...), or None if there is no elbow.

    On data with no clusters, the decay rate −Δlog J / Δlog K is roughly constant. The elbow is the K at which
    the ratio of that rate to the mean of all later rates is largest, if it exceeds `MIN_ELBOW_RATIO`.
    If J reaches 0 before the last K, the elbow is there.
    """
    zero_indices = np.flatnonzero(distortions <= ZERO_DISTORTION_RATIO * distortions[0])
    if len(zero_indices):
        k = int(zero_indices[0]) + 1
        return k if k < len(distortions) else None
    log_k = np.log(np.arange(1, len(distortions) + 1))
    rates = -np.diff(np.log(distortions)) / np.diff(log_k)  # rates[i] is from K = i + 1 to K = i + 2
    ratios = [rates[i] / max(rates[i + 1 :].mean(), MIN_DECAY_RATE) for i in range(len(rates) - 2)]
    return int(np.argmax(ratios)) + 2 if max(ratios, default=0) > MIN_ELBOW_RATIO else None


class ElbowScene(Scene[ElbowSettings, ClusteringProblem, ElbowState, ElbowPlotData]):
    info = SceneInfo(
        title=msg("Elbow"),
        question=msg("Does the data say how many clusters it has?"),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.kmeans.elbow_view:ElbowView",
    )
    settings_class = ElbowSettings
    data_requirements = DATA_REQUIREMENTS
    result_keys = ("elbow", "distortion", "distortions")
    dataset_defaults = {
        source: {key: value for key, value in defaults.items() if key != "k"}
        for source, defaults in DATASET_DEFAULTS.items()
    }

    def prepare_problem(self, dataset: Dataset, settings: ElbowSettings) -> ClusteringProblem:
        return ClusteringProblem.from_dataset(dataset, settings.scaling)

    def get_setting_hints(
        self, problem: ClusteringProblem, settings: ElbowSettings
    ) -> Mapping[str, SettingHint]:
        return build_plane_hints(problem.dataset)

    def get_max_step_count(self, problem: ClusteringProblem, settings: ElbowSettings) -> int:
        return _get_max_k(problem, settings) - 1

    def create_initial_state(
        self, problem: ClusteringProblem, settings: ElbowSettings, previous: ElbowState | None
    ) -> ElbowState:
        return (problem.find_best_restart(1, "random", settings.seed, restart_count=1),)

    def iterate_states(
        self, problem: ClusteringProblem, settings: ElbowSettings, state: ElbowState
    ) -> Iterator[ElbowState]:
        for k in range(len(state) + 1, _get_max_k(problem, settings) + 1):
            state = (*state, problem.find_best_restart(k, "kmeans++", settings.seed, settings.restart_count))
            yield state

    def compute_plot_data(
        self, problem: ClusteringProblem, settings: ElbowSettings, state: ElbowState
    ) -> ElbowPlotData:
        centroids = _select_restart(state).centroids
        return ElbowPlotData(centroids, problem.assign_clusters(centroids))

    def compute_results(
        self, problem: ClusteringProblem, settings: ElbowSettings, state: ElbowState
    ) -> Mapping[str, Any]:
        distortions = get_distortions(state)
        return {
            "elbow": find_elbow(distortions),
            "distortion": _select_restart(state).distortion,
            "distortions": distortions,
        }


def _get_max_k(problem: ClusteringProblem, settings: ElbowSettings) -> int:
    return min(settings.max_k, len(problem.distinct_rows))


def _select_restart(state: ElbowState) -> Restart:
    """Return the restart at the elbow, or the last one if there is no elbow."""
    elbow_k = find_elbow(get_distortions(state))
    return state[-1] if elbow_k is None else state[elbow_k - 1]
