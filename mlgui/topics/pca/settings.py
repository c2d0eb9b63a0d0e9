"""The settings that the PCA scenes share."""

from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import Invalidates, NumberSetting, SettingHint
from mlgui.topics.pca.problem import PCAProblem

COMPONENT_COUNT = NumberSetting(
    key="k",
    symbol="k",
    label=msg("Components k"),
    help=msg("How many directions to keep."),
    default=1,
    slider_range=(1, 10),
    limits=(1, 5000),
    is_integer=True,
    invalidates=Invalidates.VIEW,
)


class PCASettings(SceneSettings):
    scaling = shared_settings.SCALING


def make_component_count_hint(problem: PCAProblem, auto_value: int | None = None) -> SettingHint:
    """Return the hint for k, whose slider ends at the number of components, or at 2 if there is only one."""
    return SettingHint(slider_range=(1, max(2, len(problem.components.U))), auto_value=auto_value)
