"""The debug tab in the window: `mlgui.debug` with show=True, and watched log files."""

import subprocess
import sys

from tests.support.builders import create_experiment


def test_debug_restores_gc_switch_interval_and_blas_limits():
    program = """
import gc, sys, mlgui, numpy, threadpoolctl
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
app = QApplication([])
def get_process_state():
    return gc.isenabled(), sys.getswitchinterval(), threadpoolctl.threadpool_info()[0], app.styleSheet()
initial_state = get_process_state()
open_window_states = []
def close_windows():
    for window in app.topLevelWidgets():
        if hasattr(window, "frame") and window.frame.session.snapshot:
            open_window_states.append(get_process_state())
            window.close()
timer = QTimer(interval=50, timeout=close_windows)
timer.start()
for _ in range(2):
    mlgui.debug(lambda t: (t ** 2).sum(), None, [1, 2, 3])
    assert get_process_state() == initial_state != open_window_states[-1]
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)


def test_watched_log_loads_appended_complete_lines(open_window, qtbot, tmp_path):
    (path := tmp_path / "log.csv").write_text("loss\n5\n4\n3\n")
    driver = open_window(create_experiment("debug")).wait_until_idle()
    driver.window.open(create_experiment("debug", scene="log"))
    driver.window.open(path)
    qtbot.waitUntil(lambda: driver.session.experiment.data.file == "log.csv", timeout=30_000)
    with path.open("a") as file:
        file.write("2.5\n2.25\n2")
    qtbot.waitUntil(lambda: len(driver.session.experiment.data.table) == 5, timeout=30_000)
    assert driver.snapshot.problem.training.costs[-1] == 2.25


def test_restored_log_is_watched_after_its_file_is_reopened(open_window, qtbot, tmp_path):
    (path := tmp_path / "log.csv").write_text("loss\n5\n4\n3\n")
    driver = open_window(create_experiment("debug", path, "log")).wait_until_idle()
    driver.window.open(path)
    qtbot.waitUntil(lambda: driver.session.experiment.data.origin is not None, timeout=30_000)
    path.write_text("loss\n5\n4\n3\n2\n")
    qtbot.waitUntil(lambda: len(driver.session.experiment.data.table) == 4, timeout=30_000)
