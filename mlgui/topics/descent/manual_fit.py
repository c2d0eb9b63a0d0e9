"""Linear regression on one feature, with θ set by the user."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.settings import ControlLocation, Invalidates, SettingHint, ToggleSetting, VectorSetting
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.engine.optimisation.objective import Iterate, evaluate_objective
from mlgui.models.cost_surface import QuadraticSurface
from mlgui.models.least_squares import LeastSquaresProblem
from mlgui.topics.descent.results import REGRESSION_RESULT_KEYS, build_regression_results
from mlgui.topics.descent.settings import LineFitSettings

DEFAULT_SLOPE_RATIO = -0.4  # to the optimal slope
DEFAULT_OFFSET = 0.5  # of the line above the mean example, in standard deviations of y


class ManualFitSettings(LineFitSettings):
    theta = VectorSetting[None](
        key="theta",
        symbol="θ",
        label=msg("Parameters θ₀, θ₁"),
        help=msg("The line's intercept and slope, in the data's units."),
        default=None,
        length=2,
    )
    scaling = shared_settings.SCALING
    show_optimum = ToggleSetting(
        key="answer",
        label=msg("Show the best line"),
        help=msg("The line with the lowest J, from the normal equation."),
        default=False,
        invalidates=Invalidates.VIEW,
    )
    show_residuals = replace(LineFitSettings.show_residuals, location=ControlLocation.MAIN)
    surface = LineFitSettings.surface
    camera = LineFitSettings.camera


def _compute_default_theta(problem: LeastSquaresProblem) -> tuple[float, float]:
    """Return (θ₀, θ₁) in the data's units for a line that crosses the data with a slope of the wrong sign."""
    dataset = problem.dataset
    slope = DEFAULT_SLOPE_RATIO * problem.scaler.to_data_units(problem.optimum)[1]
    y_at_mean = dataset.y_train.mean() + DEFAULT_OFFSET * dataset.y_train.std()
    return float(y_at_mean - slope * dataset.feature_means[0]), float(slope)


class ManualFitScene(Scene[ManualFitSettings, LeastSquaresProblem, Iterate, QuadraticSurface]):
    info = SceneInfo(
        title=msg("By hand"),
        question=msg("How low can you get J?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.descent.manual_fit_view:ManualFitView",
    )
    settings_class = ManualFitSettings
    data_requirements = DataRequirements(("ames-sample", "ames-area", "line", "curve"), feature_count=1)
    result_keys = REGRESSION_RESULT_KEYS

    def prepare_problem(self, dataset: Dataset, settings: ManualFitSettings) -> LeastSquaresProblem:
        return LeastSquaresProblem.from_dataset(dataset, settings.scaling)

    def get_setting_hints(
        self, problem: LeastSquaresProblem, settings: ManualFitSettings
    ) -> Mapping[str, SettingHint]:
        return {"theta": SettingHint(auto_value=_compute_default_theta(problem))}

    def create_initial_state(
        self, problem: LeastSquaresProblem, settings: ManualFitSettings, previous: Iterate | None
    ) -> Iterate:
        theta = np.array(settings.theta or _compute_default_theta(problem))
        return evaluate_objective(problem.objective, problem.scaler.from_data_units(theta))

    def compute_plot_data(
        self, problem: LeastSquaresProblem, settings: ManualFitSettings, state: Iterate
    ) -> QuadraticSurface:
        return problem.cost_surface

    def compute_results(
        self, problem: LeastSquaresProblem, settings: ManualFitSettings, state: Iterate
    ) -> Mapping[str, Any]:
        return build_regression_results(problem, state.theta, state.cost)
