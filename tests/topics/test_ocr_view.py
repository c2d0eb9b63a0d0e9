"""The OCR tab, driven with mouse and key events."""

from PIL.ImageQt import ImageQt
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from pytest import approx

from mlgui.plots.marks import Label
from tests.support.builders import create_experiment
from tests.topics.test_ocr import draw_sign


def get_label_texts(driver, plot):
    return [str(mark.text) for mark in driver.get_marks(plot, Label)]


def test_click_selects_a_region_and_drag_moves_the_window(open_window):
    driver = open_window(create_experiment("ocr", "shop", "pipeline"))
    view = driver.frame.view
    words = {word.text.lower(): word.box for word in driver.snapshot.state.words}
    left, top, right, bottom = words["open"]
    driver.drag_on_plot(view.main_plot, ((left + right) / 2, -(top + bottom) / 2))
    letters = [mark.text for mark in driver.get_marks(view.region_plot, Label) if mark.bold]
    assert "OPEN" in "".join(map(str, letters)).upper()

    driver.drag_on_plot(view.main_plot, (20, -380), (24, -250), (22, -200))
    assert driver.values["window"][:2] == approx((22, 200), abs=8)
    assert any(text.startswith("no text") for text in get_label_texts(driver, view.patch_plot))


def test_pasted_image_is_recognised(open_window):
    driver = open_window(create_experiment("ocr", "shop", "pipeline")).wait_until_idle()
    QApplication.clipboard().setImage(ImageQt(draw_sign()[0]).copy())
    driver.qtbot.keyClick(driver.window, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    driver.qtbot.waitUntil(lambda: bool(driver.session.experiment.data.file))
    assert get_label_texts(driver, driver.frame.view.main_plot) == ["Station"]
    QApplication.clipboard().clear()


def test_ceiling_table_accepts_edits_and_rejects_non_numeric_input(open_window):
    driver = open_window(create_experiment("ocr", None, "ceiling", photos=2)).wait_until_idle()
    table = driver.frame.view.table
    table.table.item(2, 1).setText("86")
    snapshot = driver.snapshot
    results = snapshot.experiment.scene.compute_results(None, snapshot.settings, snapshot.state)
    assert results["table_best_stage"] == "Eyes"
    table.table.item(2, 1).setText("lots")
    assert table.table.item(2, 1).text() == "86"
    driver.click(table.add_button)
    assert len(driver.snapshot.settings.custom_stages) == table.table.rowCount() == 8
    driver.click(table.reset_button)
    assert driver.snapshot.settings.custom_stages is None
