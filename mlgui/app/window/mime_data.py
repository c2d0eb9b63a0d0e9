"""Decodes what the user drops on the window or pastes into it."""

from pathlib import Path

from PySide6.QtCore import QMimeData

from mlgui.base.messages import tr
from mlgui.data.readers.dispatch import FileSource
from mlgui.widgets.images import encode_png


def is_decodable(content: QMimeData) -> bool:
    """Return whether `content` offers a local file, an image, or text that is no URL."""
    return bool(_list_paths(content)) or content.hasImage() or (content.hasText() and not content.hasUrls())


def decode_mime_data(content: QMimeData) -> Path | FileSource | None:
    """Return the first local file, or else the image or the text as an in-memory file.

    Text of several lines takes precedence over an image, since a spreadsheet offers its cells as both.
    """
    if paths := _list_paths(content):
        return paths[0]
    text = content.text()
    if content.hasImage() and "\n" not in text.strip():
        return FileSource(Path(tr("Pasted picture") + ".png"), content=encode_png(content.imageData()))
    if text.strip():
        return FileSource(Path(tr("Pasted text") + ".txt"), content=text.encode(errors="replace"))
    return None


def _list_paths(content: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]
