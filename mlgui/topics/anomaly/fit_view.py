"""The density over the examples, a draggable threshold ε, and the histograms of two features."""

import math

import numpy as np

from mlgui.base.arrays import Array, Span
from mlgui.base.messages import Text, format_number, msg
from mlgui.engine.classification_metrics import compute_anomaly_counts
from mlgui.plots.bars import make_histogram_boxes
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Box, Curve, Handle, Mark, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import DragHandler, Drawing, Pointer
from mlgui.topics.anomaly import drawings
from mlgui.topics.anomaly.detector import Detector
from mlgui.topics.anomaly.fit import AnomalyDetectionSettings
from mlgui.views.dataset_scatter import get_data_hint, make_data_drawing
from mlgui.views.scene_view import Caption, SceneView

FEATURE_BIN_COUNT = 20
LOG_P_BIN_COUNT = 30
THRESHOLD_COUNT = 150  # points on each metric's curve
MAX_EXPONENT = 700  # exp overflows float64 near 709

type AnomalyDetectionSnapshot = drawings.DetectorSnapshot[AnomalyDetectionSettings]


class AnomalyDetectionView(SceneView[AnomalyDetectionSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Density of normal examples"))
        self.data_plot = self.main_plot
        self.threshold_plot = Plot(msg("Choosing ε"), msg("drag ε"))
        self.side_plots = [self.threshold_plot]
        self.lower_plots = [Plot(msg("Bell of a feature")), Plot(msg("Bell of another"))]

    def draw_snapshot(self, snapshot: AnomalyDetectionSnapshot) -> Caption:
        self._draw_density(snapshot)
        self._draw_threshold(snapshot.problem, snapshot.plot_data.evaluation.log_epsilon)
        self._draw_histograms(snapshot)
        return _make_caption(snapshot)

    def _draw_density(self, snapshot: AnomalyDetectionSnapshot) -> None:
        detector = snapshot.problem
        dataset = snapshot.dataset
        plane = snapshot.plot_data.contours.plane

        def get_hover_text(u: float, v: float) -> str:
            F = detector.compute_features(plane.make_examples(dataset, u, v)[None])
            return f"log p = {format_number(detector.compute_log_p(F)[0])}"

        marks, legend = drawings.make_density_marks(snapshot)
        drawing = make_data_drawing(
            dataset, marks, self.callbacks.point_editor, plane, get_hover_text=get_hover_text
        )
        self.main_plot.draw(drawing, legend, get_data_hint(snapshot))

    def _draw_histograms(self, snapshot: AnomalyDetectionSnapshot) -> None:
        """Draw the feature on the x axis, and the derived feature or else the feature on the y axis."""
        detector = snapshot.problem
        plane = snapshot.plot_data.contours.plane
        last_index = len(detector.feature_labels) - 1
        second_index = last_index if detector.has_derived_feature else min(plane.y_index, last_index)
        for plot, j in zip(self.lower_plots, (plane.x_index, second_index), strict=True):
            label = detector.feature_labels[j]
            if detector.transforms[j].power != 1:
                label = msg("{name}, transformed", name=label)
            marginals = detector.marginals
            plot.set_title(f"μ = {format_number(marginals.mu[j])}, σ = {format_number(marginals.sigma[j])}")
            plot.draw(drawings.make_feature_histogram(detector.F_train[:, j], label, FEATURE_BIN_COUNT))

    def _draw_threshold(self, detector: Detector, log_epsilon: float) -> None:
        """Draw log p of the validation rows, or of the training rows if there are no labelled anomalies."""
        span = detector.log_p_span
        has_labels = detector.has_validation_anomalies
        row_mask = detector.validation_mask if has_labels else detector.dataset.training_mask
        log_p = detector.log_p[row_mask]
        is_anomaly = detector.is_anomaly[row_mask]
        marks: list[Mark] = [Box((-np.inf, log_epsilon), (-np.inf, np.inf), "bad", 0.08)]
        marks += _make_log_p_histogram(log_p[~is_anomaly], span, class_index=0)
        legend = []
        if has_labels:
            marks += _make_log_p_histogram(log_p[is_anomaly], span, class_index=drawings.ANOMALY_CLASS)
            thresholds = np.linspace(*span, THRESHOLD_COUNT)
            counts = compute_anomaly_counts(log_p, is_anomaly, thresholds)
            for name, metric, colour, width in (
                (msg("precision"), counts.precision, 2, 1.5),
                (msg("recall"), counts.recall, 3, 1.5),
                ("F₁", counts.f1, "ink", 3),
            ):
                marks.append(Curve(thresholds, metric, colour, width=width, name=name))
                legend.append(LegendEntry(name, colour, "line"))

        handle_x = min(max(log_epsilon, span[0]), span[1])
        marks += [
            Rule(x=handle_x, colour="bad", dashed=False, width=2.5),
            Handle(handle_x, 1.1, self._drag_threshold, "log ε", "bad"),
        ]
        x_axis = Axis(msg("log p(x) of validation rows") if has_labels else "log p(x)", span)
        y_axis = Axis(msg("Share"), (0, 1.18))
        self.threshold_plot.draw(Drawing(marks, x_axis, y_axis, on_press=self._start_threshold_drag), legend)

    def _start_threshold_drag(self, pointer: Pointer) -> DragHandler:
        self._drag_threshold(*pointer.point)
        return lambda moved_pointer: self._drag_threshold(*moved_pointer.point)

    def _drag_threshold(self, log_epsilon: float, _y: float) -> None:
        self.callbacks.drag_settings({"log_epsilon": float(f"{log_epsilon:.4g}")})


def _make_log_p_histogram(log_p: Array, span: Span, class_index: int) -> list[Mark]:
    """Return boxes whose heights sum to 1. Values outside `span` are counted in the nearest bin."""
    edges = np.linspace(*span, LOG_P_BIN_COUNT + 1)
    counts = np.histogram(log_p.clip(*span), edges)[0]
    return [*make_histogram_boxes(edges, counts / max(1, int(counts.sum())), class_index, 0.6)]


def _format_epsilon(log_epsilon: float) -> str:
    if abs(log_epsilon) < MAX_EXPONENT:
        return format_number(math.exp(log_epsilon))
    return f"exp({format_number(log_epsilon)})"


def _make_caption(snapshot: AnomalyDetectionSnapshot) -> Caption:
    evaluation = snapshot.plot_data.evaluation
    lines: list[Text] = [
        msg(
            "ε = {epsilon} flags {count} of {m} examples.",
            epsilon=_format_epsilon(evaluation.log_epsilon),
            count=evaluation.flagged_count,
            m=len(snapshot.dataset.y),
        )
    ]
    if not snapshot.problem.has_validation_anomalies:
        lines.append(msg("With no labelled anomalies to judge by, set ε by hand."))
    elif snapshot.settings.log_epsilon is None:
        lines.append(
            msg("It has the best F₁ on the validation rows. The test rows played no part in choosing it.")
        )
    formula = drawings.DENSITY_FORMULAS[snapshot.settings.model]
    return Caption(formula, lines, drawings.make_evaluation_readouts(evaluation))
