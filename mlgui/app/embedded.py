"""Shows the window inside a user's own process, for `mlgui.debug`."""

from contextlib import ExitStack

from PySide6.QtCore import QEventLoop, Qt

from mlgui.app.process_tuning import configure_interpreter
from mlgui.app.startup import get_qt_application
from mlgui.app.window.main_window import MainWindow
from mlgui.contract.topic import Topic
from mlgui.runtime.experiment import Experiment

_interpreter_settings = ExitStack()  # in force while any of `_open_windows` exists
_open_windows: list[MainWindow] = []


def show_embedded_window(topic: Topic, experiment: Experiment, block: bool) -> None:
    """With `block`, return when the window closes. The last window to close restores the interpreter."""
    get_qt_application()
    if not _open_windows:
        _interpreter_settings.enter_context(configure_interpreter())
    try:
        window = MainWindow([topic], experiment, is_embedded=True)
    except BaseException:
        _restore_interpreter_if_unused()
        raise
    loop = QEventLoop()

    def release_window() -> None:
        _open_windows.remove(window)
        _restore_interpreter_if_unused()
        loop.quit()

    _open_windows.append(window)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    window.destroyed.connect(release_window)
    window.show_at_default_size()
    if block:
        loop.exec()


def _restore_interpreter_if_unused() -> None:
    if not _open_windows:
        _interpreter_settings.close()
