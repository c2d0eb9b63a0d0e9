"""Taking and editing lessons, through the window."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from mlgui.app.state.state_directory import StateDirectory
from mlgui.storage import lesson_file, session_file
from mlgui.topics import find_scene
from tests.support.builders import create_array_data, create_experiment

SAMPLE_LESSON_PATH = Path(__file__).parents[1] / "samples" / "version-1.mllesson"


def test_lesson_reveals_answer_checks_goal_and_records_completion(open_window, qtbot):
    lesson = lesson_file.load_lesson(SAMPLE_LESSON_PATH, find_scene)
    driver = open_window(lesson).wait_until_idle()
    bar = driver.window.lesson_bar
    driver.click(bar.choice_buttons["down"])
    qtbot.waitUntil(lambda: bar.prompt.text().startswith("✓ It falls"), timeout=30_000)
    assert driver.values["alpha"] == 0.3
    qtbot.waitUntil(driver.window.isActiveWindow)
    qtbot.keyClick(driver.frame, Qt.Key.Key_PageDown)
    assert "not there yet" in bar.prompt.text()
    driver.wait_until_idle().type_value("alpha", 1)
    qtbot.waitUntil(lambda: "met" in bar.prompt.text(), timeout=30_000)
    driver.click(bar.next_button)
    assert (bar.isVisible(), driver.window.workspace.preferences.get(f"lessons/{lesson.id}")) == (
        False,
        "done",
    )


def test_doctor_hides_finding_in_lesson_until_solved_or_requested(open_window, qtbot):
    driver = open_window(lesson_file.load_lesson_by_name("overfitting", find_scene)).wait_until_idle()
    doctor = driver.frame.findings_card
    lesson_controller = driver.window.lesson_controller

    def get_visibility():
        return [part.isVisible() for part in (doctor.hint_button, doctor.message, doctor.fix_button)]

    assert get_visibility() == [True, False, False] and doctor.finding.code == "high-bias"
    driver.click(doctor.hint_button)
    assert get_visibility() == [False, True, True]
    lesson_controller.move_step(2)
    driver.wait_until_idle()
    assert get_visibility() == [True, False, False]
    driver.click(driver.window.lesson_bar.solution_button)
    qtbot.waitUntil(lambda: "met" in driver.window.lesson_bar.prompt.text(), timeout=30_000)
    driver.session.undo()
    driver.wait_until_idle()
    assert get_visibility() == [False, True, True]
    lesson_controller.move_step(-2)
    lesson_controller.leave_lesson()
    driver.wait_until_idle()
    assert get_visibility() == [False, True, True]


def test_editor_saves_lesson_with_step_order_question_and_controls(open_window, qtbot, save_directory):
    driver = open_window(create_experiment("descent")).wait_until_idle()
    driver.window.lesson_controller.open_editor()
    editor = driver.window.lesson_controller.editor
    for text in ("second", "<b>first</b>"):
        driver.click(editor.capture_button)
        qtbot.keyClicks(editor.text_entry, text)
    driver.click(editor.move_up_button)
    qtbot.keyClicks(editor.question_entry, "And now?")
    driver.session.change_settings({"alpha": 3})
    driver.wait_until_idle().click(editor.capture_change_button)
    editor.control_list.item(0).setCheckState(Qt.CheckState.Checked)
    driver.click(editor.save_button)
    driver.window.open(save_directory / "out.mllesson")
    bar = driver.window.lesson_bar
    step = driver.window.lesson_controller.lesson.steps[0]
    assert (bar.text.text(), bar.text.textFormat(), step.question.change) == (
        "<b>first</b>",
        Qt.TextFormat.PlainText,
        {"alpha": 3},
    )
    assert [
        name
        for name, control in driver.wait_until_idle().frame.settings_panel.controls.items()
        if control.isVisible()
    ] == [*step.controls]


def test_draft_survives_restart_and_is_replaced_only_after_confirmation(open_window, qtbot, tmp_path):
    def open_editor(driver):
        driver.window.lesson_controller.open_editor()
        return driver.window.lesson_controller.editor

    first = open_window("descent", state_directory=StateDirectory(tmp_path)).wait_until_idle()
    editor = open_editor(first)
    first.click(editor.capture_button)
    qtbot.keyClicks(editor.text_entry, "mine")
    first.window.close()
    driver = open_window(
        lesson_file.load_lesson(SAMPLE_LESSON_PATH, find_scene), state_directory=StateDirectory(tmp_path)
    ).wait_until_idle()
    for answer, text in (("Keep", "mine"), ("Replace", driver.window.lesson_bar.text.text())):
        editor = open_editor(driver)
        driver.click(next(b for b in editor.findChild(QMessageBox).buttons() if b.text().startswith(answer)))
        assert editor.text_entry.toPlainText() == text
        editor.close()
    editor = open_editor(driver)
    driver.click(editor.remove_button)
    driver.click(editor.findChild(QMessageBox).defaultButton())
    editor.close()
    driver.window.set_preference("language", "ja")
    assert (open_editor(driver).windowTitle(), len(open_editor(driver).steps)) == ("レッスン作成", 2)


def test_user_data_and_pins_are_restored_after_lesson_or_undone_reset(open_window, tmp_path):
    user_experiment = create_experiment("descent", create_array_data([[1], [2], [4]], [1, 3, 4]), alpha=0.3)
    driver = open_window(user_experiment, state_directory=StateDirectory(tmp_path)).wait_until_idle()
    driver.click(driver.frame.timeline_bar.pin_button)

    def get_work_summary():
        return driver.session.experiment == user_experiment, len(driver.snapshot.pins)

    driver.window.workspace.reset_topic(driver.window.page.topic)
    for action, expected in ((driver.session.undo, (True, 1)), (driver.session.redo, (False, 0))) * 2:
        action()
        assert get_work_summary() == expected
    driver.session.undo()
    driver.window.open(lesson_file.load_lesson(SAMPLE_LESSON_PATH, find_scene))
    assert get_work_summary() == (False, 0)
    driver.window.workspace.autosaver.flush()  # as before a crash, with the lesson still open
    assert (
        session_file.load_session(tmp_path / "window-1" / "descent.fit.mlgui", find_scene).experiment
        == user_experiment
    )
    driver.window.lesson_controller.leave_lesson()
    assert driver.session.experiment == user_experiment
    driver.window.close()
    driver = open_window("descent", state_directory=StateDirectory(tmp_path))
    assert get_work_summary() == (True, 1)


def test_file_opened_during_lesson_is_kept_when_lesson_ends(open_window):
    driver = open_window(create_experiment("descent", alpha=0.3)).wait_until_idle()
    driver.window.open(lesson_file.load_lesson(SAMPLE_LESSON_PATH, find_scene))
    user_experiment = create_experiment("descent", create_array_data([[1], [2], [4]], [1, 3, 4]))
    driver.window.open(user_experiment)
    driver.window.lesson_controller.move_step(1)
    driver.window.lesson_controller.leave_lesson()
    assert driver.session.experiment == user_experiment
    driver.window.open(lesson_file.load_lesson(SAMPLE_LESSON_PATH, find_scene))
    later = create_experiment("descent", replace(user_experiment.data, file="later"))
    driver.window.open(later)
    driver.window.lesson_controller.leave_lesson()
    assert driver.session.experiment == later
