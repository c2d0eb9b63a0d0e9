import numpy as np
import pytest

from mlgui.base.messages import InputError
from mlgui.data.point_editing import PointSet
from mlgui.runtime.report import run_and_report
from mlgui.runtime.run import Run
from tests.support.builders import create_experiment, dump_experiment, parse_experiment


@pytest.mark.slow
def test_edited_data_and_events_survive_json():
    start = create_experiment("logistic", "penguin-bills", solver="gradient", iterations=20)
    points = PointSet.from_dataset(Run(start).advance().dataset).add_points(np.array([[40.0, 15.0]]), 3)
    edited = start.with_points(points).resume_from_step(5).with_settings({"alpha": 0.2, "threshold": 0.4})
    edited = edited.resume_from_step(9).with_settings({"solver": "newton"})
    restored = parse_experiment(dump_experiment(edited))
    assert restored == edited and [event.step for event in restored.events] == [5, 9]
    assert run_and_report(restored) == run_and_report(edited)


@pytest.mark.parametrize(
    "damage",
    [
        {"topic": "nothing"},
        {"data": {"file": "lost.csv"}},
        {"settings": {"alpha": "fast"}},
        {"events": [{"step": 3, "change": {"scaling": "none"}}]},
        {"events": [{"step": 3, "change": {}}, {"step": 1, "change": {}}]},
    ],
)
def test_parsing_damaged_experiment_raises_input_error(damage):
    with pytest.raises(InputError):
        parse_experiment(dump_experiment(create_experiment("descent")) | damage)


def test_data_setting_change_removes_events():
    continued = create_experiment("descent").resume_from_step(4).with_settings({"alpha": 0.5})
    assert continued.initial_values["alpha"] == 0.1
    rescaled = continued.with_settings({"scaling": "mean"})
    assert (rescaled.events, rescaled.initial_values["alpha"]) == ((), 0.5)


@pytest.mark.slow
@pytest.mark.parametrize("change", [{"C": 0.05}, {"sigma": 2, "C": 10}])
def test_svm_continued_with_other_settings_reaches_their_optimum(change):
    fresh = run_and_report(create_experiment("svm", **change))["results"]
    continued = run_and_report(create_experiment("svm").resume_from_step(8).with_settings(change))["results"]
    assert continued["dual_objective"] == pytest.approx(fresh["dual_objective"], rel=1e-5)
