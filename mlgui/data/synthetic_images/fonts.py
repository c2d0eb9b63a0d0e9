"""Fonts that cache their rendered glyphs and their kerning."""

from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

DEFAULT_CAP_HEIGHT = 32
KERNED_LETTERS = "AFLPTVWY"  # they extend over or under their neighbours
_REFERENCE_FONT_SIZE = 200  # at which a font's cap height is measured


class Glyph(NamedTuple):
    """A rendered character. The offsets of `mask` are in pixels from the pen position on the baseline."""

    mask: Image.Image
    left: int
    top: int  # negative above the baseline
    advance: float


def _load_face(path: Path, size: float) -> ImageFont.FreeTypeFont:
    """Use the basic layout engine. The default depends on a system library, which would change the images."""
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


class Font:
    """The font file at `path`, scaled so that its H is `cap_height` pixels tall."""

    def __init__(self, path: Path, cap_height: int = DEFAULT_CAP_HEIGHT) -> None:
        self.path = path
        self.cap_height = cap_height
        reference_cap_height = -_load_face(path, _REFERENCE_FONT_SIZE).getbbox("H", anchor="ls")[1]
        self._face = _load_face(path, _REFERENCE_FONT_SIZE * cap_height / reference_cap_height)
        self._glyphs: dict[str, Glyph] = {}
        self._kerning_by_pair: dict[str, float] = {}
        self.has_lower_case = -self.get_glyph("x").top < 0.9 * cap_height

    def get_glyph(self, character: str) -> Glyph:
        if character not in self._glyphs:
            left, top, right, bottom = map(int, self._face.getbbox(character, anchor="ls"))
            mask = Image.new("L", (right - left, bottom - top))
            ImageDraw.Draw(mask).text((-left, -top), character, 255, self._face, anchor="ls")
            self._glyphs[character] = Glyph(mask, left, top, self._face.getlength(character))
        return self._glyphs[character]

    def get_kerning(self, pair: str) -> float:
        """Return the pixels to add between the characters of `pair`: 0 unless one is in KERNED_LETTERS."""
        if len(pair) < 2 or not (pair[0] in KERNED_LETTERS or pair[1] in KERNED_LETTERS):
            return 0.0
        if pair not in self._kerning_by_pair:
            unkerned_width = sum(self.get_glyph(character).advance for character in pair)
            self._kerning_by_pair[pair] = self._face.getlength(pair) - unkerned_width
        return self._kerning_by_pair[pair]
