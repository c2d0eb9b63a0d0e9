"""The columns step, the data panel's controls, and the sharing of columns between tabs."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from mlgui.app.panels.column_list import MISSING_COUNT, NAME, ROLE
from mlgui.app.panels.import_dialog import ImportDialog
from tests.app.support import wait_for_dialog
from tests.support.builders import create_experiment

TABLES = Path(__file__).parents[1] / "samples" / "tables"


@pytest.fixture
def passengers_path(tmp_path):
    rng = np.random.default_rng(0)
    columns = {
        "PassengerId": np.arange(80),
        "Saved": rng.integers(0, 2, 80),
        "Sex": rng.choice(["f", "m"], 80),
        "Age": np.where(np.arange(80) < 3, np.nan, rng.integers(1, 70, 80)),
        "Fare": rng.uniform(5, 90, 80),
        "Port": rng.choice(["C", "Q", "S"], 80),
    }
    pd.DataFrame(columns).to_csv(tmp_path / "passengers.csv", index=False)
    return tmp_path / "passengers.csv"


def open_with_enter(driver, path):
    driver.window.open(path)
    driver.qtbot.keyClick(wait_for_dialog(driver), Qt.Key.Key_Return)
    return driver.wait_until_idle()


def pick_file_in(driver, topic):
    driver.window.show_topic(topic)
    driver.select_option(driver.wait_until_idle().frame.data_panel.data_combo, "passengers.csv")
    return driver.snapshot.dataset


def test_columns_step_describes_columns_and_enter_runs_suggestion(passengers_path, open_window):
    driver = open_window("logistic").wait_until_idle()
    driver.window.open(passengers_path)
    dialog = wait_for_dialog(driver)
    assert driver.session.experiment.data.file == ""
    assert dialog.column_list.item(0, ROLE).text() == "Left out. It identifies the row."
    assert (dialog.column_list.item(3, MISSING_COUNT).text(), dialog.target.currentText()) == ("3", "Port")
    driver.qtbot.keyClick(dialog, Qt.Key.Key_Return)
    assert driver.snapshot.dataset.source_columns == ("Saved", "Sex", "Age", "Fare")
    assert driver.frame.data_panel.columns.target.currentText() == "y: Port"


@pytest.mark.parametrize(
    "name, text", [("two.csv", "a,b\n1,2\n2,5\n3,4\n"), ("ex1data2.txt", "1,2,3\n2,5,4\n3,4,9\n")]
)
def test_two_column_and_course_files_skip_columns_step(name, text, open_window, tmp_path):
    (tmp_path / name).write_text(text)
    driver = open_window("descent").wait_until_idle()
    driver.window.open(tmp_path / name)
    assert (
        driver.wait_until_idle().session.experiment.data.file,
        driver.window.findChildren(ImportDialog),
    ) == (
        name,
        [],
    )


def test_target_and_features_follow_table_to_other_tabs(passengers_path, open_window):
    driver = open_with_enter(open_window("logistic").wait_until_idle(), passengers_path)
    driver.select_option(driver.frame.data_panel.columns.target, "y: Saved")
    assert pick_file_in(driver, "svm").target_name == "Saved"
    assert "Saved" not in pick_file_in(driver, "kmeans").source_columns
    driver.window.show_topic("svm")
    driver.click(driver.frame.data_panel.columns.features)
    dialog = wait_for_dialog(driver)
    dialog.column_list.item(4, NAME).setCheckState(Qt.CheckState.Unchecked)
    driver.select_option(wait_for_dialog(driver).gaps, "Fill in the mean")
    driver.click(wait_for_dialog(driver).use_button)
    driver.window.show_topic("logistic")
    dataset = driver.snapshot.dataset
    assert (dataset.target_name, dataset.source_columns, len(dataset.y)) == (
        "Saved",
        ("Sex", "Age", "Port"),
        80,
    )


def test_tab_that_cannot_use_target_takes_its_own_default(passengers_path, open_window):
    driver = open_window("descent").wait_until_idle()
    driver.window.open(passengers_path)
    driver.select_option(wait_for_dialog(driver).target, "Fare")
    driver.click(wait_for_dialog(driver).use_button)
    assert pick_file_in(driver, "logistic").target_name == "Port"
    assert pick_file_in(driver, "network").target_name == "Fare"


def test_reading_option_follows_table_to_other_tabs(passengers_path, open_window, qtbot):
    driver = open_with_enter(open_window("logistic").wait_until_idle(), passengers_path)
    pick_file_in(driver, "svm")
    driver.click(driver.frame.data_panel.columns.features)
    entry = wait_for_dialog(driver).options_bar.missing
    entry.setFocus()
    qtbot.keyClicks(entry, "Q")
    entry.editingFinished.emit()
    driver.click(wait_for_dialog(driver).use_button)
    driver.window.show_topic("logistic")
    assert driver.snapshot.dataset.class_names == ("C", "S")


@pytest.mark.parametrize("topic, expected_target", [("logistic", "drinks"), ("anomaly", "")])
def test_enter_runs_table_without_default_target(topic, expected_target, open_window, tmp_path):
    rng = np.random.default_rng(0)
    columns = {"smokes": rng.integers(0, 2, 40), "drinks": rng.integers(0, 2, 40), "a": rng.normal(size=40)}
    pd.DataFrame(columns).to_csv(tmp_path / "table.csv", index=False)
    assert (
        open_with_enter(
            open_window(topic).wait_until_idle(), tmp_path / "table.csv"
        ).snapshot.dataset.target_name
        == expected_target
    )


def test_error_card_and_finding_lead_to_fix(open_window):
    driver = open_with_enter(open_window("logistic").wait_until_idle(), TABLES / "roster.csv")
    doctor = driver.frame.findings_card
    assert driver.frame.data_panel.columns.target.currentText() == "y: Result"
    assert doctor.fix_button.text() == "Treat “absent” as missing"
    driver.click(doctor.fix_button)
    assert (driver.wait_until_idle().frame.findings_card.finding.code, doctor.fix_button.text()) == (
        "leakage",
        "Exclude Final exam",
    )
    driver.click(doctor.fix_button)
    assert driver.snapshot.dataset.feature_names == ("Study hours", "Midterm")


def test_error_card_without_known_fix_offers_columns_and_default_settings(open_window):
    driver = open_window(create_experiment("pca", "iris", k=9)).wait_until_idle()
    driver.click(driver.frame.findings_card.columns_button)
    wait_for_dialog(driver).close()
    driver.click(driver.frame.findings_card.reset_settings_button)
    assert (driver.snapshot.settings.k, driver.session.experiment.data.source) == (1, "iris")
