"""Takes the thumbnail that Recent work shows, from a scene's main plot."""

from PySide6.QtCore import QObject, QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from mlgui.app.state.scene_persistence import ScenePersistence
from mlgui.app.state.scene_session import SceneSession
from mlgui.widgets.images import encode_png

THUMBNAIL_SIZE = QSize(192, 128)
CAPTURE_DELAY_MS = 300


class ThumbnailCapture(QObject):
    def __init__(self, plot: QWidget, session: SceneSession, persistence: ScenePersistence) -> None:
        super().__init__(plot)
        self._plot = plot
        self._session = session
        self._persistence = persistence
        self._timer = QTimer(self, interval=CAPTURE_DELAY_MS, singleShot=True)
        self._timer.timeout.connect(self._capture_plot)
        session.snapshot_changed.connect(self._schedule_capture)

    def _schedule_capture(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _capture_plot(self) -> None:
        is_on_screen = self._plot.isVisible() and not self._plot.size().isEmpty()
        if not (is_on_screen and self._persistence.needs_thumbnail):
            return
        if (
            QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton
            or not self._session.scheduler.is_snapshot_current
        ):
            self._timer.start()  # an extra paint during a drag would drop a frame
            return
        image = self._plot.grab().toImage()
        scaled = image.scaled(
            THUMBNAIL_SIZE, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
        self._persistence.set_thumbnail(encode_png(scaled))
