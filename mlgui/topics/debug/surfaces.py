"""The scene that compares the optimisers on standard test functions."""

from functools import cache

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import Grid
from mlgui.base.messages import msg
from mlgui.contract.finding import Finding
from mlgui.contract.scene import SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ChoiceSetting, ControlLocation, Invalidates, VectorSetting
from mlgui.data.dataset import Dataset
from mlgui.models.cost_surface import CostSurface
from mlgui.topics.debug.analytic_surfaces import SURFACES
from mlgui.topics.debug.cost_function import CostFunction
from mlgui.topics.debug.diagnosis import diagnose_optimiser_run
from mlgui.topics.debug.optimiser_comparison import (
    OptimiserComparisonScene,
    OptimiserComparisonSettings,
    OptimiserResult,
    SolverState,
)

GRID_SIZE = 140


class _SurfaceSelection(SceneSettings):
    """A separate base class, so that its control comes before those of the optimiser."""

    surface = ChoiceSetting(
        key="surface",
        label=msg("Surface"),
        help=msg("For a function of your own, call mlgui.debug(cost, gradient, theta0) from Python."),
        default="ravine",
        options={key: surface.name for key, surface in SURFACES.items()},
        invalidates=Invalidates.DATA,
    )


class SurfacesSettings(OptimiserComparisonSettings, _SurfaceSelection):
    start = VectorSetting[None](
        key="start",
        label=msg("Starting θ"),
        help=msg("Drag it on the surface."),
        default=None,
        length=2,
        invalidates=Invalidates.DATA,
        location=ControlLocation.MORE,
        reset_on_change_of=("surface",),
    )


class SurfacesScene(OptimiserComparisonScene[SurfacesSettings, CostSurface]):
    info = SceneInfo(
        title=msg("Optimisers"),
        question=msg("Which optimiser copes with which surface?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.debug.surfaces_view:SurfacesView",
    )
    settings_class = SurfacesSettings

    def prepare_problem(self, dataset: Dataset, settings: SurfacesSettings) -> CostFunction:
        surface = SURFACES[settings.surface]

        def compute_cost_and_gradient(theta: Array) -> tuple[float, Array]:
            return float(surface.cost(*theta)), np.array(surface.gradient(*theta))

        theta0 = np.array(settings.start or surface.start)
        high_curvature_point = np.array(surface.high_curvature_point or surface.start, float)
        return CostFunction(compute_cost_and_gradient, theta0, (high_curvature_point,))

    def compute_plot_data(
        self, problem: CostFunction, settings: SurfacesSettings, state: SolverState
    ) -> CostSurface:
        return _sample_surface(settings.surface)

    def diagnose_run(self, result: OptimiserResult) -> list[Finding]:
        return diagnose_optimiser_run(result)


@cache
def _sample_surface(key: str) -> CostSurface:
    surface = SURFACES[key]
    grid = Grid.from_ranges(*surface.window, GRID_SIZE)
    return CostSurface.from_ranks(grid, lambda points: surface.cost(*points.T))
