"""mypy checks a scene's use of the contract."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# NumPy's stubs take minutes to check against, and the contract does not depend on them.
CONFIG = """
[mypy]
strict = True
follow_imports = silent
ignore_missing_imports = True
[mypy-numpy.*,PySide6.*,contourpy.*]
follow_imports = skip
follow_imports_for_stubs = True
"""
MISUSE = """
from tests.support.example_topic.moving_average import MovingAverageResult
from tests.support.example_topic.moving_average_view import MovingAverageSnapshot

def use(result: MovingAverageResult, snapshot: MovingAverageSnapshot) -> None:
    alpha: float = result.settings.alpha
    iterations: int = snapshot.settings.iterations
    result.settings.alhpa  # attr-defined
    result.settings["alpha"]  # index
    count: int = result.settings.level  # assignment
    result.final_state = result.get_state(0)  # misc
    snapshot.plot_data.upper()  # attr-defined
    snapshot.run  # attr-defined
"""


@pytest.mark.slow
def test_mypy_rejects_misspelt_settings_and_other_misuse(tmp_path):
    config_path = tmp_path / "mypy.ini"
    config_path.write_text(CONFIG)
    source_path = tmp_path / "misuse.py"
    source_path.write_text(MISUSE)
    options = ["--config-file", config_path, "--cache-dir", tmp_path, "--no-error-summary"]
    process = subprocess.run(
        [sys.executable, "-m", "mypy", *options, source_path], cwd=ROOT, capture_output=True, text=True
    )
    errors = [line for line in process.stdout.splitlines() if ": error:" in line]
    actual = [
        (int(error.partition("misuse.py:")[2].partition(":")[0]), error.rpartition("[")[2].rstrip("]"))
        for error in errors
    ]
    lines = enumerate(MISUSE.splitlines(), 1)
    assert actual == [(number, line.partition("# ")[2]) for number, line in lines if "# " in line]
