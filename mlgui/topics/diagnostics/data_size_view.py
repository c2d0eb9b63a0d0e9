"""Test accuracy against the training size, with informative features and without."""

from mlgui.base.messages import msg
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Curve, Mark, Points
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.diagnostics.data_size import (
    ALGORITHMS,
    FEATURE_SETS,
    MIN_TRAINING_SIZE,
    DataSizeSettings,
    DataSizeState,
    SyntheticDataset,
    get_accuracy_curve,
)
from mlgui.views.dataset_scatter import get_marker_shape
from mlgui.views.formatting import format_percent
from mlgui.views.scene_view import Caption, SceneView

type DataSizeSnapshot = Snapshot[DataSizeSettings, SyntheticDataset, DataSizeState]

FORMULA = r"J_{train} \approx 0,\quad J_{test} \approx J_{train} \quad \Rightarrow \quad J_{test} \approx 0"
PINNED_ALGORITHM = "network"  # the only one that is drawn for a pinned run
LEGEND_ENTRIES = {
    key: LegendEntry(algorithm.label, index, get_marker_shape(index))
    for index, (key, algorithm) in enumerate(ALGORITHMS.items())
}


class DataSizeView(SceneView[DataSizeSnapshot]):
    top_height_percent = 64

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("The features determine y"), msg("generated data"))
        self.side_plots = [Plot(msg("The telling features are missing"))]

    def draw_snapshot(self, snapshot: DataSizeSnapshot) -> Caption:
        x_span = (0.85 * MIN_TRAINING_SIZE, 1.2 * snapshot.settings.max_training_size)
        x_axis = Axis(msg("Training examples m"), x_span, log=True)
        y_axis = Axis(msg("Test accuracy, %"), (45, 100))
        for feature_set, plot in zip(FEATURE_SETS, self.plots, strict=True):
            legend = list(LEGEND_ENTRIES.values()) if plot is self.main_plot else []
            plot.draw(Drawing(_make_marks(snapshot, feature_set), x_axis, y_axis), legend)
        explanation = msg(
            "A flexible model keeps the training error low, and much data closes the gap. "
            "But no amount helps if x does not tell y."
        )
        readouts = [
            (msg("Best, with them"), format_percent(_find_best_accuracy(snapshot, "informative"))),
            (msg("Best, without"), format_percent(_find_best_accuracy(snapshot, "uninformative"))),
        ]
        return Caption(FORMULA, [explanation], readouts)


def _get_curve_points(
    snapshot: DataSizeSnapshot, feature_set: str, algorithm: str
) -> tuple[list[int], list[float]]:
    """Return the training sizes, and the test accuracies in percent."""
    curve = get_accuracy_curve(snapshot.settings, snapshot.state, feature_set, algorithm)
    return list(curve), [100 * accuracy for accuracy in curve.values()]


def _make_marks(snapshot: DataSizeSnapshot, feature_set: str) -> list[Mark]:
    marks: list[Mark] = []
    for pin in snapshot.pins:
        x, y = _get_curve_points(pin.snapshot, feature_set, PINNED_ALGORITHM)
        marks.append(Curve(x, y, pin.colour, name=pin.label, label=pin.label))
    for algorithm, entry in LEGEND_ENTRIES.items():
        x, y = _get_curve_points(snapshot, feature_set, algorithm)
        marks.append(Curve(x, y, entry.colour, name=entry.text))
        marks.append(Points(x, y, entry.colour, shape=entry.shape))
    return marks


def _find_best_accuracy(snapshot: DataSizeSnapshot, feature_set: str) -> float | None:
    """Return the highest accuracy on `feature_set`, taking each algorithm at its largest size so far."""
    curves = (
        get_accuracy_curve(snapshot.settings, snapshot.state, feature_set, algorithm)
        for algorithm in ALGORITHMS
    )
    return max((curve[max(curve)] for curve in curves if curve), default=None)
