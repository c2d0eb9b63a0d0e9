"""The confusion matrix and the images in its cells, the hidden units' weights, the cost and the accuracy."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, msg
from mlgui.models.network_training import TrainingState
from mlgui.plots.bars import truncate_text
from mlgui.plots.image_grid import make_image_drawing, tile_flattened_images
from mlgui.plots.marks import Box, Label, Mark
from mlgui.plots.plot import Plot, make_placeholder_drawing
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.digits.fit import DigitTrainingPlotData, DigitTrainingSettings, count_monomials
from mlgui.topics.digits.problem import DigitProblem
from mlgui.views.formatting import format_percent
from mlgui.views.history_curve import make_history_drawing
from mlgui.views.scene_view import Caption, SceneView

type DigitTrainingSnapshot = Snapshot[
    DigitTrainingSettings, DigitProblem, TrainingState, DigitTrainingPlotData
]

FORMULA = (
    r"J(\Theta) = -\frac{1}{m} \sum_{i,k} [y_k \log h_k + (1 - y_k) \log(1 - h_k)] + \frac{\lambda}{2m} "
    r"\sum \Theta^2"
)
MAX_UNIT_COUNT = 100  # hidden units that are drawn
UNIT_GRID_ASPECT_RATIO = 2.8  # columns per row
MAX_IMAGE_COUNT = 27
IMAGE_COLUMN_COUNT = 9
PREDICTION_COLOUR = "#c2362b"  # not a theme colour, since the images are white in every theme
MAX_LABELLED_CLASS_COUNT = 14  # with more classes, a cell is too small for its count
MIN_FULL_OPACITY_COUNT = 6  # so that a few errors stay faint even if no cell has more


class ConfusionCell(NamedTuple):
    true_class: int
    predicted_class: int


class DigitTrainingView(SceneView[DigitTrainingSnapshot]):
    left_width_percent = 55
    top_height_percent = 62

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Confusion matrix"), msg("click a cell to see its images"))
        self.weights_plot = Plot(msg("Hidden units' weights"))
        self.images_plot = Plot(msg("Mistakes"))
        self.cost_plot = Plot(msg("Cost"))
        self.accuracy_plot = Plot(msg("Held-out accuracy"))
        self.side_plots = [self.weights_plot, self.images_plot]
        self.lower_plots = [self.cost_plot, self.accuracy_plot]

    def draw_snapshot(self, snapshot: DigitTrainingSnapshot) -> Caption:
        predictions = snapshot.plot_data.predictions
        selected_cell = _get_selected_cell(snapshot)
        self._draw_confusion_matrix(snapshot.problem, predictions, selected_cell)
        self._draw_images(snapshot.problem, predictions, selected_cell)
        self._draw_weights(snapshot.state)
        self.cost_plot.draw(
            make_history_drawing(snapshot, "cost", msg("network"), "J(Θ)", log=True, step_label=msg("Pass"))
        )
        self.accuracy_plot.draw(_make_accuracy_drawing(snapshot))
        return _make_caption(snapshot)

    def _draw_confusion_matrix(
        self, problem: DigitProblem, predictions: Array, selected_cell: ConfusionCell | None
    ) -> None:
        """Draw each cell at x = predicted class, y = −true class. A click toggles its selection."""
        class_count = len(problem.class_names)
        marks = _make_cell_marks(problem, problem.compute_confusion_matrix(predictions))
        if selected_cell:
            x = selected_cell.predicted_class
            y = -selected_cell.true_class
            marks.append(Box((x - 0.5, x + 0.5), (y - 0.5, y + 0.5), "ink", outline=True))

        def toggle_cell(pointer: Pointer) -> None:
            x, y = pointer.point
            cell = tuple(np.round([-y, x]).clip(0, class_count - 1).tolist())
            self.callbacks.change_settings({"cell": None if cell == selected_cell else cell})

        names = [truncate_text(name, 8) for name in problem.class_names]
        x_axis = Axis(msg("Read as"), (-0.55, class_count - 0.45), ticks=dict(enumerate(names)))
        y_axis = Axis(
            msg("True class"),
            (0.45 - class_count, 0.55),
            ticks={-index: name for index, name in enumerate(names)},
        )
        self.main_plot.set_title(
            msg("Confusion, held out") if problem.has_holdout else msg("Confusion, in training")
        )
        self.main_plot.draw(Drawing(marks, x_axis, y_axis, on_press=toggle_cell))

    def _draw_images(self, problem: DigitProblem, predictions: Array, cell: ConfusionCell | None) -> None:
        """Draw a sample of the images in `cell`, or else of all misclassified ones with their predictions."""
        y = problem.y_evaluation
        if cell:
            rows = np.flatnonzero((y == cell.true_class) & (predictions == cell.predicted_class))
            title = msg(
                "“{truth}” read as “{guess}”",
                truth=problem.class_names[cell.true_class],
                guess=problem.class_names[cell.predicted_class],
            )
        else:
            rows = np.flatnonzero(y != predictions)
            title = msg("Mistakes")
        self.images_plot.set_title(title)
        if not len(rows):
            self.images_plot.draw(make_placeholder_drawing(msg("None.")), hint="")
            return

        shown_rows = rows[:: max(1, len(rows) // MAX_IMAGE_COUNT)][:MAX_IMAGE_COUNT]
        images = problem.X_evaluation[shown_rows] + problem.mean_image
        pixels = tile_flattened_images(images, min(len(images), IMAGE_COLUMN_COUNT), low=1, high=0)
        drawing = make_image_drawing(pixels)
        if not cell:
            labels = _make_prediction_labels(problem, predictions[shown_rows], len(pixels))
            drawing = replace(drawing, marks=[*drawing.marks, *labels])
        self.images_plot.draw(drawing, hint=msg("{shown} of {count}", shown=len(shown_rows), count=len(rows)))

    def _draw_weights(self, state: TrainingState) -> None:
        """Draw each first-layer unit's weights, without the bias, as an image scaled to [−1, 1]."""
        input_weights = state.network.get_weight_matrices(state.theta)[0]
        images = np.nan_to_num(input_weights[1:, :MAX_UNIT_COUNT].T)
        images = images / (np.abs(images).max(axis=1, keepdims=True) + 1e-12)
        column_count = math.ceil(math.sqrt(UNIT_GRID_ASPECT_RATIO * len(images)))
        pixels = tile_flattened_images(images, column_count, low=-1, high=1, separator_level=255)
        is_truncated = len(images) < state.network.layer_sizes[1]
        hint = msg("the first {count}", count=len(images)) if is_truncated else ""
        self.weights_plot.draw(make_image_drawing(pixels), hint=hint)


