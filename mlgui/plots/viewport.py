"""A canvas with its axes, and its handling of mouse and keyboard input."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsView

from mlgui.plots.axis import AxisItem
from mlgui.plots.canvas import Canvas
from mlgui.plots.hit_testing import HIT_RADIUS_PIXELS
from mlgui.plots.marks import Handle, Mark, Tooltip
from mlgui.plots.transform import Axis, Scale
from mlgui.widgets import theme

ARROW_KEY_DIRECTIONS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
KEY_STEP_PIXELS = 8
KEYBOARD_POINTER_RADIUS = 3  # pixels


class Pointer(NamedTuple):
    """The pointer's position on a canvas, in pixels."""

    x: float
    y: float
    scale: Scale

    @property
    def point(self) -> tuple[float, float]:
        """The position in data coordinates."""
        return self.scale.map_to_data(self.x, self.y)


DragHandler = Callable[[Pointer], None]  # called at each move until the pointer is released


@dataclass(frozen=True)
class Drawing:
    """Everything that a viewport shows, and its input callbacks."""

    marks: Sequence[Mark]
    x: Axis
    y: Axis
    aspect_ratio: float = 0  # if not 0, this many y units are as long as one x unit
    hide_axes: bool = False
    # Called on a press that hits no `Handle`. It may return the handler of the drag that follows.
    on_press: Callable[[Pointer], DragHandler | None] | None = None
    # Data (x, y) → the hover text, where no mark has a tooltip.
    get_hover_text: Callable[[float, float], str | None] | None = None
    # The radius, in pixels, of the circle shown at the pointer.
    get_brush_radius: Callable[[], float] | None = None


