"""ARFF as Weka defines it."""

import pytest

from mlgui.base.messages import InputError
from mlgui.data.readers.dispatch import read_table
from tests.data.readers_helpers import TABLES, get_names, get_notes, get_rows, read_content

HEADER = r"""% a comment
@RELATION 'it\'s data'
@attribute 'the size' REAL % in metres
@attribute text string
@attribute day date "dd/MM/yyyy 'at' HH:mm"
@attribute grade {10, 2,
  'so, so'}
@attribute flag{0,1}
@data
"""


@pytest.mark.parametrize(
    "name, row_count, first_rows",
    [
        ("space_in_nominal.arff", 12, [[-1.25, "low", "no"], [2.1, "mid", "yes"], [-0.73, "high", "no"]]),
        ("sparse.arff", 12, [[1, 0, "yes"], [0, 2, "no"]]),
        ("ja.arff", 12, [[0, 0, "はい"], [1, 1, "いいえ"]]),
        ("string.arff", 24, [["win cash now 0", "yes"]]),
        ("arff_quote_later.arff", 3, [[1, "red"], [2, "dark blue"]]),
        ("class_first.arff", 90, [["1", 0.29, 0.26, 417.5]]),
    ],
)
def test_sample_has_expected_rows(name, row_count, first_rows):
    table = read_table(TABLES / name)
    assert len(table) == row_count
    assert get_rows(table)[: len(first_rows)] == first_rows


def test_quoting_dates_and_sparse_rows_are_read_and_weights_noted(tmp_path):
    body = r"""1.5, 'it\'s 5% {a}\nb', '03/02/2020 at 10:30', 'so, so', 1 % a comment
?	"7"	?	2	0, {0.5}
{1 x, 4 ?}
"""
    table = read_content(tmp_path, HEADER + body, "a.arff")
    assert get_names(table) == ["the size", "text", "day", "grade", "flag"]
    assert get_rows(table) == [
        [1.5, "it's 5% {a}\nb", "2020-02-03T10:30:00", "so, so", 1],
        [None, "7", None, "2", 0],
        [0, "x", None, "10", None],
    ]
    assert table.get_column("day").kind == "date"
    assert "weights" in get_notes(table)


@pytest.mark.parametrize(
    "line, cause",
    [
        ("1,a,?,2", "Line 10 has 4 values; expected 5"),
        ("big,a,?,2,0", "Line 10: “big” .* “the size”"),
        ("1,a,?,3,0", "Line 10: “3” .* “grade”"),
        ("1,a,2020-01-02,2,0", "Line 10: “2020-01-02” .* “day”"),
        ("1,'a,?,2,0", "line 10 is never closed"),
        ("{5 1}", "Line 10 is not a sparse row"),
        ("", "no rows"),
    ],
)
def test_error_names_line_and_attribute(line, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read_content(tmp_path, HEADER + line, "a.arff")


@pytest.mark.parametrize(
    "name, cause", [("arff_extra_cell.arff", "Line 5 "), ("arff_relational.arff", "“bag”")]
)
def test_invalid_sample_is_refused_with_cause(name, cause):
    with pytest.raises(InputError, match=cause):
        read_table(TABLES / name)
