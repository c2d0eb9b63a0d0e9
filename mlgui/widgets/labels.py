"""Labels, tooltips and accessible names. Their text is elided literally, never interpreted as markup."""

import html
import re

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from mlgui.base.messages import Text
from mlgui.widgets import theme


def set_accessible_text(widget: QWidget, name: Text, tooltip: Text | None = None) -> None:
    """Set the accessible name of `widget` to `name`, and its tooltip to `tooltip` or else `name`."""
    widget.setAccessibleName(str(name))
    widget.setToolTip(f"<qt>{html.escape(str(tooltip or name))}</qt>")


def format_native_shortcuts(text: Text) -> str:
    """Rewrite each "Ctrl+…" in `text` in the platform's notation. On macOS, Qt's Ctrl is the Command key."""
    key_format = QKeySequence.SequenceFormat.NativeText
    return re.sub(r"Ctrl[^,)]+", lambda match: QKeySequence(match[0]).toString(key_format), str(text))


def escape_mnemonics(text: Text) -> str:
    """Double each "&", which Qt would otherwise interpret as a mnemonic marker."""
    return str(text).replace("&", "&&")


def make_label(text: Text = "", style: str = "", wrap: bool = False) -> QLabel:
    """Return a plain-text label. `style` is the object name that the style sheet selects on."""
    widget = QLabel(str(text))
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setObjectName(style)
    widget.setWordWrap(wrap)
    return widget


class ElidedLabel(QWidget):
    """A single-line label that elides text wider than itself. `set_text` triggers no layout pass."""

    def __init__(
        self, text: Text = "", role: str = "muted", bold: bool = False, align_right: bool = False
    ) -> None:
        super().__init__()
        self.text = ""
        self._role = role
        self._alignment = Qt.AlignmentFlag.AlignRight if align_right else Qt.AlignmentFlag.AlignLeft
        self._bold = bold
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.set_text(text)

    def set_text(self, text: Text) -> None:
        if str(text) != self.text:
            self.text = str(text)
            set_accessible_text(self, self.text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(int(theme.measure_text_width(self.text, bold=self._bold)) + 4, theme.scale_pixels(20))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, theme.scale_pixels(20))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(theme.get_font(bold=self._bold))
            painter.setPen(theme.get_colour(self._role))
            elided = painter.fontMetrics().elidedText(self.text, Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), self._alignment | Qt.AlignmentFlag.AlignVCenter, elided)


class WrappingLabel(ElidedLabel):
    """Wraps text wider than itself onto two lines of a smaller font, and elides only if that overflows."""

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), theme.scale_pixels(30))

    def paintEvent(self, event: QPaintEvent) -> None:
        flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
        metrics = QFontMetrics(theme.get_font(12))
        wrapped_rect = metrics.boundingRect(self.rect(), flags, self.text)
        fits_wrapped = wrapped_rect.width() <= self.width() and wrapped_rect.height() < 2.5 * metrics.height()
        if theme.measure_text_width(self.text) < self.width() or not fits_wrapped:
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            painter.setFont(theme.get_font(12))
            painter.setPen(theme.get_colour(self._role))
            painter.drawText(self.rect(), flags, self.text)
