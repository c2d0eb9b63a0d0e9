"""A logic gate's plots: its diagram, its truth table, and each unit's decision boundary."""

from dataclasses import replace

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import Grid
from mlgui.base.messages import Text, format_number, format_subscript, msg
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Box, Label, LineSegments, Mark
from mlgui.plots.plot import Plot
from mlgui.plots.raster_marks import HeatMap
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.network.diagram import lay_out_small_network, make_diagram_drawing, make_sign_legend
from mlgui.topics.network.diagram_marks import POSITIVE_COLOUR, TextCircle
from mlgui.topics.network.gates import (
    ITERATIONS_PER_STEP,
    OUTPUT_TOLERANCE,
    GatesSettings,
    GatesState,
    LogicGate,
)
from mlgui.views.dataset_scatter import get_marker_shape, make_grouped_points
from mlgui.views.decision_boundaries import make_contour_curve
from mlgui.views.scene_view import Caption, SceneView

type GatesSnapshot = Snapshot[GatesSettings, None, GatesState]

FORMULA = r"h_\Theta(x) = g(\Theta_0 + \Theta_1 x_1 + \Theta_2 x_2),\quad g(z) = \frac{1}{1 + e^{-z}}"
INPUT_RANGE = (-0.4, 1.4)
GRID_SIZE = 80
INPUT_GRID = Grid.from_ranges(INPUT_RANGE, INPUT_RANGE, GRID_SIZE)
GATE_NAMES = {  # by the outputs, in the order of the truth table's rows
    (0, 0, 0, 1): "AND",
    (0, 1, 1, 1): "OR",
    (1, 0, 0, 0): "NOR",
    (1, 1, 1, 0): "NAND",
    (1, 0, 0, 1): "XNOR",
    (0, 1, 1, 0): "XOR",
    (1, 0): "NOT",
}


