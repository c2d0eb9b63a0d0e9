"""Builds dist/mlgui/, which starts without Python. Run it with the Python in .venv, on the target system."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Scenes and views are imported by name, so PyInstaller cannot find them by itself.
PYINSTALLER_OPTIONS = [
    *("--name", "mlgui", "--noconfirm", "--specpath", ROOT / "build", "--paths", ROOT),
    *("--collect-submodules", "mlgui", "--copy-metadata", "mlgui"),
    # The source is for Show the code, and for exported scripts.
    *(f"--add-data={ROOT / directory}:{directory}" for directory in ("assets", "datasets", "mlgui")),
    *(f"--collect-data={package}" for package in ("ziamath", "ziafont", "latex2mathml")),
    "--collect-all=chardet",  # its models are data, and its compiled modules import each other
    *(f"--exclude-module={package}" for package in ("dask", "distributed", "sklearn", "pytest", "tkinter")),
]
# The build holds one copy of each shared library, so Python's must take precedence over an older one from Qt.
LIBRARY_ENVIRONMENT = {"LD_LIBRARY_PATH": str(Path(sys.base_prefix, "lib"))}
SMOKE_TEST_ARGUMENTS = (("shot", "descent", "-o", "tab.png"), ("run", "logistic", "--script", "run.py"))


def build_distribution() -> None:
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "pyinstaller>=6.22"], check=True)
    command = [sys.executable, "-m", "PyInstaller", *PYINSTALLER_OPTIONS, ROOT / "scripts" / "frozen_main.py"]
    subprocess.run(command, cwd=ROOT, env=os.environ | LIBRARY_ENVIRONMENT, check=True)


def run_smoke_tests() -> None:
    with tempfile.TemporaryDirectory() as temporary_directory:
        for arguments in SMOKE_TEST_ARGUMENTS:
            command = [ROOT / "dist/mlgui/mlgui", *arguments]
            process = subprocess.run(command, cwd=temporary_directory, capture_output=True, text=True)
            if process.returncode or "Traceback" in process.stderr:
                sys.exit(f"The build in dist/mlgui fails at `mlgui {' '.join(arguments)}`:\n{process.stderr}")


if __name__ == "__main__":
    build_distribution()
    run_smoke_tests()
