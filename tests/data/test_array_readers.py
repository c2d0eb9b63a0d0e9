"""Octave, MATLAB and NumPy files."""

import shutil
import subprocess

import numpy as np
import pytest

from mlgui.base.messages import InputError
from mlgui.data.readers import matlab, matlab_parser
from mlgui.data.readers.dispatch import read_table
from mlgui.data.table import TEST, TRAIN, VALIDATION
from tests.data.readers_helpers import TABLES, get_names, get_notes, get_rows

X = "[1.5 2; 3 4; 5 6]"
LABELLED = [[1.5, 2, "cat"], [3, 4, "big dog"], [5, 6, "cat"]]
NUMBERED = [[1.5, 2, 1], [3, 4, 2], [5, 6, 3]]
# Octave statements, and the rows that the saved workspace must give
WORKSPACES = {
    "range": (f"X = {X}; y = 1:3;", NUMBERED),
    "cell_labels": (f"X = {X}; y = {{'cat'; 'big dog'; 'cat'}};", LABELLED),
    "char_labels": (f"X = {X}; y = char('cat', 'big dog', 'cat');", LABELLED),
    "cell_numbers": (f"X = {X}; y = {{1, 2, 3}};", NUMBERED),
    "struct": (f"data.X = {X}; data.y = int32([1; 2; 3]); alpha = 0.1;", NUMBERED),
    "nested_struct": (f"a.b.meas = {X}; a.b.species = {{'cat'; 'big dog'; 'cat'}};", LABELLED),
    "struct_array": (
        "s = struct('a', {1.5, 3, 5}, 'b', {2, 4, 6}, 'c', {'cat', 'big dog', 'cat'});",
        LABELLED,
    ),
    "cell_of_matrices": (f"c = {{{X}, [1; 2; 3]}};", NUMBERED),
    "cell_table": ("c = {'a', 'b', 'c'; 1.5, 2, 'cat'; 3, 4, 'big dog'; 5, 6, 'cat'};", LABELLED),
    "model_beside": (f"X = {X}; y = [1; 2; 3]; model.X = [9 9]; model.y = -1; z = {{1, {{'a'}}}};", NUMBERED),
    "text_like_header": (f'X = {X}; y = [1; 2; 3]; z = "a\\n# name: y\\n# type: scalar\\n7";', NUMBERED),
    "sparse_and_bool": ("X = sparse([0 2; 3 0]); y = [true; false];", [[0, 2, 1], [3, 0, 0]]),
    "diagonal_and_find": ("X = eye(2); y = find([0; 1; 1]);", [[1, 0, 2], [0, 1, 3]]),
    "missing": ("X = single([1 NaN; 3 4]); y = {'a'; ''};", [[1, None, "a"], [3, 4, None]]),
    "japanese": ("X = [1 2; 3 4]; y = {'ねこ'; 'いぬ'};", [[1, 2, "ねこ"], [3, 4, "いぬ"]]),
}
SAVE_OPTIONS = {"text": "-text", "gzip": "-text -zip", "v7": "-v7"}


@pytest.fixture(scope="module")
def octave_directory(tmp_path_factory):
    if not shutil.which("octave-cli"):
        pytest.skip("octave-cli is not installed")
    directory = tmp_path_factory.mktemp("octave")
    statements = [
        f"clear; {workspace}\nsave {option} {name}_{format_name}.mat"
        for name, (workspace, _) in WORKSPACES.items()
        for format_name, option in SAVE_OPTIONS.items()
    ]
    statements.append(
        f"clear; X = [9 9]; z = @(t) t * X; X = {X}; y = 1:3;\nsave handle.mat\nsave -binary binary.mat X"
    )
    (directory / "write_files.m").write_text("\n".join(statements) + "\n", "utf-8")
    subprocess.run(["octave-cli", "--norc", "write_files.m"], cwd=directory, check=True, capture_output=True)
    return directory


@pytest.mark.slow
@pytest.mark.parametrize("format_name", SAVE_OPTIONS)
@pytest.mark.parametrize("name", WORKSPACES)
def test_workspace_saved_by_octave_gives_expected_rows(name, format_name, octave_directory, monkeypatch):
    # A child process imports SciPy anew for each file. test_fuzzer.py covers the isolation.
    monkeypatch.setattr(matlab, "run_isolated", lambda _, content, *__: matlab_parser.parse(content))
    assert get_rows(read_table(octave_directory / f"{name}_{format_name}.mat")) == WORKSPACES[name][1]


def test_captured_variables_do_not_replace_data(octave_directory):
    table = read_table(octave_directory / "handle.mat")
    assert get_rows(table) == NUMBERED
    assert get_notes(table) == "Left out: z."


@pytest.mark.slow
def test_octave_binary_format_is_refused_with_a_fix(octave_directory):
    with pytest.raises(InputError, match="-v7"):
        read_table(octave_directory / "binary.mat")


@pytest.mark.parametrize("name", ["oct_model_struct.mat", "oct_gzip.mat", "positional.npz"])
def test_samples_give_features_and_target(name):
    table = read_table(TABLES / name)
    assert get_names(table) == ["x1", "x2", "y"]
    assert len(table) == 3
    assert table.target_column == "y"


def test_train_and_test_structs_give_the_split():
    table = read_table(TABLES / "oct_two_structs.mat")
    assert table.get_column("y").values.tolist() == [1, 2, 3, 7, 8]
    assert table.split_labels.tolist() == [TRAIN] * 3 + [TEST] * 2


def test_npy_is_read_with_matching_files():
    directory = TABLES / "npy_pair"
    table = read_table(directory / "X.npy")
    assert get_rows(table) == np.hstack([np.load(directory / "X.npy"), np.load(directory / "y.npy")]).tolist()
    assert table.target_column == "y"
    assert get_notes(table) == "Read with it: y.npy."
    table = read_table(directory / "X_part1.npy")
    assert table.split_labels.tolist() == [TRAIN] * 60 + [VALIDATION] * 30
    assert table.get_column("y").values[60:].tolist() == np.load(directory / "y_val_part1.npy").tolist()
    assert get_notes(table) == "Read with it: X_val_part1.npy, y_val_part1.npy."


def test_labels_of_another_length_are_left_out(tmp_path):
    np.save(tmp_path / "X.npy", NUMBERED)
    np.save(tmp_path / "y.npy", [0, 1])
    table = read_table(tmp_path / "X.npy")
    assert get_rows(table) == NUMBERED
    assert get_notes(table) == "Left out: y.npy."


def test_npz_applies_missing_marker_and_transpose(tmp_path):
    np.savez(tmp_path / "a.npz", X=np.float32([[1, -99.9, 3], [4, 5, 6]]), y=["1", "2", "absent"])
    assert get_rows(read_table(tmp_path / "a.npz", transpose=True, missing="-99.9"))[1] == [None, 5, "2"]
    assert get_rows(read_table(tmp_path / "a.npz", transpose=True, missing="Absent"))[::2] == [
        [1, 4, 1],
        [3, 6, None],
    ]
