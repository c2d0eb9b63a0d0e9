"""Back-propagation's plots: every z, a and δ on the diagram, g′(z), and the unrolled matrices."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import format_number, format_subscript, msg
from mlgui.engine.neural_network import ACTIVATIONS
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Box, Curve, Label, LineSegments, Mark, Points
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.network.backprop import BackpropPhase, BackpropSettings, BackpropState
from mlgui.topics.network.backprop_caption import format_compact_number, make_backprop_caption
from mlgui.topics.network.diagram import lay_out_small_network, make_diagram_drawing
from mlgui.topics.network.diagram_marks import TextCircle
from mlgui.topics.network.notation import format_layer_superscript, format_weight_name, get_weight_indices
from mlgui.views.scene_view import Caption, SceneView

type BackpropSnapshot = Snapshot[BackpropSettings, None, BackpropState]

FORWARD_COLOUR = "good"
BACKWARD_COLOUR = "bad"
LAYER_COLOURS = (4, 3, 6)
Z_RANGE = (-5, 5)
Z_GRID: Array = np.linspace(*Z_RANGE, 101)
TANGENT_HALF_WIDTH = 1.3  # in units of z
MAX_LABELLED_LAYER_SIZE = 2  # between larger layers, the labels on the edges would overlap
MAX_LABELLED_VECTOR_LENGTH = 16
MATRIX_NAME_WIDTH = 0.9  # cells


class BackpropView(SceneView[BackpropSnapshot]):
    left_width_percent = 71
    top_height_percent = 66
    draws_pins = False

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Network"), msg("drag a weight up or down"))
        self.activation_plot = Plot(msg("g(z) and its slope"))
        self.matrix_plot = Plot(msg("Matrices, unrolled"))
        self.side_plots = [self.activation_plot]
        self.lower_plots = [self.matrix_plot]

    def draw_snapshot(self, snapshot: BackpropSnapshot) -> Caption:
        state = snapshot.state
        self._draw_diagram(state)
        self._draw_activation(state)
        self.matrix_plot.draw(_make_matrix_drawing(state), hint=msg("column by column"))
        return make_backprop_caption(state, int(snapshot.settings.is_positive))

    def _draw_diagram(self, state: BackpropState) -> None:
        layout = lay_out_small_network(state.network, state.theta, full_scale=2.5, left=0.09, right=0.91)
        edges = replace(
            layout.edges, on_edit=lambda theta: self.callbacks.drag_settings({"weights": theta.tolist()})
        )
        is_active = _find_active_weights(state)
        marks: list[Mark] = [
            edges.select_weights(~is_active, "faint"),
            edges.select_weights(is_active, _get_pass_colour(state)),
        ]
        hint = msg("drag a weight up or down")
        if max(state.network.layer_sizes) <= MAX_LABELLED_LAYER_SIZE:
            if state.has_gradient:
                marks += edges.make_value_labels(state.gradient.round(3), 0.4, 12, BACKWARD_COLOUR)
                hint = msg("on each edge: ∂J/∂Θ")
            else:
                marks += edges.make_value_labels(state.theta, 0.4, 12)
        marks += layout.bias_units
        for layer, positions in enumerate(layout.unit_positions):
            marks += _iterate_unit_marks(state, layer, positions)
        legend = [
            LegendEntry(msg("forwards: z, and a in the circle"), FORWARD_COLOUR, "line"),
            LegendEntry(msg("backwards: δ"), BACKWARD_COLOUR, "line"),
        ]
        self.main_plot.draw(make_diagram_drawing(marks), legend, hint)

    def _draw_activation(self, state: BackpropState) -> None:
        """Draw g(z) with the current layer's units on it and, in the backward pass, their tangents."""
        layer = max(state.current_layer, 1)
        is_hidden = layer < state.depth
        activation = state.network.activation if is_hidden else ACTIVATIONS["sigmoid"]
        curve = activation.g(Z_GRID)
        z = state.z[layer - 1]
        a = state.a[layer]
        marks: list[Mark] = [Curve(Z_GRID, curve, "ink", width=2, name="g(z)")]
        if is_hidden and state.step > state.depth:
            derivatives = activation.derivative(a).astype(float)
            dz = TANGENT_HALF_WIDTH
            da = dz * derivatives
            marks.append(LineSegments(z - dz, a - da, z + dz, a + da, BACKWARD_COLOUR, width=2.5))
            marks += [
                Label(
                    f"g′ = {format_compact_number(derivative)}", x, y, BACKWARD_COLOUR, (-0.15, 0), bold=True
                )
                for x, y, derivative in zip(z, a, derivatives, strict=True)
            ]
        if state.step:
            marks.append(Points(z, a, FORWARD_COLOUR, size=13, name="z, a"))
        y_axis = Axis("a = g(z)", (curve.min() - 0.1, curve.max() + 0.1))
        hint = msg("layer {layer}", layer=layer + 1)
        self.activation_plot.draw(Drawing(marks, Axis("z", Z_RANGE), y_axis), hint=hint)


