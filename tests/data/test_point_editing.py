"""Point edits keep the table's other columns, and undo stores only their differences."""

import gc
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlgui.base import limits
from mlgui.contract.data_selection import DataSelection
from mlgui.data.point_editing import PointSet
from mlgui.data.table import Column, Table, make_text_column
from mlgui.runtime.undo_stack import UndoEntry, UndoStack
from tests.support.builders import create_array_data, create_experiment

NAN = np.nan


def load_points(source):
    """Return the editable points of the experiment `source`."""
    return PointSet.from_dataset(source.scene.load_dataset(source.data, source.values))


def make_class_table():
    return Table(
        (
            make_text_column("name", "abcde"),
            Column("hours", np.array([1, 2, NAN, 4, 5])),
            Column("sleep", np.array([6.0, 7, 8, 9, 5])),
            Column("passed", np.array([3.0, 3, 7, 7, 7])),
        )
    )


def test_edits_keep_unplotted_columns_and_rows_with_missing_values():
    original = create_experiment("logistic", DataSelection(file="class.csv", table=make_class_table()))
    points = load_points(original).add_points(np.array([[10.0, 11.0]]), label=0)
    points = points.move_points(np.array([2]), np.array([[4.5, 9.5]])).erase_points(np.array([0]))
    edited = original.with_points(points.relabel_points(np.array([0]), label=2))
    columns = {column.name: column for column in edited.data.table.columns}
    np.testing.assert_array_equal(columns["name"].values, [1, 2, 3, 4, NAN])
    np.testing.assert_array_equal(columns["hours"].values, [2, NAN, 4.5, 5, 10])
    np.testing.assert_array_equal(columns["sleep"].values, [7, 8, 9.5, 5, 11])
    assert [columns["passed"].levels[int(v)] for v in columns["passed"].values] == ["0", "7", "7", "7", "3"]
    assert (edited.data.x, edited.data.y) == (("hours", "sleep"), "passed")


@pytest.mark.parametrize("topic", ["logistic", "kmeans", "anomaly"])
def test_points_can_be_added_after_erasing_all(topic):
    data = DataSelection(file="class.csv", table=make_class_table(), x=("hours", "sleep"), y="passed")
    original = create_experiment(topic, data)
    emptied = original.with_points(load_points(original).erase_points(np.arange(4)))
    edited = emptied.with_points(load_points(emptied).add_points(np.array([[1.0, 2.0]]), label=0))
    assert load_points(edited).points.tolist() == [[1, 2]]


def test_canvas_does_not_apply_to_other_columns():
    original = create_experiment(
        "descent", DataSelection(file="f", table=make_class_table(), x=("hours",), y="passed")
    )
    table = load_points(original).add_points(np.array([[3.0, 5.0]]), label=0).table
    other = create_experiment("descent", DataSelection(file="f", table=table, x=("sleep",), y="passed"))
    low, high = load_points(other).dataset.axis_spans[0]
    assert 4 < low < 5 and 9 < high < 10


OPERATIONS = st.sampled_from(
    ["add", "move", "erase", "relabel", "setting", "replace", "undo", "undo", "redo"]
)


@pytest.mark.slow
@given(st.lists(st.tuples(OPERATIONS, st.integers(0, 20)), min_size=15, max_size=40))
def test_undo_stack_matches_list_of_whole_experiments(operations):
    rng = np.random.default_rng(0)
    history = [create_experiment("logistic", create_array_data(rng.normal(size=(60, 2)), np.arange(60) % 2))]
    position = 0
    stack = UndoStack(UndoEntry(history[0]))
    for operation, index in operations:
        current = history[position]
        if operation in ("undo", "redo"):
            getattr(stack, operation)()
            position = min(max(position + (1 if operation == "redo" else -1), 0), len(history) - 1)
        else:
            points = load_points(current)
            indices = np.array([index])
            changed = {
                "add": current.with_points(points.add_points(rng.normal(size=(2, 2)), 1)),
                "move": current.with_points(points.move_points(indices, rng.normal(size=(1, 2)))),
                "erase": current.with_points(points.erase_points(indices)),
                "relabel": current.with_points(points.relabel_points(indices, 2)),
                "setting": current.with_settings({"lambda": index}),
                "replace": current.with_data(create_array_data(rng.normal(size=(70, 2)), np.arange(70) % 2)),
            }[operation]
            stack.push(UndoEntry(changed, is_edit=operation not in ("setting", "replace")))
            position += 1
            history[position:] = [changed]
        assert stack.present.experiment == history[position]


def test_undo_of_30_edits_holds_a_few_copies_of_the_table():
    original = create_experiment(
        "descent", create_array_data(np.arange(100_000.0)[:, None], np.arange(100_000))
    )
    stack = UndoStack(UndoEntry(original))
    tracemalloc.start()
    for number in range(30):
        current = stack.present.experiment
        points = load_points(current).add_points(np.array([[number, 0.5]]), label=0)
        stack.push(UndoEntry(current.with_points(points), is_edit=True))
    del points, current
    gc.collect()
    retained_bytes = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert retained_bytes < 3 * stack.present.experiment.data.table.nbytes
    for _ in range(30):
        stack.undo()
    assert stack.present.experiment == original


@pytest.mark.parametrize("limit_bytes, expected_step_count", [(5000, 4), (0, 1)])
def test_undo_drops_oldest_tables_beyond_byte_limit(limit_bytes, expected_step_count, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNDO_BYTES", limit_bytes)
    stack = UndoStack(UndoEntry(create_experiment("descent")))
    for number in range(10):
        data = create_array_data(np.full((100, 1), number), np.zeros(100))  # 1600 bytes
        stack.push(UndoEntry(create_experiment("descent", data)))
    assert len(stack.past) == expected_step_count
