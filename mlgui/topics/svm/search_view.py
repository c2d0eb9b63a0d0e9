"""The validation error over the grid of C and σ, and the decision boundary of the best cell."""

from itertools import product

import numpy as np

from mlgui.base.arrays import Span
from mlgui.base.messages import Text, format_number, msg
from mlgui.data.table import TEST, VALIDATION
from mlgui.plots.marks import Box, Label, Mark
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.svm.marks import make_decision_marks
from mlgui.topics.svm.problem import SvmProblem
from mlgui.topics.svm.search import (
    GRID_SIZE,
    GRID_VALUES,
    GridSearchPlotData,
    GridSearchSettings,
    GridSearchState,
)
from mlgui.views.dataset_scatter import get_data_hint, make_data_drawing, make_examples_legend
from mlgui.views.decision_boundaries import make_pinned_boundaries
from mlgui.views.formatting import format_percent
from mlgui.views.scene_view import Caption, SceneView

FORMULA = (
    r"(C, \sigma) = \arg\min\ \frac{1}{m_{cv}} \sum_{i=1}^{m_{cv}} [\,h(x_{cv}^{(i)}) \neq y_{cv}^{(i)}\,]"
)
GRID_SPAN = (-0.5, GRID_SIZE - 0.5)
GRID_TICKS: dict[float, Text] = {index: format_number(value) for index, value in enumerate(GRID_VALUES)}
CELL_HALF_WIDTH = 0.48
OPACITY_DECAY = 0.08  # the excess over the lowest error rate at which a cell fades by a factor of e

type GridSearchSnapshot = Snapshot[GridSearchSettings, SvmProblem, GridSearchState, GridSearchPlotData]


class GridSearchView(SceneView[GridSearchSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Validation error"), msg("click a cell to open it"))
        self.boundary_plot = self.data_plot = Plot(msg("The best so far"))
        self.side_plots = [self.boundary_plot]

    def draw_snapshot(self, snapshot: GridSearchSnapshot) -> Caption:
        self._draw_errors(snapshot)
        self._draw_best_boundary(snapshot)
        return _make_caption(snapshot)

    def _draw_errors(self, snapshot: GridSearchSnapshot) -> None:
        state = snapshot.state
        min_error = state.errors[state.best_cell]
        marks: list[Mark] = []
        for row, column in product(range(GRID_SIZE), repeat=2):
            error = state.errors[row, column]
            spans = _get_cell_spans(row, column)
            if np.isnan(error):
                marks.append(Box(*spans, "grid"))
                continue
            opacity = round(0.06 + 0.94 * float(np.exp(-(error - min_error) / OPACITY_DECAY)), 2)
            tooltip_text = f"{_format_parameters(GRID_VALUES[row], GRID_VALUES[column])}\n{error:.1%}"
            marks += [
                Box(*spans, "accent", opacity, tooltip_text=tooltip_text),
                Label(f"{error:.1%}", column, row, "on_accent" if opacity > 0.6 else "ink", inline=True),
            ]
        if snapshot.step:
            marks.append(Box(*_get_cell_spans(*state.best_cell), "model", outline=True))

        def open_cell(pointer: Pointer) -> None:
            column, row = (min(max(round(coordinate), 0), GRID_SIZE - 1) for coordinate in pointer.point)
            changes = {"kernel": "gaussian", "C": GRID_VALUES[row], "sigma": GRID_VALUES[column]}
            self.callbacks.open_scene("fit", snapshot.experiment.data, snapshot.settings.to_dict() | changes)

        x_axis = Axis(msg("Kernel width σ"), GRID_SPAN, ticks=GRID_TICKS)
        y_axis = Axis(msg("Penalty C"), GRID_SPAN, ticks=GRID_TICKS)
        self.main_plot.draw(Drawing(marks, x_axis, y_axis, on_press=open_cell))

    def _draw_best_boundary(self, snapshot: GridSearchSnapshot) -> None:
        dataset = snapshot.dataset
        regions = snapshot.plot_data.regions
        pin_marks, pin_entries = make_pinned_boundaries(
            snapshot, regions.plane, lambda plot_data: plot_data.regions
        )
        marks = make_decision_marks(dataset, regions) + pin_marks
        drawing = make_data_drawing(dataset, marks, self.callbacks.point_editor, regions.plane)
        parameters_text = _format_parameters(*snapshot.state.best_parameters)
        hint = parameters_text if dataset.is_editable else get_data_hint(snapshot)
        self.boundary_plot.draw(drawing, make_examples_legend(dataset) + pin_entries, hint)


def _get_cell_spans(row: int, column: int) -> tuple[Span, Span]:
    """Return the x and y ranges of a cell's box."""
    x_range = (column - CELL_HALF_WIDTH, column + CELL_HALF_WIDTH)
    y_range = (row - CELL_HALF_WIDTH, row + CELL_HALF_WIDTH)
    return x_range, y_range


def _format_parameters(C: float, sigma: float) -> str:
    return f"C = {format_number(C)}, σ = {format_number(sigma)}"


def _make_caption(snapshot: GridSearchSnapshot) -> Caption:
    state = snapshot.state
    results = snapshot.plot_data.results
    split_labels = snapshot.dataset.split_labels
    lines: list[Text] = [
        msg(
            "Trained on {trained} rows, chosen on {chosen} and tested on {tested}.",
            trained=len(snapshot.problem.rows),
            chosen=int((split_labels == VALIDATION).sum()),
            tested=int((split_labels == TEST).sum()),
        ),
        msg("Small σ with large C overfits (top left). Large σ with small C underfits (bottom right)."),
    ]
    tie_count = int((state.errors == state.errors[state.best_cell]).sum())
    if tie_count > 1:
        lines.append(msg("{count} cells tie; the one with the smallest C is taken.", count=tie_count))
    if state.unconverged_count:
        lines.append(msg("Cells not solved to the tolerance: {count}.", count=state.unconverged_count))
    C, sigma = state.best_parameters
    readouts = [
        (msg("Best C, σ"), f"{format_number(C)}, {format_number(sigma)}"),
        (msg("Validation error"), format_percent(results["validation_error"] if snapshot.step else None)),
        (msg("Test error"), format_percent(results["test_error"] if snapshot.step else None)),
    ]
    return Caption(FORMULA, lines, readouts)
