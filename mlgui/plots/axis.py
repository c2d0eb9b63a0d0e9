"""Tick placement, and a themed pyqtgraph axis."""

import html
import math

import numpy as np
import pyqtgraph as pg

from mlgui.base.arrays import Span
from mlgui.base.messages import format_number
from mlgui.plots.transform import Axis
from mlgui.widgets import theme
from mlgui.widgets.theme import scale_pixels

MIN_TICK_CAPACITY = 3.0
MIN_DECADES_FOR_POWER_TICKS = 1.2  # a shorter log axis gets evenly spaced values
# Pixels, before zoom.
FONT_SIZE = 12
X_TICK_SPACING = 62
Y_TICK_SPACING = 38
TITLE_HEIGHT = 16
MIN_TICK_LABEL_HEIGHT = 11
MAX_TICK_LABEL_WIDTH = 160
MAX_SPARE_WIDTH = 24  # a vertical axis shrinks only beyond this, so that the plot does not jitter


def compute_ticks(axis: Axis, limits: Span, length: float, min_spacing: float) -> list[tuple[float, str]]:
    """Return (position, text) for each tick. `length` and `min_spacing` are in pixels.

    `limits` and the positions are in axis coordinates: log₁₀ of the value on a log axis.
    """
    if axis.ticks is not None:
        return [(math.log10(value) if axis.log else value, str(text)) for value, text in axis.ticks.items()]
    low, high = limits
    capacity = max(MIN_TICK_CAPACITY, length / min_spacing)
    if axis.log:
        if high - low >= MIN_DECADES_FOR_POWER_TICKS:
            stride = math.ceil((high - low) / capacity)
            powers = range(math.ceil(low / stride) * stride, math.floor(high) + 1, stride)
            return [(power, format_number(10.0**power)) for power in powers]
        low = 10**low
        high = 10**high
    decade = 10.0 ** math.floor(math.log10((high - low) / capacity))
    step = next(k * decade for k in (1, 2, 5, 10) if k * decade * capacity >= high - low)
    if axis.integer_ticks:
        step = max(step, 1)
    values = np.arange(math.ceil(low / step), math.floor(high / step) + 1, dtype=float) * step
    digits = 2 + math.ceil(math.log10(max(abs(low), abs(high)) / step))
    # Adding 0 turns -0.0 into 0.0.
    return [
        (math.log10(value) if axis.log else value, format_number(value + 0, digits))
        for value in values.tolist()
    ]


class AxisItem(pg.AxisItem):  # type: ignore[misc]
    """The ticks and title of a viewport's "left" or "bottom" axis."""

    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=3)
        self._is_vertical = side == "left"
        self._layout_key: object = None
        self._title_key: object = None
        self.grid_positions: list[float] = []  # in axis coordinates
        self.setStyle(tickFont=theme.get_font(FONT_SIZE), hideOverlappingLabels=False, tickAlpha=255)
        self.enableAutoSIPrefix(False)
        self.label.setFont(theme.get_font(FONT_SIZE))

    def show_axis(self, axis: Axis | None, limits: Span, length: float) -> None:
        """Show `axis` over `limits` and `length` pixels, or hide the item if `axis` is None.

        Layout is slow, so it is skipped if the arguments and the theme are unchanged.
        """
        if axis is None:
            self._layout_key = None
            self.grid_positions = []
            self.hide()
            return
        layout_key = axis.label, axis.log, axis.ticks, limits, length, theme.get_theme()
        if layout_key == self._layout_key:
            return
        self._layout_key = layout_key
        if not self.isVisibleTo(self.parentItem()):
            self.show()
        ticks = compute_ticks(
            axis, limits, length, scale_pixels(Y_TICK_SPACING if self._is_vertical else X_TICK_SPACING)
        )
        if self._is_vertical and axis.ticks is not None and length > 0:  # skip labels that would overlap
            stride = math.ceil(len(ticks) * scale_pixels(MIN_TICK_LABEL_HEIGHT) / length) or 1
            ticks = ticks[::stride]
        self.grid_positions = [] if axis.ticks is not None else [position for position, _ in ticks]
        self.setRange(*limits)
        self.setTicks([ticks, []])
        title = str(axis.label)
        self._set_title(title)
        self._fit_size(ticks, scale_pixels(TITLE_HEIGHT) if title else 0)

    def _set_title(self, title: str) -> None:
        title_key = title, theme.get_theme()
        if title_key != self._title_key:
            self._title_key = title_key
            self.setPen(theme.get_colour("faint"))
            self.setTextPen(theme.get_colour("muted"))
            self.setLabel(html.escape(title), color=theme.get_colour("muted").name())

    def _fit_size(self, ticks: list[tuple[float, str]], title_height: int) -> None:
        if self._is_vertical:
            label_width = max((theme.measure_text_width(text, FONT_SIZE) for _, text in ticks), default=0)
            min_width = title_height + 12 + min(label_width, scale_pixels(MAX_TICK_LABEL_WIDTH))
            if not min_width <= (self.fixedWidth or 0) <= min_width + MAX_SPARE_WIDTH:
                self.setWidth(min_width + 4)
        elif self.fixedHeight != title_height + scale_pixels(20):
            self.setHeight(title_height + scale_pixels(20))
