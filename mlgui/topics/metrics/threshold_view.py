"""The score histograms, the confusion matrix, the constant baselines, and the PR and ROC curves."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, msg, tr
from mlgui.engine.classification_metrics import ConfusionCounts
from mlgui.plots.marks import Box, CachedLayer, Curve, Label, LineSegments, Mark, Points
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.metrics.problem import ScoredExamples
from mlgui.topics.metrics.score_histogram import ScoreHistogram
from mlgui.topics.metrics.threshold import ClassifierThresholdPlotData, ClassifierThresholdSettings
from mlgui.views.scene_view import Caption, SceneView
from mlgui.widgets.theme import ColourRole

type ClassifierThresholdSnapshot = Snapshot[
    ClassifierThresholdSettings, ScoredExamples, float, ClassifierThresholdPlotData
]

FORMULA = r"P = \frac{TP}{TP + FP},\quad R = \frac{TP}{TP + FN},\quad F_1 = \frac{2PR}{P + R}"
METRIC_SPAN = (-0.04, 1.04)
METRIC_TICKS: dict[float, Text] = {0: "0", 0.5: "0.5", 1: "1"}
TABLE_X_SPAN = (-1.6, 4.5)  # the row names start at its left end, and the columns are at x = 0 to 4


class MetricCurveSpec(NamedTuple):
    """A curve of one metric against another, traced as the threshold falls."""

    x_label: Text
    y_label: Text
    get_points: Callable[[ConfusionCounts], tuple[Array, Array]]
    # The y of a random classifier at x = 0 and x = 1, from the counts of always predicting 1.
    get_chance_line: Callable[[ConfusionCounts], tuple[float, float]]


PRECISION_RECALL_CURVE = MetricCurveSpec(
    x_label=msg("Recall"),
    y_label=msg("Precision"),
    get_points=lambda counts: (counts.recall, counts.precision),
    get_chance_line=lambda counts: (float(counts.precision), float(counts.precision)),
)
ROC_CURVE = MetricCurveSpec(
    x_label=msg("False positive rate"),
    y_label=msg("Recall"),
    get_points=lambda counts: (counts.false_positive_rate, counts.recall),
    get_chance_line=lambda counts: (0, float(counts.recall)),
)


class ClassifierThresholdView(SceneView[ClassifierThresholdSnapshot]):
    left_width_percent = 56
    top_height_percent = 60

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Scores of each class"), msg("drag the threshold"))
        self.confusion_plot = Plot(msg("Confusion matrix"))
        self.baseline_plot = Plot(msg("Against two rivals"))
        self.precision_recall_plot = Plot(msg("Precision and recall"))
        self.roc_plot = Plot(msg("ROC curve"))
        self.side_plots = [self.confusion_plot, self.baseline_plot]
        self.lower_plots = [self.precision_recall_plot, self.roc_plot]
        self._histogram: ScoreHistogram | None = None  # cached until the problem changes

    def draw_snapshot(self, snapshot: ClassifierThresholdSnapshot) -> Caption:
        problem = snapshot.problem
        if self._histogram is None or self._histogram.problem is not problem:
            self._histogram = ScoreHistogram(problem)
        self.main_plot.draw(self._histogram.make_drawing(snapshot.state, self._set_threshold))
        self.confusion_plot.draw(_make_confusion_matrix(snapshot.plot_data.counts))
        self.baseline_plot.draw(_make_baseline_table(problem, snapshot.plot_data.counts))
        self.precision_recall_plot.draw(_make_curve_drawing(snapshot, PRECISION_RECALL_CURVE))
        self.roc_plot.draw(_make_curve_drawing(snapshot, ROC_CURVE))
        return _make_caption(snapshot)

    def _set_threshold(self, threshold: float) -> None:
        self.callbacks.drag_settings({"threshold": threshold})


def _format_metric(value: Array) -> str:
    return tr("undefined") if np.isnan(value) else f"{value:.3f}"


def _make_confusion_matrix(counts: ConfusionCounts) -> Drawing:
    """Return the matrix as in the lecture: actual classes in columns, predictions in rows, and 1 first."""
    cells: tuple[tuple[str, Array, ColourRole], ...] = (
        ("TP", counts.tp, 1),
        ("FP", counts.fp, "bad"),
        ("FN", counts.fn, "bad"),
        ("TN", counts.tn, 0),
    )
    marks: list[Mark] = []
    for index, (name, count, colour) in enumerate(cells):
        row, column = divmod(index, 2)
        marks.append(Box((column - 0.49, column + 0.49), (-row - 0.46, -row + 0.46), colour, opacity=0.22))
        marks.append(Label(f"{name}  {int(count):,}", column, -row, bold=True, inline=True, size=18))
    x_axis = Axis("", (-0.5, 1.5), ticks={0: msg("is 1"), 1: msg("is 0")})
    y_axis = Axis("", (-1.5, 0.5), ticks={0: msg("says 1"), -1: msg("says 0")})
    return Drawing(marks, x_axis, y_axis)


def _make_baseline_table(problem: ScoredExamples, current_counts: ConfusionCounts) -> Drawing:
    """Return a table of the metrics of the classifier, and of the two constant classifiers."""
    left, right = TABLE_X_SPAN
    headings: tuple[Text, ...] = (msg("Accuracy"), "P", "R", "(P+R)/2", "F₁")
    marks: list[Mark] = [
        Label(heading, column, 0, "muted", bold=True, inline=True) for column, heading in enumerate(headings)
    ]
    marks.append(LineSegments(left, -0.5, right, -0.5, "faint"))
    classifiers = (
        (msg("This one"), current_counts),
        (msg("Always 0"), problem.always_0_counts),
        (msg("Always 1"), problem.always_1_counts),
    )
    for row, (name, counts) in enumerate(classifiers, start=1):
        is_current = counts is current_counts
        marks.append(Label(name, left, -row, anchor=(0, 0.5), bold=is_current, inline=True, size=13))
        mean = (counts.precision + counts.recall) / 2
        for column, value in enumerate((counts.accuracy, counts.precision, counts.recall, mean, counts.f1)):
            colour, size = ("muted", 11) if np.isnan(value) else ("ink", 14)
            text = _format_metric(value)
            marks.append(Label(text, column, -row, colour, bold=is_current, inline=True, size=size))
    return Drawing(marks, Axis("", TABLE_X_SPAN), Axis("", (-3.5, 0.5)), hide_axes=True)


def _make_curve_drawing(snapshot: ClassifierThresholdSnapshot, spec: MetricCurveSpec) -> Drawing:
    def make_static_marks() -> list[Mark]:
        chance_y = spec.get_chance_line(snapshot.problem.always_1_counts)
        return [
            Curve((0, 1), chance_y, "faint", width=1.5, dashed=True, name=msg("guessing")),
            Curve(*spec.get_points(snapshot.plot_data.sweep_counts), "accent", width=2),
        ]

    marks: list[Mark] = [CachedLayer(snapshot.problem, make_static_marks)]
    for pin in snapshot.pins:
        pinned = pin.snapshot.plot_data
        marks.append(Curve(*spec.get_points(pinned.sweep_counts), pin.colour, width=1.5))
        marks.append(Points(*spec.get_points(pinned.counts), pin.colour, name=pin.label))
    marks.append(Points(*spec.get_points(snapshot.plot_data.counts), size=15, name=msg("Threshold")))
    x_axis = Axis(spec.x_label, METRIC_SPAN, ticks=METRIC_TICKS)
    y_axis = Axis(spec.y_label, METRIC_SPAN, ticks=METRIC_TICKS)
    return Drawing(marks, x_axis, y_axis)


def _make_caption(snapshot: ClassifierThresholdSnapshot) -> Caption:
    problem = snapshot.problem
    counts, _, test_counts = snapshot.plot_data
    if problem.is_test.any():
        line = msg(
            "Validation picks threshold {best}, which has F₁ = {f1} on the test rows.",
            best=problem.best_threshold,
            f1=_format_metric(test_counts.f1),
        )
    else:
        line = msg("With no test rows, the best threshold is {best}.", best=problem.best_threshold)
    readouts: list[tuple[Text, str]] = [
        (msg("Precision"), _format_metric(counts.precision)),
        (msg("Recall"), _format_metric(counts.recall)),
        ("F₁", _format_metric(counts.f1)),
        (msg("Accuracy"), _format_metric(counts.accuracy)),
    ]
    return Caption(FORMULA, [line], readouts)
