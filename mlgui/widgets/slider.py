"""A slider that jumps to the pointer, and can show coloured tick marks."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSlider

from mlgui.widgets.theme import get_colour

HANDLE_MARGIN = 9  # pixels between each end of the track and the widget's edge


class Slider(QSlider):
    """A horizontal slider, painted in the theme's colours. It ignores the mouse wheel."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.tick_marks: Sequence[tuple[float, str]] = ()  # (slider value, colour role)
        self.setFixedHeight(20)
        self.setMinimumWidth(6 * HANDLE_MARGIN)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def _map_to_pixel(self, value: float) -> float:
        fraction = (value - self.minimum()) / max(1, self.maximum() - self.minimum())
        return HANDLE_MARGIN + fraction * (self.width() - 2 * HANDLE_MARGIN)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            fraction = (event.position().x() - HANDLE_MARGIN) / max(1, self.width() - 2 * HANDLE_MARGIN)
            self.setValue(round(self.minimum() + fraction * (self.maximum() - self.minimum())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not change a setting

    def paintEvent(self, event: QPaintEvent) -> None:
        y = self.height() / 2
        handle = QPointF(self._map_to_pixel(self.value()), y)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for role, end in (("border", self.width() - HANDLE_MARGIN), ("accent", handle.x())):
                painter.setPen(QPen(get_colour(role), 4, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(QPointF(HANDLE_MARGIN, y), QPointF(end, y))
            for value, role in self.tick_marks:
                x = self._map_to_pixel(value)
                painter.setPen(QPen(get_colour(role), 2))
                painter.drawLine(QPointF(x, y - 7), QPointF(x, y + 7))
            painter.setPen(QPen(get_colour("accent"), 2))
            painter.setBrush(get_colour("accent" if self.hasFocus() else "card"))
            painter.drawEllipse(handle, 7, 7)
