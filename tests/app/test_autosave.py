"""Autosave restores work, writes a table once, and reports a failure without repeating it."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox

from mlgui.app.export import actions
from mlgui.app.state.state_directory import StateDirectory
from mlgui.storage import session_file
from mlgui.storage.lesson_file import load_lesson, load_lesson_by_name
from mlgui.topics import find_scene
from tests.app.support import load_recent_states, make_table_text, paste_text
from tests.support.builders import create_experiment


def wait_until_idle(driver):
    driver.wait_until_idle().qtbot.waitUntil(
        lambda: driver.window.workspace.autosaver.is_idle, timeout=30_000
    )


def wait_for_timers(driver):
    """Let pending autosaves and thumbnails fire until none is left."""
    workspace = driver.window.workspace
    driver.qtbot.waitUntil(lambda: not workspace.persistence[driver.session.experiment.scene].needs_thumbnail)
    wait_until_idle(driver)


def test_table_is_written_once_for_many_changes_and_scenes(start_window, disk):
    driver = start_window("descent")
    paste_text(driver.window, make_table_text())
    for alpha in (0.2, 0.3, 0.4):
        driver.session.change_settings({"alpha": alpha})
        driver.window.workspace.autosaver.flush()
    driver.window.open(create_experiment("logistic", driver.session.experiment.data))
    driver.window.workspace.autosaver.flush()
    assert [path.suffix for path in disk.attempted_paths].count(".npz") == 1
    scene_paths = [path for path in disk.attempted_paths if path.suffix == ".mlgui"]
    assert len(scene_paths) >= 4 and not any(b"pupil" in path.read_bytes() for path in scene_paths)
    assert len(session_file.load_session(scene_paths[0], find_scene).experiment.data.table) == 12


def test_failed_save_is_reported_once_and_blocks_no_other_scene(start_window, disk, tmp_path):
    driver = start_window("descent")
    banner = driver.window.unsaved_banner
    autosaver = driver.window.workspace.autosaver
    disk.failing_text = "tables/"
    paste_text(driver.window, make_table_text())
    wait_for_timers(driver)
    assert banner.isVisible()
    assert banner.message.text() == "Not saved: Gradient descent › Descent. Reason: No space left on device"
    disk.attempted_paths.clear()
    driver.window.show_topic("logistic")
    driver.wait_until_idle().session.change_settings({"degree": 3})
    wait_until_idle(driver)
    assert {path.name for path in disk.attempted_paths} == {"logistic.fit.mlgui"}
    assert not any(timer.isActive() for timer in autosaver.findChildren(QTimer))
    driver.window.set_preference("text_size", "1.15")
    banner = driver.window.unsaved_banner
    driver.qtbot.waitUntil(banner.isVisible)
    disk.failing_text = None
    driver.click(banner.retry_button)
    wait_until_idle(driver)
    saved = session_file.load_session(tmp_path / "home/window-1/descent.fit.mlgui", find_scene)
    assert (banner.isVisible(), len(saved.experiment.data.table)) == (False, 12)


@pytest.mark.parametrize("button_text, is_closed", [("Cancel", False), ("Close without saving", True)])
def test_closing_with_unsaved_work_asks(button_text, is_closed, start_window, disk, qtbot):
    driver = start_window("descent")
    disk.failing_text = ""
    paste_text(driver.window, make_table_text())
    assert not driver.window.close()
    box = driver.window.findChild(QMessageBox)
    assert "Gradient descent › Descent" in box.text()
    driver.click(next(button for button in box.buttons() if button.text() == button_text))
    qtbot.waitUntil(lambda: driver.window.findChild(QMessageBox) is None)
    qtbot.waitUntil(lambda: driver.window.isVisible() != is_closed)


def test_unwritten_recent_entry_can_be_reopened_and_saved_elsewhere(
    start_window, disk, monkeypatch, tmp_path
):
    driver = start_window("descent")
    disk.failing_text = "tables/"
    paste_text(driver.window, make_table_text())
    driver.window.workspace.reset_topic(driver.window.page.topic)
    (state,) = (s for s in load_recent_states(driver.window) if s.has_content)
    assert "(in Recent work)" in driver.window.unsaved_banner.message.text()
    driver.window.open(state)
    wait_for_timers(driver)
    monkeypatch.setattr(actions, "prompt_save_path", lambda *_: tmp_path / "copy.mlgui")
    driver.click(driver.window.unsaved_banner.save_button)
    driver.qtbot.waitUntil(driver.window.unsaved_banner.isHidden)
    assert session_file.load_session(tmp_path / "copy.mlgui", find_scene).experiment == state.experiment
    assert driver.window.close()


@pytest.mark.parametrize("error", [KeyError("planted"), MemoryError("planted"), OSError(5, "planted")])
def test_error_other_than_validation_does_not_mark_file_unreadable(
    error, start_window, monkeypatch, tmp_path
):
    def raise_error(*_):
        raise error

    driver = start_window("descent")
    paste_text(driver.window, make_table_text())
    expected = driver.session.experiment
    driver.window.close()
    path = tmp_path / "home/window-1/descent.fit.mlgui"
    content = path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(session_file, "decode_experiment", raise_error)
        driver = start_window("descent")
    assert "planted" in driver.window.notification.text()
    driver.window.workspace.autosaver.flush()
    assert path.read_bytes() == content
    driver.session.change_settings({"alpha": 0.25})
    assert [state.experiment for state in load_recent_states(driver.window)] == [expected]


def test_draft_is_saved_while_typing_continues(start_window, qtbot, tmp_path):
    driver = start_window("descent")
    driver.window.lesson_controller.open_editor()
    editor = driver.window.lesson_controller.editor
    driver.click(editor.capture_button)
    path = tmp_path / "home/window-1/draft.mllesson"

    def type_key_and_check_file():
        qtbot.keyClicks(editor.text_entry, "a")
        return path.exists() and load_lesson(path, find_scene).steps[0].text.get("en", "").startswith("aa")

    qtbot.waitUntil(type_key_and_check_file, timeout=30_000)


def test_revising_bilingual_lesson_keeps_other_language(start_window, qtbot):
    lesson = load_lesson_by_name("learning-rate", find_scene)
    driver = start_window(lesson)
    driver.window.lesson_controller.open_editor()
    editor = driver.window.lesson_controller.editor
    driver.window.set_preference("language", "ja")  # the open editor still shows English
    qtbot.keyClicks(editor.title_entry, "!")
    qtbot.keyClicks(editor.text_entry, "!")
    driver.wait_until_idle().session.change_settings({"alpha": 0.02})
    driver.wait_until_idle().click(editor.capture_change_button)
    driver.window.close()
    draft = start_window("descent").window.workspace.get_draft()
    assert draft.title == {"en": lesson.title["en"] + "!", "ja": lesson.title["ja"]}
    assert draft.steps[0].text == {"en": "!" + lesson.steps[0].text["en"], "ja": lesson.steps[0].text["ja"]}
    assert (draft.steps[0].question.prompt, draft.steps[0].question.change) == (
        lesson.steps[0].question.prompt,
        {"alpha": 0.02},
    )


def test_two_windows_restore_their_own_work_after_restart(open_window, tmp_path):
    drivers = [
        open_window("descent", state_directory=StateDirectory(tmp_path)).wait_until_idle() for _ in range(2)
    ]
    for driver, alpha in zip(drivers, (0.25, 0.5), strict=True):
        driver.type_value("alpha", alpha)
    for driver in drivers:
        driver.window.close()
    reopened = [
        open_window("descent", state_directory=StateDirectory(tmp_path)).wait_until_idle() for _ in range(2)
    ]
    assert [driver.values["alpha"] for driver in reopened] == [0.25, 0.5]
    reopened[0].window.workspace.reset_topic(reopened[0].window.page.topic)
    assert reopened[0].session.experiment == create_experiment("descent")


def test_change_is_autosaved_while_window_is_open(open_window, qtbot, tmp_path):
    driver = open_window("descent", state_directory=StateDirectory(tmp_path)).wait_until_idle()
    driver.type_value("alpha", 0.25)
    qtbot.waitUntil(lambda: driver.window.workspace.autosaver.is_idle, timeout=30_000)
    state = session_file.load_session(tmp_path / "window-1" / "descent.fit.mlgui", find_scene)
    assert state.experiment.values["alpha"] == 0.25


def test_damaged_or_unwritable_state_directory_does_not_prevent_startup(open_window, tmp_path):
    (tmp_path / "window-1").mkdir()
    (tmp_path / "window-1" / "descent.fit.mlgui").write_text("{")
    (tmp_path / "preferences.ini").write_text("[General]\ntext_size=a,b\ntheme=\0\n[")
    for directory in (tmp_path, tmp_path / "preferences.ini" / "below"):
        driver = open_window("descent", state_directory=StateDirectory(directory))
        assert driver.snapshot.settings.alpha == create_experiment("descent").values["alpha"]
        assert ("Save your work" in driver.window.notification.text()) == (directory != tmp_path)
    assert (tmp_path / "window-1" / "descent.fit.unreadable").read_text() == "{"
