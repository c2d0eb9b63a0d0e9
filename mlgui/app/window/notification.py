"""A message that floats over the top of the window, and hides itself."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from mlgui.base.messages import Text
from mlgui.widgets import theme

BASE_DURATION_MS = 2000
DURATION_PER_CHARACTER_MS = 70
FONT_SIZE = 14  # of "QLabel#notice" in the style sheet
HORIZONTAL_PADDING = 44
HORIZONTAL_MARGIN = 40
TOP_OFFSET = 62  # below the menu bar and the heading


class Notification(QLabel):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("notice")
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.hide()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)

    def show_message(self, message: Text) -> None:
        self.setText(str(message))
        self.update_position()
        self.show()
        self._timer.start(BASE_DURATION_MS + DURATION_PER_CHARACTER_MS * len(self.text()))

    def update_position(self) -> None:
        window_width = self.window().width()
        text_width = int(theme.measure_text_width(self.text(), FONT_SIZE))
        self.setFixedWidth(min(window_width - HORIZONTAL_MARGIN, text_width + HORIZONTAL_PADDING))
        self.adjustSize()
        self.move((window_width - self.width()) // 2, theme.scale_pixels(TOP_OFFSET))
        self.raise_()
