"""One theme for widgets and plots. Code names a colour by its role, and it is looked up when painted."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from mlgui.base.resources import get_resource_path
from mlgui.widgets.style_sheet import STYLE_SHEET_TEMPLATE

# A key of `Theme.colours`, a class index, or "#rrggbb" where the colour itself is the data.
ColourRole = str | int
FONT_FAMILIES = ["Inter", "BIZ UDPGothic", "DejaVu Sans"]
DEFAULT_FONT_SIZE = 13  # pixels


@dataclass(frozen=True, eq=False)
class Theme:
    """A colour scheme and a zoom factor. Colours are "#rrggbb"."""

    name: str
    colours: Mapping[str, str]
    class_colours: tuple[str, ...]  # based on Okabe and Ito's colour-blind-safe palette
    zoom: float = 1.0  # of text, lines and markers


def _parse_theme(name: str, role_colours: str, class_colours: str) -> Theme:
    return Theme(name, dict(pair.split("=") for pair in role_colours.split()), tuple(class_colours.split()))


THEMES = {
    "light": _parse_theme(
        "light",
        """window=#f3f5f8 card=#ffffff border=#dde2e9 grid=#eef1f5 ink=#1b2330 muted=#5a6577 faint=#b4bcc9
        accent=#0072b2 on_accent=#ffffff tint=#e2f0fa model=#d55e00 ghost=#7d8899 good=#00795a
        good_fill=#eaf7f1 warn=#e9b45f warn_fill=#fff6e6 bad=#c2362b bad_fill=#fdeeec
        ghost2=#9077b5 ghost3=#8f8456""",
        "#0072b2 #e08a00 #009e73 #cc79a7 #56b4e9 #d55e00 #7a5cc7 #8a8a2a",
    ),
    "dark": _parse_theme(
        "dark",
        """window=#12161d card=#1b212b border=#323b4a grid=#242c38 ink=#e9edf3 muted=#a3aebf faint=#566173
        accent=#56b4e9 on_accent=#0d1720 tint=#1e3547 model=#ff8c42 ghost=#97a2b4 good=#3fd0a3
        good_fill=#17302b warn=#9a7430 warn_fill=#332a1a bad=#ff8577 bad_fill=#3a2222
        ghost2=#b5a0d6 ghost3=#bdb284""",
        "#56b4e9 #f5ad2e #2fc79a #e296c1 #8fa8ff #ff8c42 #b49cf2 #d6d65c",
    ),
}
_current = THEMES["light"]


def get_theme() -> Theme:
    """Return the theme set by `apply_theme`. Each call of that makes a new object, so it is a cache key."""
    return _current


def get_zoom() -> float:
    """Return the factor by which text, lines and markers are enlarged."""
    return _current.zoom


def scale_pixels(size: float) -> int:
    """Return `size` in pixels, multiplied by the zoom and rounded."""
    return round(size * _current.zoom)


def is_theme_applied() -> bool:
    """Return whether `apply_theme` has been called in this process."""
    return _load_fonts.cache_info().currsize > 0


def get_colour(role: ColourRole, opacity: float = 1.0) -> QColor:
    """Return opacity · colour + (1 − opacity) · card colour, as an opaque colour.

    The result is cached, so copy it before changing it.
    """
    return _blend_colour(_current, role, opacity)


@lru_cache(maxsize=4096)
def _blend_colour(theme: Theme, role: ColourRole, opacity: float) -> QColor:
    if isinstance(role, str):
        foreground = QColor(theme.colours.get(role, role))
    else:
        foreground = QColor(theme.class_colours[role % len(theme.class_colours)])
    background = QColor(theme.colours["card"])
    channels = (
        (foreground.red(), background.red()),
        (foreground.green(), background.green()),
        (foreground.blue(), background.blue()),
    )
    red, green, blue = (round(opacity * front + (1 - opacity) * back) for front, back in channels)
    return QColor(red, green, blue)


@cache
def get_font(size: int = DEFAULT_FONT_SIZE, bold: bool = False) -> QFont:
    """Return the cached application font of `size` pixels before zoom."""
    result = QFont(FONT_FAMILIES)
    result.setPixelSize(scale_pixels(size))
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return result


@lru_cache(maxsize=4096)
def measure_text_width(text: str, size: int = DEFAULT_FONT_SIZE, bold: bool = False) -> float:
    """Return the width in pixels of one line of `text` in `get_font(size, bold)`."""
    return QFontMetricsF(get_font(size, bold)).horizontalAdvance(text)


@cache
def _load_fonts() -> None:
    for path in sorted(get_resource_path("assets", "fonts").glob("*.?tf")):
        QFontDatabase.addApplicationFont(str(path))


def _make_palette() -> QPalette:
    palette = QPalette(get_colour("card"), get_colour("window"))
    qt_roles = QPalette.ColorRole
    for qt_role in (qt_roles.WindowText, qt_roles.Text, qt_roles.ButtonText):
        palette.setColor(qt_role, get_colour("ink"))
        palette.setColor(QPalette.ColorGroup.Disabled, qt_role, get_colour("faint"))
    for qt_role, role in {
        qt_roles.Base: "card",
        qt_roles.Highlight: "accent",
        qt_roles.Accent: "accent",
        qt_roles.HighlightedText: "on_accent",
        qt_roles.PlaceholderText: "muted",
    }.items():
        palette.setColor(qt_role, get_colour(role))
    return palette


def apply_theme(name: str, zoom: float = 1.0, window: QWidget | None = None) -> None:
    """Apply `THEMES[name]` to the application, or only to `window` when embedded in another application."""
    global _current
    _current = replace(THEMES[name], zoom=zoom)
    get_font.cache_clear()
    measure_text_width.cache_clear()
    target = window or QApplication.instance()
    assert isinstance(target, QApplication | QWidget)
    _load_fonts()
    target.setPalette(_make_palette())
    target.setFont(get_font())
    template = re.sub(
        r"(?<=font-size: )\d+", lambda match: str(scale_pixels(int(match[0]))), STYLE_SHEET_TEMPLATE
    )
    target.setStyleSheet(template.format_map(_current.colours))
