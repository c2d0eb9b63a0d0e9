"""The window's commands. The menu bar, the shortcuts and the heading's buttons share these actions."""

from collections.abc import Mapping

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QWidget

from mlgui.app.state.scene_session import SceneSession
from mlgui.app.window.appearance import TEXT_SIZES
from mlgui.base.messages import Text, msg
from mlgui.contract.capabilities import SupportsScriptExport
from mlgui.widgets.labels import escape_mnemonics

Key = QKeySequence.StandardKey


class Action(QAction):
    """An action whose `label` is plain text that can be translated again. Menus show the first of `keys`."""

    def __init__(self, label: Text, parent: QObject, *keys: QKeySequence.StandardKey | str) -> None:
        super().__init__(parent)
        self._label = label
        # On macOS the default role moves any text that starts like "About" or "Settings" to the app menu.
        self.setMenuRole(QAction.MenuRole.NoRole)
        sequences: list[QKeySequence] = []
        for key in keys:
            sequences += [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        self.setShortcuts(list(dict.fromkeys(sequences)))  # a repeated sequence would be ambiguous
        self.update_text()

    def update_text(self) -> None:
        self.setText(
            escape_mnemonics(self._label).replace("\t", " ")
        )  # a tab would start the shortcut column


class ChoiceGroup(QActionGroup):
    """Mutually exclusive actions, one for each value of `labels`."""

    chosen = Signal(str)

    def __init__(self, labels: Mapping[str, Text], parent: QObject) -> None:
        super().__init__(parent)
        for value, label in labels.items():
            action = Action(label, self)
            action.setCheckable(True)
            action.setData(value)
            self.addAction(action)
        self.triggered.connect(self._emit_choice)

    def check_value(self, value: str) -> None:
        for action in self.actions():
            action.setChecked(action.data() == value)

    def _emit_choice(self, action: QAction) -> None:
        self.chosen.emit(action.data())


class WindowActions(QObject):
    def __init__(self, window: QWidget, is_embedded: bool) -> None:
        """An embedded window must not quit its host, or add to the host's application menu on macOS."""
        super().__init__(window)
        self.open_file = Action(msg("Open…"), self, Key.Open)
        self.show_recent_work = Action(msg("Recent work…"), self)
        self.save_session = Action(msg("Save…"), self, Key.Save)
        self.export_data = Action(msg("Data as CSV…"), self)
        self.export_history = Action(msg("History as CSV…"), self)
        self.export_script = Action(msg("NumPy script…"), self)
        self.export_used_columns = Action(msg("Work with the used columns only…"), self)

        self.undo = Action(msg("Undo"), self, Key.Undo)
        self.redo = Action(msg("Redo"), self, "Ctrl+Shift+Z", Key.Redo)
        self.paste = Action(msg("Paste a table or a photo"), self, Key.Paste)
        self.reset_topic = Action(msg("Reset tab"), self)

        self.toggle_presenting = Action(msg("Present"), self, "F5")
        self.toggle_dark_theme = Action(msg("Dark"), self)
        self.enlarge_text = Action(msg("Larger text"), self, Key.ZoomIn, "Ctrl+=")
        self.reduce_text = Action(msg("Smaller text"), self, Key.ZoomOut)
        self.text_sizes = ChoiceGroup({str(size): f"{size:.0%}" for size in TEXT_SIZES}, self)
        self.languages = ChoiceGroup({"en": "English", "ja": "日本語"}, self)
        self.code_languages = ChoiceGroup({"": msg("None"), "octave": "Octave", "numpy": "NumPy"}, self)
        self.show_code = Action(msg("Show the code"), self)

        self.previous_step = Action(msg("Previous step"), self, "PgUp")
        self.next_step = Action(msg("Next step"), self, "PgDown")
        self.edit_lesson = Action(msg("Make a lesson…"), self)

        self.explain_scene = Action(msg("What am I looking at?"), self, "F1")
        self.search = Action(msg("Search"), self, "Ctrl+K")
        self.show_shortcuts = Action(msg("Shortcuts"), self)
        self.show_about = Action(msg("About mlgui"), self)

        if is_embedded:
            self.close_window = Action(msg("Close"), self, "Ctrl+W", Key.Close)
        else:
            self.close_window = Action(msg("Quit"), self, "Ctrl+Q", Key.Quit)  # Windows has no standard key
            self.close_window.setMenuRole(QAction.MenuRole.QuitRole)
            self.show_about.setMenuRole(QAction.MenuRole.AboutRole)
        self.toggle_presenting.setCheckable(True)
        self.toggle_dark_theme.setCheckable(True)
        # A shortcut needs a visible widget that holds its action, and presenter mode hides the menu bar.
        window.addActions([action for action in self.findChildren(Action) if action.shortcuts()])

    def update_texts(self) -> None:
        for action in self.findChildren(Action):
            action.update_text()

    def enable_for_session(self, session: SceneSession) -> None:
        """Enable the actions that apply to `session`, and disable the others."""
        scene = session.experiment.scene
        self.undo.setEnabled(bool(session.undo_stack.past))
        self.redo.setEnabled(bool(session.undo_stack.future))
        self.save_session.setEnabled(scene.info.is_serialisable)
        self.export_used_columns.setEnabled(scene.info.is_serialisable)
        self.export_data.setEnabled(bool(scene.data_requirements.source_ids))
        self.export_history.setEnabled(bool(session.run and session.run.history.get_metrics().metric_names))
        self.export_script.setEnabled(isinstance(scene, SupportsScriptExport))
