"""A worker pool on a Dask cluster. Importing this module does not import Dask."""

import re
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from mlgui.base.arrays import Array
from mlgui.base.cancellation import check_cancellation
from mlgui.base.messages import InputError, msg
from mlgui.engine.optimisation.partial_gradients import compute_partial_sums
from mlgui.topics.mapreduce.dask_clients import TIMEOUT_SECONDS, get_client
from mlgui.topics.mapreduce.worker_pool import Shard, ShardMapper, WorkerReply

ADDRESS_PATTERN = re.compile(r"(tcp://|tls://)?([\w.-]+|\[[0-9a-fA-F:]+\]):\d{1,5}")
MAX_LOCAL_PROCESS_COUNT = 8
MAX_ATTEMPT_COUNT = 5  # for one step
POLL_SECONDS = 0.05
LOSS_NOTIFICATION_SECONDS = 0.1  # for the scheduler to report which shards a failed worker held


class DaskWorkerPool:
    """Each shard is sent once. If its worker is lost, it is sent to another, and the step is repeated."""

    def __init__(self, shards: Sequence[Shard], address: str) -> None:
        self._shards = shards
        self._address = address.strip()
        if self._address and not ADDRESS_PATTERN.fullmatch(self._address):
            raise InputError(msg("“{address}” is not an address like tcp://host:8786.", address=address))
        self._client: Any = None
        self._shard_futures: dict[int, Any] = {}  # a `distributed.Future` for each shard sent, by index

    @contextmanager
    def activate_workers(self) -> Iterator[ShardMapper]:
        client = get_client(self._address, min(len(self._shards), MAX_LOCAL_PROCESS_COUNT))
        if client is not self._client:
            self._client = client
            self._shard_futures = {}
        self._scatter_missing_shards()
        yield self._map_shards

    def _check_cluster(self, start_time: float) -> None:
        """Raise if the run is cancelled, the connection is lost, or the wait for a worker has timed out."""
        check_cancellation()
        if self._client.status != "running":
            raise InputError(msg("The connection to the Dask scheduler was lost."))
        if time.monotonic() - start_time > TIMEOUT_SECONDS and not self._client.nthreads():
            raise InputError(msg("The Dask scheduler has no workers."))

    def _is_shard_missing(self, index: int) -> bool:
        future = self._shard_futures.get(index)
        return future is None or future.status != "finished"

    def _scatter_missing_shards(self) -> None:
        """Send each shard that no worker holds. Shards are assigned to the workers in rotation."""
        for index, shard in enumerate(self._shards):
            start_time = time.monotonic()
            while self._is_shard_missing(index):
                self._check_cluster(start_time)
                with suppress(OSError):  # the selected worker has just left
                    if workers := sorted(self._client.nthreads()):
                        (self._shard_futures[index],) = self._client.scatter(
                            [shard],
                            workers=[workers[index % len(workers)]],
                            hash=False,
                            direct=False,
                            timeout=TIMEOUT_SECONDS,
                        )
                        break
                time.sleep(POLL_SECONDS)

    def _map_shards(self, theta: Array, has_straggler: bool) -> list[WorkerReply]:
        for _ in range(MAX_ATTEMPT_COUNT):
            if replies := self._try_map_shards(theta, has_straggler):
                return replies
            self._scatter_missing_shards()
        raise InputError(msg("The Dask workers keep failing. Is the same mlgui installed on each of them?"))

    def _try_map_shards(self, theta: Array, has_straggler: bool) -> list[WorkerReply] | None:
        """Return the replies, or None if a shard was lost or a worker failed."""
        start_time = time.monotonic()
        arrival_times: dict[Any, float] = {}  # by the key of the future
        has_new_reply = threading.Event()

        def record_arrival(future: Any) -> None:
            arrival_times[future.key] = time.perf_counter()
            has_new_reply.set()

        indices = range(len(self._shards))
        try:
            futures = [
                self._client.submit(
                    compute_partial_sums,
                    self._shard_futures.get(index),
                    theta,
                    has_straggler and index == indices[-1],
                    pure=False,
                )
                for index in indices
            ]
            for future in futures:
                future.add_done_callback(record_arrival)
            while len(arrival_times) < len(futures):
                if not has_new_reply.wait(POLL_SECONDS) and any(map(self._is_shard_missing, indices)):
                    return None
                has_new_reply.clear()
                self._check_cluster(start_time)
            all_sums = self._client.gather(futures, direct=False)
        except _get_worker_failure_types():
            time.sleep(LOSS_NOTIFICATION_SECONDS)
            self._check_cluster(start_time)
            return None
        return [
            WorkerReply(sums, arrival_times[future.key])
            for sums, future in zip(all_sums, futures, strict=True)
        ]


def _get_worker_failure_types() -> tuple[type[BaseException], ...]:
    """Return the exceptions after which a step is repeated. Call it only when a client exists."""
    from distributed import KilledWorker
    from distributed.client import ClosedClientError

    return CancelledError, KilledWorker, ClosedClientError, OSError, ImportError, RuntimeError
