"""The settings and data sets that the k-means scenes share."""

from collections.abc import Mapping
from dataclasses import replace

from mlgui.base import limits
from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.settings import ChoiceSetting, Invalidates, NumberSetting, SettingValues
from mlgui.data.requirements import DataRequirements
from mlgui.topics.kmeans.problem import MAX_ITERATIONS

DATA_REQUIREMENTS = DataRequirements(
    ("clusters", "blobs", "uniform", "moons", "bodies-sample", "penguin-bills", "iris", "countries"),
    is_supervised=False,
)
DATASET_DEFAULTS: Mapping[str, SettingValues] = {
    "clusters": {"k": 5},
    "moons": {"k": 2},
    "penguin-bills": {"scaling": "standard"},
    "countries": {"scaling": "standard"},
    "iris": {"plot_x": "petal_length", "plot_y": "petal_width"},
}

CLUSTER_COUNT = NumberSetting(
    key="k",
    symbol="K",
    label=msg("Clusters K"),
    help=msg("How many centroids there are."),
    default=3,
    slider_range=(1, 12),
    limits=(1, limits.MAX_CLASS_COUNT),
    is_integer=True,
    invalidates=Invalidates.START,
)
RESTART_COUNT = NumberSetting(
    key="restarts",
    label=msg("Restarts"),
    help=msg("How many starts to try. The one that ends with the lowest J is kept."),
    default=10,
    slider_range=(1, 100),
    limits=(1, 1000),
    is_logarithmic=True,
    is_integer=True,
    invalidates=Invalidates.START,
)
INIT_METHOD = ChoiceSetting(
    key="init",
    label=msg("Start from"),
    help=msg("k-means++ picks examples that are far apart, so it gets stuck less often."),
    default="random",
    options={"random": msg("Random examples"), "kmeans++": msg("k-means++")},
    invalidates=Invalidates.START,
)
SCALING = replace(shared_settings.SCALING, default="none")
ITERATIONS = replace(
    shared_settings.ITERATIONS, help=msg("The most rounds of assigning and moving."), default=MAX_ITERATIONS
)
