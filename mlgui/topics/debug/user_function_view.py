"""The path on a slice of the user's cost function, and the gradient check."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, msg
from mlgui.data.dataset import compute_padded_span
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import LineSegments, Points
from mlgui.plots.plot import Plot, make_placeholder_drawing
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.topics.debug.gradient_diagnosis import SampledGradientCheck
from mlgui.topics.debug.optimiser_comparison import OptimiserComparisonSettings
from mlgui.topics.debug.optimiser_comparison_view import (
    OptimiserComparisonView,
    OptimiserSnapshot,
    make_solver_caption,
    make_surface_layer,
)
from mlgui.topics.debug.path_slice import PathSlice
from mlgui.topics.debug.user_function import UserFunctionSummary
from mlgui.views.decision_boundaries import make_contour_curve
from mlgui.views.scene_view import Caption

type UserFunctionSnapshot = OptimiserSnapshot[OptimiserComparisonSettings, None]

FORMULA = r"\theta \coloneqq \theta - \alpha \nabla J(\theta)"


class UserFunctionView(OptimiserComparisonView[OptimiserComparisonSettings, None]):
    def create_plots(self) -> None:
        super().create_plots()
        self.gradient_plot = Plot(msg("Gradient check"))
        self.lower_plots = [self.gradient_plot]

    def draw_snapshot(self, snapshot: UserFunctionSnapshot) -> Caption:
        summary = snapshot.run_summary
        if isinstance(summary, UserFunctionSummary):
            self._draw_slice(snapshot, summary.path_slice)
            self._draw_gradient_check(summary.gradient_check)
        else:
            for plot in (self.main_plot, self.gradient_plot):
                plot.draw(make_placeholder_drawing(msg("This is worked out when the run ends.")))
        self.draw_costs(snapshot)
        return make_solver_caption(FORMULA, snapshot.state)

    def _draw_slice(self, snapshot: UserFunctionSnapshot, path_slice: PathSlice) -> None:
        """With two parameters the slice is all of J, so the other solvers' paths lie in it too."""
        marks = [make_surface_layer(path_slice.surface)]
        if len(snapshot.problem.theta0) == 2:
            marks += self.make_path_marks(snapshot)
            x_label: Text = "theta[0]"
            y_label: Text = "theta[1]"
            hint: Text = ""
        else:
            path = path_slice.path[path_slice.steps <= snapshot.step]
            marks += [make_contour_curve(path, "model"), Points(path[-1, 0], path[-1, 1], size=12)]
            x_label = msg("From the start to the end")
            y_label = msg("Across")
            hint = msg("a slice through the path")
        grid = path_slice.surface.grid
        x_axis = Axis(x_label, (grid.u[0], grid.u[-1]))
        y_axis = Axis(y_label, (grid.v[0], grid.v[-1]))
        self.main_plot.draw(Drawing(marks, x_axis, y_axis), hint=hint)

    def _draw_gradient_check(self, sampled_check: SampledGradientCheck | None) -> None:
        if sampled_check is None:
            self.gradient_plot.draw(
                make_placeholder_drawing(msg("No gradient was given, so J's slope is measured."))
            )
            return
        indices, check = sampled_check
        is_wrong = check.is_wrong
        wrong_indices = indices[is_wrong]
        wrong_values = check.analytic[is_wrong]
        marks = [
            LineSegments(wrong_indices, check.numerical[is_wrong], wrong_indices, wrong_values, "bad", 2),
            Points(indices, check.numerical, "ink", size=14, fill="ring", name=msg("numerical")),
            Points(indices[~is_wrong], check.analytic[~is_wrong], "good", size=8),
            Points(wrong_indices, wrong_values, "bad", size=10, shape="s", name=msg("yours, wrong")),
        ]
        legend = [
            LegendEntry(msg("numerical"), "ink", fill="ring"),
            LegendEntry(msg("yours"), "good"),
            LegendEntry(msg("yours, wrong"), "bad", "s"),
        ]
        derivatives: Array = np.append(check.analytic, check.numerical)
        y_span = compute_padded_span(np.nan_to_num(derivatives, posinf=0, neginf=0), 0.15)
        x_axis = Axis(msg("Index in theta"), (-0.7, indices[-1] + 0.7), integer_ticks=True)
        self.gradient_plot.draw(Drawing(marks, x_axis, Axis("∂J/∂θ", y_span)), legend)
