"""The list of topics at the left of the window."""

from collections.abc import Iterable
from itertools import groupby

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from mlgui.base.messages import tr
from mlgui.contract.topic import Topic
from mlgui.widgets import theme
from mlgui.widgets.theme import scale_pixels

TOPIC_ID_ROLE = Qt.ItemDataRole.UserRole


class Sidebar(QListWidget):
    picked = Signal(str)

    def __init__(self, topics: Iterable[Topic]) -> None:
        super().__init__()
        self._items: dict[str, QListWidgetItem] = {}
        self.setAccessibleName(tr("Topics"))
        self.setFixedWidth(scale_pixels(166))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._add_heading("mlgui", 17, 27)
        for group, members in groupby(topics, lambda topic: str(topic.group)):
            self._add_heading(group.upper(), 11, 28)
            for topic in members:
                item = self._items[topic.id] = QListWidgetItem(str(topic.title), self)
                item.setSizeHint(QSize(0, scale_pixels(28)))
                item.setData(TOPIC_ID_ROLE, topic.id)
        self.currentItemChanged.connect(self._emit_picked)

    def _add_heading(self, text: str, size: int, height: int) -> None:
        item = QListWidgetItem(text, self)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setFont(theme.get_font(size, bold=True))
        item.setSizeHint(QSize(0, scale_pixels(height)))
        item.setTextAlignment(Qt.AlignmentFlag.AlignBottom)

    def select_topic(self, topic_id: str) -> None:
        """Select the topic's row without emitting `picked`."""
        with QSignalBlocker(self):
            self.setCurrentItem(self._items[topic_id])

    def _emit_picked(self, item: QListWidgetItem | None) -> None:
        if item and item.data(TOPIC_ID_ROLE):
            self.picked.emit(item.data(TOPIC_ID_ROLE))
