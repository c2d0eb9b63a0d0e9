"""Kernels from first principles: a Gaussian feature for each of a few landmarks, and their weighted sum."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import Grid
from mlgui.base.messages import Message, msg
from mlgui.contract import shared_settings
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import (
    ControlLocation,
    MatrixSetting,
    NumberSetting,
    SettingHint,
    VectorSetting,
    resolve_vector,
)
from mlgui.data.builtin.registry import BINARY_2D_SOURCE_IDS
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements, require_training_classes
from mlgui.engine.kernels import LINEAR, Gaussian, compute_similarity
from mlgui.models.decision_regions import (
    DecisionRegions,
    FeaturePlane,
    compute_accuracy,
    compute_decision_regions,
)
from mlgui.topics.svm.problem import SvmProblem
from mlgui.topics.svm.settings import PENALTY, SIGMA

MAX_LANDMARK_COUNT = 8
MAX_CANDIDATE_COUNT = 500  # examples that are considered as landmarks
NEIGHBOURHOOD_WIDTH = 0.7  # σ of the similarity between candidates, over the problem's length scale
GRID_SIZE = 96
SURFACE_GRID_SIZE = 27


class LandmarksSettings(SceneSettings):
    landmark_count = NumberSetting(
        key="count",
        label=msg("Landmarks"),
        help=msg("How many landmarks there are. A full SVM puts one on every example."),
        default=4,
        slider_range=(1, MAX_LANDMARK_COUNT),
        is_integer=True,
    )
    sigma = replace(SIGMA, default=0.7)
    C = PENALTY
    landmarks = MatrixSetting[None](
        key="landmarks",
        label=msg("Landmark positions"),
        help=msg("x₁, x₂ of each landmark, in the data's units, separated by semicolons. Drag them."),
        default=None,
        is_user_content=True,
        column_count=2,
        location=ControlLocation.MORE,
    )
    theta = VectorSetting[None](
        key="theta",
        symbol="θ",
        label=msg("Weights θ"),
        help=msg("θ₀, then a weight per landmark. Left on auto, a linear SVM learns them."),
        default=None,
        location=ControlLocation.MORE,
    )
    scaling = replace(shared_settings.SCALING, location=ControlLocation.MORE)
    camera = shared_settings.CAMERA


class LandmarkModel(NamedTuple):
    landmarks: Array  # (landmark count, 2) in the data's units
    theta: Array  # (landmark count + 1,)
    train_accuracy: float


@dataclass(frozen=True, eq=False)
class LandmarksPlotData:
    regions: DecisionRegions
    feature_maps: Array  # (landmark count, len(v), len(u)) each fᵢ on `regions.grid`
    surface_grid: Grid
    surface_scores: Array  # θᵀf on `surface_grid`


def compute_landmark_features(problem: SvmProblem, sigma: float, landmarks: Array, X: Array) -> Array:
    """Return fᵢ = similarity(x, lᵢ), (len(X), landmark count), for points in the data's units."""
    scale_features = problem.scaler.scale_features
    return compute_similarity(Gaussian(sigma), scale_features(X), scale_features(landmarks))


def _select_landmarks(problem: SvmProblem, settings: LandmarksSettings) -> Array:
    """Return `landmark_count` landmarks in the data's units: those of the setting, then chosen examples.

    Examples are chosen greedily from alternating classes. Each is the one with the most neighbours of its
    class that are far from all earlier landmarks.
    """
    X = problem.X[:MAX_CANDIDATE_COUNT]
    y = problem.Y[0, :MAX_CANDIDATE_COUNT]
    landmarks = [problem.scaler.scale_features(np.array(point)) for point in settings.landmarks or ()]
    similarity = compute_similarity(Gaussian(NEIGHBOURHOOD_WIDTH * problem.length_scale), X, X)
    same_class_similarity: Array = np.where(y[:, None] == y, similarity, 0)
    while len(landmarks) < settings.landmark_count:
        remoteness: Array = np.ones(len(y))  # 1 − the similarity to the nearest landmark
        if landmarks:
            coverage = compute_similarity(Gaussian(problem.length_scale), X, np.array(landmarks))
            remoteness = 1 - coverage.max(axis=1)
        next_class = (-1) ** len(landmarks)
        gains = np.where(y == next_class, same_class_similarity @ remoteness * remoteness, 0)
        landmarks.append(X[gains.argmax()])
    return problem.scaler.unscale_features(np.array(landmarks[: settings.landmark_count]))


