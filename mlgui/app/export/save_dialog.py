"""The dialog that asks where to save a file."""

import os
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QGridLayout, QPlainTextEdit, QWidget

from mlgui.base.messages import msg, tr
from mlgui.widgets.labels import make_label, set_accessible_text
from mlgui.widgets.layouts import make_column, wrap_in_widget
from mlgui.widgets.theme import scale_pixels


def prompt_save_path(
    parent: QWidget, stem: str, suffix: str, column_names: Sequence[str] = ()
) -> Path | None:
    """Return a path that ends in `suffix`, or None if cancelled. An existing file needs confirmation.

    `column_names` are the columns of the user's tables that the file will hold; the dialog lists them.
    """
    dialog = QFileDialog(parent, tr("Save"), "", f"*{suffix}")
    if column_names:
        _add_column_list(dialog, column_names)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix[1:])
    dialog.selectFile(stem + suffix)
    path = None
    while path is None and dialog.exec():
        path = Path(dialog.selectedFiles()[0])
        if path.suffix.lower() != suffix:  # Qt takes the .1 of "alpha 0.1" for a suffix, and adds none
            path = Path(f"{path}{suffix}")
            if os.path.lexists(path):
                dialog.selectFile(str(path))
                path = None
    dialog.deleteLater()
    return path


def _add_column_list(dialog: QFileDialog, column_names: Sequence[str]) -> None:
    dialog.setOption(QFileDialog.Option.DontUseNativeDialog)  # a native dialog accepts no extra widgets
    title = msg("Columns of your data in this file ({count}):", count=len(column_names))
    names = QPlainTextEdit(", ".join(column_names))
    names.setReadOnly(True)
    names.setFixedHeight(scale_pixels(52))
    set_accessible_text(names, title)
    layout = dialog.layout()
    assert isinstance(layout, QGridLayout)
    layout.addWidget(
        wrap_in_widget(make_column(make_label(title), names, spacing=2)), layout.rowCount(), 0, 1, -1
    )
