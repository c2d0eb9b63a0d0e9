"""Three paths on one contour plot, their costs, the current batch, and the course's convergence plot."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import round_up
from mlgui.base.messages import Text, format_number, format_subscript, msg
from mlgui.base.timing import format_duration
from mlgui.engine.logistic_regression import sigmoid
from mlgui.models.cost_surface import CostSurface
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import CachedLayer, Curve, Mark, Points, Rule
from mlgui.plots.plot import Plot, make_placeholder_drawing
from mlgui.plots.raster_marks import HeatMap
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.history import MetricTable
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.stochastic import sgd_runs
from mlgui.topics.stochastic.batch_size_comparison import (
    MAX_FINAL_COST_RATIO,
    BatchSizePlotData,
    BatchSizeState,
)
from mlgui.topics.stochastic.batch_size_settings import BatchSizeSettings
from mlgui.topics.stochastic.problem import SgdProblem
from mlgui.topics.stochastic.sgd_runs import VARIANT_KEYS, DescentVariant
from mlgui.views.dataset_scatter import make_data_axis
from mlgui.views.decision_boundaries import make_contour_curve
from mlgui.views.model_curves import sample_feature_range
from mlgui.views.scene_view import Caption, SceneView
from mlgui.widgets.theme import ColourRole

type BatchSizeSnapshot = Snapshot[BatchSizeSettings, SgdProblem, BatchSizeState, BatchSizePlotData]

FORMULA = (
    r"\theta_j \coloneqq \theta_j - \alpha \frac{1}{b} \sum_{k=i}^{i+b-1} (h(x^{(k)}) - y^{(k)})\, x_j^{(k)}"
)
COLOURS: dict[DescentVariant, ColourRole] = {
    DescentVariant.BATCH: "ink",
    DescentVariant.MINI_BATCH: "model",
    DescentVariant.STOCHASTIC: 2,
}
PAINT_ORDER = (DescentVariant.STOCHASTIC, DescentVariant.MINI_BATCH, DescentVariant.BATCH)
MAX_PATH_MARKER_COUNT = 200
ZOOM_UPDATE_COUNT = 60  # the zoomed plot contains this many latest updates
ZOOM_CONTOUR_RADII = np.linspace(0.25, 3, 12)  # as multiples of the zoomed plot's half width
MIN_MILLISECONDS = 0.003  # the left end of the logarithmic time axis
FUTURE_OPACITY = 0.25  # of a cost curve beyond the cursor
HIGHLIGHTED_ROW_COUNT = 400  # a larger batch is subsampled to about this many points


class BatchSizeComparisonView(SceneView[BatchSizeSnapshot]):
    left_width_percent = 55
    top_height_percent = 60

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Three ways down"))
        self.cost_plot = Plot(msg("Cost against"))
        self.batch_plot = Plot(msg("The current batch"))
        self.convergence_plot = Plot(msg("Convergence plot"))
        self.side_plots = [self.cost_plot]
        self.lower_plots = [self.batch_plot, self.convergence_plot]
        self.add_switch(self.cost_plot, BatchSizeSettings.cost_x_axis)
        self.add_switch(self.main_plot, BatchSizeSettings.zoom)

    def draw_snapshot(self, snapshot: BatchSizeSnapshot) -> Caption:
        names = _get_variant_names(snapshot)
        legend = [LegendEntry(name, COLOURS[variant], "line") for variant, name in names.items()]
        hint = "" if snapshot.problem.X.shape[1] == 2 else msg("a slice")
        self.main_plot.draw(_make_contour_drawing(snapshot), legend, hint)
        self.cost_plot.draw(_make_cost_drawing(snapshot, names))
        self.batch_plot.draw(_make_batch_drawing(snapshot))
        self._draw_convergence_plot(snapshot)
        return _make_caption(snapshot, names)

    def _draw_convergence_plot(self, snapshot: BatchSizeSnapshot) -> None:
        """Draw each example's cost just before its update, averaged over windows of N examples."""
        problem = snapshot.problem
        record_interval = sgd_runs.get_record_interval(problem, snapshot.settings)
        stride = max(1, round(snapshot.settings.averaging_window / record_interval))
        window_size = stride * record_interval
        cumulative_costs = snapshot.state.selected_run.cumulative_costs[stride - 1 :: stride]
        hint = f"N = {window_size:,}"
        if not len(cumulative_costs):
            self.convergence_plot.draw(make_placeholder_drawing(msg("Too few examples yet.")), hint=hint)
            return

        mean_costs: Array = np.diff(cumulative_costs, prepend=0) / window_size
        example_counts: Array = window_size * np.arange(1, len(mean_costs) + 1)
        marks = [
            Rule(y=problem.min_cost),
            Curve(example_counts, mean_costs, width=1.5, name=msg("Mean cost")),
            Points(example_counts[-1], mean_costs[-1], size=7),
        ]
        total = sgd_runs.get_total_example_count(problem, snapshot.settings)
        x_axis = Axis(msg("Examples seen"), (0, total), ticks={0: "0", total / 2: format_number(total / 2)})
        finite_costs: Array = np.append(mean_costs[np.isfinite(mean_costs)], problem.min_cost)
        y_axis = Axis(msg("Mean cost"), (0, round_up(3 * float(np.nanmedian(finite_costs)))), sticky=True)
        self.convergence_plot.draw(Drawing(marks, x_axis, y_axis), hint=hint)


