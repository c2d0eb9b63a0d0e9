"""The drawings and the formula that the PCA views share."""

from collections.abc import Callable

import numpy as np

from mlgui.base.messages import format_number, format_subscript, msg
from mlgui.contract.scene_settings import SceneSettings
from mlgui.data.dataset import compute_padded_span
from mlgui.plots.bars import truncate_text
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import CachedLayer, Curve, Label, Mark, Points, Rule
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import DragHandler, Drawing, Pointer
from mlgui.runtime.snapshot import AnySnapshot
from mlgui.topics.pca.problem import PCAProblem
from mlgui.topics.pca.row_labels import get_level_indices, get_row_label, select_label_columns
from mlgui.views.dataset_scatter import find_outermost_points, get_marker_shape, make_grouped_points

PCA_FORMULA = r"\Sigma = \frac{1}{m} X^T X, \quad z = U_k^T x, \quad \hat{x} = U_k z"
MAX_TOOLTIP_FEATURE_COUNT = 6
MAX_ROW_LABEL_COUNT = 12
MAX_LINEAR_AXIS_K = 40  # with more components, the k axis is logarithmic


def make_map_drawing(problem: PCAProblem, settings: SceneSettings) -> tuple[Drawing, list[LegendEntry]]:
    """Return the rows on the first two components, labelled and coloured by the chosen text columns."""
    dataset = problem.dataset
    x, y = problem.map_points.T
    label_column, colour_column = select_label_columns(dataset, settings)

    def describe_row(row: int) -> str:
        feature_lines = (
            f"{dataset.get_axis_label(j)}: {format_number(value)}"
            for j, value in enumerate(dataset.X[row, :MAX_TOOLTIP_FEATURE_COUNT])
        )
        return "\n".join([get_row_label(dataset, label_column, row), *feature_lines])

    def make_marks() -> list[Mark]:
        groups = np.zeros(len(x), int) if colour_column is None else get_level_indices(dataset, colour_column)
        marks = make_grouped_points(x, y, groups, describe_row)
        if label_column is not None:
            for row in sorted(set(find_outermost_points(x, y, MAX_ROW_LABEL_COUNT))):
                text = truncate_text(get_row_label(dataset, label_column, row))
                marks.append(Label(text, x[row], y[row], anchor=(0.5, 1.3)))
        return marks

    levels = (colour_column.levels or ()) if colour_column else ()
    legend = [
        LegendEntry(dataset.format_name(level), index, get_marker_shape(index))
        for index, level in enumerate(levels)
    ]
    layer = CachedLayer((problem, label_column, colour_column), make_marks)
    return Drawing([layer], _make_component_axis(problem, 0), _make_component_axis(problem, 1)), legend


def _make_component_axis(problem: PCAProblem, index: int) -> Axis:
    """Return the map's axis for component `index`, which has no variance if it does not exist."""
    variance_fractions = np.append(np.diff(problem.components.variance_retained, prepend=0), 0)
    label = msg(
        "{z} ({share:.0%} of the variance)",
        z=f"z{format_subscript(index + 1)}",
        share=variance_fractions[index],
    )
    return Axis(label, compute_padded_span(problem.map_points[:, index]))


def make_variance_retained_drawing(
    snapshot: AnySnapshot, k: int, on_press: Callable[[Pointer], DragHandler] | None = None
) -> Drawing:
    """Return the percentage of variance retained against the number of components, with a marker at `k`."""
    problem: PCAProblem = snapshot.problem
    percentages = 100 * problem.components.variance_retained
    max_k = len(percentages)
    marked_k = min(k, max_k)
    threshold_k = problem.k_for_99_percent
    marks: list[Mark] = [Rule(y=99, colour="good"), Rule(x=threshold_k, colour="good")]
    for pin in snapshot.pins:
        pinned_percentages = 100 * pin.snapshot.problem.components.variance_retained
        k_values = np.arange(1, len(pinned_percentages) + 1)
        marks.append(Curve(k_values, pinned_percentages, pin.colour, name=pin.label, label=pin.label))
    marks += [
        Curve(np.arange(1, max_k + 1), percentages, width=3, name="k, %"),
        Points(marked_k, percentages[marked_k - 1], size=13),
        Label(msg("99% at k = {k}", k=threshold_k), threshold_k, 10, "good", anchor=(1.05, 0.5), bold=True),
    ]
    x_axis = Axis(msg("Components k"), (0.8, max_k * 1.1), log=max_k > MAX_LINEAR_AXIS_K, integer_ticks=True)
    return Drawing(marks, x_axis, Axis(msg("Retained (%)"), (0, 108)), on_press=on_press)