class GatesView(SceneView[GatesSnapshot]):
    left_width_percent = 56
    top_height_percent = 60
    draws_pins = False

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Network"), msg("drag a weight up or down"))
        self.table_plot = Plot(msg("Truth table"), msg("click a row"))
        self.plane_plot = Plot(msg("The plane of inputs"))
        self.side_plots = [self.plane_plot]
        self.lower_plots = [self.table_plot]

    def draw_snapshot(self, snapshot: GatesSnapshot) -> Caption:
        gate = snapshot.settings.gate
        theta = snapshot.state.theta
        row = _get_selected_row(snapshot)
        *layers, z = gate.network.propagate_forward(theta, gate.objective.X)
        layers.append(gate.network.compute_hypothesis(z))
        self._draw_diagram(gate, theta, layers, row)
        self._draw_table(gate, theta, layers, row)
        self._draw_plane(gate, theta)

        weighted_sum = _format_weighted_sum(
            gate.network.get_weight_matrices(theta)[-1][:, 0], layers[-2][row]
        )
        lines: list[Text] = [
            f"h = g({weighted_sum}) = g({format_number(z[row, 0])}) = {layers[-1][row, 0]:.2f}"
        ]
        is_learning = snapshot.settings.is_learning
        if is_learning:
            iterations = snapshot.state.step * ITERATIONS_PER_STEP
            lines.append(msg("After {steps} steps of gradient descent.", steps=iterations))
        elif gate.hidden_sizes:
            lines.append(msg("One unit draws one line. XNOR needs two, and a third unit to combine them."))
        readouts = [
            (msg("Rows right"), f"{gate.find_correct_rows(theta).sum()} / {len(gate.inputs)}"),
            (msg("Cost J"), format_number(gate.objective.compute_cost(theta))),
        ]
        return Caption(FORMULA, lines, readouts, msg("Learn") if is_learning else msg("Next row"))

    def _draw_diagram(self, gate: LogicGate, theta: Array, layers: list[Array], row: int) -> None:
        """`layers` has each layer's activations, (truth table rows, units)."""
        layout = lay_out_small_network(gate.network, theta, full_scale=25, left=0.1, right=0.88)
        edges = replace(
            layout.edges,
            decimals=0,
            on_edit=lambda new_theta: self.callbacks.drag_start({"weights": new_theta.tolist()}),
        )
        marks: list[Mark] = [edges, *edges.make_value_labels(theta, 0.3, 15), *layout.bias_units]
        for layer, (positions, a) in enumerate(zip(layout.unit_positions, layers, strict=True)):
            for unit, (x, y) in enumerate(positions):
                circle = TextCircle(
                    (x, y),
                    _format_activation(a[row, unit]),
                    radius=23,
                    fill_colour=POSITIVE_COLOUR,
                    fill_opacity=0.6 * a[row, unit],
                    font_size=16,
                )
                marks.append(circle)
                if layer == 0:
                    marks.append(
                        Label(f"x{format_subscript(unit + 1)}", 0, y, bold=True, inline=True, size=16)
                    )
                elif name := _identify_gate(a[:, unit]):
                    marks.append(Label(name, x, y, "accent", (0.5, -1.25), bold=True, inline=True, size=15))
        self.main_plot.draw(make_diagram_drawing(marks), make_sign_legend())

    def _draw_table(self, gate: LogicGate, theta: Array, layers: list[Array], selected_row: int) -> None:
        """Column j is at x = j. The header is at y = 0, and row i at y = −(i + 1)."""
        headers: list[Text] = [
            *(f"x{format_subscript(j + 1)}" for j in range(layers[0].shape[1])),
            *(f"a{format_subscript(j + 1)}" for size in gate.hidden_sizes for j in range(size)),
            "h(x)",
            msg("wanted"),
        ]
        output_column = len(headers) - 2
        left = -0.5
        right = len(headers) + 0.3
        marks: list[Mark] = [
            Box((left, right), (-selected_row - 1.5, -selected_row - 0.5), "tint"),
            LineSegments(left, -0.5, right, -0.5, "faint"),
        ]
        for column, header in enumerate(headers):
            marks.append(Label(header, column, 0, "muted", bold=True, inline=True, size=14))
        for (row, column), value in np.ndenumerate(np.hstack([*layers, gate.objective.Y])):
            text = _format_activation(value)
            marks.append(Label(text, column, -row - 1, bold=column == output_column, inline=True, size=17))
        for row, is_correct in enumerate(gate.find_correct_rows(theta)):
            text = "✓" if is_correct else "✗"
            colour = "good" if is_correct else "bad"
            marks.append(Label(text, right - 0.5, -row - 1, colour, bold=True, inline=True, size=19))

        def select_row(pointer: Pointer) -> None:
            row_number = min(max(round(-pointer.point[1]), 1), len(gate.inputs))
            self.callbacks.change_settings({"row": row_number})

        x_axis = Axis("", (left, right))
        y_axis = Axis("", (-4.5, 0.5))
        self.table_plot.draw(Drawing(marks, x_axis, y_axis, hide_axes=True, on_press=select_row))

    def _draw_plane(self, gate: LogicGate, theta: Array) -> None:
        X = gate.objective.X
        input_count = X.shape[1]
        grid_layers = gate.network.propagate_forward(theta, INPUT_GRID.points[:, :input_count])
        z = grid_layers[-1].reshape(GRID_SIZE, GRID_SIZE)
        marks: list[Mark] = [
            HeatMap(INPUT_GRID, 0.32 * np.tanh(np.abs(z) / 2), (0, 1), z > 0),
            make_contour_curve(INPUT_GRID.compute_contours(z, 0)),
        ]
        legend = [LegendEntry("y = 0", 0), LegendEntry("y = 1", 1, get_marker_shape(1))]
        for a in grid_layers[1:-1]:
            legend.append(LegendEntry("a = 0.5", "model", "dashes"))
            for unit_values in a.T:
                boundary = INPUT_GRID.compute_contours(unit_values.reshape(GRID_SIZE, GRID_SIZE), 0.5)
                marks.append(make_contour_curve(boundary, "model", width=1.5, dashed=True))

        ticks: dict[float, Text] = {0: "0", 1: "1"}
        if input_count > 1:
            x2 = X[:, 1]
            y_axis = Axis("x₂", INPUT_RANGE, ticks=ticks)
        else:
            x2 = np.full(len(X), 0.5)
            y_axis = Axis("", INPUT_RANGE, ticks={})
        marks += make_grouped_points(X[:, 0], x2, np.array(gate.targets), size=22)
        self.plane_plot.draw(Drawing(marks, Axis("x₁", INPUT_RANGE, ticks=ticks), y_axis), legend)


def _get_selected_row(snapshot: GatesSnapshot) -> int:
    """Return the index of the clicked row. By default it follows the step, or is the last when learning."""
    settings = snapshot.settings
    last_row = len(settings.gate.inputs) - 1
    if settings.row_number:
        return min(settings.row_number - 1, last_row)
    return last_row if settings.is_learning else snapshot.state.step


def _identify_gate(a: Array) -> str | None:
    """Return the name of the gate that a unit computes, from its activations `a` on the truth table."""
    bits = a.round()
    is_binary = (np.abs(a - bits) < OUTPUT_TOLERANCE).all()
    return GATE_NAMES.get(tuple(bits.tolist())) if is_binary else None


def _format_activation(value: float) -> str:
    return format_number(round(value, 2))


def _format_weighted_sum(weights: Array, a: Array) -> str:
    """Return text such as "−30 + 20 × 1 + 20 × 0". `weights` has the bias first."""
    terms = (
        f"{'−' if weight < 0 else '+'} {format_number(abs(weight))} × {_format_activation(value)}"
        for weight, value in zip(weights[1:], a, strict=True)
    )
    return " ".join([format_number(weights[0]), *terms])
