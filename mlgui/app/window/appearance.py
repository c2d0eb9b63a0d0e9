"""Applies the user's language, theme and text size."""

from functools import cache

from PySide6.QtCore import QLibraryInfo, QLocale, QSize, Qt, QTranslator
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from mlgui.app.state.preferences import Preferences
from mlgui.base.messages import LANGUAGES, get_language, set_language
from mlgui.widgets import theme

TEXT_SIZES = (0.9, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0)
REFERENCE_SCREEN = QSize(1280, 720)
PRESENTER_ZOOM = 1.2  # on `REFERENCE_SCREEN`


def get_preferred_language(preferences: Preferences) -> str:
    system = "ja" if QLocale.system().uiLanguages()[0].startswith("ja") else "en"
    return preferences.get("language") if preferences.get("language") in LANGUAGES else system


def get_preferred_theme(preferences: Preferences) -> str:
    system = "dark" if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    return preferences.get("theme") if preferences.get("theme") in theme.THEMES else system


def get_text_size(preferences: Preferences) -> float:
    try:
        return min(TEXT_SIZES[-1], max(TEXT_SIZES[0], float(preferences.get("text_size", "1"))))
    except ValueError:
        return 1.0


def get_adjacent_text_size(size: float, offset: int) -> float:
    """Return the entry of `TEXT_SIZES` at `offset` from the one nearest to `size`, clamped to the ends."""
    index = min(range(len(TEXT_SIZES)), key=lambda candidate: abs(TEXT_SIZES[candidate] - size))
    return TEXT_SIZES[min(max(index + offset, 0), len(TEXT_SIZES) - 1)]


def compute_presenter_zoom(screen: QSize) -> float:
    """Return the zoom for `screen`, by its more limited side, so that the plots fit a 4:3 projector."""
    return max(
        1.0,
        PRESENTER_ZOOM
        * min(screen.width() / REFERENCE_SCREEN.width(), screen.height() / REFERENCE_SCREEN.height()),
    )


@cache
def _load_japanese_translator() -> QTranslator:
    """Return the translator of Qt's own dialogs."""
    translator = QTranslator()
    translator.load("qtbase_ja", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return translator


def apply_appearance(
    theme_name: str, zoom: float, language: str, embedded_window: QWidget | None = None
) -> None:
    """Style the application, or only `embedded_window` if the application is someone else's."""
    set_language(language)
    is_current = (theme_name, zoom) == (theme.get_theme().name, theme.get_zoom()) and theme.is_theme_applied()
    if embedded_window or not is_current:
        theme.apply_theme(theme_name, zoom, embedded_window)
    if embedded_window:
        return
    if get_language() == "ja":
        QGuiApplication.installTranslator(_load_japanese_translator())
    elif _load_japanese_translator.cache_info().currsize:
        QGuiApplication.removeTranslator(_load_japanese_translator())
