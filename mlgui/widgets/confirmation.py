"""A confirmation dialog for destructive actions."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from mlgui.base.messages import Text


def ask_confirmation(
    parent: QWidget, question: Text, accept_text: Text, reject_text: Text, on_accept: Callable[[], object]
) -> None:
    """Open a modal box without blocking. Its default button is the one that changes nothing."""
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(str(question))
    box.addButton(str(accept_text), QMessageBox.ButtonRole.DestructiveRole).clicked.connect(on_accept)
    box.setDefaultButton(box.addButton(str(reject_text), QMessageBox.ButtonRole.RejectRole))
    box.open()
