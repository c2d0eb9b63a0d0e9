"""Files that are handed out hold only the columns in use, and the save dialog lists them."""

import json

import pytest
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit

from mlgui.cli import main
from mlgui.contract.data_selection import DataSelection
from mlgui.data.readers.dispatch import read_table
from mlgui.plots.marks import Label
from mlgui.runtime.lesson import Lesson, LessonStep, Question
from mlgui.runtime.report import run_and_report
from mlgui.storage.lesson_file import load_lesson
from mlgui.storage.used_columns import list_column_names, reduce_lesson
from mlgui.topics import find_scene
from tests.app.support import pin_run
from tests.support.builders import create_experiment

PRIVATE_TEXTS = ("Pupil", "distinction", "98765")


@pytest.fixture
def class_path(tmp_path):
    rows = (
        f"Pupil {k},{'distinction' if k % 3 else 'fail'},{98765 + k},{k},{k * 7 % 5},{40 + 3 * k + k % 4}\n"
        for k in range(30)
    )
    (tmp_path / "class.csv").write_text("name,grade,phone,hours,sleep,score\n" + "".join(rows))
    return tmp_path / "class.csv"


@pytest.fixture
def class_data(class_path):
    return DataSelection(file="class.csv", table=read_table(class_path), x=("hours", "sleep"))


@pytest.fixture
def listed_columns(monkeypatch, tmp_path):
    """Accept each save dialog with the name `out`, and record the columns that it lists."""
    texts = []

    def accept(dialog):
        texts.extend(widget.toPlainText() for widget in dialog.findChildren(QPlainTextEdit))
        return True

    monkeypatch.setattr(QFileDialog, "exec", accept)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(tmp_path / "out")])
    return texts


def find_private_texts(path):
    return [text for text in PRIVATE_TEXTS if text in path.read_text("utf-8")]


def test_saved_lesson_holds_only_used_columns(class_data, listed_columns, open_window, tmp_path):
    driver = open_window(create_experiment("descent", class_data)).wait_until_idle()
    driver.window.lesson_controller.open_editor()
    editor = driver.window.lesson_controller.editor
    driver.click(editor.capture_button)
    driver.click(editor.save_button)
    assert (listed_columns, find_private_texts(tmp_path / "out.mllesson")) == (["hours, sleep, score"], [])
    saved = load_lesson(tmp_path / "out.mllesson", find_scene).steps[0].experiment
    assert run_and_report(saved)["results"] == run_and_report(driver.session.experiment)["results"]


@pytest.mark.parametrize("action, name", [("export_used_columns", "out.mlgui"), ("export_script", "out.py")])
def test_export_holds_only_used_columns(action, name, class_data, listed_columns, open_window, tmp_path):
    driver = open_window(create_experiment("descent", class_data)).wait_until_idle()
    pin_run(driver.window)
    getattr(driver.window.file_actions, action)()
    driver.qtbot.waitUntil((tmp_path / name).exists)
    assert (listed_columns, find_private_texts(tmp_path / name)) == (["hours, sleep, score"], [])


def test_command_saves_whole_table_unless_asked_for_used_columns(class_path, tmp_path, capsys):
    whole = tmp_path / "whole.mlgui"
    shared = tmp_path / "shared.mlgui"
    command = [
        "run",
        "kmeans",
        "--data",
        class_path,
        "--x",
        "4,5",
        "--save",
        whole,
        "--save-used-columns",
        shared,
    ]
    assert main([*map(str, command), "--json"]) == 0
    expected = json.loads(capsys.readouterr().out)["results"]
    assert (find_private_texts(whole), find_private_texts(shared)) == (list(PRIVATE_TEXTS), [])
    assert main(["run", str(shared), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["results"] == expected


def test_lesson_keeps_column_that_its_question_selects_by_number(class_data):
    question = Question({"en": "Who?"}, {"colour_by": "2"}, "iterations")
    step = LessonStep(create_experiment("pca", class_data, "countries"), {}, question=question)
    (reduced,) = reduce_lesson(Lesson("", {}, (step,))).steps
    assert list_column_names([reduced.experiment]) == ["grade", "hours", "sleep"]
    assert reduced.question.change == {"colour_by": "grade"}


def test_spam_lesson_drops_other_columns_when_they_are_off(tmp_path):
    rows = "".join(f"user{k % 3},message number {k},{k % 2}\n" for k in range(20))
    (tmp_path / "mail.csv").write_text("sender,text,label\n" + rows)
    for other_columns, expected in ((True, ["sender", "text", "label"]), (False, ["text", "label"])):
        step = LessonStep(create_experiment("spam", tmp_path / "mail.csv", other_columns=other_columns), {})
        assert (
            list_column_names(s.experiment for s in reduce_lesson(Lesson("", {}, (step,))).steps) == expected
        )


@pytest.mark.parametrize("scene", ["fit", "countries", "plane"])
def test_pca_shows_text_of_own_table_only_once_chosen(
    scene, class_path, listed_columns, open_window, tmp_path
):
    driver = open_window(create_experiment("pca", class_path, scene)).wait_until_idle()
    view = driver.frame.view
    plot = view.side_plots[0] if scene == "plane" else view.main_plot
    path = tmp_path / "out.svg"
    driver.window.file_actions.export_image(plot, ".svg")
    assert find_private_texts(path) == []
    assert driver.get_hover_text(plot, *driver.snapshot.problem.map_points[0]).startswith("#1\n")
    driver.select_option(driver.get_control("row_labels").combo, "name")
    driver.select_option(driver.get_control("colour_by").combo, "grade")
    assert any(label.text.startswith("Pupil") for label in driver.get_marks(plot, Label))
    path.unlink()
    driver.window.file_actions.export_image(plot, ".svg")
    assert "distinction" in find_private_texts(path)
    assert "name" not in listed_columns[0] and "name" in listed_columns[1]


def test_pca_labels_built_in_countries_by_default(open_window):
    driver = open_window(create_experiment("pca", scene="countries"))
    assert len(driver.get_marks(driver.frame.view.main_plot, Label)) > 5
