"""3-D surface plots. Polygons are painted back to front, so OpenGL is not needed."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from mlgui.base.arrays import Array, Span
from mlgui.base.grid import Grid
from mlgui.base.messages import Text
from mlgui.contract.settings import SettingValues
from mlgui.plots import primitives
from mlgui.plots.marks import CachedLayer, Curve, Label, Mark
from mlgui.plots.polylines import MAX_UNCLIPPED_PIXELS
from mlgui.plots.transform import Axis, Scale
from mlgui.plots.viewport import DragHandler, Drawing, Pointer
from mlgui.widgets.theme import ColourRole, get_colour

DEGREES_PER_PIXEL = 0.5
ColourMap = Callable[[float], tuple[ColourRole, float]]  # z → (colour, opacity)


@dataclass(frozen=True)
class Camera:
    """An orthographic projection of the box `bounds`."""

    azimuth: float  # degrees
    elevation: float  # degrees
    bounds: tuple[Span, Span, Span]  # the ranges of x, y and z
    height: float = 0.65  # of the box, relative to its width

    def project(self, x: ArrayLike, y: ArrayLike, z: ArrayLike) -> tuple[Array, Array, Array]:
        """Return screen x, screen y and depth (larger is further), with each side of the base 2 long."""
        u, v, w = (
            2 * (np.asarray(values, float) - low) / (high - low or 1) - 1
            for values, (low, high) in zip((x, y, z), self.bounds, strict=True)
        )
        azimuth, elevation = np.radians([self.azimuth, self.elevation])
        screen_x = u * np.cos(azimuth) - v * np.sin(azimuth)
        depth = u * np.sin(azimuth) + v * np.cos(azimuth)
        screen_y = depth * np.sin(elevation) + self.height * w * np.cos(elevation)
        return screen_x, screen_y, depth


@dataclass(frozen=True, eq=False)
class _Facets(Mark):
    """One quadrilateral for each grid cell, coloured by the mean z of its corners."""

    camera: Camera
    grid: Grid
    z: Array
    colour_map: ColourMap

    def paint(self, painter: QPainter, scale: Scale) -> None:
        screen_x, screen_y, depth = self.camera.project(self.grid.u, self.grid.v[:, None], self.z)
        pixels = np.nan_to_num(np.stack([scale.map_x(screen_x), scale.map_y(screen_y)], axis=-1))
        pixels = pixels.clip(-MAX_UNCLIPPED_PIXELS, MAX_UNCLIPPED_PIXELS)
        corners = [[QPointF(x, y) for x, y in row] for row in pixels.tolist()]
        mean_z = (self.z[:-1, :-1] + self.z[1:, 1:] + self.z[1:, :-1] + self.z[:-1, 1:]) / 4
        for index in np.argsort(-depth[:-1, :-1], axis=None).tolist():
            i, j = divmod(index, mean_z.shape[1])
            role, opacity = self.colour_map(mean_z[i, j])
            opacity = round(float(np.nan_to_num(opacity)), 2)  # rounded, so that the colour cache is hit
            painter.setBrush(get_colour(role, opacity))
            painter.setPen(primitives.make_pen(get_colour(role, min(1, opacity + 0.2)), 1))
            painter.drawConvexPolygon(
                [corners[i][j], corners[i][j + 1], corners[i + 1][j + 1], corners[i + 1][j]]
            )


def _make_axis_marks(camera: Camera, axis_labels: tuple[Text, Text, Text]) -> list[Mark]:
    """Return the outline of the box's base, a z axis at its leftmost corner, and the three labels."""
    x_range, y_range, z_range = camera.bounds
    corner_x = np.array(x_range)[[0, 1, 1, 0, 0]]
    corner_y = np.array(y_range)[[0, 0, 1, 1, 0]]
    x, y, depth = camera.project(corner_x, corner_y, z_range[0])
    edge_depths = depth[:-1] + depth[1:]
    marks: list[Mark] = [Curve(x, y, "faint", width=1.2)]
    for text, parallel_edges in zip(axis_labels[:2], ([0, 2], [1, 3]), strict=True):
        k = parallel_edges[int(edge_depths[parallel_edges].argmin())]  # the nearer edge
        marks.append(Label(text, (x[k] + x[k + 1]) / 2, (y[k] + y[k + 1]) / 2, "muted", (0.5, -0.3)))
    leftmost = x.argmin()
    z_axis_x, z_axis_y, _ = camera.project(corner_x[leftmost], corner_y[leftmost], np.array(z_range))
    marks.append(Curve(np.broadcast_to(z_axis_x, 2), z_axis_y, "faint", width=1.2))
    marks.append(Label(axis_labels[2], float(x.min()), z_axis_y[1], "muted", (1, 0.5)))
    return marks


def make_surface_drawing(
    cache_key: Hashable,
    grid: Grid,
    z: Array,
    colour_map: ColourMap,
    axis_labels: tuple[Text, Text, Text],
    angles: tuple[float, float],
    on_drag: Callable[[SettingValues], None],
    make_overlay: Callable[[Camera], Sequence[Mark]],
    min_z_limit: float = -np.inf,
) -> Drawing:
    """Return a rotatable drawing of `z` (len(grid.v), len(grid.u)), with `make_overlay`'s marks on top.

    `angles` is (azimuth, elevation) in degrees. The surface is repainted only when they or `cache_key`
    change. The z axis reaches at least `min_z_limit`, so that a change in the surface's height is visible.
    """
    x_range = grid.u[0], grid.u[-1]
    y_range = grid.v[0], grid.v[-1]
    z_range = float(z.min()), max(float(z.max()), min_z_limit)
    camera = Camera(*angles, (x_range, y_range, z_range))

    def build_marks() -> list[Mark]:
        return [*_make_axis_marks(camera, axis_labels), _Facets(camera, grid, z, colour_map)]

    return make_rotatable_drawing(
        [CachedLayer((cache_key, angles), build_marks), *make_overlay(camera)], camera, on_drag
    )


def make_rotatable_drawing(
    marks: Sequence[Mark],
    camera: Camera,
    on_drag: Callable[[SettingValues], None],
    equal_aspect: bool = False,
) -> Drawing:
    """Return a drawing of `marks` projected by `camera`. A drag sends `on_drag` the `camera` setting."""

    def start_rotation(start: Pointer) -> DragHandler:
        def rotate_camera(pointer: Pointer) -> None:
            azimuth = (camera.azimuth + (pointer.x - start.x) * DEGREES_PER_PIXEL) % 360
            elevation = min(max(camera.elevation + (pointer.y - start.y) * DEGREES_PER_PIXEL, 0), 90)
            on_drag({"camera": (azimuth, elevation)})

        return rotate_camera

    # The base's half diagonal is √2, so these limits hold it at every azimuth.
    radians = np.radians(camera.elevation)
    y_limit = abs(1.45 * np.sin(radians)) + abs(0.95 * camera.height * np.cos(radians))
    x_axis = Axis("", (-1.6, 1.6))
    y_axis = Axis("", (-y_limit - 0.1, y_limit))
    return Drawing(
        marks, x_axis, y_axis, aspect_ratio=1 if equal_aspect else 0, hide_axes=True, on_press=start_rotation
    )
