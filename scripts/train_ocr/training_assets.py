"""The fonts and words to train on, from Debian's packages."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.random import Generator
from PIL import ImageFont

from mlgui.base.arrays import Array
from mlgui.data.synthetic_images import bundled_assets
from mlgui.data.synthetic_images.backgrounds import generate_background
from mlgui.data.synthetic_images.fonts import Font
from mlgui.data.synthetic_images.training_images import SynthesisAssets
from mlgui.engine.ocr.architectures import ALPHABET, SPACE
from scripts.packages import unpack_debian_package

# Package names by sampling weight, since most signs are set in a few classic designs.
FONT_PACKAGES = {
    24: "urw-base35",
    6: "liberation2 adf-gillius",
    3: "open-sans roboto-unhinted dejavu-core dejavu-extra linuxlibertine paratype adf-universalis "
    "freefont-ttf",
    2: "lato cabin inter league-spartan roadgeek roboto-slab adf-switzera adf-verana adf-baskervald uralic "
    "crosextra-carlito sil-charis vollkorn cmu dustin play comic-neue bwht",
    1: "adf-romande adf-ikarius adf-tribun adf-berenis adf-libris crosextra-caladea ebgaramond bebas-neue "
    "oxygen quicksand comfortaa opendin routed-gothic sil-andika yanone-kaffeesatz oldstandard jura dosis "
    "lobster kaushanscript breip humor-sans rufscript tuffy b612 clear-sans cantarell karla manrope "
    "sora beteckna courier-prime go national-park quattrocento tiresias gemunu-libre lemonada leckerli-one",
}
EXCLUDED_FONT_NAME = re.compile(
    r"D050000L|Symbol|Math|Initials|_I\.|_K\.|Keyboard|Hair|Thin|ExtraLight|UltraLight|Icons|Arrows|SC\d",
    re.I,
)
FONTS_PER_UNIT_WEIGHT = 40
ITALIC_WEIGHT = 0.25  # relative to an upright font of the same package
REPEATS_BY_WORD_LIST = {
    "english-words.10": 6,
    "english-words.20": 2,
    "english-words.35": 1,
    "english-upper.35": 2,
}
REPEATS_BY_WORD_LENGTH = {1: 60, 2: 20, 3: 5, 4: 3, 5: 2}  # running text has more short words than a list
BACKGROUND_SIDE = 448  # pixels
NON_WORD_FRACTION = 0.22
BIGRAM_PHRASE_COUNT = 100_000
BIGRAM_SMOOTHING = 0.02  # the weight of the uniform distribution
UNASSIGNED_CHARACTER = "\u0378"  # a font renders it with its glyph for missing characters


def _has_every_letter(path: Path) -> bool:
    face = ImageFont.truetype(path, 20)
    missing_glyph = bytes(face.getmask(UNASSIGNED_CHARACTER))
    return all(bytes(face.getmask(letter)) not in (missing_glyph, b"") for letter in ALPHABET[:SPACE])


def sample_fonts(package_directory: Path, rng: Generator) -> list[Font]:
    """Sample each package's usable fonts with replacement, in proportion to the package's weight."""
    sampled_fonts = []
    for package_weight, names in FONT_PACKAGES.items():
        for name in names.split():
            paths = sorted(unpack_debian_package(f"fonts-{name}", package_directory).rglob("*.[ot]tf"))
            paths = [
                path for path in paths if not (path.is_symlink() or EXCLUDED_FONT_NAME.search(path.name))
            ]
            fonts = [Font(path) for path in paths if _has_every_letter(path)]
            is_italic = [re.search("ital|obli", font.path.name, re.I) is not None for font in fonts]
            weights = np.where(is_italic, ITALIC_WEIGHT, 1)
            count = FONTS_PER_UNIT_WEIGHT * package_weight
            sampled_fonts += [
                fonts[index] for index in rng.choice(len(fonts), count, p=weights / weights.sum())
            ]
    return sampled_fonts


def load_words(package_directory: Path) -> list[str]:
    """Return SCOWL's common words of up to 12 letters, with the commonest and the shortest repeated."""
    scowl_directory = unpack_debian_package("scowl", package_directory)
    words = []
    for list_name, list_repeats in REPEATS_BY_WORD_LIST.items():
        text = next(scowl_directory.rglob(list_name)).read_text("utf-8")
        for word in re.findall(r"^[a-z]{1,12}$", text.lower(), re.M):
            words += [word] * list_repeats * REPEATS_BY_WORD_LENGTH.get(len(word), 1)
    return words


def build_assets(package_directory: Path, rng: Generator, background_count: int) -> SynthesisAssets:
    fonts = sample_fonts(package_directory, rng)
    photos = bundled_assets.load_photos()
    backgrounds = [generate_background(rng, BACKGROUND_SIDE, photos) for _ in range(background_count)]
    return SynthesisAssets(fonts, load_words(package_directory), backgrounds, NON_WORD_FRACTION)


def estimate_bigram_log_probabilities(assets: SynthesisAssets, rng: Generator) -> Array:
    """Return log P(second | first) at [first, second] over ALPHABET, from phrases of the training text."""
    phrases = (assets.sample_phrase(rng, 2) for _ in range(BIGRAM_PHRASE_COUNT))
    text = re.sub(r"[^0-9A-Za-z]+", " ", " ".join(phrases))
    pair_counts = Counter(pairwise(text))
    counts = np.array([[pair_counts[first, second] for second in ALPHABET] for first in ALPHABET], float)
    frequencies = counts / counts.sum(axis=1, keepdims=True)
    return np.log((1 - BIGRAM_SMOOTHING) * frequencies + BIGRAM_SMOOTHING / len(ALPHABET))


def download_packages(package_directory: Path) -> None:
    """Unpack every package in advance, so that the worker processes do not race to do it."""
    font_names = " ".join(FONT_PACKAGES.values()).split()
    for package in ("scowl", *(f"fonts-{name}" for name in font_names)):
        unpack_debian_package(package, package_directory)
