"""The three diagnostic curves, and the model at any point of them."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, msg
from mlgui.data.table import TEST, TRAIN, VALIDATION
from mlgui.models.batch_fitter import BatchFitter
from mlgui.models.decision_regions import FeaturePlane
from mlgui.plots.marks import CachedLayer, Curve, Label, Mark, Points, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import DragHandler, Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.diagnostics.curve_problem import CurveProblem
from mlgui.topics.diagnostics.curves import (
    CurveKind,
    CurvePlotData,
    CurveSettings,
    CurveState,
    find_best_measurement,
    is_network,
    list_curve_values,
    select_curve,
)
from mlgui.topics.diagnostics.split_marks import make_split_legend, make_split_marks
from mlgui.views import model_curves
from mlgui.views.dataset_scatter import make_data_drawing
from mlgui.views.scene_view import Caption, SceneView

type CurveSnapshot = Snapshot[CurveSettings, CurveProblem, CurveState, CurvePlotData]

SQUARED_ERROR_FORMULA = (
    r"J_{cv}(\theta) = \frac{1}{2m_{cv}} \sum_{i=1}^{m_{cv}} (h(x_{cv}^{(i)}) - y_{cv}^{(i)})^2"
)
CROSS_ENTROPY_FORMULA = (
    r"J_{cv}(\theta) = -\frac{1}{m_{cv}} \sum_{i=1}^{m_{cv}} [y \log h + (1 - y) \log(1 - h)]"
)
BASELINE_CROSS_ENTROPY = 0.7  # per output: about log 2, the cost of h = 0.5
# The error axis ends at the lower of these multiples of the baseline and the median validation error.
MAX_BASELINE_MULTIPLE = 1.3
MAX_MEDIAN_MULTIPLE = 4
LAMBDA_TICK_INTERVAL = 3


class DiagnosticCurvesView(SceneView[CurveSnapshot]):
    left_width_percent = 58
    top_height_percent = 54

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Learning curve"), msg("click any point to see its model"))
        self.model_plot = Plot(msg("The model"))
        self.lower_plots = [Plot(msg("Against the model's size")), Plot(msg("Against λ"))]
        self.side_plots = [self.model_plot]
        self.data_plot = self.model_plot

    def draw_snapshot(self, snapshot: CurveSnapshot) -> Caption:
        for kind, plot in zip(CurveKind, (self.main_plot, *self.lower_plots), strict=True):
            legend = model_curves.make_error_legend() if plot is self.main_plot else []
            plot.draw(self._make_curve_drawing(snapshot, kind), legend)
        self._draw_model(snapshot)
        return _make_caption(snapshot)

    def _draw_model(self, snapshot: CurveSnapshot) -> None:
        dataset = snapshot.dataset
        fit, training_size, _ = snapshot.plot_data
        background, foreground = model_curves.make_model_marks(dataset, fit)
        examples = CachedLayer((dataset, training_size), lambda: make_split_marks(dataset, training_size))
        marks = [*background, examples, *foreground]
        drawing = make_data_drawing(
            dataset, marks, self.callbacks.point_editor, FeaturePlane.from_dataset(dataset)
        )
        title = msg(
            "{size} {count}, λ = {lam}, m = {m}",
            size=msg("Hidden units") if fit.model.hidden else msg("Degree"),
            count=fit.model.hidden or fit.model.degree,
            lam=fit.model.lam,
            m=training_size,
        )
        plotted_feature_count = 2 if dataset.class_names else 1
        hint = msg("a slice") if len(dataset.feature_names) > plotted_feature_count else ""
        self.model_plot.set_title(title)
        self.model_plot.draw(drawing, make_split_legend(dataset), hint)

    def _make_curve_drawing(self, snapshot: CurveSnapshot, kind: CurveKind) -> Drawing:
        """Draw one curve. On the learning curve x is m; on the others it is the index of the value."""
        is_learning_curve = kind is CurveKind.TRAINING_SIZE
        values = list_curve_values(snapshot.problem, snapshot.settings, kind)
        x: Array = np.array(values) if is_learning_curve else np.arange(len(values))
        x_by_value = dict(zip(values, map(float, x), strict=True))
        errors = [measurement.errors for measurement in select_curve(snapshot.state, kind)]
        y_axis = _make_y_axis(snapshot, kind, values[-1])
        marks = model_curves.make_error_marks(x[: len(errors)], errors, y_axis, 8 if is_learning_curve else 6)
        marks += _make_pinned_curves(snapshot, kind, x_by_value)
        if not is_learning_curve and (best := find_best_measurement(snapshot.state, kind)):
            best_x = x_by_value[best.value]
            marks.append(Points(best_x, best.validation_error, "ink", size=17, fill="ring"))
            marks.append(Label(msg("best"), best_x, best.validation_error, anchor=(0.5, 1.7), bold=True))
        selected_point = snapshot.plot_data.selected_point
        if selected_point is not None and selected_point.kind is kind:
            marks.append(Rule(x=x_by_value[selected_point.value], colour="ink", dashed=False))

        def select_nearest_point(pointer: Pointer) -> None:
            index = int(np.abs(x - pointer.point[0]).argmin())
            self.callbacks.drag_settings({"look": (kind.value, values[index])})

        def start_drag(pointer: Pointer) -> DragHandler:
            select_nearest_point(pointer)
            return select_nearest_point

        return Drawing(marks, _make_x_axis(snapshot.settings, kind, values), y_axis, on_press=start_drag)


def _make_x_axis(settings: CurveSettings, kind: CurveKind, values: list[float]) -> Axis:
    if kind is CurveKind.TRAINING_SIZE:
        return Axis(msg("Training examples m"), (0, 1.03 * values[-1]), integer_ticks=True)
    if kind is CurveKind.LAMBDA:
        label: Text = "λ"
        tick_interval = LAMBDA_TICK_INTERVAL
    else:
        label = msg("Hidden units") if is_network(settings) else msg("Polynomial degree")
        tick_interval = 1
    indices = range(0, len(values), tick_interval)
    ticks: dict[float, Text] = {index: format_number(values[index]) for index in indices}
    return Axis(label, (-0.5, len(values) - 0.5), ticks=ticks)


def _make_y_axis(snapshot: CurveSnapshot, kind: CurveKind, last_value: float) -> Axis:
    """Return the error axis. Its median leaves out the learning curve, except a point at `last_value`."""
    validation_errors = [
        measurement.validation_error
        for measurement in snapshot.state
        if measurement.kind is not CurveKind.TRAINING_SIZE or measurement.value == last_value
    ]
    median_error = float(np.median(validation_errors or [np.inf]))
    baseline_error = _estimate_baseline_error(snapshot.plot_data.fit.fitter)
    max_error = min(MAX_BASELINE_MULTIPLE * baseline_error, MAX_MEDIAN_MULTIPLE * median_error)
    mean_errors = [measurement.mean_errors for measurement in select_curve(snapshot.state, kind)]
    return model_curves.make_error_axis(mean_errors or [np.ones(1)], max_error)


def _estimate_baseline_error(fitter: BatchFitter) -> float:
    """Return the approximate J of a model that ignores x. For regression it is half the variance of y."""
    if fitter.labels is None:
        return fitter.cost_scale / 2
    output_count: int = fitter.targets[TRAIN].shape[1]
    return BASELINE_CROSS_ENTROPY * output_count


def _make_pinned_curves(
    snapshot: CurveSnapshot, kind: CurveKind, x_by_value: dict[float, float]
) -> list[Mark]:
    """Return each pinned run's validation error, at those of its values that this run measures too."""
    marks: list[Mark] = []
    for pin in snapshot.pins:
        curve = [
            measurement
            for measurement in select_curve(pin.snapshot.state, kind)
            if measurement.value in x_by_value
        ]
        x = [x_by_value[measurement.value] for measurement in curve]
        y = [measurement.validation_error for measurement in curve]
        label = pin.label if kind is CurveKind.TRAINING_SIZE else None
        marks.append(Curve(x, y, pin.colour, name=pin.label, label=label))
    return marks


def _make_caption(snapshot: CurveSnapshot) -> Caption:
    lines: list[Text] = []
    best_size = find_best_measurement(snapshot.state, CurveKind.MODEL_SIZE)
    best_lambda = find_best_measurement(snapshot.state, CurveKind.LAMBDA)
    if best_size and best_lambda:
        lines.append(
            msg(
                "Validation picks λ = {lam}; or, at this λ, size {size}.",
                lam=best_lambda.value,
                size=int(best_size.value),
            )
        )
    lines.append(msg("Both errors high: bias. A wide gap between them: variance."))
    fit, training_size, _ = snapshot.plot_data
    readouts = [
        (msg("Training error"), format_number(fit.compute_cost(TRAIN, slice(training_size)))),
        (msg("Validation error"), format_number(fit.compute_cost(VALIDATION))),
        (msg("Test error"), format_number(fit.compute_cost(TEST))),
    ]
    formula = CROSS_ENTROPY_FORMULA if snapshot.dataset.class_names else SQUARED_ERROR_FORMULA
    return Caption(formula, lines, readouts)
