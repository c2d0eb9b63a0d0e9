"""The menu bar, its shortcuts and its list of recent files."""

from collections import Counter

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QMenu

from mlgui.app.window.main_window import MainWindow
from mlgui.runtime.session_state import SessionState
from mlgui.storage.session_file import save_session
from mlgui.topics import TOPICS
from mlgui.widgets import theme
from tests.support.builders import create_experiment

Role = QAction.MenuRole
DOCUMENTED_SHORTCUTS = {
    *("Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+O", "Ctrl+S", "Ctrl+V", "Ctrl+K", "Ctrl+Q"),
    *("F1", "F5", "PgUp", "PgDown", "Ctrl++", "Ctrl+=", "Ctrl+-"),
}


@pytest.fixture
def driver(open_window):
    return open_window(create_experiment("descent")).wait_until_idle()


def list_actions(menu):
    """Return the actions of a menu or menu bar and of all its submenus, filled as when they open."""
    actions = []
    for action in menu.actions():
        actions.append(action)
        if submenu := QMenu.menuInAction(action):
            submenu.aboutToShow.emit()
            actions += list_actions(submenu)
    return [action for action in actions if not action.isSeparator()]


def list_checked_texts(window):
    return {action.text() for action in list_actions(window.menuBar()) if action.isChecked()}


def list_special_roles(window):
    actions = list_actions(window.menuBar())
    return {action.text(): action.menuRole() for action in actions if action.menuRole() != Role.NoRole}


def press_keys(driver, keys):
    driver.qtbot.waitUntil(driver.window.isActiveWindow)
    combination = QKeySequence(keys)[0]
    driver.qtbot.keyClick(driver.frame, combination.key(), combination.keyboardModifiers())


def test_menu_titles_and_entries_follow_the_language(driver):
    menu_bar = driver.window.menuBar()
    assert [action.text() for action in menu_bar.actions()] == [
        "&File",
        "&Edit",
        "&View",
        "&Lessons",
        "&Help",
    ]
    driver.choose_menu_item("&View", "Language / 言語", "日本語")
    assert {"ファイル(&F)", "終了", "書き出し"} <= {action.text() for action in list_actions(menu_bar)}


def test_sidebar_fits_below_the_menu_bar_at_1280x720(driver):
    assert driver.window.size().toTuple() == (1280, 720)
    assert driver.window.sidebar.verticalScrollBar().maximum() == 0


def test_every_documented_shortcut_belongs_to_exactly_one_menu_entry(driver):
    actions = list_actions(driver.window.menuBar())
    counts = Counter(keys.toString() for action in actions for keys in action.shortcuts())
    assert counts.keys() >= DOCUMENTED_SHORTCUTS
    assert set(counts.values()) == {1}


def test_only_quit_and_about_have_a_macos_role(driver):
    assert list_special_roles(driver.window) == {"Quit": Role.QuitRole, "About mlgui": Role.AboutRole}


@pytest.mark.parametrize("is_presenting", [False, True])
def test_shortcuts_work_with_the_menu_bar_shown_or_hidden(is_presenting, driver):
    window = driver.window
    if is_presenting:
        press_keys(driver, "F5")
    assert window.menuBar().isVisible() != is_presenting
    assert window.page.menu_button.isHidden() != is_presenting
    driver.session.change_settings({"alpha": 0.3})
    press_keys(driver, "Ctrl+Z")
    assert driver.values["alpha"] == 0.1
    press_keys(driver, "Ctrl+Shift+Z")
    assert driver.values["alpha"] == 0.3
    last_step = driver.snapshot.step
    press_keys(driver, "PgUp")
    assert driver.snapshot.step == last_step - 1
    press_keys(driver, "Ctrl+=")
    assert window.text_size == 1.15
    press_keys(driver, "Ctrl+Q")
    assert not window.isVisible()


