"""The marks that a view can put on a plot: immutable values in data coordinates, painted in order.

Widths and sizes are in pixels. An opacity below 1 blends a colour with the card's; it does not show the
marks beneath.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from mlgui.base.arrays import Array, Span
from mlgui.base.messages import Text, format_number
from mlgui.plots import primitives
from mlgui.plots.hit_testing import HIT_RADIUS_PIXELS, find_nearest_point
from mlgui.plots.polylines import MAX_UNCLIPPED_PIXELS
from mlgui.plots.primitives import MAX_FILL_PIXELS
from mlgui.plots.transform import Scale
from mlgui.widgets.theme import ColourRole, get_colour


class Tooltip(NamedTuple):
    """Hover text that points at the pixel (`x`, `y`)."""

    distance: float  # pixels from the pointer; the nearest tooltip is shown
    x: float
    y: float
    text: str
    inset: Mark | None = None  # painted while the tooltip is shown


class Mark:
    """The base class of everything that a canvas paints."""

    def paint(self, painter: QPainter, scale: Scale) -> None:
        """Paint the mark in pixels, mapping its data coordinates with `scale`."""
        raise NotImplementedError

    def get_tooltip(self, scale: Scale, x: float, y: float) -> Tooltip | None:
        """Return the tooltip for a pointer at the pixel (`x`, `y`), or None if the mark is not hit."""
        return None

    def get_labels(self) -> Sequence[Label]:
        """Return the labels that the canvas paints after all marks, arranged to avoid overlaps."""
        return ()


@dataclass(frozen=True, eq=False)
class _Series(Mark):
    """Points `x` (k,), `y` (k,). They have tooltips if `name` or `describe` is given."""

    x: ArrayLike
    y: ArrayLike
    colour: ColourRole = "model"
    _: KW_ONLY
    name: Text | None = None  # shown in the tooltip, above the coordinates
    describe: Callable[[int], str] | None = None  # point index → the whole tooltip text

    def get_tooltip(self, scale: Scale, x: float, y: float) -> Tooltip | None:
        index, distance = find_nearest_point(scale, self.x, self.y, x, y)
        if distance > HIT_RADIUS_PIXELS or (self.name is None and self.describe is None):
            return None
        data_x = float(np.ravel(self.x)[index])
        data_y = float(np.ravel(self.y)[index])
        text = self.describe(index) if self.describe else _describe_point(self.name, data_x, data_y)
        return Tooltip(distance, float(scale.map_x(data_x)), float(scale.map_y(data_y)), text)


def _describe_point(name: Text | None, x: float, y: float) -> str:
    return f"{name}\n{format_number(x, 4)}, {format_number(y, 4)}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Curve(_Series):
    """A polyline. NaN splits it into separate lines."""

    width: float = 2.5
    opacity: float = 1.0
    dashed: bool = False
    label: Text | None = None  # shown at the last point whose y is not NaN

    def paint(self, painter: QPainter, scale: Scale) -> None:
        pen = primitives.make_pen(get_colour(self.colour, self.opacity), self.width, self.dashed)
        primitives.paint_polyline(painter, scale, scale.map_x(self.x), scale.map_y(self.y), pen)

    def get_labels(self) -> Sequence[Label]:
        if not self.label:
            return ()
        x = np.ravel(self.x)
        y = np.ravel(self.y)
        valid_indices = np.flatnonzero(~np.isnan(y))
        return [Label(self.label, x[i], y[i], self.colour, (1, 1.2), bold=True) for i in valid_indices[-1:]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Points(_Series):
    """Scatter markers."""

    size: int | Array = 9  # one for all points, or (k,)
    shape: str = "o"  # a pyqtgraph symbol name
    fill: str = "solid"  # or "hollow" (filled with the card's colour), or "ring" (transparent)

    def paint(self, painter: QPainter, scale: Scale) -> None:
        if isinstance(self.x, float) and isinstance(self.y, float) and isinstance(self.size, int):
            pixel_x, pixel_y = scale.map_to_pixel(self.x, self.y)  # a single marker avoids NumPy's overhead
            if scale.contains_pixel(pixel_x, pixel_y):
                primitives.paint_marker(
                    painter, pixel_x, pixel_y, self.shape, self.colour, self.size, self.fill
                )
            return
        x = np.atleast_1d(scale.map_x(self.x))
        y = np.atleast_1d(scale.map_y(self.y))
        is_visible = scale.contains_pixel(x, y)
        sizes = [self.size] if isinstance(self.size, int) else np.unique(self.size).tolist()
        for size in sizes:
            mask = is_visible & (self.size == size)
            primitives.paint_markers(painter, x[mask], y[mask], self.shape, self.colour, size, self.fill)


@dataclass(frozen=True, eq=False)
class LineSegments(Mark):
    """Separate straight lines from (`x0`, `y0`) to (`x1`, `y1`). The four arrays are broadcast together."""

    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    colour: ColourRole = "model"
    width: float = 1.0
    opacity: float = 1.0

    def paint(self, painter: QPainter, scale: Scale) -> None:
        endpoints = np.broadcast_arrays(
            scale.map_x(self.x0), scale.map_y(self.y0), scale.map_x(self.x1), scale.map_y(self.y1)
        )
        pen = primitives.make_pen(get_colour(self.colour, self.opacity), self.width)
        primitives.paint_segments(painter, scale, np.column_stack(endpoints), pen)


@dataclass(frozen=True, eq=False)
class Area(Mark):
    """A filled polygon with vertices `x` (k,), `y` (k,)."""

    x: ArrayLike
    y: ArrayLike
    colour: ColourRole
    opacity: float = 1.0

    def paint(self, painter: QPainter, scale: Scale) -> None:
        vertices = np.column_stack([scale.map_x(self.x), scale.map_y(self.y)])
        if np.abs(vertices).max() < MAX_FILL_PIXELS:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(get_colour(self.colour, self.opacity))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # slow, and an outline hides it
            painter.drawPolygon([QPointF(x, y) for x, y in vertices.tolist()])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@dataclass(frozen=True, eq=False)
class Arrow(Mark):
    """An arrow from the point `tail` to the point `head`."""

    tail: Span
    head: Span
    colour: ColourRole = "model"

    def paint(self, painter: QPainter, scale: Scale) -> None:
        # Pixels are complex numbers here, so that multiplying by `direction` rotates an offset.
        tail, head = (
            complex(float(scale.map_x(x)), float(scale.map_y(y))) for x, y in (self.tail, self.head)
        )
        if not 1 < abs(head - tail) < MAX_UNCLIPPED_PIXELS:
            return
        direction = (head - tail) / abs(head - tail)
        shaft_end = head - direction * 9
        head_vertices = [head - direction * offset for offset in (0, 13 + 6j, 13 - 6j)]
        painter.setPen(primitives.make_pen(get_colour(self.colour), 2.5))
        painter.drawLine(QPointF(tail.real, tail.imag), QPointF(shaft_end.real, shaft_end.imag))
        painter.setPen(primitives.make_pen(get_colour(self.colour), 1))
        painter.setBrush(get_colour(self.colour))
        painter.drawPolygon(QPolygonF([QPointF(z.real, z.imag) for z in head_vertices]))


@dataclass(frozen=True, eq=False, kw_only=True)
class Rule(Mark):
    """A line that spans the plot: vertical at `x`, or horizontal at `y`."""

    x: float | None = None
    y: float | None = None
    colour: ColourRole = "muted"
    dashed: bool = True
    width: float = 1.2
    label: Text | None = None

    def paint(self, painter: QPainter, scale: Scale) -> None:
        x0, x1 = (0, scale.width) if self.x is None else (scale.map_x(self.x),) * 2
        y0, y1 = (0, scale.height) if self.y is None else (scale.map_y(self.y),) * 2
        pen = primitives.make_pen(get_colour(self.colour), self.width, self.dashed)
        primitives.paint_segments(painter, scale, np.array([[x0, y0, x1, y1]], float), pen)

    def get_labels(self) -> Sequence[Label]:
        x = -np.inf if self.x is None else self.x
        y = np.inf if self.y is None else self.y
        return [Label(self.label, x, y, self.colour, (-0.02, -0.1))] if self.label else ()


@dataclass(frozen=True, eq=False)
class Box(Mark):
    """An axis-aligned rectangle, filled unless `outline` is true."""

    x_range: Span
    y_range: Span
    colour: ColourRole
    opacity: float = 1.0
    outline: bool = False
    tooltip_text: Text | None = None

    def get_rect(self, scale: Scale) -> QRectF:
        """Return the box in pixels, with each coordinate clamped to [−9, 9000]."""
        corners = (scale.map_to_pixel(x, y) for x, y in zip(self.x_range, self.y_range, strict=True))
        first, second = (QPointF(min(max(x, -9), 9000), min(max(y, -9), 9000)) for x, y in corners)
        return QRectF(first, second).normalized()

    def paint(self, painter: QPainter, scale: Scale) -> None:
        if self.outline:
            x = scale.map_x(self.x_range)[[0, 1, 1, 0, 0]]
            y = scale.map_y(self.y_range)[[0, 0, 1, 1, 0]]
            primitives.paint_polyline(painter, scale, x, y, primitives.make_pen(get_colour(self.colour), 3))
        else:
            painter.fillRect(self.get_rect(scale), get_colour(self.colour, self.opacity))

    def get_tooltip(self, scale: Scale, x: float, y: float) -> Tooltip | None:
        if self.tooltip_text and self.get_rect(scale).contains(x, y):
            return Tooltip(HIT_RADIUS_PIXELS, x, y, str(self.tooltip_text))
        return None


@dataclass(frozen=True, eq=False)
class Label(Mark):
    """Text at a data point. It is clamped to the canvas, so an infinite coordinate selects that edge."""

    text: Text
    x: float
    y: float
    colour: ColourRole = "ink"
    anchor: Span = (0.5, 0.5)  # the fractions of its width and height that lie left of and above (x, y)
    bold: bool = False
    inline: bool = False  # painted in mark order, with no backdrop and no overlap handling
    size: int = 12
    movable: bool = True  # on overlap with an earlier label: moved vertically if true, omitted if false
    background: ColourRole | None = None  # an opaque fill, for legibility over an image

    def get_rect(self, scale: Scale) -> QRectF:
        """Return the label's bounds in pixels, before any overlap handling."""
        x, y = scale.map_to_pixel(self.x, self.y)
        rect = primitives.compute_text_rect(str(self.text), x, y, self.anchor, self.size, self.bold)
        return primitives.clamp_to_canvas(rect, scale)

    def paint_in_rect(self, painter: QPainter, rect: QRectF) -> None:
        """Paint the background and the text in `rect`, ignoring `x` and `y`."""
        if self.background is not None:
            painter.fillRect(rect, get_colour(self.background))
        has_backdrop = self.movable and not self.inline and self.background is None
        primitives.paint_text(painter, rect, str(self.text), self.colour, self.size, self.bold, has_backdrop)

    def paint(self, painter: QPainter, scale: Scale) -> None:
        if self.inline:
            self.paint_in_rect(painter, self.get_rect(scale))

    def get_labels(self) -> Sequence[Label]:
        return () if self.inline else (self,)


