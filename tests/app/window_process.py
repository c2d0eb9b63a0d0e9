"""Starts mlgui as a user does, prints the restored α, changes α and the theme, and closes the window.

Usage: python -m tests.app.window_process [kill-on-fsync | full-disk]
"""

import os
import resource
import signal
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from mlgui.app.startup import initialise_application
from mlgui.app.window.main_window import MainWindow
from mlgui.cli import main

FULL_DISK_BYTES = 10  # a write beyond this file size fails


def edit_and_close() -> None:
    window = next(widget for widget in QApplication.topLevelWidgets() if isinstance(widget, MainWindow))
    print(window.frame.session.experiment.values["alpha"], flush=True)
    window.frame.session.change_settings({"alpha": 0.5})
    window.set_preference("theme", "dark")
    if not window.close():
        print("asked", flush=True)
        box = window.findChild(QMessageBox)
        next(button for button in box.buttons() if button is not box.defaultButton()).click()


if __name__ == "__main__":
    initialise_application()
    QTimer.singleShot(0, edit_and_close)
    if "kill-on-fsync" in sys.argv:
        os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)
    if "full-disk" in sys.argv:
        resource.setrlimit(resource.RLIMIT_FSIZE, (FULL_DISK_BYTES, FULL_DISK_BYTES))
    sys.exit(main([]))
