"""The layout of a network diagram on the unit square, and the drawing that dispatches its presses."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import tr
from mlgui.engine.neural_network import Network
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Mark
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import DragHandler, Drawing, Pointer
from mlgui.topics.network.diagram_marks import (
    NEGATIVE_COLOUR,
    POSITIVE_COLOUR,
    InteractiveMark,
    TextCircle,
    WeightEdges,
)

SMALL_NETWORK_SPACING = 0.33


class NetworkLayout(NamedTuple):
    unit_positions: list[Array]  # (units, 2) for each layer
    edges: WeightEdges
    bias_units: list[Mark]


def lay_out_column(x: float, count: int, max_spacing: float, top: float = 1.0) -> Array:
    """Return (`count`, 2) evenly spaced positions from top to bottom, centred between y = 0 and `top`."""
    spacing = min(max_spacing, top / count)
    y: Array = top / 2 + spacing * ((count - 1) / 2 - np.arange(count))
    return np.column_stack([np.full(count, x), y])


def lay_out_small_network(
    network: Network, theta: Array, *, full_scale: float, left: float, right: float
) -> NetworkLayout:
    """Lay out every unit as the course does, with a +1 unit above each layer but the output."""
    layer_xs = np.linspace(left, right, len(network.layer_sizes))
    columns = [
        lay_out_column(x, size + 1, SMALL_NETWORK_SPACING)
        for x, size in zip(layer_xs[:-1], network.layer_sizes[:-1], strict=True)
    ]
    bias_positions = [column[0] for column in columns]
    unit_positions = [column[1:] for column in columns]
    unit_positions.append(lay_out_column(right, network.layer_sizes[-1], SMALL_NETWORK_SPACING))
    return NetworkLayout(
        unit_positions,
        WeightEdges.from_positions(network, theta, unit_positions, bias_positions, full_scale),
        [
            TextCircle(position, "+1", radius=15, border_colour="faint", font_size=12)
            for position in bias_positions
        ],
    )


def make_diagram_drawing(marks: Iterable[Mark]) -> Drawing:
    """Return a drawing of `marks` in which a press goes to the mark whose tooltip is nearest."""
    all_marks = list(marks)

    def dispatch_press(pointer: Pointer) -> DragHandler | None:
        distances = {
            mark: tooltip.distance
            for mark in all_marks
            if isinstance(mark, InteractiveMark)
            and (tooltip := mark.get_tooltip(pointer.scale, pointer.x, pointer.y))
        }
        return min(distances, key=distances.__getitem__).handle_press(pointer) if distances else None

    return Drawing(all_marks, Axis("", (0, 1)), Axis("", (0, 1)), hide_axes=True, on_press=dispatch_press)


def make_sign_legend() -> list[LegendEntry]:
    return [
        LegendEntry(tr("positive"), POSITIVE_COLOUR, "line"),
        LegendEntry(tr("negative"), NEGATIVE_COLOUR, "line"),
    ]
