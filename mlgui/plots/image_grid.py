"""Drawings of single images, and mosaics of small images."""

import math

import numpy as np

from mlgui.base.arrays import Array
from mlgui.plots.raster_marks import RasterImage
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing


def make_image_drawing(pixels: Array, smooth: bool = True) -> Drawing:
    """Return a drawing of uint8 `pixels`, (height, width) or (height, width, 3), with no axes."""
    height, width = pixels.shape[:2]
    return Drawing(
        [RasterImage(pixels, smooth)],
        Axis("", (0, width)),
        Axis("", (0, height)),
        aspect_ratio=1,
        hide_axes=True,
    )


def tile_images(images: Array, column_count: int, separator_level: int = 128) -> Array:
    """Tile `images`, (count, height, width) or (count, height, width, 3), row by row into one uint8 image.

    One-pixel separators and unused tiles have the grey level `separator_level`.
    """
    count, height, width, *channels = images.shape
    row_count = math.ceil(count / column_count)
    tiles = np.full((row_count * column_count, height + 1, width + 1, *channels), separator_level, np.uint8)
    tiles[:count, :height, :width] = images
    mosaic = tiles.reshape(row_count, column_count, *tiles.shape[1:]).swapaxes(1, 2)
    return mosaic.reshape(row_count * (height + 1), -1, *channels)[:-1, :-1]


def tile_flattened_images(
    images: Array, column_count: int, low: float, high: float, separator_level: int = 128
) -> Array:
    """Tile square `images` (count, side²), column-major as in the course. `low` is black and `high` white."""
    side = round(np.sqrt(images.shape[1]))
    grey_levels = ((images - low) / (high - low or 1)).clip(0, 1) * 255
    return tile_images(grey_levels.reshape(-1, side, side).swapaxes(1, 2), column_count, separator_level)
