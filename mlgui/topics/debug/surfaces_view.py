"""The optimisers' paths on a test function, from a start that can be dragged."""

from mlgui.base.messages import msg
from mlgui.models.cost_surface import CostSurface
from mlgui.plots.marks import Handle
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.topics.debug.analytic_surfaces import SURFACES
from mlgui.topics.debug.optimiser_comparison_view import (
    OptimiserComparisonView,
    OptimiserSnapshot,
    make_solver_caption,
    make_surface_layer,
)
from mlgui.topics.debug.surfaces import SurfacesSettings
from mlgui.views.scene_view import Caption


class SurfacesView(OptimiserComparisonView[SurfacesSettings, CostSurface]):
    def draw_snapshot(self, snapshot: OptimiserSnapshot[SurfacesSettings, CostSurface]) -> Caption:
        surface = SURFACES[snapshot.settings.surface]
        start_x, start_y = snapshot.problem.theta0
        marks = [
            make_surface_layer(snapshot.plot_data),
            *self.make_path_marks(snapshot),
            Handle(start_x, start_y, self._move_start, msg("Start"), "ink"),
        ]
        x_span, y_span = surface.window
        self.main_plot.draw(
            Drawing(marks, Axis("θ₁", x_span), Axis("θ₂", y_span)), hint=msg("drag the start")
        )
        self.draw_costs(snapshot)
        api_hint = msg("For your own function: mlgui.debug(cost, gradient, theta0)")
        return make_solver_caption(r"J(\theta) = " + surface.latex, snapshot.state, [api_hint])

    def _move_start(self, x: float, y: float) -> None:
        self.callbacks.drag_settings({"start": (round(x, 2), round(y, 2))})
