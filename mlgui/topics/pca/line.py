"""Projection onto a line that the user rotates, compared with the first principal component."""

from collections.abc import Mapping

from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import PlaybackOptions, SceneInfo, SceneKind
from mlgui.contract.settings import Invalidates, NumberSetting, SettingHint, ToggleSetting
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.diagnosis.data_quality import diagnose_data
from mlgui.topics.pca.base_scene import LabelledPCAScene
from mlgui.topics.pca.diagnosis import diagnose_components
from mlgui.topics.pca.map import PCAMapSettings
from mlgui.topics.pca.problem import PCAProblem
from mlgui.topics.pca.row_labels import COLOUR_BY, ROW_LABELS
from mlgui.topics.pca.settings import COMPONENT_COUNT


def _is_angle_manual(settings: PCALineSettings) -> bool:
    return not settings.is_snapped


class PCALineSettings(PCAMapSettings):
    """It includes the map's settings, since data without exactly two features is shown as a map."""

    angle = NumberSetting(
        key="angle",
        label=msg("Angle (degrees)"),
        help=msg("The direction of your line. You can also drag it round."),
        default=160.0,
        slider_range=(0, 180),
        invalidates=Invalidates.VIEW,
        visible_if=_is_angle_manual,
    )
    is_snapped = ToggleSetting(
        key="snap",
        label=msg("Snap to the first component"),
        help=msg("Turns the line to where the projection error is least."),
        default=False,
        invalidates=Invalidates.VIEW,
    )
    is_projected = ToggleSetting(
        key="project",
        label=msg("Project onto the line"),
        help=msg("Moves each point to its projection, or back."),
        default=False,
        invalidates=Invalidates.VIEW,
    )
    mean_normalisation = ToggleSetting(
        key="mean_normalisation",
        label=msg("Mean normalisation"),
        help=msg("Subtracts each feature's mean. Without it, the line must pass through the origin."),
        default=True,
        invalidates=Invalidates.DATA,
    )
    # Declared again, so that their controls follow those above.
    scaling = shared_settings.SCALING
    k = COMPONENT_COUNT
    row_labels = ROW_LABELS
    colour_by = COLOUR_BY


class PCALineScene(LabelledPCAScene[PCALineSettings]):
    info = SceneInfo(
        title=msg("Line"),
        question=msg("Which line loses the least?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.pca.line_view:PCALineView",
    )
    settings_class = PCALineSettings
    data_requirements = DataRequirements(
        ("tilted", "rulers", "bodies-sample", "penguin-bills", "penguins", "iris", "cancer"),
        is_supervised=False,
    )
    dataset_defaults = {"tilted": {"scaling": "none"}}
    playback = PlaybackOptions(animated_settings=(PCALineSettings.is_snapped, PCALineSettings.is_projected))

    def get_component_count(self, problem: PCAProblem, settings: PCALineSettings) -> int:
        return settings.k

    def prepare_problem(self, dataset: Dataset, settings: PCALineSettings) -> PCAProblem:
        return PCAProblem.from_dataset(dataset, settings.scaling, is_centred=settings.mean_normalisation)

    def get_setting_hints(self, problem: PCAProblem, settings: PCALineSettings) -> Mapping[str, SettingHint]:
        """Hide the map's settings if a line is drawn, and the line's if a map is."""
        draws_line = problem.dataset.is_editable
        hidden_keys = (ROW_LABELS.key, COLOUR_BY.key) if draws_line else ("angle", "snap", "project")
        hidden_hints = dict.fromkeys(hidden_keys, SettingHint(is_hidden=True))
        return {**super().get_setting_hints(problem, settings), **hidden_hints}

    def diagnose_run(self, result: RunResult[PCALineSettings, PCAProblem, int]) -> list[Finding]:
        return diagnose_data(result) + diagnose_components(result.problem, result.settings.scaling)
