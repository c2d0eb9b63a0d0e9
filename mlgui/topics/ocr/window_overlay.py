"""One window of a sliding-window detector, which the user can drag and resize on the photo."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from mlgui.base.messages import Text, msg
from mlgui.contract.settings import SettingValues
from mlgui.engine.ocr import boxes
from mlgui.engine.ocr.pyramid import Pyramid
from mlgui.engine.ocr.sliding_window import ScoreMap
from mlgui.plots.marks import Box, Handle, Label, LineSegments, Mark
from mlgui.plots.raster_marks import RasterImage
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import DragHandler, Drawing, Pointer
from mlgui.topics.ocr.overlay import BLACK, YELLOW, make_box_outlines

SWEEP_COUNT = 3  # times that the animated window crosses the photo at each scale
MIN_ZOOM = 0.1  # keeps the logarithm of a requested zoom finite


class ScoredWindow(NamedTuple):
    """One entry of a score map."""

    score_map: ScoreMap
    row: int
    column: int

    @classmethod
    def from_position(cls, score_maps: Sequence[ScoreMap], x: float, y: float, zoom: float) -> Self:
        """Return the window nearest to (`x`, `y`), at the zoom that is nearest to `zoom` in ratio."""
        score_map = min(score_maps, key=lambda candidate: abs(np.log(candidate.zoom / max(zoom, MIN_ZOOM))))
        return cls(score_map, int(np.abs(score_map.y - y).argmin()), int(np.abs(score_map.x - x).argmin()))

    @classmethod
    def from_max_score(cls, score_map: ScoreMap) -> Self:
        row, column = divmod(int(score_map.scores.argmax()), len(score_map.x))
        return cls(score_map, row, column)

    @classmethod
    def from_scan_progress(cls, score_map: ScoreMap, fraction: float) -> Self:
        """Return the window at `fraction`, in [0, 1), of an animated scan from top to bottom."""
        row = int(fraction * len(score_map.y))
        column = int(fraction * SWEEP_COUNT % 1 * len(score_map.x))
        return cls(score_map, row, column)

    @property
    def score(self) -> float:
        return float(self.score_map.scores[self.row, self.column])

    @property
    def centre(self) -> tuple[float, float]:
        """x and y in the photo's pixels."""
        return float(self.score_map.x[self.column]), float(self.score_map.y[self.row])


class WindowOverlay(NamedTuple):
    """The marks and mouse handling of `window`. A drag changes the `window` setting."""

    window: ScoredWindow
    shape: tuple[int, int]  # the height and width of the detector's input, in pixels
    drag_settings: Callable[[SettingValues], None]

    @property
    def box(self) -> boxes.Box:
        return self.window.score_map.get_window_box(self.window.row, self.window.column, self.shape)

    def make_marks(self) -> list[Mark]:
        """Return the outline, and a handle at its bottom right corner that resizes it about its centre."""
        x, y = self.window.centre
        height, width = self.shape
        _, _, right, bottom = self.box

        def resize_window(plot_x: float, plot_y: float) -> None:
            zoom = max(2 * abs(plot_x - x) / width, 2 * abs(plot_y + y) / height)
            self.drag_settings({"window": (x, y, zoom)})

        handle = Handle(right, -bottom, resize_window, msg("Drag to resize the window"), BLACK, 6)
        return [*make_box_outlines([self.box], YELLOW, 3), handle]

    def contains_pointer(self, pointer: Pointer) -> bool:
        plot_x, plot_y = pointer.point
        left, top, right, bottom = self.box
        return left <= plot_x <= right and top <= -plot_y <= bottom

    def start_drag(self, pointer: Pointer) -> DragHandler:
        """Keep the window's offset from a press inside it. A press outside centres it on the pointer."""
        x, y = self.window.centre
        press_x, press_y = pointer.point
        is_inside = self.contains_pointer(pointer)
        x_offset = x - press_x if is_inside else 0
        y_offset = y + press_y if is_inside else 0

        def move_window(current: Pointer) -> None:
            plot_x, plot_y = current.point
            self.drag_settings({"window": (plot_x + x_offset, y_offset - plot_y, self.window.score_map.zoom)})

        if not is_inside:
            move_window(pointer)
        return move_window

    def make_patch_drawing(
        self, photo: Pyramid, threshold: float, positive_text: Text, negative_text: Text
    ) -> Drawing:
        """Return the classifier's input pixels, beside a bar that compares their score with `threshold`."""
        height, width = self.shape
        left, top, _, _ = self.box
        patch = photo.extract_patch(left, top, (width, height), self.window.score_map.zoom)
        score = self.window.score
        colour = "good" if score > threshold else "muted"
        text = positive_text if score > threshold else negative_text
        unit = height / 10
        bar_left = width + 0.2 * height
        bar_length = 1.1 * height
        bar_y_range = (3 * unit, 5 * unit)
        threshold_x = bar_left + threshold * bar_length
        marks = [
            RasterImage(patch, smooth=False),
            Box((bar_left, bar_left + bar_length), bar_y_range, "faint", 0.4),
            Box((bar_left, bar_left + score * bar_length), bar_y_range, colour),
            LineSegments(threshold_x, 2.4 * unit, threshold_x, 5.6 * unit, "ink", 2),
            Label(msg("threshold"), threshold_x, 2.4 * unit, "muted", (0.5, 0), movable=False),
            Label(text, bar_left, 6 * unit, colour, (0, 1), bold=True, size=17, movable=False),
        ]
        x_axis = Axis("", (0, bar_left + bar_length))
        return Drawing(marks, x_axis, Axis("", (0, height)), aspect_ratio=1, hide_axes=True)
