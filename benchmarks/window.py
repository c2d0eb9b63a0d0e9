"""Through the window: the latency from a change to its final paint, and frame intervals while training."""

import time
from dataclasses import replace
from itertools import cycle

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer

from benchmarks.common import (
    SIZES,
    make_cluster_data,
    make_report_row,
    make_ring_data,
    make_sine_data,
    measure_median_time_ms,
)
from benchmarks.experiments import create_array_experiment
from mlgui.app.startup import initialise_application
from mlgui.app.window.main_window import MainWindow
from mlgui.base.gui_priority import pause_workers
from mlgui.data.builtin.registry import SOURCES
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.run import Run
from mlgui.topics import TOPICS, find_topic
from mlgui.widgets import theme, worker_notifier
from mlgui.widgets.event_loop import wait_until

# By Orange's case: the goal (or one per size), topic, data generator, setting, and two values to alternate.
SLIDER_CASES = {
    "svm kernel width": (10, "svm", make_ring_data, "sigma", (0.5**0.5, 0.5)),
    "boundary degree": (10, "logistic", make_ring_data, "degree", (3, 4)),
    "regression degree": ((2, 3, 8), "polynomial", make_sine_data, "degree", (5, 6)),
    "cost surface rebuilt": (4, "descent", make_sine_data, "scaling", ("standard", "mean")),
}


def open_window(experiment):
    initialise_application()
    theme.apply_theme("light")
    window = MainWindow(TOPICS, experiment)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.resize(1280, 720)
    window.frame.session.timeline.follow()
    window.show()
    wait_until(lambda: window.frame.is_idle)
    return window


class PaintObserver(QObject):
    """Records the snapshot that the main plot last painted."""

    def __init__(self, frame):
        super().__init__()
        self.session = frame.session
        self.painted_snapshot = frame.session.snapshot
        frame.view.main_plot.viewport.viewport().installEventFilter(self)

    def eventFilter(self, _, event):
        if event.type() == QEvent.Type.Paint:
            self.painted_snapshot = self.session.snapshot
        return False

    def wait_until_painted(self):
        while not (
            self.session.scheduler.is_snapshot_current and self.painted_snapshot is self.session.snapshot
        ):
            assert not self.session.failure
            initialise_application().processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def measure_slider_ms(experiment, name, values):
    window = open_window(experiment)
    observer = PaintObserver(window.frame)

    def change_setting(k):
        window.frame.settings_panel.controls[name].emit_value(values[k % 2])
        observer.wait_until_painted()
        assert window.frame.session.snapshot.settings.to_dict()[name] == values[k % 2]

    elapsed_ms = measure_median_time_ms(change_setting, repeats=16, budget=2)
    window.close()
    return elapsed_ms


def measure_half_step_ms(data):
    """Return the median time in ms from a k-means half step to the first frame of its transition."""
    window = open_window(create_array_experiment("kmeans", "fit", *data, k=5, restarts=1))
    frame = window.frame
    observer = PaintObserver(window.frame)

    def seek_step(k):
        frame.session.seek(1 + k % 4)
        observer.wait_until_painted()

    elapsed_ms = measure_median_time_ms(seek_step, between=lambda: wait_until(lambda: frame.is_idle))
    window.close()
    return elapsed_ms


def measure_frame_interval_ms(window, seconds=1.5):
    """Return the 99th percentile of the frame interval, while every plot is redrawn at 60 Hz."""
    frame_times = []
    timer = QTimer(interval=16, timerType=Qt.TimerType.PreciseTimer)

    def draw_frame():
        frame_times.append(time.perf_counter())
        with pause_workers():  # as the session does
            window.frame.session.snapshot_changed.emit()

    timer.timeout.connect(draw_frame)
    timer.start()
    wait_until(lambda: len(frame_times) > 1 and frame_times[-1] - frame_times[0] > seconds)
    timer.stop()
    return 1000 * np.percentile(np.diff(frame_times), 99)


def measure_scrubbing_interval_ms(experiment, seconds=1.5):
    """Return the 99th percentile of the interval between snapshots, while the timeline moves at 60 Hz."""
    window = open_window(experiment)
    session = window.frame.session
    scrubber = window.frame.timeline_bar.scrubber
    frame_times = []
    timer = QTimer(interval=16, timerType=Qt.TimerType.PreciseTimer)
    steps = cycle(np.unique(np.linspace(0, session.timeline.last, 30, dtype=int)).tolist())
    timer.timeout.connect(lambda: scrubber.setValue(next(steps)))
    session.snapshot_changed.connect(lambda: frame_times.append(time.perf_counter()))
    timer.start()
    wait_until(lambda: len(frame_times) > 1 and frame_times[-1] - frame_times[0] > seconds)
    timer.stop()
    window.close()
    return 1000 * np.percentile(np.diff(frame_times), 99)


def measure_training_ms(experiment, training_changes):
    """Return the frame interval with and without a worker, and the longest of five cancellation times.

    The worker repeats `experiment` with `training_changes`, and is cancelled at random moments.
    """
    window = open_window(experiment)
    worker = worker_notifier.create_worker()
    rng = np.random.default_rng(0)

    def train_until_cancelled():
        while True:
            Run(experiment.with_settings(training_changes)).advance()

    idle_ms = measure_frame_interval_ms(window)
    cancel_times_ms = []
    worker.submit(train_until_cancelled)
    busy_ms = measure_frame_interval_ms(window)
    for _ in range(5):
        start_time = time.perf_counter()
        worker.cancel()
        worker.join(10)
        cancel_times_ms.append(1000 * (time.perf_counter() - start_time))
        worker.submit(train_until_cancelled)
        time.sleep(rng.uniform(0.05, 0.3))
    worker.cancel()
    worker.join(10)
    window.close()
    return busy_ms, idle_ms, max(cancel_times_ms)


def benchmark_responsiveness(topic, settings, **training_changes):
    experiment = Experiment.from_scene(find_topic(topic).scenes[0], **settings)
    table = SOURCES[experiment.data.source].load_table(experiment.values)
    busy_ms, idle_ms, cancel_ms = measure_training_ms(
        replace(experiment, data=replace(experiment.data, table=table)), training_changes
    )
    name = f"scale: {topic}, m={settings['size']}"
    yield make_report_row(f"{name}, frame gap while training", busy_ms, "no worker", idle_ms, 0.5)
    yield make_report_row(f"{name}, time to cancel", cancel_ms, "the 50 ms allowed", 50, 1)


def run_benchmarks(seed, orange_times, orange_name):
    for case, (goal, topic, make_data, name, values) in SLIDER_CASES.items():
        for m, size_goal in zip(SIZES, np.broadcast_to(goal, 3).tolist(), strict=True):
            mlgui_ms = measure_slider_ms(
                create_array_experiment(topic, "fit", *make_data(m, seed), holdout=0), name, values
            )
            yield make_report_row(
                f"window: {case}, m={m}", mlgui_ms, orange_name, orange_times[case][str(m)], size_goal
            )
    for m, goal in zip(SIZES, (2, 4, 8), strict=True):
        yield make_report_row(
            f"window: k-means step, m={m}",
            measure_half_step_ms(make_cluster_data(m, seed)),
            orange_name,
            orange_times["k-means step"][str(m)],
            goal,
        )
