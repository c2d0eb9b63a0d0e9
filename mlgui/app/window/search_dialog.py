"""One box to find topics, scenes, lessons and terms, in either language."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from unicodedata import normalize

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget

from mlgui.base.messages import LANGUAGES, Message, msg, tr
from mlgui.contract.topic import Topic
from mlgui.runtime.lesson import localise_text
from mlgui.storage import lesson_file
from mlgui.widgets.labels import set_accessible_text
from mlgui.widgets.layouts import make_column
from mlgui.widgets.theme import scale_pixels


class SearchEntry(NamedTuple):
    text: str
    names: str  # its normalised name in every language
    keywords: str  # other text that matches it, at a lower rank
    topic: str
    scene: str = ""
    lesson: str = ""


def _make_search_text(*texts: Message | str) -> str:
    translations = (
        text if isinstance(text, str) else text.translate_to(language)
        for text in texts
        for language in LANGUAGES
    )
    return normalize("NFKC", " ".join(translations)).casefold()


def _iterate_entries(topics: Iterable[Topic]) -> Iterator[SearchEntry]:
    for topic in topics:
        yield SearchEntry(str(topic.title), _make_search_text(topic.title, topic.id), "", topic.id)
        for scene in topic.scenes:
            keywords = _make_search_text(topic.title, scene.info.question, topic.guide.descriptions[scene.id])
            yield SearchEntry(
                f"{topic.title} › {scene.info.title}",
                _make_search_text(scene.info.title),
                keywords,
                topic.id,
                scene.id,
            )
            for term in topic.guide.search_terms.get(scene.id, ()):
                yield SearchEntry(
                    f"{term}  →  {topic.title} › {scene.info.title}",
                    _make_search_text(term),
                    "",
                    topic.id,
                    scene.id,
                )
        for entry in (
            entry for entry in lesson_file.get_built_in_lessons().values() if entry.topic == topic.id
        ):
            text = tr("Lesson: {title}", title=localise_text(entry.title))
            yield SearchEntry(
                text,
                _make_search_text(*entry.title.values()),
                _make_search_text(topic.title, msg("Lessons")),
                topic.id,
                lesson=entry.id,
            )


class SearchDialog(QDialog):
    entry_selected = Signal(object)  # a SearchEntry

    def __init__(self, topics: Iterable[Topic], parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Search"))
        self.resize(scale_pixels(600), scale_pixels(420))
        self._entries = list(_iterate_entries(topics))
        self._matches = list[SearchEntry]()
        self.entry = QLineEdit()
        self.list = QListWidget()
        set_accessible_text(self.entry, msg("Search"))
        set_accessible_text(self.list, msg("Results"))
        self.entry.setPlaceholderText(tr("A topic, a lesson or a term"))
        self.setLayout(make_column(self.entry, (self.list, 1), margin=10))
        self.entry.textChanged.connect(self._filter_entries)
        self.entry.returnPressed.connect(self._accept_current)
        self.list.itemClicked.connect(self._accept_current)
        self.list.itemActivated.connect(self._accept_current)
        self._filter_entries("")

    def _filter_entries(self, text: str) -> None:
        terms = normalize("NFKC", text).casefold().split()
        self._matches = [
            entry
            for entry in self._entries
            if all(term in entry.names or term in entry.keywords for term in terms)
        ]
        self._matches.sort(key=lambda entry: not all(term in entry.names for term in terms))
        self.list.clear()
        self.list.addItems([entry.text for entry in self._matches])
        self.list.setCurrentRow(0)

    def _accept_current(self) -> None:
        if self._matches and self.isVisible():
            self.close()
            self.entry_selected.emit(self._matches[self.list.currentRow()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)
