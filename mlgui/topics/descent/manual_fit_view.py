"""A draggable line over the data, its θ on the cost surface, and its J beside reference costs."""

from functools import partial

import numpy as np

from mlgui.base.messages import Text, format_number, msg
from mlgui.plots.bars import Bar, make_bar_chart
from mlgui.plots.marks import Handle, Mark
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.topics.descent.hypothesis_drawings import (
    LineFitSnapshot,
    format_hypothesis,
    make_hypothesis_curve,
    make_line_drawing,
)
from mlgui.topics.descent.manual_fit import ManualFitSettings
from mlgui.topics.descent.surface_plot import ParameterPath, draw_cost_surface
from mlgui.views.scene_view import Caption, SceneView

COST_FORMULA = r"J(\theta_0, \theta_1) = \frac{1}{2m} \sum_{i=1}^{m} (h_\theta(x^{(i)}) - y^{(i)})^2"
HANDLE_POSITIONS = np.array([0.12, 0.88])  # as fractions of the x axis

type ManualFitSnapshot = LineFitSnapshot[ManualFitSettings]


class ManualFitView(SceneView[ManualFitSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = self.data_plot = Plot(msg("Your line"), msg("drag either handle"))
        self.surface_plot = Plot(msg("Cost surface"))
        self.cost_plot = Plot(msg("Your cost"))
        self.side_plots = [self.surface_plot]
        self.lower_plots = [self.cost_plot]
        self.add_switch(self.surface_plot, ManualFitSettings.surface)

    def draw_snapshot(self, snapshot: ManualFitSnapshot) -> Caption:
        self._draw_line(snapshot)
        self._draw_surface(snapshot)
        self.cost_plot.draw(_make_cost_chart(snapshot))
        return _make_caption(snapshot)

    def _drag_theta(self, theta: list[float]) -> None:
        """Set `theta`, which is in the data's units, to six significant figures."""
        self.callbacks.drag_settings({"theta": [float(f"{value:.6g}") for value in theta]})

    def _draw_line(self, snapshot: ManualFitSnapshot) -> None:
        problem = snapshot.problem
        (left, right), y_span = snapshot.dataset.axis_spans[:2]
        x = left + HANDLE_POSITIONS * (right - left)
        y = problem.predict(snapshot.state.theta, x[:, None])

        def drag_handle(index: int, _: float, new_y: float) -> None:
            """Rotate the line about the other handle."""
            other_index = 1 - index
            slope = (new_y - y[other_index]) / (x[index] - x[other_index])
            self._drag_theta([new_y - slope * x[index], slope])

        foreground: list[Mark] = []
        if snapshot.settings.show_optimum:
            limits = np.array([left, right])
            foreground.append(
                make_hypothesis_curve(problem, problem.optimum, limits, "ink", width=1.5, dashed=True)
            )
        visible_y = y.clip(*y_span)
        foreground += [Handle(x[i], visible_y[i], partial(drag_handle, i), "h(x)") for i in (0, 1)]
        self.main_plot.draw(make_line_drawing(snapshot, self.callbacks.point_editor, [], foreground))

    def _draw_surface(self, snapshot: ManualFitSnapshot) -> None:
        scaler = snapshot.problem.scaler
        theta = snapshot.state.theta

        def drag_scaled_theta(u: float, v: float) -> None:
            self._drag_theta(scaler.to_data_units(np.array([u, v])).tolist())

        paths = []
        for pin in snapshot.pins:  # a pinned run may have another scaling
            unscaled_theta = pin.snapshot.problem.scaler.to_data_units(pin.snapshot.state.theta)
            paths.append(ParameterPath(scaler.from_data_units(unscaled_theta)[None], pin.colour, pin.label))
        paths.append(ParameterPath(theta[None], "model", msg("Your line")))
        handle = Handle(theta[0], theta[1], drag_scaled_theta, "θ")
        show_optimum = snapshot.settings.show_optimum
        draw_cost_surface(
            self.surface_plot, snapshot, self.callbacks, paths, handle, msg("drag θ"), show_optimum
        )


def _make_cost_chart(snapshot: ManualFitSnapshot) -> Drawing:
    baseline_cost = float(snapshot.dataset.y_train.var() / 2)  # of always predicting the mean
    bars = [
        Bar(msg("Your line"), snapshot.state.cost, "model"),
        *(Bar(msg("pinned"), pin.snapshot.state.cost, pin.colour) for pin in snapshot.pins),
        Bar(msg("A flat line"), baseline_cost, "faint"),
        Bar(msg("Best possible"), snapshot.problem.optimal_cost, "good"),
    ]
    return make_bar_chart(bars, Axis("J(θ)", (0, 3 * baseline_cost)))


def _make_caption(snapshot: ManualFitSnapshot) -> Caption:
    problem = snapshot.problem
    state = snapshot.state
    m = problem.objective.m
    lines: list[Text] = [
        format_hypothesis(problem, state.theta),
        f"J = {format_number(2 * m * state.cost, 4)} / (2 × {m}) = {format_number(state.cost, 4)}",
        msg("Scaled θ: {theta}", theta=state.theta.tolist()),
    ]
    if state.cost <= problem.optimal_cost + problem.max_excess_cost:
        lines.append(msg("That is within 1% of the best possible line."))
    else:
        lines.append(msg("Each ring on the cost surface joins the lines that have the same J."))
    readouts = [
        (msg("Cost J"), format_number(state.cost, 4)),
        (msg("Best possible"), format_number(problem.optimal_cost, 4)),
    ]
    return Caption(COST_FORMULA, lines, readouts)
