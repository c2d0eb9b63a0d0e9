"""A drawing pad, the network's input image and outputs, and training images of the predicted class."""

import math

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.models.network_training import TrainingState
from mlgui.plots.bars import Bar, make_bar_chart, truncate_text
from mlgui.plots.image_grid import make_image_drawing, tile_flattened_images
from mlgui.plots.marks import Curve, Label, Mark
from mlgui.plots.plot import Plot, make_placeholder_drawing
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import DragHandler, Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.digits.draw import MAX_POINT_COUNT, DigitDrawingSettings, DrawingPrediction, get_strokes
from mlgui.topics.digits.problem import DigitProblem
from mlgui.views.formatting import format_percent
from mlgui.views.scene_view import Caption, SceneView
from mlgui.widgets.buttons import Button

type DigitDrawingSnapshot = Snapshot[DigitDrawingSettings, DigitProblem, TrainingState, DrawingPrediction]
type StrokePoint = tuple[float, ...]  # (stroke index, x, y)

FORMULA = r"\hat{y} = \arg\max_k\ h_\Theta(x)_k"
MIN_POINT_DISTANCE = 0.004  # between consecutive points of a stroke; the pad is 1 high
COORDINATE_DECIMALS = 4
PEN_WIDTH = 12  # pixels
DOT_LENGTH = 1e-4  # added to the end of each stroke, so that a single point is painted
MAX_EXAMPLE_COUNT = 15
EXAMPLE_COLUMN_COUNT = 5


class DigitDrawingView(SceneView[DigitDrawingSnapshot]):
    left_width_percent = 55
    top_height_percent = 68
    draws_pins = False

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Draw here"), msg("any size, anywhere"))
        self.outputs_plot = Plot(msg("The outputs"))
        self.input_plot = Plot(msg("What it gets"))
        self.examples_plot = Plot(msg("What it learnt from"))
        self.side_plots = [self.outputs_plot]
        self.lower_plots = [self.input_plot, self.examples_plot]
        self.clear_button = Button(msg("Clear"), "eraser", msg("Start another digit"))
        self.clear_button.clicked.connect(self._begin_new_drawing)
        self.main_plot.add_to_header(self.clear_button)
        self._last_snapshot: DigitDrawingSnapshot | None = None
        # Input that no snapshot holds yet, or None. It is empty between "Clear" and the next stroke.
        self._pending_points: list[StrokePoint] | None = None

    def draw_snapshot(self, snapshot: DigitDrawingSnapshot) -> Caption:
        if (
            self._last_snapshot
            and snapshot.settings.stroke_points != self._last_snapshot.settings.stroke_points
        ):
            self._pending_points = None
        self._last_snapshot = snapshot

        problem = snapshot.problem
        image, outputs = snapshot.plot_data
        predicted_index = int(np.nan_to_num(outputs).argmax())
        predicted_class = problem.labels[predicted_index]
        is_cleared = self._pending_points == []
        self._draw_pad(snapshot.settings, problem.class_names[predicted_class], is_cleared)
        self.outputs_plot.draw(_make_output_chart(problem, outputs, predicted_index, is_cleared))
        if is_cleared:
            self.input_plot.draw(make_placeholder_drawing(msg("Nothing yet.")))
        else:
            pixels = tile_flattened_images(image[None], 1, low=1, high=0)
            self.input_plot.draw(make_image_drawing(pixels, smooth=False))
        self.examples_plot.draw(_make_examples_drawing(problem, predicted_class))

        lines = [msg("Like MNIST's digits, yours is scaled to fit a box and centred by its mass.")]
        if not problem.has_holdout:
            return Caption(FORMULA, lines, [])
        return Caption(
            FORMULA, lines, [(msg("Held-out accuracy"), format_percent(snapshot.state.holdout_accuracy))]
        )

    def _draw_pad(self, settings: DigitDrawingSettings, predicted_name: str, is_cleared: bool) -> None:
        marks: list[Mark] = []
        if not is_cleared:
            colour = "ink" if settings.stroke_points else "faint"
            for stroke in get_strokes(settings):
                points = np.append(stroke, stroke[-1] + DOT_LENGTH)
                marks.append(Curve(points.real, points.imag, colour, width=PEN_WIDTH))
        if is_cleared or not settings.stroke_points:
            marks.append(Label(msg("Draw a digit with the mouse"), 0.5, 0.06, "muted", size=16))
        else:
            marks.append(Label(truncate_text(predicted_name, 6), np.inf, np.inf, "model", bold=True, size=72))
        axis = Axis("", (0, 1))
        self.main_plot.draw(
            Drawing(marks, axis, axis, aspect_ratio=1, hide_axes=True, on_press=self._begin_stroke)
        )

    def _begin_new_drawing(self) -> None:
        """Show an empty pad. The `strokes` setting is unchanged until the next stroke replaces it."""
        self._pending_points = []
        if self._last_snapshot:
            self.draw_snapshot(self._last_snapshot)

    def _begin_stroke(self, pointer: Pointer) -> DragHandler:
        """Add a stroke that starts at `pointer`, and return the handler that extends it."""
        assert self._last_snapshot is not None
        if self._pending_points is None:
            points = list(self._last_snapshot.settings.stroke_points or ())
        else:
            points = list(self._pending_points)
        stroke_index = points[-1][0] + 1 if points else 0

        def add_point(x: float, y: float) -> None:
            if len(points) < MAX_POINT_COUNT:
                points.append((stroke_index, round(x, COORDINATE_DECIMALS), round(y, COORDINATE_DECIMALS)))
                self._pending_points = points
                self.callbacks.drag_settings({"strokes": points})

        def extend_stroke(moved_pointer: Pointer) -> None:
            if math.dist(moved_pointer.point, points[-1][1:]) > MIN_POINT_DISTANCE:
                add_point(*moved_pointer.point)

        add_point(*pointer.point)
        return extend_stroke


def _make_output_chart(
    problem: DigitProblem, outputs: Array, predicted_index: int, is_empty: bool
) -> Drawing:
    """Return a bar for each of `outputs`, or only the class names if `is_empty`."""
    bars = [
        Bar(
            problem.class_names[label],
            np.nan if is_empty else output,
            "model" if index == predicted_index else "accent",
            f"{output:.2f}",
        )
        for index, (label, output) in enumerate(zip(problem.labels, outputs, strict=True))
    ]
    return make_bar_chart(bars, Axis("h(x)", (0, 1.15), ticks={0: "0", 0.5: "0.5", 1: "1"}))


def _make_examples_drawing(problem: DigitProblem, label: int) -> Drawing:
    """Return an evenly spaced sample of the training images of class `label`, or else the first image."""
    rows = np.flatnonzero(problem.y == label)
    rows = rows[:: max(1, len(rows) // MAX_EXAMPLE_COUNT)][:MAX_EXAMPLE_COUNT] if len(rows) else np.arange(1)
    images = problem.X[rows] + problem.mean_image
    return make_image_drawing(tile_flattened_images(images, EXAMPLE_COLUMN_COUNT, low=1, high=0))
