"""Each method's recall against the number of labelled anomalies, and the two scores of test rows."""

from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, msg
from mlgui.data.dataset import compute_padded_span
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Curve, Label, Mark, Points, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.anomaly.supervised import (
    ANOMALY_COUNTS,
    KNOWN_ANOMALY,
    NEW_ANOMALY,
    NORMAL,
    REPEAT_COUNT,
    ROW_COUNT,
    SENSOR_COUNT,
    DetectorComparison,
    DetectorComparisons,
    DetectorComparisonSettings,
    stack_recalls,
)
from mlgui.views.formatting import format_percent
from mlgui.views.scene_view import Caption, SceneView


class MethodStyle(NamedTuple):
    name: Text
    colour: str
    shape: str


FORMULA = r"p(x) < \varepsilon \qquad \mathrm{vs} \qquad g(\theta^T x) > t"
METHOD_STYLES = (
    MethodStyle(msg("Anomaly detection"), "accent", "s"),
    MethodStyle(msg("Logistic regression"), "model", "o"),
)

type DetectorComparisonSnapshot = Snapshot[DetectorComparisonSettings, None, DetectorComparisons]


class DetectorComparisonView(SceneView[DetectorComparisonSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Faults caught, at 1% false alarms"), msg("click a count"))
        self.score_plot = Plot(msg("Each method's score"))
        self.side_plots = [self.score_plot]

    def draw_snapshot(self, snapshot: DetectorComparisonSnapshot) -> Caption:
        shows_new_kind = snapshot.settings.shows_new_kind
        counts = [comparison.anomaly_count for comparison in snapshot.state]
        log_ratios: Array = np.log(np.divide(counts, snapshot.settings.anomaly_count))
        selected_index = int(np.abs(log_ratios).argmin())
        recall_percent = _compute_recall_percent(snapshot)
        self.main_plot.draw(self._make_recall_drawing(snapshot, recall_percent, counts, selected_index))
        legend = [
            LegendEntry(msg("normal"), 0),
            LegendEntry(msg("new fault") if shows_new_kind else msg("known fault"), 1, "t1"),
        ]
        self.score_plot.draw(_make_score_drawing(snapshot.state[selected_index], shows_new_kind), legend)

        lines: list[Text] = [
            msg(
                "Generated engines with {n} sensors and {m} normal rows; the mean of {repeats} draws.",
                n=SENSOR_COUNT,
                m=ROW_COUNT,
                repeats=REPEAT_COUNT,
            ),
            msg(
                "The detector learns only what is normal, so labels do not change it. "
                "The classifier learns the faults that it has seen."
            ),
        ]
        readouts = [
            (style.name, format_percent(percent / 100))
            for style, percent in zip(METHOD_STYLES, recall_percent[:, selected_index], strict=True)
        ]
        return Caption(FORMULA, lines, readouts)

    def _make_recall_drawing(
        self,
        snapshot: DetectorComparisonSnapshot,
        recall_percent: Array,
        counts: list[int],
        selected_index: int,
    ) -> Drawing:
        marks: list[Mark] = [Rule(x=counts[selected_index], colour="ink")]
        for pin in snapshot.pins:
            for recall in _compute_recall_percent(pin.snapshot):
                marks.append(Curve(ANOMALY_COUNTS[: len(recall)], recall, pin.colour, name=pin.label))
        for style, recall in zip(METHOD_STYLES, recall_percent, strict=True):
            marks += [
                Curve(counts, recall, style.colour, width=3),
                Points(counts, recall, style.colour, shape=style.shape, size=12, name=style.name),
            ]
        last_recalls = recall_percent[:, -1]
        for index, (style, recall) in enumerate(zip(METHOD_STYLES, last_recalls, strict=True)):
            anchor_y = 1.5 if index == last_recalls.argmax() else -0.5  # above the higher curve
            marks.append(
                Label(style.name, counts[-1], recall, style.colour, (1, anchor_y), bold=True, size=14)
            )

        ticks: dict[float, Text] = {count: str(count) for count in ANOMALY_COUNTS}
        x_axis = Axis(msg("Labelled anomalies to train on"), (4, 620), log=True, ticks=ticks)
        shows_new_kind = snapshot.settings.shows_new_kind
        y_label = msg("New faults caught (%)") if shows_new_kind else msg("Known faults caught (%)")
        return Drawing(marks, x_axis, Axis(y_label, (0, 106)), on_press=self._select_nearest_count)

    def _select_nearest_count(self, pointer: Pointer) -> None:
        index = int(np.abs(pointer.scale.map_x(ANOMALY_COUNTS) - pointer.x).argmin())
        self.callbacks.change_settings({"anomalies": ANOMALY_COUNTS[index]})


def _compute_recall_percent(snapshot: DetectorComparisonSnapshot) -> Array:
    """Return the recall in percent (2 methods, counts), interpolated while `shows_new_kind` changes."""
    known_percent, new_kind_percent = (100 * recall for recall in stack_recalls(snapshot.state))
    weight = snapshot.interpolate_setting(DetectorComparisonSettings.shows_new_kind)
    return np.asarray(known_percent + weight * (new_kind_percent - known_percent))


def _make_score_drawing(comparison: DetectorComparison, shows_new_kind: bool) -> Drawing:
    """Return the detector's score (y) against the classifier's (x). Both thresholds are at 0."""
    y, x = comparison.scores
    anomaly_type = NEW_ANOMALY if shows_new_kind else KNOWN_ANOMALY
    marks: list[Mark] = [
        Points(x[NORMAL], y[NORMAL], 0, size=7, name=msg("normal")),
        Points(x[anomaly_type], y[anomaly_type], 1, size=7, shape="t1", name=msg("fault")),
        Rule(y=0, colour="accent", width=2),
        Rule(x=0, colour="model", width=2),
        Label(msg("↑ detector flags"), -np.inf, 0, "accent", (0, 1.1), bold=True),
        Label(msg("classifier flags →"), 0, -np.inf, "model", (-0.03, 1), bold=True),
    ]
    return Drawing(
        marks,
        Axis(msg("θᵀx above its threshold"), compute_padded_span(x.ravel())),
        Axis("log ε − log p", compute_padded_span(y.ravel())),
    )
