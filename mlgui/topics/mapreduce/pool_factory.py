"""Creates the worker pool for a `backend` setting."""

from mlgui.base.arrays import Array
from mlgui.topics.mapreduce.dask_pool import DaskWorkerPool
from mlgui.topics.mapreduce.thread_pool import ThreadWorkerPool
from mlgui.topics.mapreduce.worker_pool import WorkerPool, compute_shard_bounds


def create_worker_pool(X: Array, y: Array, worker_count: int, backend: str, address: str = "") -> WorkerPool:
    """Split `X` (m, n + 1) and `y` (m,) into `worker_count` shards. No worker is started yet.

    `backend` is "threads" or "dask". `address` is that of a Dask scheduler, or empty for a local cluster.
    """
    shards = [(X[start:end], y[start:end]) for start, end in compute_shard_bounds(len(y), worker_count)]
    return ThreadWorkerPool(shards) if backend == "threads" else DaskWorkerPool(shards, address)
