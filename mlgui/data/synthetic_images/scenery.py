"""Draws the sky, walls, windows and trees of outdoor images."""

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from mlgui.data.synthetic_images.sampling import Box, Colour, Size, jitter_brightness

ZENITH_COLOUR = (112, 168, 226)
HORIZON_COLOUR = (222, 234, 244)
MORTAR_COLOUR = (196, 186, 170)
GLASS_COLOUR = (74, 98, 120)
TRUNK_COLOUR = (88, 66, 48)
LEAF_COLOUR = (62, 118, 54)


def render_sky(size: Size) -> Image.Image:
    """Return a vertical gradient from ZENITH_COLOUR to HORIZON_COLOUR."""
    return Image.fromarray(np.array([[ZENITH_COLOUR], [HORIZON_COLOUR]], np.uint8)).resize(size)


def draw_bricks(
    draw: ImageDraw.ImageDraw, rng: Generator, box: Box, colour: Colour, row_height: float
) -> None:
    left, top, right, bottom = box
    draw.rectangle(box, MORTAR_COLOUR)
    for row, y in enumerate(np.arange(top, bottom, row_height).tolist()):
        for x in np.arange(left - 1.4 * row_height * (row % 2), right, 2.8 * row_height).tolist():
            brick = (max(x, left), y, min(x + 2.65 * row_height, right), min(y + 0.82 * row_height, bottom))
            draw.rectangle(brick, jitter_brightness(rng, colour, 11))


def draw_window(
    draw: ImageDraw.ImageDraw,
    rng: Generator,
    box: Box,
    column_count: int,
    row_count: int,
    frame_colour: Colour,
) -> None:
    """Fill `box` with a grid of panes. The frame extends slightly beyond it."""
    left, top, right, bottom = box
    border = 0.025 * min(right - left, bottom - top) + 1
    draw.rectangle((left - border, top - border, right + border, bottom + border), frame_colour)
    pane_width = (right - left) / column_count
    pane_height = (bottom - top) / row_count
    for column, row in np.ndindex(column_count, row_count):
        x = left + column * pane_width
        y = top + row * pane_height
        pane = (x + border, y + border, x + pane_width - border, y + pane_height - border)
        draw.rectangle(pane, jitter_brightness(rng, GLASS_COLOUR, 12))


def draw_tree(
    draw: ImageDraw.ImageDraw, rng: Generator, x: float, bottom: float, height: float, leaf_count: int = 220
) -> None:
    """Draw a tree whose trunk stands at (`x`, `bottom`)."""
    draw.rectangle((x - height / 30, bottom - height / 2, x + height / 30, bottom), TRUNK_COLOUR)
    crown_centre = np.array([x, bottom - 0.68 * height])
    for leaf_x, leaf_y in (rng.normal(0, height / 9, (leaf_count, 2)) + crown_centre).tolist():
        radius = height * rng.uniform(0.3, 0.9) / leaf_count**0.5
        leaf = (leaf_x - radius, leaf_y - radius, leaf_x + radius, leaf_y + radius)
        draw.ellipse(leaf, jitter_brightness(rng, LEAF_COLOUR, 18))
