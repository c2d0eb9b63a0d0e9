"""Scatter plots of a data set's examples, with their axes, legends and hints."""

from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, msg, tr
from mlgui.data.dataset import Dataset
from mlgui.data.dates import format_dates, make_date_ticks
from mlgui.models.decision_regions import FeaturePlane
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import CachedLayer, Mark, Points
from mlgui.plots.overplotting import iterate_layers, offset_classes
from mlgui.plots.primitives import MARKER_SHAPES
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import AnySnapshot
from mlgui.views.point_editor import PointEditor

DEFAULT_PLANE = FeaturePlane(0, 1)
_drawn_positions: WeakKeyDictionary[Dataset, dict[FeaturePlane, tuple[Array, Array]]] = WeakKeyDictionary()


def get_marker_size(point_count: int) -> int:
    """Return a marker size in pixels, which decreases as `point_count` grows."""
    for max_point_count, size in ((100, 10), (500, 8), (1500, 6)):
        if point_count <= max_point_count:
            return size
    return 4


def get_marker_shape(class_index: int) -> str:
    """Return the marker shape of a class. The shapes repeat if there are more classes than shapes."""
    return MARKER_SHAPES[class_index % len(MARKER_SHAPES)]


def make_grouped_points(
    x: Array,
    y: Array,
    groups: Array,
    describe: Callable[[int], str] | None = None,
    *,
    size: int | None = None,
    fill: str = "solid",
) -> list[Mark]:
    """Return markers at `x`, `y` (m,), with a colour and a shape for each value of `groups` (m,).

    Rows in a negative group are not drawn. `describe` maps a row index to its tooltip text.
    """
    point_size = get_marker_size(len(x)) if size is None else size

    def make_points(group: int, rows: Array) -> Mark:
        describe_point = describe and (lambda index: describe(int(rows[index])))
        return Points(
            x[rows],
            y[rows],
            group,
            shape=get_marker_shape(group),
            describe=describe_point,
            size=point_size,
            fill=fill,
        )

    return [make_points(group, rows) for group, rows in iterate_layers(groups)]


def make_scatter_marks(data: Dataset, x: Array, y: Array, describe: Callable[[int], str]) -> list[Mark]:
    """Return a marker at `x`, `y` (m,) for each row of `data`, by class. Holdout rows are hollow."""
    labels = np.zeros(len(x), int) if data.class_names is None else data.y

    def describe_holdout_row(row: int) -> str:
        return describe(row) + "\n" + tr("held out")

    holdout_groups = np.where(data.training_mask, -1, labels)
    training_groups = np.where(data.training_mask, labels, -1)
    return [
        *make_grouped_points(
            x, y, holdout_groups, describe_holdout_row, size=get_marker_size(len(x)) - 1, fill="hollow"
        ),
        *make_grouped_points(x, y, training_groups, describe),
    ]


def get_drawn_positions(data: Dataset, plane: FeaturePlane) -> tuple[Array, Array]:
    """Return x and y of each example's marker. Points that can be dragged are not jittered."""
    positions = _drawn_positions.setdefault(data, {})
    if plane not in positions:
        x = data.get_axis_values(plane.x_index)
        y = data.get_axis_values(plane.y_index)
        positions.clear()
        positions[plane] = (
            (x, y) if data.class_names is None else offset_classes(x, y, data.y, not data.is_editable)
        )
    return positions[plane]


def make_examples_layer(data: Dataset, plane: FeaturePlane = DEFAULT_PLANE) -> CachedLayer:
    """Return a cached scatter of `data` in `plane`. Tooltips give each example's class and coordinates."""
    is_regression = bool(data.target_name) and data.class_names is None
    numeric_axis_count = len(data.feature_names) + 1 if is_regression else len(data.feature_names)

    def format_value(axis: int, row: int) -> str:
        values = data.get_axis_values(axis)[[row]]
        return format_dates(values)[0] if data.is_date_axis(axis) else format_number(values[0], 4)

    def describe_row(row: int) -> str:
        axes = [axis for axis in (plane.x_index, plane.y_index) if axis < numeric_axis_count]
        lines = [f"{data.get_axis_label(axis)}: {format_value(axis, row)}" for axis in axes]
        return "\n".join(
            lines if data.class_names is None else [str(data.get_class_label(data.y[row])), *lines]
        )

    return CachedLayer(
        (data, plane), lambda: make_scatter_marks(data, *get_drawn_positions(data, plane), describe_row)
    )


def make_examples_legend(data: Dataset) -> list[LegendEntry]:
    """Return a legend entry for each class, and one for holdout rows if there are any."""
    entries = [
        LegendEntry(data.get_class_label(k), k, get_marker_shape(k))
        for k in range(len(data.class_names or ()))
    ]
    return (
        entries
        if data.training_mask.all()
        else [*entries, LegendEntry(msg("held out"), "muted", fill="hollow")]
    )


def make_data_axis(data: Dataset, axis: int) -> Axis:
    """Return the plot axis for the feature with index `axis`, or for the target if `axis` is n."""
    is_target_axis = axis == len(data.feature_names)
    if is_target_axis and not data.target_name:
        return Axis("", (-1, 1), ticks={})
    span = data.axis_spans[axis]
    if is_target_axis and data.class_names is not None:
        return Axis("", span, ticks={k: data.get_class_label(k) for k in range(len(data.class_names))})
    if data.is_date_axis(axis):
        return Axis(data.get_axis_label(axis), span, ticks=make_date_ticks(span))
    is_one_hot = axis < len(data.feature_names) and data.feature_names[axis] in data.feature_sources
    return Axis(data.get_axis_label(axis), span, integer_ticks=is_one_hot)


def make_data_drawing(
    data: Dataset,
    marks: Sequence[Mark],
    editor: PointEditor | None,
    plane: FeaturePlane = DEFAULT_PLANE,
    *,
    aspect_ratio: float = 0,
    get_hover_text: Callable[[float, float], str | None] | None = None,
) -> Drawing:
    """Return `marks` on the axes of `data` in `plane`. `editor` handles presses if `data` is editable."""
    active_editor = editor if data.is_editable else None
    return Drawing(
        marks,
        make_data_axis(data, plane.x_index),
        make_data_axis(data, plane.y_index),
        aspect_ratio=aspect_ratio,
        on_press=active_editor.handle_press if active_editor else None,
        get_hover_text=get_hover_text,
        get_brush_radius=active_editor.get_brush_radius if active_editor else None,
    )


def get_data_hint(snapshot: AnySnapshot) -> Text:
    """Return the scene's first preparation note, or else whether the plot is editable or a 2-D slice."""
    data = snapshot.dataset
    if notes := snapshot.experiment.scene.get_preparation_notes(snapshot.problem):
        return notes[0]
    return msg("drag a point") if data.is_editable else msg("a slice: other features at their means")


def find_outermost_points(x: Array, y: Array, direction_count: int) -> list[int]:
    """Return the index of the extreme point in each of `direction_count` evenly spaced directions.

    These points have space beside them for a label. An index may repeat.
    """
    angles = np.arange(direction_count) * 2 * np.pi / direction_count
    return [int((x * np.cos(angle) + y * np.sin(angle)).argmax()) for angle in angles]
