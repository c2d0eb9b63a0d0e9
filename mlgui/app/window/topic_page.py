"""A tab: its heading, its row of scenes, and a frame for each scene that has been shown."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QStackedLayout, QWidget

from mlgui.app.panels.scene_frame import ROW_SPACING, SPACING, SceneFrame
from mlgui.app.state.workspace import Workspace
from mlgui.app.window.actions import WindowActions
from mlgui.base.messages import msg
from mlgui.contract.data_selection import DataSelection
from mlgui.contract.scene import AnyScene
from mlgui.contract.settings import SettingValues
from mlgui.contract.topic import Topic
from mlgui.runtime.experiment import Experiment
from mlgui.storage.column_choice import adapt_to_scene, has_column_choice
from mlgui.widgets import theme
from mlgui.widgets.buttons import Button, SegmentedControl
from mlgui.widgets.labels import WrappingLabel, format_native_shortcuts, make_label
from mlgui.widgets.layouts import make_column, make_row, show_stacked_page

FOLDED_WIDTH_FRACTION = 0.6  # of a question's width on one line, which it needs on two


class TopicPage(QWidget):
    session_changed = Signal()  # another scene is shown, or a scene's experiment has changed
    image_menu_requested = Signal(object)  # the plot
    lessons_menu_requested = Signal(object)  # this and the next two: the button to open the menu under
    export_menu_requested = Signal(object)
    main_menu_requested = Signal(object)

    def __init__(
        self, topic: Topic, workspace: Workspace, actions: WindowActions, is_presenting: bool
    ) -> None:
        super().__init__()
        self.topic = topic
        self.frames: dict[str, SceneFrame] = {}
        self._workspace = workspace
        self._is_presenting = is_presenting
        self._frame_stack = QStackedLayout()
        self._title = make_label(topic.title, "title")
        self.scenes = SegmentedControl({scene.id: scene.info.title for scene in topic.scenes}, "scene")
        self.question = WrappingLabel()
        self.question.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.help_button = Button(
            icon="help-circle-outline", tooltip=msg("What am I looking at?"), style="flat"
        )
        self.lessons_button = Button(icon="school-outline", tooltip=msg("Lessons"))
        self.export_button = Button(icon="tray-arrow-up", tooltip=msg("Export"))
        self.present_button = Button(icon="presentation", tooltip=msg("Present"))
        self.undo_button = Button(icon="undo", tooltip=format_native_shortcuts(msg("Undo (Ctrl+Z)")))
        self.redo_button = Button(icon="redo", tooltip=format_native_shortcuts(msg("Redo (Ctrl+Shift+Z)")))
        self.menu_button = Button(icon="menu", tooltip=msg("Menu: open, save, export, present, language"))
        self._labelled_buttons = self.lessons_button, self.export_button, self.present_button
        self.buttons = [self.help_button, *self._labelled_buttons, self.undo_button, self.redo_button]
        self.buttons.append(self.menu_button)
        heading = make_row(
            self._title, self.scenes, (self.question, 1), make_row(*self.buttons, spacing=4), spacing=10
        )
        layout = make_column(heading, self._frame_stack, spacing=ROW_SPACING)
        layout.setContentsMargins(SPACING, ROW_SPACING, SPACING, ROW_SPACING)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.scenes.setVisible(len(topic.scenes) > 1)
        self.menu_button.setVisible(is_presenting)  # in place of the menu bar
        for button in (self.undo_button, self.redo_button, self.export_button, self.present_button):
            button.setHidden(is_presenting)

        self.scenes.picked.connect(self.show_scene)
        _bind_button(self.help_button, actions.explain_scene)
        _bind_button(self.present_button, actions.toggle_presenting)
        _bind_button(self.undo_button, actions.undo)
        _bind_button(self.redo_button, actions.redo)
        self.lessons_button.clicked.connect(self._request_lessons_menu)
        self.export_button.clicked.connect(self._request_export_menu)
        self.menu_button.clicked.connect(self._request_main_menu)

    def resizeEvent(self, event: object) -> None:
        """The buttons show their labels if every scene's question then still fits on two lines."""
        for button in self._labelled_buttons:
            button.setText(button.accessibleName())
        question_width = max(
            theme.measure_text_width(str(scene.info.question)) for scene in self.topic.scenes
        )
        widgets = self._title, self.scenes, *self.buttons
        used_width = sum(widget.sizeHint().width() + SPACING for widget in widgets)
        if used_width + FOLDED_WIDTH_FRACTION * question_width > self.width():
            for button in self._labelled_buttons:
                button.setText("")

    @property
    def frame(self) -> SceneFrame:
        frame = self._frame_stack.currentWidget()
        assert isinstance(frame, SceneFrame)
        return frame

    def get_frame(self, scene: AnyScene, fallback: Experiment | None = None) -> SceneFrame:
        """Return the frame of `scene`, created at first use. `fallback` is for `Workspace.get_session`."""
        if scene.id not in self.frames:
            session = self._workspace.get_session(scene, fallback)
            code_language = self._workspace.preferences.get("code")
            code = ""
            if code_language:  # otherwise the guide need not be imported
                guide = self.topic.guide
                code = {"octave": guide.octave_line, "numpy": guide.numpy_line}.get(code_language, "")
            frame = SceneFrame(session, self._workspace, self._is_presenting, code)
            frame.open_requested.connect(self._open_scene)
            frame.image_menu_requested.connect(self.image_menu_requested)
            frame.data_panel.file_opened.connect(self._use_file)
            session.experiment_changed.connect(self.session_changed)
            self.frames[scene.id] = frame
            self._frame_stack.addWidget(frame)
        return self.frames[scene.id]

    def show_scene(self, scene_id: str | None) -> None:
        """A scene that is shown for the first time takes over the user's open file, if it can use it."""
        scene = self.topic.get_scene(scene_id)
        inherited_data = None
        if self.frames and scene.id not in self.frames:
            data = self.frame.session.experiment.data
            if data.file and data.table and scene.data_requirements.accepts_table(data.table):
                inherited_data = adapt_to_scene(data, scene)
        self._show_frame(self.get_frame(scene, Experiment.from_scene(scene, inherited_data)))

    def open_experiment(self, experiment: Experiment) -> None:
        frame = self.get_frame(experiment.scene, experiment)
        frame.session.apply_experiment(experiment)
        self._show_frame(frame)

    def _use_file(self, data: DataSelection, asks_for_columns: bool) -> None:
        """Open `data` in the current scene if that can use it, or else in the first scene that can."""
        scenes = (self.frame.session.experiment.scene, *self.topic.scenes)
        scene = next(
            (
                scene
                for scene in scenes
                if data.table is None or scene.data_requirements.accepts_table(data.table)
            ),
            None,
        )
        if scene is None:
            self.frame.data_panel.show_message(msg("This tab cannot use {file}.", file=data.file))
        elif asks_for_columns and has_column_choice(data, scene):
            from mlgui.app.panels.import_dialog import ImportDialog  # late, for a quick start

            dialog = ImportDialog(Experiment.from_scene(scene, data), None, self)
            dialog.chosen.connect(self._use_chosen_columns)
            dialog.open()
        elif scene in self._workspace.sessions:
            self.open_experiment(self._workspace.sessions[scene].experiment.with_data(data))
        else:
            self.open_experiment(Experiment.from_scene(scene, data))

    def _use_chosen_columns(self, data: DataSelection) -> None:
        self._workspace.tables.set_entry(data)
        self._use_file(data, asks_for_columns=False)

    def _open_scene(self, scene_id: str, data: DataSelection, change: SettingValues) -> None:
        self.open_experiment(Experiment.from_scene(self.topic.get_scene(scene_id), data, **change))

    def _show_frame(self, frame: SceneFrame) -> None:
        scene = frame.session.experiment.scene
        show_stacked_page(self._frame_stack, frame, frame)
        self.scenes.select_option(scene.id)
        self.question.set_text(f"— {scene.info.question}")
        self._workspace.preferences.set(f"scenes/{scene.topic_id}", scene.id)
        self.session_changed.emit()

    def _request_lessons_menu(self) -> None:
        self.lessons_menu_requested.emit(self.lessons_button)

    def _request_export_menu(self) -> None:
        self.export_menu_requested.emit(self.export_button)

    def _request_main_menu(self) -> None:
        self.main_menu_requested.emit(self.menu_button)


def _bind_button(button: Button, action: QAction) -> None:
    """Make `button` trigger `action`, and be enabled when it is."""
    button.setEnabled(action.isEnabled())
    action.enabledChanged.connect(button.setEnabled)
    button.clicked.connect(action.trigger)
