"""The settings of the logistic regression scene."""

import math
from dataclasses import replace

from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, Invalidates, NumberSetting, ToggleSetting
from mlgui.models.decision_regions import SHOWN_CLASS

SOLVERS = ("gradient", "newton", "lbfgs")
DEFAULT_THRESHOLD = 0.5
# The threshold is clipped to these, so that its logit is finite.
MIN_THRESHOLD = 1e-300
MAX_THRESHOLD = 1 - 1e-16


def _uses_alpha(settings: LogisticSettings) -> bool:
    return settings.compare_solvers or settings.solver == "gradient"


class LogisticSettings(SceneSettings):
    degree = replace(shared_settings.DEGREE, invalidates=Invalidates.DATA)
    lam = shared_settings.LAMBDA
    threshold = NumberSetting(
        key="threshold",
        label=msg("Threshold"),
        help=msg("Predict y = 1 when h(x) is at least this. Nothing is retrained."),
        default=DEFAULT_THRESHOLD,
        slider_range=(0.01, 0.99),
        limits=(0, 1),
        invalidates=Invalidates.DIAGNOSIS,
    )
    solver = shared_settings.create_solver_setting(*SOLVERS, default="lbfgs", location=ControlLocation.MAIN)
    alpha = replace(shared_settings.ALPHA, default=1.0, visible_if=_uses_alpha)
    shown_class = SHOWN_CLASS
    plot_x = shared_settings.PLOT_X
    plot_y = shared_settings.PLOT_Y
    scaling = replace(shared_settings.SCALING, location=ControlLocation.MORE)
    iterations = replace(shared_settings.ITERATIONS, location=ControlLocation.MORE)
    tolerance = shared_settings.TOLERANCE
    compare_solvers = ToggleSetting(
        key="race",
        label=msg("Race the other solvers"),
        help=msg("Runs the two other solvers from the same start, on the same cost plot."),
        default=True,
        location=ControlLocation.MORE,
    )
    holdout = shared_settings.HOLDOUT
    cost_axis = shared_settings.COST_AXIS

    @property
    def has_custom_threshold(self) -> bool:
        return self.threshold != DEFAULT_THRESHOLD

    @property
    def score_threshold(self) -> float:
        """The z at which sigmoid(z) equals `threshold`."""
        threshold = min(max(self.threshold, MIN_THRESHOLD), MAX_THRESHOLD)
        return math.log(threshold / (1 - threshold))
