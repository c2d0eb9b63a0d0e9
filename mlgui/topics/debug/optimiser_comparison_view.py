"""What both optimiser views draw: the cost surface, each solver's path and cost, and the caption."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, msg
from mlgui.contract.shared_settings import COST_AXIS, SOLVER_LABELS
from mlgui.data.dataset import compute_padded_span
from mlgui.models.cost_surface import CostSurface
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import CachedLayer, Curve, Mark, Points, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.raster_marks import HeatMap
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.history import MetricTable
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.debug.cost_function import CostFunction
from mlgui.topics.debug.optimiser_comparison import OptimiserComparisonSettings, SolverState
from mlgui.views.decision_boundaries import make_contour_curve
from mlgui.views.formatting import truncate_values
from mlgui.views.scene_view import Caption, SceneView
from mlgui.widgets.theme import ColourRole

type OptimiserSnapshot[SettingsT: OptimiserComparisonSettings, PlotDataT] = Snapshot[
    SettingsT, CostFunction, SolverState, PlotDataT
]

SOLVER_COLOURS: Mapping[str, ColourRole] = {
    "gradient": "model",
    "momentum": 2,
    "rmsprop": 3,
    "adam": 6,
    "newton": "ink",
    "lbfgs": 0,
}
PINNED_LINE_WIDTH = 1.5
COMPARISON_LINE_WIDTH = 1.6
SELECTED_LINE_WIDTH = 3.2
MAX_SHOWN_PARAMETER_COUNT = 6
MAX_RISE_RATIO = 20  # to the decrease of J; the cost axis omits what a diverging run adds beyond it
MIN_LOG_COST_FRACTION = 1e-9  # of the initial cost; lower costs are drawn at this level on a log axis
MIN_LOG_COST = 1e-300
MIN_ITERATION_AXIS_LENGTH = 5


class SolverTrace(NamedTuple):
    """The step metrics of one run, and the style of its curves."""

    metrics: MetricTable
    label: Text
    colour: ColourRole
    line_width: float


class OptimiserComparisonView[SettingsT: OptimiserComparisonSettings, PlotDataT](
    SceneView[OptimiserSnapshot[SettingsT, PlotDataT]]
):
    """A subclass draws `main_plot` in `draw_snapshot`, and calls `draw_costs`."""

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("The surface"))
        self.cost_plot = Plot(msg("Cost against iteration"))
        self.side_plots = [self.cost_plot]
        self.add_switch(self.cost_plot, COST_AXIS)

    def draw_costs(self, snapshot: OptimiserSnapshot[SettingsT, PlotDataT]) -> None:
        traces = self._list_traces(snapshot)
        drawing = _make_cost_drawing(traces, snapshot.step, is_log=snapshot.settings.cost_axis == "log")
        legend = [LegendEntry(trace.label, trace.colour, "line") for trace in reversed(traces)]
        self.cost_plot.draw(drawing, legend)

    def make_path_marks(self, snapshot: OptimiserSnapshot[SettingsT, PlotDataT]) -> list[Mark]:
        """Return each path up to the cursor. At the last step, paths that are longer are shown in full."""
        point_count = snapshot.step + 1 if snapshot.step < snapshot.metrics.last_step else None
        marks: list[Mark] = []
        for metrics, label, colour, line_width in self._list_traces(snapshot):
            x = metrics.get_series("across")[:point_count]
            y = metrics.get_series("up")[:point_count]
            marks += [
                Curve(x, y, colour, width=line_width, name=label),
                Points(x[-1], y[-1], colour, size=int(6 + 2 * line_width)),
            ]
        return marks

    def _list_traces(self, snapshot: OptimiserSnapshot[SettingsT, PlotDataT]) -> list[SolverTrace]:
        """Return the pinned runs, the comparisons and then the selected solver, which is drawn on top."""
        traces = [
            SolverTrace(pin.snapshot.metrics, pin.label, pin.colour, PINNED_LINE_WIDTH)
            for pin in snapshot.pins
        ]
        for comparison, metrics in snapshot.comparisons:
            colour = SOLVER_COLOURS[comparison.changes["solver"]]
            traces.append(SolverTrace(metrics, comparison.label, colour, COMPARISON_LINE_WIDTH))
        solver = snapshot.final_settings.solver
        traces.append(
            SolverTrace(snapshot.metrics, SOLVER_LABELS[solver], SOLVER_COLOURS[solver], SELECTED_LINE_WIDTH)
        )
        return traces


def make_surface_layer(surface: CostSurface) -> Mark:
    """Return the contours of `surface` over a shading that is darkest where J is lowest."""

    def build_marks() -> list[Mark]:
        return [
            HeatMap(surface.grid, 0.3 * (1 - surface.height) ** 2, ["accent"]),
            make_contour_curve(surface.contours, "accent", width=1, opacity=0.45),
        ]

    return CachedLayer(surface, build_marks)


def make_solver_caption(formula: str, state: SolverState, extra_lines: Sequence[Text] = ()) -> Caption:
    """Return a caption with θ, J and ‖∇J‖ of `state`."""
    iterate = state.iterate
    theta_line = msg("θ = {theta}", theta=truncate_values(iterate.theta, MAX_SHOWN_PARAMETER_COUNT))
    readouts: list[tuple[Text, str]] = [
        (msg("Cost J"), format_number(iterate.cost, 5)),
        ("‖∇J‖", format_number(float(np.linalg.norm(iterate.gradient)))),
    ]
    return Caption(formula, [theta_line, *extra_lines], readouts)


def _make_cost_drawing(traces: Sequence[SolverTrace], step: int, *, is_log: bool) -> Drawing:
    """Plot J against the iteration. On a log axis, a J that becomes negative is shifted by its minimum."""
    cost_series = [trace.metrics.get_series("cost") for trace in traces]
    all_costs: Array = np.concatenate(cost_series)
    finite_costs = all_costs[np.isfinite(all_costs)]
    initial_cost = float(cost_series[-1][0])
    if not np.isfinite(initial_cost):  # then there may be no finite cost from which to take the range
        finite_costs = np.append(finite_costs, 0.0)
        initial_cost = 0.0 if np.isnan(initial_cost) else 1.0
    min_cost = float(finite_costs.min())
    max_cost = min(float(finite_costs.max()), initial_cost + MAX_RISE_RATIO * abs(initial_cost - min_cost))

    if is_log:
        offset = min(min_cost, 0.0)
        floor = max(min_cost - offset, MIN_LOG_COST_FRACTION * abs(initial_cost - offset), MIN_LOG_COST)
        cost_series = [np.maximum(costs - offset, floor) for costs in cost_series]
        y_label: Text = msg("J above its lowest") if offset else "J(θ)"
        y_axis = Axis(y_label, (floor / 2, 2 * max(max_cost - offset, floor)), log=True)
    else:
        y_axis = Axis("J(θ)", compute_padded_span(np.array([min_cost, max_cost])))

    marks: list[Mark] = [Rule(x=step, colour="ink", dashed=False, width=1)]
    marks += [
        Curve(np.arange(len(costs)), costs, trace.colour, width=trace.line_width, name=trace.label)
        for costs, trace in zip(cost_series, traces, strict=True)
    ]
    x_span = (0, max(MIN_ITERATION_AXIS_LENGTH, *map(len, cost_series)))
    return Drawing(marks, Axis(msg("Iteration"), x_span, integer_ticks=True, sticky=True), y_axis)
