"""The margin between two classes, the examples' projections onto θ, and the hinge and logistic losses."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, msg
from mlgui.engine.logistic_regression import compute_example_cost
from mlgui.engine.svm import hinge
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Area, Arrow, Box, Curve, Label, LineSegments, Mark, Points, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.svm.margin import MarginSettings
from mlgui.topics.svm.marks import MARGIN_ENTRY, SUPPORT_VECTOR_ENTRY, make_support_vector_rings
from mlgui.topics.svm.problem import DualStates, SvmProblem
from mlgui.views.dataset_scatter import (
    DEFAULT_PLANE,
    get_marker_shape,
    make_data_drawing,
    make_examples_layer,
    make_examples_legend,
)
from mlgui.views.loss_curve import make_points_on_curve
from mlgui.views.scene_view import Caption, SceneView

FORMULA = r"\min_\theta\ C \sum_{i=1}^{m} \max(0, 1 - y\, p\, {\|\theta\|}) + \frac{1}{2} {\|\theta\|}^2"
MAX_ABS_SCORE = 4.0  # on the x axis of the loss plot
MAX_PROJECTION_COUNT = 60  # support vectors whose projection is drawn
MIN_THETA_NORM = 1e-100  # keeps the margin finite at θ = 0
JITTER_STEP = 0.618  # multiples of the golden ratio, modulo 1, are evenly spread

type MarginSnapshot = Snapshot[MarginSettings, SvmProblem, DualStates]


class BoundaryGeometry:
    """A linear decision boundary, in the data's units. p is the signed distance from it along θ."""

    def __init__(self, snapshot: MarginSnapshot) -> None:
        theta = snapshot.problem.compute_theta(snapshot.state)[0]
        self.theta: Array = theta
        self.theta_norm = max(float(np.linalg.norm(theta[1:])), MIN_THETA_NORM)
        self.margin = 1 / self.theta_norm
        self.normal: Array = theta[1:] / self.theta_norm
        self.p: Array = (theta[0] + snapshot.problem.X @ theta[1:]) / self.theta_norm  # (m,)
        spans = np.array(snapshot.dataset.axis_spans[:2])
        self.plot_extent = float(np.ptp(spans, axis=1).max())  # the length of the longer axis
        plot_centre = spans.mean(axis=1)
        centre_p = theta[0] / self.theta_norm + plot_centre @ self.normal
        self.origin: Array = plot_centre - centre_p * self.normal  # the boundary's point nearest the centre

    def compute_line(self, p: float) -> tuple[Array, Array]:
        """Return x (2,) and y (2,) of the ends of the line at distance `p`. They lie outside the plot."""
        half_line = np.array([-self.normal[1], self.normal[0]]) * 2 * self.plot_extent
        ends = self.origin + p * self.normal + np.array([-half_line, half_line])
        return ends[:, 0], ends[:, 1]


