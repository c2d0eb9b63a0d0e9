"""Drives a window as a user does, with mouse and key events."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu

LEFT = Qt.MouseButton.LeftButton


class WindowDriver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    @property
    def frame(self):
        return self.window.frame

    @property
    def session(self):
        return self.frame.session

    @property
    def values(self):
        return self.session.experiment.values

    @property
    def snapshot(self):
        self.wait_until_idle()
        assert self.session.failure is None, repr(self.session.failure)
        return self.session.snapshot

    def wait_until_idle(self):
        self.qtbot.waitUntil(lambda: self.frame.is_idle, timeout=180_000)
        return self

    def click(self, widget, at=None):
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, LEFT, pos=at or widget.rect().center())

    def choose_menu_item(self, title, *texts):
        """Click the menu `title` in the menu bar, and then the entry with each of `texts`."""
        self._click_action(self.window.menuBar(), title)
        self.choose_popup_item(*texts)

    def choose_popup_item(self, *texts):
        for text in texts:
            self._click_action(QApplication.activePopupWidget(), text)

    def _click_action(self, menu, text):
        (action,) = (action for action in menu.actions() if action.text() == text)
        assert action.isEnabled()
        self.click(menu, menu.actionGeometry(action).center())
        if submenu := QMenu.menuInAction(action):
            self.qtbot.waitUntil(submenu.isVisible)

    def get_control(self, name):
        panel = self.frame.settings_panel
        if name not in panel.controls:
            self.click(panel.more_button)
        return panel.controls[name]

    def type_value(self, name, text):
        entry = self.get_control(name).entry
        entry.selectAll()
        self.qtbot.keyClicks(entry, str(text))
        self.qtbot.keyClick(entry, Qt.Key.Key_Return)

    def select_option(self, combo, text):
        """From the open list, by keyboard."""
        self.click(combo)
        self.qtbot.keyClick(combo.view(), Qt.Key.Key_Home)
        assert combo.findText(text) >= 0
        for _ in range(combo.findText(text)):
            self.qtbot.keyClick(combo.view(), Qt.Key.Key_Down)
        self.qtbot.keyClick(combo.view(), Qt.Key.Key_Return)

    def drag(self, widget, points, during=lambda: None):
        self.qtbot.mousePress(widget, LEFT, pos=points[0])
        for point in points[1:]:
            self.qtbot.mouseMove(widget, point)
            during()
        self.qtbot.mouseRelease(widget, LEFT, pos=points[-1])

    def drag_slider(self, slider, *shares, during=lambda: None):
        self.drag(slider, [QPoint(int(share * (slider.width() - 1)), 10) for share in shares], during)

    def drag_on_plot(self, plot, *points):
        """Press at the first point of the data, move through the rest, and release."""
        self.wait_until_idle()
        self.drag(
            plot.viewport.viewport(), [plot.viewport.map_to_widget(*point).toPoint() for point in points]
        )

    def get_hover_text(self, plot, x, y):
        self.wait_until_idle()
        self.qtbot.mouseMove(
            plot.viewport.viewport(), plot.viewport.map_to_widget(x, y).toPoint() + QPoint(1, 0)
        )
        self.qtbot.mouseMove(plot.viewport.viewport(), plot.viewport.map_to_widget(x, y).toPoint())
        return plot.viewport.canvas.tooltip.text

    def get_marks(self, plot, kind):
        self.wait_until_idle()
        return [mark for mark in plot.viewport.canvas.iterate_marks() if isinstance(mark, kind)]
