"""Every tab's first scene, through the window and `mlgui run`: at 0.1, 1 and 10 times its base size."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.common import (
    make_anomaly_data,
    make_cluster_data,
    make_rating_data,
    make_report_row,
    make_ring_data,
    make_sine_data,
)
from benchmarks.experiments import create_array_experiment
from benchmarks.processes import measure_peak_mb, measure_process_ms
from benchmarks.window import (
    measure_scrubbing_interval_ms,
    measure_slider_ms,
    measure_training_ms,
    open_window,
)
from mlgui.contract.data_selection import DataSelection
from mlgui.contract.scene import SceneKind
from mlgui.contract.settings import NumberSetting
from mlgui.data.builtin.registry import SOURCES
from mlgui.data.images import make_image_table
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.session_state import RunPosition, SessionState
from mlgui.storage import session_file
from mlgui.topics import TOPICS, find_topic
from mlgui.widgets.event_loop import wait_until

TIMEOUT_SECONDS = 20  # for one extreme of a slider


def create_synthetic_factory(make_data, base_size=2000):
    """Return a function that makes an experiment on `scale * base_size` rows from `make_data`."""
    return lambda topic, scale, seed: create_array_experiment(
        topic, None, *make_data(round(scale * base_size), seed), seed=seed
    )


def create_table_factory(transform):
    """Return a function that makes an experiment on the default data after `transform(table, scale, rng)`."""

    def make_experiment(topic, scale, seed):
        base_experiment = Experiment.from_scene(find_topic(topic).scenes[0], seed=seed)
        table = transform(
            SOURCES[base_experiment.data.source].load_table(base_experiment.values),
            scale,
            np.random.default_rng(seed),
        )
        return replace(base_experiment, data=DataSelection(file="benchmark", table=table))

    return make_experiment


def resample_rows(table, scale, rng):
    return replace(
        table.select_rows(rng.integers(0, len(table), round(scale * len(table)))),
        target_column=table.target_column,
    )


def resize_image(table, scale, _):
    image = Image.fromarray(table.pixels)
    return make_image_table(np.asarray(image.resize([round(side * scale**0.5) for side in image.size])))


def make_scaled_iteration_experiment(topic, scale, seed):
    return Experiment.from_scene(
        find_topic(topic).scenes[0], iterations=round(400 * scale), tolerance=0, seed=seed
    )


# By topic: the experiment factory, a setting's key, and two values to alternate between.
CASES = {
    "descent": (create_synthetic_factory(make_sine_data), "alpha", (0.1, 0.2)),
    "polynomial": (create_synthetic_factory(make_sine_data), "lambda", (0.1, 0.2)),
    "logistic": (create_synthetic_factory(make_ring_data), "lambda", (1, 2)),
    "network": (create_synthetic_factory(make_ring_data), "alpha", (1, 0.8)),
    "digits": (create_table_factory(resample_rows), "lambda", (2, 3)),
    "svm": (create_synthetic_factory(make_ring_data), "C", (2, 3)),
    "diagnostics": (create_synthetic_factory(make_sine_data), "degree", (4, 5)),
    "metrics": (create_synthetic_factory(make_anomaly_data), "threshold", (0.3, 0.4)),
    "spam": (create_table_factory(resample_rows), "vocabulary", (1000, 2000)),
    "kmeans": (create_synthetic_factory(make_cluster_data), "k", (4, 5)),
    "pca": (create_synthetic_factory(make_cluster_data), "angle", (20, 30)),
    "anomaly": (create_synthetic_factory(make_anomaly_data), "log_epsilon", (-6, -7)),
    "recommender": (create_synthetic_factory(make_rating_data, 20_000), "lambda", (3, 4)),
    "stochastic": (create_synthetic_factory(make_sine_data, 20_000), "alpha", (0.02, 0.03)),
    "mapreduce": (create_synthetic_factory(make_sine_data, 20_000), "alpha", (0.1, 0.2)),
    "ocr": (create_table_factory(resize_image), "threshold", (0.4, 0.6)),
    "debug": (make_scaled_iteration_experiment, "alpha", (0.01, 0.02)),
}


def measure_slowest_extreme(experiment):
    """Return the longest time in ms to paint after a visible slider moves to an extreme, and its label."""
    window = open_window(experiment)
    times_ms = {}
    session = window.frame.session
    controls = window.frame.settings_panel.controls
    for name in [
        name for name, c in controls.items() if isinstance(c.setting, NumberSetting) and c.isVisible()
    ]:
        slider = controls[name].slider
        for position in (slider.minimum(), slider.maximum()):
            session.apply_experiment(experiment)
            wait_until(lambda: window.frame.is_idle)
            start_time = time.perf_counter()
            slider.setValue(position)
            wait_until(
                lambda start_time=start_time: (
                    session.scheduler.is_snapshot_current
                    or time.perf_counter() - start_time > TIMEOUT_SECONDS
                )
            )
            window.repaint()
            times_ms[f"{name}={session.experiment.values[name] or 0:g}"] = 1000 * (
                time.perf_counter() - start_time
            )
    window.close()
    return max(zip(times_ms.values(), times_ms, strict=True))


def measure_topic(topic, seed, session_path):
    """Yield (measure, time in ms, extra fields of the row) for `topic`."""
    make_experiment, name, values = CASES[topic]
    small_experiment, base_experiment, large_experiment = (
        make_experiment(topic, scale, seed) for scale in (0.1, 1, 10)
    )
    for size, experiment in (
        ("÷10", small_experiment),
        ("usual", base_experiment),
        ("×10", large_experiment),
    ):
        yield f"slider, {size}", measure_slider_ms(experiment, name, values), {}
    elapsed_ms, label = measure_slowest_extreme(base_experiment)
    yield "slowest end", elapsed_ms, {"note": label}
    if base_experiment.scene.info.kind is SceneKind.STEPS:
        yield "scrubbing gap", measure_scrubbing_interval_ms(large_experiment), {}
    busy_ms, idle_ms, cancel_ms = measure_training_ms(large_experiment, {})
    yield "training gap", busy_ms, {"peer": "no worker", "peer_ms": round(idle_ms, 2), "goal": 0.5}
    yield "cancel", cancel_ms, {"peer": "the 50 ms allowed", "peer_ms": 50, "goal": 1}
    for size, experiment in (("usual", base_experiment), ("×10", large_experiment)):
        session_file.save_session(session_path, SessionState(RunPosition(experiment)))
        command = "-m", "mlgui", "run", session_path
        yield (
            f"run, {size}",
            measure_process_ms(*command, repeats=3),
            {"note": f"{measure_peak_mb(*command)} MB"},
        )


def run_benchmarks(seed):
    with tempfile.TemporaryDirectory() as directory:
        for topic in TOPICS:
            for measure, elapsed_ms, extra_fields in measure_topic(
                topic.id, seed, Path(directory) / "work.mlgui"
            ):
                yield make_report_row(f"tab: {topic.id}: {measure}", elapsed_ms) | extra_fields