class Viewport(pg.GraphicsView):  # type: ignore[misc]
    """Shows a `Drawing`, and turns mouse and keyboard input into calls of its callbacks."""

    released = Signal()  # a press or a drag has ended

    def __init__(self) -> None:
        super().__init__(background=theme.get_colour("card"))
        self.setAcceptDrops(False)  # the window takes dropped files
        self.viewport().setAcceptDrops(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # the plot has one
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        # With automatic updates, each plot would be repainted separately, after the rest of the window.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.canvas = Canvas()
        self._left_axis = AxisItem("left")
        self._bottom_axis = AxisItem("bottom")
        self.drawing: Drawing | None = None
        self._axes: tuple[Axis, Axis] | None = None
        self._drag_handler: DragHandler | None = None
        self._pointer_position: QPointF | None = None  # in canvas pixels
        self._is_keyboard_pointer = False
        self.centralLayout.setContentsMargins(2, 6, 12, 3)
        self.centralLayout.setSpacing(0)
        self.centralLayout.addItem(self._left_axis, 0, 0)
        self.centralLayout.addItem(self.canvas, 0, 1)
        self.centralLayout.addItem(self._bottom_axis, 1, 1)
        self.canvas.geometryChanged.connect(self._update_scale)
        self.canvas.geometryChanged.connect(self._update_hover)
        self.centralWidget.hide()  # until there is a drawing

    def draw(self, drawing: Drawing | None) -> None:
        """Show `drawing`, or nothing if it is None. The axes do not change during a drag."""
        self.drawing = drawing
        self.canvas.set_marks(drawing.marks if drawing else ())
        if drawing and not (self._drag_handler and self._axes):
            previous_x, previous_y = self._axes or (None, None)
            self._axes = drawing.x.with_sticky_span(previous_x), drawing.y.with_sticky_span(previous_y)
        self.centralWidget.setVisible(drawing is not None)
        self._update_scale()
        self.centralLayout.activate()
        self._update_hover()

    def _update_scale(self) -> None:
        self.viewport().update()
        if self.drawing is None or self._axes is None:
            self.canvas.mapping = None
            return
        x, y = self._axes
        size = self.canvas.size()
        scale = Scale.from_axes(x, y, size.width(), size.height(), self.drawing.aspect_ratio)
        self.canvas.mapping = scale
        self._bottom_axis.show_axis(None if self.drawing.hide_axes else x, scale.x_range, scale.width)
        self._left_axis.show_axis(None if self.drawing.hide_axes else y, scale.y_range, scale.height)
        self.canvas.grid_positions = self._bottom_axis.grid_positions, self._left_axis.grid_positions

    def map_to_widget(self, x: float, y: float) -> QPointF:
        """Map the data point (`x`, `y`) to this widget's pixel coordinates."""
        scale = self.canvas.mapping
        assert scale is not None
        return QPointF(float(scale.map_x(x)), float(scale.map_y(y))) + QPointF(self.canvas.pos())

    def _get_pointer(self) -> Pointer | None:
        """Return the pointer, or None if it is off the canvas. During a drag it is clamped to the canvas."""
        scale = self.canvas.mapping
        position = self._pointer_position
        if (
            scale is None
            or position is None
            or not (self._drag_handler or self.canvas.rect().contains(position))
        ):
            return None
        return Pointer(min(max(position.x(), 0), scale.width), min(max(position.y(), 0), scale.height), scale)

    def _find_handle(self, pointer: Pointer) -> Handle | None:
        handles = [mark for mark in self.canvas.iterate_marks() if isinstance(mark, Handle)]
        hits = (
            handle for handle in reversed(handles) if handle.get_tooltip(pointer.scale, pointer.x, pointer.y)
        )
        return next(hits, None)

    def _find_tooltip(self, drawing: Drawing, pointer: Pointer) -> Tooltip | None:
        x, y, scale = pointer
        with np.errstate(all="ignore"):
            tooltips = [
                tooltip for mark in self.canvas.iterate_marks() if (tooltip := mark.get_tooltip(scale, x, y))
            ]
            if tooltips:
                return min(tooltips, key=lambda candidate: candidate.distance)
            text = drawing.get_hover_text(*pointer.point) if drawing.get_hover_text else None
        return Tooltip(HIT_RADIUS_PIXELS, x, y, text) if text else None

    def _update_hover(self) -> None:
        pointer = self._get_pointer()
        drawing = self.drawing
        tooltip = None
        circle = None
        if pointer and drawing:
            radius = drawing.get_brush_radius() if drawing.get_brush_radius else 0
            if self._is_keyboard_pointer:
                radius = max(radius, KEYBOARD_POINTER_RADIUS)
            if radius:
                circle = QPointF(pointer.x, pointer.y), radius
            if not self._drag_handler:
                tooltip = self._find_tooltip(drawing, pointer)
            cursor = (
                Qt.CursorShape.OpenHandCursor if self._find_handle(pointer) else Qt.CursorShape.ArrowCursor
            )
            self.viewport().setCursor(cursor)
        if (tooltip, circle) != (self.canvas.tooltip, self.canvas.pointer_circle):
            self.canvas.tooltip = tooltip
            self.canvas.pointer_circle = circle
            self.viewport().update()

    def _press_pointer(self) -> None:
        if (pointer := self._get_pointer()) is None or self.drawing is None:
            return
        if handle := self._find_handle(pointer):
            self._drag_handler = lambda moved: handle.on_drag(*moved.point)
        elif self.drawing.on_press:
            self._drag_handler = self.drawing.on_press(pointer)

    def _move_pointer(self, position: QPointF) -> None:
        self._pointer_position = position
        if self._drag_handler and (pointer := self._get_pointer()):
            self._drag_handler(pointer)
        self._update_hover()

    def _release_pointer(self) -> None:
        was_dragging = self._drag_handler is not None
        self._drag_handler = None
        self.released.emit()
        if was_dragging:
            self.draw(self.drawing)  # applies the axes that were deferred

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pointer_position = event.position() - self.canvas.pos()
            self._is_keyboard_pointer = False
            self._press_pointer()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._is_keyboard_pointer = False
        self._move_pointer(event.position() - self.canvas.pos())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._release_pointer()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer_position = None
        self._update_hover()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows move a pointer, Enter clicks, and Shift with the arrows drags."""
        key = Qt.Key(event.key())
        position = self._pointer_position or self.canvas.rect().center()
        if key in ARROW_KEY_DIRECTIONS:
            self._pointer_position = position
            self._is_keyboard_pointer = True
            if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._release_pointer()
            elif not self._drag_handler:
                self._press_pointer()
            target = position + QPointF(*ARROW_KEY_DIRECTIONS[key]) * KEY_STEP_PIXELS
            size = self.canvas.size()
            x = min(max(target.x(), 0), size.width())
            y = min(max(target.y(), 0), size.height())
            self._move_pointer(QPointF(x, y))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pointer_position = position
            self._press_pointer()
            self._release_pointer()
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift and self._is_keyboard_pointer:
            self._release_pointer()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._is_keyboard_pointer = True
            self._move_pointer(self.canvas.rect().center())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._release_pointer()
        self.leaveEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "canvas"):
            self.setBackground(theme.get_colour("card"))
            self._update_scale()
        super().changeEvent(event)
