"""The installed wheel, the pinned versions, and start.py's installation of system packages."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import start

ROOT = Path(start.__file__).parent


@pytest.mark.slow
def test_installed_wheel_renders_every_topic_outside_checkout(tmp_path):
    pip_command = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip_command, "--target", tmp_path / "site", ROOT], check=True, capture_output=True)
    code = (
        "from mlgui.cli import main; from mlgui.base.resources import get_resource_path;"
        "from PySide6.QtGui import QFontDatabase as Fonts;"
        "from mlgui.topics import TOPICS;"
        "failure_count = sum(main(['shot', topic.id, '--lang', 'ja', '-o', 'x.png']) for topic in TOPICS);"
        "print(failure_count, get_resource_path(), *Fonts.applicationFontFamilies(0))"
    )
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    process = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, cwd=tmp_path, env=environment
    )
    assert process.stdout.startswith(f"0 {tmp_path / 'site' / 'mlgui'} BIZ UDPGothic"), process.stderr


def test_constraints_pin_exact_versions_only():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    assert all(line.startswith("#") or ("==" in line and "/" not in line) for line in lines)


@pytest.mark.skipif(sys.platform != "linux", reason="apt is for Linux")
def test_install_system_packages_announces_sudo_before_running_it(monkeypatch, capsys):
    calls = []

    def record_command(*command):
        calls.append((capsys.readouterr().err, command))
        return True

    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(start, "run_command", record_command)
    monkeypatch.setattr(start.shutil, "which", lambda name: name)
    start.install_system_packages(["libegl1"])
    (announcement, update_command), (_, install_command) = calls
    assert "sudo" in announcement and "libegl1" in announcement
    assert update_command[0] == install_command[0] == "sudo"
    assert install_command[-1] == "libegl1"


@pytest.mark.skipif(sys.platform != "linux", reason="apt is for Linux")
def test_install_system_packages_without_apt_exits_with_package_names(monkeypatch):
    monkeypatch.setattr(start.shutil, "which", lambda name: None)
    with pytest.raises(SystemExit, match="libegl1 libgl1"):
        start.install_system_packages(["libegl1", "libgl1"])
