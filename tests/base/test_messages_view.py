"""All text on screen comes from the translation catalogue, and the bundled fonts can show it."""

import re
import string
from pathlib import Path

import pytest
from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from PySide6.QtGui import QRawFont
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QWidget

import mlgui
from mlgui.base import messages
from mlgui.base.resources import get_resource_path
from mlgui.plots.legend import Legend
from mlgui.widgets.labels import ElidedLabel
from tests.support.scene_cases import SCENES, create_small_experiment

TEMPLATES = {
    entry[2] for entry in extract_from_dir(Path(mlgui.__file__).parent, keywords={"msg": None, "tr": None})
}


@pytest.fixture
def bracketed_language(tmp_path, monkeypatch):
    """Select a catalogue that wraps every message in ⟦ ⟧."""
    catalogue = Catalog(locale="ja")
    for template in TEMPLATES:
        catalogue.add(template, f"⟦{template}⟧")
    directory = tmp_path / "ja" / "LC_MESSAGES"
    directory.mkdir(parents=True)
    with (directory / "mlgui.mo").open("wb") as file:
        write_mo(file, catalogue)
    monkeypatch.setattr(messages, "get_resource_path", lambda *_: tmp_path)
    messages._load_catalogue.cache_clear()
    messages.set_language("ja")
    yield
    messages._load_catalogue.cache_clear()
    messages.set_language("en")


def iterate_visible_texts(driver):
    for widget in driver.window.findChildren(QWidget):
        yield widget.accessibleName()
        if widget is driver.frame.data_panel.columns.features:  # its text is elided, so a bracket may be cut
            yield widget.toolTip()
        elif isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, ElidedLabel):
            yield widget.text
        elif isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
        elif isinstance(widget, Legend):
            yield from (entry.text for entry in widget.entries)
    yield from (name for name, _ in driver.frame.readouts.rows)
    for plot in (plot for plot in driver.frame.view.plots if plot.viewport.isVisible()):
        drawing = plot.viewport.drawing
        yield from (drawing.x.label, drawing.y.label)
        for mark in plot.viewport.canvas.iterate_marks():
            yield from (getattr(mark, attribute, None) or "" for attribute in ("text", "label", "name"))


@pytest.mark.parametrize(
    "scene", [s for s in SCENES if s.topic_id != "example"], ids=lambda s: f"{s.topic_id}-{s.id}"
)
def test_scene_shows_only_text_from_catalogue_or_data(scene, bracketed_language, open_window):
    driver = open_window(create_small_experiment(scene)).wait_until_idle()
    driver.click(driver.frame.settings_panel.more_button)
    text = "\n".join(map(str, iterate_visible_texts(driver)))
    assert text.count("⟦") > 30
    while (stripped := re.sub("⟦[^⟦⟧]*⟧", "", text)) != text:
        text = stripped
    symbols = {"range", "theta", "XNOR", "const"}
    levels = (level for column in driver.snapshot.dataset.table.columns for level in column.levels or ())
    log_columns = (column.name for column in driver.snapshot.dataset.table.columns if scene.info.watches_file)
    state = driver.snapshot.state
    latest_photo = getattr(state, "latest_photo", None)
    recognised_words = latest_photo.predicted_words if latest_photo else getattr(state, "words", ())
    data_text = " ".join([*levels, *log_columns, *(word.text for word in recognised_words)])
    assert [w for w in re.findall("[A-Za-z]{4,}", text) if w not in symbols and w not in data_text] == []


def test_bundled_fonts_support_every_character_in_source(themed_app):
    fonts = [QRawFont(str(file), 12) for file in get_resource_path("assets", "fonts").glob("*.?tf")]
    source = "".join(file.read_text("utf-8") for file in Path(mlgui.__file__).parent.rglob("*.py"))
    characters = set(source) - set(string.whitespace)
    assert [c for c in characters if not any(font.supportsCharacter(ord(c)) for font in fonts)] == []
