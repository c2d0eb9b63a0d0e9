"""Work that holds a table, edits or pins moves to Recent work when something replaces it."""

import io

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QMessageBox

from mlgui.app.panels.recent_work_dialog import RecentWorkDialog
from mlgui.base import limits
from mlgui.contract.data_selection import DataSelection
from mlgui.runtime.session_state import SessionState
from mlgui.storage.lesson_file import load_lesson_by_name
from mlgui.topics import find_scene
from tests.app.support import add_point, load_recent_states, make_table_text, paste_text, pin_run
from tests.support.builders import create_array_data, create_experiment


def open_recent_dialog(driver):
    driver.window.show_recent_work()
    return driver.window.findChildren(RecentWorkDialog)[-1]


def test_start_with_options_moves_points_and_pin_to_recent_work(start_window, qtbot):
    first = start_window("logistic")
    add_point(first.window, 0.25)
    pin_run(first.window)
    expected = first.session.state
    qtbot.waitUntil(lambda: not first.window.workspace.persistence[expected.experiment.scene].needs_thumbnail)
    first.window.close()
    driver = start_window(SessionState.from_experiment(create_experiment("logistic", degree=2)))
    assert (driver.values["degree"], driver.session.state.pins) == (2, ())
    assert "Recent work" in driver.window.notification.text()
    dialog = open_recent_dialog(driver)
    assert "Edited: Microchips" in dialog.entry_list.item(0).text()
    assert len(Image.open(io.BytesIO(dialog.entries[0].summary.thumbnail)).getcolors(10**6)) > 100
    driver.click(dialog.open_button)
    assert driver.wait_until_idle().session.state == expected
    assert driver.window.workspace.preferences.recent_files == []


def test_table_pasted_during_lesson_stays_and_earlier_work_is_recent(start_window):
    driver = start_window("descent")
    add_point(driver.window, 1234)
    own = driver.session.experiment
    driver.window.open(load_lesson_by_name("learning-rate", find_scene))
    assert load_recent_states(driver.window) == []
    paste_text(driver.window, make_table_text())
    driver.window.lesson_controller.leave_lesson()
    assert driver.session.experiment.data.file == "Pasted text.txt"
    assert [state.experiment for state in load_recent_states(driver.window)] == [own]


@pytest.mark.parametrize("action", ["next step", "leave", "close"])
def test_points_drawn_during_lesson_are_recent(action, start_window):
    driver = start_window(create_experiment("descent", alpha=0.3))
    lesson_controller = driver.window.lesson_controller
    driver.window.open(load_lesson_by_name("learning-rate", find_scene))
    add_point(driver.window, 1234)
    drawn = driver.session.experiment
    {
        "next step": lambda: lesson_controller.move_step(1),
        "leave": lesson_controller.leave_lesson,
        "close": lambda: None,
    }[action]()
    driver.window.close()
    driver = start_window("descent")
    assert driver.session.experiment == create_experiment("descent", alpha=0.3)
    assert [state.experiment for state in load_recent_states(driver.window)] == [drawn]


def test_work_from_before_lesson_is_recent_once_lesson_points_are_autosaved(start_window):
    driver = start_window("descent")
    add_point(driver.window, 1234)
    own = driver.session.experiment
    driver.window.open(load_lesson_by_name("learning-rate", find_scene))
    add_point(driver.window, 2345)  # a kill from now on leaves these points in the scene's file
    assert [state.experiment for state in load_recent_states(driver.window)] == [own]


def test_picking_another_data_set_moves_edited_one_to_recent_work(start_window):
    driver = start_window("logistic")
    for x in (0.1, 0.2, 0.3):
        add_point(driver.window, x)
    edited = driver.wait_until_idle().session.experiment
    driver.select_option(driver.frame.data_panel.data_combo, "Moons (generated)")
    assert [state.experiment for state in load_recent_states(driver.window)] == [edited]


def test_pasted_table_keeps_three_columns_after_edit_and_restart(start_window):
    driver = start_window("descent")
    paste_text(driver.window, make_table_text())
    pasted = driver.session.experiment
    add_point(driver.window, 3.25)
    driver.window.close()
    driver = start_window("descent")
    table = driver.session.experiment.data.table
    assert ([column.name for column in table.columns], len(table)) == (["name", "hours", "passed"], 13)
    assert [state.experiment for state in load_recent_states(driver.window)] == [pasted]


def test_reset_moves_entered_ratings_to_recent_work(start_window):
    driver = start_window(create_experiment("recommender", scene="content"))
    for rating in (1, 2):
        driver.session.change_settings({"ratings": [[rating] * 4] * 5})
    driver.window.workspace.reset_topic(driver.window.page.topic)
    assert [state.experiment.values["ratings"][0][0] for state in load_recent_states(driver.window)] == [2]


def test_settings_alone_and_deliberate_deletions_add_no_entry(start_window):
    driver = start_window("logistic")
    pin_run(driver.window)
    driver.session.clear_pins()
    add_point(driver.window, 0.25)
    driver.session.undo()
    driver.session.apply_experiment(driver.session.experiment.with_data(DataSelection("moons")))
    driver.window.workspace.reset_topic(driver.window.page.topic)
    assert load_recent_states(driver.window) == []


def test_pins_pushed_out_by_newer_ones_share_entries(start_window):
    driver = start_window("descent")
    for seed in range(7):
        driver.session.change_settings({"seed": seed})
        pin_run(driver.window)
    seeds = [[pin.experiment.values["seed"] for pin in s.pins] for s in load_recent_states(driver.window)]
    assert seeds == [[3, 4, 5], [0, 1, 2]]


@pytest.mark.parametrize(
    "limit, value, expected_markers",
    [
        ("MAX_RECENT_WORK_COUNT", 3, [4, 3, 2]),
        ("MAX_RECENT_WORK_BYTES", 110_000, [4, 3]),
        ("MAX_RECENT_WORK_BYTES", 1, [4]),
    ],
)
def test_oldest_entries_and_their_tables_are_removed_beyond_bounds(
    limit, value, expected_markers, start_window, monkeypatch, tmp_path
):
    monkeypatch.setattr(limits, limit, value)
    driver = start_window("descent")
    for marker in range(6):
        driver.window.open(
            create_experiment("descent", create_array_data(np.arange(3000)[:, None], np.full(3000, marker)))
        )  # 48 kB
        driver.window.workspace.autosaver.flush()
    tables = [state.experiment.data.table for state in load_recent_states(driver.window)]
    assert [table.get_column("y").values[0] for table in tables] == expected_markers
    assert len(list((tmp_path / "home").rglob("*.npz"))) == len(expected_markers) + 1


def test_entry_of_second_window_is_listed_and_deleted_with_its_table(start_window, tmp_path):
    first = start_window("descent")
    second = start_window("descent")
    paste_text(second.window, make_table_text())
    second.window.workspace.reset_topic(second.window.page.topic)
    second.window.close()
    dialog = open_recent_dialog(first)
    assert "Rows: 12. Columns: 3." in dialog.entry_list.item(0).text()
    first.click(dialog.remove_button)
    first.click(next(b for b in dialog.findChild(QMessageBox).buttons() if b.text() == "Delete"))
    assert (dialog.entries, list((tmp_path / "home").rglob("*.npz"))) == ([], [])
