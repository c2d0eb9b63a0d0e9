"""Conversion of Qt images to bytes."""

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage


def encode_png(image: QImage) -> bytes:
    """Return the contents of a PNG file of `image`, without writing to disk."""
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
