"""The list of a table's columns, each with its kind, its histogram, its missing count and its role."""

import numpy as np
from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from mlgui.app.panels.column_controls import limit_columns
from mlgui.base.messages import Text, msg, tr
from mlgui.data.column_conversion import is_mistyped_number
from mlgui.data.column_selection import OMISSION_REASONS
from mlgui.data.table import Column, Table
from mlgui.plots.bars import truncate_text
from mlgui.storage.column_choice import ColumnSummary
from mlgui.widgets import theme

KIND_NAMES = {"number": msg("number"), "category": msg("category"), "text": msg("text"), "date": msg("date")}
NAME, KIND, HISTOGRAM, MISSING_COUNT, ROLE = range(5)
BIN_COUNT = 16
MAX_SAMPLE_SIZE = 20_000


class ColumnList(QTableWidget):
    feature_toggled = Signal(str, bool)  # the column's name, and whether it is to be a feature

    def __init__(self) -> None:
        super().__init__(0, 5)
        self.column_names: list[str] = []
        self.setAccessibleName(tr("Columns"))
        self.setHorizontalHeaderLabels(
            [tr("Feature"), tr("Kind"), tr("Histogram"), tr("Missing"), tr("Role")]
        )
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setIconSize(QSize(theme.scale_pixels(112), theme.scale_pixels(20)))
        self.verticalHeader().hide()
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.verticalHeader().setDefaultSectionSize(theme.scale_pixels(26))
        self.horizontalHeader().setSectionResizeMode(ROLE, QHeaderView.ResizeMode.Stretch)
        self.itemChanged.connect(self._report_toggle)

    def show_table(self, table: Table, summary: ColumnSummary) -> None:
        columns = limit_columns(table.columns, summary.target)
        self.column_names = [column.name for column in columns]
        features = set(summary.features)
        with QSignalBlocker(self):
            self.setRowCount(len(columns))
            for row, column in enumerate(columns):
                is_target = column.name == summary.target
                is_feature = column.name in features
                missing_count = np.count_nonzero(np.isnan(column.values))
                texts = (truncate_text(column.name, 40), KIND_NAMES[column.kind], "", f"{missing_count:,}")
                items = [
                    QTableWidgetItem(str(text))
                    for text in (*texts, _describe_role(column, summary, is_feature))
                ]
                if not is_target:
                    items[NAME].setCheckState(
                        Qt.CheckState.Checked if is_feature else Qt.CheckState.Unchecked
                    )
                colour = "ink" if is_target else "accent" if is_feature else "faint"
                items[HISTOGRAM].setIcon(QIcon(_draw_histogram(column, self.iconSize(), colour)))
                for index, item in enumerate(items):
                    item.setForeground(theme.get_colour("ink" if is_target or is_feature else "muted"))
                    item.setFont(theme.get_font(bold=is_target))
                    self.setItem(row, index, item)
        for index in range(ROLE):
            self.resizeColumnToContents(index)
            self.setColumnWidth(index, self.columnWidth(index) + theme.scale_pixels(24))

    def _report_toggle(self, item: QTableWidgetItem) -> None:
        self.feature_toggled.emit(self.column_names[item.row()], item.checkState() == Qt.CheckState.Checked)


def _describe_role(column: Column, summary: ColumnSummary, is_feature: bool) -> Text:
    if column.name == summary.target:
        return msg("Target y")
    if is_mistyped_number(column) and summary.omissions.get(column.name) in (None, "text"):
        return msg("It mixes numbers and text.")
    if is_feature:
        return msg("Feature")
    reason = OMISSION_REASONS.get(summary.omissions.get(column.name, ""), msg("It is not chosen."))
    return msg("Left out. {reason}", reason=reason)


def _draw_histogram(column: Column, size: QSize, colour: str) -> QPixmap:
    sample = column.values[:: 1 + len(column.values) // MAX_SAMPLE_SIZE]
    sample = sample[np.abs(sample) < 1e300]
    distinct, counts = np.unique(sample, return_counts=True)
    if len(distinct) > BIN_COUNT:
        counts = np.histogram((sample - distinct[0]) / np.ptp(distinct), BIN_COUNT)[0]
    pixmap = QPixmap(size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        bar_width = size.width() / max(len(counts), 4)
        for index, count in enumerate(counts.tolist()):
            height = max(1.0, size.height() * count / counts.max()) if count else 0
            painter.fillRect(
                QRectF(index * bar_width, size.height() - height, bar_width - 1, height),
                theme.get_colour(colour),
            )
    return pixmap
