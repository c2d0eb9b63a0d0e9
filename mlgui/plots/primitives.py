"""Batched painting of lines, markers, heat maps and text, in pixel coordinates."""

from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPen, QPixmap, QTransform

from mlgui.base.arrays import Array
from mlgui.plots.polylines import MAX_UNCLIPPED_PIXELS, clip_segments, simplify_polyline
from mlgui.plots.transform import Scale
from mlgui.widgets import theme
from mlgui.widgets.theme import ColourRole, get_colour

MARKER_SHAPES = ("o", "t1", "s", "d", "t", "p", "h")  # one per class, so that colour is never the only cue
MAX_FILL_PIXELS = 30_000  # polygons and heat maps that extend further are not painted
MAX_LINE_WIDTH = 6  # a wider pen paints a band, whose width does not follow the zoom
MIN_OUTLINED_MARKER_SIZE = 6
MAX_UNBATCHED_MARKER_COUNT = 4
MAX_VECTOR_MARKER_COUNT = 3000  # more are exported as pixmaps
MAX_UNMERGED_MARKER_COUNT = 3000  # with more, each pixel gets at most one marker
RAMP_SIZE = 128  # opacity levels of each colour in a heat map
_MARKER_SCALES = {"o": 1.0, "s": 0.9}
_DEFAULT_MARKER_SCALE = 1.18


def paint_segments(painter: QPainter, scale: Scale, endpoints: Array, pen: QPen) -> None:
    """Paint a line for each row (x0, y0, x1, y1) of `endpoints` (k, 4). Rows with NaN are skipped."""
    endpoints = clip_segments(scale, endpoints)
    if len(endpoints):
        lines = PrimitiveArray(QLineF, 4)
        lines.resize(len(endpoints))
        lines.ndarray()[:] = endpoints
        painter.setPen(pen)
        painter.drawLines(*lines.drawargs())


def paint_polyline(painter: QPainter, scale: Scale, x: Array, y: Array, pen: QPen) -> None:
    """Paint a line through the points `x`, `y` (k,). NaN breaks the line."""
    if pen.widthF() > 1:  # thin lines are fast without simplification
        x, y = simplify_polyline(x, y, scale.width)
    # Separate segments are many times faster than one thick path, but each restarts the dash pattern.
    if (
        pen.style() != Qt.PenStyle.SolidLine
        and len(x) > 2
        and np.nanmax(np.abs([x, y]), initial=0) <= MAX_UNCLIPPED_PIXELS
    ):
        painter.strokePath(pg.arrayToQPath(x, y, connect="finite"), pen)
    else:
        paint_segments(painter, scale, np.column_stack([x[:-1], y[:-1], x[1:], y[1:]]), pen)


def make_pen(line_colour: QColor, width: float, dashed: bool = False) -> QPen:
    """Return a pen of `width` pixels, multiplied by zoom² if 1 < `width` <= `MAX_LINE_WIDTH`."""
    result = QPen(line_colour, width * theme.get_zoom() ** 2 if 1 < width <= MAX_LINE_WIDTH else width)
    if width > MAX_LINE_WIDTH:
        result.setCapStyle(Qt.PenCapStyle.RoundCap)
    if dashed:
        result.setDashPattern([6 / width, 4 / width])  # Qt's unit is the pen's width
        result.setCapStyle(Qt.PenCapStyle.FlatCap)
    return result


def is_vector_painter(painter: QPainter) -> bool:
    """Return whether `painter` records a QPicture, as it does for SVG export."""
    return painter.paintEngine().type() == QPaintEngine.Type.Picture


def _paint_marker_path(
    painter: QPainter, centre: QPointF, shape: str, role: ColourRole, size: int, fill: str, pixel_ratio: float
) -> None:
    extent = size * pixel_ratio * _MARKER_SCALES.get(shape, _DEFAULT_MARKER_SCALE)
    path = QTransform.fromScale(extent, extent).map(Symbols[shape]).translated(centre)
    is_large = size >= MIN_OUTLINED_MARKER_SIZE
    if fill == "solid":
        fill_colour = QColor(get_colour(role))
        if is_large:
            painter.strokePath(path, QPen(get_colour("card"), 1.6 * pixel_ratio))
        else:
            fill_colour.setAlphaF(0.65)
        painter.fillPath(path, fill_colour)
    else:
        if fill == "hollow":
            painter.fillPath(path, get_colour("card"))
        painter.strokePath(path, QPen(get_colour(role), (1.4 if is_large else 0.8) * pixel_ratio))


@lru_cache(maxsize=512)
def _render_sprite(
    active_theme: theme.Theme, shape: str, role: ColourRole, size: int, fill: str, pixel_ratio: float
) -> QPixmap:
    """Return one marker as a pixmap. `active_theme` is only a cache key."""
    side = int((size + 5) * pixel_ratio)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _paint_marker_path(painter, QPointF(side / 2, side / 2), shape, role, size, fill, pixel_ratio)
    pixmap.setDevicePixelRatio(pixel_ratio)
    return pixmap


