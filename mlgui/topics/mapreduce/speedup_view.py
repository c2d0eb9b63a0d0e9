"""The measured speed-ups beside Amdahl's curve, and the time of one step."""

import os

import numpy as np

from mlgui.base.messages import Text, format_number, msg
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Box, Curve, Label, Mark, Points, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.mapreduce.speedup import (
    SpeedupCurve,
    SpeedupProblem,
    SpeedupSettings,
    StepTimings,
    compute_amdahl_speedup,
)
from mlgui.views.dataset_scatter import get_marker_shape
from mlgui.views.scene_view import Caption, SceneView

type SpeedupSnapshot = Snapshot[SpeedupSettings, SpeedupProblem, StepTimings]

FORMULA = r"S(k) = \frac{1}{(1 - p) + p / k}"
AMDAHL_POINT_COUNT = 40


class SpeedupView(SceneView[SpeedupSnapshot]):
    left_width_percent = 58

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Speed-up, as measured"))
        self.time_plot = Plot(msg("Time for one step"), msg("dashed: no workers"))
        self.side_plots = [self.time_plot]

    def draw_snapshot(self, snapshot: SpeedupSnapshot) -> Caption:
        curves = {
            row_count: SpeedupCurve.from_timings(snapshot.state, row_count)
            for row_count in snapshot.problem.row_counts
        }
        largest_timings = curves[max(curves)].timings
        parallel_fraction = largest_timings[0].parallel_fraction if largest_timings else None
        best_speedup = max(speedup for curve in curves.values() for speedup in curve.speedups)
        self._draw_speedups(snapshot, curves, parallel_fraction, best_speedup)
        self._draw_times(snapshot, curves)

        lines: list[Text] = []
        if parallel_fraction is not None:
            lines.append(
                msg(
                    "With one worker and the largest m, p = {p:.3f} of a step can be shared out.",
                    p=parallel_fraction,
                )
            )
        lines.append(msg("Handing out θ and collecting the sums takes time, however small the shards."))
        return Caption(FORMULA, lines, [(msg("Best speed-up"), format_number(best_speedup) + "×")])

    def _draw_speedups(
        self,
        snapshot: SpeedupSnapshot,
        curves: dict[int, SpeedupCurve],
        parallel_fraction: float | None,
        best_speedup: float,
    ) -> None:
        max_worker_count = snapshot.settings.max_worker_count
        x_axis = _make_worker_axis(max_worker_count)
        marks: list[Mark] = [
            Box(x_axis.span, (0, 1), "bad", 0.07),
            Label(msg("overhead wins"), np.inf, 0.45, "bad", (1, 0.5), size=14),
        ]
        core_count = os.cpu_count() or 1
        if core_count < max_worker_count and not snapshot.settings.address:
            marks.append(Rule(x=core_count, label=msg("this machine has {cores} cores", cores=core_count)))
        for pin in snapshot.pins:
            speedups = SpeedupCurve.from_timings(
                pin.snapshot.state, pin.snapshot.problem.row_counts[-1]
            ).speedups
            marks.append(Curve(np.arange(1, len(speedups) + 1), speedups, pin.colour, label=pin.label))
        legend = []
        for colour, (row_count, curve) in enumerate(curves.items()):
            name = _format_row_count(row_count)
            marks += _make_series_marks(curve.speedups, colour, name)
            legend.append(LegendEntry(name, colour, get_marker_shape(colour)))
        if parallel_fraction is not None:
            k = np.linspace(1, max_worker_count, AMDAHL_POINT_COUNT)
            predicted = compute_amdahl_speedup(parallel_fraction, k)
            marks.append(Curve(k, predicted, "ink", width=1.5, dashed=True, label=msg("Amdahl")))
        y_axis = Axis(msg("Times as fast as no workers"), (0, max(max_worker_count, best_speedup) + 0.2))
        self.main_plot.draw(Drawing(marks, x_axis, y_axis), legend)

    def _draw_times(self, snapshot: SpeedupSnapshot, curves: dict[int, SpeedupCurve]) -> None:
        marks: list[Mark] = []
        for colour, (row_count, curve) in enumerate(curves.items()):
            pool_ms = [1000 * timing.pool_seconds for timing in curve.timings]
            marks += _make_series_marks(pool_ms, colour, _format_row_count(row_count))
            if curve.timings:
                marks.append(Rule(y=1000 * curve.serial_seconds, colour=colour))
        all_ms = [
            1000 * seconds
            for timing in snapshot.state
            for seconds in (timing.serial_seconds, timing.pool_seconds)
        ]
        y_axis = Axis(msg("Time, ms"), (min(all_ms) / 2, 2 * max(all_ms)), log=True, sticky=True)
        self.time_plot.draw(Drawing(marks, _make_worker_axis(snapshot.settings.max_worker_count), y_axis))


def _format_row_count(row_count: int) -> str:
    return f"m = {row_count:,}"


def _make_worker_axis(max_worker_count: int) -> Axis:
    return Axis(msg("Workers k"), (0.8, max_worker_count + 0.2), integer_ticks=True)


def _make_series_marks(values: list[float], colour: int, name: str) -> list[Mark]:
    """Return a line and markers for `values`, which are for 1, 2, … workers."""
    worker_counts = np.arange(1, len(values) + 1)
    return [
        Curve(worker_counts, values, colour, name=name),
        Points(worker_counts, values, colour, shape=get_marker_shape(colour), size=10),
    ]
