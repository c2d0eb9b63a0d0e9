"""A write replaces a file whole or not at all, and respects its mode and links."""

import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from mlgui.base.messages import InputError
from mlgui.storage.atomic_write import write_atomically

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's signals, limits and modes")

PROJECT_DIRECTORY = Path(__file__).parents[2]
# File modes apply to root only after it drops its capabilities.
UNPRIVILEGED_PREFIX = (
    ["setpriv", "--bounding-set=-all"] if sys.platform == "linux" and os.geteuid() == 0 else []
)


@pytest.mark.slow
def test_kill_during_export_keeps_old_file(tmp_path):
    (path := tmp_path / "old.py").write_text("old")
    code = (
        "import resource, signal; from mlgui.cli import main;"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL);"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100));"
        f"main(['run', 'descent', '--script', {str(path)!r}])"
    )
    assert subprocess.run([sys.executable, "-B", "-c", code]).returncode == -signal.SIGXFSZ
    (partial_path,) = tmp_path.glob(".*")
    write_atomically(tmp_path / "other", b"")  # it must not remove a recent temporary file
    assert (path.read_text(), partial_path.stat().st_size) == ("old", 100)


def test_write_atomically_keeps_existing_mode_and_applies_umask(tmp_path):
    tmp_path.chmod(0o777)
    (old_path := tmp_path / "old").touch()
    old_path.chmod(0o640)
    original_umask = os.umask(0o077)
    try:
        for path in (old_path, new_path := tmp_path / "new"):
            write_atomically(path, b"text")
    finally:
        os.umask(original_umask)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (old_path, new_path)] == [0o640, 0o600]


@pytest.mark.slow
def test_save_does_not_replace_write_protected_file(tmp_path):
    (path := tmp_path / "old.mlgui").write_text("old")
    path.chmod(0o444)
    command = [*UNPRIVILEGED_PREFIX, sys.executable, "-m", "mlgui", "run", "descent", "--save", path]
    assert "Cannot write old.mlgui" in subprocess.run(command, capture_output=True, text=True).stderr
    assert path.read_text() == "old"


def test_write_atomically_writes_through_links_and_pipes_and_rejects_directories(tmp_path):
    (link := tmp_path / "link").symlink_to("target")
    (subdirectory := tmp_path / "subdirectory").mkdir()
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as read_end:
        for path in (link, pipe):
            write_atomically(path, b"text")
        assert (tmp_path / "target").read_bytes() == read_end.read() == b"text"
    with pytest.raises(InputError, match="directory"):
        write_atomically(subdirectory, b"text")
