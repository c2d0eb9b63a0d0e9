import errno
import os

import pytest

from mlgui.app.export import actions
from mlgui.app.lessons import editor
from mlgui.app.state.state_directory import StateDirectory
from mlgui.storage import atomic_write


@pytest.fixture
def start_window(open_window, tmp_path):
    """Open a settled window whose state directory is the same at each call."""
    return lambda opening: open_window(
        opening, state_directory=StateDirectory(tmp_path / "home")
    ).wait_until_idle()


class FakeDisk:
    """Records each completed write, and fails those whose path contains `failing_text`."""

    def __init__(self):
        self.failing_text = None
        self.attempted_paths = []
        self._real_replace = atomic_write.replace_with_retry

    def replace_file(self, source, target):
        self.attempted_paths.append(target)
        if self.failing_text is not None and self.failing_text in f"{target.parent.name}/{target.name}":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        self._real_replace(source, target)


@pytest.fixture
def disk(monkeypatch, open_window):
    """It is torn down before the windows, so that they close without a question."""
    fake = FakeDisk()
    monkeypatch.setattr(atomic_write, "replace_with_retry", fake.replace_file)
    yield fake
    fake.failing_text = None


@pytest.fixture
def save_directory(monkeypatch, tmp_path):
    """Answer each save dialog with the name `out` in the returned directory."""
    for module in (actions, editor):
        monkeypatch.setattr(module, "prompt_save_path", lambda _, __, suffix, ___: tmp_path / f"out{suffix}")
    return tmp_path
