"""Random images of text with their ground truth, for training and for ceiling analysis."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase, digits
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from mlgui.base.arrays import Array
from mlgui.data.synthetic_images.backgrounds import draw_random_shapes, sample_crop
from mlgui.data.synthetic_images.degradation import simulate_camera
from mlgui.data.synthetic_images.fonts import Font
from mlgui.data.synthetic_images.sampling import (
    Colour,
    Size,
    choose_one,
    sample_colour,
    sample_log_normal,
    sample_log_uniform,
)
from mlgui.data.synthetic_images.text_rendering import (
    LineAnnotation,
    TextLayout,
    TextStyle,
    draw_text,
    sample_text_style,
    typeset_text,
)

PLACEMENT_ATTEMPT_COUNT = 40  # random positions that are tried for each sign
# In these sequences, an option is repeated to make it more likely.
_CASE_CONVERSIONS = (str.upper,) * 4 + (str.capitalize,) * 3 + (str.lower,) * 3
_WORD_SUFFIXES = (*".,.,:!?)-", " &", " -", "'s", "-up", "/a", ".com")
_ALPHABETS = (ascii_lowercase, ascii_lowercase, digits + "001", digits * 3 + ascii_lowercase)


@dataclass(frozen=True, eq=False)
class SynthesisAssets:
    """The fonts, words and backgrounds that images are sampled from."""

    fonts: Sequence[Font]
    words: Sequence[str]
    backgrounds: Sequence[Image.Image]
    non_word_fraction: float = 0.0  # of words that are random characters, or have a suffix of punctuation
    case_conversions: Sequence[Callable[[str], str]] = _CASE_CONVERSIONS

    def sample_phrase(self, rng: Generator, word_count: int) -> str:
        convert_case = choose_one(rng, self.case_conversions)
        return " ".join(convert_case(self._sample_word(rng)) for _ in range(word_count))

    def _sample_word(self, rng: Generator) -> str:
        if rng.random() >= self.non_word_fraction:
            return choose_one(rng, self.words)
        if rng.random() < 0.25:
            return choose_one(rng, self.words) + choose_one(rng, _WORD_SUFFIXES)
        alphabet = choose_one(rng, _ALPHABETS)
        return "".join(choose_one(rng, alphabet) for _ in range(rng.integers(1, 7)))

    def sample_background(self, rng: Generator, size: Size, zoom: float) -> Image.Image:
        return sample_crop(rng, choose_one(rng, self.backgrounds), size, zoom)


class _SignRow(NamedTuple):
    layout: TextLayout
    centre_y: float  # in pixels from the top of the sign's text
    cap_height: float

    @property
    def width(self) -> float:
        return self.layout.width * self.cap_height


def generate_text_strip(
    assets: SynthesisAssets, rng: Generator, size: Size, centre_y: float, typical_cap_height: float
) -> tuple[Image.Image, list[LineAnnotation]]:
    """Return an image of signs side by side, as the detector would crop them, and its lines of text.

    Each line is centred near `centre_y`, with a cap height near `typical_cap_height`, in pixels.
    """
    canvas = assets.sample_background(rng, size, sample_log_uniform(rng, 0.6, 3))
    lines = []
    x = rng.uniform(-20, 25)
    if rng.random() < 0.15:
        draw_random_shapes(canvas, rng, count=10, min_radius=4)
    while x < canvas.width - 20:
        if rng.random() < 0.22:  # leave some background with no text
            x += rng.uniform(30, 160)
            continue
        sign_colour = sample_colour(rng)
        scale = sample_log_normal(rng, mean=-0.02, deviation=0.14, low=-0.4, high=0.33)
        cap_height = typical_cap_height * scale
        style = sample_text_style(rng, choose_one(rng, assets.fonts), sign_colour)
        layout = typeset_text(assets.sample_phrase(rng, choose_one(rng, (1, 1, 2, 2, 3))), style, rng)
        text_width = layout.width * cap_height
        slope = rng.normal(0, 1) * min(0.06, 3 / text_width)
        y = centre_y + rng.normal(0, 1.4) - slope * text_width / 2

        left_padding, right_padding, top_padding, bottom_padding = (
            sample_log_uniform(rng, 0.1, 2.2) * cap_height for _ in range(4)
        )
        x += left_padding
        left = x - left_padding
        right = x + text_width + right_padding
        top = centre_y - cap_height / 2 - top_padding
        bottom = centre_y + 0.7 * cap_height + bottom_padding
        _draw_sign_face(canvas, rng, [left, top, right, top, right, bottom, left, bottom], sign_colour, 4)

        for side in (-1, 1):
            if rng.random() < 0.25:  # an unlabelled line above or below
                neighbour = typeset_text(layout.text[::-1], replace(style, weight=0, wear=0), rng)
                neighbour_y = y + side * cap_height * rng.uniform(1.2, 1.6)
                draw_text(canvas, neighbour, x, neighbour_y, cap_height, slope, rng)
        if rng.random() < 0.06:  # a line that is off the strip's centre, and must not be recognised
            shifted_y = y + choose_one(rng, (-1, 1)) * rng.uniform(0.6, 0.9) * cap_height
            draw_text(canvas, layout, x, shifted_y, cap_height, slope, rng)
        else:
            lines.append(draw_text(canvas, layout, x, y, cap_height, slope, rng))
        x = right + 0.3 * cap_height
    if rng.random() < 0.1:  # a wire or a scratch
        ImageDraw.Draw(canvas).line((rng.random((2, 2)) * size).ravel().tolist(), sample_colour(rng))
    return simulate_camera(canvas, rng, max_downsampling=3), lines


def generate_sign_image(
    assets: SynthesisAssets,
    rng: Generator,
    size: Size,
    cap_heights: Sequence[float],
    keep_inside: bool = False,
) -> tuple[Image.Image, list[LineAnnotation]]:
    """Return an image with a sign for each of `cap_heights`, in pixels, and its lines of text.

    A sign is left out if it would overlap a larger one or, with `keep_inside`, cross the image's edge.
    """
    canvas = assets.sample_background(rng, size, sample_log_uniform(rng, 0.4, 1.2))
    lines = []
    occupied_boxes = np.zeros((0, 4))
    for cap_height in sorted(cap_heights, reverse=True):
        sign_colour = sample_colour(rng)
        slope = rng.normal(0, choose_one(rng, (0.01, 0.04, 0.1)))
        style = sample_text_style(rng, choose_one(rng, assets.fonts), sign_colour)
        max_word_count = min(1 + int(canvas.width / cap_height / 12), 3)
        rows, height = _typeset_sign(assets, rng, style, cap_height, max_word_count)
        width = max(row.width for row in rows)
        alignment = choose_one(rng, (0, 0.5))  # left or centred
        x_padding = sample_log_uniform(rng, 0.15, 2.5) * cap_height
        y_padding = sample_log_uniform(rng, 0.05, 1.5) * cap_height

        rise = slope * width
        box_offsets = np.array(
            [-x_padding, min(0, rise) - y_padding, width + x_padding, height + max(0, rise) + y_padding]
        )
        origins = rng.random((PLACEMENT_ATTEMPT_COUNT, 2)) * size
        if not keep_inside:
            origins -= [width / 2, height / 2]
        boxes = np.tile(origins, 2) + box_offsets
        is_valid = ~_find_overlapping(boxes, occupied_boxes)
        if keep_inside:
            is_valid &= ((boxes[:, :2] > 0) & (boxes[:, 2:] < size)).all(axis=1)
        if not is_valid.any():
            continue
        index = is_valid.argmax()
        left, top = origins[index]
        occupied_boxes = np.vstack([occupied_boxes, boxes[index]])

        corner_offsets = [
            (-x_padding, -y_padding),
            (width + x_padding, -y_padding),
            (width + x_padding, height + y_padding),
            (-x_padding, height + y_padding),
        ]
        corners = [value for dx, dy in corner_offsets for value in (left + dx, top + dy + slope * dx)]
        _draw_sign_face(canvas, rng, corners, sign_colour, cap_height / 4)
        for row in rows:
            indent = alignment * (width - row.width)
            y = top + row.centre_y + slope * indent
            lines.append(draw_text(canvas, row.layout, left + indent, y, row.cap_height, slope, rng))
    return simulate_camera(canvas, rng, max_downsampling=1.5), lines


def _typeset_sign(
    assets: SynthesisAssets, rng: Generator, style: TextStyle, cap_height: float, max_word_count: int
) -> tuple[list[_SignRow], float]:
    """Return from 1 to 4 rows of random words, and their total height. The first row has `cap_height`."""
    rows: list[_SignRow] = []
    height = 0.0
    line_spacing = sample_log_uniform(rng, 1.25, 2.1)
    for _ in range(choose_one(rng, (1, 1, 1, 2, 2, 3, 4))):
        row_cap_height = cap_height
        if rows and rng.random() < 0.3:
            row_cap_height *= sample_log_uniform(rng, 0.55, 1.5)
        text = assets.sample_phrase(rng, int(rng.integers(1, max_word_count + 1)))
        row_height = line_spacing * row_cap_height
        rows.append(_SignRow(typeset_text(text, style, rng), height + row_height / 2, row_cap_height))
        height += row_height
    return rows, height


def _find_overlapping(boxes: Array, other_boxes: Array) -> Array:
    """Return whether each of `boxes` (k, 4) overlaps any of `other_boxes`."""
    overlaps_by_axis = (boxes[:, None, :2] < other_boxes[:, 2:]) & (boxes[:, None, 2:] > other_boxes[:, :2])
    return np.asarray(overlaps_by_axis.all(axis=2).any(axis=1))


def _draw_sign_face(
    canvas: Image.Image, rng: Generator, corners: Sequence[float], colour: Colour, border_scale: float
) -> None:
    """Fill the polygon `corners` (x, y, x, y, ...), with a border of up to 1 + `border_scale` px at random.

    The face may be translucent, so that the background looks like dirt or a reflection on it.
    """
    draw = ImageDraw.Draw(canvas, "RGBA")
    opacity = choose_one(rng, (1, 1, 1, 0.95, 0.9, 0.8, 0.65))
    draw.polygon(corners, (*colour, int(255 * opacity)))
    if rng.random() < 0.4:
        draw.line([*corners, *corners[:2]], sample_colour(rng), int(rng.uniform(1, 1 + border_scale)))
