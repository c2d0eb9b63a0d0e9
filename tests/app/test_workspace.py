"""Pasting, shortcuts, presenter mode and recovery from internal errors, through the window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QLabel

from mlgui.app.panels.import_dialog import ImportDialog
from mlgui.widgets import theme
from tests.support.builders import create_experiment

CONTROL = Qt.KeyboardModifier.ControlModifier


def test_pasted_cells_are_previewed_and_offered_in_other_tabs(open_window, qtbot):
    driver = open_window(create_experiment("descent")).wait_until_idle()
    QGuiApplication.clipboard().setText(
        "a\t<b>b</b>\tc\n" + "".join(f"{k}\t{k * k}\t{-200 if k == 3 else k % 2}\n" for k in range(20))
    )
    qtbot.waitUntil(driver.window.isActiveWindow)
    qtbot.keyClick(driver.frame, Qt.Key.Key_V, CONTROL)
    qtbot.waitUntil(lambda: driver.window.findChild(ImportDialog) is not None, timeout=30_000)
    dialog = driver.window.findChild(ImportDialog)
    qtbot.waitUntil(dialog.isActiveWindow)
    driver.click(dialog.options_bar.missing)
    qtbot.keyClicks(dialog.options_bar.missing, "-200")
    qtbot.keyClick(dialog.options_bar.missing, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: dialog.is_ready and dialog.grid.item(3, 2).text() == "", timeout=30_000)
    driver.click(dialog.use_button)  # column a only counts the rows
    assert (driver.snapshot.dataset.feature_names, len(driver.snapshot.dataset.y)) == (("<b>b</b>",), 19)
    driver.window.show_topic("logistic")
    assert driver.wait_until_idle().frame.data_panel.data_combo.findText("Pasted text.txt") >= 0


def test_shortcuts_reach_window_after_valid_entry(open_window, qtbot):
    driver = open_window(create_experiment("descent")).wait_until_idle()
    qtbot.waitUntil(driver.window.isActiveWindow)
    entry = driver.get_control("alpha").entry
    driver.click(entry)
    driver.type_value("alpha", "fast")
    assert entry.hasFocus()
    driver.type_value("alpha", 1.5)
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Z, CONTROL)
    assert driver.wait_until_idle().values["alpha"] == 0.1
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Space)
    assert driver.session.timeline.is_playing


def test_language_change_and_presenter_mode_keep_settings(open_window):
    driver = open_window(create_experiment("descent", alpha=0.25)).wait_until_idle()
    driver.window.set_preference("language", "ja")
    assert "勾配降下法" in [label.text() for label in driver.wait_until_idle().window.findChildren(QLabel)]
    driver.window.setFixedSize(1280, 720)
    driver.window.toggle_presenting()
    assert (theme.get_zoom() >= 1.2, driver.window.sidebar.isVisible(), driver.snapshot.settings.alpha) == (
        True,
        False,
        0.25,
    )


def test_heading_buttons_export_present_and_show_text_in_wide_window(open_window, qtbot):
    driver = open_window(create_experiment("network")).wait_until_idle()
    window = driver.window
    page = driver.window.page
    assert page.export_button.text() == ""
    window.resize(1900, 900)
    qtbot.waitUntil(lambda: page.export_button.text() == "Export")
    driver.click(page.export_button)
    menu = QApplication.activePopupWidget()
    assert "Data as CSV…" in [action.text() for action in menu.actions()]
    menu.close()
    driver.click(page.present_button)
    assert window.is_presenting and not window.sidebar.isVisible()


def test_internal_error_can_be_copied_and_reset(open_window, qtbot):
    driver = open_window(create_experiment("descent", alpha=0.25)).wait_until_idle()
    driver.session.scheduler.report_failure(ZeroDivisionError("injected"))
    driver.click(driver.frame.findings_card.copy_button)
    assert "injected" in QGuiApplication.clipboard().text()
    driver.click(driver.frame.findings_card.reset_scene_button)
    assert driver.snapshot.settings == create_experiment("descent").settings
