"""`--missing MARKER` and `--set missing=MARKER` mark the same cells."""

import json

import numpy as np
import pytest

from mlgui.cli import main
from mlgui.data.missing_values import mark_missing_values
from mlgui.data.table import Table, make_text_column

ROW_COUNT = 12
MARKED_ROW_COUNT = 3


def run_descent(path, capsys, *options):
    assert main(["run", "descent", "--data", str(path), "--json", *options]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    "marker, cells",
    [
        ("-99.9", np.float32([-99.9, 1, 2, 4])),
        ("-200", np.array([-200.0, 1, 2, 4])),
        ("A", np.array(["A", "a", "b", "b"])),
        ("ABSENT", np.array(["absent", "1", "2", "4"])),
        ("-200", np.array(["-200.0", "low", "high", "high"])),
    ],
    ids=["float32", "float64", "letter case", "word among numbers", "number among words"],
)
def test_option_and_setting_drop_same_rows(marker, cells, tmp_path, capsys):
    path = tmp_path / "table.npz"
    np.savez(path, feature=np.tile(cells, MARKED_ROW_COUNT), y=np.arange(ROW_COUNT) / 2)
    with_option = run_descent(path, capsys, f"--missing={marker}")
    with_setting = run_descent(path, capsys, "--set", f"missing={marker}")
    for outcome in (with_option, with_setting):
        assert f"Rows dropped for missing values: {MARKED_ROW_COUNT}." in outcome["notes"]
    assert with_setting["x"] == with_option["x"]
    assert with_setting["results"] == with_option["results"]


@pytest.mark.parametrize("markers", [("absent", "-999"), ("-999", "absent")])
def test_several_markers_give_numeric_column_in_either_order(markers):
    table = Table((make_text_column("score", ["7", "absent", "-999", "10"]),))
    (column,) = mark_missing_values(table, markers).columns
    assert column.levels is None
    np.testing.assert_array_equal(column.values, [7, np.nan, np.nan, 10])
