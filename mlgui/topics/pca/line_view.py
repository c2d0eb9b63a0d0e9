"""A draggable line with its projection errors, beside the vertical errors of linear regression."""

from functools import partial

import numpy as np

from mlgui.base.arrays import Array, Span
from mlgui.base.grid import scale_span
from mlgui.base.messages import format_number, msg
from mlgui.data.dataset import compute_padded_span
from mlgui.engine.pca import split_variance
from mlgui.plots.marks import Curve, Handle, Label, LineSegments, Mark, Points, Rule
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.pca.line import PCALineSettings
from mlgui.topics.pca.map_view import MAP_HINT, MAP_TITLES, PCAMapView
from mlgui.topics.pca.problem import PCAProblem
from mlgui.views.dataset_scatter import get_marker_size, make_data_axis, make_examples_layer
from mlgui.views.decision_boundaries import make_contour_curve
from mlgui.views.formatting import format_percent
from mlgui.views.scene_view import Caption

PROJECTION_ERROR_FORMULA = r"\min_u\ \frac{1}{m} \sum_{i=1}^{m} {\|x^{(i)} - (u^T x^{(i)})\, u\|}^2"
LINE_TITLES = (
    msg("Projection onto a line"),
    msg("Regression is not PCA"),
    msg("Error and variance trade off"),
)
MAX_ERROR_SEGMENT_COUNT = 300
LINE_HALF_LENGTH = 20  # in multiples of max |X|, so that its ends lie outside the plot
MAX_EQUAL_SCALE_RATIO = 30  # between the two axes' scaled ranges; above it, equal scales flatten the data

type PCALineSnapshot = Snapshot[PCALineSettings, PCAProblem, int, float]


class PCALineView(PCAMapView[PCALineSettings]):
    """Data that does not have exactly two features is shown as a map instead."""

    def create_plots(self) -> None:
        super().create_plots()
        self.data_plot = self.main_plot

    def draw_snapshot(self, snapshot: PCALineSnapshot) -> Caption:
        draws_line = snapshot.dataset.is_editable
        for plot, title in zip(self.plots, LINE_TITLES if draws_line else MAP_TITLES, strict=True):
            plot.set_title(title)
        self.main_plot.hint.set_text(msg("drag the handle round") if draws_line else MAP_HINT)
        if not draws_line:
            return super().draw_snapshot(snapshot)
        problem = snapshot.problem
        angle = _get_line_angle(snapshot)
        u = _make_unit_vector(angle)
        variance, error = split_variance(problem.X, u)
        self.main_plot.draw(self._make_projection_drawing(snapshot, u))
        self.lower_plots[0].draw(_make_trade_off_drawing(problem, angle, variance, error))
        self.side_plots[0].draw(_make_regression_drawing(problem))
        return _make_caption(snapshot, variance, error)

    def _make_projection_drawing(self, snapshot: PCALineSnapshot, u: Array) -> Drawing:
        """Return the examples, the line along the unit vector `u`, and the handles that rotate it."""
        problem = snapshot.problem
        scaler = problem.scaler
        spans = _get_axis_spans(problem)
        marks = _make_projection_marks(snapshot, u)

        max_radius = np.abs(scaler.scale_features(np.transpose(spans))).max(axis=0).min()
        handle_offsets = [0.8, -0.8] if problem.is_centred else [0.6]  # in multiples of `max_radius`
        for x, y in scaler.unscale_features(np.outer(handle_offsets, u) * max_radius):
            marks.append(Handle(x, y, partial(self._rotate_line, problem), msg("Turn the line")))
        origin_name = msg("mean") if problem.is_centred else "0"
        marks.append(Points(scaler.shift[0], scaler.shift[1], "ink", shape="+", size=16, name=origin_name))

        scaled_ranges = np.ptp(spans, axis=1) / scaler.scale
        has_equal_scales = scaled_ranges.max() < MAX_EQUAL_SCALE_RATIO * scaled_ranges.min()
        return Drawing(
            marks,
            Axis(snapshot.dataset.get_axis_label(0), spans[0]),
            Axis(snapshot.dataset.get_axis_label(1), spans[1]),
            aspect_ratio=scaler.scale[1] / scaler.scale[0] if has_equal_scales else 0,
            on_press=self.callbacks.point_editor.handle_press,
            get_brush_radius=self.callbacks.point_editor.get_brush_radius,
        )

    def _rotate_line(self, problem: PCAProblem, x: float, y: float) -> None:
        """Set the angle so that the line passes through (x, y), in the data's units."""
        angle = _compute_angle(problem.scaler.scale_features(np.array([x, y])))
        self.callbacks.drag_settings({"angle": round(angle, 1), "snap": False})


def _make_unit_vector(degrees: Array | float) -> Array:
    """Return (cos, sin) of `degrees`, along a new first axis."""
    radians = np.radians(degrees)
    return np.array([np.cos(radians), np.sin(radians)])


def _compute_angle(vector: Array) -> float:
    """Return the angle of the line along `vector` (2,), from 0 to 180 degrees."""
    radians: float = np.arctan2(vector[1], vector[0])
    return float(np.degrees(radians) % 180)


def _get_line_angle(snapshot: PCALineSnapshot) -> float:
    """Return the angle in degrees. Snapping rotates the line to u₁ by the smaller of the two rotations."""
    manual_angle = snapshot.settings.angle
    rotation = (_compute_angle(snapshot.problem.components.U[0]) - manual_angle + 90) % 180 - 90
    return (manual_angle + snapshot.interpolate_setting(PCALineSettings.is_snapped) * rotation) % 180


