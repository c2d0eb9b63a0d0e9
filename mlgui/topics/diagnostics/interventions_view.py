"""A row for each remedy, with its prediction and its outcome, and the learning curve of the selected one."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from mlgui.base.messages import Text, format_number, format_signed, msg
from mlgui.contract.finding import FindingCode
from mlgui.contract.settings import SettingValues
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Box, Label, LineSegments, Mark
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.diagnostics.interventions import (
    MIN_RELATIVE_CHANGE,
    REMEDIES,
    RemedyPlotData,
    RemedyProblem,
    RemedySettings,
    RemedyState,
    decompose_excess_error,
    diagnose_outcome,
    is_improvement,
)
from mlgui.views import model_curves
from mlgui.views.scene_view import Caption, SceneView
from mlgui.widgets.buttons import Button
from mlgui.widgets.layouts import make_column, wrap_in_widget

type RemedySnapshot = Snapshot[RemedySettings, RemedyProblem, RemedyState, RemedyPlotData]

FORMULA = r"J_{cv} - J^{*} = (J_{train} - J^{*}) + (J_{cv} - J_{train})"
DIAGNOSIS_TITLES = {
    FindingCode.HIGH_BIAS: msg("Diagnosis: high bias"),
    FindingCode.HIGH_VARIANCE: msg("Diagnosis: high variance"),
    None: msg("Diagnosis: little left to gain"),
}
# The table's x runs from 0 to 1. Its rows are 1 high, from y = 0 downwards.
PREDICTION_X = 0.02
BAR_START_X = 0.34
BASELINE_BAR_LENGTH = 0.27
HEADING_Y = 0.25
LEFT_ANCHOR = (0, 0.5)
# Both are ratios of a validation error to the baseline's.
MAX_BAR_RATIO = 1.45  # a longer bar is truncated, and marked with »
MAX_PERCENT_RATIO = 10  # a larger ratio is written as a factor


class RemediesView(SceneView[RemedySnapshot]):
    left_width_percent = 58
    draws_pins = False

    def create_plots(self) -> None:
        self.main_plot = Plot(DIAGNOSIS_TITLES[None])
        self.curve_plot = Plot(msg("Learning curve"))
        self.side_plots = [self.curve_plot]
        self.remedy_buttons = {key: Button(remedy.label) for key, remedy in REMEDIES.items()}
        self.main_plot.add_left_widget(self._create_button_column())
        self.apply_button = Button(
            msg("Keep it"), tooltip=msg("Apply this remedy, and diagnose again"), style="primary"
        )
        self.apply_button.clicked.connect(self._apply_remedy)
        self.curve_plot.add_to_header(self.apply_button)
        self._drawn_changes: SettingValues = {}  # those of the remedy whose learning curve is shown

    def _create_button_column(self) -> QWidget:
        """Lay out the remedy buttons so that each is level with its row of the table."""
        column = make_column(None, spacing=0, margin=4)
        column.setStretch(0, 1)
        column.insertSpacing(0, 12)
        for key, button in self.remedy_buttons.items():
            button.setCheckable(True)
            button.setAutoExclusive(True)
            button.clicked.connect(partial(self.callbacks.change_settings, {"remedy": key}))
            column.addStretch(1)
            column.addWidget(button)
            column.addStretch(1)
        return wrap_in_widget(column)

    def _apply_remedy(self) -> None:
        self.callbacks.change_settings(self._drawn_changes)

    def draw_snapshot(self, snapshot: RemedySnapshot) -> Caption:
        selected_key = snapshot.settings.selected_remedy
        self._drawn_changes = snapshot.state.get_changes(selected_key)
        self.remedy_buttons[selected_key].setChecked(True)
        self.apply_button.setEnabled(bool(self._drawn_changes))
        self._draw_table(snapshot)
        self.curve_plot.set_title(REMEDIES[selected_key].label)
        self._draw_learning_curves(snapshot.plot_data)
        return _make_caption(snapshot)

    def _draw_table(self, snapshot: RemedySnapshot) -> None:
        diagnosis = diagnose_outcome(snapshot.problem, snapshot.state.baseline)
        headings = {PREDICTION_X: msg("Forecast"), BAR_START_X: msg("Validation error; the line is before")}
        marks: list[Mark] = [
            Label(text, x, HEADING_Y, "muted", LEFT_ANCHOR, bold=True, size=13, movable=False)
            for x, text in headings.items()
        ]
        for row, key in enumerate(snapshot.state.outcomes):
            if key == snapshot.settings.selected_remedy:
                marks.append(Box((0, 1), (-row - 0.95, -row - 0.05), "tint"))
            marks += _make_row_marks(snapshot, key, -row - 0.5, REMEDIES[key].fixes is diagnosis)
        self.main_plot.set_title(DIAGNOSIS_TITLES[diagnosis])
        self.main_plot.draw(Drawing(marks, Axis("", (0, 1)), Axis("", (-len(REMEDIES), 0.5)), hide_axes=True))

    def _draw_learning_curves(self, plot_data: RemedyPlotData) -> None:
        before, after = plot_data
        mean_errors = [errors.mean(axis=0) for errors in before.errors + after.errors]
        final_error = max(before.errors[-1].max(), after.errors[-1].max())
        x_axis = Axis(msg("Training examples m"), (0, 1.03 * after.sizes[-1]), integer_ticks=True)
        y_axis = model_curves.make_error_axis(mean_errors, 3 * final_error)
        marks = model_curves.make_error_marks(after.sizes, after.errors, y_axis)
        marks += model_curves.make_error_marks(before.sizes, before.errors, y_axis, dashed=True)
        legend = [*model_curves.make_error_legend(), LegendEntry(msg("before"), "muted", "dashes")]
        self.curve_plot.draw(Drawing(marks, x_axis, y_axis), legend)


def _make_row_marks(snapshot: RemedySnapshot, key: str, y: float, should_help: bool) -> list[Mark]:
    """Return the row of the remedy `key`, centred on `y`.

    On a narrow plot the labels overlap the bar, so they are painted last and have an opaque background.
    """
    baseline = snapshot.state.baseline
    outcome = snapshot.state.outcomes[key]
    background = "tint" if key == snapshot.settings.selected_remedy else "card"
    prediction_label = Label(
        msg("should help") if should_help else msg("should not"),
        PREDICTION_X,
        y,
        "good" if should_help else "muted",
        LEFT_ANCHOR,
        bold=should_help,
        inline=True,
        size=15,
        background=background,
    )
    if not outcome.changes:
        note = Label(
            msg("nothing left to change"), BAR_START_X, y, "muted", LEFT_ANCHOR, inline=True, size=14
        )
        return [prediction_label, note]

    ratio = float(np.nan_to_num(outcome.validation_error / (baseline.validation_error or 1), nan=1))
    if is_improvement(outcome, baseline):
        colour = "good"
    elif ratio > 1 + MIN_RELATIVE_CHANGE:
        colour = "bad"
    else:
        colour = "ghost"
    baseline_x = BAR_START_X + BASELINE_BAR_LENGTH
    bar_end_x = BAR_START_X + BASELINE_BAR_LENGTH * min(ratio, MAX_BAR_RATIO)
    ratio_label = Label(
        _format_ratio(ratio),
        max(bar_end_x, baseline_x),
        y + 0.08,
        colour,
        (-0.1, 0.5),
        bold=True,
        inline=True,
        size=17,
        background=background,
    )
    ((setting_key, value),) = outcome.changes.items()
    change_text = snapshot.describe_setting(setting_key, value)
    tooltip_text = format_number(outcome.validation_error)
    return [
        Box((BAR_START_X, bar_end_x), (y - 0.1, y + 0.26), colour, tooltip_text=tooltip_text),
        LineSegments(baseline_x, y - 0.14, baseline_x, y + 0.34, "ink", width=2),
        prediction_label,
        ratio_label,
        Label(change_text, BAR_START_X, y - 0.27, "muted", LEFT_ANCHOR, inline=True, size=13),
    ]


def _format_ratio(ratio: float) -> str:
    prefix = "» " if ratio > MAX_BAR_RATIO else ""
    if ratio < MAX_PERCENT_RATIO:
        return f"{prefix}{format_signed(100 * (ratio - 1))}%"
    return f"{prefix}× {format_number(ratio, 2)}"


def _make_caption(snapshot: RemedySnapshot) -> Caption:
    problem = snapshot.problem
    baseline = snapshot.state.baseline
    bias, variance = decompose_excess_error(problem, baseline)
    lines: list[Text] = [
        msg("J* = {best} is the best of a few models that get all the data.", best=problem.reference_error),
        msg(
            "The first part is bias, {bias}. The second is variance, {variance}.",
            bias=bias,
            variance=variance,
        ),
    ]
    if bias < 0:
        lines.append(msg("Bias below 0 means that it fits some of the training examples' noise."))
    readouts = [
        (msg("Training error"), format_number(baseline.training_error)),
        (msg("Validation error"), format_number(baseline.validation_error)),
    ]
    return Caption(FORMULA, lines, readouts)
