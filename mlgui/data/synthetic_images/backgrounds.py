"""Backgrounds with no text, but with much that resembles it: bricks, railings, windows and leaves."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from mlgui.data.synthetic_images.sampling import (
    Size,
    choose_one,
    jitter_brightness,
    sample_colour,
    sample_log_uniform,
)

LEAF_COUNT = 900
MAX_CORNER_JITTER = 4  # in pixels, for a random crop
_SHAPE_KINDS = ("rectangle", "arc", "ellipse", "polygon", "curve", "vertical", "horizontal")


def generate_smooth_noise(rng: Generator, size: Size, x_scale: float, y_scale: float) -> Image.Image:
    """Return grey noise that is interpolated between random values about `x_scale` and `y_scale` px apart."""
    width, height = size
    grid = rng.integers(0, 256, (int(height / y_scale) + 2, int(width / x_scale) + 2), np.uint8)
    return Image.fromarray(grid).resize(size)


def generate_stone_texture(rng: Generator, size: Size) -> Image.Image:
    """Return three layers of coloured noise. Where the noise is elongated, it resembles wood."""
    image = Image.new("RGB", size, sample_colour(rng))
    aspect_ratio = choose_one(rng, (1, 1, 1, 8, 0.12))
    for _ in range(3):
        scale = sample_log_uniform(rng, 2.5, 60)
        gain = sample_log_uniform(rng, 0.2, 4)
        threshold = rng.uniform(0, 130)
        noise = generate_smooth_noise(rng, size, max(1, scale * aspect_ratio), scale)
        lookup_table = ((np.arange(256) - threshold) * gain).clip(0, 255)
        image.paste(sample_colour(rng), mask=noise.point(lookup_table.tolist()))
    return image


def generate_tile_texture(rng: Generator, size: Size) -> Image.Image:
    """Return rows of rectangles or ellipses, which resemble bricks, windows, railings or holes."""
    image = Image.new("RGB", size, sample_colour(rng))
    draw = ImageDraw.Draw(image)
    tile_colour = sample_colour(rng)
    cell_width = sample_log_uniform(rng, 9, 70)
    cell_height = sample_log_uniform(rng, 12, 70) * choose_one(rng, (1, 1, 1, 8))
    width_fraction = rng.uniform(0.25, 0.95)
    height_fraction = rng.uniform(0.4, 0.95)
    brightness_deviation = choose_one(rng, (3, 15, 50))
    draw_tile = choose_one(rng, (draw.rectangle, draw.rectangle, draw.rectangle, draw.ellipse))
    outline_colour = choose_one(rng, (None, sample_colour(rng)))
    odd_row_offset = choose_one(rng, (0, 0.5))
    width_jitter = choose_one(rng, (0, 0, 0.35))
    for row, y in enumerate(np.arange(0, image.height, cell_height).tolist()):
        x = -cell_width * odd_row_offset * (row % 2)
        while x < image.width:
            step = cell_width * (1 + width_jitter * rng.uniform(-2, 2))
            box = (x, y, x + width_fraction * step, y + height_fraction * cell_height)
            draw_tile(box, jitter_brightness(rng, tile_colour, brightness_deviation), outline_colour, 2)
            x += step
    return image


def generate_leaf_texture(rng: Generator, size: Size) -> Image.Image:
    """Return overlapping shapes of one kind, with radii from a power law. The smallest are on top."""
    palette = [sample_colour(rng) for _ in range(3)]
    image = Image.new("RGB", size, palette[0])
    draw = ImageDraw.Draw(image)
    min_radius = sample_log_uniform(rng, 2, 12)
    shape_variate = rng.random()
    radii = (min_radius / np.sqrt(rng.uniform(0.003, 1, LEAF_COUNT))).tolist()
    centres = rng.random((LEAF_COUNT, 2)) * size
    for radius, centre in zip(sorted(radii, reverse=True), centres, strict=True):
        colour = jitter_brightness(rng, choose_one(rng, palette), 30)
        corners = centre + radius * rng.normal(size=(4, 2))
        if shape_variate < 0.35:
            draw.polygon(corners.ravel().tolist(), colour)
        else:
            draw_shape = draw.ellipse if shape_variate < 0.7 else draw.rectangle
            draw_shape(np.sort(corners[:2], axis=0).ravel().tolist(), colour)
    return image


def draw_random_shapes(image: Image.Image, rng: Generator, count: int, min_radius: float) -> None:
    """Draw `count` outlines and lines, which resemble poles, wires, frames, rings and arrows."""
    draw = ImageDraw.Draw(image)
    for _ in range(count):
        centre = rng.random(2) * image.size
        radius = sample_log_uniform(rng, min_radius, 12 * min_radius)
        box = np.ravel(centre + radius * rng.uniform(0.3, 1, 2) * [[-1], [1]]).tolist()
        colour = sample_colour(rng)
        width = int(sample_log_uniform(rng, 1, 1.2 * min_radius))
        kind = _SHAPE_KINDS[rng.integers(len(_SHAPE_KINDS))]
        if kind == "rectangle":
            draw.rectangle(box, choose_one(rng, (None, sample_colour(rng))), colour, width)
        elif kind == "arc":
            draw.arc(box, rng.uniform(0, 360), rng.uniform(0, 360), colour, width)
        elif kind == "ellipse":
            draw.ellipse(box, choose_one(rng, (None, colour, sample_colour(rng))), colour, width)
        elif kind == "polygon":
            vertices = centre + radius / 2 * rng.normal(size=(rng.integers(3, 8), 2))
            draw.polygon(vertices.ravel().tolist(), colour)
        elif kind == "curve":
            angles = np.cumsum(rng.normal(0, 0.6, 14)) + rng.uniform(0, 7)
            steps = radius / 5 * np.column_stack([np.cos(angles), np.sin(angles)])
            draw.line((centre + np.cumsum(steps, axis=0)).ravel().tolist(), colour, width)
        else:
            direction = np.array([0, 1] if kind == "vertical" else [1, 0])
            half_line = 4 * radius * (direction + rng.normal(0, 0.06, 2))
            draw.line([*(centre - half_line), *(centre + half_line)], colour, width)


def generate_background(rng: Generator, side: int, photos: Sequence[Image.Image]) -> Image.Image:
    """Return a square of `side` pixels with patches of textures and of `photos`, and random shapes."""
    size = (side, side)
    texture_generators = (
        *[generate_stone_texture] * 2,
        *[generate_tile_texture] * 2,
        *[generate_leaf_texture] * 2,
    )

    def generate_texture() -> Image.Image:
        if rng.random() < 0.15:
            return sample_crop(rng, choose_one(rng, photos), size, sample_log_uniform(rng, 0.6, 1.5))
        return choose_one(rng, texture_generators)(rng, size)

    image = generate_texture()
    for _ in range(rng.integers(1, 5)):
        centre = (rng.random(2) * side).astype(int)
        patch_size = rng.uniform(0.05, 0.8, 2) * side
        texture = generate_texture() if rng.random() < 0.7 else Image.new("RGB", size, sample_colour(rng))
        top_left = tuple((centre - patch_size / 2).astype(int).tolist())
        image.paste(texture.crop((0, 0, patch_size[0], patch_size[1])), top_left)
    draw_random_shapes(image, rng, int(sample_log_uniform(rng, 3, 90)), min_radius=7)
    return Image.blend(image, generate_stone_texture(rng, size), rng.uniform(0, 0.3))


def sample_crop(rng: Generator, source: Image.Image, size: Size, zoom: float) -> Image.Image:
    """Return a random, slightly warped region of `source`, scaled by `zoom` or by enough to fill `size`."""
    margin = MAX_CORNER_JITTER
    width = size[0] + 2 * margin
    height = size[1] + 2 * margin
    zoom = 1.001 * max(zoom, width / source.width, height / source.height)
    left = rng.random() * (source.width - width / zoom)
    top = rng.random() * (source.height - height / zoom)
    box = (left, top, left + width / zoom, top + height / zoom)
    region = source.resize((width, height), Image.Resampling.BILINEAR, box)
    # QUAD takes the corners anticlockwise from the top left.
    corners = np.array([[0, 0], [0, 1], [1, 1], [1, 0]]) * size + margin
    quadrilateral = corners.ravel() + rng.uniform(-margin, margin, 8)
    return region.transform(size, Image.Transform.QUAD, quadrilateral.tolist(), Image.Resampling.BILINEAR)