def _compute_line_endpoints(problem: PCAProblem, u: Array) -> Array:
    """Return two distant points (2, 2), in the data's units, on the line along the scaled direction `u`."""
    offsets = np.outer([-LINE_HALF_LENGTH, LINE_HALF_LENGTH], u)
    return problem.scaler.unscale_features(offsets * np.abs(problem.X).max())


def _get_axis_spans(problem: PCAProblem) -> list[Span]:
    """Return the ranges of the two features. Without centring they include 0, the line's pivot."""
    spans = problem.dataset.axis_spans[:2]
    if problem.is_centred:
        return list(spans)
    return [compute_padded_span(np.array([*span, 0])) for span in spans]


def _sample_rows(m: int) -> slice:
    """Return at most `MAX_ERROR_SEGMENT_COUNT` of `m` rows, evenly spaced."""
    return slice(None, None, 1 + m // MAX_ERROR_SEGMENT_COUNT)


def _make_projection_marks(snapshot: PCALineSnapshot, u: Array) -> list[Mark]:
    """Return the error segments, the pinned lines, the line along `u`, and the examples."""
    problem = snapshot.problem
    X = snapshot.dataset.X
    X_approx = problem.scaler.unscale_features(np.outer(problem.X @ u, u))
    rows = _sample_rows(len(X))
    marks: list[Mark] = [
        LineSegments(X[rows, 0], X[rows, 1], X_approx[rows, 0], X_approx[rows, 1], opacity=0.45)
    ]
    for pin in snapshot.pins:
        pinned_u = _make_unit_vector(_get_line_angle(pin.snapshot))
        marks.append(make_contour_curve(_compute_line_endpoints(pin.snapshot.problem, pinned_u), pin.colour))
    marks.append(make_contour_curve(_compute_line_endpoints(problem, u), "model", width=3))
    projection_progress = snapshot.interpolate_setting(PCALineSettings.is_projected)
    if not projection_progress:
        return [*marks, make_examples_layer(snapshot.dataset)]
    x, y = (X + projection_progress * (X_approx - X)).T
    size = get_marker_size(len(X))
    return [*marks, Points(X[:, 0], X[:, 1], "faint", size=size, fill="ring"), Points(x, y, 0, size=size)]


def _make_trade_off_drawing(problem: PCAProblem, angle: float, variance: float, error: float) -> Drawing:
    """Return the projected variance and the projection error against the angle, with markers at `angle`."""
    components = problem.components
    total_variance = variance + error
    angles = np.linspace(0, 180, 91)
    variances = components.variances @ (components.U @ _make_unit_vector(angles)) ** 2
    errors = total_variance - variances
    best_angle = _compute_angle(components.U[0])
    marks = [
        Rule(x=best_angle, colour="good"),
        Curve(angles, variances, "accent", name=msg("variance")),
        Curve(angles, errors, name=msg("error")),
        Points(angle, variance, "accent", size=12, shape="s"),
        Points(angle, error, size=12),
        Label(msg("variance"), best_angle, variances.max(), "accent", anchor=(0.5, 1.5), bold=True),
        Label(msg("error"), best_angle, errors.min(), "model", anchor=(0.5, 1.6), bold=True),
    ]
    x_axis = Axis(msg("Angle (degrees)"), (-4, 184), ticks={tick: str(tick) for tick in range(0, 181, 45)})
    return Drawing(marks, x_axis, Axis(msg("Mean square"), (0, 1.3 * total_variance)))


def _make_regression_drawing(problem: PCAProblem) -> Drawing:
    """Return the least-squares line of feature 1 on feature 0 with its residuals, and the line along u₁."""
    dataset = problem.dataset
    x_mean, y_mean = dataset.feature_means
    x_centred, y_centred = (dataset.X - dataset.feature_means).T
    slope = x_centred @ y_centred / (x_centred @ x_centred or 1)

    def predict_y(x: Array) -> Array:
        return np.asarray(y_mean + slope * (x - x_mean))

    x, y = dataset.X[_sample_rows(len(dataset.X))].T
    x_limits = np.array(dataset.axis_spans[0])
    marks = [
        LineSegments(x, y, x, predict_y(x), "good", opacity=0.6),
        Points(x, y, 0, size=7),
        make_contour_curve(_compute_line_endpoints(problem, problem.components.U[0]), "model", width=2),
        Curve(x_limits, predict_y(x_limits), "good", width=2),
        Label(msg("regression: vertical errors"), np.inf, -np.inf, "good", bold=True),
        Label(msg("PCA: perpendicular errors"), -np.inf, np.inf, "model", bold=True),
    ]
    y_axis = Axis(dataset.get_axis_label(1), scale_span(dataset.axis_spans[1], 1.15))
    return Drawing(marks, make_data_axis(dataset, 0), y_axis)


def _make_caption(snapshot: PCALineSnapshot, variance: float, error: float) -> Caption:
    total_variance = variance + error
    lines = [
        msg(
            "Error {error} + variance {variance} = {total}, at any angle.",
            error=error,
            variance=variance,
            total=total_variance,
        ),
        msg("So the line with the least error keeps the most variance."),
    ]
    if snapshot.settings.scaling != "none":
        lines.append(msg("Distances are in scaled units."))
    readouts = [
        (msg("Projection error"), format_number(error)),
        (msg("This line keeps"), format_percent(variance / total_variance if variance else None)),
        (msg("Variance retained"), format_percent(snapshot.plot_data)),
    ]
    return Caption(PROJECTION_ERROR_FORMULA, lines, readouts)
