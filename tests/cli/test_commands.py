"""The output and exit status of each command."""

import json
import os
import subprocess
import sys

import pytest
from PIL import Image

from mlgui.cli import main


def run_in_subprocess(*arguments, code="from mlgui.cli import main; sys.exit(main())"):
    headless_environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    command = [sys.executable, "-c", f"import sys; {code}", *map(str, arguments)]
    return subprocess.run(command, env=headless_environment, capture_output=True, text=True, timeout=120)


def test_list_prints_scenes_settings_datasets_and_lessons(capsys):
    assert main(["list", "--json"]) == 0
    topics = {topic["id"]: topic for topic in json.loads(capsys.readouterr().out)["topics"]}
    assert topics["svm"]["scenes"] == ["fit", "margin", "landmarks", "search"]
    assert {"scene", "seed", "kernel", "C", "sigma"} <= {
        setting["name"] for setting in topics["svm"]["settings"]
    }
    assert "ames" in topics["descent"]["datasets"] and "learning-rate" in topics["descent"]["lessons"]
    assert main(["list"]) == 0 and "alpha=0.1" in capsys.readouterr().out


def test_diverging_run_exits_0_with_strict_json_and_a_fix_valid_for_set(capsys):
    arguments = ["run", "descent", "--data", "ames-units", "--x", "1,2", "--set", "alpha=1e300"]
    assert main([*arguments, "--json"]) == 0
    run_report = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert (run_report["status"], run_report["iterations"], run_report["results"]["cost"]) == (
        "diverged",
        1,
        None,
    )
    for finding in run_report["findings"]:
        arguments += [
            argument for key, value in finding["fix"].items() for argument in ("--set", f"{key}={value}")
        ]
    assert main(arguments) == 0
    captured = capsys.readouterr().out
    assert captured.startswith("Converged") and "Fix" not in captured


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("run", "topic"),
        ("run kmean", "no topic “kmean”"),
        ("run svm --set scene=x", "no scene “x”"),
        ("run svm --set gamma=1", "no setting “gamma”"),
        ("run svm --set C", "KEY=VALUE"),
        ("run svm --set C=-1", "C must be a number"),
        ("run svm --data nowhere.csv", "no file or data set"),
        ("run svm --data .", "Cannot read"),
        ("run descent --data iris", "could be it: sepal_length"),
        ("run descent --data iris --y species", "“species” holds text"),
        ("run descent --set start=1,2,3", "needs 2 numbers"),
        ("run descent --set scene=vectorise --data line", "takes no data"),
        ("shot svm -o x.png --size big", "--size"),
    ],
)
def test_bad_input_exits_2_with_one_line(capsys, arguments, cause):
    assert main(arguments.split()) == 2
    captured = capsys.readouterr()
    assert cause in captured.err and captured.err.count("\n") == 1 and captured.out == ""


@pytest.mark.slow
def test_run_imports_neither_qt_nor_scipy_nor_pandas():
    code = (
        "from mlgui.cli import main; main(['run', 'svm']);"
        "print(sorted({'PySide6', 'pyqtgraph', 'scipy', 'pandas'} & set(sys.modules)))"
    )
    assert run_in_subprocess(code=code).stdout.endswith("[]\n")


@pytest.mark.slow
def test_shot_without_display_saves_requested_step_or_reports_unwritable_path(tmp_path):
    commands = [
        ["shot", "logistic", "-o", str(tmp_path / "0.png"), "--size", "1280x720", "--step", "0"],
        ["shot", "logistic", "-o", str(tmp_path / "5.png"), "--size", "1280x720", "--step", "5"],
        ["shot", "logistic", "-o", str(tmp_path / "absent" / "x.png"), "--step", "0"],
    ]
    process = run_in_subprocess(code=f"from mlgui.cli import main; print(*map(main, {commands!r}))")
    assert (process.returncode, process.stdout) == (0, "0 0 2\n")
    (error_line,) = process.stderr.splitlines()
    assert "Cannot write x.png" in error_line
    first_image = Image.open(tmp_path / "0.png")
    assert first_image.size == (1280, 720)
    assert first_image.tobytes() != Image.open(tmp_path / "5.png").tobytes()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_window_without_display_exits_2_and_suggests_shot():
    process = run_in_subprocess()
    assert process.returncode == 2 and "no display" in process.stderr and "mlgui shot" in process.stderr
