"""The card that shows the doctor's findings, or the error that prevented a run."""

import traceback

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QApplication, QFrame, QSizePolicy

from mlgui.app.state.scene_session import SceneSession
from mlgui.base.messages import InputError, Text, msg
from mlgui.contract.data_selection import DATA_KEYS
from mlgui.contract.finding import Finding
from mlgui.data.column_conversion import ColumnError
from mlgui.runtime.experiment import Experiment
from mlgui.widgets.buttons import Button
from mlgui.widgets.labels import ElidedLabel, escape_mnemonics, make_label, set_accessible_text
from mlgui.widgets.layouts import make_column, make_row, wrap_in_widget


class FindingsCard(QFrame):
    columns_requested = Signal()

    def __init__(self, session: SceneSession) -> None:
        super().__init__()
        self.setObjectName("doctor")
        self._session = session
        self._index = 0
        self._hides_details = False
        self.title = ElidedLabel(role="ink", bold=True)
        self.message = make_label(wrap=True)
        self.fix_button = Button(tooltip=msg("Apply the fix"), style="primary")
        self.next_button = Button(tooltip=msg("Show the next finding"), style="flat")
        self.hint_button = Button(msg("Hint"), tooltip=msg("Show the doctor's reasons and its fix"))
        self.columns_button = Button(msg("Choose columns…"))
        self.reset_settings_button = Button(
            msg("Reset settings"), tooltip=msg("Restore the default settings, and keep the data")
        )
        self._fix_row = wrap_in_widget(
            make_row(self.fix_button, self.columns_button, self.reset_settings_button, None)
        )
        self.copy_button = Button(msg("Copy details"))
        self.reset_scene_button = Button(msg("Reset tab"))
        self._fault_row = wrap_in_widget(make_row(self.copy_button, self.reset_scene_button, None))
        layout = make_column(
            make_row((self.title, 1), self.hint_button, self.next_button),
            self.message,
            self._fix_row,
            self._fault_row,
            spacing=3,
        )
        layout.setContentsMargins(10, 5, 8, 7)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        self.hide()
        self.fix_button.clicked.connect(self._apply_fix)
        self.columns_button.clicked.connect(self.columns_requested)
        self.reset_settings_button.clicked.connect(self._reset_settings)
        self.next_button.clicked.connect(self._show_next_finding)
        self.hint_button.clicked.connect(self.show_details)
        self.copy_button.clicked.connect(self._copy_details)
        self.reset_scene_button.clicked.connect(self._reset_scene)
        session.findings_changed.connect(self._show_first_finding)
        QTimer.singleShot(0, self, self._refresh)  # once it has a parent, or it would show as a window

    @property
    def finding(self) -> Finding | None:
        findings = self._session.findings
        return findings[self._index % len(findings)] if findings else None

    def hide_details(self) -> None:
        """Show only each finding's title, since its evidence and fix would reveal a lesson's answer."""
        self._hides_details = True
        self._refresh()

    def show_details(self) -> None:
        if self._hides_details:
            self._hides_details = False
            self._refresh()

    def _apply_fix(self) -> None:
        failure = self._session.failure
        source = failure if isinstance(failure, ColumnError) else self.finding
        if source and source.fix:
            fixed = self._session.experiment.without_events().with_settings(source.fix)
            self._session.apply_experiment(fixed, is_edit=bool(source.fix.keys() & DATA_KEYS))
        else:
            self.columns_requested.emit()

    def _reset_settings(self) -> None:
        self._session.apply_experiment(self._get_default_experiment())

    def _get_default_experiment(self) -> Experiment:
        experiment = self._session.experiment
        return Experiment.from_scene(experiment.scene, experiment.data)

    def _show_buttons(self, action: Text | None, has_input_error: bool) -> None:
        """For an input error with no known fix, offer the columns step or the default settings."""
        experiment = self._session.experiment
        has_columns = (
            bool(experiment.scene.data_requirements.source_ids)
            and not experiment.scene.data_requirements.is_image
        )
        is_column_error = isinstance(self._session.failure, ColumnError)
        is_changed = experiment != self._get_default_experiment()
        self.fix_button.setText(escape_mnemonics(action or ""))
        self.fix_button.setVisible(action is not None)
        self.columns_button.setVisible(has_input_error and has_columns)
        self.reset_settings_button.setVisible(has_input_error and is_changed and not is_column_error)
        self._fix_row.setVisible(action is not None or has_input_error)
        needs_reset = has_input_error and not (has_columns or is_changed)
        self._fault_row.setVisible(needs_reset or not isinstance(self._session.failure, InputError | None))

    def _copy_details(self) -> None:
        if failure := self._session.failure:
            QApplication.clipboard().setText("".join(traceback.format_exception(failure)))

    def _reset_scene(self) -> None:
        self._session.apply_experiment(Experiment.from_scene(self._session.experiment.scene))

    def _show_first_finding(self) -> None:
        self._index = 0
        self._refresh()

    def _show_next_finding(self) -> None:
        self._index += 1
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        finding = self.finding
        count = len(session.findings or ())
        is_withheld = self._hides_details and finding is not None
        self.hint_button.setVisible(is_withheld)
        self.next_button.setVisible(count > 1 and not is_withheld)
        source = session.failure if isinstance(session.failure, ColumnError) else finding
        self._show_buttons(
            source.action if source and not is_withheld else None, isinstance(session.failure, InputError)
        )
        if isinstance(session.failure, InputError):
            set_accessible_text(self.fix_button, msg("Apply the fix"))
            self._show_message("bad", msg("This cannot run yet"), str(session.failure))
        elif session.failure:
            traceback.print_exception(session.failure)
            self._show_message("bad", msg("mlgui hit a fault of its own"), repr(session.failure))
        elif finding and session.run:
            self._show_message(
                "warn", msg("Doctor: {title}", title=finding.title), "" if is_withheld else finding.message
            )
            self.next_button.setText(
                str(msg("{index} of {count} ›", index=self._index % count + 1, count=count))
            )
            changes = [str(session.run.describe_setting(name, value)) for name, value in finding.fix.items()]
            set_accessible_text(self.fix_button, finding.action or msg("Apply the fix"), "; ".join(changes))
        else:
            self._show_message("good", msg("Doctor: no fault found"), "")
        # Last, or its first frame has room for the rows that were hidden above.
        self.setVisible(session.failure is not None or session.findings is not None)

    def _show_message(self, severity: str, title: Text, message: Text) -> None:
        self.title.set_text(title)
        self.message.setText(str(message))
        self.message.setVisible(bool(message))
        if self.property("mood") != severity:
            self.setProperty("mood", severity)
            self.style().polish(self)
            self.update()
