"""Typesets and draws a line of text, and reports the positions of its characters."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageChops, ImageFilter

from mlgui.base.arrays import Array
from mlgui.data.synthetic_images.fonts import Font
from mlgui.data.synthetic_images.sampling import (
    Colour,
    choose_one,
    keep_with_probability,
    sample_colour,
    sample_contrasting_colour,
    sample_log_normal,
    sample_log_uniform,
)

MASK_MARGIN = 0.75  # around the text, in cap heights
HIGHLIGHT_COLOUR = (240, 240, 240)


class Shadow(NamedTuple):
    """A copy of the text behind it. The offsets are in cap heights."""

    x_offset: float
    y_offset: float
    colour: Colour


@dataclass(frozen=True)
class TextStyle:
    """The appearance of a line of text. Lengths are in cap heights: the height of an H is 1."""

    font: Font
    colour: Colour
    stretch: float = 1.0  # horizontal scale factor
    slant: float = 0.0  # horizontal shear; positive leans right
    tracking: float = 0.0  # added between characters
    space_width: float = 0.42
    weight: float = 0.0  # from −1 (thinner) to 1 (bolder)
    baseline_jitter: float = 0.0  # the standard deviation of each character's vertical offset
    baseline_curvature: float = 0.0  # positive raises the middle of the line
    initial_scale: float = 1.0  # of each word's first letter, in upper-case text
    outline_colour: Colour | None = None
    shadow: Shadow | None = None
    is_embossed: bool = False  # adds a highlight on the side opposite the shadow
    wear: float = 0.0  # from 0 to 1: how strongly patches of the text fade


class LineAnnotation(NamedTuple):
    """The ground truth for a drawn line of text, in pixels."""

    text: str
    boundaries: (
        Array  # (len(text) + 1,) the x of each character's left edge, and of the last one's right edge
    )
    y: float  # at half the cap height, at the first boundary
    slope: float  # dy/dx
    cap_height: float  # the height of an H

    @property
    def character_centres(self) -> Array:
        """(len(text),) the x of each character's centre."""
        return np.asarray((self.boundaries[:-1] + self.boundaries[1:]) / 2)


class TextLayout(NamedTuple):
    """A typeset line at the font's own size, before stretching, slanting and colouring."""

    text: str
    style: TextStyle
    mask: Image.Image
    boundaries: Array  # as in LineAnnotation, in the pixels of `mask`

    @property
    def width(self) -> float:
        """The stretched width, in cap heights."""
        unstretched_pixels = float(self.boundaries[-1] - self.boundaries[0])
        return unstretched_pixels * self.style.stretch / self.style.font.cap_height


def sample_text_style(rng: Generator, font: Font, background_colour: Colour) -> TextStyle:
    """Return a random style. 23% of them are outlined, hollow, shadowed or embossed."""
    colour = sample_contrasting_colour(rng, background_colour, choose_one(rng, (14, 30, 50, 70, 90)))
    effect_variate = rng.random()
    style = TextStyle(
        font,
        colour,
        stretch=sample_log_normal(rng, mean=-0.02, deviation=0.19, low=-0.55, high=0.55),
        slant=rng.normal(0, choose_one(rng, (0.02, 0.05, 0.15))),
        tracking=rng.uniform(0.1, 0.65) if rng.random() < 0.12 else rng.normal(0.01, 0.05),
        space_width=rng.uniform(0.27, 0.65),
        weight=keep_with_probability(rng, rng.uniform(-0.35, 1), probability=0.4),
        baseline_jitter=keep_with_probability(rng, 0.05, probability=0.06),
        baseline_curvature=keep_with_probability(rng, rng.normal(0, 0.12), probability=0.1),
        initial_scale=rng.uniform(1.1, 1.35) if rng.random() < 0.1 else 1,
        wear=keep_with_probability(rng, rng.uniform(0.3, 1), probability=0.15),
    )
    shadow = Shadow(
        x_offset=rng.normal(0, 0.06),
        y_offset=rng.normal(0.02, 0.06),
        colour=choose_one(rng, ((10, 10, 10), sample_colour(rng))),
    )
    if effect_variate < 0.08:
        return replace(style, outline_colour=sample_contrasting_colour(rng, colour, 50))
    if effect_variate < 0.11:  # hollow
        return replace(style, outline_colour=colour, colour=background_colour)
    if effect_variate < 0.19:
        return replace(style, shadow=shadow)
    if effect_variate < 0.23:
        face_colour = choose_one(rng, (colour, background_colour))
        return replace(style, shadow=shadow, is_embossed=True, colour=face_colour)
    return style


