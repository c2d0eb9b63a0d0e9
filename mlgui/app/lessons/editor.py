"""The editor in which a teacher makes a lesson, by capturing the window's state for each step."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from mlgui.app.export.save_dialog import prompt_save_path
from mlgui.app.state.scene_session import SceneSession
from mlgui.app.state.workspace import Workspace
from mlgui.base.messages import InputError, get_language, msg, tr
from mlgui.contract.settings import ControlLocation
from mlgui.runtime.lesson import MAX_STEP_COUNT, Lesson, LessonStep, LocalisedText, Question, localise_text
from mlgui.runtime.report import to_json_value
from mlgui.storage import lesson_file
from mlgui.storage.output_paths import check_output_path
from mlgui.storage.used_columns import list_column_names, reduce_lesson
from mlgui.widgets.buttons import Button, ComboBox
from mlgui.widgets.confirmation import ask_confirmation
from mlgui.widgets.labels import make_label, set_accessible_text
from mlgui.widgets.layouts import make_column, make_row, wrap_in_widget
from mlgui.widgets.theme import scale_pixels

CHECKED = Qt.CheckState.Checked
SETTING_KEY_ROLE = Qt.ItemDataRole.UserRole


class LessonEditor(QDialog):
    """Edits the workspace's draft, in the language that was current when it was created."""

    preview_requested = Signal(object)  # a Lesson

    def __init__(
        self, get_session: Callable[[], SceneSession], workspace: Workspace, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Make a lesson"))
        self.resize(scale_pixels(760), scale_pixels(480))
        self._get_session = get_session
        self._workspace = workspace
        self._language = get_language()
        self._titles: LocalisedText = {}
        self.steps: list[LessonStep] = []
        self._create_widgets()
        self._lay_out_widgets()
        self._connect_signals()
        self.edit_lesson(workspace.get_draft())

    def _create_widgets(self) -> None:
        self.title_entry = QLineEdit()
        self.question_entry = QLineEdit()
        self.text_entry = QPlainTextEdit()
        self.step_list = QListWidget()
        self.control_list = QListWidget()
        self.result_combo = ComboBox(msg("The result to predict"))
        self.highlight_combo = ComboBox(msg("The control to highlight"))
        self.status_label = make_label(
            msg("Set up the main window, then capture it as a step."), "small", wrap=True
        )
        names = (
            msg("Title"),
            msg("Question"),
            msg("Text"),
            msg("Steps"),
            msg("Controls to show; none ticked shows all"),
        )
        for widget, name in zip(
            (self.title_entry, self.question_entry, self.text_entry, self.step_list, self.control_list),
            names,
            strict=True,
        ):
            set_accessible_text(widget, name)
        self.text_entry.setTabChangesFocus(True)
        self.capture_button = Button(msg("Capture as a step"), "camera", style="primary")
        self.move_up_button, self.move_down_button, self.remove_button = (
            Button(icon=icon, tooltip=tooltip)
            for icon, tooltip in (
                ("arrow-up", msg("Move up")),
                ("arrow-down", msg("Move down")),
                ("delete", msg("Remove this step")),
            )
        )
        self.capture_change_button = Button(
            msg("Capture the change"),
            tooltip=msg(
                "Change the settings in the main window, then press this. The question applies that change."
            ),
        )
        self.preview_button = Button(msg("Try it"))
        self.save_button = Button(msg("Save…"))

    def _lay_out_widgets(self) -> None:
        def make_caption(widget: QWidget) -> QWidget:
            return make_label(widget.accessibleName(), "small")

        left = wrap_in_widget(
            make_column(
                make_caption(self.title_entry),
                self.title_entry,
                self.capture_button,
                (self.step_list, 1),
                make_row(self.move_up_button, self.move_down_button, self.remove_button, None),
                spacing=4,
            )
        )
        middle = make_column(
            make_caption(self.text_entry),
            (self.text_entry, 1),
            make_caption(self.question_entry),
            self.question_entry,
            self.capture_change_button,
            make_caption(self.result_combo),
            self.result_combo,
            spacing=4,
        )
        right = make_column(
            make_caption(self.control_list),
            (self.control_list, 1),
            make_caption(self.highlight_combo),
            self.highlight_combo,
            spacing=4,
        )
        self._details = wrap_in_widget(
            make_row((wrap_in_widget(middle), 3), (wrap_in_widget(right), 2), spacing=10)
        )
        self.setLayout(
            make_column(
                make_row((left, 2), (self._details, 5), spacing=10),
                make_row((self.status_label, 1), self.preview_button, self.save_button),
                margin=10,
            )
        )

    def _connect_signals(self) -> None:
        for button, action in (
            (self.capture_button, self._capture_step),
            (self.move_up_button, partial(self._move_step, -1)),
            (self.move_down_button, partial(self._move_step, 1)),
            (self.remove_button, self._confirm_removal),
            (self.capture_change_button, self._capture_change),
            (self.preview_button, self._preview_lesson),
            (self.save_button, self._save_lesson),
        ):
            button.setAutoDefault(False)
            button.clicked.connect(action)
        for signal in (
            self.text_entry.textChanged,
            self.question_entry.textEdited,
            self.control_list.itemChanged,
            self.result_combo.picked,
            self.highlight_combo.picked,
        ):
            signal.connect(self._store_edits)
        self.step_list.currentRowChanged.connect(self._show_step)
        self.title_entry.textEdited.connect(self._edit_title)

    @property
    def draft(self) -> Lesson:
        return Lesson("", self._titles, tuple(self.steps))

    def _save_draft(self) -> None:
        self._workspace.set_draft(self.draft)

    def _edit_title(self) -> None:
        self._titles = self._merge_text(self._titles, self.title_entry.text())
        self._save_draft()

    def _localise(self, text: LocalisedText) -> str:
        return localise_text(text, self._language)

    def _merge_text(self, text: LocalisedText, shown_text: str) -> LocalisedText:
        """Store an edit of `shown_text` under the editor's language, and keep the other languages."""
        return text if shown_text == self._localise(text) else {**text, self._language: shown_text}

    def offer_lesson(self, lesson: Lesson) -> None:
        """Edit `lesson`. It replaces a draft that has steps only after confirmation."""
        if not self.steps:
            self.edit_lesson(lesson)
        elif lesson.steps != self.lesson.steps:
            question = msg("Revise “{title}” in place of your draft?", title=self._localise(lesson.title))
            accept_text = msg("Replace the draft")
            reject_text = msg("Keep the draft")
            ask_confirmation(self, question, accept_text, reject_text, partial(self.edit_lesson, lesson))

    @property
    def lesson(self) -> Lesson:
        """The draft, without the questions that lack a prompt or a change of settings."""
        steps = (
            step
            if step.question and step.question.change and localise_text(step.question.prompt)
            else step._replace(question=None)
            for step in self.steps
        )
        return self.draft._replace(steps=tuple(steps))

    def edit_lesson(self, lesson: Lesson) -> None:
        self.steps = list(lesson.steps)
        self._titles = lesson.title
        self.title_entry.setText(self._localise(lesson.title))
        self._list_steps(0)

    def _list_steps(self, current_row: int) -> None:
        with QSignalBlocker(self.step_list):
            self.step_list.clear()
            self.step_list.addItems(
                [f"{number}. {step.experiment.scene.info.title}" for number, step in enumerate(self.steps, 1)]
            )
            self.step_list.setCurrentRow(min(current_row, len(self.steps) - 1))
        for widget in (
            self._details,
            self.move_up_button,
            self.move_down_button,
            self.remove_button,
            self.preview_button,
            self.save_button,
        ):
            widget.setEnabled(bool(self.steps))
        self.capture_button.setEnabled(len(self.steps) < MAX_STEP_COUNT)
        self._show_step()
        self._save_draft()

    def _show_step(self) -> None:
        if not self.steps:
            return
        step = self.steps[self.step_list.currentRow()]
        labels = {
            key: setting.label
            for key, setting in step.experiment.scene.settings_by_key.items()
            if setting.location is not ControlLocation.PLOT
        }
        with QSignalBlocker(self.text_entry), QSignalBlocker(self.control_list):
            self.text_entry.setPlainText(self._localise(step.text))
            self.question_entry.setText(self._localise(step.question.prompt) if step.question else "")
            report_key = step.question.report_key if step.question else "iterations"
            self.result_combo.set_options({report_key: report_key}, report_key)
            self.highlight_combo.set_options({"": msg("None"), **labels}, step.highlight)
            self.control_list.clear()
            for key, label in labels.items():
                item = QListWidgetItem(str(label), self.control_list)
                item.setData(SETTING_KEY_ROLE, key)
                item.setCheckState(CHECKED if key in step.controls else Qt.CheckState.Unchecked)

    def _store_edits(self) -> None:
        step = self.steps[self.step_list.currentRow()]
        items = map(self.control_list.item, range(self.control_list.count()))
        old_question = step.question or Question({}, {}, "")
        self.steps[self.step_list.currentRow()] = step._replace(
            text=self._merge_text(step.text, self.text_entry.toPlainText()),
            controls=tuple(item.data(SETTING_KEY_ROLE) for item in items if item.checkState() == CHECKED),
            highlight=self.highlight_combo.currentData(),
            question=old_question._replace(
                prompt=self._merge_text(old_question.prompt, self.question_entry.text()),
                report_key=self.result_combo.currentData(),
            ),
        )
        self._save_draft()

    def _capture_step(self) -> None:
        experiment, cursor = self._get_session().state.current
        self.steps.insert(self.step_list.currentRow() + 1, LessonStep(experiment, {}, cursor))
        self._list_steps(self.step_list.currentRow() + 1)
        self.text_entry.setFocus()

    def _capture_change(self) -> None:
        session = self._get_session()
        step = self.steps[self.step_list.currentRow()]
        experiment = session.experiment
        run = session.run
        step_values = step.experiment.values
        is_same_scene = experiment.scene is step.experiment.scene
        changes = {
            key: value
            for key, value in experiment.values.items()
            if is_same_scene and value != step_values[key] and experiment.scene.settings_by_key[key].is_saved
        }
        if not (changes and run and session.snapshot and not session.failure):
            self.status_label.setText(tr("First change a setting of this step's scene in the main window."))
            return
        results = to_json_value(
            run.scene.compute_results(
                session.snapshot.problem, session.snapshot.settings, session.snapshot.state
            )
        )
        report_keys = [
            *(name for name, value in results.items() if isinstance(value, float | int)),
            "iterations",
        ]
        self.result_combo.set_options({name: name for name in report_keys}, report_keys[0])
        self.steps[self.step_list.currentRow()] = step._replace(
            question=Question(step.question.prompt if step.question else {}, changes, "")
        )
        self._store_edits()
        self.status_label.setText(
            tr(
                "The question will apply: {changes}",
                changes=[run.describe_setting(*pair) for pair in changes.items()],
            )
        )

    def _move_step(self, offset: int) -> None:
        index = self.step_list.currentRow()
        new_index = min(max(index + offset, 0), len(self.steps) - 1)
        self.steps.insert(new_index, self.steps.pop(index))
        self._list_steps(new_index)

    def _confirm_removal(self) -> None:
        if self.text_entry.toPlainText() or self.question_entry.text():
            ask_confirmation(
                self,
                tr("Its text will be lost."),
                tr("Remove this step"),
                tr("Keep the step"),
                self._remove_step,
            )
        else:
            self._remove_step()

    def _remove_step(self) -> None:
        del self.steps[self.step_list.currentRow()]
        self._list_steps(self.step_list.currentRow())

    def _preview_lesson(self) -> None:
        self.preview_requested.emit(self.lesson)

    def _save_lesson(self) -> None:
        """Write the lesson to hand out, which holds only the columns that its steps use."""
        try:
            lesson = reduce_lesson(self.lesson)
            column_names = list_column_names(step.experiment for step in lesson.steps)
            if path := prompt_save_path(self, "lesson", lesson_file.SUFFIX, column_names):
                check_output_path(path, lesson_file.SUFFIX, input_paths=())
                lesson_file.save_lesson(path, lesson)
                self.status_label.setText(tr("Saved {file}.", file=path.name))
        except InputError as error:
            self.status_label.setText(str(error))
