"""Saved files, scripts and CSV."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mlgui.base.messages import InputError
from mlgui.cli import main
from mlgui.runtime.report import build_report, run_and_report, run_to_completion
from mlgui.runtime.session_state import RunPosition, SessionState
from mlgui.storage import csv_export, lesson_file, session_file
from mlgui.storage.script_export import generate_script
from mlgui.topics import find_scene
from tests.support.builders import create_experiment

SAMPLES = Path(__file__).parents[1] / "samples"


def test_saved_run_reopens_without_its_data_file(tmp_path, capsys):
    data_path = tmp_path / "d.csv"
    data_path.write_text("size,town,price\n1,a,2\n2,b,4.5\n3,a,6.1\n,b,1\n5,b,11\n")
    session_path = tmp_path / "w.mlgui"
    assert (
        main(["run", "descent", f"--data={data_path}", "--set=alpha=0.2", "--json", f"--save={session_path}"])
        == 0
    )
    expected_output = capsys.readouterr().out
    data_path.unlink()
    assert main(["run", str(session_path), "--json"]) == 0
    assert capsys.readouterr().out == expected_output


def test_version_1_session_and_lesson_load():
    state = session_file.load_session(SAMPLES / "version-1.mlgui", find_scene)
    assert (state.current.step, [pin.experiment.values["alpha"] for pin in state.pins]) == (7, [0.03])
    assert run_and_report(state.experiment)["results"]["theta"] == pytest.approx(
        [1, 2], abs=0.01
    )  # y = 1 + 2x
    assert lesson_file.load_lesson(SAMPLES / "version-1.mllesson", find_scene).steps[0].question.change == {
        "alpha": 0.3
    }


@pytest.mark.parametrize(
    "version, expected_text", [("3", "newer"), ('"1"', "version is “1”"), ("\n\none", "at line 3")]
)
def test_load_session_names_newer_version_wrong_type_or_damaged_line(version, expected_text, tmp_path):
    (path := tmp_path / "w.mlgui").write_text(f'{{"format": "mlgui", "version": {version}}}')
    with pytest.raises(InputError, match=expected_text):
        session_file.load_session(path, find_scene)


def test_failed_save_keeps_old_file(tmp_path, monkeypatch):
    def raise_disk_full(_):
        raise OSError(28, "No space left on device")

    session_file.save_session(
        path := tmp_path / "w.mlgui", old_state := SessionState(RunPosition(create_experiment("descent")))
    )
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(InputError, match="No space"):
        session_file.save_session(path, SessionState(RunPosition(create_experiment("logistic"))))
    assert (session_file.load_session(path, find_scene), list(tmp_path.iterdir())) == (old_state, [path])


def test_load_session_ignores_scheduler_address(tmp_path):
    session_file.save_session(
        path := tmp_path / "w.mlgui", SessionState(RunPosition(create_experiment("mapreduce")))
    )
    document = json.loads(path.read_text())
    document["settings"] |= {"backend": "dask", "address": "tcp://127.0.0.1:1"}
    path.write_text(json.dumps(document))
    assert session_file.load_session(path, find_scene).experiment.values["address"] == ""


@pytest.mark.slow
@pytest.mark.parametrize(
    "topic, data, change",
    [
        ("descent", None, {}),
        ("descent", "ames", {"alpha": 0.3}),
        ("polynomial", None, {"degree": 9, "lam": 0}),
        ("polynomial", None, {"degree": 5, "lam": 1}),
        ("logistic", None, {}),
        ("logistic", "iris", {"solver": "newton", "lam": 1, "degree": 2}),
        ("kmeans", None, {}),
        ("pca", "iris", {"k": 2, "scaling": "standard"}),
    ],
)
def test_exported_script_prints_results_of_run(topic, data, change, tmp_path):
    run = run_to_completion(create_experiment(topic, data, **change))
    (path := tmp_path / "script.py").write_text(script := generate_script(run), "utf-8")
    script_results = json.loads(subprocess.check_output([sys.executable, "-I", path]))
    assert script_results
    assert "import mlgui" not in script and "from mlgui" not in script
    expected_results = build_report(run, with_findings=False)["results"]
    for name, value in script_results.items():
        np.testing.assert_allclose(value, expected_results[name], rtol=1e-6, atol=1e-9, err_msg=name)


def test_csv_export_escapes_formulas_and_writes_every_step(tmp_path):
    (path := tmp_path / "d.csv").write_text(
        "=A1,size,kind\n" + "".join(f"{k},-{k * k},{'@x' if k % 2 else '+y'}\n" for k in range(1, 9))
    )
    run = run_to_completion(create_experiment("logistic", path, holdout=0))
    rows = list(csv.reader(csv_export.encode_dataset_csv(run.dataset).decode("utf-8-sig").splitlines()))
    assert (rows[0][0], rows[1][2], float(rows[1][1])) == ("'=A1", "'@x", -1)
    assert len(csv_export.encode_history_csv(run).splitlines()) == run.history.last_step + 2
