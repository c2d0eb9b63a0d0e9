"""Marks that are painted as images: heat maps and arrays of pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from mlgui.base.arrays import Array, Span
from mlgui.base.grid import Grid
from mlgui.plots import primitives
from mlgui.plots.marks import Box, Mark
from mlgui.plots.primitives import MAX_FILL_PIXELS
from mlgui.plots.transform import Scale
from mlgui.widgets.theme import ColourRole


@dataclass(frozen=True, eq=False)
class HeatMap(Mark):
    """Colours sampled on `grid` and smoothly interpolated."""

    grid: Grid
    opacity: Array  # (len(grid.v), len(grid.u)), from 0 to 1
    colours: Sequence[ColourRole]
    colour_indices: Array | int = 0  # into `colours`: one for each sample, or one for all

    def paint(self, painter: QPainter, scale: Scale) -> None:
        left, right = scale.map_x(self.grid.u[[0, -1]])
        bottom, top = scale.map_y(self.grid.v[[0, -1]])
        if max(right - left, bottom - top) <= MAX_FILL_PIXELS:
            rect = QRectF(QPointF(left, top), QPointF(right, bottom))
            primitives.paint_heat_map(painter, rect, self.opacity, tuple(self.colours), self.colour_indices)


@dataclass(frozen=True, eq=False)
class RasterImage(Mark):
    """uint8 `pixels`, (height, width) or (height, width, 3), with row 0 at the top."""

    pixels: Array
    smooth: bool = True  # bilinear scaling if true, nearest-neighbour if false
    x_range: Span | None = None  # (0, width) by default
    y_range: Span | None = None  # (0, height) by default

    def paint(self, painter: QPainter, scale: Scale) -> None:
        pixels = np.ascontiguousarray(self.pixels)
        height, width = pixels.shape[:2]
        image_format = QImage.Format.Format_RGB888 if pixels.ndim == 3 else QImage.Format.Format_Grayscale8
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.smooth)
        rect = Box(self.x_range or (0, width), self.y_range or (0, height), "card").get_rect(scale)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # it slows drawImage
        painter.drawImage(rect, QImage(pixels.data, width, height, pixels.strides[0], image_format))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
