"""Paints the area within a plot's axes: grid lines, marks, labels, the pointer and its tooltip."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPixmap

from mlgui.plots import primitives
from mlgui.plots.marks import CachedLayer, Mark, Tooltip
from mlgui.plots.transform import Scale
from mlgui.widgets import theme

# Vertical offsets in pixels, tried in order. They skip the line on which a label lies.
LABEL_OFFSETS = (0, 23, -17, 40, -34, 57, -51, 74, -68)
TOOLTIP_FONT_SIZE = 13
MIN_SPACE_ABOVE_TOOLTIP = 70  # pixels; nearer to the top edge, the tooltip goes below its point


@dataclass(eq=False)
class _LayerCache:
    """The built marks of a `CachedLayer`, and their rendering."""

    key: object
    marks: Sequence[Mark]
    pixmap_key: object = None
    pixmap: QPixmap | None = None

    def render_pixmap(self, scale: Scale, pixel_ratio: float) -> QPixmap:
        """Return the marks as a pixmap, repainted only if the arguments or the theme have changed."""
        pixmap_key = scale, theme.get_theme(), pixel_ratio
        if self.pixmap is None or self.pixmap_key != pixmap_key:
            pixmap = QPixmap(int(scale.width * pixel_ratio) + 1, int(scale.height * pixel_ratio) + 1)
            pixmap.setDevicePixelRatio(pixel_ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                for mark in self.marks:
                    mark.paint(painter, scale)
            self.pixmap = pixmap
            self.pixmap_key = pixmap_key
        return self.pixmap


class Canvas(pg.GraphicsWidget):  # type: ignore[misc]
    """One graphics item that paints all marks. An item for each mark would cost more than painting it."""

    failed = Signal(object)  # the exception that painting raised

    def __init__(self) -> None:
        super().__init__()
        self.mapping: Scale | None = None
        self.grid_positions: tuple[Sequence[float], Sequence[float]] = (), ()  # x and y, in axis coordinates
        self.tooltip: Tooltip | None = None
        # The centre and radius, in pixels, of the brush or of the keyboard's pointer.
        self.pointer_circle: tuple[QPointF, float] | None = None
        self._items: list[Mark | _LayerCache] = []

    def set_marks(self, marks: Sequence[Mark]) -> None:
        """Replace all marks. A `CachedLayer` is built only if the previous marks had none with its key."""
        caches = {item.key: item for item in self._items if isinstance(item, _LayerCache)}
        self._items = [
            (caches.get(mark.key) or _LayerCache(mark.key, mark.build()))
            if isinstance(mark, CachedLayer)
            else mark
            for mark in marks
        ]

    def iterate_marks(self) -> Iterator[Mark]:
        """Yield the marks in painting order, with each `CachedLayer` replaced by its contents."""
        for item in self._items:
            if isinstance(item, _LayerCache):
                yield from item.marks
            else:
                yield item

    def paint(self, painter: QPainter, *_: Any) -> None:
        try:
            if self.mapping is not None:
                self._paint_contents(painter, self.mapping)
        except Exception as error:  # propagating through Qt would leave the painter active
            self._items = []
            self.failed.emit(error)

    def _paint_contents(self, painter: QPainter, scale: Scale) -> None:
        painter.setClipRect(QRectF(0, 0, scale.width, scale.height), Qt.ClipOperation.IntersectClip)
        self._paint_grid(painter, scale)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        with np.errstate(all="ignore"):
            for item in self.iterate_marks() if primitives.is_vector_painter(painter) else self._items:
                if isinstance(item, _LayerCache):
                    painter.drawPixmap(0, 0, item.render_pixmap(scale, painter.device().devicePixelRatioF()))
                else:
                    item.paint(painter, scale)
            self._paint_labels(painter, scale)
        self._paint_pointer(painter, scale)

    def _paint_grid(self, painter: QPainter, scale: Scale) -> None:
        grid_colour = theme.get_colour("grid")
        left, right = scale.x_range
        bottom, top = scale.y_range
        x_positions, y_positions = self.grid_positions
        for position in x_positions:
            x = int((position - left) / (right - left) * scale.width)
            painter.fillRect(x, 0, 1, int(scale.height), grid_colour)
        for position in y_positions:
            y = int((top - position) / (top - bottom) * scale.height)
            painter.fillRect(0, y, int(scale.width), 1, grid_colour)

    def _paint_labels(self, painter: QPainter, scale: Scale) -> None:
        """Paint immovable labels first, then movable ones from the top down, which keeps their order."""
        placements = [
            (label, label.get_rect(scale)) for mark in self.iterate_marks() for label in mark.get_labels()
        ]
        placements.sort(key=lambda pair: pair[1].top() if pair[0].movable else -np.inf)
        occupied: list[QRectF] = []
        for label, rect in placements:
            if label.movable:
                candidates = (
                    primitives.clamp_to_canvas(rect.translated(0, theme.scale_pixels(offset)), scale)
                    for offset in LABEL_OFFSETS
                )
                rect = next((free for free in candidates if not any(map(free.intersects, occupied))), rect)
            elif any(map(rect.adjusted(4, 4, -4, -4).intersects, occupied)):
                continue
            occupied.append(rect)
            label.paint_in_rect(painter, rect)

    def _paint_pointer(self, painter: QPainter, scale: Scale) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(primitives.make_pen(theme.get_colour("ink"), 1.5))
        if self.pointer_circle:
            centre, radius = self.pointer_circle
            painter.drawEllipse(centre, radius, radius)
        if self.tooltip:
            self._paint_tooltip(painter, scale, self.tooltip)

    def _paint_tooltip(self, painter: QPainter, scale: Scale, tooltip: Tooltip) -> None:
        if tooltip.inset:
            tooltip.inset.paint(painter, scale)
        else:
            painter.drawEllipse(QPointF(tooltip.x, tooltip.y), 5, 5)
        anchor_x = 1.1 if tooltip.x > scale.width / 2 else -0.1
        anchor_y = 1.3 if tooltip.y > MIN_SPACE_ABOVE_TOOLTIP else -0.4
        rect = primitives.compute_text_rect(
            tooltip.text, tooltip.x, tooltip.y, (anchor_x, anchor_y), TOOLTIP_FONT_SIZE, bold=False
        )
        rect = primitives.clamp_to_canvas(rect.adjusted(-4, -3, 4, 3), scale)
        painter.setPen(primitives.make_pen(theme.get_colour("ink"), 1.5))
        painter.setBrush(theme.get_colour("ink"))
        painter.drawRoundedRect(rect, 4, 4)
        primitives.paint_text(
            painter, rect, tooltip.text, "card", TOOLTIP_FONT_SIZE, bold=False, has_backdrop=False
        )
