"""Gradient descent: the hypothesis on the data, the path on the cost surface, and J against the iteration."""

from collections.abc import Iterator

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, format_subscript, msg
from mlgui.models.least_squares import LeastSquaresProblem
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Box, Handle, Label, LineSegments, Mark, Points, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.history import MetricTable
from mlgui.topics.descent.fit import X_METRIC, Y_METRIC
from mlgui.topics.descent.hypothesis_drawings import (
    LineFitSnapshot,
    format_hypothesis,
    make_hypothesis_curve,
    make_line_drawing,
    make_prediction_drawing,
)
from mlgui.topics.descent.settings import DescentSettings
from mlgui.topics.descent.surface_plot import ParameterPath, draw_cost_surface
from mlgui.views.formatting import truncate_values
from mlgui.views.history_curve import COMPARISON_COLOURS, make_history_drawing
from mlgui.views.scene_view import Caption, SceneView

UPDATE_FORMULA = (  # %s is the subscript of x
    r"\theta_j \coloneqq \theta_j - \alpha \frac{1}{m} \sum_{i=1}^{m} "
    r"(h_\theta(x^{(i)}) - y^{(i)})\, x_%s^{(i)}"
)
NORMAL_EQUATION_FORMULA = r"\theta = (X^T X)^{-1} X^T y"
PREVIOUS_HYPOTHESIS_COUNT = 8
MAX_RANGE_BAR_COUNT = 8
RECOMMENDED_MAGNITUDES = (1 / 3, 3)  # the course's limits on a feature's largest |x|

type DescentSnapshot = LineFitSnapshot[DescentSettings]


