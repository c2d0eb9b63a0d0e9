"""What the run of every registered scene must do. A scene is tested by being registered."""

import json

import pytest

from mlgui.base.messages import InputError
from mlgui.contract.data_selection import DataSelection
from mlgui.contract.scene import SceneKind
from mlgui.contract.settings import NumberSetting
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.report import build_report, run_and_report, run_to_completion, to_json_value
from tests.support.builders import dump_experiment, get_finding_codes, parse_experiment
from tests.support.scene_cases import (
    SMALL_VALUES_BY_SCENE,
    create_small_experiment,
    for_every_scene,
    for_scenes_with_data,
    get_scene_name,
    list_control_extremes,
    select_known_values,
)

pytestmark = pytest.mark.slow

SINGULAR_SOURCE_IDS = ("ames-units", "ames-few")
MAX_TESTED_INTEGER = 200
# The limits, as "key=value", that a scene refuses on its small experiment, besides `size=0`.
EXPECTED_REFUSALS = {
    "diagnostics-curves": {"holdout=0"},
    "diagnostics-remedies": {"holdout=0", "degree=10"},
    "kmeans-fit": {"k=50"},
    "kmeans-restarts": {"k=50"},
    "pca-advice": {"holdout=0"},
    "stochastic-sample": {"degree=10"},
    "svm-search": {"holdout=0"},
}


def build_reproducible_report(run):
    """Return the report without its measured times, after checking its keys and that it is strict JSON."""
    report = build_report(run)
    json.dumps(report, allow_nan=False)
    assert set(report["results"]) <= set(run.scene.result_keys)
    for key in run.scene.info.timing_result_keys:
        del report["results"][key]
    return report


def approx_json(value):
    """The last digits of BLAS's results depend on the processor, and on how the work was batched."""
    if isinstance(value, dict):
        return {key: approx_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(approx_json, value))
    return pytest.approx(value, rel=1e-12, abs=0) if isinstance(value, float) else value


@for_every_scene
def test_run_is_reproducible_from_its_json_and_from_any_state(scene):
    experiment = create_small_experiment(scene, seed=3)
    restored = parse_experiment(dump_experiment(experiment), lambda *_: scene)
    assert restored == experiment
    run = run_to_completion(experiment)
    assert build_reproducible_report(run_to_completion(restored)) == build_reproducible_report(run)
    check_states_follow_from_predecessors(scene, run.get_result())


def check_states_follow_from_predecessors(scene, result):
    assert (result.last_step == 0) == (scene.info.kind is SceneKind.INSTANT)
    problem = result.problem
    settings = result.settings
    for step in {0, result.last_step // 2, result.last_step - 1} if result.last_step else ():
        later_states = scene.iterate_states(problem, settings, result.get_state(step))
        recomputed_state = next(state for state in later_states if state is not None)
        actual = scene.compute_results(problem, settings, recomputed_state)
        expected = scene.compute_results(problem, settings, result.get_state(step + 1))
        for key in expected.keys() - set(scene.info.timing_result_keys):
            assert to_json_value(actual[key]) == approx_json(to_json_value(expected[key]))


@for_scenes_with_data
def test_default_run_on_each_built_in_data_set_has_no_finding(scene):
    changes = {"largest_n": 10, "starts": 2}
    if scene.info.kind is SceneKind.SWEEP and scene.topic_id in ("svm", "kmeans", "anomaly"):
        changes["size"] = 60
    changes = select_known_values(scene, changes) | SMALL_VALUES_BY_SCENE.get(get_scene_name(scene), {})
    for source_id in scene.data_requirements.source_ids:
        report = run_and_report(Experiment.from_scene(scene, DataSelection(source_id), **changes))
        expected_codes = ["singular"] if source_id in SINGULAR_SOURCE_IDS else []
        assert get_finding_codes(report) == expected_codes, source_id


@for_every_scene
def test_number_setting_at_its_limits_runs_unless_refusal_is_expected(scene):
    """The ends of the sliders are covered in the window, by `test_scene_view`."""
    experiment = create_small_experiment(scene)
    refusals = set()
    for key, setting in scene.settings_by_key.items():
        for value in setting.allowed_range if isinstance(setting, NumberSetting) else ():
            is_too_slow = setting.is_integer and value >= MAX_TESTED_INTEGER
            if is_too_slow or value in list_control_extremes(scene, setting):
                continue
            try:
                build_reproducible_report(run_to_completion(create_small_experiment(scene, **{key: value})))
            except InputError:
                refusals.add(f"{key}={value:g}")
    expected = set(EXPECTED_REFUSALS.get(get_scene_name(scene), ()))
    if "size" in experiment.data.generator_defaults and scene.settings_by_key["size"].allowed_range[0] == 0:
        expected.add("size=0")
    assert refusals == expected


@for_every_scene
def test_number_setting_default_has_the_type_that_mypy_infers(scene):
    """An integer default on a real-valued setting would make mypy read its values as `int`."""
    for key, setting in scene.settings_by_key.items():
        if isinstance(setting, NumberSetting) and setting.default is not None:
            assert type(setting.default) is (int if setting.is_integer else float), key
