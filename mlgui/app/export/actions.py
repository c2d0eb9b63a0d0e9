"""The window's Save and Export commands."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QProgressDialog, QWidget

from mlgui.app.export import images
from mlgui.app.export.save_dialog import prompt_save_path
from mlgui.app.panels.scene_frame import SceneFrame
from mlgui.app.state.workspace import Workspace
from mlgui.base.messages import InputError, msg, tr
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.run import AnyRun, Run
from mlgui.runtime.session_state import SessionState
from mlgui.storage import csv_export, session_file
from mlgui.storage.atomic_write import write_atomically
from mlgui.storage.output_paths import check_output_path
from mlgui.storage.script_export import generate_script
from mlgui.storage.used_columns import list_column_names, reduce_session
from mlgui.widgets import worker_notifier
from mlgui.widgets.event_loop import wait_until

EXPORT_GRACE_SECONDS = 3600  # so that an export is never cancelled by the next one


def _write_script(experiment: Experiment, run: AnyRun | None, path: Path) -> None:
    write_atomically(path, generate_script(Run(experiment, run).advance()).encode())


def _write_content(make_content: Callable[[], bytes], path: Path) -> None:
    write_atomically(path, make_content())


def _write_session(state: SessionState, path: Path) -> SessionState:
    session_file.save_session(path, state)
    return state


class FileActions(QObject):
    def __init__(self, workspace: Workspace, get_frame: Callable[[], SceneFrame], parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._get_frame = get_frame
        self.worker = worker_notifier.create_worker(EXPORT_GRACE_SECONDS)
        worker_notifier.add_listener(self.collect_result)

    def save_session(self) -> None:
        """Save the whole work. It may replace the `.mlgui` file that it was opened from."""
        if path := self._prompt_path(session_file.SUFFIX, protects_inputs=False):
            self._submit_write(path, partial(_write_session, self._get_frame().session.state))

    def export_used_columns(self) -> None:
        session = self._get_frame().session
        try:
            state = reduce_session(session.state, session.get_dataset())
        except InputError as error:
            self._workspace.notification_requested.emit(error.args[0])
            return
        column_names = list_column_names(state.experiments)
        if path := self._prompt_path(session_file.SUFFIX, column_names, stem_suffix="-shared"):
            self._submit_write(path, partial(session_file.save_session, state=state))

    def export_script(self) -> None:
        session = self._get_frame().session
        dataset = session.get_dataset()
        is_own_table = dataset is not None and session.experiment.data.table is not None
        column_names = (
            [*dataset.feature_names, *filter(None, [dataset.target_name])] if dataset and is_own_table else []
        )
        if path := self._prompt_path(".py", column_names):
            self._submit_write(path, partial(_write_script, session.experiment, session.run))

    def export_data(self) -> None:
        session = self._get_frame().session
        dataset = session.get_dataset()
        if dataset and (path := self._prompt_path(".csv", list_column_names([session.experiment]))):
            self._submit_write(path, partial(_write_content, partial(csv_export.encode_dataset_csv, dataset)))

    def export_history(self) -> None:
        if (run := self._get_frame().session.run) and (path := self._prompt_path(".csv")):
            self._submit_write(path, partial(_write_content, partial(csv_export.encode_history_csv, run)))

    def copy_image(self, widget: QWidget) -> None:
        QGuiApplication.clipboard().setImage(widget.grab().toImage())
        self._workspace.notification_requested.emit(msg("Copied."))

    def export_image(self, widget: QWidget, suffix: str) -> None:
        if path := self._prompt_path(suffix, self._list_drawn_columns()):
            try:
                if suffix != ".gif":
                    images.save_image(widget, path)
                elif not self._export_animation(widget, path):
                    return
            except InputError as error:
                self._report_result(path, error)
            else:
                self._report_result(path)

    def collect_result(self) -> None:
        if job := self.worker.poll():
            if isinstance(job.result, SessionState):
                self._workspace.preferences.add_recent_file(job.context)
                self._workspace.autosaver.mark_saved(job.result)
            self._report_result(job.context, job.error)

    def _list_drawn_columns(self) -> list[str]:
        session = self._get_frame().session
        dataset = session.get_dataset()
        table = session.experiment.data.table
        if dataset is None or table is None or table.image_size:
            return []
        try:
            names = session.experiment.scene.get_used_columns(dataset, session.experiment.settings)
        except InputError:  # a setting names no column, so the plots show no data
            return []
        return [name for name in dict.fromkeys(names) if name]

    def _prompt_path(
        self,
        suffix: str,
        column_names: Sequence[str] = (),
        stem_suffix: str = "",
        protects_inputs: bool = True,
    ) -> Path | None:
        """Return the path to write, or None if the user cancels or that file must not be replaced."""
        scene = self._get_frame().session.experiment.scene
        stem = f"{scene.topic_id}-{scene.id}{stem_suffix}"
        path = prompt_save_path(self._get_frame(), stem, suffix, column_names)
        if path is None:
            return None
        input_paths = self._workspace.list_input_paths() if protects_inputs else []
        try:
            check_output_path(path, suffix, input_paths)
        except InputError as error:
            self._report_result(path, error)
            return None
        return path

    def _submit_write(self, path: Path, write: Callable[[Path], object]) -> None:
        wait_until(lambda: not self.worker.busy)
        self.worker.submit(partial(write, path), path)

    def _report_result(self, path: Path, error: Exception | None = None) -> None:
        self._workspace.notification_requested.emit(
            str(error) if error else msg("Saved {file}.", file=path.name)
        )

    def _export_animation(self, widget: QWidget, path: Path) -> bool:
        from mlgui.app.export.animation import save_animation  # late, for a quick start

        dialog = QProgressDialog(tr("Making the animation…"), tr("Cancel"), 0, 101, self._get_frame())
        dialog.setWindowModality(Qt.WindowModality.WindowModal)
        dialog.show()

        def report_progress(fraction: float) -> bool:
            dialog.setValue(round(100 * fraction))
            return not dialog.wasCanceled()

        try:
            return save_animation(widget, self._get_frame(), path, report_progress)
        finally:
            dialog.deleteLater()
