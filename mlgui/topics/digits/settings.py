"""The settings that both digit scenes train with."""

from dataclasses import replace

from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import (
    ChoiceSetting,
    ControlLocation,
    Invalidates,
    NumberSetting,
    ToggleSetting,
)
from mlgui.models import network_training


class DigitSettings(SceneSettings):
    hidden_unit_count = NumberSetting(
        key="hidden",
        label=msg("Hidden units"),
        help=msg("With none, the network is one-vs-all logistic regression."),
        default=25,
        slider_range=(1, 300),
        limits=(0, 2000),
        is_logarithmic=True,
        is_integer=True,
        invalidates=Invalidates.START,
    )
    lam = replace(shared_settings.LAMBDA, slider_range=(0.01, 1000))
    example_count = NumberSetting[int | None](
        key="examples",
        symbol="m",
        label=msg("Training images m"),
        help=msg("How many of the training images to learn from. The held-out ones stay the same."),
        default=None,
        slider_range=(10, 3500),
        limits=(1, 10**7),
        is_logarithmic=True,
        is_integer=True,
        invalidates=Invalidates.DATA,
    )
    adds_shifted_copies = ToggleSetting(
        key="shifts",
        label=msg("Add shifted copies"),
        help=msg("Each training image again, a pixel up, down, left and right."),
        default=False,
        invalidates=Invalidates.DATA,
    )
    adds_distorted_copies = ToggleSetting(
        key="distortions",
        label=msg("Add distorted copies"),
        help=msg("Each training image four times more: turned, slanted, stretched and bent."),
        default=False,
        invalidates=Invalidates.DATA,
    )
    solver = replace(network_training.SOLVER, default="lbfgs")
    alpha = replace(network_training.ALPHA, location=ControlLocation.MORE)
    batch_size = replace(
        shared_settings.BATCH_SIZE,
        default=100,
        location=ControlLocation.MORE,
        visible_if=network_training.BATCH_SIZE.visible_if,
    )
    iterations = replace(network_training.ITERATIONS, slider_range=(1, 1000)).with_auto_default()
    tolerance = shared_settings.TOLERANCE
    activation = replace(network_training.ACTIVATION, location=ControlLocation.MORE)
    pixel_order = ChoiceSetting[None](
        key="pixel_order",
        label=msg("Pixel order"),
        help=msg(
            "How the file stores an image. By default 28 × 28 goes by rows, and any other size by columns."
        ),
        default=None,
        options={"columns": msg("Column by column"), "rows": msg("Row by row")},
        invalidates=Invalidates.DATA,
        location=ControlLocation.MORE,
    )
    holdout = shared_settings.HOLDOUT
