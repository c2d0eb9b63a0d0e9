"""The marks, formulas and readouts that the anomaly views share."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, msg
from mlgui.data.dataset import compute_padded_span
from mlgui.plots.bars import make_histogram_boxes
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Curve, Mark, Points
from mlgui.plots.raster_marks import HeatMap
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.anomaly.detector import Detector, DetectorEvaluation
from mlgui.topics.anomaly.detector_scene import DetectorPlotData
from mlgui.topics.anomaly.settings import DetectorSettings
from mlgui.views import dataset_scatter
from mlgui.views.decision_boundaries import make_contour_curve

DENSITY_FORMULAS = {  # by `model`
    "independent": r"p(x) = \prod_{j=1}^{n} \frac{1}{\sqrt{2\pi}\,\sigma_j} "
    r"\exp\left(-\frac{(x_j - \mu_j)^2}{2\sigma_j^2}\right) < \varepsilon",
    "multivariate": r"p(x) = \frac{\exp(-\frac{1}{2} (x - \mu)^T \Sigma^{-1} (x - \mu))}"
    r"{(2\pi)^{n/2}\, {|\Sigma|}^{1/2}}",
}
CURVE_POINT_COUNT = 120
MIN_SIGMA_PER_BIN_WIDTH = 1 / 9  # so that a constant feature has a finite curve
PEAK_OPACITY = 0.3
ANOMALY_CLASS = 1

type DetectorSnapshot[SettingsT: DetectorSettings] = Snapshot[SettingsT, Detector, int, DetectorPlotData]


def make_feature_histogram(values: Array, label: Text, bin_count: int) -> Drawing:
    """Return a histogram of `values` (m,), with the counts expected of a Gaussian with their μ and σ."""
    span = compute_padded_span(values)
    edges = np.linspace(*span, bin_count + 1)
    bin_width = edges[1] - edges[0]
    counts = np.diff(np.sort(values).searchsorted(edges))
    x = np.linspace(*span, CURVE_POINT_COUNT)
    sigma = max(values.std(), MIN_SIGMA_PER_BIN_WIDTH * bin_width)
    p: Array = np.exp(-0.5 * ((x - values.mean()) / sigma) ** 2) / (sigma * np.sqrt(2 * np.pi))
    expected_counts = p * len(values) * bin_width
    marks = [*make_histogram_boxes(edges, counts, "accent"), Curve(x, expected_counts, width=2.5)]
    max_count = max(counts.max(), expected_counts.max())
    return Drawing(marks, Axis(label, span), Axis(msg("Examples"), (0, 1.1 * max_count)))


def make_density_marks[SettingsT: DetectorSettings](
    snapshot: DetectorSnapshot[SettingsT],
) -> tuple[list[Mark], list[LegendEntry]]:
    """Return the density, the examples, a ring around each flagged one, and the line p = ε, with a legend."""
    detector = snapshot.problem
    dataset = snapshot.dataset
    contours = snapshot.plot_data.contours
    plane = contours.plane
    is_flagged = detector.log_p < snapshot.plot_data.evaluation.log_epsilon
    x, y = dataset_scatter.get_drawn_positions(dataset, plane)
    marker_size = dataset_scatter.get_marker_size(len(dataset.y))
    # The fourth root of p / max p keeps the tails visible.
    opacity = PEAK_OPACITY * np.exp((contours.log_p - contours.log_p.max()) / 4)
    marks: list[Mark] = [
        HeatMap(contours.grid, opacity, ["accent"]),
        make_contour_curve(contours.sigma_contours, "accent", width=1.2, opacity=0.6),
        dataset_scatter.make_examples_layer(dataset, plane),
        Points(
            dataset.get_axis_values(plane.x_index)[detector.is_anomaly],
            dataset.get_axis_values(plane.y_index)[detector.is_anomaly],
            ANOMALY_CLASS,
            shape=dataset_scatter.get_marker_shape(ANOMALY_CLASS),
            size=marker_size + 2,
        ),
        Points(x[is_flagged], y[is_flagged], "bad", size=2 * marker_size, fill="ring"),
        make_contour_curve(contours.boundary, "bad", width=2.5),
    ]
    legend = [
        *dataset_scatter.make_examples_legend(dataset),
        LegendEntry(msg("flagged"), "bad", fill="ring"),
        LegendEntry("p = ε", "bad", "line"),
    ]
    for pin in snapshot.pins:
        pinned_contours = pin.snapshot.plot_data.contours
        if pinned_contours.plane == plane:
            marks.append(make_contour_curve(pinned_contours.boundary, pin.colour, width=2, name=pin.label))
            legend.append(LegendEntry(pin.label, pin.colour, "line"))
    return marks, legend


def make_evaluation_readouts(evaluation: DetectorEvaluation) -> list[tuple[Text, str]]:
    """Return the flagged count, and the metrics if the validation set has anomalies."""
    readouts: list[tuple[Text, str]] = [(msg("Flagged"), f"{evaluation.flagged_count:,}")]
    if not np.isnan(evaluation.validation.f1):
        readouts += [
            (msg("Precision"), format_number(evaluation.validation.precision)),
            (msg("Recall"), format_number(evaluation.validation.recall)),
            (msg("F₁ on validation"), format_number(evaluation.validation.f1)),
            (msg("F₁ on test"), format_number(evaluation.test.f1)),
        ]
    return readouts