class LandmarksScene(Scene[LandmarksSettings, SvmProblem, LandmarkModel, LandmarksPlotData]):
    info = SceneInfo(
        title=msg("Landmarks"),
        question=msg("How do a few bumps make a boundary?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.svm.landmarks_view:LandmarksView",
    )
    settings_class = LandmarksSettings
    data_requirements = DataRequirements(
        tuple(dict.fromkeys(("xor", *BINARY_2D_SOURCE_IDS))), is_classification=True, feature_count=2
    )
    result_keys = ("train_accuracy", "theta", "landmarks")

    def prepare_problem(self, dataset: Dataset, settings: LandmarksSettings) -> SvmProblem:
        require_training_classes(dataset, exactly_two=True)
        return SvmProblem.from_dataset(dataset, settings.scaling, settings.seed)

    def get_preparation_notes(self, problem: SvmProblem) -> tuple[Message, ...]:
        return problem.notes

    def get_setting_hints(
        self, problem: SvmProblem, settings: LandmarksSettings
    ) -> Mapping[str, SettingHint]:
        return {"sigma": SettingHint(slider_range=problem.sigma_range)}

    def create_initial_state(
        self, problem: SvmProblem, settings: LandmarksSettings, previous: LandmarkModel | None
    ) -> LandmarkModel:
        dataset = problem.dataset.select_rows(problem.rows)
        landmarks = _select_landmarks(problem, settings)
        F = compute_landmark_features(problem, settings.sigma, landmarks, dataset.X)
        if settings.theta is None:
            linear_problem = SvmProblem.from_dataset(replace(dataset, X=F), "none")
            duals = linear_problem.solve_duals(linear_problem.make_kernel_matrix(LINEAR), settings.C)
            theta = linear_problem.compute_theta(duals)[0]
        else:
            theta = resolve_vector("theta", settings.theta, np.zeros(len(landmarks) + 1))
        scores = theta[0] + F @ theta[1:]
        return LandmarkModel(landmarks, theta, compute_accuracy(scores[None], problem.labels, dataset.y))

    def compute_plot_data(
        self, problem: SvmProblem, settings: LandmarksSettings, state: LandmarkModel
    ) -> LandmarksPlotData:
        def compute_feature_maps(grid: Grid) -> Array:
            F = compute_landmark_features(problem, settings.sigma, state.landmarks, grid.points)
            return F.T.reshape(-1, len(grid.v), len(grid.u))

        def compute_scores(feature_maps: Array) -> Array:
            return np.asarray(state.theta[0] + np.tensordot(state.theta[1:], feature_maps, 1))

        plane = FeaturePlane(0, 1)
        grid = plane.make_grid(problem.dataset, GRID_SIZE)
        feature_maps = compute_feature_maps(grid)
        regions = compute_decision_regions(plane, grid, compute_scores(feature_maps)[None], problem.labels, 0)
        surface_grid = plane.make_grid(problem.dataset, SURFACE_GRID_SIZE)
        surface_scores = compute_scores(compute_feature_maps(surface_grid))
        return LandmarksPlotData(regions, feature_maps, surface_grid, surface_scores)

    def compute_results(
        self, problem: SvmProblem, settings: LandmarksSettings, state: LandmarkModel
    ) -> Mapping[str, Any]:
        return {"train_accuracy": state.train_accuracy, "theta": state.theta, "landmarks": state.landmarks}
