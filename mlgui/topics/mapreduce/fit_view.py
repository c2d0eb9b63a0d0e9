"""The flow of partial sums to the master, a timeline of the workers, the shards and the cost."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import round_up
from mlgui.base.messages import Text, format_number, msg
from mlgui.base.timing import format_duration
from mlgui.plots.bars import Bar, make_bar_chart
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Arrow, Box, CachedLayer, Curve, Label, Mark, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.mapreduce.fit import MapReduceProblem, MapReduceSettings, MapReduceState, ShardPlotData
from mlgui.topics.mapreduce.worker_pool import WorkerReply, compute_shard_bounds
from mlgui.views.dataset_scatter import make_data_axis, make_grouped_points
from mlgui.views.history_curve import make_history_drawing
from mlgui.views.scene_view import Caption, SceneView

type MapReduceSnapshot = Snapshot[MapReduceSettings, MapReduceProblem, MapReduceState, ShardPlotData]

FORMULA = (
    r"t_j^{(k)} = \sum_{i \in k} (h(x^{(i)}) - y^{(i)})\, x_j^{(i)},\quad \theta_j \coloneqq \theta_j - "
    r"\frac{\alpha}{m} \sum_k t_j^{(k)}"
)
MAX_SHOWN_ENTRY_COUNT = 2  # of a vector
MAX_DRAWN_WORKER_COUNT = 8  # in the flow diagram
MAX_LARGE_FONT_WORKER_COUNT = 5
MAX_LABELLED_WORKER_COUNT = 12  # in the timeline
BAR_HALF_HEIGHT = 0.34  # in rows of the timeline
LINE_HALF_HEIGHT = 0.05


class MapReduceView(SceneView[MapReduceSnapshot]):
    left_width_percent = 58
    top_height_percent = 58

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Map, then reduce"))
        self.timeline_plot = Plot(msg("This step, as measured"))
        self.shard_plot = Plot(msg("The shards"))
        self.cost_plot = Plot(msg("Cost"))
        self.side_plots = [self.timeline_plot]
        self.lower_plots = [self.shard_plot, self.cost_plot]

    def draw_snapshot(self, snapshot: MapReduceSnapshot) -> Caption:
        self._draw_flow_diagram(snapshot)
        self._draw_timeline(snapshot)
        self._draw_shards(snapshot)
        self.cost_plot.draw(make_history_drawing(snapshot, "cost", "J", "J(θ)", log=False))
        return _make_caption(snapshot)

    def _draw_flow_diagram(self, snapshot: MapReduceSnapshot) -> None:
        """Draw the workers on the left and the master on the right, within the unit square."""
        state = snapshot.state
        m = len(snapshot.problem.y)
        marks = _make_worker_marks(state.replies, m) + _make_master_marks(state, snapshot.settings.alpha, m)
        is_truncated = len(state.replies) > MAX_DRAWN_WORKER_COUNT
        hint = msg("the first {count} workers", count=MAX_DRAWN_WORKER_COUNT) if is_truncated else ""
        self.main_plot.draw(Drawing(marks, Axis("", (0, 1)), Axis("", (0, 1)), hide_axes=True), hint=hint)

    def _draw_timeline(self, snapshot: MapReduceSnapshot) -> None:
        """Draw worker k at y = −k and the master below them, in milliseconds from the start of the step."""
        state = snapshot.state
        worker_count = len(state.replies)
        marks = [
            mark
            for index, reply in enumerate(state.replies)
            for mark in _make_timeline_row(index, reply, state.start_time)
        ]
        last_arrival_ms = 1000 * (max(reply.arrival_time for reply in state.replies) - state.start_time)
        total_ms = 1000 * state.elapsed_seconds
        master_y_span = (-worker_count - BAR_HALF_HEIGHT, -worker_count + BAR_HALF_HEIGHT)
        marks += [Box((last_arrival_ms, total_ms), master_y_span, "ink"), Rule(x=last_arrival_ms)]

        has_labels = worker_count <= MAX_LABELLED_WORKER_COUNT
        row_labels: list[Text] = [
            msg("Worker {k}", k=index + 1) if has_labels else "" for index in range(worker_count)
        ]
        empty_bars = [Bar(label, np.nan) for label in [*row_labels, msg("Master")]]
        legend = [
            LegendEntry(msg("computing"), "muted", "s"),
            LegendEntry(msg("waiting, or on its way"), "faint", "line"),
        ]
        if snapshot.settings.has_straggler:
            legend.append(LegendEntry(msg("simulated slowness"), "bad", "s", "hollow"))
        time_axis = Axis(msg("Time, ms"), (0, round_up(1.05 * total_ms)), sticky=True)
        self.timeline_plot.draw(make_bar_chart(empty_bars, time_axis, marks), legend)

    def _draw_shards(self, snapshot: MapReduceSnapshot) -> None:
        """Colour the rows by shard, and draw h(x) with every feature but the first at its mean."""
        dataset = snapshot.dataset
        x: Array = np.array(dataset.axis_spans[0])
        X: Array = np.tile(dataset.feature_means, (2, 1))
        X[:, 0] = x
        marks = [
            CachedLayer(
                (snapshot.problem, snapshot.settings.worker_count),
                lambda: make_grouped_points(*snapshot.plot_data, size=5),
            ),
            Curve(
                x, snapshot.problem.regression.predict(snapshot.state.iterate.theta, X), "ink", name="h(x)"
            ),
        ]
        y_axis = make_data_axis(dataset, len(dataset.feature_names))
        self.shard_plot.draw(Drawing(marks, make_data_axis(dataset, 0), y_axis))


def _format_vector(vector: Array) -> str:
    """Return the first entries as "(a, b, …)", without thousands separators, which would be ambiguous."""
    entries = [format_number(value).replace(",", "") for value in vector[:MAX_SHOWN_ENTRY_COUNT]]
    if len(vector) > MAX_SHOWN_ENTRY_COUNT:
        entries.append("…")
    return f"({', '.join(entries)})"


def _make_worker_marks(replies: tuple[WorkerReply, ...], m: int) -> list[Mark]:
    """Return a box for each worker, with its rows, its partial sum and an arrow to the master."""
    shard_bounds = compute_shard_bounds(m, len(replies))[:MAX_DRAWN_WORKER_COUNT]
    row_height = min(0.25, 1 / len(shard_bounds))
    has_large_font = len(shard_bounds) <= MAX_LARGE_FONT_WORKER_COUNT
    marks: list[Mark] = []
    for index, ((start, end), reply) in enumerate(zip(shard_bounds, replies, strict=False)):
        y = 0.5 + row_height * ((len(shard_bounds) - 1) / 2 - index)
        y_span = (y - 0.45 * row_height, y + 0.45 * row_height)
        rows_text = msg("{k}: rows {first} to {last}", k=index + 1, first=start + 1, last=end)
        sum_text = "t = " + _format_vector(reply.sums.gradient)
        rows_size = 13 if has_large_font else 11
        sum_size = 16 if has_large_font else 13
        marks += [
            Box((0, 0.5), y_span, index, 0.2),
            Box((0, 0.012), y_span, index),
            Arrow((0.505, y), (0.595, 0.5 + (y - 0.5) * 0.45), index),
            Label(rows_text, 0.02, y + 0.21 * row_height, "muted", (0, 0.5), inline=True, size=rows_size),
            Label(
                sum_text, 0.02, y - 0.17 * row_height, "ink", (0, 0.5), bold=True, inline=True, size=sum_size
            ),
        ]
    return marks


def _make_master_marks(state: MapReduceState, alpha: float, m: int) -> list[Mark]:
    """Return a box with the total of the partial sums, and θ before and after the update."""
    theta, _, gradient, _ = state.iterate
    entries = [
        (msg("The master adds"), m * gradient),
        (msg("and moves the scaled θ from"), theta),
        (msg("to"), theta - alpha * gradient),
    ]
    top_y = 0.73
    line_height = 0.092
    marks: list[Mark] = [Box((0.6, 1), (0.2, 0.8), "grid")]
    for index, (description, vector) in enumerate(entries):
        description_y = top_y - line_height * 2 * index
        vector_y = top_y - line_height * (2 * index + 1)
        marks += [
            Label(description, 0.8, description_y, "muted", inline=True, size=13),
            Label(_format_vector(vector), 0.8, vector_y, "ink", bold=True, inline=True, size=15),
        ]
    return marks


def _make_timeline_row(index: int, reply: WorkerReply, start_time: float) -> list[Mark]:
    """A worker reports only durations, so they are placed to end when its reply arrived."""
    sums = reply.sums
    arrival_ms = 1000 * (reply.arrival_time - start_time)
    compute_end_ms = arrival_ms - 1000 * sums.delay_seconds
    compute_span = (compute_end_ms - 1000 * sums.compute_seconds, compute_end_ms)
    y_span = (-index - BAR_HALF_HEIGHT, -index + BAR_HALF_HEIGHT)
    marks: list[Mark] = [
        Box((0, arrival_ms), (-index - LINE_HALF_HEIGHT, -index + LINE_HALF_HEIGHT), "faint"),
        Box(compute_span, y_span, index, tooltip_text=format_duration(sums.compute_seconds)),
    ]
    if sums.delay_seconds:
        delay_span = (compute_end_ms, arrival_ms)
        marks.append(Box(delay_span, y_span, "bad", 0.35, tooltip_text=msg("simulated slowness")))
    return marks


def _make_caption(snapshot: MapReduceSnapshot) -> Caption:
    """Compare the two values of θ, in the units of the data."""

    def format_entries(vector: Array) -> list[str]:
        return [format_number(value, 8) for value in vector[:MAX_SHOWN_ENTRY_COUNT]]

    state = snapshot.state
    scaler = snapshot.problem.regression.scaler
    theta = scaler.to_data_units(state.iterate.theta)
    single_machine_theta = scaler.to_data_units(state.single_machine_iterate.theta)
    max_difference = float(np.abs(theta - single_machine_theta).max())
    lines = [
        msg("MapReduce: θ = {theta}", theta=format_entries(theta)),
        msg("One machine: θ = {theta}", theta=format_entries(single_machine_theta)),
        msg("They differ by {share}, which is rounding.", share=max_difference),
    ]
    readouts = [
        (msg("Cost J"), format_number(state.iterate.cost, 5)),
        (msg("Time for this step"), str(format_duration(state.elapsed_seconds))),
    ]
    return Caption(FORMULA, lines, readouts)
