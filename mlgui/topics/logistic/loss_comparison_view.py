"""The linear and the logistic fit over the data, and squared error and cross-entropy against the boundary."""

from dataclasses import replace

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import scale_span
from mlgui.base.messages import format_number, msg
from mlgui.engine.logistic_regression import sigmoid
from mlgui.plots.marks import Box, Curve, Handle, Label, Mark, Points, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.logistic.loss_comparison import (
    LossComparisonProblem,
    LossComparisonSettings,
    LossComparisonState,
    find_nonconvex_chord,
)
from mlgui.views.dataset_scatter import make_data_drawing, make_examples_layer
from mlgui.views.scene_view import Caption, SceneView

FORMULA = r"h_\theta(x) = g(\theta^T x), \quad g(z) = \frac{1}{1 + e^{-z}}"
CURVE_POINT_COUNT = 240
FULL_HEIGHT = (-np.inf, np.inf)
REGION_OPACITY = 0.13

type LossComparisonSnapshot = Snapshot[LossComparisonSettings, LossComparisonProblem, LossComparisonState]


class LossComparisonView(SceneView[LossComparisonSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = self.data_plot = Plot(msg("Straight line, cut at 0.5"))
        self.sigmoid_plot = Plot(msg("Sigmoid, cut at 0.5"))
        self.squared_error_plot = Plot(msg("Squared error"))
        self.cross_entropy_plot = Plot(msg("Cross-entropy"))
        self.lower_plots = [self.sigmoid_plot]
        self.side_plots = [self.squared_error_plot, self.cross_entropy_plot]

    def draw_snapshot(self, snapshot: LossComparisonSnapshot) -> Caption:
        state = snapshot.state
        self._draw_fit(self.main_plot, snapshot, is_logistic=False)
        self._draw_fit(self.sigmoid_plot, snapshot, is_logistic=True)
        self.squared_error_plot.draw(_make_cost_drawing(state.boundaries, state.squared_error))
        self.cross_entropy_plot.draw(_make_cost_drawing(state.boundaries, state.cross_entropy))
        return _make_caption(state)

    def _drag_outlier(self, x: float, _: float) -> None:
        self.callbacks.drag_settings({"far_x": float(f"{x:.4g}")})

    def _draw_fit(self, plot: Plot, snapshot: LossComparisonSnapshot, is_logistic: bool) -> None:
        state = snapshot.state
        negative_class, positive_class = snapshot.problem.labels.tolist()
        x_span = scale_span(snapshot.problem.x_span, 1.04)
        x = np.linspace(*x_span, CURVE_POINT_COUNT)

        def map_to_class_axis(h: Array) -> Array:
            """The y axis shows class indices, which need not be 0 and 1."""
            return np.asarray(negative_class + (positive_class - negative_class) * h)

        def compute_curve(fits: LossComparisonState) -> Array:
            h = sigmoid(fits.logistic.compute_scores(x)) if is_logistic else fits.linear.compute_scores(x)
            return map_to_class_axis(h)

        classifier = state.logistic if is_logistic else state.linear
        boundary = classifier.boundary
        is_wrong = state.find_misclassified(classifier)
        is_increasing = classifier.theta[1] >= 0
        left_class = negative_class if is_increasing else positive_class
        right_class = positive_class if is_increasing else negative_class
        marks: list[Mark] = [
            Box((-np.inf, boundary), FULL_HEIGHT, left_class, REGION_OPACITY),
            Box((boundary, np.inf), FULL_HEIGHT, right_class, REGION_OPACITY),
            Rule(y=(negative_class + positive_class) / 2),
            Rule(x=boundary, colour="ink", dashed=False, width=2),
            *(
                Curve(x, compute_curve(pin.snapshot.state), pin.colour, label=pin.label)
                for pin in snapshot.pins
            ),
            Curve(x, compute_curve(state), width=3, name="h(x)"),
            make_examples_layer(snapshot.dataset),
            Points(state.x[is_wrong], map_to_class_axis(state.y[is_wrong]), "bad", size=18, fill="ring"),
        ]
        if snapshot.settings.has_outlier:
            outlier_x = state.x[-1]
            marks += [
                Handle(
                    outlier_x, positive_class, self._drag_outlier, msg("Far example"), colour=positive_class
                ),
                Label(msg("drag me"), outlier_x, positive_class, "muted", anchor=(0.5, -0.8)),
            ]
        drawing = make_data_drawing(snapshot.dataset, marks, self.callbacks.point_editor)
        hint = msg("mistakes: {count}", count=int(is_wrong.sum()))
        plot.draw(replace(drawing, x=replace(drawing.x, span=x_span)), hint=hint)


def _make_cost_drawing(boundaries: Array, costs: Array) -> Drawing:
    """Return J against the boundary, with its minimum and, if J is not convex, a chord that shows it."""
    min_index = int(costs.argmin())
    label_x = float(boundaries.mean())
    marks: list[Mark] = [
        Curve(boundaries, costs, "accent", width=3, name="J"),
        Points(boundaries[min_index], costs[min_index], "ink", shape="star", size=14, name=msg("lowest")),
    ]
    if chord := find_nonconvex_chord(costs):
        indices = list(chord)
        marks += [
            Curve(boundaries[indices], costs[indices], "bad", width=2, dashed=True),
            Points(boundaries[indices], costs[indices], "bad", size=8),
            Label(msg("not convex: it rises above a chord"), label_x, np.inf, "bad", bold=True),
        ]
    else:
        marks.append(Label(msg("convex: one bowl"), label_x, np.inf, "good", bold=True))
    x_axis = Axis(msg("Boundary x"), (boundaries[0], boundaries[-1]))
    return Drawing(marks, x_axis, Axis("J", (-0.04 * costs.max(), 1.35 * costs.max()), sticky=True))


def _make_caption(state: LossComparisonState) -> Caption:
    linear = state.linear
    logistic = state.logistic
    lines = [
        msg("Line: h = {a} + {b} x, cut at x = {x}", a=linear.theta[0], b=linear.theta[1], x=linear.boundary),
        msg(
            "Sigmoid: z = {a} + {b} x, cut at x = {x}",
            a=logistic.theta[0],
            b=logistic.theta[1],
            x=logistic.boundary,
        ),
        msg("The line is punished for being too right about the far example, so it tilts."),
        msg("Squared error has flats where descent stalls; cross-entropy is one bowl."),
    ]
    readouts = [
        (msg("Line's mistakes"), format_number(state.find_misclassified(linear).sum())),
        (msg("Sigmoid's mistakes"), format_number(state.find_misclassified(logistic).sum())),
    ]
    return Caption(FORMULA, lines, readouts)
