"""An autosave directory of format version 1 opens with its recorded results."""

import shutil

import pytest

from mlgui.app.state.state_directory import StateDirectory
from mlgui.topics import find_scene
from tests.storage.test_version_1 import DIRECTORY, assert_recorded_report


@pytest.mark.slow
def test_window_restores_autosave_directory(open_window, tmp_path):
    shutil.copytree(DIRECTORY / "home", tmp_path / "home")
    for _ in range(2):  # the second window reads what the first has rewritten
        driver = open_window("logistic", state_directory=StateDirectory(tmp_path / "home")).wait_until_idle()
        workspace = driver.window.workspace
        assert [len(pin.snapshot.dataset.y) for pin in driver.snapshot.pins] == [30, 32]
        for topic in ("logistic", "descent", "anomaly"):
            session = workspace.get_session(find_scene(topic, "fit"))
            assert_recorded_report(session.experiment, f"home/window-1/{topic}.fit.mlgui")
        assert (workspace.get_draft().title, len(workspace.get_draft().steps)) == ({"en": "Study hours"}, 2)
        assert workspace.preferences.get("lessons/overfitting") == "1"
        driver.session.seek(0)
        assert driver.window.close()
