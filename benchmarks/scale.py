"""Millions of rows: speed-up with two workers, window latency, SGD's speed, and a stream's memory."""

import gc
import tracemalloc

import numpy as np
from sklearn.linear_model import SGDRegressor

from benchmarks.common import make_report_row, make_sine_data, measure_median_time_ms
from benchmarks.window import benchmark_responsiveness
from mlgui.engine.optimisation.sgd import run_sgd
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.run import Run
from mlgui.topics import find_scene
from mlgui.topics.mapreduce.pool_factory import create_worker_pool


def measure_two_worker_speedup(m, n, backend, seed):
    rng = np.random.default_rng(seed)
    X = rng.random((m, n + 1))
    y = rng.random(m)
    theta = np.ones(n + 1)

    def measure_step_ms(worker_count):
        pool = create_worker_pool(X, y, worker_count, backend)
        with pool.activate_workers() as map_shards:
            return measure_median_time_ms(lambda _: map_shards(theta, False), repeats=40)

    label = f"scale: a step on two workers ({backend}), m={m} n={n}"
    return make_report_row(label, measure_step_ms(2), "one worker", measure_step_ms(1), 1.6)


def measure_sgd_epoch(m, seed):
    X, y = make_sine_data(m, seed)
    design_matrix = np.column_stack([np.ones(m), X])
    alphas = np.full(m, 0.01)
    reference = SGDRegressor(penalty=None, learning_rate="constant", max_iter=1, tol=None, shuffle=False)
    mlgui_ms = measure_median_time_ms(
        lambda _: run_sgd(design_matrix, y, np.zeros(2), alphas, logistic=False)
    )
    reference_ms = measure_median_time_ms(lambda _: reference.fit(X, y))
    return make_report_row(f"scale: one-example descent, m={m}", mlgui_ms, "scikit-learn", reference_ms, 0)


def measure_stream_memory(seed):
    tracemalloc.start()
    run = Run(Experiment.from_scene(find_scene("stochastic", "online"), seed=seed))
    megabytes = []
    for step_count in (5000, 25_000):
        run.advance(step_count)
        gc.collect()
        megabytes.append(tracemalloc.get_traced_memory()[0] / 1e6)
    tracemalloc.stop()
    label = "scale: MB held by a stream after 250,000 examples"
    return make_report_row(label, megabytes[1], "after 50,000", megabytes[0], 0.95)


def run_benchmarks(seed):
    for backend, m, n in (
        ("threads", 5_000_000, 1),
        ("threads", 5_000_000, 10),
        ("threads", 2_000_000, 20),
        ("dask", 5_000_000, 10),
    ):
        yield measure_two_worker_speedup(m, n, backend, seed)
    yield measure_sgd_epoch(40_000, seed)
    yield measure_stream_memory(seed)
    large_settings = {"size": 5_000_000, "seed": seed, "iterations": 0}
    yield from benchmark_responsiveness("stochastic", large_settings, iterations=1)
    yield from benchmark_responsiveness("mapreduce", large_settings, iterations=1000, tolerance=0)
