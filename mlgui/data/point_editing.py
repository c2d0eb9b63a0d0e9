"""Point edits. Each returns a new table that keeps all columns and shares the unchanged ones."""

from dataclasses import dataclass, replace
from itertools import count, islice

import numpy as np

from mlgui.base.arrays import Array
from mlgui.data.dataset import Dataset
from mlgui.data.table import TRAIN, Column, Table, format_class_name


@dataclass(frozen=True, eq=False)
class PointSet:
    """The examples of an editable data set as points, and the table that they are rows of."""

    dataset: Dataset  # before any edit
    table: Table
    row_indices: Array  # (m,) the row of `table` for each point; rows with missing values have no point
    points: Array  # (m, 2)

    @classmethod
    def from_dataset(cls, dataset: Dataset) -> PointSet:
        source = dataset.table
        row_indices = dataset.row_indices
        columns = source.columns
        if dataset.class_names is not None:
            target = _encode_classes(dataset, row_indices)
            columns = tuple(target if column.name == target.name else column for column in columns)
        table = replace(
            source,
            columns=columns,
            stored_row_ids=source.row_ids,
            canvas_spans=(dataset.axis_spans[0], dataset.axis_spans[1]),
            canvas_columns=dataset.axis_columns,
        )
        points = np.column_stack([dataset.get_axis_values(0), dataset.get_axis_values(1)])
        return cls(dataset, table, row_indices, points)

    @property
    def _is_class_on_y_axis(self) -> bool:
        return self.dataset.class_names is not None and len(self.dataset.feature_names) == 1

    def add_points(self, points: Array, label: int) -> PointSet:
        """Append training rows. Their cells in the columns that are not plotted are missing values."""
        table = self.table
        offsets = np.arange(len(points))
        missing = np.full(len(points), np.nan)
        extended_table = replace(
            table,
            columns=tuple(replace(c, values=np.append(c.values, missing)) for c in table.columns),
            stored_row_ids=np.append(table.row_ids, table.row_ids.max(initial=-1) + 1 + offsets),
            split_labels=None
            if table.split_labels is None
            else np.append(table.split_labels, np.full(len(points), TRAIN)),
        )
        row_indices = np.append(self.row_indices, len(table) + offsets)
        added = PointSet(self.dataset, extended_table, row_indices, np.vstack([self.points, points]))
        indices = len(self.points) + offsets
        if self.dataset.class_names is not None and not self._is_class_on_y_axis:
            added = added.relabel_points(indices, label)
        return added.move_points(indices, points)

    def move_points(self, indices: Array, points: Array) -> PointSet:
        """Set the coordinates of the points at `indices` to `points`, of shape (len(indices), 2)."""
        x_name, y_name = self.dataset.axis_columns
        y = points[:, 1]
        if self._is_class_on_y_axis:
            y = y.round().clip(0, max(len(self.dataset.class_names or ()), 2) - 1)
        all_points = self.points.copy()
        all_points[indices] = points
        moved = self._set_cells(x_name, indices, points[:, 0])._set_cells(y_name, indices, y)
        return replace(moved, points=all_points)

    def relabel_points(self, indices: Array, label: int) -> PointSet:
        """Set the class of the points at `indices`. A `label` past the last class adds a class."""
        labels = np.full(len(indices), float(label))
        if self._is_class_on_y_axis:
            return self.move_points(indices, np.column_stack([self.points[indices, 0], labels]))
        return self._set_cells(self.dataset.target_name, indices, labels)

    def erase_points(self, indices: Array) -> PointSet:
        """Remove the rows of the points at `indices`. Erasing the last point empties the table."""
        table = self.table
        is_kept = np.full(len(table), len(indices) < len(self.points))
        is_kept[self.row_indices[indices]] = False
        remaining_table = replace(
            table,
            columns=tuple(replace(c, values=c.values[is_kept], first_nan_row=None) for c in table.columns),
            stored_row_ids=table.row_ids[is_kept],
            split_labels=None if table.split_labels is None else table.split_labels[is_kept],
        )
        row_indices = is_kept.cumsum()[np.delete(self.row_indices, indices)] - 1
        return PointSet(self.dataset, remaining_table, row_indices, np.delete(self.points, indices, axis=0))

    def _set_cells(self, name: str, indices: Array, new_values: Array) -> PointSet:
        column = self.table.get_column(name)
        values = column.values.copy()
        values[self.row_indices[indices]] = new_values
        levels = column.levels
        if levels is not None:
            unused_names = (str(number) for number in count() if str(number) not in (column.levels or ()))
            levels += tuple(islice(unused_names, max(0, int(new_values.max()) + 1 - len(levels))))
        edited_column = replace(column, values=values, levels=levels)
        columns = tuple(edited_column if other is column else other for other in self.table.columns)
        return replace(self, table=replace(self.table, columns=columns))


def _encode_classes(dataset: Dataset, row_indices: Array) -> Column:
    """Return the target as a text column, so that a class remains when its last point is erased."""
    column = dataset.table.get_column(dataset.target_name)
    levels = list(dataset.class_names or ())
    if column.levels == dataset.class_names:
        return column
    values = np.full(len(column.values), np.nan)
    values[row_indices] = dataset.y
    is_dropped = np.isnan(values)
    for value in np.unique(column.values[is_dropped & ~np.isnan(column.values)]):
        name = format_class_name(value) if column.levels is None else column.levels[int(value)]
        if name not in levels:
            levels.append(name)
        values[is_dropped & (column.values == value)] = levels.index(name)
    return Column(column.name, values, tuple(levels))
