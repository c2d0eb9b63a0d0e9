"""The settings of the kernel SVM, and the declarations that the other SVM scenes share with it."""

from collections.abc import Mapping
from dataclasses import replace

from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ChoiceSetting, ControlLocation, Invalidates, NumberSetting, SettingValues
from mlgui.data.builtin.registry import CLASSIFICATION_SOURCE_IDS
from mlgui.models.decision_regions import SHOWN_CLASS

DEFAULT_TOLERANCE = 1e-3  # libsvm's default
MIN_TOLERANCE = 1e-12  # below this, rounding errors keep the solver from converging
DEFAULT_ROUND_COUNT = 1000

SOURCE_IDS = tuple(dict.fromkeys(("moons", *CLASSIFICATION_SOURCE_IDS)))  # the first is the default
PLANE_DEFAULTS: Mapping[str, SettingValues] = {
    "iris": {"plot_x": "petal_length", "plot_y": "petal_width"},
    "cancer": {"plot_x": "worst_radius", "plot_y": "worst_texture"},
}

PENALTY = NumberSetting(
    key="C",
    symbol="C",
    label=msg("Penalty C"),
    help=msg("The price of an example inside the margin. It plays the role of 1/λ."),
    default=1.0,
    slider_range=(0.01, 1000),
    limits=(1e-9, 1e9),
    is_logarithmic=True,
)
SIGMA = NumberSetting(
    key="sigma",
    symbol="σ",
    label=msg("Kernel width σ"),
    help=msg("How far each example's influence reaches, in scaled units."),
    default=1.0,
    slider_range=(0.03, 10),
    limits=(1e-60, 1e60),
    is_logarithmic=True,
)


def _is_gaussian(settings: SvmFitSettings) -> bool:
    return settings.kernel == "gaussian"


def _is_polynomial(settings: SvmFitSettings) -> bool:
    return settings.kernel == "polynomial"


class SvmFitSettings(SceneSettings):
    kernel = ChoiceSetting(
        key="kernel",
        label=msg("Kernel"),
        help=msg("The measure of similarity between examples. Each of these meets Mercer's condition."),
        default="gaussian",
        options={
            "linear": msg("Linear (no kernel)"),
            "gaussian": msg("Gaussian"),
            "polynomial": msg("Polynomial"),
        },
        invalidates=Invalidates.DATA,
    )
    sigma = replace(SIGMA, visible_if=_is_gaussian).with_auto_default()
    degree = NumberSetting(
        key="degree",
        label=msg("Kernel degree"),
        help=msg("The power in (xᵀl + c)^degree."),
        default=3,
        slider_range=(1, 10),
        is_integer=True,
        visible_if=_is_polynomial,
    )
    C = PENALTY
    shown_class = SHOWN_CLASS
    kernel_constant = NumberSetting(
        key="c",
        symbol="c",
        label=msg("Kernel constant c"),
        help=msg("The constant in (xᵀl + c)^degree. Below 0 it would break Mercer's condition."),
        default=1.0,
        slider_range=(0, 10),
        limits=(0, 1e6),
        location=ControlLocation.MORE,
        visible_if=_is_polynomial,
    )
    plot_x = shared_settings.PLOT_X
    plot_y = shared_settings.PLOT_Y
    scaling = shared_settings.SCALING
    holdout = shared_settings.HOLDOUT
    tolerance = replace(
        shared_settings.TOLERANCE,
        help=msg("Stop when no pair of examples breaks the optimality conditions by more than ε."),
        default=DEFAULT_TOLERANCE,
        slider_range=(1e-8, 1),
    )
    iterations = replace(
        shared_settings.ITERATIONS,
        help=msg("The most rounds that the solver may take."),
        default=DEFAULT_ROUND_COUNT,
        location=ControlLocation.MORE,
    )

    @property
    def effective_tolerance(self) -> float:
        """`tolerance`, raised to `MIN_TOLERANCE`."""
        return max(self.tolerance, MIN_TOLERANCE)