def _get_variant_names(snapshot: BatchSizeSnapshot) -> dict[DescentVariant, Text]:
    schedule = sgd_runs.create_schedule(snapshot.problem, snapshot.settings, DescentVariant.MINI_BATCH)
    return {
        DescentVariant.BATCH: msg("batch"),
        DescentVariant.MINI_BATCH: msg("mini-batch of {size}", size=schedule.batch_size),
        DescentVariant.STOCHASTIC: msg("stochastic"),
    }


def _make_caption(snapshot: BatchSizeSnapshot, names: dict[DescentVariant, Text]) -> Caption:
    problem = snapshot.problem
    state = snapshot.state
    lines: list[Text] = [
        msg("After {seen} examples, with J at least {best}:", seen=state.example_count, best=problem.min_cost)
    ]
    for variant, name in names.items():
        run = state.runs[variant]
        schedule = sgd_runs.create_schedule(problem, snapshot.settings, variant)
        lines.append(
            msg(
                "{name}: α = {alpha}, updates: {count}, {time}",
                name=name,
                alpha=schedule.compute_alpha(run.update_count),
                count=run.update_count,
                time=format_duration(run.seconds),
            )
        )
    return Caption(FORMULA, lines, [(msg("Cost J"), format_number(state.selected_run.cost, 4))])


def _make_contour_drawing(snapshot: BatchSizeSnapshot) -> Drawing:
    """Return the whole paths on the cost surface, or the latest updates on ellipses around the minimum."""
    problem = snapshot.problem
    optimum = problem.optimum[problem.plotted_parameters]
    marks: list[Mark]
    if snapshot.settings.zoom == "minimum":
        paths = [run.recent_thetas[:, problem.plotted_parameters] for run in snapshot.state.runs]
        noisy_variants = (DescentVariant.MINI_BATCH, DescentVariant.STOCHASTIC)
        recent_points: Array = np.vstack([paths[variant][-ZOOM_UPDATE_COUNT:] for variant in noisy_variants])
        offsets: Array = np.nan_to_num(recent_points) - optimum
        half_width = round_up(1.3 * np.abs(offsets).max())
        x_span, y_span = ((centre - half_width, centre + half_width) for centre in optimum)
        ellipses: Array = ZOOM_CONTOUR_RADII[:, None, None] * half_width * problem.unit_contour
        marks = [make_contour_curve(optimum + ellipses.reshape(-1, 2), "accent", width=1.2, opacity=0.4)]
    else:
        paths = [run.path for run in snapshot.state.runs]
        x_span, y_span = problem.contour_window
        marks = [CachedLayer(problem, lambda: _make_surface_marks(snapshot.plot_data.cost_surface))]

    for pin in snapshot.pins:
        pinned_path = pin.snapshot.state.selected_run.path
        marks.append(make_contour_curve(pinned_path, pin.colour, width=1.5, name=pin.label))
    for variant in PAINT_ORDER:
        marks += _make_path_marks(variant, paths[variant])
    marks.append(Points(optimum[0], optimum[1], "ink", shape="star", size=16, name=msg("The minimum")))
    x_label, y_label = (f"θ{format_subscript(index)}" for index in problem.plotted_parameters)
    return Drawing(
        marks, Axis(x_label, x_span, sticky=True), Axis(y_label, y_span, sticky=True), aspect_ratio=1
    )


def _make_surface_marks(surface: CostSurface) -> list[Mark]:
    return [
        HeatMap(surface.grid, 0.3 * np.exp(-3 * surface.height), ["accent"]),
        make_contour_curve(surface.contours, "accent", width=1.2, opacity=0.5),
    ]


