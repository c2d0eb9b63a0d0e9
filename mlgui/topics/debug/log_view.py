"""A log's costs and their trends, over the whole log and over its last quarter."""

import numpy as np

from mlgui.base.arrays import Array, Span
from mlgui.base.messages import format_number, msg
from mlgui.contract.shared_settings import COST_AXIS
from mlgui.data.dataset import compute_padded_span
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Curve, Mark, Points, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.debug.cost_log import CostLog
from mlgui.topics.debug.log import LogPlotData, LogSettings
from mlgui.views.model_curves import TRAINING_COLOUR, VALIDATION_COLOUR
from mlgui.views.scene_view import Caption, SceneView

type LogSnapshot = Snapshot[LogSettings, CostLog, None, LogPlotData]

FORMULA = r"J(\theta^{(t+1)}) < J(\theta^{(t)})"
SERIES_COLOURS = (TRAINING_COLOUR, VALIDATION_COLOUR)
MAX_MARKER_COUNT = 39  # a longer series is drawn as a line only
LOG_AXIS_PADDING_FACTOR = 1.2


class LogView(SceneView[LogSnapshot]):
    left_width_percent = 62

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("The log"))
        self.last_quarter_plot = Plot(msg("The last quarter"))
        self.side_plots = [self.last_quarter_plot]
        self.add_switch(self.main_plot, COST_AXIS)

    def draw_snapshot(self, snapshot: LogSnapshot) -> Caption:
        log = snapshot.problem
        marks = _make_marks(snapshot)
        first_step, last_step = _get_step_span(log)
        legend = [
            LegendEntry(series.name, colour, "line")
            for series, colour in zip(log.all_series, SERIES_COLOURS, strict=False)
        ]
        is_log_axis = snapshot.settings.cost_axis == "log"
        self.main_plot.draw(
            _make_drawing(log, marks, (first_step, last_step), is_log_axis=is_log_axis), legend
        )
        last_quarter = (last_step - (last_step - first_step) / 4, last_step)
        self.last_quarter_plot.draw(_make_drawing(log, marks, last_quarter, is_log_axis=False))
        usage = msg(
            "Open a column of numbers, or a CSV log from Keras or Lightning. "
            "A file is followed while it is being written."
        )
        readouts = [
            (series.name, format_number(series.costs[-1], 4))
            for series in log.all_series
            if len(series.costs)
        ]
        return Caption(FORMULA, [usage], readouts)


def _make_marks(snapshot: LogSnapshot) -> list[Mark]:
    """Return the training trend of each pinned log, then each series with its trend."""
    marks: list[Mark] = [
        Curve(
            pin.snapshot.problem.training.steps, pin.snapshot.plot_data.trends[0], pin.colour, label=pin.label
        )
        for pin in snapshot.pins
    ]
    trends = snapshot.plot_data.trends
    for series, trend, colour in zip(snapshot.problem.all_series, trends, SERIES_COLOURS, strict=False):
        marks += [
            Curve(series.steps, series.costs, colour, width=1, opacity=0.55, name=series.name),
            Curve(series.steps, trend, colour),
        ]
        if len(series.steps) <= MAX_MARKER_COUNT:
            marks.append(Points(series.steps, series.costs, colour, size=6))
        if series.non_finite_step is not None:
            marks.append(Rule(x=series.non_finite_step, colour="bad", label=msg("not finite")))
    return marks


def _get_step_span(log: CostLog) -> Span:
    """Return the range of the entries and the non-finite steps. Without a training cost, it includes 0."""
    steps: Array = np.concatenate([series.steps for series in log.all_series])
    steps = np.append(steps, [series.non_finite_step for series in log.all_series if series.non_finite_step])
    if not len(log.training.steps):
        steps = np.append(steps, 0)
    return float(steps.min()), float(steps.max())


def _make_drawing(log: CostLog, marks: list[Mark], step_span: Span, *, is_log_axis: bool) -> Drawing:
    """Fit the axes to the entries within `step_span`. With no positive cost, the axis is linear."""
    costs: Array = np.concatenate([series.costs[series.steps >= step_span[0]] for series in log.all_series])
    positive_costs = costs[costs > 0]
    if is_log_axis and len(positive_costs):
        y_span = (
            positive_costs.min() / LOG_AXIS_PADDING_FACTOR,
            positive_costs.max() * LOG_AXIS_PADDING_FACTOR,
        )
        y_axis = Axis(msg("Cost"), y_span, log=True)
    else:
        y_axis = Axis(msg("Cost"), compute_padded_span(costs))
    x_span = compute_padded_span(np.array(step_span), 0.02)
    return Drawing(marks, Axis(log.step_name or msg("Entry"), x_span, integer_ticks=True), y_axis)
