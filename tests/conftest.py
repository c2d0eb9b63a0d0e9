import gc
import os
import threading
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the suite runs a process per core

import hypothesis
import pytest

hypothesis.settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
hypothesis.settings.load_profile("quick")

GUI_DIRECTORIES = ("app", "widgets")


def is_gui_module(path):
    return not {path.name, path.parent.name}.isdisjoint(GUI_DIRECTORIES) or path.stem.endswith("_view")


def pytest_ignore_collect(collection_path, config):
    """Skip the modules that import Qt if their tests are deselected, so that it need not be installed."""
    if config.option.markexpr == "not gui and not slow" and is_gui_module(collection_path):
        return True
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if is_gui_module(item.path) or {"qtbot", "qapp", "open_window"} & set(item.fixturenames):
            item.add_marker("gui")


@pytest.fixture
def course():
    """The directory of the course's own data, which may not be redistributed."""
    directory = os.environ.get("MLGUI_REFERENCE_DATA")
    if not directory:
        pytest.skip("MLGUI_REFERENCE_DATA does not name a directory with the course's data")
    return Path(directory) / "course"


@pytest.fixture(scope="session")
def themed_app(qapp):
    # The GUI is imported inside the fixtures, so that the other tests run without it.
    from mlgui.app.startup import initialise_application
    from mlgui.widgets import theme

    initialise_application()
    theme.apply_theme("light")


def list_mlgui_threads():
    """Return the names of the live job threads ("mlgui") and pool threads ("mlgui-worker_0" and so on)."""
    return [thread.name for thread in threading.enumerate() if thread.name.startswith("mlgui")]


@pytest.fixture
def open_window(themed_app, qtbot):
    """Return a function that opens a window and returns its driver. No thread may outlive the windows."""
    from mlgui.app.window import appearance
    from mlgui.app.window.main_window import MainWindow
    from mlgui.topics import TOPICS
    from tests.support.window_driver import WindowDriver

    windows = []

    def create_driver(experiment, topics=TOPICS, playing=False, state_directory=None):
        window = MainWindow(topics, experiment, state_directory)
        windows.append(window)
        window.resize(1280, 720)
        if not playing:
            window.frame.session.follow_run()
        window.show()
        window.activateWindow()
        return WindowDriver(qtbot, window)

    def check_threads():
        assert list_mlgui_threads() == []

    yield create_driver
    for window in windows:
        window.close()
        window.deleteLater()
    qtbot.waitUntil(check_threads)
    appearance.apply_appearance("light", 1.0, "en")


@pytest.fixture(autouse=True)
def collect_garbage_on_main_thread():
    yield
    gc.collect(1)