def _get_pass_colour(state: BackpropState) -> str:
    return BACKWARD_COLOUR if state.phase is BackpropPhase.BACKWARD else FORWARD_COLOUR


def _find_active_weights(state: BackpropState) -> Array:
    """Return a mask, shaped like θ, of the weights that this step multiplies by."""
    mask = np.zeros(state.network.parameter_count, bool)
    layer_masks = state.network.get_weight_matrices(mask)
    if state.phase is BackpropPhase.FORWARD:
        layer_masks[state.current_layer - 1][:] = True
    elif state.phase is BackpropPhase.BACKWARD and state.current_layer < state.depth:
        layer_masks[state.current_layer][1:] = True  # δ does not pass through the biases
    return mask


def _iterate_unit_marks(state: BackpropState, layer: int, positions: Array) -> Iterator[Mark]:
    """Yield the units of `layer`, with those of a, z and δ that the steps so far have computed."""
    has_activation = layer <= state.step
    has_delta = state.step > state.depth and layer >= max(1, state.current_layer)
    is_current = layer == state.current_layer and not state.has_gradient
    border_colour = _get_pass_colour(state) if is_current else "ink"
    for unit, (x, y) in enumerate(positions):
        text = format_compact_number(state.a[layer][unit]) if has_activation else "?"
        yield TextCircle((x, y), text, radius=21, border_colour=border_colour, font_size=13)
        label = Label("", x, y, bold=True, inline=True, size=13, background="card")
        if layer == 0:
            yield Label(f"x{format_subscript(unit + 1)}", 0, y, bold=True, inline=True, size=15)
        elif has_activation:
            text = f"z = {format_compact_number(state.z[layer - 1][unit])}"
            yield replace(label, text=text, colour=FORWARD_COLOUR, anchor=(0.5, 2.3))
        if has_delta:
            text = f"δ = {format_compact_number(state.deltas[layer - 1][unit])}"
            yield replace(label, text=text, colour=BACKWARD_COLOUR, anchor=(0.5, -1.3))


def _make_matrix_drawing(state: BackpropState) -> Drawing:
    """Draw each Θ⁽ˡ⁾, or each D⁽ˡ⁾ once it is known, above the unrolled vector. A matrix cell is 1 × 1."""
    network = state.network
    values = state.gradient if state.has_gradient else state.theta
    symbol = "D" if state.has_gradient else "Θ"
    boxes: list[Box] = []  # in the order of θ
    labels: list[Label] = []

    def add_name(text: str, x: float, y: float) -> None:
        labels.append(Label(text, x, y - 0.46, anchor=(0, 0.5), bold=True, inline=True, size=14))

    left = 0.0
    for layer, indices in enumerate(get_weight_indices(network)):
        add_name(f"{symbol}{format_layer_superscript(layer + 1)}", left, 0)
        for (column, row), index in np.ndenumerate(indices):
            x = left + MATRIX_NAME_WIDTH + column
            opacity = 0.18 + 0.22 * (column % 2)  # tells the columns apart in the unrolled vector
            text = f"{format_weight_name(network, int(index), symbol)} = {format_number(values[index])}"
            boxes.append(
                Box((x, x + 0.95), (-row - 0.92, -row), LAYER_COLOURS[layer], opacity, tooltip_text=text)
            )
            labels.append(Label(format_compact_number(values[index]), x + 0.475, -row - 0.46, inline=True))
        left += len(indices) + 1.2

    top = -max(network.layer_sizes[1:]) - 0.4
    add_name("∇J" if state.has_gradient else "θ", 0, top)
    vector_boxes: list[Box] = []
    if state.phase is not BackpropPhase.GRADIENT:
        width = (left - 1.1) / network.parameter_count
        for index, box in enumerate(boxes):
            x = MATRIX_NAME_WIDTH + index * width
            vector_boxes.append(replace(box, x_range=(x, x + 0.95 * width), y_range=(top - 0.92, top)))
            if network.parameter_count <= MAX_LABELLED_VECTOR_LENGTH:
                y = top - 0.25 - 0.42 * (index % 2)  # staggered, since the cells are narrow
                labels.append(Label(format_compact_number(values[index]), x + 0.475 * width, y, inline=True))
    marks: list[Mark] = [*boxes, *vector_boxes, *labels]  # a label may be wider than its cell
    return Drawing(marks, Axis("", (0, left)), Axis("", (top - 1.1, 0.2)), hide_axes=True)
