"""The interface of a pool whose workers each hold one shard and return its partial sums for any θ."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.optimisation.partial_gradients import PartialSums

type Shard = tuple[Array, Array]  # consecutive rows of X and y


class WorkerReply(NamedTuple):
    sums: PartialSums
    arrival_time: float  # the master's `time.perf_counter()`


# θ, and whether the last worker simulates a straggler → one reply for each shard, in order
type ShardMapper = Callable[[Array, bool], list[WorkerReply]]


class WorkerPool(Protocol):
    def activate_workers(self) -> AbstractContextManager[ShardMapper]:
        """Start or connect to the workers. The mapper is valid within the context."""


def compute_shard_bounds(m: int, worker_count: int) -> list[tuple[int, int]]:
    """Split m rows into `worker_count` half-open ranges (start, end) whose lengths differ by at most 1."""
    boundaries: Array = np.linspace(0, m, worker_count + 1)
    return list(pairwise(boundaries.round().astype(int).tolist()))