def typeset_text(text: str, style: TextStyle, rng: Generator) -> TextLayout:
    """Lay out `text` on one line. It is converted to upper case if the font has no lower case."""
    font = style.font
    cap_height = font.cap_height
    text = text if font.has_lower_case else text.upper()
    has_scaled_initials = style.initial_scale != 1 and text.isupper()
    tracking = style.tracking * cap_height
    pen_x = MASK_MARGIN * cap_height
    boundaries = []
    positioned_masks = []
    for index, character in enumerate(text):
        boundaries.append(pen_x)
        if character == " ":
            pen_x += (style.space_width + 1.3 * max(style.tracking, 0)) * cap_height
            continue
        mask, left, top, advance = font.get_glyph(character)
        is_initial = index == 0 or text[index - 1] == " "
        if has_scaled_initials and is_initial and min(mask.size) > 0:
            scale = style.initial_scale
            mask = mask.resize((round(mask.width * scale), round(mask.height * scale)))
            left = round(left * scale)
            top = round(top * scale)
            advance *= scale
        relative_x = 2 * (index + 0.5) / len(text) - 1  # from −1 to 1
        y_offset = style.baseline_curvature * (4 * relative_x**2 - 1.3) / 2
        if style.baseline_jitter:
            y_offset += rng.normal(0, style.baseline_jitter)
        baseline_y = (MASK_MARGIN + 1 + y_offset) * cap_height
        positioned_masks.append((mask, pen_x + left + tracking / 2, top + baseline_y))
        pen_x += max(advance + font.get_kerning(text[index : index + 2]) + tracking, 0.2 * cap_height)
    size = (int(pen_x + MASK_MARGIN * cap_height), int((1 + 2 * MASK_MARGIN) * cap_height))
    line_mask = Image.new("L", size)
    for mask, x, y in positioned_masks:
        line_mask.paste(255, (round(x), round(y)), mask)
    if style.weight:
        line_mask = _adjust_weight(line_mask, 0.045 * cap_height, style.weight)
    return TextLayout(text, style, line_mask, np.array([*boundaries, pen_x]))


def draw_text(
    canvas: Image.Image,
    layout: TextLayout,
    x: float,
    y: float,
    cap_height: float,
    slope: float,
    rng: Generator,
) -> LineAnnotation:
    """Draw `layout` on `canvas`. (`x`, `y`) is the start of the line at half the cap height, in pixels."""
    style = layout.style
    scale = cap_height / style.font.cap_height
    width = max(1, round(layout.mask.width * scale * style.stretch))
    height = round(layout.mask.height * scale)
    boundaries = layout.boundaries * width / layout.mask.width
    rise = int(abs(slope) * width) + 1
    left = math.floor(x - boundaries[0])
    top = math.floor(y - height / 2 - (rise if slope < 0 else 0))
    # Pillow takes the map from canvas (X, Y) to mask (u, v): v = Y − y − slope (X − x), u = X − x + slant v.
    corner_v = top - y - slope * (left - x)
    u_coefficients = (1 - style.slant * slope, style.slant, left - x + boundaries[0] + style.slant * corner_v)
    v_coefficients = (-slope, 1, corner_v + height / 2)
    mask = layout.mask.resize((width, height), Image.Resampling.HAMMING).transform(
        (width, height + rise),
        Image.Transform.AFFINE,
        (*u_coefficients, *v_coefficients),
        Image.Resampling.BILINEAR,
    )
    if style.wear:
        mask = _apply_wear(mask, rng, style.wear, cap_height)
    if style.shadow:
        dx = round(style.shadow.x_offset * cap_height) or 1
        dy = round(style.shadow.y_offset * cap_height)
        canvas.paste(style.shadow.colour, (left + dx, top + dy), mask)
        if style.is_embossed:
            canvas.paste(HIGHLIGHT_COLOUR, (left - int(np.sign(dx)), top - int(np.sign(dy))), mask)
    if style.outline_colour:
        outline_mask = _adjust_weight(mask, rng.uniform(0.04, 0.09) * cap_height, weight=1)
        canvas.paste(style.outline_colour, (left, top), outline_mask)
    canvas.paste(style.colour, (left, top), mask)
    return LineAnnotation(layout.text, x + boundaries - boundaries[0], y, slope, cap_height)


def _adjust_weight(mask: Image.Image, radius: float, weight: float) -> Image.Image:
    """Blur `mask` by `radius` and apply a soft threshold. A positive `weight` thickens the strokes."""
    lookup_table = ((np.arange(256) - 120 + 85 * weight) * 4 + 128).clip(0, 255)
    lookup_table[0] = 0  # the background stays transparent
    return mask.filter(ImageFilter.BoxBlur(float(radius))).point(lookup_table.astype(int).tolist())


def _apply_wear(mask: Image.Image, rng: Generator, wear: float, cap_height: float) -> Image.Image:
    """Multiply `mask` by smooth random opacities, whose depth is proportional to `wear`."""
    patch_size = sample_log_uniform(rng, 0.08, 1.5) * cap_height
    grid_shape = (int(mask.height / patch_size) + 2, int(mask.width / patch_size) + 2)
    opacities = 255 - 330 * wear * rng.random(grid_shape) ** 2
    return ImageChops.multiply(mask, Image.fromarray(opacities.clip(0).astype(np.uint8)).resize(mask.size))
