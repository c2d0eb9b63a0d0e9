"""A widget that shows a LaTeX formula, typeset on a worker thread."""

import threading
from functools import lru_cache, partial

from PySide6.QtCore import QByteArray, QRectF, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from mlgui.base.messages import tr
from mlgui.widgets import theme, worker_notifier
from mlgui.widgets.theme import scale_pixels

HEIGHT = 52  # pixels, before zoom
PLACEHOLDER_COLOUR = "#000001"  # replaced by the theme's text colour when the SVG is rendered
_font_lock = threading.Lock()  # ziafont reads glyphs by seeking in one shared stream
_svg_cache: dict[str, str] = {}  # keyed by LaTeX source
FIRST_TYPESET_DELAY_MS = 100  # importing ziamath at once would delay the window's first frame


def typeset_latex(latex: str) -> str:
    """Return `latex` as an SVG document, and cache it. Thread-safe."""
    import ziamath  # imported lazily, off the GUI thread, because it takes 150 ms

    ziamath.config.svg2 = False  # QtSvg cannot draw SVG 2's symbols
    with _font_lock:
        return _svg_cache.setdefault(latex, ziamath.Latex(latex, size=19, color=PLACEHOLDER_COLOUR).svg())


@lru_cache(maxsize=32)
def _render_svg(svg: str, active_theme: theme.Theme, width: int, pixel_ratio: float) -> QPixmap:
    renderer = QSvgRenderer(QByteArray(svg.replace(PLACEHOLDER_COLOUR, active_theme.colours["ink"]).encode()))
    view_box = renderer.viewBoxF()
    factor = min(active_theme.zoom, width / view_box.width(), scale_pixels(HEIGHT) / view_box.height())
    pixmap = QPixmap(round(width * pixel_ratio), round(scale_pixels(HEIGHT) * pixel_ratio))
    pixmap.setDevicePixelRatio(pixel_ratio)
    pixmap.fill(active_theme.colours["card"])
    with QPainter(pixmap) as painter:
        renderer.render(
            painter,
            QRectF(
                0,
                (scale_pixels(HEIGHT) - factor * view_box.height()) / 2,
                factor * view_box.width(),
                factor * view_box.height(),
            ),
        )
    return pixmap


class Formula(QWidget):
    """Shows one formula, shrunk to fit. The previous formula stays until the new one is typeset."""

    def __init__(self) -> None:
        super().__init__()
        self.latex = ""
        self._svg = ""
        self._worker = worker_notifier.create_worker(grace_period_seconds=10)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._submit_job)
        self.setFixedHeight(scale_pixels(HEIGHT))
        self.setAccessibleName(tr("Formula"))
        worker_notifier.add_listener(self._poll_worker)

    @property
    def busy(self) -> bool:
        """Whether typesetting is scheduled or in progress."""
        return self._timer.isActive() or self._worker.busy

    def set_latex(self, latex: str) -> None:
        """Show `latex` at once if it is cached, and otherwise schedule its typesetting."""
        if latex == self.latex:
            return
        self.latex = latex
        self.setAccessibleDescription(latex)
        if latex in _svg_cache:
            self._show_cached_svg()
        else:
            self._timer.start(0 if _svg_cache else FIRST_TYPESET_DELAY_MS)

    def shut_down(self) -> None:
        """Cancel typesetting, and wait up to 0.5 s for its thread."""
        self._timer.stop()
        self._worker.cancel()
        self._worker.join(0.5)

    def _submit_job(self) -> None:
        self._worker.submit(partial(typeset_latex, self.latex))

    def _poll_worker(self) -> None:
        if job := self._worker.poll():
            job.get_result()
            self._show_cached_svg()

    def _show_cached_svg(self) -> None:
        self._svg = _svg_cache.get(self.latex, self._svg)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._svg:
            with QPainter(self) as painter:
                painter.drawPixmap(
                    0, 0, _render_svg(self._svg, theme.get_theme(), self.width(), self.devicePixelRatioF())
                )
