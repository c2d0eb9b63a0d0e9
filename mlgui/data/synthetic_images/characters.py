"""Images of single characters, with the augmentations of the course's artificial data synthesis."""

from collections.abc import Collection
from string import ascii_uppercase, digits

import numpy as np
from numpy.random import Generator
from PIL import Image

from mlgui.base.arrays import Array
from mlgui.data.synthetic_images import bundled_assets, degradation
from mlgui.data.synthetic_images.fonts import Font
from mlgui.data.synthetic_images.sampling import (
    BLACK,
    WHITE,
    Colour,
    choose_one,
    sample_colour,
    sample_contrasting_colour,
    sample_log_uniform,
)
from mlgui.data.synthetic_images.text_rendering import TextStyle, draw_text, typeset_text
from mlgui.data.synthetic_images.training_images import SynthesisAssets, generate_text_strip

CHARACTERS = ascii_uppercase + digits[1:]  # 0 cannot be told from the letter O
IMAGE_WIDTH = 24
IMAGE_HEIGHT = 32
CAP_HEIGHT = 20
MAX_SHIFT = 6  # of a character from the centre of its image, in pixels
CHARACTERS_PER_LINE = 10
DEFAULT_FONT_NAME = "Cabin-Regular"
TEST_FONT_NAMES = ("Karla-ExtraBold", "RobotoSlab-Regular", "ComicNeue-Bold")  # never used for training


def generate_training_characters(
    rng: Generator, count: int, augmentations: Collection[str]
) -> tuple[Array, Array]:
    """Return images (count, 32, 24, 3) and their indices into CHARACTERS, with balanced classes.

    `augmentations` may hold "fonts", "backgrounds", "distortion", "blur" and "noise". With none, the
    characters are black on white, in one font.
    """
    permutations = [rng.permutation(len(CHARACTERS)) for _ in range(count // len(CHARACTERS) + 1)]
    y = np.concatenate(permutations)[:count]
    fonts = [font for font in bundled_assets.load_fonts() if font.path.stem not in TEST_FONT_NAMES]
    default_font = bundled_assets.load_font(DEFAULT_FONT_NAME)
    images: list[Array] = []
    for start in range(0, count, CHARACTERS_PER_LINE):
        font = choose_one(rng, fonts) if "fonts" in augmentations else default_font
        text = "".join(CHARACTERS[index] for index in y[start : start + CHARACTERS_PER_LINE])
        images += _render_characters(rng, text, font, augmentations)
    return np.array(images), y


def generate_test_characters(rng: Generator, count: int) -> tuple[Array, Array]:
    """Return test images (count, 32, 24, 3) and their indices into CHARACTERS.

    They are cropped from whole signs with wear, shadows and glare, in the fonts of TEST_FONT_NAMES.
    """
    words = ["".join(choose_one(rng, CHARACTERS) for _ in range(6)) for _ in range(300)]
    fonts = [bundled_assets.load_font(name) for name in TEST_FONT_NAMES]
    assets = SynthesisAssets(
        fonts, words, bundled_assets.load_assets().backgrounds, case_conversions=(str.upper,)
    )
    centre_y = IMAGE_HEIGHT / 2
    images: list[Array] = []
    y: list[int] = []
    while len(y) < count:
        strip, lines = generate_text_strip(assets, rng, (400, IMAGE_HEIGHT), centre_y, CAP_HEIGHT)
        for line in lines:
            centres = line.character_centres
            indices = [
                index
                for index, character in enumerate(line.text)
                if character != " " and IMAGE_WIDTH < centres[index] < strip.width - IMAGE_WIDTH
            ]
            images += _crop_characters(strip, centres[indices], np.full(len(indices), centre_y))
            y += [CHARACTERS.index(line.text[index]) for index in indices]
    order = rng.permutation(count)
    return np.array(images)[order], np.array(y)[order]


def _render_characters(rng: Generator, text: str, font: Font, augmentations: Collection[str]) -> list[Array]:
    """Return an image of each character of `text`. They share one style and background."""
    background_colour: Colour = WHITE
    text_colour: Colour = BLACK
    tracking = 1.0
    if "backgrounds" in augmentations:
        background_colour = sample_colour(rng)
        tracking = rng.uniform(0, 0.2)  # so that the neighbouring characters show at the sides
        text_colour = sample_contrasting_colour(rng, background_colour, 50)
    style = TextStyle(font, text_colour, tracking=tracking)
    cap_height = float(CAP_HEIGHT)
    shift_deviation = 0.0
    if "distortion" in augmentations:
        stretch = sample_log_uniform(rng, 0.7, 1.3)
        slant = rng.normal(0, 0.1)
        style = TextStyle(font, text_colour, stretch, slant, tracking, weight=rng.uniform(-0.2, 1))
        cap_height *= sample_log_uniform(rng, 0.78, 1.2)
        shift_deviation = 1.4

    layout = typeset_text(text, style, rng)
    size = (int(layout.width * cap_height) + 2 * IMAGE_WIDTH, IMAGE_HEIGHT + 2 * MAX_SHIFT)
    canvas = Image.new("RGB", size, background_colour)
    if "backgrounds" in augmentations:
        texture = bundled_assets.load_assets().sample_background(rng, size, zoom=1.5)
        canvas = Image.blend(canvas, texture, rng.uniform(0, 0.4))
    line = draw_text(canvas, layout, IMAGE_WIDTH, canvas.height / 2, cap_height, 0, rng)
    if "blur" in augmentations:
        canvas = degradation.apply_blur(canvas, rng.uniform(0, 1.5))
    if "noise" in augmentations:
        canvas = degradation.add_noise(canvas, rng, rng.uniform(0, 14))
    shifts = (shift_deviation * rng.normal(size=(len(text), 2))).clip(-MAX_SHIFT, MAX_SHIFT)
    return _crop_characters(canvas, line.character_centres + shifts[:, 0], line.y + shifts[:, 1])


def _crop_characters(image: Image.Image, x: Array, y: Array) -> list[Array]:
    """Return a (32, 24, 3) crop centred on each point (`x`, `y`)."""
    pixels = np.asarray(image)
    corners = np.column_stack([y - IMAGE_HEIGHT / 2, x - IMAGE_WIDTH / 2]).round().astype(int)
    return [pixels[top : top + IMAGE_HEIGHT, left : left + IMAGE_WIDTH] for top, left in corners.tolist()]
