"""The sample's learning curve, and the validation error after training on many more rows."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, format_signed, msg
from mlgui.plots.bars import Bar, make_bar_chart
from mlgui.plots.marks import Curve, Label, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.stochastic.subsample import (
    SubsampleProblem,
    SubsampleSettings,
    SubsampleState,
    has_generalisation_gap,
    select_check_size,
    select_curve_sizes,
)
from mlgui.views import model_curves
from mlgui.views.scene_view import Caption, SceneView

type SubsampleSnapshot = Snapshot[SubsampleSettings, SubsampleProblem, SubsampleState]

FORMULA = r"J_{train} \leq J_{\infty} \leq J_{cv}"
ERROR_AXIS_FACTOR = 3  # the y axis ends near this multiple of the errors at the curve's latest point


class SubsampleView(SceneView[SubsampleSnapshot]):
    left_width_percent = 58

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Learning curve on the sample"))
        self.check_plot = Plot(msg("The check: train on many more"))
        self.side_plots = [self.check_plot]

    def draw_snapshot(self, snapshot: SubsampleSnapshot) -> Caption:
        _, curve_errors = _get_learning_curve(snapshot)
        training_error, validation_error = curve_errors[-1].mean(axis=0)
        self.main_plot.draw(_make_curve_drawing(snapshot), model_curves.make_error_legend())
        self.check_plot.draw(_make_check_chart(snapshot, training_error, validation_error))
        lines: list[Text] = [
            msg(
                "There are {count} training rows. "
                "With all of them, the error can be expected between the two curves' ends.",
                count=len(snapshot.problem.training_rows),
            ),
        ]
        if snapshot.settings.degree > 1:
            lines.append(msg("Try degree 1: high bias, which no amount of data cures."))
        readouts = [
            (msg("Training error"), format_number(training_error)),
            (msg("Validation error"), format_number(validation_error)),
        ]
        return Caption(FORMULA, lines, readouts)


def _get_learning_curve(snapshot: SubsampleSnapshot) -> tuple[list[int], tuple[Array, ...]]:
    """Return the sizes and the errors of the points computed so far, without the check."""
    sizes = select_curve_sizes(snapshot.problem, snapshot.settings)
    return sizes[: len(snapshot.state)], snapshot.state[: len(sizes)]


def _make_curve_drawing(snapshot: SubsampleSnapshot) -> Drawing:
    """Return the learning curve, with its conclusion once it is complete."""
    sample_size = select_curve_sizes(snapshot.problem, snapshot.settings)[-1]
    sizes, errors = _get_learning_curve(snapshot)
    y_axis = model_curves.make_error_axis([ERROR_AXIS_FACTOR * errors[-1]], np.inf)
    marks = model_curves.make_error_marks(sizes, errors, y_axis)
    for pin in snapshot.pins:
        pinned_sizes, pinned_errors = _get_learning_curve(pin.snapshot)
        validation_errors = [subset_errors[:, 1].mean() for subset_errors in pinned_errors]
        marks.append(Curve(pinned_sizes, validation_errors, pin.colour, label=pin.label))
    if sizes[-1] == sample_size:
        has_gap = has_generalisation_gap(errors[-1])
        text = msg("A gap is left: use them all") if has_gap else msg("No gap: more will not help")
        marks.append(Label(text, np.inf, np.inf, "good" if has_gap else "bad", bold=True, size=19))
    return Drawing(
        marks, Axis(msg("Training examples m"), (0, 1.03 * sample_size), integer_ticks=True), y_axis
    )


def _make_check_chart(snapshot: SubsampleSnapshot, training_error: float, validation_error: float) -> Drawing:
    """Return bars of the validation error of the whole sample and of the check, each once it is computed."""
    curve_sizes = select_curve_sizes(snapshot.problem, snapshot.settings)
    check_size = select_check_size(snapshot.problem, snapshot.settings)
    sample_error = validation_error if len(snapshot.state) >= len(curve_sizes) else np.nan
    check_error = float(snapshot.state[-1][0, 1]) if len(snapshot.state) > len(curve_sizes) else np.nan
    change_percent = 100 * (check_error / (validation_error or 1) - 1)
    check_text = f"{format_number(check_error)} ({format_signed(change_percent)}%)"
    bars = [
        Bar(f"m = {curve_sizes[-1]:,}", sample_error, "model"),
        Bar(f"m = {check_size:,}", check_error, "model", check_text),
    ]
    axis = Axis(msg("Validation error"), (0, 1.7 * validation_error), sticky=True)
    return make_bar_chart(bars, axis, [Rule(x=training_error, colour="accent")])
