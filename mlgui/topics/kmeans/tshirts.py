"""T-shirt sizes from body measurements: where the data has no clusters, K is a business decision."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import MAX_MAGNITUDE, ControlLocation, Invalidates, NumberSetting, SettingHint
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.topics.kmeans.problem import ClusteringProblem
from mlgui.topics.kmeans.settings import CLUSTER_COUNT, RESTART_COUNT, SCALING

SIZE_NAMES_BY_K = {3: ("S", "M", "L"), 4: ("S", "M", "L", "XL"), 5: ("XS", "S", "M", "L", "XL")}
CUSTOMER_HEIGHT = NumberSetting(
    key="height",
    label=msg("Height (cm)"),
    help=msg("The customer to find a size for. You can also drag them."),
    default=170.0,
    slider_range=(130, 210),
    limits=(-MAX_MAGNITUDE, MAX_MAGNITUDE),
    invalidates=Invalidates.VIEW,
)


class TShirtSettings(SceneSettings):
    k = replace(CLUSTER_COUNT, label=msg("Sizes K"), slider_range=(3, 5), limits=None)
    height = CUSTOMER_HEIGHT
    weight = replace(
        CUSTOMER_HEIGHT, key="weight", label=msg("Weight (kg)"), default=70.0, slider_range=(30, 200)
    )
    scaling = replace(SCALING, location=ControlLocation.MORE)
    restart_count = replace(RESTART_COUNT, default=3, location=ControlLocation.MORE)


class TShirtSizes(NamedTuple):
    """A clustering whose clusters are ordered from the smallest size to the largest."""

    centroids: Array  # (K, 2) in scaled units
    labels: Array  # (m,)
    distortion: float

    @property
    def names(self) -> tuple[str, ...]:
        return SIZE_NAMES_BY_K[len(self.centroids)]


def compute_customer_distances(
    problem: ClusteringProblem, settings: TShirtSettings, sizes: TShirtSizes
) -> Array:
    """Return the distance (K,) from the customer to each size's centroid, in scaled units."""
    customer = problem.scaler.scale_features(np.array([settings.height, settings.weight], float))
    return np.asarray(np.linalg.norm(sizes.centroids - customer, axis=1))


class TShirtScene(Scene[TShirtSettings, ClusteringProblem, TShirtSizes]):
    info = SceneInfo(
        title=msg("T-shirts"),
        question=msg("Three sizes, or five?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.kmeans.tshirts_view:TShirtView",
    )
    settings_class = TShirtSettings
    data_requirements = DataRequirements(("bodies", "bodies-sample"), is_supervised=False, feature_count=2)
    result_keys = ("distortion", "size", "centroids")

    def prepare_problem(self, dataset: Dataset, settings: TShirtSettings) -> ClusteringProblem:
        return ClusteringProblem.from_dataset(dataset, settings.scaling)

    def get_setting_hints(
        self, problem: ClusteringProblem, settings: TShirtSettings
    ) -> Mapping[str, SettingHint]:
        return {
            "height": SettingHint(slider_range=problem.dataset.axis_spans[0]),
            "weight": SettingHint(slider_range=problem.dataset.axis_spans[1]),
        }

    def create_initial_state(
        self, problem: ClusteringProblem, settings: TShirtSettings, previous: TShirtSizes | None
    ) -> TShirtSizes:
        best = problem.find_best_restart(settings.k, "kmeans++", settings.seed, settings.restart_count)
        centroids = best.centroids[best.centroids.sum(axis=1).argsort()]
        return TShirtSizes(centroids, problem.assign_clusters(centroids), best.distortion)

    def compute_results(
        self, problem: ClusteringProblem, settings: TShirtSettings, state: TShirtSizes
    ) -> Mapping[str, Any]:
        return {
            "distortion": state.distortion,
            "size": state.names[compute_customer_distances(problem, settings, state).argmin()],
            "centroids": problem.scaler.unscale_features(state.centroids),
        }
