"""Whole processes: start-up to the first painted plot, and `mlgui run` on a file."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import (
    make_anomaly_data,
    make_report_row,
    make_ring_data,
    make_sine_data,
    measure_median_time_ms,
)

EXIT_ON_PAINT = "lambda *_: QTimer.singleShot(0, lambda: os._exit(0))"
BARE_WINDOW_SCRIPT = f"""
import os, pyqtgraph as pg
from PySide6.QtCore import QTimer
plot = pg.plot([1, 3, 2])
plot.plotItem.curves[0].curve.paint = {EXIT_ON_PAINT}
pg.exec()
"""
MLGUI_WINDOW_SCRIPT = f"""
import os
from mlgui import cli
import mlgui.cli.commands
cli.commands.import_qt()  # in the order of a real start
from PySide6.QtCore import QTimer
from mlgui.plots.canvas import Canvas
Canvas._paint_pointer = {EXIT_ON_PAINT}  # the last thing that a plot with data paints
cli.main([])
"""
EVERY_TAB_SCRIPT = """
from benchmarks.window import open_window
from mlgui.topics import TOPICS
from mlgui.widgets.event_loop import wait_until
window = open_window(TOPICS[0].id)
for topic in TOPICS:
    window.show_topic(topic.id)
    wait_until(lambda: window.frame.is_idle)
"""
PEAK_MEMORY_SCRIPT = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
ORANGE_IDLE_MB = 387
PEER_SCRIPT = """
import sys, numpy as np
from sklearn.{module} import {model} as Model
rows = np.loadtxt(sys.argv[1], delimiter=",")
X, y = rows[:, :-1], rows[:, -1]
X = (X - X.mean(0)) / X.std(0)
{prepare}
print(Model().fit(X, y).score(X, y))
"""
ADD_POLYNOMIAL_TERMS = (
    "from sklearn.preprocessing import *; X = scale(PolynomialFeatures(4).fit_transform(X))"
)
USE_TEN_STARTS = "from functools import partial; Model = partial(Model, n_init=10, init='random')"


def run_python(*arguments):
    with tempfile.TemporaryDirectory() as home:  # not the user's own saved work
        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "MLGUI_HOME": home}
        return subprocess.run(
            [sys.executable, *map(str, arguments)], env=environment, check=True, capture_output=True
        )


def measure_process_ms(*arguments, repeats=5):
    return measure_median_time_ms(lambda _: run_python(*arguments), repeats=repeats, budget=4)


def measure_peak_mb(*arguments):
    """Return the peak resident memory in MB of Python run with `arguments`.

    A small intermediate process starts it, since a child's peak starts from its parent's.
    """
    peak = int(run_python("-c", PEAK_MEMORY_SCRIPT, sys.executable, *arguments).stdout)
    return peak >> (20 if sys.platform == "darwin" else 10)


def run_benchmarks(seed):
    alternating_times = [
        [measure_process_ms("-c", code, repeats=2) for code in (MLGUI_WINDOW_SCRIPT, BARE_WINDOW_SCRIPT)]
        for _ in range(5)
    ]
    mlgui_ms, bare_ms = np.median(alternating_times, axis=0)
    yield make_report_row(
        "start: first painted plot", mlgui_ms, "a bare pyqtgraph window", bare_ms, round(1 / 1.5, 2)
    )
    yield make_report_row(
        "memory: MB at start",
        measure_peak_mb("-c", MLGUI_WINDOW_SCRIPT),
        "Orange (recorded)",
        ORANGE_IDLE_MB,
        2,
    )
    yield make_report_row("memory: MB with every tab opened", measure_peak_mb("-c", EVERY_TAB_SCRIPT))
    cases = [
        ("descent", make_sine_data, (200, 500_000), "seed=0", ("linear_model", "LinearRegression", "")),
        (
            "logistic",
            make_ring_data,
            (200, 50_000),
            "degree=4",
            ("linear_model", "LogisticRegression", ADD_POLYNOMIAL_TERMS),
        ),
        ("svm", make_ring_data, (200, 10_000), "sigma=1", ("svm", "SVC", "")),
        ("kmeans", make_anomaly_data, (200, 50_000), "k=8", ("cluster", "KMeans", USE_TEN_STARTS)),
        ("pca", make_anomaly_data, (200, 500_000), "k=1", ("decomposition", "PCA", "")),
        (
            "anomaly",
            make_anomaly_data,
            (200, 500_000),
            "model=multivariate",
            ("mixture", "GaussianMixture", ""),
        ),
    ]
    with tempfile.TemporaryDirectory() as directory:
        csv_path = Path(directory) / "data.csv"
        for topic, make_data, sizes, setting, (module, model, prepare) in cases:
            for m in sizes:
                np.savetxt(csv_path, np.column_stack(make_data(m, seed)), "%.8g", ",")
                extra_arguments = ("--set", "holdout=0") if topic in ("logistic", "svm") else ("--y", "y")
                mlgui_ms = measure_process_ms(
                    "-m", "mlgui", "run", topic, "--data", csv_path, "--set", setting, *extra_arguments
                )
                peer_ms = measure_process_ms(
                    "-c", PEER_SCRIPT.format(module=module, model=model, prepare=prepare), csv_path
                )
                yield make_report_row(
                    f"command: run {topic} with its doctor, m={m}",
                    mlgui_ms,
                    "a scikit-learn script",
                    peer_ms,
                    1,
                )
