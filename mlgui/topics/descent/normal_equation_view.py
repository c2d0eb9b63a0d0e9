"""The times of both solvers, the pseudo-inverse's fit to the selected data, and the eigenvalues of XᵀX."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, msg
from mlgui.base.timing import format_duration
from mlgui.contract.data_selection import DataSelection
from mlgui.models.least_squares import LeastSquaresProblem
from mlgui.plots.marks import Box, Label, Mark, Points
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.descent.hypothesis_drawings import (
    format_hypothesis,
    make_hypothesis_curve,
    make_prediction_drawing,
)
from mlgui.topics.descent.normal_equation import (
    NormalEquationSettings,
    SolverTiming,
    SolverTimings,
    build_descent_values,
)
from mlgui.topics.descent.timing_chart import TimingSeries, make_timing_chart
from mlgui.views.dataset_scatter import make_data_drawing, make_examples_layer
from mlgui.views.scene_view import Caption, SceneView

FORMULA = r"\theta = \mathrm{pinv}(X^T X)\, X^T y"
MAX_BAR_COUNT = 40
MIN_EXTRAPOLATION_N = 200  # the smallest n whose time is extrapolated as n³

type NormalEquationSnapshot = Snapshot[NormalEquationSettings, LeastSquaresProblem, SolverTimings, Array]


class NormalEquationView(SceneView[NormalEquationSnapshot]):
    draws_pins = False

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Time to solve, on generated data"), msg("click a size to watch it"))
        self.fit_plot = self.data_plot = Plot(msg("Your data, fitted by pinv"))
        self.eigenvalue_plot = Plot(msg("Can XᵀX be inverted?"))
        self.side_plots = [self.fit_plot]
        self.lower_plots = [self.eigenvalue_plot]

    def draw_snapshot(self, snapshot: NormalEquationSnapshot) -> Caption:
        problem = snapshot.problem
        timings = snapshot.state
        self._draw_timings(timings, snapshot.settings.max_feature_count)
        self._draw_fit(snapshot)
        self.eigenvalue_plot.draw(_make_eigenvalue_drawing(snapshot.plot_data, len(problem.optimum)))

        lines: list[Text] = [format_hypothesis(problem, problem.optimum)]
        if timings and timings[-1].n >= MIN_EXTRAPOLATION_N:
            lines.append(_describe_extrapolation(timings[-1]))
        is_exact_fit = problem.optimal_cost <= problem.max_excess_cost
        readouts = [
            (msg("Rank of XᵀX"), f"{len(problem.independent_columns)} / {len(problem.optimum)}"),
            (msg("Cost J"), format_number(0.0 if is_exact_fit else problem.optimal_cost, 4)),
        ]
        return Caption(FORMULA, lines, readouts)

    def _draw_timings(self, timings: SolverTimings, max_size: int) -> None:
        def open_descent_scene(n: int) -> None:
            self.callbacks.open_scene("fit", DataSelection("plane"), build_descent_values(n))

        sizes = [timing.n for timing in timings]
        all_series = [
            TimingSeries(
                msg("Gradient descent"), "model", "o", [timing.descent_seconds for timing in timings]
            ),
            TimingSeries(
                msg("Normal equation"), "accent", "s", [timing.normal_seconds for timing in timings]
            ),
        ]
        self.main_plot.draw(make_timing_chart(sizes, all_series, max_size, open_descent_scene))

    def _draw_fit(self, snapshot: NormalEquationSnapshot) -> None:
        problem = snapshot.problem
        dataset = snapshot.dataset
        if dataset.is_editable:
            line = make_hypothesis_curve(problem, problem.optimum, np.array(dataset.axis_spans[0]), width=3)
            marks = [make_examples_layer(dataset), line]
            drawing = make_data_drawing(dataset, marks, self.callbacks.point_editor)
        else:
            drawing, _ = make_prediction_drawing(problem, problem.optimum, show_residuals=False)
        self.fit_plot.draw(drawing)


def _describe_extrapolation(timing: SolverTiming) -> Text:
    return msg(
        "Growing as n³, it would take {far} at n = 10,000 and {farther} at 100,000.",
        far=format_duration(timing.normal_seconds * (10_000 / timing.n) ** 3),
        farther=format_duration(timing.normal_seconds * (100_000 / timing.n) ** 3),
    )


def _make_eigenvalue_drawing(eigenvalues: Array, parameter_count: int) -> Drawing:
    """Return bars for the non-zero `eigenvalues`, and a cross for each that is zero.

    A zero eigenvalue is a direction of θ that the data does not determine, and which pinv leaves at 0.
    """
    bottom = eigenvalues[-1] / 30
    top = eigenvalues[0] * 5
    indices = np.unique(np.linspace(0, len(eigenvalues) - 1, MAX_BAR_COUNT).astype(int))
    marks: list[Mark] = [
        Box((k + 0.65, k + 1.35), (bottom, value), "accent", tooltip_text=format_number(value, 4))
        for k, value in zip(indices, eigenvalues[indices], strict=True)
    ]
    if zero_x := list(range(len(eigenvalues) + 1, parameter_count + 1)):
        text = msg("zero: pinv skips it")
        marks += [
            Points(zero_x, [bottom * 1.6] * len(zero_x), "bad", shape="x", size=13, name=msg("zero")),
            Label(text, float(np.mean(zero_x)), bottom * 2.2, "bad", anchor=(0.5, 1.1), bold=True),
        ]
    x_axis = Axis(msg("Eigenvalues of XᵀX, largest first"), (0.4, parameter_count + 0.6), integer_ticks=True)
    return Drawing(marks, x_axis, Axis("", (bottom, top), log=True))