def test_presenter_mode_offers_all_menus_from_a_button(driver):
    driver.choose_menu_item("&View", "Present")
    driver.qtbot.waitUntil(driver.window.page.menu_button.isVisible)
    driver.click(driver.window.page.menu_button)
    driver.choose_popup_item("&View", "Present")
    assert not driver.window.is_presenting and driver.window.menuBar().isVisible()


def test_undo_entry_and_button_follow_the_scene_on_screen(driver):
    window = driver.window

    def get_enabled_states():
        return window.commands.undo.isEnabled(), window.page.undo_button.isEnabled()

    assert get_enabled_states() == (False, False)
    driver.type_value("alpha", 0.3)
    assert get_enabled_states() == (True, True)
    window.show_topic("logistic")
    assert get_enabled_states() == (False, False)
    window.show_topic("descent")
    driver.choose_menu_item("&Edit", "Undo")
    assert driver.values["alpha"] == 0.1 and get_enabled_states() == (False, False)


def test_view_menu_applies_preferences_and_checks_the_current_ones(driver):
    assert list_checked_texts(driver.window) == {"100%", "English", "None"}
    driver.choose_menu_item("&View", "Dark")
    driver.choose_menu_item("&View", "Text size", "Larger text")
    driver.choose_menu_item("&View", "The step in one line", "NumPy")
    assert (theme.get_theme().name, theme.get_zoom()) == ("dark", 1.15)
    assert list_checked_texts(driver.window) == {"Dark", "115%", "English", "NumPy"}


@pytest.mark.parametrize(
    ("path", "title"),
    [
        (("&View", "Show the code"), "The code"),
        (("&Help", "What am I looking at?"), "What am I looking at?"),
        (("&Help", "Shortcuts"), "Shortcuts"),
        (("&Help", "About mlgui"), "About mlgui"),
    ],
)
def test_help_entries_open_their_dialog(path, title, driver):
    driver.choose_menu_item(*path)
    assert [dialog.windowTitle() for dialog in driver.window.findChildren(QDialog)] == [title]


def test_lessons_menu_starts_a_lesson_of_the_current_topic(driver):
    menu = driver.window.menu_bar.lessons_menu
    menu.aboutToShow.emit()
    title = menu.actions()[0].text()
    driver.choose_menu_item("&Lessons", title)
    assert driver.window.lesson_bar.title.text.startswith(f"{title} · 1 / ")
    assert driver.window.page.topic.id == "descent"


def test_reopening_menus_accumulates_no_actions(driver):
    def count_actions():
        list_actions(driver.window.menuBar())
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return len(driver.window.findChildren(QAction))

    assert count_actions() == count_actions()


def test_recent_file_survives_a_restart_and_is_reported_when_missing(start_window, tmp_path):
    path = tmp_path / "R&D.mlgui"
    entry = ("&File", "Recent files", str(path).replace("&", "&&"))
    save_session(path, SessionState.from_experiment(create_experiment("descent", alpha=0.25)))
    start_window(path).window.close()
    driver = start_window("logistic")
    driver.choose_menu_item(*entry)
    assert driver.session.experiment == create_experiment("descent", alpha=0.25)
    path.unlink()
    driver.choose_menu_item(*entry)
    assert driver.window.notification.text() == f"Cannot find {path}. It may have been moved or deleted."
    assert driver.window.workspace.preferences.recent_files == [str(path)]


def test_embedded_window_stores_nothing_and_cannot_quit_its_host(themed_app, qtbot, tmp_path, monkeypatch):
    monkeypatch.setenv("MLGUI_HOME", str(tmp_path / "home"))
    path = tmp_path / "work.mlgui"
    save_session(path, SessionState.from_experiment(create_experiment("descent")))
    window = MainWindow(TOPICS, path, is_embedded=True)
    qtbot.addWidget(window)
    texts = {action.text() for action in list_actions(window.menuBar())}
    assert {"Close", str(path)} <= texts and "Quit" not in texts
    assert list_special_roles(window) == {}
    window.close()
    assert list(tmp_path.iterdir()) == [path]
