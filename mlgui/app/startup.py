"""Starts Qt and runs the main window."""

import gc
import signal
import sys
from contextlib import ExitStack
from functools import cache

from PySide6.QtWidgets import QApplication

from mlgui.app.process_tuning import configure_interpreter, limit_malloc_arenas
from mlgui.app.state.state_directory import StateDirectory, get_data_directory
from mlgui.app.window import appearance
from mlgui.app.window.main_window import MainWindow, OpenTarget
from mlgui.runtime.session_state import SessionState
from mlgui.storage.column_choice import has_column_choice
from mlgui.topics import TOPICS

_interpreter_settings = ExitStack()  # in force until the process exits


@cache
def get_qt_application() -> QApplication:
    """Return the process's `QApplication`, which is created if there is none."""
    if isinstance(existing := QApplication.instance(), QApplication):
        return existing
    application = QApplication(["mlgui"])
    application.setStyle("Fusion")
    return application


@cache
def initialise_application() -> QApplication:
    """Return the `QApplication`, with the process tuned permanently. Only for a process that mlgui owns."""
    limit_malloc_arenas()
    application = get_qt_application()
    _interpreter_settings.enter_context(configure_interpreter())
    return application


def run_application(
    target: OpenTarget | None, theme_name: str | None, language_code: str | None, present: bool
) -> int:
    """Run the event loop and return its exit code. Without a `target`, open the topic that was shown last."""
    application = initialise_application()
    state_directory = StateDirectory(get_data_directory())
    preferences = state_directory.preferences
    if theme_name:
        preferences.set("theme", theme_name)
    appearance.apply_appearance(
        appearance.get_preferred_theme(preferences),
        appearance.get_text_size(preferences),
        language_code or appearance.get_preferred_language(preferences),
    )
    signal.signal(signal.SIGINT, lambda *_: application.closeAllWindows())
    if target is None:
        target = next((topic.id for topic in TOPICS if topic.id == preferences.get("topic")), TOPICS[0].id)
    window = MainWindow(TOPICS, target, state_directory)
    sys.excepthook = lambda _, error, __: window.frame.report_failure(error)  # type: ignore[arg-type]
    window.show_at_default_size()
    if present:
        window.toggle_presenting()
    if isinstance(target, SessionState):
        experiment = target.experiment
        if experiment.data.origin and has_column_choice(experiment.data, experiment.scene):
            window.frame.data_panel.show_import_dialog()
    gc.freeze()  # objects made at start-up are permanent, so full collections need not scan them
    return application.exec()