class MarginView(SceneView[MarginSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = self.data_plot = Plot(msg("The widest street"), msg("drag the outlier"))
        self.projection_plot = Plot(msg("Projections onto θ"))
        self.loss_plot = Plot(msg("Cost of one example"))
        self.side_plots = [self.projection_plot, self.loss_plot]

    def draw_snapshot(self, snapshot: MarginSnapshot) -> Caption:
        problem = snapshot.problem
        geometry = BoundaryGeometry(snapshot)
        signed_distances = problem.Y[0] * geometry.p  # positive on the correct side
        functional_margins = signed_distances * geometry.theta_norm  # y θᵀx
        self._draw_margin(snapshot, geometry)
        self.projection_plot.draw(_make_projection_drawing(problem, geometry))
        self.loss_plot.draw(_make_loss_drawing(problem, functional_margins))

        C = snapshot.settings.C
        loss = float(hinge(functional_margins).sum())
        cost = C * loss + geometry.theta_norm**2 / 2
        norm_text = format_number(geometry.theta_norm)
        lines: list[Text] = [
            f"{format_number(C)} × {format_number(loss)} + ½ × {norm_text}² = {format_number(cost)}",
            msg("θ in the data's units: {theta}", theta=geometry.theta.tolist()),
            msg(
                "With y = ±1, an example costs nothing once y p ‖θ‖ ≥ 1. "
                "So a short θ needs long projections p: a wide street."
            ),
            msg("A large C pays for every example, and narrows the street to do so."),
        ]
        readouts = [
            (msg("Length ‖θ‖"), norm_text),
            (msg("Margin 1/‖θ‖"), format_number(geometry.margin)),
            (msg("Misclassified"), format_number((signed_distances <= 0).sum())),
        ]
        return Caption(FORMULA, lines, readouts)

    def _draw_margin(self, snapshot: MarginSnapshot, geometry: BoundaryGeometry) -> None:
        problem = snapshot.problem
        dataset = snapshot.dataset
        support_indices = np.flatnonzero(snapshot.state[0].beta)[:MAX_PROJECTION_COUNT]
        X = problem.X[support_indices]
        projected = X - geometry.p[support_indices, None] * geometry.normal
        band_half_width = min(geometry.margin, 2 * geometry.plot_extent)
        band_x, band_y = np.hstack(
            [geometry.compute_line(-band_half_width), np.fliplr(geometry.compute_line(band_half_width))]
        )
        arrow_head = geometry.origin + geometry.normal * geometry.plot_extent / 4
        outlier_x, outlier_y = _find_outlier(problem)
        marks = [
            Area(band_x, band_y, "model", 0.1),
            Curve(*geometry.compute_line(-geometry.margin), "muted", width=1.3, dashed=True),
            Curve(*geometry.compute_line(geometry.margin), "muted", width=1.3, dashed=True),
            *(Curve(*BoundaryGeometry(pin.snapshot).compute_line(0), pin.colour) for pin in snapshot.pins),
            LineSegments(X[:, 0], X[:, 1], projected[:, 0], projected[:, 1], "good", 2),
            Curve(*geometry.compute_line(0), "ink", width=3),
            make_support_vector_rings(problem, snapshot.state, DEFAULT_PLANE),
            make_examples_layer(dataset),
            Arrow(tuple(geometry.origin), tuple(arrow_head)),
            Label("θ", arrow_head[0], arrow_head[1], "model", (-0.3, 1), bold=True),
            Label(msg("outlier"), outlier_x, outlier_y, "ink", (0.5, 1.9), bold=True),
        ]
        legend = [
            *make_examples_legend(dataset),
            SUPPORT_VECTOR_ENTRY,
            MARGIN_ENTRY,
            LegendEntry("p", "good", "line"),
            *(LegendEntry(pin.label, pin.colour, "line") for pin in snapshot.pins),
        ]
        drawing = make_data_drawing(dataset, marks, self.callbacks.point_editor, aspect_ratio=1)
        self.main_plot.draw(drawing, legend)


def _find_outlier(problem: SvmProblem) -> Array:
    """Return the example (2,) furthest towards the other class, along the line between the means."""
    X = problem.X
    y = problem.Y[0]
    direction: Array = X[y > 0].mean(axis=0) - X[y < 0].mean(axis=0)
    positions: Array = X @ direction
    return np.asarray(X[(y * (positions - positions.mean())).argmin()])


def _make_projection_drawing(problem: SvmProblem, geometry: BoundaryGeometry) -> Drawing:
    """Plot each example's p, in one jittered row per class."""
    margin = geometry.margin
    marks: list[Mark] = [
        Box((-margin, margin), (-np.inf, np.inf), "model", 0.1),
        Rule(x=0, colour="ink", dashed=False, width=2),
        Rule(x=-margin),
        Rule(x=margin, label="1/‖θ‖"),
    ]
    jitter: Array = np.arange(len(geometry.p)) * JITTER_STEP % 1 * 0.6 - 0.3
    for sign, label in zip((-1, 1), problem.labels.tolist(), strict=True):
        mask = problem.Y[0] == sign
        y = sign / 2 + jitter[mask]
        marks.append(Points(geometry.p[mask], y, label, shape=get_marker_shape(label), size=8, name="p"))
    x_axis = Axis("p", (-geometry.plot_extent / 2, geometry.plot_extent / 2))
    return Drawing(marks, x_axis, Axis("y", (-1, 1.15), ticks={-0.5: "−1", 0.5: "+1"}))


def _make_loss_drawing(problem: SvmProblem, functional_margins: Array) -> Drawing:
    """Plot both losses against y θᵀx, with the examples' `functional_margins` (m,) on the hinge."""
    z = np.linspace(MAX_ABS_SCORE, -MAX_ABS_SCORE, 41)
    negative_class, positive_class = problem.labels.tolist()
    example_marks = make_points_on_curve(
        functional_margins,
        problem.Y[0] > 0,
        lambda scores, _: hinge(scores),
        (negative_class, positive_class),
        MAX_ABS_SCORE,
    )
    marks = [
        Curve(z, compute_example_cost(z, 1), "ghost", width=2, name=msg("logistic")),
        Curve(z, hinge(z), width=3, name=msg("hinge")),
        Label(msg("hinge"), -1.6, 2.9, "model", (0, 1), bold=True),
        Label(msg("logistic"), -2.4, 1.2, "ghost", (0.5, 0), bold=True),
        *example_marks,
    ]
    x_axis = Axis("y θᵀx", (-MAX_ABS_SCORE - 0.3, MAX_ABS_SCORE + 0.3))
    return Drawing(marks, x_axis, Axis(msg("Cost"), (-0.5, 5.2)))
