"""The read-only dialogs: a scene's help, its code, the shortcuts and the credits."""

import inspect
from collections.abc import Sequence
from pkgutil import resolve_name

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from mlgui.base.messages import Text, msg
from mlgui.contract.scene import AnyScene
from mlgui.contract.topic import Topic
from mlgui.data.builtin.registry import SOURCES
from mlgui.widgets import theme
from mlgui.widgets.buttons import Button
from mlgui.widgets.labels import format_native_shortcuts, set_accessible_text
from mlgui.widgets.layouts import make_column, make_row

SHORTCUTS = (
    ("Space", msg("Play or pause")),
    (", .", msg("Step back and forward")),
    ("Page Up, Page Down", msg("Move through a lesson, or else the timeline")),
    ("F5", msg("Present")),
    ("F1", msg("What am I looking at?")),
    ("Ctrl+K", msg("Search")),
    ("Ctrl+O, Ctrl+S", msg("Open and save")),
    ("Ctrl+V", msg("Paste a table or a photo")),
    ("Ctrl+Z, Ctrl+Shift+Z", msg("Undo and redo")),
    ("Ctrl++, Ctrl+-", msg("Larger and smaller text")),
    ("← ↑ ↓ →", msg("On a plot: move a pointer. Enter clicks, and Shift drags.")),
    ("Esc", msg("Restore a maximised plot, or stop presenting")),
)


def show_text_dialog(
    parent: QWidget, title: Text, paragraphs: Sequence[Text], size: tuple[int, int], is_code: bool = False
) -> None:
    dialog = QDialog(parent)
    text = QPlainTextEdit("\n\n".join(map(str, paragraphs)))
    close_button = Button(msg("Close"))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(str(title))
    dialog.resize(*map(theme.scale_pixels, size))
    set_accessible_text(text, title)
    text.setToolTip("")
    text.setReadOnly(True)
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont) if is_code else theme.get_font(15)
    if is_code:
        font.setPixelSize(theme.scale_pixels(13))
        text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    text.setFont(font)
    dialog.setLayout(make_column((text, 1), make_row(None, close_button), margin=10))
    close_button.clicked.connect(dialog.close)
    dialog.show()


def show_scene_help(parent: QWidget, topic: Topic, scene: AnyScene) -> None:
    show_text_dialog(
        parent,
        msg("What am I looking at?"),
        [scene.info.question, topic.guide.descriptions[scene.id]],
        (520, 260),
    )


def show_code(parent: QWidget, topic: Topic) -> None:
    listings = []
    for name in topic.guide.code_listings:
        module_path = name.partition(":")[0].replace(".", "/")
        source = inspect.getsource(resolve_name(f"mlgui.engine.{name}"))
        listings.append(f"# mlgui/engine/{module_path}.py\n{source}")
    show_text_dialog(parent, msg("The code"), listings, (940, 600), is_code=True)


def show_shortcuts(parent: QWidget) -> None:
    lines = (f"{format_native_shortcuts(keys)}:  {meaning}" for keys, meaning in SHORTCUTS)
    show_text_dialog(parent, msg("Shortcuts"), ["\n".join(lines)], (620, 380))


def show_about(parent: QWidget) -> None:
    from importlib.metadata import version  # late, for a quick start

    titles_by_credit = {
        str(source.credit): source.title
        for source in reversed(SOURCES.values())
        if not source.generator_defaults
    }
    paragraphs: list[Text] = [
        f"mlgui {version('mlgui')}",
        msg(
            "It follows the syllabus of Andrew Ng's Machine Learning course, and is not affiliated with "
            "it. The code is under the MIT licence. The Japanese text was written by a language model."
        ),
        "\n".join(f"{title}: {credit}" for credit, title in reversed(titles_by_credit.items())),
        msg(
            "Fonts: {names}. Their licences are in the assets folder.",
            names=[
                "Inter",
                "BIZ UDPGothic",
                "DejaVu Sans",
                "Cabin",
                "Comic Neue",
                "Karla",
                "League Spartan",
                "Quattrocento",
                "Roboto Slab",
                "Yanone Kaffeesatz",
            ],
        ),
    ]
    show_text_dialog(parent, msg("About mlgui"), paragraphs, (700, 520))
