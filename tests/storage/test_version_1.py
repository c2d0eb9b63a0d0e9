"""Files that the released commit 4837f01 saved keep opening, whole and with the same results.

scripts/record_saved_files.py recorded them. Never record them again with a later commit.
"""

import json
from pathlib import Path

import pytest

from mlgui.runtime.report import run_and_report
from mlgui.storage.lesson_file import load_lesson
from mlgui.storage.session_file import load_session, save_session
from mlgui.storage.used_columns import reduce_session
from mlgui.topics import TOPICS, find_scene

DIRECTORY = Path(__file__).parents[1] / "samples" / "version-1"
EXPECTED_REPORTS = json.loads((DIRECTORY / "results.json").read_text("utf-8"))
RELEASED_SCENE_COUNT = 58
# Long training in float32 amplifies rounding, which depends on the processor and the BLAS thread count.
FLOAT32_TRAINING_SAMPLES = ("ocr.synthesis.mlgui", "ocr.pedestrians.mlgui")


def flatten(value, path=""):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {key: leaf for name, item in items for key, leaf in flatten(item, f"{path}/{name}").items()}
    return {path: value}


def assert_recorded_report(experiment, name):
    expected = dict(EXPECTED_REPORTS[name])
    actual = run_and_report(experiment, with_findings=False)
    assert set(actual["results"]) <= set(experiment.scene.result_keys)
    keys = [key for key in expected["results"] if key not in experiment.scene.info.timing_result_keys]
    expected["results"] = {key: expected["results"][key] for key in keys}
    actual = {key: actual[key] for key in expected} | {"results": {k: actual["results"][k] for k in keys}}
    tolerance = 0.03 if name in FLOAT32_TRAINING_SAMPLES else 1e-6
    assert flatten(actual) == {
        path: pytest.approx(value, rel=1e-4, abs=tolerance) if isinstance(value, float) else value
        for path, value in flatten(expected).items()
    }


def test_samples_cover_every_released_scene():
    scene_keys = {f"{topic.id}.{scene}.mlgui" for topic in TOPICS for scene in topic.scene_classes}
    assert len(scene_keys & set(EXPECTED_REPORTS)) == RELEASED_SCENE_COUNT


@pytest.mark.slow
@pytest.mark.parametrize("name", EXPECTED_REPORTS)
def test_load_session_gives_recorded_results_and_saves_again(name, tmp_path):
    state = load_session(DIRECTORY / name, find_scene)
    assert_recorded_report(state.experiment, name)
    save_session(tmp_path / "again.mlgui", state)
    assert load_session(tmp_path / "again.mlgui", find_scene) == state


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in EXPECTED_REPORTS if name.count(".") > 2 or "/" in name])
def test_export_of_used_columns_gives_recorded_results(name, tmp_path):
    save_session(tmp_path / "shared.mlgui", reduce_session(load_session(DIRECTORY / name, find_scene)))
    assert_recorded_report(load_session(tmp_path / "shared.mlgui", find_scene).experiment, name)
    assert ("person 1" in (tmp_path / "shared.mlgui").read_text()) == name.endswith("messages.mlgui")


def test_load_lesson_keeps_table_text_and_question():
    lesson = load_lesson(DIRECTORY / "class.mllesson", find_scene)
    step = lesson.steps[0]
    assert (lesson.title, step.text) == ({"en": "Study hours"}, {"en": "Hours predict the score."})
    assert step.question.change == {"alpha": 0.01}
    assert [column.name for column in step.experiment.data.table.columns] == [
        "名前",
        "hours",
        "sleep",
        "score",
    ]
