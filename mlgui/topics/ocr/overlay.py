"""Marks on a photo. The photo's y runs downwards, so its point (x, y) is plotted at (x, −y).

The colours are fixed, since the theme does not change a photo.
"""

from collections.abc import Callable, Sequence

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text
from mlgui.engine.ocr.boxes import Box
from mlgui.engine.ocr.pyramid import Pyramid
from mlgui.engine.ocr.text_detection import Region
from mlgui.plots.marks import CachedLayer, Curve, Label, Mark
from mlgui.plots.raster_marks import RasterImage
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import DragHandler, Drawing, Pointer
from mlgui.topics.ocr.heat_map import ImageTransition

YELLOW = "#ffd21e"
GREEN = "#2ee59d"
RED = "#ff6b5e"
BLACK = "#101418"
WHITE = "#ffffff"
REGION_HALF_HEIGHT = 0.6  # of a region's outline, in cap heights

type PressHandler = Callable[[Pointer], DragHandler | None]


def make_photo_drawing(
    photo: Pyramid, marks: Sequence[Mark], on_press: PressHandler | None = None
) -> Drawing:
    """Return `marks` on hidden axes that span `photo`."""
    x_axis = Axis("", (0, photo.width))
    y_axis = Axis("", (-photo.height, 0))
    return Drawing(marks, x_axis, y_axis, aspect_ratio=1, hide_axes=True, on_press=on_press)


def make_photo_layer(photo: Pyramid) -> Mark:
    return CachedLayer(photo, lambda: [RasterImage(photo.pixels, y_range=(-photo.height, 0))])


def make_wipe_image(photo: Pyramid, images: ImageTransition, fraction: float) -> Mark:
    """Cover `photo` with `images.after` from the top down to `fraction` of its height, and `before` below."""
    row = round(fraction * len(images.after))
    pixels = np.vstack([images.after[:row], images.before[row:]])
    return RasterImage(pixels, x_range=(0, photo.width), y_range=(-photo.height, 0))


def make_box_outlines(
    boxes: Sequence[Box] | Array, colour: str, width: float = 2.0, dashed: bool = False
) -> list[Mark]:
    """Outline `boxes` (k, 4), each (left, top, right, bottom) in the photo's pixels."""
    edges = np.reshape(boxes, (-1, 4))
    return _make_outlines(edges[:, [0, 2, 2, 0]], edges[:, [1, 1, 3, 3]], colour, width, dashed)


def make_region_outlines(
    regions: Sequence[Region], colour: str, width: float = 2.0, dashed: bool = False
) -> list[Mark]:
    """Outline each region as a parallelogram that follows its slope."""
    fields: Array = np.reshape([region[:5] for region in regions], (-1, 5))
    left, right, left_y, slope, cap_height = fields.T[..., None]
    x = np.hstack([left, right, right, left])
    y = left_y + slope * (x - left) + cap_height * REGION_HALF_HEIGHT * [-1, -1, 1, 1]
    return _make_outlines(x, y, colour, width, dashed)


def make_box_label(text: Text, box: Box, colour: str, font_size: int = 15) -> Mark:
    """Return `text` on a background of `colour`, above the top left corner of `box`."""
    return Label(text, box[0], -box[1], BLACK, (0, 1), bold=True, size=font_size, background=colour)


def _make_outlines(x: Array, y: Array, colour: str, width: float, dashed: bool) -> list[Mark]:
    """Return the polygons with vertices `x`, `y` (k, 4) in the photo, edged in black for contrast."""
    path_x = _join_polygons(x)
    path_y = _join_polygons(-y)
    return [
        Curve(path_x, path_y, BLACK, width=width + 1.5),
        Curve(path_x, path_y, colour, width=width, dashed=dashed),
    ]


def _join_polygons(coordinates: Array) -> Array:
    """Close each row of `coordinates` with its first entry, and concatenate the rows with NaN between."""
    separators = np.full(len(coordinates), np.nan)
    return np.column_stack([coordinates, coordinates[:, 0], separators]).ravel()