@dataclass(frozen=True, eq=False)
class Handle(Mark):
    """A draggable point. `on_drag` receives the pointer's data coordinates at each move."""

    x: float
    y: float
    on_drag: Callable[[float, float], None]
    name: Text
    colour: ColourRole = "model"
    size: float = 8  # the radius; 0 hides the handle, where another mark shows the dragged point

    def paint(self, painter: QPainter, scale: Scale) -> None:
        x = scale.map_x(self.x)
        y = scale.map_y(self.y)
        if self.size and scale.contains_pixel(x, y):
            centre = QPointF(float(x), float(y))
            painter.setPen(primitives.make_pen(get_colour(self.colour), 2.5))
            painter.setBrush(get_colour("card"))
            painter.drawEllipse(centre, self.size, self.size)
            painter.setBrush(get_colour(self.colour))
            painter.drawEllipse(centre, 2, 2)

    def get_tooltip(self, scale: Scale, x: float, y: float) -> Tooltip | None:
        _, distance = find_nearest_point(scale, self.x, self.y, x, y)
        if distance > HIT_RADIUS_PIXELS:
            return None
        text = _describe_point(self.name, self.x, self.y)
        return Tooltip(0, float(scale.map_x(self.x)), float(scale.map_y(self.y)), text)


@dataclass(frozen=True, eq=False)
class CachedLayer(Mark):
    """Marks that are built and painted once, and reused for as long as `key` stays equal."""

    key: Hashable
    build: Callable[[], Sequence[Mark]] = field(repr=False)
