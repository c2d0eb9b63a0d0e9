"""An invalid file is refused with a message that names the field and the value."""

import json
from pathlib import Path

import numpy as np
import pytest

from mlgui.base import limits
from mlgui.base.messages import InputError
from mlgui.contract.data_selection import DataSelection
from mlgui.data.table import Column, Table, make_numbered_columns
from mlgui.runtime.session_state import SessionState
from mlgui.storage.lesson_file import get_built_in_lessons, load_lesson
from mlgui.storage.session_file import load_session, save_session
from mlgui.storage.validation import ValidationError
from mlgui.topics import find_scene
from tests.support.builders import create_experiment

SAMPLES = Path(__file__).parents[1] / "samples"


def write_modified_sample(name, key_path, value, directory):
    document = json.loads((SAMPLES / name).read_bytes())
    *parent_keys, last_key = (int(key) if key.isdecimal() else key for key in key_path.split("."))
    parent = document
    for key in parent_keys:
        parent = parent[key]
    parent[last_key] = value
    (directory / name).write_text(json.dumps(document))
    return directory / name


@pytest.mark.parametrize(
    "key_path, value, expected_text",
    [
        ("steps.1.highlight", "alhpa", "steps[1].highlight is “alhpa”; expected one of scaling, alpha,"),
        ("steps.0.controls", ["alpha", "sed"], "steps[0].controls[1] is “sed”"),
        ("steps.1.goal", [["cots", "<", 1]], "steps[1].goal[0][0] is “cots”; expected one of theta,"),
        ("steps.1.goal", [["cost", "<=", 1]], "steps[1].goal[0][1] is “<=”"),
        ("steps.1.goal", [["cost", "<", "1"]], "steps[1].goal[0][2] is “1”"),
        ("steps.1.goal", [["status", "=", "converge"]], "steps[1].goal[0][2] is “converge”"),
        ("steps.1.goal", [["findings", "has", "diverged"]], "steps[1].goal[0][2] is “diverged”"),
        ("steps.1.goal", [["settings.alhpa", ">", 1]], "steps[1].goal[0][0] is “alhpa”"),
        ("steps.1.goal", [["settings.solver", "=", "norml"]], "steps[1].goal[0][2] is “norml”"),
        ("steps.1.goal", [["cost", "<", np.nan]], "steps[1].goal[0][2] is nan"),
        ("steps.1.gaol", [], "The key steps[1].gaol is unknown."),
        ("steps.0.question.watch", "iteration", "steps[0].question.watch is “iteration”"),
        ("steps.0.question", {"ask": "?"}, "The key steps[0].question.change is missing."),
        ("steps.1.solution.alpha", "fast", "steps[1].solution: alpha must be a number"),
        ("steps.0.experiment.topic", "decent", "steps[0].experiment.topic"),
        ("steps.0.experiment.data", {"source": "amse"}, "steps[0].experiment.data.source is “amse”"),
        ("steps.0.cursor", -1, "steps[0].cursor is -1; expected int >= 0."),
        ("title.en", 3, "title is {'en': 3,"),
        ("steps", [], "len(steps) is 0"),
        ("format", "mlgui", "format is “mlgui”; expected one of mlgui-lesson."),
    ],
)
def test_load_lesson_names_invalid_field(key_path, value, expected_text, tmp_path):
    with pytest.raises(ValidationError) as error:
        load_lesson(write_modified_sample("version-1.mllesson", key_path, value, tmp_path), find_scene)
    assert expected_text in str(error.value)


@pytest.mark.parametrize(
    "key_path, value, expected_text",
    [
        ("cursor", "seven", "cursor is “seven”; expected int | null."),
        ("data.table.columns.0.values.1", "x", "data.table.columns[0].values[1] is “x”"),
        ("data.table.columns.1.values.2", 5, "data.table.columns[1].values[2] is 5.0"),
        ("data.table.columns.2.values", [1], "len(data.table.columns[2].values) is 1; expected 5."),
        ("data.table.answers", "z", "data.table.answers is “z”"),
        ("data.table.ids", [0, 2, 1, 3, 4], "data.table.ids is [0, 2, 1, 3, 4]"),
        ("data.table", "0" * 64, "data.table is “000"),
        ("events", [{"step": 3, "change": {"scaling": "none"}}], "events[0].change is “scaling”"),
        ("pins.0.scene", "normal", "pins[0].scene is “normal”"),
        ("settings.alhpa", 1, "settings: descent (scene fit) has no setting “alhpa”"),
    ],
)
def test_load_session_names_invalid_field(key_path, value, expected_text, tmp_path):
    with pytest.raises(ValidationError) as error:
        load_session(write_modified_sample("version-1.mlgui", key_path, value, tmp_path), find_scene)
    assert expected_text in str(error.value)


def test_load_session_does_not_report_programming_error_as_damage():
    def find_with_bug(topic, scene):
        raise KeyError("planted")

    with pytest.raises(KeyError, match="planted"):
        load_session(SAMPLES / "version-1.mlgui", find_with_bug)


def test_lesson_id_follows_content_and_not_file_name(tmp_path):
    first = load_lesson(write_modified_sample("version-1.mllesson", "title", "A", tmp_path), find_scene)
    renamed = load_lesson(
        (tmp_path / "version-1.mllesson").rename(tmp_path / "overfitting.mllesson"), find_scene
    )
    second = load_lesson(write_modified_sample("version-1.mllesson", "title", "B", tmp_path), find_scene)
    assert first.id == renamed.id != second.id
    assert renamed.id not in get_built_in_lessons()


def test_table_as_large_as_a_data_file_can_be_saved_and_reopened(tmp_path, monkeypatch):
    assert (
        4 * 2 * (8 * limits.MAX_CELL_COUNT * 4 / 3) < limits.MAX_SAVED_FILE_BYTES
    )  # 4 tables with ids and split, in Base64
    X = np.random.default_rng(0).normal(size=(3000, 10))
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", X.nbytes)
    monkeypatch.setattr(limits, "MAX_CELL_COUNT", X.size)
    data = DataSelection(file="large.npy", table=Table(make_numbered_columns(X)))
    state = SessionState.from_experiment(create_experiment("descent", data))
    save_session(tmp_path / "large.mlgui", state)
    assert load_session(tmp_path / "large.mlgui", find_scene) == state
    monkeypatch.setattr(limits, "MAX_SAVED_FILE_BYTES", 1000)
    with pytest.raises(InputError, match="over the limit"):
        load_session(tmp_path / "large.mlgui", find_scene)


def test_undecodable_file_name_and_infinite_value_survive_saving(tmp_path):
    table = Table((Column("x", np.array([1, np.inf])), Column("\udc83", np.array([np.nan, 0]), ("\udc83",))))
    state = SessionState.from_experiment(
        create_experiment("descent", DataSelection(file="\udc83.csv", table=table))
    )
    save_session(tmp_path / "work.mlgui", state)
    assert load_session(tmp_path / "work.mlgui", find_scene) == state