def _get_selected_cell(snapshot: DigitTrainingSnapshot) -> ConfusionCell | None:
    """Return the `cell` setting, or None if it is unset or outside the confusion matrix."""
    indices = snapshot.settings.selected_cell
    if indices is None:
        return None
    cell = ConfusionCell(int(indices[0]), int(indices[1]))
    return cell if min(cell) >= 0 and max(cell) < len(snapshot.problem.class_names) else None


def _make_cell_marks(problem: DigitProblem, counts: Array) -> list[Mark]:
    """Return the marks of the non-empty cells of the confusion matrix `counts`.

    Opacity grows with recall on the diagonal, and with the count elsewhere.
    """
    class_count = len(counts)
    max_error_count = max(MIN_FULL_OPACITY_COUNT, (counts * (1 - np.eye(class_count))).max())
    marks: list[Mark] = []
    for true_class, predicted_class in np.argwhere(counts).tolist():
        count = int(counts[true_class, predicted_class])
        is_correct = true_class == predicted_class
        opacity = (
            0.4 * count / counts[true_class].sum() if is_correct else 0.1 + 0.55 * count / max_error_count
        )
        tooltip_text = msg(
            "{count} of “{truth}” read as “{guess}”",
            count=count,
            truth=problem.class_names[true_class],
            guess=problem.class_names[predicted_class],
        )
        x = predicted_class
        y = -true_class
        colour = "good" if is_correct else "bad"
        marks.append(
            Box((x - 0.48, x + 0.48), (y - 0.47, y + 0.47), colour, opacity, tooltip_text=tooltip_text)
        )
        if class_count <= MAX_LABELLED_CLASS_COUNT:
            marks.append(Label(str(count), x, y, bold=is_correct, inline=True, size=13))
    return marks


def _make_prediction_labels(problem: DigitProblem, predictions: Array, mosaic_height: int) -> list[Label]:
    """Return a label at the top left corner of each tile. `mosaic_height` is in image pixels."""
    tile_size = problem.side_length + 1  # with the separator
    return [
        Label(
            truncate_text(problem.class_names[prediction], 4),
            index % IMAGE_COLUMN_COUNT * tile_size,
            mosaic_height - index // IMAGE_COLUMN_COUNT * tile_size,
            PREDICTION_COLOUR,
            anchor=(0, 0),
            bold=True,
            inline=True,
        )
        for index, prediction in enumerate(predictions)
    ]


def _make_accuracy_drawing(snapshot: DigitTrainingSnapshot) -> Drawing:
    """Return the history of the holdout accuracy. Its axis starts 10 to 20 points below the maximum."""
    if not snapshot.problem.has_holdout:
        return make_placeholder_drawing(msg("No images are held out."))
    drawing = make_history_drawing(
        snapshot, "held_accuracy", msg("network"), "%", log=False, step_label=msg("Pass")
    )
    max_percent = float(np.nanmax(snapshot.metrics.get_series("held_accuracy")))
    lower_limit = max(0, 10 * (max_percent // 10) - 10)
    return replace(drawing, y=Axis(msg("Right, %"), (lower_limit, 100), sticky=True))


def _make_caption(snapshot: DigitTrainingSnapshot) -> Caption:
    state = snapshot.state
    readouts = [(msg("Training accuracy"), format_percent(snapshot.plot_data.training_accuracy))]
    if snapshot.problem.has_holdout:
        readouts.append((msg("Held-out accuracy"), format_percent(state.holdout_accuracy)))
        for _, metrics in snapshot.comparisons:
            percent = metrics.get_series("held_accuracy")[min(snapshot.step, metrics.last_step)]
            readouts.append((msg("One-vs-all, held out"), format_percent(percent / 100)))
    pixel_count = snapshot.problem.side_length**2
    lines: list[Text] = [
        msg(
            "J = {cost}, with {count} weights.",
            cost=format_number(state.cost, 6),
            count=state.network.parameter_count,
        ),
        msg(
            "To bend like it, logistic regression would need {quadratic_features} quadratic features, "
            "or {cubic_features} cubic ones.",
            quadratic_features=count_monomials(pixel_count, 2),
            cubic_features=count_monomials(pixel_count, 3),
        ),
    ]
    return Caption(FORMULA, lines, readouts)
