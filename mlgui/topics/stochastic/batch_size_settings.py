"""The settings of the comparison of batch sizes."""

from dataclasses import replace

from mlgui.base.messages import Message, msg
from mlgui.contract import shared_settings
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import (
    ChoiceSetting,
    ControlLocation,
    Invalidates,
    NumberSetting,
    ToggleSetting,
)

DEFAULT_BATCH_SIZE = 10


def _has_decreasing_alpha(settings: BatchSizeSettings) -> bool:
    return settings.schedule == "decreasing"


def _create_schedule_setting(
    key: str, label: Message, help_text: Message, slider_range: tuple[float, float]
) -> NumberSetting[float | None]:
    """Return the setting for one constant of α = const1 / (t + const2)."""
    return NumberSetting[float | None](
        key=key,
        label=label,
        help=help_text,
        default=None,
        slider_range=slider_range,
        limits=(1e-300, 1e300),
        is_logarithmic=True,
        location=ControlLocation.MORE,
        visible_if=_has_decreasing_alpha,
    )


class BatchSizeSettings(SceneSettings):
    size = replace(shared_settings.SIZE, slider_range=(100, 20_000), location=ControlLocation.MAIN)
    batch_size = replace(
        shared_settings.BATCH_SIZE, default=DEFAULT_BATCH_SIZE, invalidates=Invalidates.START
    )
    alpha = shared_settings.ALPHA.with_auto_default()
    schedule = ChoiceSetting(
        key="schedule",
        label=msg("α over time"),
        help=msg("A falling α lets the wandering die down. t counts the updates."),
        default="constant",
        options={"constant": msg("Constant"), "decreasing": "const1 / (t + const2)"},
    )
    shuffles_rows = ToggleSetting(
        key="shuffle",
        label=msg("Shuffle first"),
        help=msg("Otherwise the rows come in the order of the file. The generated ones are sorted by y."),
        default=True,
        invalidates=Invalidates.DATA,
    )
    averaging_window = NumberSetting(
        key="average",
        symbol="N",
        label=msg("Average over N"),
        help=msg("How many examples each point of the convergence plot averages."),
        default=1000,
        slider_range=(10, 20_000),
        limits=(1, 10**8),
        is_logarithmic=True,
        is_integer=True,
        invalidates=Invalidates.VIEW,
    )
    const1 = _create_schedule_setting(
        "const1", msg("const1"), msg("By default α × const2, so that the rate starts at α."), (0.01, 1000)
    )
    const2 = _create_schedule_setting(
        "const2", msg("const2"), msg("After so many updates the rate has halved."), (1, 100_000)
    )
    epoch_count = replace(
        shared_settings.ITERATIONS,
        label=msg("Passes"),
        help=msg("How many times to go through the training set."),
        slider_range=(1, 100),
        location=ControlLocation.MORE,
        invalidates=Invalidates.START,
    ).with_auto_default()
    tolerance = replace(shared_settings.TOLERANCE, default=0.0)
    scaling = replace(shared_settings.SCALING, location=ControlLocation.MORE)
    holdout = replace(shared_settings.HOLDOUT, default=0.0)
    cost_x_axis = ChoiceSetting(
        key="against",
        label=msg("Cost against"),
        help=msg("The examples that each has looked at, or the time that it really took."),
        default="examples",
        options={"examples": msg("Examples"), "time": msg("Time")},
        invalidates=Invalidates.VIEW,
        location=ControlLocation.PLOT,
    )
    zoom = ChoiceSetting(
        key="zoom",
        label=msg("Zoom"),
        help=msg("The whole way, or the latest updates around the minimum."),
        default="whole",
        options={"whole": msg("Whole way"), "minimum": msg("Zoom in")},
        invalidates=Invalidates.VIEW,
        location=ControlLocation.PLOT,
    )
