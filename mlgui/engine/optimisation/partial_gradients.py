"""The map step of MapReduce for linear regression. Dask workers import this module."""

import time
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array, iterate_cache_sized_chunks
from mlgui.engine.optimisation.gradient_sum import sum_gradients

STRAGGLER_DELAY_FACTOR = 3  # a simulated straggler sleeps for this multiple of its computing time
MIN_STRAGGLER_DELAY_SECONDS = 0.002


class PartialSums(NamedTuple):
    """One worker's result."""

    gradient: Array  # Σ (h(x) − y) x
    squared_error: float  # Σ (h(x) − y)²
    compute_seconds: float
    delay_seconds: float  # 0 unless the worker is a simulated straggler


def sum_shard(X: Array, y: Array, theta: Array) -> tuple[Array, float]:
    """Return Σ (h(x) − y) x and Σ (h(x) − y)² over one worker's examples, a cache-sized chunk at a time."""
    gradient = np.zeros(len(theta))
    squared_error = 0.0
    for rows in iterate_cache_sized_chunks(len(y), len(theta)):
        X_chunk = np.require(X[rows], requirements="ALIGNED")  # Dask's arrays are unaligned, and so slow
        chunk_gradient, error = sum_gradients(X_chunk, y[rows], theta)
        gradient += chunk_gradient
        squared_error += float(error.dot(error))
    return gradient, squared_error


def compute_partial_sums(shard: tuple[Array, Array], theta: Array, is_straggler: bool = False) -> PartialSums:
    """Run and time `sum_shard` on the X and y in `shard`. `dot` releases the GIL, so threads overlap."""
    start_time = time.perf_counter()
    with np.errstate(all="ignore"):  # a diverging run overflows, and the caller detects it from J
        gradient, squared_error = sum_shard(*shard, theta)
    end_time = time.perf_counter()
    compute_seconds = end_time - start_time
    delay_seconds = 0.0
    if is_straggler:
        time.sleep(max(STRAGGLER_DELAY_FACTOR * compute_seconds, MIN_STRAGGLER_DELAY_SECONDS))
        delay_seconds = time.perf_counter() - end_time
    return PartialSums(gradient, squared_error, compute_seconds, delay_seconds)
