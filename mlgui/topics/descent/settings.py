"""The settings of the gradient descent scene, and those that the manual fit shares with it."""

from dataclasses import replace

from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ChoiceSetting, ControlLocation, Invalidates, ToggleSetting, VectorSetting


class LineFitSettings(SceneSettings):
    """The view settings of the shared plots. A subclass declares them again to position their controls."""

    show_residuals = ToggleSetting(
        key="residuals",
        label=msg("Show residuals"),
        help=msg("A line from each example to its prediction. J is half their mean square."),
        default=True,
        invalidates=Invalidates.VIEW,
        location=ControlLocation.MORE,
    )
    surface = ChoiceSetting(
        key="surface",
        label=msg("Cost surface"),
        help=msg("The same bowl from above, or in three dimensions."),
        default="contours",
        options={"contours": msg("Contours"), "3d": msg("3-D")},
        invalidates=Invalidates.VIEW,
        location=ControlLocation.PLOT,
    )
    camera = shared_settings.CAMERA


def _uses_gradient_descent(settings: DescentSettings) -> bool:
    return settings.uses_gradient_descent


class DescentSettings(LineFitSettings):
    scaling = shared_settings.SCALING
    alpha = replace(shared_settings.ALPHA, visible_if=_uses_gradient_descent)
    iterations = replace(shared_settings.ITERATIONS, visible_if=_uses_gradient_descent)
    compare_alphas = ToggleSetting(
        key="try_rates",
        label=msg("Try α = 0.001, 0.01, 0.1, 1"),
        help=msg("Overlays a run at each of these learning rates."),
        default=False,
        visible_if=_uses_gradient_descent,
    )
    example = VectorSetting[None](
        key="example",
        label=msg("Predict for x"),
        help=msg("A new example: one number per feature, in the data's units, separated by commas."),
        default=None,
        invalidates=Invalidates.VIEW,
    )
    solver = shared_settings.create_solver_setting(
        "gradient", "normal", default="gradient", location=ControlLocation.MORE
    )
    tolerance = replace(shared_settings.TOLERANCE, visible_if=_uses_gradient_descent).with_auto_default()
    bug = ChoiceSetting(
        key="bug",
        label=msg("Classic bug"),
        help=msg("Updates every θⱼ with x₀ in place of xⱼ, a slip found in many notes on the course."),
        default="none",
        options={"none": msg("None"), "x0": msg("x₀ in every update")},
        location=ControlLocation.MORE,
        visible_if=_uses_gradient_descent,
    )
    initial_theta = VectorSetting[None](
        key="start",
        label=msg("Starting θ"),
        help=msg("Where descent begins, as scaled θ₀, θ₁, ... Drag it on the cost surface."),
        default=None,
        invalidates=Invalidates.START,
        location=ControlLocation.MORE,
    )
    drop_redundant = shared_settings.DROP_REDUNDANT
    show_residuals = LineFitSettings.show_residuals
    holdout = replace(shared_settings.HOLDOUT, default=0.0)
    surface = LineFitSettings.surface
    cost_panel = replace(
        shared_settings.COST_AXIS,
        help=msg("J on a linear or a log axis, or each feature's range against the rule of thumb."),
        options={**shared_settings.COST_AXIS.options, "ranges": msg("Feature ranges")},
    )
    camera = LineFitSettings.camera

    @property
    def uses_gradient_descent(self) -> bool:
        return self.solver == "gradient"
