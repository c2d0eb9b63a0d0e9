"""A plot's legend."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mlgui.base.messages import Text
from mlgui.plots import primitives
from mlgui.widgets import theme
from mlgui.widgets.theme import ColourRole, scale_pixels


class LegendEntry(NamedTuple):
    """A symbol and its text in a legend."""

    text: Text
    colour: ColourRole
    shape: str = "o"  # a marker shape, "line" or "dashes"
    fill: str = "solid"  # of a marker: "solid", "hollow" or "ring"


class Legend(QWidget):
    """Lays out entries from left to right, and wraps them onto at most `MAX_LINE_COUNT` lines."""

    MAX_LINE_COUNT = 3
    LINE_HEIGHT = 17  # pixels, before zoom
    FONT_SIZE = 12
    LEFT_MARGIN = 10.0

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[LegendEntry] = ()
        self.setFixedHeight(0)

    def set_entries(self, entries: Sequence[LegendEntry]) -> None:
        """Replace the entries, and fit the widget's height to them."""
        if entries != self.entries:
            self.entries = entries
            self.setAccessibleName(", ".join(str(entry.text) for entry in entries))
            self._fit_height()
            self.update()

    def _compute_entry_rects(self) -> list[QRectF]:
        rects: list[QRectF] = []
        x = self.LEFT_MARGIN
        y = 0
        for entry in self.entries:
            width = theme.measure_text_width(str(entry.text), self.FONT_SIZE) + scale_pixels(28)
            if x + width - 6 > self.width() and rects:
                x = self.LEFT_MARGIN
                y += scale_pixels(self.LINE_HEIGHT)
            rects.append(QRectF(x, y, width, scale_pixels(self.LINE_HEIGHT)))
            x += width
        return rects

    def _fit_height(self) -> None:
        bottom = max((int(rect.bottom()) for rect in self._compute_entry_rects()), default=0)
        self.setFixedHeight(min(bottom, self.MAX_LINE_COUNT * scale_pixels(self.LINE_HEIGHT)))

    def resizeEvent(self, event: object) -> None:
        self._fit_height()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(theme.get_font(self.FONT_SIZE))
            for entry, rect in zip(self.entries, self._compute_entry_rects(), strict=True):
                x = rect.left()
                y = rect.center().y()
                if entry.shape in ("line", "dashes"):
                    painter.setPen(
                        primitives.make_pen(theme.get_colour(entry.colour), 2, entry.shape == "dashes")
                    )
                    painter.drawLine(QLineF(x, y, x + scale_pixels(14), y))
                else:
                    size = 14 if entry.fill == "ring" else 9
                    primitives.paint_marker(
                        painter, x + scale_pixels(8), y, entry.shape, entry.colour, size, entry.fill
                    )
                painter.setPen(theme.get_colour("muted"))
                text_rect = rect.adjusted(scale_pixels(18), 0, 0, 0)
                painter.drawText(text_rect, Qt.AlignmentFlag.AlignVCenter, str(entry.text))
