"""The process's connections to Dask: to a cluster started on loopback, or to a scheduler that the user names.

Dask is optional, so it is imported only when a client is requested.
"""

import atexit
import logging
import threading
from contextlib import suppress
from typing import Any

from mlgui.base.messages import InputError, msg

TIMEOUT_SECONDS = 4  # for a scheduler to answer, or to have any worker
WORKER_START_TIMEOUT_SECONDS = 60

_lock = threading.Lock()
_clients: dict[str, Any] = {}  # `distributed.Client` by address; "" is the cluster on this machine


def get_client(address: str, local_process_count: int) -> Any:
    """Return a running `distributed.Client` for `address`, connecting if there is none.

    An empty `address` is the local cluster, which is grown to at least `local_process_count` workers.
    """
    try:
        import dask
        from distributed import Client, LocalCluster
    except ImportError:
        raise InputError(msg("Dask is not installed. Install the extra: pip install “.[cluster]”")) from None
    with _lock:
        if address not in _clients or _clients[address].status != "running":
            # By default Dask serves status pages, profiles every thread of the GUI, and logs to the console.
            dask.config.set(
                {"distributed.scheduler.http.routes": [], "distributed.worker.profile.enabled": False}
            )
            logging.getLogger("distributed").setLevel(logging.CRITICAL)
            target = address or LocalCluster(
                n_workers=0,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                # Its HTTP server starts even with no dashboard, and would otherwise take port 8787.
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
                memory_limit=0,
                silence_logs=logging.CRITICAL,
            )
            try:
                _clients[address] = Client(target, timeout=TIMEOUT_SECONDS, set_as_default=False)
            except (OSError, ValueError, RuntimeError) as error:
                message = msg(
                    "No Dask scheduler answers at {address}: {reason}", address=address, reason=str(error)
                )
                raise InputError(message) from error
            # Exit handlers run in reverse order, and this one must run before those of Dask.
            atexit.unregister(close_clients)
            atexit.register(close_clients)
        client = _clients[address]
        if not address and len(client.cluster.workers) < local_process_count:
            client.cluster.scale(local_process_count)
            client.wait_for_workers(local_process_count, timeout=WORKER_START_TIMEOUT_SECONDS)
        return client


def close_clients() -> None:
    """Close every connection, and shut down the local cluster."""
    while _clients:
        _, client = _clients.popitem()
        for resource in filter(None, (client, client.cluster)):
            with suppress(OSError):
                resource.close(timeout=TIMEOUT_SECONDS)
