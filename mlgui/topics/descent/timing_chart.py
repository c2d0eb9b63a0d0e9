"""Measured times against n, on log axes."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from mlgui.base.messages import Text, msg
from mlgui.base.timing import format_duration
from mlgui.plots.marks import Curve, Mark, Points
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing, Pointer
from mlgui.widgets.theme import ColourRole

MIN_AXIS_SECONDS = 1e-8
MIN_TOP_SECONDS = 0.01  # the time axis extends at least this far
PLACEHOLDER_SECONDS = 1e-3  # positions the time axis until there is a measurement


class TimingSeries(NamedTuple):
    name: Text
    colour: ColourRole
    marker_shape: str
    seconds: Sequence[float]  # at each size


def make_timing_chart(
    sizes: Sequence[int],
    all_series: Sequence[TimingSeries],
    max_size: int,
    on_size_clicked: Callable[[int], None],
    background: Sequence[Mark] = (),
) -> Drawing:
    """Return a curve for each series at the `sizes` timed so far. A click reports the nearest size."""

    def describe_point(series: TimingSeries, index: int) -> str:
        return f"{series.name}\nn = {sizes[index]:,}: {format_duration(series.seconds[index])}"

    def select_size(pointer: Pointer) -> None:
        if sizes:
            distances = np.abs(pointer.scale.map_x(sizes) - pointer.x)
            on_size_clicked(sizes[int(distances.argmin())])

    marks = list(background)
    for series in all_series:
        name, colour, shape, seconds = series
        marks += [
            Curve(sizes, seconds, colour, width=3, label=name),
            Points(sizes, seconds, colour, size=11, shape=shape, describe=partial(describe_point, series)),
        ]
    x_axis = Axis(msg("Features n"), (0.8, 1.3 * max_size), log=True)
    y_axis = _make_time_axis([duration for series in all_series for duration in series.seconds])
    return Drawing(marks, x_axis, y_axis, on_press=select_size)


def _make_time_axis(seconds: Sequence[float]) -> Axis:
    """Return a log axis of whole decades that covers `seconds`."""
    seconds = seconds or [PLACEHOLDER_SECONDS]
    min_exponent = math.floor(math.log10(max(min(seconds), MIN_AXIS_SECONDS)))
    max_exponent = math.ceil(math.log10(1.5 * max(*seconds, MIN_TOP_SECONDS)))
    decades = [10.0**exponent for exponent in range(min_exponent, max_exponent + 1)]
    ticks = {decade: format_duration(decade) for decade in decades}
    return Axis(msg("Measured time"), (decades[0], decades[-1]), log=True, ticks=ticks)
