"""The playground's editable diagram, in which each unit is an image of its activation."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import format_subscript, msg
from mlgui.plots.marks import Label, Mark
from mlgui.topics.network.diagram import lay_out_column
from mlgui.topics.network.diagram_marks import TextCircle, UnitImage, WeightEdges
from mlgui.topics.network.input_terms import INPUT_TERMS, TERM_FEATURE_COUNT, get_available_terms
from mlgui.topics.network.notation import format_layer_superscript
from mlgui.topics.network.output_drawing import PlaygroundSnapshot
from mlgui.topics.network.playground import MAX_DRAWN_UNIT_COUNT
from mlgui.topics.network.settings import PlaygroundSettings
from mlgui.views.scene_view import ViewCallbacks

# Fractions of the diagram's height.
UNITS_TOP = 0.87
MAX_UNIT_SPACING = 0.19
BUTTONS_Y = 0.94
INPUT_IMAGES_HEIGHT = 0.86  # of all of them together

FULL_SCALE_WEIGHT = 4.0


def iterate_diagram_marks(snapshot: PlaygroundSnapshot, callbacks: ViewCallbacks) -> Iterator[Mark]:
    """Yield the edges, the inputs, and then each layer's units and controls."""
    network = snapshot.state.network
    input_count = snapshot.plot_data.inputs.shape[-1]
    unit_counts = [min(size, MAX_DRAWN_UNIT_COUNT) for size in network.layer_sizes[1:]]
    input_x, *layer_xs = np.linspace(0.15, 0.94, len(network.layer_sizes))
    input_positions = lay_out_column(input_x, input_count, MAX_UNIT_SPACING)
    columns = [
        lay_out_column(x, count, MAX_UNIT_SPACING, UNITS_TOP)
        for x, count in zip(layer_xs, unit_counts, strict=True)
    ]
    image_height = 0.8 * min(MAX_UNIT_SPACING, UNITS_TOP / max(unit_counts))

    terms = get_available_terms(snapshot.dataset)
    active_inputs = [
        index for index in range(input_count) if index >= len(terms) or terms[index] in snapshot.problem.terms
    ]
    # Each bias is a short edge from the upper left of its unit.
    bias_offset = np.array([-0.3 * image_height - 0.03, 0.62 * image_height])
    edges = WeightEdges.from_positions(
        network,
        snapshot.state.theta,
        [input_positions[active_inputs], *columns],
        [column + bias_offset for column in columns],
        FULL_SCALE_WEIGHT,
    )
    yield replace(edges, on_edit=lambda theta: callbacks.drag_start({"weights": theta.tolist()}))
    input_height = min(image_height, INPUT_IMAGES_HEIGHT / input_count)
    yield from _iterate_input_marks(snapshot, callbacks, input_positions, input_height, active_inputs)

    *hidden_layers, z = snapshot.plot_data.activations.layers
    for layer, a in enumerate(hidden_layers):
        values = _normalise_activations(a, snapshot.settings.activation)
        for unit, position in enumerate(columns[layer]):
            name = f"a{format_layer_superscript(layer + 2)}{format_subscript(unit + 1)}"
            yield UnitImage(position, image_height, values[..., unit], name)
        yield from _iterate_size_controls(snapshot.settings.hidden_sizes, layer, layer_xs[layer], callbacks)

    values = _normalise_activations(
        network.compute_hypothesis(z), "linear" if network.regression else "sigmoid"
    )
    for unit, position in enumerate(columns[-1]):
        yield UnitImage(position, image_height, values[..., unit], snapshot.problem.output_names[unit])
    yield Label("h(x)", layer_xs[-1], columns[-1][0, 1] + image_height / 2, "muted", (0.5, 1.1), inline=True)


def _iterate_input_marks(
    snapshot: PlaygroundSnapshot,
    callbacks: ViewCallbacks,
    positions: Array,
    image_height: float,
    active_inputs: list[int],
) -> Iterator[Mark]:
    """Yield an image and a label for each input. A click toggles a term; other features are always on."""
    dataset = snapshot.dataset
    feature_count = len(dataset.feature_names)
    terms = get_available_terms(dataset)
    inputs = snapshot.plot_data.inputs
    values: Array = inputs / (np.abs(inputs).max(axis=(0, 1)) + 1e-12)
    for index, position in enumerate(positions):
        is_active = index in active_inputs
        if index < len(terms):
            name = INPUT_TERMS[terms[index]].label
            is_plain_feature = index < min(TERM_FEATURE_COUNT, feature_count)
            title = dataset.get_axis_label(index) if is_plain_feature else name
            hint = msg("click to switch off") if is_active else msg("click to switch on")
            toggled_terms = PlaygroundSettings.input_terms.toggle_option(snapshot.problem.terms, terms[index])
            on_click = partial(callbacks.change_settings, {"inputs": toggled_terms})
        else:
            feature = index - len(terms) + TERM_FEATURE_COUNT
            name = f"x{format_subscript(feature + 1)}"
            if index == len(positions) - 1 and feature < feature_count - 1:
                name += " …"
            title = dataset.get_axis_label(feature)
            hint = msg("always on")
            on_click = None
        yield UnitImage(
            position,
            image_height,
            values[..., index],
            f"{title}\n{hint}",
            on_click=on_click,
            is_dimmed=not is_active,
        )
        colour = "ink" if is_active else "muted"
        yield Label(name, 0, position[1], colour, (0, 0.5), bold=is_active, inline=True, size=14)


def _iterate_size_controls(
    hidden_sizes: tuple[int, ...], layer: int, x: float, callbacks: ViewCallbacks
) -> Iterator[Mark]:
    """Yield the size of the hidden layer at index `layer`, between its − and + buttons."""
    size = hidden_sizes[layer]
    yield Label(str(size), x, BUTTONS_Y, bold=True, inline=True, size=14)
    radius = 10 if len(hidden_sizes) < 5 else 8
    distance = 2 * radius - 3 + 3 * len(str(size))  # pixels from the centre of the label
    for change, text, tooltip_text in ((-1, "−", msg("Remove a unit")), (1, "+", msg("Add a unit"))):
        yield TextCircle(
            (x, BUTTONS_Y),
            text,
            radius=radius,
            fill_colour="tint",
            border_colour="muted",
            tooltip_text=tooltip_text,
            on_click=partial(_resize_layer, callbacks, layer, change),
            x_offset=change * distance,
        )


def _resize_layer(callbacks: ViewCallbacks, layer: int, change: int) -> None:
    """Add `change` units to the hidden layer at index `layer`. A layer with no unit left is removed."""
    setting = PlaygroundSettings.hidden_sizes
    sizes = list(callbacks.get_settings().get_value(setting))
    if layer < len(sizes):  # an earlier click may have removed it
        sizes[layer] = min(sizes[layer] + change, setting.max_value)
        callbacks.change_settings({"hidden": [size for size in sizes if size]})


def _normalise_activations(a: Array, activation: str) -> Array:
    """Map `a` (len(v), len(u), units) into [−1, 1]. An unbounded `activation` is scaled unit by unit."""
    if activation == "sigmoid":
        centred: Array = 2 * a - 1
        return centred
    if activation == "tanh":
        return a
    divisors: Array = np.maximum(np.abs(a).max(axis=(0, 1)), 1)
    scaled: Array = a / divisors
    return scaled
