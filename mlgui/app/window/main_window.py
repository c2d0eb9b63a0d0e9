"""The main window. Its contents can be rebuilt, in another language or size, around the same workspace."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QKeyEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedLayout

from mlgui.app.export.actions import FileActions
from mlgui.app.lessons.controller import LessonController
from mlgui.app.lessons.player_bar import LessonBar
from mlgui.app.panels.data_panel import prompt_open_path
from mlgui.app.panels.scene_frame import SPACING, SceneFrame
from mlgui.app.panels.unsaved_banner import UnsavedBanner, describe_unsaved_work
from mlgui.app.state.state_directory import StateDirectory
from mlgui.app.state.workspace import Workspace
from mlgui.app.window import appearance, help_dialogs
from mlgui.app.window.actions import WindowActions
from mlgui.app.window.menus import MenuBar
from mlgui.app.window.mime_data import decode_mime_data, is_decodable
from mlgui.app.window.notification import Notification
from mlgui.app.window.search_dialog import SearchDialog, SearchEntry
from mlgui.app.window.sidebar import Sidebar
from mlgui.app.window.topic_page import TopicPage
from mlgui.base.gui_priority import pause_workers
from mlgui.base.messages import InputError, get_language, msg, tr
from mlgui.base.resources import get_resource_path
from mlgui.contract.topic import Topic
from mlgui.data.readers.dispatch import FileSource
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.lesson import Lesson
from mlgui.runtime.session_state import SessionState
from mlgui.storage import lesson_file, session_file
from mlgui.topics import find_scene
from mlgui.widgets import theme
from mlgui.widgets.confirmation import ask_confirmation
from mlgui.widgets.layouts import make_column, make_row, show_stacked_page, wrap_in_widget

DEFAULT_SIZE = QSize(1440, 860)
EXPORT_TIMEOUT_SECONDS = 60  # for which closing waits for an export in progress

type OpenTarget = Experiment | SessionState | Lesson | Path | FileSource | str  # a string is a topic's id


class MainWindow(QMainWindow):
    def __init__(
        self,
        topics: Sequence[Topic],
        target: OpenTarget,
        state_directory: StateDirectory | None = None,
        is_embedded: bool = False,
    ) -> None:
        """Without a `state_directory`, nothing is stored. An embedded window styles only itself."""
        super().__init__()
        self.setObjectName("window")
        self.setWindowTitle("mlgui")
        self.setWindowIcon(QIcon(str(get_resource_path("assets", "icon.svg"))))
        self.setAcceptDrops(True)
        self.is_presenting = False
        self.pages: dict[str, TopicPage] = {}
        self._is_embedded = is_embedded
        self._discards_unsaved_work = False
        self.workspace = Workspace(topics, state_directory or StateDirectory(), self)
        self.file_actions = FileActions(self.workspace, lambda: self.frame, self)
        self.lesson_controller = LessonController(self.workspace, lambda: self.frame.session, self)
        self.commands = WindowActions(self, is_embedded)
        self.menu_bar = MenuBar(self.commands, self.file_actions, self.workspace, lambda: self.page)
        self.setMenuBar(self.menu_bar)
        self._central_layout = make_row()
        self.setCentralWidget(wrap_in_widget(self._central_layout))
        self.notification = Notification(self)
        self._connect_signals()
        if is_embedded:
            self._apply_appearance(theme.get_theme().name, self.text_size, get_language())
        self._build_contents()
        self.open(target)
        self.frame.setFocus()
        if state_directory and state_directory.root and not state_directory.autosave:
            root = str(state_directory.root)
            self.notification.show_message(
                msg("Cannot write to {folder}. Save your work before you close.", folder=root)
            )

    @property
    def page(self) -> TopicPage:
        page = self._page_stack.currentWidget()
        assert isinstance(page, TopicPage)
        return page

    @property
    def frame(self) -> SceneFrame:
        return self.page.frame

    @property
    def frames(self) -> list[SceneFrame]:
        return [frame for page in self.pages.values() for frame in page.frames.values()]

    @property
    def text_size(self) -> float:
        return appearance.get_text_size(self.workspace.preferences)

    def show_at_default_size(self) -> None:
        """Show the window at `DEFAULT_SIZE`, or maximised on a smaller screen."""
        self.resize(DEFAULT_SIZE.boundedTo(self.screen().availableSize()))
        if self.size() == DEFAULT_SIZE:
            self.show()
        else:
            self.showMaximized()

    # Construction

    def _connect_signals(self) -> None:
        commands = self.commands
        handlers: dict[QAction, Callable[[], object]] = {
            commands.open_file: self._prompt_open_file,
            commands.show_recent_work: self.show_recent_work,
            commands.save_session: self.file_actions.save_session,
            commands.export_data: self.file_actions.export_data,
            commands.export_history: self.file_actions.export_history,
            commands.export_script: self.file_actions.export_script,
            commands.export_used_columns: self.file_actions.export_used_columns,
            commands.close_window: self.close,
            commands.undo: lambda: self.frame.session.undo(),
            commands.redo: lambda: self.frame.session.redo(),
            commands.paste: lambda: self._open_mime_data(QGuiApplication.clipboard().mimeData()),
            commands.reset_topic: lambda: self.workspace.reset_topic(self.page.topic),
            commands.toggle_presenting: self.toggle_presenting,
            commands.toggle_dark_theme: self._toggle_dark_theme,
            commands.enlarge_text: lambda: self._change_text_size(1),
            commands.reduce_text: lambda: self._change_text_size(-1),
            commands.show_code: lambda: help_dialogs.show_code(self, self.page.topic),
            commands.previous_step: lambda: self._move_step(-1),
            commands.next_step: lambda: self._move_step(1),
            commands.edit_lesson: self.lesson_controller.open_editor,
            commands.explain_scene: self._explain_scene,
            commands.search: self._show_search_dialog,
            commands.show_shortcuts: lambda: help_dialogs.show_shortcuts(self),
            commands.show_about: lambda: help_dialogs.show_about(self),
        }
        for action, handler in handlers.items():
            action.triggered.connect(handler)
        commands.text_sizes.chosen.connect(partial(self.set_preference, "text_size"))
        commands.languages.chosen.connect(partial(self.set_preference, "language"))
        commands.code_languages.chosen.connect(partial(self.set_preference, "code"))
        commands.show_recent_work.setEnabled(self.workspace.autosaver.is_enabled)
        self.menu_bar.recent_file_chosen.connect(self._open_recent_file)
        self.menu_bar.lesson_chosen.connect(self.open)
        self.workspace.notification_requested.connect(self.notification.show_message)
        self.workspace.open_requested.connect(self.open)
        self.lesson_controller.open_requested.connect(self.open)
        self.lesson_controller.step_changed.connect(self._show_lesson_step)

    def _build_contents(self) -> None:
        self.pages = {}
        self._page_stack = QStackedLayout()
        self.sidebar = Sidebar(self.workspace.topics.values())
        self.lesson_bar = LessonBar()
        self.lesson_bar.setContentsMargins(SPACING, 0, SPACING, 0)
        self.unsaved_banner = UnsavedBanner(self.workspace)
        main_column = make_column(
            self.unsaved_banner, (wrap_in_widget(self._page_stack), 1), self.lesson_bar, spacing=0
        )
        self._contents = wrap_in_widget(make_row(self.sidebar, main_column, spacing=0))
        self._central_layout.addWidget(self._contents)
        self.sidebar.setHidden(self.is_presenting)
        self.menu_bar.setHidden(self.is_presenting)
        self.menu_bar.update_appearance()
        self.commands.update_texts()
        self._check_preference_actions()
        self.unsaved_banner.refresh()
        self.unsaved_banner.save_button.clicked.connect(self.file_actions.save_session)
        self.sidebar.picked.connect(self.show_topic)
        self.lesson_bar.move_requested.connect(self.lesson_controller.move_step)
        self.lesson_bar.answered.connect(self._show_finding_details)
        self.lesson_bar.closed.connect(self.lesson_controller.leave_lesson)

    def rebuild_contents(self) -> None:
        """Replace the contents, for the current preferences and mode. The sessions are kept."""
        topic_id = self.page.topic.id
        self.lesson_bar.clear_step()
        self._contents.hide()
        for frame in self.frames:
            frame.shut_down()
        self._contents.deleteLater()
        zoom = self.text_size
        if self.is_presenting:
            has_fixed_size = self.minimumHeight() == self.maximumHeight()  # a screenshot, on any screen
            zoom *= appearance.compute_presenter_zoom(self.size() if has_fixed_size else self.screen().size())
        stored_theme = self.workspace.preferences.get("theme")
        theme_name = stored_theme if stored_theme in theme.THEMES else theme.get_theme().name
        self._apply_appearance(theme_name, zoom, get_language())
        self._build_contents()
        self.show_topic(topic_id)
        self._show_lesson_step()
        self.frame.setFocus()

    def _get_page(self, topic_id: str) -> TopicPage:
        """Return the topic's page, which is created at first use."""
        if topic_id not in self.pages:
            page = TopicPage(
                self.workspace.topics[topic_id], self.workspace, self.commands, self.is_presenting
            )
            page.session_changed.connect(self._enable_session_actions)
            page.image_menu_requested.connect(self.menu_bar.show_image_menu)
            page.lessons_menu_requested.connect(self.menu_bar.lessons_menu.show_below)
            page.export_menu_requested.connect(self.menu_bar.export_menu.show_below)
            page.main_menu_requested.connect(self.menu_bar.combined_menu.show_below)
            self.pages[topic_id] = page
            self._page_stack.addWidget(page)
        return self.pages[topic_id]

    def _enable_session_actions(self) -> None:
        if self.pages and self.page.frames:
            self.commands.enable_for_session(self.frame.session)

    # Opening

    def show_topic(self, topic_id: str) -> None:
        page = self._get_page(topic_id)
        if not page.frames:
            last_scene_id = self.workspace.preferences.get(f"scenes/{topic_id}")
            page.show_scene(last_scene_id if last_scene_id in page.topic.scene_classes else None)
        show_stacked_page(self._page_stack, page, page.frame)
        self.sidebar.select_topic(topic_id)
        self.workspace.preferences.set("topic", topic_id)
        self._enable_session_actions()

    def open(self, target: OpenTarget) -> None:
        """Show `target`. A file that cannot be read is reported, and changes nothing."""
        if isinstance(target, Path):
            self._open_file(target)
        elif isinstance(target, FileSource):
            self.frame.data_panel.load_file(target)
        elif isinstance(target, Lesson):
            self.lesson_controller.start_lesson(target)
        elif isinstance(target, str):
            self.show_topic(target)
        else:
            experiment = target.experiment if isinstance(target, SessionState) else target
            self.workspace.offer_data(experiment.data)
            page = self._get_page(experiment.scene.topic_id)
            if isinstance(target, SessionState):
                page.get_frame(experiment.scene, experiment).session.restore_state(target)
            page.open_experiment(experiment)
            self.show_topic(experiment.scene.topic_id)

    def show_recent_work(self) -> None:
        from mlgui.app.panels.recent_work_dialog import RecentWorkDialog  # late, for a quick start

        dialog = RecentWorkDialog(self.workspace, self)
        dialog.chosen.connect(self.open)
        dialog.open()

    def _open_file(self, path: Path) -> None:
        suffix = path.suffix.lower()
        if suffix not in (session_file.SUFFIX, lesson_file.SUFFIX):
            self.open(FileSource(path))
            return
        try:
            if suffix == session_file.SUFFIX:
                self.open(session_file.load_session(path, find_scene))
            else:
                self.open(lesson_file.load_lesson(path, find_scene))
        except InputError as error:
            self.notification.show_message(error.args[0])
        else:
            internal_directories = get_resource_path("assets"), self.workspace.state_directory.root
            if not any(root and path.is_relative_to(root) for root in internal_directories):
                self.workspace.preferences.add_recent_file(path)

    def _open_recent_file(self, path: Path) -> None:
        """A missing file stays in the list, since its drive may only be disconnected."""
        if path.exists():
            self.open(path)
        else:
            self.notification.show_message(
                msg("Cannot find {path}. It may have been moved or deleted.", path=str(path))
            )

    def _prompt_open_file(self) -> None:
        if path := prompt_open_path(self):
            self.open(path)

    def _open_mime_data(self, content: QMimeData | None) -> None:
        if content and (target := decode_mime_data(content)):
            self.open(target)

    # Preferences and presenter mode

    def set_preference(self, key: str, value: str) -> None:
        """Store and apply "theme", "language", "text_size" or "code"."""
        self.workspace.preferences.set(key, value)
        if key == "theme":
            self._apply_appearance(value, theme.get_zoom(), get_language())
            self._check_preference_actions()
            return
        if key == "language":
            self._apply_appearance(theme.get_theme().name, theme.get_zoom(), value)
        self.rebuild_contents()

    def toggle_presenting(self) -> None:
        self.is_presenting = not self.is_presenting
        self.rebuild_contents()
        state = self.windowState()
        full_screen = Qt.WindowState.WindowFullScreen
        self.setWindowState(state | full_screen if self.is_presenting else state & ~full_screen)

    def _apply_appearance(self, theme_name: str, zoom: float, language_code: str) -> None:
        appearance.apply_appearance(theme_name, zoom, language_code, self if self._is_embedded else None)

    def _check_preference_actions(self) -> None:
        self.commands.toggle_presenting.setChecked(self.is_presenting)
        self.commands.toggle_dark_theme.setChecked(theme.get_theme().name == "dark")
        self.commands.text_sizes.check_value(str(self.text_size))
        self.commands.languages.check_value(get_language())
        self.commands.code_languages.check_value(self.workspace.preferences.get("code"))

    def _toggle_dark_theme(self) -> None:
        self.set_preference("theme", "light" if theme.get_theme().name == "dark" else "dark")

    def _change_text_size(self, offset: int) -> None:
        self.set_preference("text_size", str(appearance.get_adjacent_text_size(self.text_size, offset)))

    # Lessons and help

    def _show_lesson_step(self) -> None:
        """Make the frames and the lesson bar agree with the lesson controller."""
        self.lesson_bar.clear_step()
        for frame in self.frames:
            frame.clear_lesson_step()
        if lesson := self.lesson_controller.lesson:
            index = self.lesson_controller.index
            scene = lesson.steps[index].experiment.scene
            frame = self._get_page(scene.topic_id).get_frame(scene)
            frame.show_lesson_step(lesson.steps[index])
            self.lesson_bar.show_step(lesson, index, frame.session)

    def _show_finding_details(self) -> None:
        for frame in self.frames:
            frame.findings_card.show_details()

    def _move_step(self, offset: int) -> None:
        """Move through the lesson if one is open, or else through the run."""
        session = self.frame.session
        if self.lesson_controller.lesson is None:
            if session.timeline.is_playable:
                session.seek(session.timeline.step + offset)
        elif offset > 0:
            self.lesson_bar.advance_step()
        else:
            self.lesson_controller.move_step(offset)

    def _explain_scene(self) -> None:
        help_dialogs.show_scene_help(self, self.page.topic, self.frame.session.experiment.scene)

    def _show_search_dialog(self) -> None:
        dialog = SearchDialog(self.workspace.topics.values(), self)
        dialog.entry_selected.connect(self._open_search_result)
        dialog.open()

    def _open_search_result(self, hit: SearchEntry) -> None:
        self.open(lesson_file.get_built_in_lessons()[hit.lesson].path if hit.lesson else hit.topic)
        if hit.scene:
            self.page.show_scene(hit.scene)

    # Events

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest:
            with pause_workers():
                QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)  # or it would paint twice
                return super().event(event)
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A notification from start-up was positioned before the window had its size."""
        if not self.notification.isHidden():
            self.notification.update_position()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.frame.keyPressEvent(event)
        if not event.isAccepted() and event.key() == Qt.Key.Key_Escape and self.is_presenting:
            self.toggle_presenting()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(is_decodable(event.mimeData()))

    def dropEvent(self, event: QDropEvent) -> None:
        self._open_mime_data(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.lesson_controller.leave_lesson()
        self.file_actions.worker.join(EXPORT_TIMEOUT_SECONDS)
        self.file_actions.collect_result()
        if not (self._discards_unsaved_work or self.workspace.autosaver.flush()):
            event.ignore()
            question = (
                f"{describe_unsaved_work(self.workspace)}\n\n{tr('Closing the window discards that work.')}"
            )
            ask_confirmation(
                self, question, msg("Close without saving"), msg("Cancel"), self._discard_and_close
            )
            return
        for frame in self.frames:
            frame.shut_down()
        self.workspace.close()
        event.accept()

    def _discard_and_close(self) -> None:
        self._discards_unsaved_work = True
        QTimer.singleShot(0, self, self.close)  # after the modal box has closed