def _make_path_marks(variant: DescentVariant, path: Array) -> list[Mark]:
    """Return the line of `path` (k, 2), with a marker at its end, or at each point for batch descent."""
    colour = COLOURS[variant]
    is_batch = variant is DescentVariant.BATCH
    markers = path[:MAX_PATH_MARKER_COUNT] if is_batch else path[-1:]
    return [
        make_contour_curve(path, colour, width=1.6 if variant is DescentVariant.STOCHASTIC else 2.2),
        Points(markers[:, 0], markers[:, 1], colour, size=7 if is_batch else 11),
    ]


def _make_cost_drawing(snapshot: BatchSizeSnapshot, names: dict[DescentVariant, Text]) -> Drawing:
    """Return J against the examples visited or the measured time, on a logarithmic x axis."""
    is_time_axis = snapshot.settings.cost_x_axis == "time"
    min_x = MIN_MILLISECONDS if is_time_axis else 1

    def get_curve(metrics: MetricTable, variant: DescentVariant) -> tuple[Array, Array]:
        key = VARIANT_KEYS[variant]
        x = 1000 * metrics.get_series(f"{key} seconds") if is_time_axis else metrics.get_series(f"{key} seen")
        return x.clip(min_x), metrics.get_series(f"{key} cost")

    marks: list[Mark] = [Rule(y=snapshot.problem.min_cost)]
    for pin in snapshot.pins:
        x, y = get_curve(pin.snapshot.metrics, pin.snapshot.state.selected_variant)
        marks.append(Curve(x, y, pin.colour, width=1.5, label=pin.label))
    max_x = 10 * min_x
    for variant in PAINT_ORDER:
        x, y = get_curve(snapshot.metrics, variant)
        max_x = max(max_x, x[-1])
        for point_count, opacity in ((len(x), FUTURE_OPACITY), (snapshot.step + 1, 1.0)):
            line_x = x[:point_count]
            line_y = y[:point_count]
            if variant is DescentVariant.BATCH:  # a step function: J is constant until the next update
                line_x = line_x.repeat(2)[1:]
                line_y = line_y.repeat(2)[:-1]
            marks.append(
                Curve(line_x, line_y, COLOURS[variant], opacity=opacity, width=2.2, name=names[variant])
            )
        marks.append(Points(x[snapshot.step], y[snapshot.step], COLOURS[variant], size=10))

    _, selected_costs = get_curve(snapshot.metrics, snapshot.state.selected_variant)
    max_cost = min(np.nanmax(selected_costs), MAX_FINAL_COST_RATIO * snapshot.problem.cost_at_zero)
    x_label = msg("Measured time, ms") if is_time_axis else msg("Examples seen")
    x_axis = Axis(x_label, (min_x, 1.3 * max_x), log=True, sticky=True)
    return Drawing(marks, x_axis, Axis("J(θ)", (0, round_up(1.05 * max_cost))))


def _make_batch_drawing(snapshot: BatchSizeSnapshot) -> Drawing:
    """Plot y, the latest batch and h(x) against the first feature, with the others at their means."""
    problem = snapshot.problem
    run = snapshot.state.selected_run
    dataset = snapshot.plot_data.plotted_dataset
    batch_size = sgd_runs.create_schedule(problem, snapshot.settings).batch_size
    end_row = (run.example_count - 1) % problem.m + 1 if run.example_count else 0
    batch_rows = slice(max(0, end_row - batch_size), end_row, max(1, batch_size // HIGHLIGHTED_ROW_COUNT))
    batch_x = problem.scaler.unscale_features(problem.X[batch_rows, 1:])[:, 0]

    curve_x = sample_feature_range(dataset, 60)
    curve_X = np.tile(dataset.feature_means, (len(curve_x), 1))
    curve_X[:, 0] = curve_x
    z = problem.scaler.build_design_matrix(curve_X) @ run.theta
    if problem.is_logistic:
        h = sigmoid(z)
        y = (dataset.y == dataset.y.max()).astype(float)
        y_axis = Axis("y", (-0.1, 1.1), ticks={0: "0", 1: "1"})
    else:
        h = z
        y = dataset.y
        y_axis = make_data_axis(dataset, len(dataset.feature_names))
    marks = [
        CachedLayer(problem, lambda: [Points(dataset.X[:, 0], y, "faint", size=4)]),
        Points(batch_x, problem.y[batch_rows], "model", size=9 if batch_size < 50 else 5),
        Curve(curve_x, h, "ink", width=2, name="h(x)"),
    ]
    return Drawing(marks, make_data_axis(dataset, 0), y_axis)
