"""A kill, a full disk, a read-only home and damaged preferences lose no work, and mlgui still starts."""

import os
import signal
import subprocess
import sys
from contextlib import closing

import pytest
from PySide6.QtWidgets import QFileDialog, QProgressDialog

from mlgui.app.export import actions, save_dialog
from mlgui.app.state.state_directory import StateDirectory
from mlgui.runtime.session_state import SessionState
from mlgui.storage import session_file
from mlgui.storage.validation import ValidationError
from mlgui.topics import find_scene
from tests.storage.test_atomic_write import PROJECT_DIRECTORY, UNPRIVILEGED_PREFIX
from tests.support.builders import create_experiment

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's signals, limits and modes")


def run_window_process(home, *faults):
    """Return the exit status and the output of tests.app.window_process."""
    command = [*UNPRIVILEGED_PREFIX, sys.executable, "-B", "-m", "tests.app.window_process", *faults]
    environment = os.environ | {"MLGUI_HOME": str(home)}
    process = subprocess.run(
        command, cwd=PROJECT_DIRECTORY, env=environment, capture_output=True, text=True, timeout=120
    )
    assert "Traceback" not in process.stderr
    return process.returncode, process.stdout.strip()


def load_saved_state(home):
    """Return the α and the theme that the next window would restore."""
    with closing(StateDirectory(home)) as directory:
        state, _ = directory.autosave.load_scene(find_scene("descent", "fit"), find_scene)
        return state.experiment.values["alpha"], directory.preferences.get("theme")


@pytest.fixture
def home(tmp_path):
    with closing(StateDirectory(tmp_path)) as directory:
        state = SessionState.from_experiment(create_experiment("descent", alpha=0.25))
        session_file.save_session(directory.autosave.get_scene_path(state.experiment.scene), state)
        directory.preferences.set("theme", "light")
        directory.preferences.set("topic", "descent")
    return tmp_path


@pytest.mark.slow
def test_kill_during_autosave_keeps_old_state_and_next_start_removes_temp_file(home):
    assert run_window_process(home, "kill-on-fsync") == (-signal.SIGKILL, "0.25")
    (temp_path,) = (window_directory := home / "window-1").glob(".*")
    assert (window_directory / "lock").exists()
    os.utime(temp_path, (0, 0))
    assert run_window_process(home) == (0, "0.25")
    assert ([path.name for path in window_directory.iterdir()], load_saved_state(home)) == (
        ["descent.fit.mlgui"],
        (0.5, "dark"),
    )


@pytest.mark.slow
def test_full_disk_prompts_on_close_and_changes_no_file(home):
    original_paths = sorted(home.rglob("*"))
    assert run_window_process(home, "full-disk") == (0, "0.25\nasked")
    assert (load_saved_state(home), sorted(home.rglob("*"))) == ((0.25, "light"), original_paths)


@pytest.mark.slow
def test_read_only_home_with_stale_lock_restores_state_and_prompts_on_close(home):
    (home / "window-1" / "lock").touch()
    for path in (home, *home.rglob("*")):
        path.chmod(0o555)
    assert run_window_process(home) == (0, "0.25\nasked")
    assert load_saved_state(home) == (0.25, "light")


@pytest.mark.parametrize("lock", [b"", bytes(50), b"1\npython\nanother-machine\n"])
def test_stale_lock_does_not_prevent_restore(lock, home):
    (home / "window-1" / "lock").write_bytes(lock)
    assert load_saved_state(home) == (0.25, "light")


def test_state_directory_skips_window_path_that_is_a_file(tmp_path):
    (tmp_path / "window-1").touch()
    assert StateDirectory(tmp_path).autosave.path == tmp_path / "window-2"


def test_each_invalid_autosave_file_is_kept_under_its_own_name(home):
    for text in "ab":
        (home / "window-1" / "descent.fit.mlgui").write_text(text)
        with pytest.raises(ValidationError):
            load_saved_state(home)
    assert sorted(path.read_text() for path in (home / "window-1").iterdir()) == ["a", "b"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "value",
    [b"a,b", b"@Invalid()", b"@ByteArray(x)", b"@Rect(1 2 3 4)", b"nan", b'"\xff\0\n[', b"-9e99"],
)
def test_damaged_preferences_are_replaced_on_next_write(value, home, open_window):
    keys = b"theme text_size language topic code recent scenes\\descent".split()
    (home / "preferences.ini").write_bytes(
        b"[General]\n" + b"".join(b"%s=%s\n" % (key, value) for key in keys)
    )
    driver = open_window("descent", state_directory=StateDirectory(home)).wait_until_idle()
    driver.window.workspace.preferences.set("theme", "dark")
    driver.window.close()
    assert b"theme=dark" in (home / "preferences.ini").read_bytes()
    assert load_saved_state(home) == (0.25, "dark")


def test_prompt_save_path_appends_suffix_and_prompts_again_if_file_exists(themed_app, monkeypatch, tmp_path):
    entered_names = iter(["alpha 0.1", "alpha 0.3"])
    (tmp_path / "alpha 0.1.mlgui").touch()
    monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(tmp_path / next(entered_names))])
    assert save_dialog.prompt_save_path(None, "work", ".mlgui") == tmp_path / "alpha 0.3.mlgui"


def test_cancelled_gif_export_keeps_old_file_and_shows_no_notice(open_window, monkeypatch, tmp_path):
    (path := tmp_path / "old.gif").write_text("old")
    monkeypatch.setattr(actions, "prompt_save_path", lambda *_: path)
    monkeypatch.setattr(QProgressDialog, "wasCanceled", lambda _: True)
    driver = open_window(create_experiment("descent", iterations=6)).wait_until_idle()
    driver.window.file_actions.export_image(driver.frame.view.plots[0], ".gif")
    assert (path.read_text(), driver.window.notification.text()) == ("old", "")
