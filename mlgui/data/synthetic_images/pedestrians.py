"""Synthetic images of streets with pedestrians, and their bounding boxes."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from PIL import ImageDraw

from mlgui.base.arrays import Array
from mlgui.data.synthetic_images import degradation, scenery
from mlgui.data.synthetic_images.sampling import (
    Colour,
    Size,
    choose_one,
    jitter_brightness,
    sample_colour,
    sample_contrasting_colour,
)

SUPERSAMPLING = 2  # for anti-aliasing
STOREY_HEIGHT = 54  # in output pixels, at zoom 1
BOX_HALF_WIDTH = 0.296  # as a fraction of the pedestrian's height
PAVEMENT_COLOUR = (176, 174, 170)
HAIR_COLOUR = (50, 38, 30)
WINDOW_FRAME_COLOUR = (240, 240, 236)
POST_COLOUR = (60, 64, 70)
SKIN_COLOURS = ((240, 200, 170), (200, 150, 110), (140, 92, 62), (92, 60, 44))
WALL_COLOURS = ((214, 190, 160), (190, 140, 120), (200, 206, 212), (226, 214, 176), (160, 176, 170))


def generate_street_image(
    rng: Generator, size: Size, heights: Sequence[float], zoom: float = 1
) -> tuple[Array, Array]:
    """Return pixels (height, width, 3) with a pedestrian of each of `heights`, and their boxes (k, 4).

    A box is (left, top, right, bottom). Taller pedestrians stand nearer. `zoom` scales the scenery.
    """
    width, height = size
    canvas = scenery.render_sky((SUPERSAMPLING * width, SUPERSAMPLING * height))
    draw = ImageDraw.Draw(canvas)
    storey_height = SUPERSAMPLING * STOREY_HEIGHT * zoom
    kerb_y = rng.uniform(0.45, 0.55) * canvas.height
    _draw_buildings(draw, rng, canvas.width, kerb_y, storey_height)
    _draw_pavement(draw, rng, canvas.size, kerb_y, storey_height)
    boxes = []
    lanes = rng.permutation(len(heights))
    for rank, (lane, person_height) in enumerate(zip(lanes, sorted(heights), strict=True)):
        x = width * (0.04 + 0.92 * (lane + rng.uniform(0.35, 0.65)) / len(heights))
        bottom = max(person_height + 4, height * (0.58 + 0.36 * (rank + rng.random()) / len(heights)))
        top = bottom - person_height
        _draw_pedestrian(draw, rng, SUPERSAMPLING * x, SUPERSAMPLING * top, SUPERSAMPLING * person_height)
        half_width = BOX_HALF_WIDTH * person_height
        boxes.append((x - half_width, top, x + half_width, bottom))
    image = degradation.add_noise(canvas.reduce(SUPERSAMPLING), rng, 3)
    return np.asarray(image), np.array(boxes).reshape(-1, 4)


def _draw_pedestrian(draw: ImageDraw.ImageDraw, rng: Generator, x: float, top: float, height: float) -> None:
    """Draw a figure with the top of its head at (`x`, `top`). Body lengths are fractions of `height`."""

    def draw_limb(
        start: complex, angles: Sequence[float], segment_length: float, width: float, colour: Colour
    ) -> None:
        """`angles` are those of the segments, in radians from straight down."""
        segments = [segment_length * complex(math.sin(angle), math.cos(angle)) for angle in angles]
        joints = start + np.cumsum([0, *segments])
        points = [(x + height * joint.real, top + height * joint.imag) for joint in joints]
        draw.line(points, colour, round(width * height), "curve")

    coat_colour = sample_contrasting_colour(rng, PAVEMENT_COLOUR, 60)
    trouser_colour = sample_contrasting_colour(rng, PAVEMENT_COLOUR, 70)
    skin_colour = choose_one(rng, SKIN_COLOURS)
    stride_angle = rng.uniform(0.04, 0.36)
    half_width = rng.uniform(0.075, 0.11)
    for side in (-1, 1):
        hip_angle = side * stride_angle
        leg_angles = (hip_angle, hip_angle + rng.normal(0, 0.14))
        draw_limb(complex(side * 0.04, 0.5), leg_angles, 0.255, 0.08, trouser_colour)
        shoulder_angle = side * rng.uniform(0.1, 0.4)
        arm_angles = (shoulder_angle, shoulder_angle + rng.normal(0, 0.3))
        sleeve_colour = jitter_brightness(rng, coat_colour, 12)
        draw_limb(complex(side * half_width, 0.19), arm_angles, 0.165, 0.055, sleeve_colour)
    torso_bottom = top + rng.uniform(0.52, 0.62) * height
    torso = (x - half_width * height, top + 0.155 * height, x + half_width * height, torso_bottom)
    draw.rounded_rectangle(torso, 0.04 * height, coat_colour)
    head = (x - 0.06 * height, top, x + 0.06 * height, top + 0.15 * height)
    draw.ellipse(head, skin_colour)
    draw.chord(head, 180 + rng.normal(0, 20), 360, jitter_brightness(rng, HAIR_COLOUR, 25))


def _draw_buildings(
    draw: ImageDraw.ImageDraw, rng: Generator, width: int, kerb_y: float, storey_height: float
) -> None:
    """Fill `width` with buildings that stand on `kerb_y`. Each has a window per bay and storey."""
    x = 0.0
    while x < width:
        storey_count = int(rng.integers(2, 5))
        bay_count = int(rng.integers(2, 5))
        bay_width = storey_height * rng.uniform(0.6, 0.9)
        wall = (x, kerb_y - (storey_count + 0.2) * storey_height, x + bay_count * bay_width, kerb_y)
        draw.rectangle(wall, jitter_brightness(rng, choose_one(rng, WALL_COLOURS), 10))
        for bay, storey in np.ndindex(bay_count, storey_count):
            left = x + (bay + 0.27) * bay_width
            top = kerb_y - (storey + 0.9) * storey_height
            window = (left, top, left + 0.46 * bay_width, top + 0.6 * storey_height)
            scenery.draw_window(draw, rng, window, 1, 2, WINDOW_FRAME_COLOUR)
        x += bay_count * bay_width + storey_height * choose_one(rng, (0, 0, 1))


def _draw_pavement(
    draw: ImageDraw.ImageDraw, rng: Generator, size: Size, kerb_y: float, storey_height: float
) -> None:
    """Fill the image below `kerb_y`, and add trees and signposts in proportion to `storey_height`."""
    width, height = size
    draw.rectangle((0, kerb_y, width, height), jitter_brightness(rng, PAVEMENT_COLOUR, 8))
    for _ in range(1 + int(width / storey_height / 4)):
        tree_x = rng.uniform(0, width)
        tree_height = storey_height * rng.uniform(1, 2.6)
        scenery.draw_tree(draw, rng, tree_x, kerb_y + 0.1 * storey_height, tree_height, leaf_count=60)
        post_x = rng.uniform(0, width)
        post_bottom = rng.uniform(kerb_y, height)
        post_top = post_bottom - storey_height * rng.uniform(0.5, 2)
        draw.line((post_x, post_bottom, post_x, post_top), POST_COLOUR, round(storey_height / 14))
        draw.circle((post_x, post_top), storey_height * rng.uniform(0.06, 0.16), sample_colour(rng))
