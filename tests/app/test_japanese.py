"""The Japanese catalogue is complete and can be shown. scripts/update_translations.py maintains it."""

import gettext
import string

import pytest
from PySide6.QtGui import QRawFont

from mlgui.base.messages import msg
from mlgui.base.resources import get_resource_path
from scripts.update_translations import MO_PATH, extract_templates, read_translations


@pytest.fixture(scope="module")
def japanese():
    return read_translations()


def extract_placeholders(text):
    return {tuple(field) for _, *field in string.Formatter().parse(text) if field[0] is not None}


def test_every_message_is_translated(japanese):
    assert [template for template in extract_templates() if not japanese.get(template)] == []


def test_translations_keep_their_placeholders_and_formats(japanese):
    assert [
        english
        for english, text in japanese.items()
        if text and extract_placeholders(text) != extract_placeholders(english)
    ] == []


def test_compiled_catalogue_matches_its_source(japanese):
    with MO_PATH.open("rb") as file:
        compiled = gettext.GNUTranslations(file)._catalog
    del compiled[""]  # the header
    assert compiled == {english: text for english, text in japanese.items() if text}


def test_message_is_translated_from_bundled_catalogue():
    assert msg("Regularisation λ").translate_to("ja") == "正則化 λ"


def test_bundled_fonts_support_every_character_in_translations_and_lessons(japanese, themed_app):
    fonts = [QRawFont(str(file), 12) for file in get_resource_path("assets", "fonts").glob("*.?tf")]
    lessons = [file.read_text("utf-8") for file in get_resource_path("assets", "lessons").iterdir()]
    characters = set("".join([*japanese.values(), *lessons])) - set(string.whitespace)
    assert sorted(c for c in characters if not any(font.supportsCharacter(ord(c)) for font in fonts)) == []
