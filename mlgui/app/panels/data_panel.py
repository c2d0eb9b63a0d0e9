"""The panel that selects the data: a built-in data set or a file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QProgressBar, QWidget

from mlgui.app.panels.column_controls import ColumnControls
from mlgui.app.panels.drawing_toolbar import DrawingToolbar
from mlgui.app.state.data_loader import DataLoader
from mlgui.app.state.file_watcher import FileWatcher
from mlgui.app.state.opened_tables import has_same_cells
from mlgui.app.state.scene_session import SceneSession
from mlgui.app.state.workspace import Workspace
from mlgui.base.messages import Text, msg, tr
from mlgui.contract.data_selection import DataSelection
from mlgui.data.builtin import registry
from mlgui.data.dataset import Dataset
from mlgui.data.readers.dispatch import SUPPORTED_SUFFIXES, FileSource
from mlgui.runtime.experiment import Experiment
from mlgui.storage import lesson_file, session_file
from mlgui.storage.column_choice import adapt_to_scene
from mlgui.storage.exercise_presets import find_exercise
from mlgui.views.point_editor import PointEditor
from mlgui.widgets.buttons import Button, ComboBox
from mlgui.widgets.labels import make_label, set_accessible_text
from mlgui.widgets.layouts import make_column, make_row, wrap_in_widget

MAX_NOTE_COUNT = 3


def prompt_open_path(parent: QWidget) -> Path | None:
    patterns = " ".join(
        f"*{suffix}" for suffix in (session_file.SUFFIX, lesson_file.SUFFIX, *SUPPORTED_SUFFIXES)
    )
    filters = tr("Data, photos and saved work ({patterns});;All files (*)", patterns=patterns)
    name = QFileDialog.getOpenFileName(parent, tr("Open"), "", filters)[0]
    return Path(name) if name else None


class DataPanel(QWidget):
    file_opened = Signal(object, bool)  # a DataSelection, and whether its columns are still to be chosen

    def __init__(
        self, session: SceneSession, editor: PointEditor, workspace: Workspace, has_editable_plot: bool
    ) -> None:
        super().__init__()
        self._session = session
        self._workspace = workspace
        self._has_editable_plot = has_editable_plot
        self._choices: dict[str, DataSelection] = {}
        self._message: Text = ""
        self._failed_source: FileSource | None = None
        self._shown_key: object = None
        self.loader = DataLoader(self)
        self.file_watcher = FileWatcher(self)
        self.data_combo = ComboBox(msg("Data"))
        self.draw_button = Button(
            msg("Draw"), "brush", msg("Add, spray, erase or relabel points. Needs 2-D data.")
        )
        self.open_button = Button(
            msg("Open…"),
            tooltip=msg("Open a table, a spreadsheet or a photo. You can also drop or paste one."),
        )
        self.columns = ColumnControls(session)
        self.reading_options = Button(msg("Reading options…"))
        self.exercise_button = Button(
            style="primary", tooltip=msg("Use the exercise's exact settings, to check your own numbers")
        )
        self.drawing_toolbar = DrawingToolbar(session, editor)
        self.notes = make_label(style="small", wrap=True)
        self.progress = QProgressBar(textVisible=False)
        self.cancel_button = Button(msg("Cancel"), style="segment")
        set_accessible_text(self.progress, msg("Progress"))
        self._progress_row = wrap_in_widget(make_row((self.progress, 1), self.cancel_button))
        self.buttons = wrap_in_widget(make_row((self.draw_button, 1), (self.open_button, 1), spacing=4))
        widgets = (
            self.data_combo,
            self.columns,
            self.buttons,
            self.drawing_toolbar,
            self._progress_row,
            self.exercise_button,
            self.notes,
            self.reading_options,
        )
        self.setLayout(make_column(make_label(msg("DATA"), "section"), *widgets, spacing=5))
        self.draw_button.setCheckable(True)
        self.draw_button.setHidden(not has_editable_plot)
        for widget in (self.drawing_toolbar, self._progress_row, self.exercise_button, self.reading_options):
            widget.hide()

        self.data_combo.picked.connect(self._select_data)
        self.draw_button.toggled.connect(self.drawing_toolbar.set_open)
        self.open_button.clicked.connect(self._prompt_file)
        self.columns.features.clicked.connect(self.show_import_dialog)
        self.reading_options.clicked.connect(self.show_import_dialog)
        self.exercise_button.clicked.connect(self._apply_exercise_preset)
        self.cancel_button.clicked.connect(self._cancel_loading)
        self.loader.loaded.connect(self._use_loaded_data)
        self.loader.failed.connect(self._show_load_error)
        self.loader.progressed.connect(self._show_progress)
        self.file_watcher.file_changed.connect(self._use_updated_file)
        session.experiment_changed.connect(self._clear_message)
        session.snapshot_changed.connect(self._refresh)

    def showEvent(self, event: object) -> None:
        self._refresh()

    def show_message(self, message: Text) -> None:
        """Show `message` among the notes, or as a notification if they are hidden. Empty text clears it."""
        self._message = message
        self.reading_options.setVisible(self._failed_source is not None)
        self._refresh()
        if message and not self.notes.isVisible():
            self._workspace.notification_requested.emit(message)

    def load_file(self, source: FileSource) -> None:
        self.loader.load_file(source, self._session.experiment.scene.info.text_setting_key)
        self._message = msg("Reading {file}…", file=source.path.name)
        self._refresh()

    def show_import_dialog(self) -> None:
        """Open the columns step on the file that could not be read, or else on the current data."""
        from mlgui.app.panels.import_dialog import ImportDialog  # late, for a quick start

        dialog = ImportDialog(self._session.experiment, self._failed_source, self)
        dialog.chosen.connect(self._use_file if self._failed_source else self._use_columns)
        dialog.open()

    def _use_columns(self, data: DataSelection) -> None:
        experiment = self._session.experiment
        current = self._session.get_dataset() if replace(data, y="") == experiment.data else None
        if current and current.target_name == data.y:  # the default y was accepted, so no setting is outdated
            self._session.apply_experiment(replace(experiment, data=data))
        elif data != experiment.data:
            self._session.apply_experiment(
                experiment.with_data(data), is_edit=has_same_cells(data, experiment.data)
            )

    def _use_file(self, data: DataSelection, asks_for_columns: bool = False) -> None:
        self._clear_message()
        self._workspace.offer_data(data)
        self.file_opened.emit(data, asks_for_columns)

    def _prompt_file(self) -> None:
        if path := prompt_open_path(self):
            self._workspace.open_requested.emit(path)

    def _show_progress(self) -> None:
        self._progress_row.setVisible(self.loader.worker.busy)
        self.progress.setValue(round(100 * self.loader.fraction_read))

    def _cancel_loading(self) -> None:
        self.loader.cancel()
        self.show_message("")

    def _show_load_error(self, source: FileSource, message: Text) -> None:
        self._failed_source = source  # the columns step offers other ways to read it
        self.show_message(message)

    def _use_loaded_data(self, content: DataSelection | dict[str, str]) -> None:
        if isinstance(content, dict):
            self._clear_message()
            self._session.apply_experiment(self._session.experiment.with_settings(content))
        else:
            self._use_file(content, asks_for_columns=True)

    def _use_updated_file(self, data: DataSelection) -> None:
        experiment = self._session.experiment
        self._workspace.offer_data(data)
        previous = experiment.data.table
        table = data.table
        assert previous is not None and table is not None
        is_appended = table.starts_with(previous)
        updated = replace(experiment, data=replace(experiment.data, table=table))
        self._session.apply_experiment(updated, dragging=True, is_edit=is_appended)

    def _select_data(self, key: str) -> None:
        experiment = self._session.experiment
        choice = self._choices[key]
        if choice is not experiment.data:
            self._session.apply_experiment(experiment.with_data(adapt_to_scene(choice, experiment.scene)))

    def _apply_exercise_preset(self) -> None:
        data = self._session.experiment.data
        if exercise := find_exercise(data):
            scene = self._workspace.topics[exercise.topic].get_scene(exercise.scene)
            self._workspace.open_requested.emit(
                Experiment.from_scene(scene, replace(data, x=(), y="", excluded=()), **exercise.settings)
            )

    def _clear_message(self) -> None:
        self._failed_source = None
        self.show_message("")

    def _refresh(self) -> None:
        session = self._session
        tables = self._workspace.tables.entries
        selection = session.experiment.data
        scene = session.experiment.scene
        run = session.run
        dataset = run.dataset if run else None
        notes = (
            (*dataset.notes, *scene.get_preparation_notes(run.problem))
            if run and dataset and not session.failure
            else ()
        )
        key = id(selection), dataset, notes, [*map(id, tables)], self._message, session.failure
        if key == self._shown_key:
            return
        self._shown_key = key
        self.file_watcher.watch_file(selection.origin if scene.info.watches_file else None)
        choices = [
            *map(DataSelection, scene.data_requirements.source_ids),
            *(
                entry
                for entry in tables
                if entry.table and scene.data_requirements.accepts_table(entry.table)
            ),
        ]
        matches = (
            index
            for index, choice in enumerate(choices)
            if has_same_cells(choice, selection)
            or (choice.source, choice.table) == (selection.source, selection.table)
        )
        chosen_index = next(matches, len(choices))
        choices[chosen_index : chosen_index + 1] = [selection]  # picking it again keeps its columns
        self.columns.show_columns(dataset)
        self._choices = {str(index): choice for index, choice in enumerate(choices)}
        self.data_combo.set_options(
            {index: choice.title for index, choice in self._choices.items()}, str(chosen_index)
        )
        set_accessible_text(
            self.data_combo,
            msg("Data"),
            registry.SOURCES[selection.source].credit if selection.source else selection.file,
        )
        exercise = find_exercise(selection)
        self.exercise_button.setVisible(exercise is not None and exercise.topic in self._workspace.topics)
        self.exercise_button.setText(
            tr("Settings of exercise {number}", number=exercise.number) if exercise else ""
        )

        is_editable = self._has_editable_plot and bool(dataset and dataset.is_editable)
        self.draw_button.setEnabled(is_editable)
        self.draw_button.setChecked(self.draw_button.isChecked() and is_editable)
        self._show_notes(dataset, notes)

    def _show_notes(self, dataset: Dataset | None, notes: Sequence[Text]) -> None:
        lines = [self._message, *notes[-MAX_NOTE_COUNT:]]
        if len(notes) > MAX_NOTE_COUNT:
            lines.append(msg("Hover to see all {count} notes.", count=len(notes)))
        if dataset:
            self.drawing_toolbar.show_classes(dataset)
            size = self._session.experiment.scene.describe_dataset_size(dataset)
            holdout_count = len(dataset.y) - len(dataset.y_train)
            lines.insert(
                1, msg("{size} · {count} held out", size=size, count=holdout_count) if holdout_count else size
            )
        set_accessible_text(self.notes, msg("Notes"), " ".join(map(str, notes)))
        self.notes.setText("\n".join(str(line) for line in lines if line))
