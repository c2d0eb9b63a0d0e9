"""A plot or a whole tab as PNG or SVG."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtGui import QPainter, QPicture
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QWidget

from mlgui.storage.atomic_write import write_atomically
from mlgui.widgets.images import encode_png


def process_layout_events() -> None:
    """Process events until nested layouts have their final geometry."""
    for _ in range(3):  # each pass settles one level of nested layouts
        QApplication.processEvents()


def save_image(widget: QWidget, path: Path) -> None:
    """Write `widget` as PNG or SVG, by the suffix of `path`.

    SVG uses Qt's generator, since pyqtgraph's exporter fails on closed paths.
    """
    if path.suffix.lower() != ".svg":
        write_atomically(path, encode_png(widget.grab().toImage()))
        return
    picture = QPicture()  # drawn straight into SVG, a child's clipping would lose that child's offset
    with QPainter(picture) as painter:
        widget.render(painter, QPoint())
    buffer = QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
    generator.setOutputDevice(buffer)
    generator.setSize(widget.size())
    generator.setViewBox(widget.rect())
    generator.setResolution(picture.logicalDpiX())
    generator.setTitle("mlgui")
    with QPainter(generator) as painter:
        picture.play(painter)
    write_atomically(path, bytes(buffer.data().data()))
