"""The fonts, words and backgrounds that are available at run time."""

from functools import cache

import numpy as np
from PIL import Image

from mlgui.base.resources import get_resource_path
from mlgui.data.synthetic_images.backgrounds import generate_background
from mlgui.data.synthetic_images.fonts import DEFAULT_CAP_HEIGHT, Font
from mlgui.data.synthetic_images.training_images import SynthesisAssets

WORDS = """
antiques bakery bank bicycles books bridge butcher campus caution cinema closed coffee danger dentist east
exit express farm ferry flowers fresh garage gate grocer harbour hospital island jazz keep kitchen laundry
library lift market music north only open park pharmacy pizza platform private push quiet river sale slow
south square station taxi theatre village visitors walk welcome west yield zone 101 2040 375
"""
BACKGROUND_COUNT = 5
BACKGROUND_SIDE = 400  # pixels


@cache
def load_font(name: str, cap_height: int = DEFAULT_CAP_HEIGHT) -> Font:
    return Font(get_resource_path("assets", "ocr", "fonts", f"{name}.otf"), cap_height)


def load_fonts() -> list[Font]:
    """Return every bundled font, in order of file name."""
    return [
        load_font(path.stem) for path in sorted(get_resource_path("assets", "ocr", "fonts").glob("*.otf"))
    ]


def load_photo(name: str) -> Image.Image:
    with Image.open(get_resource_path("datasets", f"{name}.png")) as image:
        return image.convert("RGB")


def load_photos() -> list[Image.Image]:
    return [load_photo("coffee"), load_photo("chelsea")]


@cache
def load_assets() -> SynthesisAssets:
    """Return the bundled fonts and words, with backgrounds that are generated from a fixed seed."""
    rng = np.random.default_rng(1)
    photos = load_photos()
    backgrounds = [generate_background(rng, BACKGROUND_SIDE, photos) for _ in range(BACKGROUND_COUNT)]
    return SynthesisAssets(load_fonts(), WORDS.split(), backgrounds)