def paint_marker(
    painter: QPainter, x: float, y: float, shape: str, role: ColourRole, size: int, fill: str
) -> None:
    """Paint one marker centred on (`x`, `y`). `fill` is "solid", "hollow" or "ring" (transparent)."""
    if is_vector_painter(painter):
        _paint_marker_path(painter, QPointF(x, y), shape, role, theme.scale_pixels(size), fill, 1)
        return
    pixel_ratio = painter.device().devicePixelRatioF()
    sprite = _render_sprite(theme.get_theme(), shape, role, theme.scale_pixels(size), fill, pixel_ratio)
    half_side = sprite.deviceIndependentSize().width() / 2
    painter.drawPixmap(QPointF(x - half_side, y - half_side), sprite)


def paint_markers(
    painter: QPainter, x: Array, y: Array, shape: str, role: ColourRole, size: int, fill: str
) -> None:
    """Paint a marker, as `paint_marker` does, at each point of `x`, `y` (k,)."""
    if len(x) <= (MAX_VECTOR_MARKER_COUNT if is_vector_painter(painter) else MAX_UNBATCHED_MARKER_COUNT):
        for point_x, point_y in zip(x.tolist(), y.tolist(), strict=True):
            paint_marker(painter, point_x, point_y, shape, role, size, fill)
        return
    if len(x) > MAX_UNMERGED_MARKER_COUNT:
        pixel_ids = x.astype(int) * 8192 + y.astype(int)
        _, indices = np.unique(pixel_ids, return_index=True)
        x = x[indices]
        y = y[indices]
    pixel_ratio = painter.device().devicePixelRatioF()
    sprite = _render_sprite(theme.get_theme(), shape, role, theme.scale_pixels(size), fill, pixel_ratio)
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(x))
    rows = fragments.ndarray()
    rows[:, 0] = x
    rows[:, 1] = y
    # sourceLeft, sourceTop, width, height, scaleX, scaleY, rotation, opacity
    rows[:, 2:] = 0, 0, sprite.width(), sprite.height(), 1 / pixel_ratio, 1 / pixel_ratio, 0, 1
    painter.drawPixmapFragments(*fragments.drawargs(), sprite)  # type: ignore[call-arg]


@lru_cache(maxsize=64)
def _make_colour_ramps(active_theme: theme.Theme, roles: tuple[ColourRole, ...]) -> Array:
    """Return `RAMP_SIZE` RGB32 pixels from the card's colour to each of `roles`, concatenated.

    `active_theme` is only a cache key.
    """
    background = np.array([get_colour("card").getRgb()])
    foregrounds = np.array([get_colour(role).getRgb() for role in roles])
    rgba = background + np.linspace(0, 1, RAMP_SIZE)[:, None] * (foregrounds - background)[:, None]
    bgra = rgba[..., [2, 1, 0, 3]]
    return np.ascontiguousarray(bgra.round(), np.uint8).view("<u4").ravel()


def paint_heat_map(
    painter: QPainter,
    rect: QRectF,
    opacity: Array,
    roles: tuple[ColourRole, ...],
    colour_indices: Array | int,
) -> None:
    """Fill `rect` with interpolated samples of the colours `roles[colour_indices]`.

    `opacity` (rows, columns) has row 0 at the bottom. It is clamped to [0, 1], and NaN counts as 0.
    """
    levels = (np.fmin(np.fmax(opacity, 0), 1) * (RAMP_SIZE - 1)).astype(np.intp)
    ramps = _make_colour_ramps(theme.get_theme(), roles)
    pixels = ramps.take(levels + RAMP_SIZE * colour_indices)[::-1].astype(np.uint32, order="C")
    height, width = pixels.shape
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    source = QRectF(0.5, 0.5, width - 1, height - 1)  # samples lie at pixel centres
    painter.drawImage(rect, QImage(pixels.data, width, height, QImage.Format.Format_RGB32), source)
    painter.restore()


def compute_text_rect(
    text: str, x: float, y: float, anchor: tuple[float, float], size: int, bold: bool
) -> QRectF:
    """Return the bounds of `text`. `anchor` gives the fractions that lie left of and above (`x`, `y`)."""
    lines = text.split("\n")
    width = max(theme.measure_text_width(line, size, bold) for line in lines) + 6
    height = theme.scale_pixels(size + 4) * len(lines)
    return QRectF(x - anchor[0] * width, y - anchor[1] * height, width, height)


def clamp_to_canvas(rect: QRectF, scale: Scale) -> QRectF:
    """Return `rect` moved into the canvas. If it is too large, its top left corner stays visible."""
    left = min(rect.left(), scale.width - rect.width())
    top = min(rect.top(), scale.height - rect.height())
    return QRectF(QPointF(max(left, 0), max(top, 0)), rect.size())


def paint_text(
    painter: QPainter, rect: QRectF, text: str, role: ColourRole, size: int, bold: bool, has_backdrop: bool
) -> None:
    """Paint `text` centred in `rect`, over the card's colour at partial alpha if `has_backdrop`."""
    if has_backdrop:
        backdrop = QColor(get_colour("card"))
        backdrop.setAlpha(150)
        painter.fillRect(rect, backdrop)
    painter.setFont(theme.get_font(size, bold))
    painter.setPen(get_colour(role))
    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)
