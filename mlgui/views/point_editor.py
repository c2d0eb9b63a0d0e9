"""Turns presses and drags on a plot into edits of a data set's points."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlgui.base.arrays import Array
from mlgui.data.dataset import Dataset
from mlgui.data.point_editing import PointSet
from mlgui.plots.hit_testing import HIT_RADIUS_PIXELS, find_nearest_point
from mlgui.plots.viewport import DragHandler, Pointer

BRUSH_RADIUS_PIXELS = 22
SPRAY_POINT_COUNT = 3  # for each move of the pointer


@dataclass
class PointEditor:
    """The selected tool and class. The scene frame supplies the callbacks, and the toolbar sets the rest."""

    get_dataset: Callable[[], Dataset | None]  # the latest data, which may be newer than the plotted snapshot
    on_edit: Callable[[PointSet], None]
    tool: str = "move"  # or add, spray, erase, relabel
    label: int = 0  # the class index of added and relabelled points

    def get_brush_radius(self) -> float:
        """Return the tool's radius in pixels, or 0 if it acts on a single point."""
        return BRUSH_RADIUS_PIXELS if self.tool in ("spray", "erase", "relabel") else 0

    def handle_press(self, pointer: Pointer) -> DragHandler | None:
        """Apply the tool at `pointer`. Return the drag handler, or None if there is nothing to edit."""
        data = self.get_dataset()
        if data is None or not data.is_editable:
            return None
        point_set = PointSet.from_dataset(data)
        self.label = min(self.label, len(data.class_names or ()))
        index, distance = find_nearest_point(
            pointer.scale, data.get_axis_values(0), data.get_axis_values(1), pointer.x, pointer.y
        )
        if self.tool == "move" and distance > HIT_RADIUS_PIXELS:
            return None
        if self.tool == "add":
            index = len(point_set.points)
            point_set = point_set.add_points(np.array([pointer.point]), self.label)

        def handle_drag(moved: Pointer) -> None:
            nonlocal point_set
            edited = self._apply_tool(point_set, index, moved)
            if edited is not point_set:
                point_set = edited
                self.on_edit(point_set)

        if self.tool != "move":
            handle_drag(pointer)
        return handle_drag

    def _apply_tool(self, point_set: PointSet, index: int, pointer: Pointer) -> PointSet:
        """Return the edited points, or `point_set` itself if none is hit. `index` is the point to move."""
        x, y, scale = pointer
        points = point_set.points
        if self.tool in ("move", "add"):
            return point_set.move_points(np.array([index]), np.array([pointer.point]))
        if self.tool == "spray":
            offsets = np.random.default_rng(len(points)).normal(
                0, BRUSH_RADIUS_PIXELS / 2, (SPRAY_POINT_COUNT, 2)
            )
            pixels = (offsets + np.array([x, y])).clip(0, [scale.width, scale.height])
            return point_set.add_points(np.array([scale.map_to_data(*pixel) for pixel in pixels]), self.label)
        distances: Array = np.hypot(scale.map_x(points[:, 0]) - x, scale.map_y(points[:, 1]) - y)
        indices = np.flatnonzero(distances <= BRUSH_RADIUS_PIXELS)
        if not len(indices):
            return point_set
        if self.tool == "erase":
            return point_set.erase_points(indices)
        return point_set.relabel_points(indices, self.label)
