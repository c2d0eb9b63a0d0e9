"""The buttons' icons. `scripts/extract_icons.py` lists their names."""

import json
from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from mlgui.base.resources import get_resource_path

ICON_SIZES = (16, 32, 64)  # pixels, for screens of each density


@cache
def _load_svg_paths() -> dict[str, str]:
    return dict(json.loads(get_resource_path("assets", "icons.json").read_bytes()))


@cache
def render_icon(name: str, colour: str, disabled_colour: str) -> QIcon:
    """Render the bundled icon `name`. Both colours are "#rrggbb"."""
    result = QIcon()
    for mode, fill in ((QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, disabled_colour)):
        svg = f'<svg viewBox="0 0 24 24"><path fill="{fill}" d="{_load_svg_paths()[name]}"/></svg>'
        renderer = QSvgRenderer(QByteArray(svg.encode()))
        for size in ICON_SIZES:
            pixmap = QPixmap(size, size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                renderer.render(painter)
            result.addPixmap(pixmap, mode)
    return result
