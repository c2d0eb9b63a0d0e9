"""The learning curve for each augmentation, with samples of the training and test characters."""

from dataclasses import replace
from itertools import pairwise

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_signed, msg
from mlgui.plots.image_grid import make_image_drawing, tile_images
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Curve, Label, Mark, Points
from mlgui.plots.plot import Plot
from mlgui.plots.primitives import MARKER_SHAPES
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.ocr.overlay import BLACK, RED
from mlgui.topics.ocr.synthesis import (
    AUGMENTATION_SETTINGS,
    SynthesisSettings,
    SynthesisState,
    get_current_evaluation,
    get_learning_curve,
    list_configurations,
    list_cumulative_configurations,
)
from mlgui.topics.ocr.synthesis_cache import (
    SAMPLE_IMAGE_COUNT,
    TRAINING_SIZES,
    SynthesisCache,
    TrainingConfiguration,
)
from mlgui.views.scene_view import Caption, SceneView

FORMULA = r"x^{(i)} = \phi(T_i(c^{(i)})),\quad y^{(i)} = c^{(i)}"
TRAINING_COLUMN_COUNT = 8
TEST_COLUMN_COUNT = 13
SHOWN_TEST_COUNT = SAMPLE_IMAGE_COUNT // TEST_COLUMN_COUNT * TEST_COLUMN_COUNT  # whole rows only

type SynthesisSnapshot = Snapshot[SynthesisSettings, SynthesisCache, SynthesisState, Array]


class SynthesisView(SceneView[SynthesisSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Learning curves"), msg("each adds to those before it"))
        self.training_plot = Plot(msg("Artificial training examples"))
        self.test_plot = Plot(msg("Test characters"), msg("from generated signs, in other fonts"))
        self.side_plots = [self.training_plot]
        self.lower_plots = [self.test_plot]

    def draw_snapshot(self, snapshot: SynthesisSnapshot) -> Caption:
        current = get_current_evaluation(snapshot.settings, snapshot.state)
        self._draw_learning_curves(snapshot)
        self.training_plot.draw(make_image_drawing(tile_images(snapshot.plot_data, TRAINING_COLUMN_COUNT)))
        self._draw_test_images(snapshot.problem, current.sample_predictions)
        readouts = [
            (msg("Training accuracy"), f"{current.train_accuracy:.0%}"),
            (msg("Test accuracy"), f"{current.test_accuracy:.0%}"),
        ]
        return Caption(FORMULA, _describe_gains(snapshot), readouts)

    def _draw_learning_curves(self, snapshot: SynthesisSnapshot) -> None:
        marks: list[Mark] = []
        for pin in snapshot.pins:
            x, y = _get_curve_points(pin.snapshot.state, pin.snapshot.settings.configuration)
            marks.append(Curve(x, y, pin.colour, name=pin.label, label=pin.label))
        legend = []
        for configuration in list_configurations(snapshot.settings):
            x, y = _get_curve_points(snapshot.state, configuration)
            entry = _make_legend_entry(configuration, snapshot.settings.feature_kind)
            legend.append(entry)
            if configuration.feature_kind == snapshot.settings.feature_kind:
                marks.append(Curve(x, y, entry.colour, width=3, name=entry.text))
                marks.append(Points(x, y, entry.colour, shape=entry.shape))
            else:
                marks.append(Curve(x, y, entry.colour, width=2, dashed=True, name=entry.text))
        x_axis = Axis(
            msg("Training examples m"),
            (TRAINING_SIZES[0] / 1.15, TRAINING_SIZES[-1] * 1.15),
            log=True,
            ticks={m: f"{m:,}" for m in TRAINING_SIZES},
        )
        self.main_plot.draw(Drawing(marks, x_axis, Axis(msg("Test accuracy, %"), (0, 100))), legend)

    def _draw_test_images(self, problem: SynthesisCache, predictions: Array) -> None:
        """Draw the first test images, and label each misclassified one with its entry of `predictions`."""
        pixels = tile_images(problem.test_images[:SHOWN_TEST_COUNT], TEST_COLUMN_COUNT)
        height, width = problem.test_images.shape[1:3]
        drawing = make_image_drawing(pixels)
        marks = list(drawing.marks)
        for index, predicted in enumerate(predictions[:SHOWN_TEST_COUNT]):
            if predicted != problem.test_y[index]:
                row, column = divmod(index, TEST_COLUMN_COUNT)
                x = column * (width + 1)  # tiles are one pixel apart
                y = len(pixels) - row * (height + 1)
                text = problem.alphabet[predicted]
                marks.append(
                    Label(text, x, y, BLACK, (0, 0), bold=True, inline=True, size=13, background=RED)
                )
        self.test_plot.draw(replace(drawing, marks=marks), [LegendEntry(msg("a wrong guess"), RED, "s")])


def _make_legend_entry(configuration: TrainingConfiguration, selected_feature_kind: str) -> LegendEntry:
    """Return a curve's name, colour and marker, which identify the last augmentation that it adds."""
    if configuration.feature_kind != selected_feature_kind:
        feature_label = SynthesisSettings.feature_kind.options[configuration.feature_kind]
        return LegendEntry(msg("all, on: {features}", features=feature_label), "ink", "dashes")
    if not configuration.augmentations:
        return LegendEntry(msg("one clean font"), "ghost", "o")
    key = configuration.augmentations[-1]
    index = list(AUGMENTATION_SETTINGS).index(key)
    text = msg("+ {addition}", addition=AUGMENTATION_SETTINGS[key].label)
    return LegendEntry(text, index, MARKER_SHAPES[index + 1])


def _get_curve_points(
    state: SynthesisState, configuration: TrainingConfiguration
) -> tuple[list[int], list[float]]:
    """Return the training sizes evaluated so far, and the test accuracy at each, in per cent."""
    curve = get_learning_curve(state, configuration)
    return [point.training_size for point in curve], [100 * point.test_accuracy for point in curve]


def _describe_gains(snapshot: SynthesisSnapshot) -> list[Text]:
    """Give each augmentation's gain in test accuracy at the largest training size, where it is known."""
    m = TRAINING_SIZES[-1]
    configurations = list_cumulative_configurations(snapshot.settings)
    evaluations = [
        evaluation
        for evaluation in snapshot.state
        if evaluation.training_size == m and evaluation.configuration in configurations
    ]
    gains = [
        msg(
            "{addition} {gain}",
            addition=AUGMENTATION_SETTINGS[after.configuration.augmentations[-1]].label,
            gain=format_signed(100 * (after.test_accuracy - before.test_accuracy)),
        )
        for before, after in pairwise(evaluations)
    ]
    lines: list[Text] = []
    if gains:
        lines.append(msg("Points gained at m = {m}: {gains}.", m=m, gains=gains))
    lines.append(msg("A random change T helps when it resembles what happens to the test characters."))
    return lines
