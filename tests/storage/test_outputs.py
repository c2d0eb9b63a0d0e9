"""An output replaces neither an input nor a file of another type, and survives a brief lock on its path."""

import os
from pathlib import Path

import pytest
from PIL import Image

from mlgui.base.messages import InputError
from mlgui.cli import main
from mlgui.storage import atomic_write

TABLE = "size,price\n1,2\n2,4.5\n3,6.1\n"


@pytest.fixture
def directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("mine.csv", "other.csv", "table.py"):
        Path(name).write_text(TABLE)
    os.link("mine.csv", "hard-link.mlgui")
    Path("link.mlgui").symlink_to("other.csv")
    Image.new("RGB", (8, 8), "red").save("photo.png")
    assert main(["run", "descent", "--save", "work.mlgui"]) == 0
    return tmp_path


@pytest.mark.parametrize(
    "command, expected_text",
    [
        ("run descent --data mine.csv --save mine.csv", "is an input file"),
        ("run descent --data mine.csv --script ./mine.csv", "is an input file"),
        ("run descent --data mine.csv --save-used-columns hard-link.mlgui", "is an input file"),
        ("run descent --data table.py --script table.py", "is an input file"),
        ("run work.mlgui --set alpha=0.2 --save work.mlgui", "is an input file"),
        ("shot kmeans --set scene=photo --data photo.png -o photo.png", "is an input file"),
        ("run descent --script new.py --save other.csv", "is not a .mlgui file"),
        ("run descent --save link.mlgui", "is not a .mlgui file"),
        ("run descent --script work.mlgui", "is not a .py file"),
        ("run descent --script both --save both", "same name"),
    ],
)
def test_command_refuses_output_and_changes_no_file(command, expected_text, directory, capsys):
    contents = {path: path.read_bytes() for path in directory.iterdir()}
    assert main(command.split()) == 2
    assert expected_text in capsys.readouterr().err
    assert {path: path.read_bytes() for path in directory.iterdir()} == contents


def test_command_replaces_empty_file_and_its_own_output_under_any_name(directory):
    Path("saved.json").touch()
    for alpha in ("0.25", "0.125"):
        assert (
            main(["run", "descent", f"--set=alpha={alpha}", "--save=saved.json", "--script=script.txt"]) == 0
        )
        assert alpha in Path("saved.json").read_text() and alpha in Path("script.txt").read_text()


@pytest.mark.parametrize("failure_count, expected_content", [(3, b"new"), (100, b"old")])
def test_write_retries_replace_briefly(failure_count, expected_content, tmp_path, monkeypatch):
    delays = []
    real_replace = os.replace

    def replace_while_locked(source, target):
        if len(delays) < failure_count:
            raise PermissionError(13, "Access is denied")
        real_replace(source, target)

    (path := tmp_path / "work").write_bytes(b"old")
    monkeypatch.setattr(os, "replace", replace_while_locked)
    monkeypatch.setattr(atomic_write.time, "sleep", delays.append)
    if expected_content == b"new":
        atomic_write.write_atomically(path, b"new")
    else:
        with pytest.raises(InputError, match="Access is denied"):
            atomic_write.write_atomically(path, b"new")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (expected_content, [path])
    assert 0 < sum(delays) < 2
