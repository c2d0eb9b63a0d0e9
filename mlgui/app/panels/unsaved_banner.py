"""The notice of a failed autosave, which stays until that work is saved."""

from PySide6.QtWidgets import QFrame

from mlgui.app.state.autosave import DraftTask, RecentTask, SaveTask
from mlgui.app.state.workspace import Workspace
from mlgui.base.messages import Text, msg, tr
from mlgui.widgets.buttons import Button
from mlgui.widgets.labels import make_label
from mlgui.widgets.layouts import make_row


def describe_unsaved_work(workspace: Workspace) -> str:
    """Return one line for each reason of failure, with the work that it left unsaved."""
    names_by_reason: dict[str, list[str]] = {}
    for task, reason in workspace.autosaver.failures:
        names_by_reason.setdefault(str(reason), []).append(str(_describe_task(workspace, task)))
    return "\n".join(
        tr("Not saved: {names}. Reason: {reason}", names=list(dict.fromkeys(names)), reason=reason)
        for reason, names in names_by_reason.items()
    )


def _describe_task(workspace: Workspace, task: SaveTask) -> Text:
    if isinstance(task, DraftTask):
        return msg("the lesson draft")
    name = workspace.describe_scene(task.state.experiment.scene)
    return msg("{scene} (in Recent work)", scene=name) if isinstance(task, RecentTask) else name


class UnsavedBanner(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("unsaved")
        self._workspace = workspace
        self.message = make_label(wrap=True)
        self.retry_button = Button(msg("Try again"))
        self.save_button = Button(
            msg("Save…"), tooltip=msg("Save the scene on screen to a file of your choice")
        )
        self.setLayout(make_row((self.message, 1), self.retry_button, self.save_button, margin=6))
        self.retry_button.clicked.connect(workspace.autosaver.retry_all)
        workspace.autosaver.failures_changed.connect(self.refresh)
        self.hide()

    def refresh(self) -> None:
        self.message.setText(describe_unsaved_work(self._workspace))
        self.setVisible(bool(self.message.text()))
