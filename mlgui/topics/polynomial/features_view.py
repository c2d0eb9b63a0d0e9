"""The fit and its extrapolation, each feature's range, and gradient descent with and without scaling."""

from dataclasses import replace

import numpy as np

from mlgui.base.arrays import Array, Span
from mlgui.base.messages import Text, format_number, format_subscript, msg
from mlgui.data.dataset import Dataset
from mlgui.models.power_centre import describe_power_centre
from mlgui.plots.bars import Bar, make_bar_chart
from mlgui.plots.marks import Box, Curve, Label, Mark, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.polynomial.features import (
    DESCENT_STEP_COUNT,
    TERMS,
    FeatureChoicePlotData,
    FeatureChoiceSettings,
    TermModel,
)
from mlgui.views.dataset_scatter import make_data_drawing, make_examples_layer, make_examples_legend
from mlgui.views.scene_view import Caption, SceneView
from mlgui.widgets.theme import ColourRole

EXTRAPOLATION_RATIO = 1.2  # of the width shown beyond the data to the width of the data
CURVE_POINT_COUNT = 300
MIN_FEATURE_RANGE = 1e-300  # so that a constant feature fits on a log axis

type FeatureChoiceSnapshot = Snapshot[FeatureChoiceSettings, Dataset, TermModel, FeatureChoicePlotData]


class FeatureChoiceView(SceneView[FeatureChoiceSnapshot]):
    left_width_percent = 58

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("The fit, and where it leads"))
        self.range_plot = Plot(msg("Each feature's range"))
        self.cost_plot = Plot(msg("Gradient descent"), msg("each at a safe α"))
        self.side_plots = [self.range_plot, self.cost_plot]

    def draw_snapshot(self, snapshot: FeatureChoiceSnapshot) -> Caption:
        dataset = snapshot.dataset
        model = snapshot.state
        ranges = snapshot.plot_data.feature_ranges.clip(MIN_FEATURE_RANGE)
        training_cost = model.compute_cost(dataset, dataset.training_mask)
        self.main_plot.draw(_make_extrapolation_drawing(snapshot), make_examples_legend(dataset))
        self.range_plot.draw(_make_range_chart(model.terms, ranges))
        self.cost_plot.draw(_make_descent_drawing(snapshot.plot_data, training_cost))

        terms = (rf"\theta_{j} {TERMS[key].latex}" for j, key in enumerate(model.terms, 1))
        formula = " + ".join([r"h(x) = \theta_0", *terms])
        parameters = (
            f"θ{format_subscript(j)} = {format_number(value)}" for j, value in enumerate(model.theta)
        )
        lines: list[Text] = [", ".join(parameters)]
        if len(ranges) > 1:
            ratio = ranges.max() / ranges.min()
            lines.append(msg("The widest feature spans {times} times as much as the narrowest.", times=ratio))
        lines += describe_power_centre(dataset, np.array([model.centre]))
        readouts = [
            (msg("Training error"), format_number(training_cost)),
            (msg("Held-out error"), format_number(model.compute_cost(dataset, ~dataset.training_mask))),
        ]
        return Caption(formula, lines, readouts)


def _make_extrapolation_drawing(snapshot: FeatureChoiceSnapshot) -> Drawing:
    dataset = snapshot.dataset
    (left, right), (bottom, top) = dataset.axis_spans[:2]
    max_x = right + EXTRAPOLATION_RATIO * (right - left)
    x = np.linspace(left, max_x, CURVE_POINT_COUNT)
    y_span = (bottom - 0.1 * (top - bottom), top + 0.6 * (top - bottom))
    marks: list[Mark] = [
        Box((dataset.X.max(), max_x), y_span, "grid"),
        Label(msg("beyond the data"), (right + max_x) / 2, np.inf, "muted", size=14),
        make_examples_layer(dataset),
    ]
    for pin in snapshot.pins:
        marks += _make_model_marks(pin.snapshot.state, x, y_span, pin.colour)
    if alternative := snapshot.plot_data.alternative:
        marks += _make_model_marks(alternative, x, y_span, "good", dashed=True)
    marks += _make_model_marks(snapshot.state, x, y_span, "model", width=3)
    drawing = make_data_drawing(dataset, marks, None)
    return replace(drawing, x=replace(drawing.x, span=(left, max_x)), y=replace(drawing.y, span=y_span))


def _make_model_marks(
    model: TermModel, x: Array, y_span: Span, colour: ColourRole, width: float = 2, dashed: bool = False
) -> list[Mark]:
    """Return the curve of `model`, with its terms as a label at its last point within `y_span`."""
    name = ", ".join(TERMS[key].label for key in model.terms)
    h = model.predict(x)
    h[np.isinf(h)] = np.nan
    marks: list[Mark] = [Curve(x, h, colour, width=width, dashed=dashed, name=name)]
    visible_indices = np.flatnonzero((h > y_span[0]) & (h < y_span[1]))
    if len(visible_indices):
        index = visible_indices[-1]
        marks.append(Label(name, x[index], h[index], colour, anchor=(1.1, 1.3), bold=True, size=15))
    return marks


def _make_range_chart(terms: tuple[str, ...], ranges: Array) -> Drawing:
    left = min(ranges.min(), 1) / 10
    right = max(ranges.max(), 1) ** 1.25 * 30  # with space for the labels
    marks: list[Mark] = []
    for row, value in enumerate(ranges.tolist()):
        marks.append(Box((left, value), (-row - 0.34, -row + 0.34), "accent"))
        marks.append(Label(format_number(value), value, -row, anchor=(-0.1, 0.5), movable=False))
    # On a log axis a bar cannot start at 0, so the chart supplies only the row names.
    empty_bars = [Bar(TERMS[key].label, np.nan) for key in terms]
    return make_bar_chart(empty_bars, Axis("", (left, right), log=True), marks)


def _make_descent_drawing(plot_data: FeatureChoicePlotData, min_cost: float) -> Drawing:
    steps = np.arange(DESCENT_STEP_COUNT + 1)
    marks = [
        Rule(y=min_cost),
        Curve(steps, plot_data.unscaled_costs, "bad", label=msg("unscaled"), name="J"),
        Curve(steps, plot_data.standardised_costs, "accent", label=msg("standardised"), name="J"),
    ]
    initial_cost = float(plot_data.unscaled_costs[0])
    y_axis = Axis("J(θ)", (max(min_cost, 1e-9 * initial_cost) / 2, 1.5 * initial_cost), log=True)
    return Drawing(marks, Axis(msg("Iteration"), (0, DESCENT_STEP_COUNT)), y_axis)
