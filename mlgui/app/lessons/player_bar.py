"""The bar that shows a lesson's step: its text, its question or challenge, and the navigation."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from mlgui.app.state.scene_session import SceneSession
from mlgui.base.messages import Text, msg
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.lesson import Lesson, LessonStep, Question, evaluate_conditions, localise_text
from mlgui.runtime.report import run_and_report
from mlgui.runtime.run import AnyRun
from mlgui.widgets import worker_notifier
from mlgui.widgets.buttons import Button
from mlgui.widgets.labels import ElidedLabel, make_label
from mlgui.widgets.layouts import make_column, make_row, wrap_in_widget

DIRECTION_LABELS = {"up": msg("It rises"), "same": msg("About the same"), "down": msg("It falls")}


def _compute_answer(
    question: Question, experiment: Experiment, run: AnyRun | None
) -> tuple[str, float, float]:
    """Return the direction in which the question's value changes, and that value before and after."""
    experiments = experiment, experiment.with_settings(question.change)
    return question.compare_reports(
        *(run_and_report(variant, run, with_findings=False) for variant in experiments)
    )


def _is_goal_met(step: LessonStep, experiment: Experiment, run: AnyRun | None) -> bool:
    is_same_task = (experiment.scene, experiment.data) == (step.experiment.scene, step.experiment.data)
    with_findings = any(name.startswith("findings") for name, _, _ in step.goal)
    return is_same_task and evaluate_conditions(step.goal, run_and_report(experiment, run, with_findings))


class LessonBar(QFrame):
    move_requested = Signal(int)  # the offset in steps
    closed = Signal()
    answered = Signal()  # the question was answered, or the challenge met

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.worker = worker_notifier.create_worker()
        self._step: LessonStep | None = None
        self._session: SceneSession | None = None
        self.title = ElidedLabel(role="accent", bold=True)
        self.text = make_label(style="teaching", wrap=True)
        self.prompt = make_label(style="teaching", wrap=True)
        self.choice_buttons = {direction: Button(label) for direction, label in DIRECTION_LABELS.items()}
        self.solution_button = Button(msg("Show me"))
        self.back_button = Button(icon="chevron-left", tooltip=msg("Previous step (Page Up)"))
        self.next_button = Button(style="primary", tooltip=msg("Next step (Page Down)"))
        self.leave_button = Button(icon="close", tooltip=msg("Leave the lesson"), style="flat")
        self._task_row = wrap_in_widget(
            make_row((self.prompt, 1), *self.choice_buttons.values(), self.solution_button)
        )
        text_column = make_column(self.title, self.text, self._task_row, spacing=2)
        layout = make_row(
            wrap_in_widget(text_column), self.back_button, self.next_button, self.leave_button, margin=7
        )
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        for direction, button in self.choice_buttons.items():
            button.clicked.connect(partial(self._reveal_answer, direction))
        self.solution_button.clicked.connect(self._apply_solution)
        self.back_button.clicked.connect(partial(self.move_requested.emit, -1))
        self.next_button.clicked.connect(self.advance_step)
        self.leave_button.clicked.connect(self.closed)
        worker_notifier.add_listener(self._collect_result)

    def show_step(self, lesson: Lesson, index: int, session: SceneSession) -> None:
        """Show step `index` of `lesson`, whose experiment runs in `session`."""
        self.clear_step()
        step = self._step = lesson.steps[index]
        self._session = session
        self.title.set_text(f"{localise_text(lesson.title)} · {index + 1} / {len(lesson.steps)}")
        self.text.setText(localise_text(step.text))
        self.back_button.setEnabled(index > 0)
        self.next_button.setText(str(msg("Next") if index + 1 < len(lesson.steps) else msg("Finish")))
        self._task_row.setVisible(bool(step.question or step.goal))
        self._show_prompt(
            localise_text(step.question.prompt) if step.question else msg("Challenge: not there yet."),
            shows_choices=bool(step.question),
        )
        if step.goal:
            session.experiment_changed.connect(self._check_goal)
        self.show()

    def clear_step(self) -> None:
        if self._session and self._step and self._step.goal:
            self._session.experiment_changed.disconnect(self._check_goal)
        self.worker.cancel()
        self._step = self._session = None
        self.hide()

    def advance_step(self) -> None:
        """Reveal an open question's answer, since a clicker cannot choose one, or else go on a step."""
        if self.choice_buttons["up"].isVisible():
            self._reveal_answer("")
        else:
            self.move_requested.emit(1)

    def _show_prompt(self, text: Text, shows_choices: bool = False) -> None:
        self.prompt.setText(str(text))
        self.solution_button.setVisible(bool(self._step and self._step.solution))
        for button in self.choice_buttons.values():
            button.setVisible(shows_choices)

    def _reveal_answer(self, direction: str) -> None:
        if self._session and self._step and (question := self._step.question):
            self.worker.submit(
                partial(_compute_answer, question, self._step.experiment, self._session.run), direction
            )
            self._session.apply_experiment(self._step.experiment.with_settings(question.change))
            self._show_prompt(msg("Computing…"))
            self.answered.emit()

    def _apply_solution(self) -> None:
        if self._session and self._step and self._step.solution:
            self._session.apply_experiment(self._step.experiment.with_settings(self._step.solution))

    def _check_goal(self) -> None:
        if self._session and self._step:
            self.worker.submit(partial(_is_goal_met, self._step, self._session.experiment, self._session.run))

    def _collect_result(self) -> None:
        if not (job := self.worker.poll()):
            return
        if job.context is None:
            self._show_prompt(msg("✓ Challenge met.") if job.result else msg("Challenge: not there yet."))
            if job.result:
                self.answered.emit()
        elif job.error:
            self._show_prompt(str(job.error))
        else:
            direction, before, after = job.result
            mark = "" if not job.context else "✓ " if job.context == direction else "✗ "
            self._show_prompt(
                mark
                + str(
                    msg(
                        "{fate}: from {before} to {after}.",
                        fate=DIRECTION_LABELS[direction],
                        before=before,
                        after=after,
                    )
                )
            )
