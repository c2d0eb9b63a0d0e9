"""A table stored as its difference from another table with the same columns."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.data.table import Table


class _Cells(NamedTuple):
    """The values of one row array at `indices`, which are row indices of the stored table."""

    indices: Array
    values: Array


@dataclass(frozen=True, eq=False)
class TableDelta:
    """The rows and cells in which a table differs from a base table. Rows are matched by their ids."""

    template: Table  # the table without its rows
    removed_rows: Array  # indices into the base table
    added_rows: Array  # indices into the stored table
    cells: tuple[_Cells, ...]  # for each of the table's row arrays: what the base table does not supply

    @classmethod
    def from_tables(cls, table: Table, base: Table) -> TableDelta | None:
        """Return the delta whose `apply_to(base)` equals `table`, or None if their columns differ."""
        if _get_layout(table) != _get_layout(base):
            return None
        is_shared = _find_shared_rows(table.row_ids, base.row_ids)
        is_shared_in_base = _find_shared_rows(base.row_ids, table.row_ids)
        cells = []
        for values, base_values in zip(_get_row_arrays(table), _get_row_arrays(base), strict=True):
            shared_values = values[is_shared]
            shared_base_values = base_values[is_shared_in_base]
            is_missing_in_both = np.isnan(shared_values) & np.isnan(shared_base_values)
            differs = ~is_shared
            differs[is_shared] = (shared_values != shared_base_values) & ~is_missing_in_both
            cells.append(_Cells(np.flatnonzero(differs), values[differs]))
        template = _replace_row_arrays(table, [np.empty(0)] * len(cells))
        return cls(template, np.flatnonzero(~is_shared_in_base), np.flatnonzero(~is_shared), tuple(cells))

    @property
    def nbytes(self) -> int:
        cell_bytes = sum(indices.nbytes + values.nbytes for indices, values in self.cells)
        return cell_bytes + self.removed_rows.nbytes + self.added_rows.nbytes

    def apply_to(self, base: Table) -> Table:
        """Rebuild the table. It shares the arrays of `base` that are the same in both."""
        has_same_rows = not (len(self.removed_rows) or len(self.added_rows))
        insertion_indices = self.added_rows - np.arange(len(self.added_rows))
        arrays = []
        for array, (indices, values) in zip(_get_row_arrays(base), self.cells, strict=True):
            if len(indices) or not has_same_rows:
                array = np.insert(np.delete(array, self.removed_rows), insertion_indices, 0)
                array[indices] = values
            arrays.append(array)
        return _replace_row_arrays(self.template, arrays)


def _find_shared_rows(ids: Array, other_ids: Array) -> Array:
    """Return whether each of `ids` is in `other_ids`. Most edits append rows or keep them all."""
    length = min(len(ids), len(other_ids))
    if np.array_equal(ids[:length], other_ids[:length]):
        return np.arange(len(ids)) < length
    return np.isin(ids, other_ids)


def _get_layout(table: Table) -> object:
    return [(column.name, column.values.dtype) for column in table.columns], table.split_labels is None


def _get_row_arrays(table: Table) -> list[Array]:
    """Return the arrays with one entry per row: the ids, the columns, and the split if there is one."""
    split = [] if table.split_labels is None else [table.split_labels]
    return [table.row_ids, *(column.values for column in table.columns), *split]


def _replace_row_arrays(table: Table, arrays: list[Array]) -> Table:
    return replace(
        table,
        stored_row_ids=None if table.stored_row_ids is None else arrays[0],
        columns=tuple(replace(column, values=arrays[j]) for j, column in enumerate(table.columns, 1)),
        split_labels=None if table.split_labels is None else arrays[-1],
    )
