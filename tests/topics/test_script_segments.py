"""The exported scripts of descent and logistic repeat changes of settings made during a run."""

import json
import runpy

import numpy as np
import pytest

from mlgui.runtime.run import Run
from mlgui.storage.script_export import generate_script
from tests.support.builders import create_experiment


@pytest.mark.parametrize(
    "topic, initial_values, changes",
    [
        ("descent", {"alpha": 0.01, "start": "50, -20"}, {"alpha": 0.05}),
        ("descent", {"bug": "x0"}, {"bug": "none"}),
        ("descent", {"scaling": "minmax"}, {"solver": "normal"}),
        ("logistic", {"solver": "gradient", "threshold": 0.3}, {"alpha": 0.2, "lambda": 10}),
        ("logistic", {"solver": "newton"}, {"solver": "lbfgs", "lambda": 0.1}),
    ],
)
def test_script_after_mid_run_change_prints_results_of_run(topic, initial_values, changes, tmp_path, capsys):
    experiment = create_experiment(topic, iterations=6, **initial_values)
    run = Run(experiment.resume_from_step(2).with_settings(changes)).advance()
    result = run.get_result()
    assert len(result.get_segments()) == 2

    path = tmp_path / "script.py"
    path.write_text(generate_script(run), "utf-8")
    runpy.run_path(str(path))
    actual = json.loads(capsys.readouterr().out)
    expected = result.compute_results()
    assert {"theta", "cost"} <= actual.keys()
    for key, value in actual.items():
        np.testing.assert_allclose(value, expected[key], rtol=1e-9, err_msg=key)
