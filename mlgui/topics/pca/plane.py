"""Projection of three features onto the plane of their first two principal components, in steps."""

from collections.abc import Iterator
from dataclasses import replace

from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene import PlaybackOptions, SceneInfo, SceneKind
from mlgui.data.requirements import DataRequirements
from mlgui.topics.pca.base_scene import LabelledPCAScene
from mlgui.topics.pca.problem import PCAProblem
from mlgui.topics.pca.row_labels import COLOUR_BY, ROW_LABELS
from mlgui.topics.pca.settings import PCASettings

# Step 0 shows only the examples. Each later step adds to the plot.
FIRST_COMPONENT_STEP = 1
SECOND_COMPONENT_STEP = 2
PROJECTION_STEP = 3


class PCAPlaneSettings(PCASettings):
    scaling = replace(shared_settings.SCALING, default="none")
    camera = replace(shared_settings.CAMERA, default=(-20.0, 14.0))
    row_labels = ROW_LABELS
    colour_by = COLOUR_BY


class PCAPlaneScene(LabelledPCAScene[PCAPlaneSettings]):
    info = SceneInfo(
        title=msg("Plane"),
        question=msg("Can two numbers stand in for three?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.pca.plane_view:PCAPlaneView",
    )
    settings_class = PCAPlaneSettings
    data_requirements = DataRequirements(
        ("pancake", "iris", "penguins"), is_supervised=False, feature_count=3
    )
    dataset_defaults = {"penguins": {"scaling": "standard"}}
    playback = PlaybackOptions(steps_per_second=0.7, supports_resume=False, animates_steps=True)

    def get_component_count(self, problem: PCAProblem, settings: PCAPlaneSettings) -> int:
        return 2

    def iterate_states(self, problem: PCAProblem, settings: PCAPlaneSettings, state: int) -> Iterator[int]:
        return iter(range(state + 1, PROJECTION_STEP + 1))
