"""A worker pool with one thread of this process for each shard."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from mlgui.base.arrays import Array
from mlgui.engine.optimisation.partial_gradients import compute_partial_sums
from mlgui.topics.mapreduce.blas_limit import single_blas_thread
from mlgui.topics.mapreduce.worker_pool import Shard, ShardMapper, WorkerReply


class ThreadWorkerPool:
    def __init__(self, shards: Sequence[Shard]) -> None:
        self._shards = shards

    @contextmanager
    def activate_workers(self) -> Iterator[ShardMapper]:
        with single_blas_thread, ThreadPoolExecutor(len(self._shards), "mlgui-worker") as executor:
            yield partial(self._map_shards, executor)

    def _map_shards(
        self, executor: ThreadPoolExecutor, theta: Array, has_straggler: bool
    ) -> list[WorkerReply]:
        last_index = len(self._shards) - 1
        futures = [
            executor.submit(_process_shard, shard, theta, has_straggler and index == last_index)
            for index, shard in enumerate(self._shards)
        ]
        return [future.result() for future in futures]


def _process_shard(shard: Shard, theta: Array, is_straggler: bool) -> WorkerReply:
    sums = compute_partial_sums(shard, theta, is_straggler)
    return WorkerReply(sums, time.perf_counter())
