"""The Recent work list, from which replaced work is reopened."""

from pathlib import Path

from PySide6.QtCore import QDateTime, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from mlgui.app.panels.thumbnail_capture import THUMBNAIL_SIZE
from mlgui.app.state.workspace import Workspace
from mlgui.base import limits
from mlgui.base.messages import Text, msg, tr
from mlgui.data.builtin.registry import SOURCES
from mlgui.storage.recent_work import RecentEntry, Summary
from mlgui.widgets import theme
from mlgui.widgets.buttons import Button
from mlgui.widgets.confirmation import ask_confirmation
from mlgui.widgets.labels import make_label
from mlgui.widgets.layouts import make_column, make_row


class RecentWorkDialog(QDialog):
    chosen = Signal(object)  # the entry's location: a Path or a SessionState

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Recent work"))
        self.resize(theme.scale_pixels(620), theme.scale_pixels(560))
        self._workspace = workspace
        self.entries: list[RecentEntry] = []
        self.entry_list = QListWidget()
        self.entry_list.setIconSize(THUMBNAIL_SIZE)
        self.entry_list.setSpacing(2)
        self.entry_list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.entry_list.setAccessibleName(tr("Recent work"))
        self.open_button = Button(msg("Open"), style="primary")
        self.remove_button = Button(msg("Delete…"))
        close_button = Button(msg("Close"))
        self.open_button.setDefault(True)
        explanation = msg(
            "Tables, edits and pins are moved here when something replaces them. "
            "The newest {count} entries are kept, up to {size} GB.",
            count=limits.MAX_RECENT_WORK_COUNT,
            size=limits.MAX_RECENT_WORK_BYTES // 10**9,
        )
        buttons = make_row(self.remove_button, None, close_button, self.open_button)
        self.setLayout(
            make_column(make_label(explanation, wrap=True), (self.entry_list, 1), buttons, margin=10)
        )
        self.open_button.clicked.connect(self._open_entry)
        self.entry_list.itemDoubleClicked.connect(self._open_entry)
        self.remove_button.clicked.connect(self._confirm_removal)
        close_button.clicked.connect(self.close)
        self._fill_list()

    def _fill_list(self) -> None:
        self.entries = self._workspace.autosaver.list_recent_work()
        self.entry_list.clear()
        for entry in self.entries:
            text = "\n".join(str(line) for line in self._describe_entry(entry) if line)
            QListWidgetItem(_make_icon(entry.summary), text, self.entry_list)
        if self.entries:
            self.entry_list.setCurrentRow(0)
        else:
            QListWidgetItem(tr("Nothing has been replaced yet."), self.entry_list)
        for widget in (self.entry_list, self.open_button, self.remove_button):
            widget.setEnabled(bool(self.entries))

    def _describe_entry(self, entry: RecentEntry) -> list[Text]:
        summary = entry.summary
        topic = self._workspace.topics.get(summary.topic)
        scene = topic.get_scene(summary.scene) if topic and summary.scene in topic.scene_classes else None
        data_name = SOURCES[summary.source].title if summary.source in SOURCES else summary.file
        lines = [
            self._workspace.describe_scene(scene) if scene else "",
            msg("Edited: {name}", name=data_name) if summary.is_edited else data_name,
        ]
        if summary.table_shape:
            rows, columns = summary.table_shape
            lines.append(msg("Rows: {rows}. Columns: {columns}.", rows=rows, columns=columns))
        if summary.pin_count:
            lines.append(msg("Pinned runs: {count}.", count=summary.pin_count))
        lines.append(QDateTime.fromSecsSinceEpoch(int(summary.timestamp)).toString("yyyy-MM-dd HH:mm"))
        if not isinstance(entry.location, Path):
            lines.append(msg("Not on disk: open it and save it."))
        return lines

    def _open_entry(self) -> None:
        location = self.entries[self.entry_list.currentRow()].location
        self.close()
        self.chosen.emit(location)

    def _confirm_removal(self) -> None:
        question = msg("Delete this entry? This cannot be undone.")
        ask_confirmation(self, question, msg("Delete"), msg("Cancel"), self._remove_entry)

    def _remove_entry(self) -> None:
        try:
            self._workspace.remove_recent_work(self.entries[self.entry_list.currentRow()])
        except OSError as error:
            self._workspace.notification_requested.emit(
                msg("Cannot delete the entry: {reason}", reason=error.strerror)
            )
        self._fill_list()


def _make_icon(summary: Summary) -> QIcon:
    """Centre the thumbnail on a canvas of fixed size, so that the entries' texts line up."""
    thumbnail = QPixmap()
    thumbnail.loadFromData(summary.thumbnail)
    canvas = QPixmap(THUMBNAIL_SIZE)
    canvas.fill(theme.get_colour("card"))
    with QPainter(canvas) as painter:
        offset: QSize = (THUMBNAIL_SIZE - thumbnail.size()) / 2
        painter.drawPixmap(offset.width(), offset.height(), thumbnail)
        if thumbnail.isNull():
            painter.setPen(theme.get_colour("muted"))
            painter.drawText(canvas.rect(), Qt.AlignmentFlag.AlignCenter, tr("No thumbnail"))
    icon = QIcon(canvas)
    icon.addPixmap(canvas, QIcon.Mode.Selected)  # Qt would tint the selected one
    return icon