class DescentView(SceneView[DescentSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = self.data_plot = Plot(msg("Data and hypothesis"))
        self.surface_plot = Plot(msg("Cost surface"))
        self.cost_plot = Plot(msg("Cost against iteration"))
        self.side_plots = [self.surface_plot]
        self.lower_plots = [self.cost_plot]
        self.add_switch(self.surface_plot, DescentSettings.surface)
        self.add_switch(self.cost_plot, DescentSettings.cost_panel)

    def draw_snapshot(self, snapshot: DescentSnapshot) -> Caption:
        self._draw_data(snapshot)
        self._draw_surface(snapshot)
        self._draw_cost_panel(snapshot)
        return _make_caption(snapshot)

    def _draw_data(self, snapshot: DescentSnapshot) -> None:
        problem = snapshot.problem
        settings = snapshot.settings
        if not snapshot.dataset.is_editable:
            drawing, hint = make_prediction_drawing(problem, snapshot.state.theta, settings.show_residuals)
            self.main_plot.draw(drawing, hint=hint)
            return
        x = np.array(snapshot.dataset.axis_spans[0])
        previous_thetas = _get_path(snapshot.metrics, snapshot.step)[-PREVIOUS_HYPOTHESIS_COUNT - 1 : -1]
        intercepts, slopes = problem.scaler.to_data_units(previous_thetas).T
        previous_lines = LineSegments(
            x[0], intercepts + slopes * x[0], x[1], intercepts + slopes * x[1], opacity=0.3
        )
        foreground: list[Mark] = [
            make_hypothesis_curve(problem, problem.optimum, x, "muted", width=1.5, dashed=True)
        ]
        if settings.example is not None and len(settings.example) == 1:
            h = _predict_example(snapshot)
            foreground += [
                Points(settings.example, [h], "good", shape="d", size=14),
                Label(format_number(h, 5), settings.example[0], h, "good", anchor=(1, 1.4), bold=True),
            ]
        foreground += _make_out_of_range_labels(snapshot, x)
        drawing = make_line_drawing(snapshot, self.callbacks.point_editor, [previous_lines], foreground)
        self.main_plot.draw(drawing, hint=msg("drag a point"))

    def _draw_surface(self, snapshot: DescentSnapshot) -> None:
        problem = snapshot.problem
        paths = [
            ParameterPath(_get_path(pin.snapshot.metrics), pin.colour, pin.label)
            for pin in snapshot.pins
            if pin.snapshot.problem.scaling == problem.scaling
            and pin.snapshot.problem.feature_indices == problem.feature_indices
        ]
        # At the end of the run, comparison runs that took longer are shown in full.
        last_step = snapshot.step if snapshot.step < snapshot.metrics.last_step else snapshot.max_step
        for (comparison, metrics), colour in zip(snapshot.comparisons, COMPARISON_COLOURS, strict=False):
            paths.append(ParameterPath(_get_path(metrics, last_step), colour, comparison.label, 1.5))
        paths.append(ParameterPath(_get_path(snapshot.metrics, snapshot.step), "model", msg("Descent"), 2.5))

        def drag_initial_theta(u: float, v: float) -> None:
            theta = np.array(snapshot.settings.initial_theta or np.zeros(len(problem.optimum)))
            theta[problem.plotted_parameters] = [float(f"{value:.4g}") for value in (u, v)]
            self.callbacks.drag_settings({"start": theta.tolist()})

        u, v = paths[-1].points[0]
        handle = Handle(u, v, drag_initial_theta, msg("Start"))
        draw_cost_surface(self.surface_plot, snapshot, self.callbacks, paths, handle, msg("drag the start"))

    def _draw_cost_panel(self, snapshot: DescentSnapshot) -> None:
        settings = snapshot.settings
        if settings.cost_panel == "ranges":
            legend = [LegendEntry(msg("should end between ±⅓ and ±3"), "good", "s")]
            self.cost_plot.set_title(msg("Scaled features"))
            self.cost_plot.draw(_make_feature_range_drawing(snapshot.problem), legend)
            return
        name: Text = msg("Normal equation")
        if settings.uses_gradient_descent:
            name = f"α = {format_number(snapshot.final_settings.alpha)}"
        is_log = settings.cost_panel == "log"
        reference = (snapshot.problem.optimal_cost, msg("best possible"))
        self.cost_plot.set_title(msg("Cost against iteration"))
        self.cost_plot.draw(make_history_drawing(snapshot, "cost", name, "J(θ)", is_log, reference))


def _get_path(metrics: MetricTable, last_step: int | None = None) -> Array:
    """Return the two plotted θⱼ from step 0 to `last_step`, or else to the end: (k, 2)."""
    end = None if last_step is None else last_step + 1
    return np.column_stack([metrics.get_series(X_METRIC)[:end], metrics.get_series(Y_METRIC)[:end]])


def _predict_example(snapshot: DescentSnapshot) -> float:
    """Return h for `example`, or for the mean example if it is unset; NaN if its length is not n."""
    means = snapshot.dataset.feature_means
    x = np.array(snapshot.settings.example or means)
    return float(snapshot.problem.predict(snapshot.state.theta, x)) if len(x) == len(means) else np.nan


def _make_out_of_range_labels(snapshot: DescentSnapshot, x: Array) -> list[Mark]:
    """Return a label at the top or bottom edge if h is beyond that edge at both limits `x` of the axis."""
    h = snapshot.problem.predict(snapshot.state.theta, x[:, None])
    bottom, top = snapshot.dataset.axis_spans[1]
    is_above = h.min() > top
    if not (is_above or h.max() < bottom):
        return []
    text = msg("h(x) is off the chart {arrow}", arrow="↑" if is_above else "↓")
    return [Label(text, x.mean(), np.inf if is_above else -np.inf, "model", bold=True)]


def _make_caption(snapshot: DescentSnapshot) -> Caption:
    problem = snapshot.problem
    settings = snapshot.settings
    formula = NORMAL_EQUATION_FORMULA
    if settings.uses_gradient_descent:
        formula = UPDATE_FORMULA % ("0" if settings.bug == "x0" else "j")
    lines = list(_describe_step(snapshot))
    n = len(snapshot.dataset.feature_names)
    if settings.example is not None and len(settings.example) != n:
        lines.insert(0, msg("To predict, give one number per feature: {n} here.", n=n))
    readouts = [
        (msg("Cost J"), format_number(snapshot.state.cost, 4)),
        (msg("Best possible"), format_number(problem.optimal_cost, 4)),
        (msg("Condition number"), format_number(problem.curvature_bounds.condition_number)),
        (msg("Prediction"), format_number(_predict_example(snapshot), 5)),
    ]
    return Caption(formula, lines, readouts)


def _describe_step(snapshot: DescentSnapshot) -> Iterator[Text]:
    """Yield the next update of θ₀ and θ₁ in numbers, then θ in the data's units and scaled."""
    problem = snapshot.problem
    state = snapshot.state
    settings = snapshot.next_settings
    if settings.uses_gradient_descent:
        for j in (0, 1):
            yield _format_update(j, state.theta[j], settings.alpha, state.gradient[j])
    equation = format_hypothesis(problem, state.theta)
    if problem.scaling == "none":
        yield equation
        return
    yield msg("In the data's units: {equation}", equation=equation)
    if len(state.theta) > 2 or not settings.uses_gradient_descent:
        yield msg("Scaled θ: {theta}", theta=truncate_values(state.theta, 6))


def _format_update(j: int, theta: float, alpha: float, derivative: float) -> str:
    """Return θⱼ := θⱼ − α × ∂J/∂θⱼ with the numbers substituted."""
    derivative_text = format_number(derivative, 4)
    if derivative < 0:
        derivative_text = f"({derivative_text})"
    expression = f"{format_number(theta, 4)} − {format_number(alpha)} × {derivative_text}"
    return f"θ{format_subscript(j)} := {expression} = {format_number(theta - alpha * derivative, 4)}"


def _make_feature_range_drawing(problem: LeastSquaresProblem) -> Drawing:
    """Return bars of the scaled features' largest |x|. Of many, those furthest from 1 are shown."""
    dataset = problem.dataset
    magnitudes = np.abs(problem.feature_ranges).max(axis=0).clip(1e-12)
    indices = np.sort(np.argsort(-np.abs(np.log(magnitudes)))[:MAX_RANGE_BAR_COUNT])
    left = min(0.03, magnitudes.min() / 3)
    right = 10 * max(30, magnitudes.max() * 3)  # with space for the labels
    min_magnitude, max_magnitude = RECOMMENDED_MAGNITUDES
    marks: list[Mark] = [
        Box(RECOMMENDED_MAGNITUDES, (-np.inf, np.inf), "good", 0.18),
        Rule(x=min_magnitude),
        Rule(x=max_magnitude),
    ]
    ticks: dict[float, Text] = {}
    for row, j in enumerate(indices.tolist()):
        low, high = problem.feature_ranges[:, j].tolist()
        text = msg("{low} to {high}", low=low, high=high)
        colour = "accent" if min_magnitude <= magnitudes[j] <= max_magnitude else "model"
        marks.append(Box((left, magnitudes[j]), (-row - 0.28, -row + 0.28), colour, 0.75, tooltip_text=text))
        marks.append(Label(text, magnitudes[j], -row, anchor=(-0.05, 0.5)))
        ticks[-row] = dataset.format_name(dataset.feature_names[problem.feature_indices[j]])
    x_axis = Axis(msg("Largest |x| after scaling"), (left, right), log=True)
    return Drawing(marks, x_axis, Axis("", (0.3 - max(len(indices), 2), 0.7), ticks=ticks))
