"""An editable table of names and numbers."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from mlgui.base.messages import Text, msg
from mlgui.widgets.buttons import Button
from mlgui.widgets.labels import set_accessible_text
from mlgui.widgets.layouts import make_column, make_row
from mlgui.widgets.theme import scale_pixels

ROW_HEIGHT = 25


class NumberTable(QWidget):
    """Emits each edit for its owner to validate. `set_rows` accepts an edit, and `revert_edit` rejects it."""

    edited = Signal(object)  # all rows as text, each [name, number]; None requests the default rows

    def __init__(self, name: Text, headings: tuple[Text, Text], new_row_name: Text) -> None:
        super().__init__()
        self._new_row_name = new_row_name
        self._rows: list[list[str]] = []
        self.table = table = QTableWidget(0, 2)
        set_accessible_text(table, name, msg("Double-click a cell, or just type, to change it."))
        table.setHorizontalHeaderLabels([str(heading) for heading in headings])
        table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        table.setColumnWidth(1, 52)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(scale_pixels(ROW_HEIGHT))
        table.setTabKeyNavigation(False)
        table.setWordWrap(False)
        table.setCornerButtonEnabled(False)
        self.add_button = Button(icon="plus", tooltip=msg("Add a row below the chosen one"))
        self.remove_button = Button(icon="minus", tooltip=msg("Remove the chosen row"))
        self.reset_button = Button(icon="restore", tooltip=msg("Go back to the example"))
        self.setLayout(
            make_column(
                (table, 1),
                make_row(self.add_button, self.remove_button, self.reset_button, None, spacing=4),
                margin=4,
            )
        )
        table.itemChanged.connect(self._edit_cell)
        self.add_button.clicked.connect(self._add_row)
        self.remove_button.clicked.connect(self._remove_row)
        self.reset_button.clicked.connect(self._reset_rows)

    def set_rows(self, rows: Sequence[tuple[Text, float]]) -> None:
        """Show (name, number) `rows`. If they are unchanged, an edit in progress is left alone."""
        formatted_rows = [[str(name), f"{value:g}"] for name, value in rows]
        if formatted_rows != self._rows:
            self._rows = formatted_rows
            self.revert_edit()

    def revert_edit(self) -> None:
        """Reset every cell to the rows last passed to `set_rows`."""
        with QSignalBlocker(self.table):
            self.table.setRowCount(len(self._rows))
            for row_index, cells in enumerate(self._rows):
                for column_index, text in enumerate(cells):
                    if item := self.table.item(row_index, column_index):
                        item.setText(text)
                    else:
                        self.table.setItem(row_index, column_index, QTableWidgetItem(text))
        self.remove_button.setEnabled(len(self._rows) > 1)

    def _get_selected_index(self) -> int:
        return self.table.currentRow() % len(self._rows)  # no selection is −1, which gives the last row

    def _edit_cell(self, item: QTableWidgetItem) -> None:
        rows = [list(cells) for cells in self._rows]
        rows[item.row()][item.column()] = item.text()
        self.edited.emit(rows)

    def _add_row(self) -> None:
        if rows := list(self._rows):
            index = self._get_selected_index()
            rows.insert(index + 1, [str(self._new_row_name), rows[index][1]])
            self.edited.emit(rows)

    def _remove_row(self) -> None:
        self.edited.emit(
            [cells for row_index, cells in enumerate(self._rows) if row_index != self._get_selected_index()]
        )

    def _reset_rows(self) -> None:
        self.edited.emit(None)
