"""The times of a loop and of a dot product, and the loop's partial sums."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, msg
from mlgui.base.timing import format_duration
from mlgui.data.dataset import compute_padded_span
from mlgui.plots.marks import Curve, Points, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.descent.timing_chart import TimingSeries, make_timing_chart
from mlgui.topics.descent.vectorise import (
    ProductTiming,
    ProductTimings,
    VectorisationSettings,
    find_nearest_timing,
)
from mlgui.views.scene_view import Caption, SceneView

FORMULA = r"h_\theta(x) = \sum_{j} \theta_j x_j = \theta^T x"
MIN_SECONDS = 1e-9  # keeps the speed-up finite

type VectorisationSnapshot = Snapshot[VectorisationSettings, None, ProductTimings, Array]


class VectorisationView(SceneView[VectorisationSnapshot]):
    draws_pins = False

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Time for one prediction"), msg("click a size"))
        self.partial_sum_plot = Plot(msg("The same number both ways"))
        self.side_plots = [self.partial_sum_plot]

    def draw_snapshot(self, snapshot: VectorisationSnapshot) -> Caption:
        selected = find_nearest_timing(snapshot.state, snapshot.settings.selected_length)
        self._draw_timings(snapshot.state, selected.n, snapshot.settings.max_length)
        self.partial_sum_plot.draw(_make_partial_sum_drawing(selected, snapshot.plot_data))
        return _make_caption(selected)

    def _draw_timings(self, timings: ProductTimings, selected_size: int, max_size: int) -> None:
        def select_size(n: int) -> None:
            self.callbacks.change_settings({"n": n})

        sizes = [timing.n for timing in timings]
        all_series = [
            TimingSeries(msg("for loop"), "model", "o", [timing.loop_seconds for timing in timings]),
            TimingSeries("θᵀx", "accent", "s", [timing.product_seconds for timing in timings]),
        ]
        cursor = Rule(x=selected_size, colour="ink", label=f"n = {selected_size:,}")
        self.main_plot.draw(make_timing_chart(sizes, all_series, max_size, select_size, [cursor]))


def _make_partial_sum_drawing(timing: ProductTiming, partial_sums: Array) -> Drawing:
    marks = [
        Curve(np.arange(len(partial_sums)), partial_sums, width=1.5, name=msg("The loop's running total")),
        Rule(
            y=timing.by_product,
            colour="accent",
            width=2,
            label=f"θᵀx = {format_number(timing.by_product, 6)}",
        ),
        Points([timing.n], [timing.by_loop], size=13),
    ]
    x_axis = Axis(msg("Terms added by the loop"), (0, 1.04 * timing.n), integer_ticks=True)
    return Drawing(marks, x_axis, Axis(msg("Running total"), compute_padded_span(partial_sums, 0.15)))


def _make_caption(timing: ProductTiming) -> Caption:
    loop_duration = str(format_duration(timing.loop_seconds))
    product_duration = str(format_duration(timing.product_seconds))
    speed_up = timing.loop_seconds / max(timing.product_seconds, MIN_SECONDS)
    lines: list[Text] = [
        "for j in range(n):  h += theta[j] * x[j]",
        f"      → {format_number(timing.by_loop, 10)}   ({loop_duration})",
        "h = theta @ x",
        f"      → {format_number(timing.by_product, 10)}   ({product_duration})",
        msg("They differ by {gap}, from rounding alone.", gap=abs(timing.by_loop - timing.by_product)),
    ]
    readouts = [
        (msg("for loop"), loop_duration),
        (msg("Vectorised"), product_duration),
        (msg("Speed-up"), f"{format_number(speed_up)}×"),
    ]
    return Caption(FORMULA, lines, readouts)
