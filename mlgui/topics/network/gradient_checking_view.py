"""Gradient checking's plots: both gradients, the weights where they differ, the effect of ε, and the time."""

import numpy as np

from mlgui.base.messages import Text, format_number, msg
from mlgui.base.timing import format_duration
from mlgui.data.dataset import compute_padded_span
from mlgui.plots.bars import Bar, make_bar_chart
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Box, Curve, LineSegments, Mark, Points, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import DragHandler, Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.network.diagram import lay_out_column, make_diagram_drawing
from mlgui.topics.network.diagram_marks import TextCircle, WeightEdges
from mlgui.topics.network.gradient_checking import (
    DEFAULT_EPSILON,
    EPSILON_GRID,
    GradientCheckSettings,
    GradientCheckState,
)
from mlgui.topics.network.notation import format_layer_superscript, format_weight_name, get_weight_indices
from mlgui.topics.network.playground import MAX_DRAWN_UNIT_COUNT
from mlgui.topics.network.problem import NetworkProblem
from mlgui.views.scene_view import Caption, SceneView

type GradientCheckSnapshot = Snapshot[GradientCheckSettings, NetworkProblem, GradientCheckState]

FORMULA = (
    r"\frac{\partial J}{\partial \theta_j} \approx \frac{J(\theta + \epsilon e_j) - J(\theta - \epsilon "
    r"e_j)}{2\epsilon}"
)
MIN_DIFFERENCE = 1e-13  # the bottom of the logarithmic axis
MS_PER_SECOND = 1000


class GradientCheckView(SceneView[GradientCheckSnapshot]):
    left_width_percent = 58

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Each weight's slope, both ways"))
        self.epsilon_plot = Plot(msg("Difference against ε"))
        self.diagram_plot = Plot(msg("Where they differ"))
        self.time_plot = Plot(msg("Time for one gradient"))
        self.side_plots = [self.epsilon_plot]
        self.lower_plots = [self.diagram_plot, self.time_plot]

    def draw_snapshot(self, snapshot: GradientCheckSnapshot) -> Caption:
        state = snapshot.state
        self._draw_gradients(state)
        self._draw_epsilon_curve(snapshot)
        self._draw_diagram(state)
        self._draw_times(state)
        text = msg(
            "It works out J {count} times, so switch it off before training.",
            count=2 * state.network.parameter_count,
        )
        readout = (msg("Relative difference"), format_number(state.relative_difference, 2))
        return Caption(FORMULA, [text], [readout])

    def _draw_gradients(self, state: GradientCheckState) -> None:
        network = state.network
        analytic = state.analytic
        numerical = state.numerical
        indices = np.arange(network.parameter_count)
        wrong = indices[state.is_wrong]
        correct = indices[~state.is_wrong]
        y_range = compute_padded_span(np.append(analytic, numerical))
        size = 14 if network.parameter_count < 50 else 8

        def describe_weight(index: int) -> str:
            derivatives = (format_number(gradient[index], 8) for gradient in (numerical, analytic))
            return "\n".join([format_weight_name(network, index), *derivatives])

        layers = get_weight_indices(network)
        marks: list[Mark] = [
            *(Box((layer[0, 0] - 0.5, layer[-1, -1] + 0.5), y_range, "grid") for layer in layers[1::2]),
            LineSegments(wrong, numerical[wrong], wrong, analytic[wrong], "bad", width=2),
            Points(indices, numerical, "ink", size=size, fill="ring", describe=describe_weight),
            Points(correct, analytic[correct], "good", size=size // 2 + 1),
            Points(wrong, analytic[wrong], "bad", size=size * 2 // 3, shape="s"),
        ]
        legend = [
            LegendEntry(msg("numerical"), "ink", fill="ring"),
            LegendEntry(msg("back-propagated"), "good"),
        ]
        if len(wrong):
            legend.append(LegendEntry(msg("back-propagated, wrong"), "bad", "s"))
        ticks: dict[float, Text] = {
            float(layer.mean()): f"Θ{format_layer_superscript(number)}"
            for number, layer in enumerate(layers, 1)
        }
        x_axis = Axis(msg("Weights, unrolled"), (-1, network.parameter_count), ticks=ticks)
        self.main_plot.draw(Drawing(marks, x_axis, Axis("∂J/∂θ", y_range)), legend)

    def _draw_epsilon_curve(self, snapshot: GradientCheckSnapshot) -> None:
        state = snapshot.state
        marks: list[Mark] = [Rule(x=DEFAULT_EPSILON, label="10⁻⁴")]
        for pin in snapshot.pins:
            differences = pin.snapshot.state.relative_differences.clip(MIN_DIFFERENCE)
            marks.append(Curve(EPSILON_GRID, differences, pin.colour, name=pin.label, label=pin.label))
        marks += [
            Curve(
                EPSILON_GRID, state.relative_differences.clip(MIN_DIFFERENCE), name=msg("Relative difference")
            ),
            Points(snapshot.settings.epsilon, max(state.relative_difference, MIN_DIFFERENCE), size=13),
        ]
        x_axis = Axis("ε", (EPSILON_GRID[0] / 2, 2 * EPSILON_GRID[-1]), log=True)
        y_axis = Axis(msg("Relative difference"), (MIN_DIFFERENCE, 3), log=True)
        drawing = Drawing(marks, x_axis, y_axis, on_press=self._start_epsilon_drag)
        self.epsilon_plot.draw(drawing, hint=msg("rounding ← → curvature"))

    def _start_epsilon_drag(self, pointer: Pointer) -> DragHandler:
        self._drag_epsilon(pointer)
        return self._drag_epsilon

    def _drag_epsilon(self, pointer: Pointer) -> None:
        """Set ε to the pointer's x, rounded to one significant digit."""
        epsilon = np.clip(pointer.point[0], EPSILON_GRID[0], EPSILON_GRID[-1])
        self.callbacks.drag_settings({"epsilon": float(f"{epsilon:.1g}")})

    def _draw_diagram(self, state: GradientCheckState) -> None:
        network = state.network
        layer_xs = np.linspace(0.07, 0.93, len(network.layer_sizes))
        columns = [
            lay_out_column(x, min(size, MAX_DRAWN_UNIT_COUNT), max_spacing=0.25, top=0.86)
            for x, size in zip(layer_xs, network.layer_sizes, strict=True)
        ]
        bias_positions = [np.array([x + 0.1, 0.93]) for x in layer_xs[:-1]]
        edges = WeightEdges.from_positions(network, state.theta, columns, bias_positions, full_scale=1.5)
        marks = [
            edges.select_weights(~state.is_wrong, "faint"),
            edges.select_weights(state.is_wrong, "bad"),
            *(TextCircle(position, "", radius=7) for column in columns for position in column),
            *(
                TextCircle(position, "+1", radius=10, border_colour="faint", font_size=10)
                for position in bias_positions
            ),
        ]
        self.diagram_plot.draw(make_diagram_drawing(marks))

    def _draw_times(self, state: GradientCheckState) -> None:
        times = ((msg("Back-prop"), state.analytic_seconds), (msg("Numerical"), state.numerical_seconds))
        bars = [
            Bar(name, MS_PER_SECOND * seconds, value_text=format_duration(seconds)) for name, seconds in times
        ]
        max_ms = MS_PER_SECOND * max(state.analytic_seconds, state.numerical_seconds)
        x_axis = Axis(msg("Time, ms"), (0, 1.7 * max_ms), sticky=True)  # with room for the longer bar's text
        self.time_plot.draw(make_bar_chart(bars, x_axis))
