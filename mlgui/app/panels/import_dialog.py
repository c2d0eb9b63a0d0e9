"""The columns step: how a table is read, and which of its columns are the target and the features."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QStackedLayout, QTableWidget, QTableWidgetItem, QWidget

from mlgui.app.panels.column_controls import limit_columns
from mlgui.app.panels.column_list import ColumnList
from mlgui.app.panels.reading_options import ReadingOptionsBar
from mlgui.app.state.data_loader import DataLoader
from mlgui.base.messages import InputError, Text, msg, tr
from mlgui.contract.data_selection import DataSelection
from mlgui.data.column_conversion import ColumnError
from mlgui.data.column_selection import AmbiguousTargetError
from mlgui.data.dates import format_dates
from mlgui.data.readers.dispatch import FileSource
from mlgui.data.readers.options import ReadOptions
from mlgui.data.table import Column, Table
from mlgui.plots.bars import truncate_text
from mlgui.runtime.experiment import Experiment
from mlgui.storage.column_choice import ColumnSummary, summarise_columns
from mlgui.widgets import worker_notifier
from mlgui.widgets.buttons import Button, ComboBox, SegmentedControl
from mlgui.widgets.labels import escape_mnemonics, make_label
from mlgui.widgets.layouts import make_column, make_row
from mlgui.widgets.theme import scale_pixels

PREVIEW_ROW_COUNT = 60
MAX_NOTE_COUNT = 5


def _format_cell(source: Column, row_index: int) -> str:
    value = float(source.values[row_index])
    if math.isnan(value):
        return ""
    if source.levels is not None:
        return truncate_text(source.levels[int(value)], 60)
    return format_dates(source.values[[row_index]])[0] if source.is_date else f"{value:.10g}"


def _check_choice(experiment: Experiment) -> tuple[DataSelection, Table, ColumnSummary]:
    """Return the data with a suggested y if it has no default, its table, and the columns that it uses."""
    summary = summarise_columns(experiment)
    if isinstance(summary.error, AmbiguousTargetError):
        experiment = replace(experiment, data=experiment.data.with_target(summary.error.candidate_names[-1]))
        summary = summarise_columns(experiment)
    return experiment.data, experiment.data.load_table(experiment.values), summary


class ImportDialog(QDialog):
    chosen = Signal(object)  # a DataChoice

    def __init__(self, experiment: Experiment, unread_origin: FileSource | None, parent: QWidget) -> None:
        """With `unread_origin`, that file is read; otherwise the dialog starts from the experiment's data."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(scale_pixels(960), scale_pixels(600))
        self._experiment = experiment
        self._origin = unread_origin or experiment.data.origin
        self._data = None if unread_origin else experiment.data
        self._summary = ColumnSummary("", (), {})
        self._accepts_when_ready = False
        self._loader = DataLoader(self)
        self._checker = worker_notifier.create_worker()
        name = self._origin.path.name if self._origin else experiment.data.title
        self.setWindowTitle(tr("Columns of {name}", name=name))
        self._create_widgets()
        self._loader.loaded.connect(self._use_new_reading)
        self._loader.failed.connect(self._show_read_error)
        worker_notifier.add_listener(self._collect_check)
        self.finished.connect(self._cancel_work)
        self.use_button.setFocus()
        if self._data is None:
            self._read_file()
        else:
            self._set_data(self._data)

    @property
    def is_ready(self) -> bool:
        return not (self._loader.worker.busy or self._checker.busy)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a reading option only reads the file again."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_enter and isinstance(self.focusWidget(), QLineEdit)):
            super().keyPressEvent(event)

    def _create_widgets(self) -> None:
        self.options_bar = ReadingOptionsBar(self._origin.options if self._origin else ReadOptions())
        self.column_list = ColumnList()
        self.grid = QTableWidget()
        self.grid.setAccessibleName(tr("The table as read"))
        self.grid.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.grid.setTabKeyNavigation(False)
        self.grid.setCornerButtonEnabled(False)
        self._pages = QStackedLayout()
        self._page_buttons = SegmentedControl({"columns": msg("Columns"), "rows": msg("Rows")})
        self._page_buttons.select_option("columns")
        self.target = ComboBox(msg("Target y"))
        self.gaps = ComboBox(msg("Rows with missing values"))
        self.notes = make_label(wrap=True)
        self.fix_button = Button(tooltip=msg("Apply the fix"))
        self.use_button = Button(msg("Use these columns"), style="primary")
        cancel_button = Button(msg("Cancel"))
        choices = make_row(
            make_label(msg("Target y")),
            (self.target, 2),
            make_label(msg("Rows with missing values")),
            (self.gaps, 2),
            None,
            self._page_buttons,
        )
        buttons = make_row(self.fix_button, None, cancel_button, self.use_button)
        self.setLayout(
            make_column(choices, self._pages, self.notes, self.options_bar, buttons, margin=10, spacing=8)
        )
        self._pages.addWidget(self.column_list)
        self._pages.addWidget(self.grid)
        self.options_bar.setVisible(self._origin is not None)
        self.fix_button.hide()
        for button in self._page_buttons.buttons.values():
            button.setAutoDefault(False)
        self.use_button.setDefault(True)
        self._page_buttons.picked.connect(self._show_page)
        self.options_bar.changed.connect(self._read_file)
        self.column_list.feature_toggled.connect(self._toggle_feature)
        self.target.picked.connect(self._choose_target)
        self.gaps.picked.connect(self._choose_gaps)
        self.fix_button.clicked.connect(self._apply_fix)
        self.use_button.clicked.connect(self._accept_choice)
        cancel_button.clicked.connect(self.close)

    def _cancel_work(self) -> None:
        self._loader.cancel()
        self._checker.cancel()

    def _show_page(self, key: str) -> None:
        self._pages.setCurrentWidget(self.grid if key == "rows" else self.column_list)

    def _read_file(self) -> None:
        assert self._origin is not None
        try:
            options = self.options_bar.get_options()
        except InputError as error:
            self._show_read_error(self._origin, error.args[0])
            return
        if options != self._origin.options or not self.column_list.rowCount():
            self._origin = replace(self._origin, options=options)
            self._checker.cancel()
            self._show_notes(msg("Reading {file}…", file=self._origin.path.name))
            self._loader.load_file(self._origin)

    def _show_read_error(self, origin: FileSource, message: Text) -> None:
        self._checker.cancel()
        self._accepts_when_ready = False
        self.column_list.setRowCount(0)
        self.grid.setColumnCount(0)
        self.fix_button.hide()
        self.use_button.setEnabled(False)
        self._show_notes(message)

    def _use_new_reading(self, data: DataSelection) -> None:
        """Keep the choices that still name a column."""
        assert data.table is not None
        if previous := self._data:
            names = {source.name for source in data.table.columns}
            data = replace(
                data,
                x=tuple(name for name in previous.x if name in names),
                y=previous.y if previous.y in names else "",
                excluded=tuple(name for name in previous.excluded if name in names),
                missing=previous.missing,
            )
            if self.gaps.currentData():
                data = data.with_changes({"gaps": self.gaps.currentData()}, self._experiment.values)
        self._set_data(data)

    def _set_data(self, data: DataSelection) -> None:
        self._data = data
        self._checker.submit(partial(_check_choice, replace(self._experiment, data=data)))

    def _collect_check(self) -> None:
        if not (job := self._checker.poll()) or self._checker.busy:
            return
        if job.error:
            self._show_notes(str(job.error))
            return
        self._data, table, self._summary = job.result
        self._show_table(table)
        self.use_button.setEnabled(True)
        if self._accepts_when_ready:
            self._accept_choice()

    def _show_table(self, table: Table) -> None:
        assert self._data is not None
        summary = self._summary
        columns = limit_columns(table.columns, summary.target)
        self.column_list.show_table(table, summary)
        self.grid.setColumnCount(len(columns))
        self.grid.setRowCount(min(PREVIEW_ROW_COUNT, len(table)))
        self.grid.setHorizontalHeaderLabels([truncate_text(source.name, 30) for source in columns])
        for column_index, source in enumerate(columns):
            for row_index in range(self.grid.rowCount()):
                self.grid.setItem(row_index, column_index, QTableWidgetItem(_format_cell(source, row_index)))
        self.grid.resizeColumnsToContents()
        names: dict[str, Text] = {source.name: source.name for source in columns}
        self.target.set_options(
            {"": msg("auto") if summary.target else msg("None"), **names}, summary.target or self._data.y
        )
        gap_options = {"drop": msg("Drop them"), "fill": msg("Fill in the mean")}
        self.gaps.set_options(gap_options, "fill" if table.impute_missing else "drop")
        size = msg("{rows} rows and {columns} columns.", rows=len(table), columns=len(table.columns))
        self._show_notes(
            size, *table.notes[:MAX_NOTE_COUNT], *([str(summary.error)] if summary.error else [])
        )
        action = summary.error.action if isinstance(summary.error, ColumnError) else None
        self.fix_button.setText(escape_mnemonics(action or ""))
        self.fix_button.setVisible(action is not None)

    def _show_notes(self, *lines: Text) -> None:
        self.notes.setText("\n".join(map(str, lines)))

    def _toggle_feature(self, name: str, is_feature: bool) -> None:
        if self._data is None:
            return
        data = self._name_target(self._data)
        features = [feature for feature in self._summary.features if feature != name]
        excluded = tuple(other for other in data.excluded if other != name)
        if is_feature:
            data = replace(data, x=(*features, name), excluded=excluded)
        elif data.x:
            data = replace(data, x=tuple(features))
        else:
            data = replace(data, excluded=(*excluded, name))
        self._summary = self._summary._replace(features=(*features, name) if is_feature else tuple(features))
        self._set_data(data)

    def _choose_target(self, name: str) -> None:
        if self._data:
            self._set_data(self._data.with_target(name))

    def _choose_gaps(self, choice: str) -> None:
        if self._data:
            self._set_data(self._data.with_changes({"gaps": choice}, self._experiment.values))

    def _apply_fix(self) -> None:
        if self._data and isinstance(error := self._summary.error, ColumnError):
            self._set_data(self._data.with_changes(error.fix, self._experiment.values))
            self.use_button.setFocus()

    def _accept_choice(self) -> None:
        """The suggested y becomes the table's, so that other tabs use it too."""
        self._accepts_when_ready = not self.is_ready
        if self._data and self.is_ready:
            data = self._name_target(self._data)
            self.close()
            self.chosen.emit(data)

    def _name_target(self, data: DataSelection) -> DataSelection:
        """Return `data` with its default y named, unless the scene derives y or has refused the data."""
        is_column = self._summary.target in self.column_list.column_names and self._summary.error is None
        return replace(data, y=self._summary.target) if is_column and not data.y else data
