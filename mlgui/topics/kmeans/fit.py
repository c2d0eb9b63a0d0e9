"""k-means, one half-step at a time."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.contract import shared_settings
from mlgui.contract.capabilities import ScriptSpec
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import PlaybackOptions, SceneInfo, SceneKind
from mlgui.contract.settings import ControlLocation, Invalidates, MatrixSetting, SettingHint
from mlgui.data.dataset import Dataset
from mlgui.diagnosis.data_quality import diagnose_data
from mlgui.engine.kmeans import create_kmeans_state
from mlgui.models.decision_regions import build_plane_hints
from mlgui.topics.kmeans.base_scene import HalfStepScene, HalfStepSettings, HalfStepState
from mlgui.topics.kmeans.diagnosis import diagnose_clustering
from mlgui.topics.kmeans.problem import ClusteringProblem
from mlgui.topics.kmeans.script import run_kmeans
from mlgui.topics.kmeans.settings import (
    CLUSTER_COUNT,
    DATA_REQUIREMENTS,
    DATASET_DEFAULTS,
    INIT_METHOD,
    ITERATIONS,
    RESTART_COUNT,
    SCALING,
)


def _has_automatic_centroids(settings: KMeansSettings) -> bool:
    return settings.initial_centroids is None


class KMeansSettings(HalfStepSettings):
    k = CLUSTER_COUNT
    init_method = INIT_METHOD
    restart_count = replace(RESTART_COUNT, visible_if=_has_automatic_centroids)
    initial_centroids = MatrixSetting[None](
        key="centroids",
        label=msg("Starting centroids"),
        help=msg("In the data's units, separated by semicolons. Click the plot to add one, or drag one."),
        default=None,
        invalidates=Invalidates.START,
    )
    scaling = SCALING
    plot_x = shared_settings.PLOT_X
    plot_y = shared_settings.PLOT_Y
    iterations = replace(ITERATIONS, location=ControlLocation.MORE)


type KMeansResult = RunResult[KMeansSettings, ClusteringProblem, HalfStepState]


class KMeansScene(HalfStepScene[KMeansSettings, ClusteringProblem]):
    info = SceneInfo(
        title=msg("Step by step"),
        question=msg("Assign, move, repeat: where does it end?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.kmeans.fit_view:KMeansView",
    )
    settings_class = KMeansSettings
    data_requirements = DATA_REQUIREMENTS
    result_keys = ("distortion", "centroids", "sizes")
    dataset_defaults = DATASET_DEFAULTS
    playback = PlaybackOptions(steps_per_second=1.1, supports_resume=False, animates_steps=True)

    def prepare_problem(self, dataset: Dataset, settings: KMeansSettings) -> ClusteringProblem:
        return ClusteringProblem.from_dataset(dataset, settings.scaling)

    def get_setting_hints(
        self, problem: ClusteringProblem, settings: KMeansSettings
    ) -> Mapping[str, SettingHint]:
        return build_plane_hints(problem.dataset)

    def create_initial_state(
        self, problem: ClusteringProblem, settings: KMeansSettings, previous: HalfStepState | None
    ) -> HalfStepState:
        centroids = _select_initial_centroids(problem, settings)
        return HalfStepState(create_kmeans_state(problem.X, problem.weights, centroids))

    def compute_results(
        self, problem: ClusteringProblem, settings: KMeansSettings, state: HalfStepState
    ) -> Mapping[str, Any]:
        clustering = state.clustering
        return {
            "distortion": clustering.distortion,
            "centroids": problem.scaler.unscale_features(clustering.centroids),
            "sizes": np.bincount(problem.get_labels(clustering), minlength=settings.k),
        }

    def build_script(self, result: KMeansResult) -> ScriptSpec:
        arguments = {
            "X": result.dataset.X,
            "scaling": result.settings.scaling,
            "half_step_count": result.last_step,
            "initial_centroids": result.get_state(0).clustering.centroids,
        }
        return ScriptSpec(run_kmeans, arguments)

    def diagnose_run(self, result: KMeansResult) -> list[Finding]:
        settings = result.settings
        return diagnose_data(result) + diagnose_clustering(
            result.problem,
            result.final_state.clustering,
            iterations=settings.iterations,
            scaling=settings.scaling,
            seed=settings.seed,
            has_custom_centroids=not _has_automatic_centroids(settings),
        )


def _select_initial_centroids(problem: ClusteringProblem, settings: KMeansSettings) -> Array:
    """Return the user's first K centroids, padded with sampled ones, or else those of the best restart."""
    k = settings.k
    custom_centroids = settings.initial_centroids
    if custom_centroids is None and settings.restart_count > 1:
        best = problem.find_best_restart(k, settings.init_method, settings.seed, settings.restart_count)
        return best.initial_centroids
    centroids: Array = problem.sample_initial_centroids(k, settings.init_method, settings.seed, 1)[0]
    if custom_centroids is not None:
        n = len(problem.dataset.feature_names)
        if len(custom_centroids[0]) != n:
            raise InputError(msg("Each centroid needs {n} numbers for this data.", n=n))
        centroids[: len(custom_centroids)] = problem.scaler.scale_features(np.array(custom_centroids[:k]))
    return centroids
