"""User actions on tables, points and Recent work."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent

from mlgui.app.panels.import_dialog import ImportDialog
from mlgui.data.point_editing import PointSet
from mlgui.storage.session_file import load_session
from mlgui.topics import find_scene
from mlgui.widgets.event_loop import wait_until


def make_table_text(marker=0):
    """Return three columns, of which the first is text. Its first cell holds `marker`."""
    return "name,hours,passed\n" + "".join(
        f"pupil {marker} {k},{k * 1.5},{int(k % 5 > 1)}\n" for k in range(12)
    )


def wait_until_settled(window):
    window.frame.session.follow_run()
    wait_until(lambda: window.frame.is_idle)


def wait_for_dialog(driver):
    driver.qtbot.waitUntil(
        lambda: any(d.isVisible() for d in driver.window.findChildren(ImportDialog)), timeout=30_000
    )
    dialog = next(dialog for dialog in driver.window.findChildren(ImportDialog) if dialog.isVisible())
    driver.qtbot.waitUntil(lambda: dialog.is_ready, timeout=30_000)
    return dialog


def submit_import_dialog(window):
    """Wait for a file to be read, and accept the suggestion of its columns step."""
    wait_until(lambda: not window.frame.data_panel.loader.worker.busy)
    dialog = next(dialog for dialog in window.findChildren(ImportDialog) if dialog.isVisible())
    wait_until(lambda: dialog.is_ready)
    dialog.use_button.click()


def accept_columns(window):
    submit_import_dialog(window)
    wait_until_settled(window)


def drop_text(window, text):
    content = QMimeData()
    content.setText(text)
    button = Qt.MouseButton.LeftButton
    window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, button, Qt.KeyboardModifier.NoModifier)
    )


def paste_text(window, text):
    drop_text(window, text)
    accept_columns(window)


def add_point(window, x, y=0.0):
    session = window.frame.session
    session.edit_points(PointSet.from_dataset(session.get_dataset()).add_points(np.array([[x, y]]), label=0))


def pin_run(window):
    wait_until_settled(window)
    window.frame.session.pin_run()


def load_recent_states(window):
    """Return the states in Recent work, newest first."""
    locations = [entry.location for entry in window.workspace.autosaver.list_recent_work()]
    return [load_session(item, find_scene) if isinstance(item, Path) else item for item in locations]
