"""Bar charts and histograms."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number
from mlgui.plots.marks import Box, Label, Mark
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import DragHandler, Drawing, Pointer
from mlgui.widgets.theme import ColourRole

MAX_NAME_LENGTH = 22
BAR_HALF_HEIGHT = 0.36  # bars are 1 apart
BIN_SPACING = 0.06  # as a fraction of the bin's width


class Bar(NamedTuple):
    """One row of a bar chart."""

    name: Text
    value: float
    colour: ColourRole = "accent"
    value_text: Text | None = None  # shown beside the bar instead of the formatted value


def truncate_text(text: Text, max_length: int = MAX_NAME_LENGTH) -> str:
    """Return `text` cut to `max_length` characters, the last being an ellipsis if any were removed."""
    full_text = str(text)
    return full_text if len(full_text) <= max_length else full_text[: max_length - 1] + "…"


def make_bar_chart(
    bars: Sequence[Bar],
    value_axis: Axis,
    background_marks: Sequence[Mark] = (),
    on_press: Callable[[Pointer], DragHandler | None] | None = None,
) -> Drawing:
    """Return a horizontal bar chart with bar i at y = −i. A NaN value leaves its row empty."""
    marks = list(background_marks)
    for index, bar in enumerate(bars):
        if np.isnan(bar.value):
            continue
        y_range = -index - BAR_HALF_HEIGHT, -index + BAR_HALF_HEIGHT
        text = bar.value_text or format_number(bar.value, 4)
        marks.append(Box((0, bar.value), y_range, bar.colour, tooltip_text=bar.name))
        marks.append(Label(text, max(bar.value, 0), -index, anchor=(-0.1, 0.5), movable=False))
    ticks: dict[float, Text] = {-index: truncate_text(bar.name) for index, bar in enumerate(bars)}
    name_axis = Axis("", (0.4 - max(len(bars), 1), 0.6), ticks=ticks)
    return Drawing(marks, value_axis, name_axis, on_press=on_press)


def make_histogram_boxes(
    edges: Array, heights: Array, colour: ColourRole, opacity: float = 0.55
) -> list[Mark]:
    """Return a box for each non-empty bin of a histogram with `edges` (k + 1,) and `heights` (k,)."""
    return [
        Box(
            (left, right - BIN_SPACING * (right - left)),
            (0, height),
            colour,
            opacity,
            tooltip_text=format_number(height),
        )
        for left, right, height in zip(edges[:-1], edges[1:], heights, strict=True)
        if height
    ]
