"""What a run has produced: every step's metrics, and as many of its states as memory allows."""

import threading
import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array

MAX_STATE_COUNT = 4096  # freeing more states than this at once would stall the GUI thread
MIN_STATE_COUNT = 4  # a history with no more states than this is not downsampled
MIN_METRIC_CAPACITY = 256  # rows
MAX_MEMORY_FRACTION = 0.9  # of `limits.MAX_HISTORY_BYTES`, since the total is checked only every 1% of it

_lock = threading.RLock()
_histories: weakref.WeakSet[History[Any]] = weakref.WeakSet()


def estimate_size_bytes(value: Any) -> int:
    """Estimate the memory of a state, counting arrays, tuples and CPython's overhead for each object."""
    if isinstance(value, np.ndarray):
        return 112 + value.nbytes
    return 56 + sum(map(estimate_size_bytes, value)) if isinstance(value, tuple) else 32


@dataclass(frozen=True, eq=False)
class MetricTable:
    """The step metrics of a run at one moment. It does not change when the run goes on."""

    first_step: int
    metric_names: tuple[str, ...]
    rows: Array  # (step count, len(metric_names))

    @property
    def last_step(self) -> int:
        return self.first_step + len(self.rows) - 1

    @property
    def steps(self) -> Array:
        return np.arange(self.first_step, self.last_step + 1)

    def get_series(self, name: str) -> Array:
        """Return the metric `name` at `steps`."""
        return self.rows[:, self.metric_names.index(name)]


class History[StateT]:
    """One thread appends while others read. With `max_step_count`, only that many latest steps are kept.

    It holds the state of every `_stride`-th step, and of the last one.
    """

    def __init__(self, max_step_count: int | None = None) -> None:
        self._max_step_count = max_step_count
        self._metric_names: tuple[str, ...] = ()
        self._metrics = np.empty((0, 0))
        self._offset = 0  # the step in row 0 of `_metrics`
        self._states: dict[int, StateT] = {}
        self._stride = 1
        self._state_bytes = 0
        self._bytes_since_check = 0
        self.last_step = -1
        with _lock:
            _histories.add(self)

    @property
    def first_step(self) -> int:
        return max(self._offset, self.last_step + 1 - self._max_step_count) if self._max_step_count else 0

    @property
    def nbytes(self) -> int:
        return len(self._states) * self._state_bytes + self._metrics.nbytes

    def append(self, state: StateT, metrics: Mapping[str, float]) -> None:
        with _lock:
            step = self.last_step + 1
            if step.bit_count() <= 1:  # states seldom change size, so measure at powers of 2 only
                self._state_bytes = max(self._state_bytes, estimate_size_bytes(state))
            if step - self._offset == len(self._metrics):
                self._metric_names = tuple(metrics)
                self._grow_metrics()
            self._metrics[step - self._offset] = tuple(metrics.values())
            self._states[step] = state
            if self.last_step % self._stride:
                self._states.pop(self.last_step, None)
            if self._max_step_count:  # the checkpoint before `first_step` is kept
                self._states.pop(step - self._max_step_count - self._stride, None)
            self.last_step = step
            if len(self._states) > MAX_STATE_COUNT:
                self._downsample_states()
            self._bytes_since_check += self._state_bytes
            if self._bytes_since_check > limits.MAX_HISTORY_BYTES // 100:
                self._bytes_since_check = 0
                _enforce_memory_limit()

    def get_metrics(self) -> MetricTable:
        """Return the metrics so far, without a copy: a row is never written twice."""
        with _lock:
            rows = self._metrics[self.first_step - self._offset : self.last_step + 1 - self._offset]
            return MetricTable(self.first_step, self._metric_names, rows)

    def get_series(self, name: str) -> Array:
        """Return the metric `name` at steps `first_step` to `last_step`."""
        return self.get_metrics().get_series(name)

    def get_nearest_checkpoint(self, step: int) -> tuple[int, StateT] | None:
        """Return the latest stored (step, state) at or before `step`."""
        with _lock:
            for candidate in (step, step - step % self._stride):
                if candidate in self._states:
                    return candidate, self._states[candidate]
            nearest = max((stored for stored in self._states if stored < step), default=None)
            return None if nearest is None else (nearest, self._states[nearest])

    def copy_until(self, last_step: int) -> History[StateT]:
        """Return an independent history that ends at `last_step`."""
        copy: History[StateT] = History(self._max_step_count)
        with _lock:
            copy._metric_names = self._metric_names
            copy._offset = self.first_step
            copy._metrics = self.get_metrics().rows[: last_step + 1 - self.first_step].copy()
            copy._states = {step: state for step, state in self._states.items() if step <= last_step}
            copy._stride = self._stride
            copy._state_bytes = self._state_bytes
            copy.last_step = last_step
        return copy

    def _grow_metrics(self) -> None:
        """Move the kept rows to a new, larger array, since readers may hold views of the old one."""
        kept_rows = self.get_metrics().rows
        self._offset = self.first_step
        self._metrics = np.empty((max(MIN_METRIC_CAPACITY, 2 * len(kept_rows)), len(self._metric_names)))
        if len(kept_rows):
            self._metrics[: len(kept_rows)] = kept_rows

    def _downsample_states(self) -> None:
        """Drop every other state, except the oldest and the last."""
        self._stride *= 2
        oldest_step = min(self._states)
        self._states = {
            step: state
            for step, state in self._states.items()
            if step % self._stride == 0 or step in (oldest_step, self.last_step)
        }


def _enforce_memory_limit() -> None:
    """Downsample the largest history until those of all tabs together fit in the limit."""
    while sum(history.nbytes for history in _histories) > MAX_MEMORY_FRACTION * limits.MAX_HISTORY_BYTES:
        candidates = [history for history in _histories if len(history._states) > MIN_STATE_COUNT]
        if not candidates:
            return
        max(candidates, key=lambda history: history.nbytes)._downsample_states()
