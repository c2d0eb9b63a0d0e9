"""Undo and redo of a scene's experiment, bounded by step count and by bytes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mlgui.base import limits
from mlgui.data.table import Table
from mlgui.data.table_delta import TableDelta
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.session_state import RunPosition

MAX_STEP_COUNT = 200


class PinChange(NamedTuple):
    before: tuple[RunPosition, ...]
    after: tuple[RunPosition, ...]


class UndoEntry(NamedTuple):
    experiment: Experiment
    is_edit: bool = False  # it modified the previous entry's content in place, as opposed to replacing it
    pin_change: PinChange | None = None  # pins outlast undo, unless this step is what replaced them


class _StoredEntry(NamedTuple):
    entry: UndoEntry
    is_relative: bool = False  # its table is omitted, and is that of the entry above it with `delta` applied
    delta: TableDelta | None = None


def _replace_table(entry: UndoEntry, table: Table | None) -> UndoEntry:
    experiment = entry.experiment
    return entry._replace(experiment=replace(experiment, data=replace(experiment.data, table=table)))


class _DeltaStack:
    """A stack in which an edited table below the top is stored as a difference from the one above it."""

    def __init__(self) -> None:
        self._items: list[_StoredEntry] = []

    def __len__(self) -> int:
        return len(self._items)

    @property
    def top(self) -> UndoEntry:
        return self._items[-1].entry

    def push(self, entry: UndoEntry) -> None:
        base = entry.experiment.data.table
        if self._items and base is not None and (table := self.top.experiment.data.table) is not None:
            is_edit = entry.is_edit or self.top.is_edit
            delta = TableDelta.from_tables(table, base) if is_edit and table is not base else None
            if table is base or (delta is not None and delta.nbytes < table.nbytes):
                self._items[-1] = _StoredEntry(_replace_table(self.top, None), True, delta)
        self._items.append(_StoredEntry(entry))

    def pop(self) -> UndoEntry:
        entry = self._items.pop().entry
        base = entry.experiment.data.table
        if self._items and self._items[-1].is_relative and base is not None:
            delta = self._items[-1].delta
            table = base if delta is None else delta.apply_to(base)
            self._items[-1] = _StoredEntry(_replace_table(self.top, table))
        return entry

    def clear(self) -> None:
        self._items.clear()

    def trim(self) -> None:
        """Drop the oldest entries that exceed `MAX_STEP_COUNT` or `limits.UNDO_BYTES`.

        The top entry's table is not counted, so that one step can be undone on a table of any size.
        """
        del self._items[:-MAX_STEP_COUNT]
        counted_ids = {id(self.top.experiment.data.table)}
        total_bytes = 0
        for index in reversed(range(len(self._items))):
            for payload in _iterate_payloads(self._items[index]):
                if id(payload) not in counted_ids:
                    counted_ids.add(id(payload))
                    total_bytes += payload.nbytes
            if total_bytes > limits.MAX_UNDO_BYTES and index < len(self._items) - 1:
                del self._items[: index + 1]
                return


def _iterate_payloads(item: _StoredEntry) -> Iterator[Table | TableDelta]:
    pins = [pin for side in item.entry.pin_change or () for pin in side]
    experiments = [item.entry.experiment, *(pin.experiment for pin in pins)]
    tables = [experiment.data.table for experiment in experiments]
    yield from (payload for payload in (item.delta, *tables) if payload is not None)


class UndoStack:
    def __init__(self, present: UndoEntry) -> None:
        self.present = present
        self.past = _DeltaStack()
        self.future = _DeltaStack()
        self._in_gesture = False

    def push(self, entry: UndoEntry, dragging: bool = False) -> None:
        """Make `entry` the present. Entries pushed while `dragging`, until `end_gesture`, are one step."""
        if not (dragging and self._in_gesture):
            self.past.push(self.present)
            self.past.trim()
        self.present = entry
        self._in_gesture = dragging
        self.future.clear()

    def end_gesture(self) -> None:
        self._in_gesture = False

    def undo(self) -> None:
        self.end_gesture()
        if self.past:
            self.future.push(self.present)
            self.present = self.past.pop()

    def redo(self) -> None:
        if self.future:
            self.past.push(self.present)
            self.present = self.future.pop()
