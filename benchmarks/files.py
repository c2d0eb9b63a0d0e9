"""Times loading, saving and exporting, and the first opening of each tab."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import make_report_row, make_sine_data, measure_median_time_ms
from benchmarks.experiments import create_array_experiment
from benchmarks.window import open_window
from mlgui.app.export import images
from mlgui.app.export.animation import save_animation
from mlgui.data.readers.dispatch import read_table
from mlgui.runtime.session_state import RunPosition, SessionState
from mlgui.storage import session_file
from mlgui.topics import TOPICS, find_scene
from mlgui.widgets.event_loop import wait_until


def measure_file_operations(m, seed, directory):
    """Yield the times to read a CSV file of `m` rows and 10 columns, save it as .mlgui, and reopen that."""
    csv_path = directory / "data.csv"
    session_path = directory / "work.mlgui"
    pd.DataFrame(np.column_stack(make_sine_data(m, seed, 9)).round(6)).add_prefix("x").to_csv(
        csv_path, index=False
    )
    read_ms = measure_median_time_ms(lambda _: read_table(csv_path), repeats=3)
    pandas_ms = measure_median_time_ms(lambda _: pd.read_csv(csv_path), repeats=3)
    yield make_report_row(
        f"files: load {m} rows of 10", read_ms, "pandas.read_csv", pandas_ms, 0.33 if m == 10**6 else None
    )
    state = SessionState(RunPosition(create_array_experiment("descent", None, *make_sine_data(m, seed, 9))))
    save_ms = measure_median_time_ms(lambda _: session_file.save_session(session_path, state), repeats=3)
    yield make_report_row(f"files: save them as .mlgui, m={m}", save_ms)
    load_ms = measure_median_time_ms(lambda _: session_file.load_session(session_path, find_scene), repeats=3)
    yield make_report_row(f"files: reopen that, m={m}", load_ms)


def run_benchmarks(seed):
    window = open_window(TOPICS[0].id)
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        for m in (10**5, 10**6):
            yield from measure_file_operations(m, seed, directory)
        for file_name in ("tab.png", "tab.svg"):
            export_ms = measure_median_time_ms(
                lambda _, file_name=file_name: images.save_image(window.page, directory / file_name)
            )
            yield make_report_row(f"files: export {file_name}", export_ms)
        export_ms = measure_median_time_ms(
            lambda _: save_animation(window.page, window.frame, directory / "run.gif"), 2
        )
        yield make_report_row("files: export run.gif", export_ms)
    for topic in TOPICS[1:]:
        start_time = time.perf_counter()
        window.show_topic(topic.id)
        while window.frame.session.snapshot is None:
            images.process_layout_events()
            time.sleep(0.001)
        window.repaint()
        yield make_report_row(f"first opening: {topic.id}", 1000 * (time.perf_counter() - start_time))
        window.frame.session.follow_run()
        wait_until(lambda: window.frame.is_idle)
    window.close()
