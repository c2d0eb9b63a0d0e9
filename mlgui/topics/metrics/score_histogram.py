"""Mirrored histograms of the two classes' scores, with a threshold that can be dragged."""

from collections.abc import Callable

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, msg
from mlgui.data.dataset import compute_padded_span
from mlgui.engine.logistic_regression import sigmoid
from mlgui.plots.marks import Box, Handle, Label, Mark, Rule
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import DragHandler, Drawing, Pointer
from mlgui.topics.metrics.problem import ScoredExamples

BIN_COUNT = 48
MIN_PROBABILITY = 1e-9  # keeps the log-odds finite
MAX_LOG_ODDS = 11.0  # scores beyond ± this fall in the end bins
PROBABILITY_TICKS = (0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999)
LABEL_Y = 1.08  # bars are at most 1 high


class ScoreHistogram:
    """The binned scores of `problem`. Positives point up and negatives down, each with its own scale."""

    def __init__(self, problem: ScoredExamples) -> None:
        self.problem = problem
        x = self._convert_to_x(problem.scores)
        default_x = self._convert_to_x(problem.default_threshold)
        x_min, x_max = compute_padded_span(np.append(x, default_x), 0.02)
        self._edges: Array = np.linspace(x_min, x_max, BIN_COUNT + 1)
        self._counts_by_label: list[Array] = [
            np.histogram(x[problem.is_positive == label], self._edges)[0] for label in (0, 1)
        ]

    def _convert_to_x(self, scores: Array | float) -> Array:
        """Convert probabilities to log-odds: on a linear axis, those of a rare class would share one bin."""
        if not self.problem.has_probabilities:
            return np.asarray(scores)
        p = np.clip(scores, MIN_PROBABILITY, 1 - MIN_PROBABILITY)
        return np.asarray(np.log(p / (1 - p)).clip(-MAX_LOG_ODDS, MAX_LOG_ODDS))

    def _convert_to_threshold(self, x: float) -> float:
        """Invert `_convert_to_x`, and round. A probability near 1 needs more significant digits."""
        has_probabilities = self.problem.has_probabilities
        threshold = float(sigmoid(np.array(x))) if has_probabilities else x
        digit_count = 3 if has_probabilities and threshold <= 0.99 else 5
        return float(f"{threshold:.{digit_count}g}")

    def make_drawing(self, threshold: float, set_threshold: Callable[[float], None]) -> Drawing:
        """Return the histograms, divided at `threshold`. A press or a drag calls `set_threshold`."""

        def move_threshold(x: float, y: float) -> None:
            set_threshold(self._convert_to_threshold(x))

        def start_drag(pointer: Pointer) -> DragHandler:
            move_threshold(*pointer.point)
            return lambda moved_pointer: move_threshold(*moved_pointer.point)

        x_span = (self._edges[0], self._edges[-1])
        threshold_x = float(np.clip(self._convert_to_x(threshold), *x_span))
        marks = [
            *self._make_class_marks(0, threshold_x),
            *self._make_class_marks(1, threshold_x),
            Rule(y=0, dashed=False),
            Rule(x=threshold_x, colour="ink", dashed=False, width=2.5),
            Label(msg("says 1 →"), threshold_x, -LABEL_Y, anchor=(-0.1, 0.5), bold=True, size=14),
            Label(msg("← says 0"), threshold_x, LABEL_Y, anchor=(1.1, 0.5), bold=True, size=14),
            Handle(threshold_x, 0, move_threshold, msg("Threshold"), "ink"),
        ]
        ticks: dict[float, Text] | None = None
        if self.problem.has_probabilities:
            ticks = {float(self._convert_to_x(p)): f"{p:g}" for p in PROBABILITY_TICKS}
        x_axis = Axis(msg("Score; mistakes are red"), x_span, ticks=ticks)
        return Drawing(marks, x_axis, Axis("", (-1.2, 1.2), ticks={}), on_press=start_drag)

    def _make_class_marks(self, label: int, threshold_x: float) -> list[Mark]:
        """Return the bars and the name of the class y = `label`, which is also its colour role."""
        counts = self._counts_by_label[label]
        direction = 1 if label else -1
        # An end bin also holds all scores beyond the axis, so the second largest count sets the scale.
        full_height_count = max(1, np.sort(counts)[-2] * 1.2)
        marks: list[Mark] = []
        for left, right, count in zip(self._edges[:-1], self._edges[1:], counts, strict=True):
            if not count:
                continue
            y_range = (0, direction * min(count / full_height_count, 1))
            boundary = min(max(threshold_x, left), right)
            for prediction, x_range in enumerate(((left, boundary), (boundary, right))):
                colour = label if prediction == label else "bad"
                marks.append(Box(x_range, y_range, colour, opacity=0.8, tooltip_text=format_number(count)))
        name = self.problem.dataset.get_class_label(self._get_class_index(label))
        text = msg("{name}: {count}", name=name, count=int(counts.sum()))
        label_x = -np.inf if label else np.inf  # the left or the right edge of the plot
        marks.append(Label(text, label_x, direction * LABEL_Y, label, bold=True, size=15))
        return marks

    def _get_class_index(self, label: int) -> int:
        """Return the index into the data set's `class_names` of the class y = `label`."""
        if label:
            return self.problem.positive_class
        y = self.problem.dataset.y
        return int(y[y != self.problem.positive_class][0])
