"""Arranges the window's actions in menus. Lists of files, plots and lessons are filled in when they open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QCursor
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from mlgui.app.export.actions import FileActions
from mlgui.app.lessons.controller import is_lesson_finished
from mlgui.app.state.workspace import Workspace
from mlgui.app.window.actions import Action, WindowActions
from mlgui.app.window.topic_page import TopicPage
from mlgui.base.messages import Text, msg
from mlgui.contract.scene import SceneKind
from mlgui.runtime.lesson import localise_text
from mlgui.storage import lesson_file
from mlgui.widgets import theme
from mlgui.widgets.labels import escape_mnemonics

SEPARATOR = None


class Menu(QMenu):
    """A menu whose title can be translated again. In `title`, "&" marks the mnemonic."""

    def __init__(self, title: Text, parent: QWidget, *entries: QAction | QMenu | None) -> None:
        super().__init__(parent)
        self._title = title
        self.menuAction().setMenuRole(QAction.MenuRole.NoRole)
        self.update_title()
        self.add_entries(*entries)

    def update_title(self) -> None:
        self.setTitle(str(self._title))

    def add_entries(self, *entries: QAction | QMenu | None) -> None:
        for entry in entries:
            if entry is None:
                self.addSeparator()
            elif isinstance(entry, QMenu):
                self.addMenu(entry)
            else:
                self.addAction(entry)

    def add_command(self, label: Text, callback: Callable[[], object]) -> Action:
        """Add an action that lasts until `remove_entries`."""
        action = Action(label, self)
        action.triggered.connect(lambda: callback())
        self.addAction(action)
        return action

    def add_submenu(self, title: Text) -> Menu:
        """Add a submenu that lasts until `remove_entries`. `title` is plain text."""
        submenu = Menu(escape_mnemonics(title), self)
        self.addMenu(submenu)
        return submenu

    def remove_entries(self) -> None:
        self.clear()  # it deletes the actions that this menu owns, but no submenu
        for submenu in self.findChildren(Menu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            submenu.deleteLater()

    def show_below(self, widget: QWidget) -> None:
        """Open the menu under `widget`, with their right edges aligned."""
        self.aboutToShow.emit()  # the width depends on the entries
        position = widget.mapToGlobal(widget.rect().bottomRight())
        position.setX(position.x() - self.sizeHint().width())
        self.popup(position)


class MenuBar(QMenuBar):
    recent_file_chosen = Signal(object)  # a Path
    lesson_chosen = Signal(object)  # the Path of a built-in lesson

    def __init__(
        self,
        actions: WindowActions,
        file_actions: FileActions,
        workspace: Workspace,
        get_page: Callable[[], TopicPage],
    ) -> None:
        """`get_page` returns the topic page on screen."""
        super().__init__()
        self._actions = actions
        self._file_actions = file_actions
        self._workspace = workspace
        self._get_page = get_page
        self.recent_files_menu = Menu(msg("Recent files"), self)
        self.export_menu = Menu(msg("Export"), self)
        self.file_menu = self._create_file_menu()
        # macOS hides an empty menu, so this one has an entry before it is first filled.
        self.lessons_menu = Menu(msg("&Lessons"), self, actions.edit_lesson)
        menus = (
            self.file_menu,
            self._create_edit_menu(),
            self._create_view_menu(),
            self.lessons_menu,
            self._create_help_menu(),
        )
        for menu in menus:
            self.addMenu(menu)
        self.combined_menu = Menu("", self, *menus)  # replaces the bar in presenter mode
        self.file_menu.aboutToShow.connect(self._fill_recent_files_menu)
        self.export_menu.aboutToShow.connect(self._fill_export_menu)
        self.lessons_menu.aboutToShow.connect(self._fill_lessons_menu)

    def update_appearance(self) -> None:
        """Apply the current language and text size."""
        self.setFont(theme.get_font())
        for menu in self.findChildren(Menu):
            menu.update_title()

    def show_image_menu(self, plot: QWidget) -> None:
        """Open the context menu of `plot`: at the pointer, or at its centre if opened by keyboard."""
        menu = Menu("", self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._add_image_commands(menu, plot)
        menu.popup(QCursor.pos() if plot.underMouse() else plot.mapToGlobal(plot.rect().center()))

    def _create_file_menu(self) -> Menu:
        actions = self._actions
        menu = Menu(msg("&File"), self, actions.open_file, self.recent_files_menu, actions.show_recent_work)
        menu.add_entries(SEPARATOR, actions.save_session, self.export_menu)
        menu.add_entries(SEPARATOR, actions.close_window)
        return menu

    def _create_edit_menu(self) -> Menu:
        actions = self._actions
        menu = Menu(msg("&Edit"), self, actions.undo, actions.redo)
        menu.add_entries(SEPARATOR, actions.paste, SEPARATOR, actions.reset_topic)
        return menu

    def _create_view_menu(self) -> Menu:
        actions = self._actions
        sizes = Menu(msg("Text size"), self, actions.enlarge_text, actions.reduce_text)
        sizes.add_entries(SEPARATOR, *actions.text_sizes.actions())
        languages = Menu("Language / 言語", self, *actions.languages.actions())
        code_languages = Menu(msg("The step in one line"), self, *actions.code_languages.actions())
        menu = Menu(msg("&View"), self, actions.toggle_presenting)
        menu.add_entries(SEPARATOR, actions.toggle_dark_theme, sizes, languages)
        menu.add_entries(SEPARATOR, actions.show_code, code_languages)
        return menu

    def _create_help_menu(self) -> Menu:
        actions = self._actions
        menu = Menu(msg("&Help"), self, actions.explain_scene, actions.search, actions.show_shortcuts)
        menu.add_entries(SEPARATOR, actions.show_about)
        return menu

    def _fill_recent_files_menu(self) -> None:
        menu = self.recent_files_menu
        menu.remove_entries()
        for name in self._workspace.preferences.recent_files:
            menu.add_command(name, partial(self.recent_file_chosen.emit, Path(name)))
        menu.setEnabled(not menu.isEmpty())

    def _fill_export_menu(self) -> None:
        menu = self.export_menu
        actions = self._actions
        page = self._get_page()
        menu.remove_entries()
        self._add_image_commands(menu.add_submenu(msg("The whole tab")), page)
        for plot in page.frame.view.plots:
            if plot.isVisible():
                self._add_image_commands(menu.add_submenu(plot.title.text), plot)
        actions.enable_for_session(page.frame.session)  # the run may have ended since the last change
        menu.add_entries(SEPARATOR, actions.export_data, actions.export_history, actions.export_script)
        menu.add_entries(actions.export_used_columns)

    def _add_image_commands(self, menu: Menu, widget: QWidget) -> None:
        export_image = partial(self._file_actions.export_image, widget)
        menu.add_command(msg("Copy as a picture"), partial(self._file_actions.copy_image, widget))
        menu.add_command(msg("Save as PNG…"), partial(export_image, ".png"))
        menu.add_command(msg("Save as SVG…"), partial(export_image, ".svg"))
        save_gif = menu.add_command(msg("Save the run as a GIF…"), partial(export_image, ".gif"))
        save_gif.setEnabled(self._get_page().frame.session.kind is not SceneKind.INSTANT)

    def _fill_lessons_menu(self) -> None:
        menu = self.lessons_menu
        topics = self._workspace.topics
        menu.remove_entries()
        other_topics_menu = Menu(msg("Other tabs"), menu)
        topic_menus = {self._get_page().topic.id: menu}
        for lesson in lesson_file.get_built_in_lessons().values():
            if lesson.topic not in topics:
                continue
            if lesson.topic not in topic_menus:
                topic_menus[lesson.topic] = other_topics_menu.add_submenu(topics[lesson.topic].title)
            mark = "  ✓" if is_lesson_finished(self._workspace, lesson.id) else ""
            topic_menus[lesson.topic].add_command(
                localise_text(lesson.title) + mark, partial(self.lesson_chosen.emit, lesson.path)
            )
        other_topics_menu.setEnabled(not other_topics_menu.isEmpty())
        menu.add_entries(SEPARATOR, other_topics_menu)
        menu.add_entries(SEPARATOR, self._actions.previous_step, self._actions.next_step)
        menu.add_entries(SEPARATOR, self._actions.edit_lesson)
