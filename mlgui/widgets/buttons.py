"""Push buttons, combo boxes and segmented controls. Their text is never interpreted as markup."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QButtonGroup, QComboBox, QPushButton, QWidget

from mlgui.base.messages import Text
from mlgui.widgets import icons, theme
from mlgui.widgets.labels import escape_mnemonics, set_accessible_text
from mlgui.widgets.layouts import make_row


class Button(QPushButton):
    """A push button. `style` is "" (outlined), primary, flat, toggle, chip, section, segment or scene."""

    def __init__(self, text: Text = "", icon: str = "", tooltip: Text | None = None, style: str = "") -> None:
        super().__init__(escape_mnemonics(text))
        self.setObjectName(style)
        self.setFocusPolicy(
            Qt.FocusPolicy.TabFocus
        )  # a click takes no focus, so Space still toggles playback
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        set_accessible_text(self, text or tooltip or "", tooltip)
        self.set_icon(icon)

    def set_icon(self, icon: str) -> None:
        """Show the bundled icon named `icon` in the theme's colours. "" sets no icon."""
        self._icon_name = icon
        if icon:
            role = {"primary": "on_accent", "": "ink"}.get(self.objectName(), "muted")
            self.setIcon(
                icons.render_icon(icon, theme.get_colour(role).name(), theme.get_colour("faint").name())
            )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.set_icon(self._icon_name)
        super().changeEvent(event)


class ComboBox(QComboBox):
    """A combo box of keyed options. `picked` emits the key that the user selects, never one set in code."""

    picked = Signal(str)

    def __init__(self, name: Text, tooltip: Text | None = None) -> None:
        super().__init__()
        self._options: dict[str, str] = {}
        set_accessible_text(self, name, tooltip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(16)
        self.activated.connect(self._emit_picked)

    def _emit_picked(self, index: int) -> None:
        self.picked.emit(self.itemData(index))

    def set_options(self, options: Mapping[str, Text], selected_key: str) -> None:
        """List `options` (key → text) and select `selected_key`, or the first option if it is absent."""
        texts = {key: str(text) for key, text in options.items()}
        if texts != self._options:
            self._options = texts
            self.clear()
            for key, text in texts.items():
                self.addItem(text, key)
        self.setCurrentIndex(max(0, self.findData(selected_key)))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not change a setting

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        x = self.width() - 13  # the centre of the drop-down arrow
        y = self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.get_colour("muted"), 1.6))
            painter.drawPolyline([QPointF(x - 4, y - 2), QPointF(x, y + 2), QPointF(x + 4, y - 2)])


class SegmentedControl(QWidget):
    """A row of mutually exclusive buttons. `picked` emits the key of the one that the user clicks."""

    picked = Signal(str)

    def __init__(
        self, options: Mapping[str, Text], style: str = "segment", tooltip: Text | None = None
    ) -> None:
        super().__init__()
        self.buttons = {key: Button(text, tooltip=tooltip, style=style) for key, text in options.items()}
        self._group = QButtonGroup(self)
        for index, button in enumerate(self.buttons.values()):
            button.setCheckable(True)
            self._group.addButton(button, index)
        self._group.idClicked.connect(self._emit_picked)
        self.setLayout(make_row(*self.buttons.values(), spacing=2))

    def _emit_picked(self, index: int) -> None:
        self.picked.emit(list(self.buttons)[index])

    def select_option(self, key: str) -> None:
        """Check the button for `key` without emitting `picked`."""
        self.buttons[key].setChecked(True)
