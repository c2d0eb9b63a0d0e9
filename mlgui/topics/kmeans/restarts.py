"""k-means from many initialisations, and the optimum that each one reaches."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import SettingHint
from mlgui.data.dataset import Dataset
from mlgui.engine.accelerated.batched_kmeans import rank_restarts
from mlgui.engine.kmeans import assign_clusters
from mlgui.models.decision_regions import FeaturePlane, build_plane_hints
from mlgui.topics.kmeans.problem import ClusteringProblem
from mlgui.topics.kmeans.settings import (
    CLUSTER_COUNT,
    DATA_REQUIREMENTS,
    DATASET_DEFAULTS,
    INIT_METHOD,
    RESTART_COUNT,
    SCALING,
)

MAX_THUMBNAIL_POINT_COUNT = 150
MAX_RESTARTS_PER_STEP = 25
MAX_STEP_DISTANCE_COUNT = 250_000  # restarts × K × m in one step of the timeline


class RestartsSettings(SceneSettings):
    k = CLUSTER_COUNT
    restart_count = replace(RESTART_COUNT, default=100, limits=(1, 400))
    init_method = INIT_METHOD
    scaling = SCALING
    plot_x = shared_settings.PLOT_X
    plot_y = shared_settings.PLOT_Y


class RestartsState(NamedTuple):
    """All initialisations, and the results of the first R of them. Centroids are in scaled units."""

    initial_centroids: Array  # (restart_count, K, n)
    final_centroids: Array  # (R, K, n)
    distortions: Array  # (R,)


class RestartsPlotData(NamedTuple):
    ranking: Array  # (R,) the indices of the finished restarts, by ascending J
    sample_points: Array  # (sample size, 2) the examples that a thumbnail shows, each axis from 0 to 1
    sample_labels: Array  # (R, sample size) in the order of `ranking`
    best_labels: Array  # (m,) of the restart with the lowest J


class KMeansRestartsScene(Scene[RestartsSettings, ClusteringProblem, RestartsState, RestartsPlotData]):
    info = SceneInfo(
        title=msg("Restarts"),
        question=msg("How often does a random start get stuck?"),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.kmeans.restarts_view:KMeansRestartsView",
    )
    settings_class = RestartsSettings
    data_requirements = DATA_REQUIREMENTS
    result_keys = ("distortion", "centroids", "distortions")
    dataset_defaults = DATASET_DEFAULTS

    def prepare_problem(self, dataset: Dataset, settings: RestartsSettings) -> ClusteringProblem:
        return ClusteringProblem.from_dataset(dataset, settings.scaling)

    def get_setting_hints(
        self, problem: ClusteringProblem, settings: RestartsSettings
    ) -> Mapping[str, SettingHint]:
        return build_plane_hints(problem.dataset)

    def get_max_step_count(self, problem: ClusteringProblem, settings: RestartsSettings) -> int:
        return math.ceil((settings.restart_count - 1) / _get_restarts_per_step(problem, settings.k))

    def create_initial_state(
        self, problem: ClusteringProblem, settings: RestartsSettings, previous: RestartsState | None
    ) -> RestartsState:
        initial_centroids = problem.sample_initial_centroids(
            settings.k, settings.init_method, settings.seed, settings.restart_count
        )
        return RestartsState(initial_centroids, *problem.run_restarts(initial_centroids[:1]))

    def iterate_states(
        self, problem: ClusteringProblem, settings: RestartsSettings, state: RestartsState
    ) -> Iterator[RestartsState]:
        restarts_per_step = _get_restarts_per_step(problem, settings.k)
        # A restart is cheaper in a large batch, so one batch supplies several steps.
        batch_size = restarts_per_step * max(1, problem.get_batch_size(settings.k) // restarts_per_step)
        initial_centroids = state.initial_centroids
        for batch_start in range(len(state.distortions), len(initial_centroids), batch_size):
            batch = initial_centroids[batch_start : batch_start + batch_size]
            batch_centroids, batch_distortions = problem.run_restarts(batch)
            final_centroids = np.concatenate([state.final_centroids, batch_centroids])
            distortions = np.concatenate([state.distortions, batch_distortions])
            for step_start in range(batch_start, len(distortions), restarts_per_step):
                step_end = step_start + restarts_per_step
                state = RestartsState(initial_centroids, final_centroids[:step_end], distortions[:step_end])
                yield state

    def compute_plot_data(
        self, problem: ClusteringProblem, settings: RestartsSettings, state: RestartsState
    ) -> RestartsPlotData:
        dataset = problem.dataset
        plane = FeaturePlane.from_settings(dataset, settings)
        m = len(dataset.X)
        rows = np.random.default_rng(0).choice(m, min(m, MAX_THUMBNAIL_POINT_COUNT), replace=False)
        coordinates = [
            np.interp(dataset.get_axis_values(axis)[rows], dataset.axis_spans[axis], (0, 1))
            for axis in (plane.x_index, plane.y_index)
        ]
        ranking = rank_restarts(state.distortions)
        X_sample = problem.X[rows]
        # Clusters are numbered from left to right, so that equal clusterings get equal colours.
        sample_labels = [
            assign_clusters(X_sample, centroids[centroids[:, plane.x_index].argsort()])
            for centroids in state.final_centroids[ranking]
        ]
        best_labels = problem.assign_clusters(state.final_centroids[ranking[0]])
        return RestartsPlotData(ranking, np.column_stack(coordinates), np.array(sample_labels), best_labels)

    def compute_results(
        self, problem: ClusteringProblem, settings: RestartsSettings, state: RestartsState
    ) -> Mapping[str, Any]:
        best_index = rank_restarts(state.distortions)[0]
        return {
            "distortion": state.distortions[best_index],
            "centroids": problem.scaler.unscale_features(state.final_centroids[best_index]),
            "distortions": np.sort(state.distortions),
        }


def _get_restarts_per_step(problem: ClusteringProblem, k: int) -> int:
    """Return the number of restarts that a step of the timeline adds."""
    return min(MAX_RESTARTS_PER_STEP, max(1, MAX_STEP_DISTANCE_COUNT // (k * len(problem.X))))
