"""The marks, drawings and formulas that the k-means views share. Centroids are (K, n), in scaled units."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import POLYLINE_SEPARATOR, scale_span
from mlgui.base.messages import Message, format_number, format_subscript, msg
from mlgui.engine.kmeans import KMeansState
from mlgui.models.decision_regions import FeaturePlane
from mlgui.plots.marks import Area, CachedLayer, Curve, Mark, Points
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import AnySnapshot, PinnedRun
from mlgui.topics.kmeans import voronoi
from mlgui.topics.kmeans.problem import ClusteringProblem
from mlgui.views.dataset_scatter import (
    get_marker_shape,
    get_marker_size,
    make_data_drawing,
    make_grouped_points,
)
from mlgui.views.decision_boundaries import make_contour_curve
from mlgui.views.history_curve import make_history_drawing
from mlgui.views.point_editor import PointEditor

DISTORTION_FORMULA = r"J = \frac{1}{m} \sum_{i=1}^{m} {\|x^{(i)} - \mu_{c^{(i)}}\|}^2"
ASSIGNMENT_FORMULA = r"c^{(i)} \coloneqq \arg\min_k\ {\|x^{(i)} - \mu_k\|}^2"
MOVE_FORMULA = r"\mu_k \coloneqq \frac{1}{|C_k|} \sum_{i \in C_k} x^{(i)}"

VORONOI_SPAN_FACTOR = 8  # the cells cover this multiple of each axis's range
MAX_TOOLTIP_FEATURE_COUNT = 4
MAX_EQUAL_SCALE_RATIO = 2.5  # between the two axes' scaled ranges; above it, equal scales flatten the data


def get_plot_coordinates(
    problem: ClusteringProblem, plane: FeaturePlane, centroids: Array
) -> tuple[Array, Array]:
    """Return x and y of `centroids` (..., n) in the data's units. With one feature, y is 0."""
    points = problem.scaler.unscale_features(centroids)
    x = points[..., plane.x_index]
    y = points[..., plane.y_index] if points.shape[-1] > 1 else np.zeros_like(x)
    return x, y


def make_voronoi_marks(problem: ClusteringProblem, centroids: Array) -> list[Mark]:
    """Return the region in which each centroid is the nearest.

    There are none unless the plot shows all features, since the cells of a projection would mislead.
    """
    if not problem.dataset.is_editable:
        return []
    left, right = scale_span(problem.dataset.axis_spans[0], VORONOI_SPAN_FACTOR)
    bottom, top = scale_span(problem.dataset.axis_spans[1], VORONOI_SPAN_FACTOR)
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    marks: list[Mark] = []
    outlines = [POLYLINE_SEPARATOR]
    for k, scaled_cell in enumerate(voronoi.compute_cells(centroids, problem.scaler.scale_features(corners))):
        if len(scaled_cell):
            cell = problem.scaler.unscale_features(scaled_cell)
            marks.append(Area(cell[:, 0], cell[:, 1], k, opacity=0.13))
            outlines += [cell, cell[:1], POLYLINE_SEPARATOR]
    return [*marks, make_contour_curve(np.concatenate(outlines), "faint", width=1.2)]


def make_cluster_layer(
    problem: ClusteringProblem, plane: FeaturePlane, labels: Array | None, cache_key: Hashable
) -> CachedLayer:
    """Return the examples, coloured by `labels` (m,). `cache_key` must change whenever the labels do."""
    dataset = problem.dataset
    x = dataset.get_axis_values(plane.x_index)
    y = dataset.get_axis_values(plane.y_index)

    def describe_row(row: int) -> str:
        return "\n".join(
            f"{dataset.get_axis_label(j)}: {format_number(value, 4)}"
            for j, value in enumerate(dataset.X[row, :MAX_TOOLTIP_FEATURE_COUNT])
        )

    def make_marks() -> list[Mark]:
        if labels is None:
            return [Points(x, y, "ghost", size=get_marker_size(len(x)), describe=describe_row)]
        return make_grouped_points(x, y, labels.astype(int), describe_row)

    return CachedLayer((cache_key, plane), make_marks)


def make_centroid_marks(problem: ClusteringProblem, plane: FeaturePlane, centroids: Array) -> list[Mark]:
    """Return a large outlined marker for each centroid, in its cluster's colour and shape."""
    marks: list[Mark] = []
    for k, (x, y) in enumerate(zip(*get_plot_coordinates(problem, plane, centroids), strict=True)):
        shape = get_marker_shape(k)
        marks.append(Points(x, y, "ink", shape=shape, size=25, name=f"μ{format_subscript(k + 1)}"))
        marks.append(Points(x, y, k, shape=shape, size=15))
    return marks


def make_pinned_centroids_mark(pin: PinnedRun[Any], plane: FeaturePlane, centroids: Array) -> Mark:
    """Return a cross for each of `centroids`, which are in the scaled units of the pinned run."""
    x, y = get_plot_coordinates(pin.snapshot.problem, plane, centroids)
    return Points(x, y, pin.colour, shape="x", size=18, name=pin.label)


def make_pinned_curve(pin: PinnedRun[Any], distortions: Array) -> Mark:
    """Return the curve of a pinned run's `distortions` against 1, 2, ..."""
    return Curve(np.arange(1, len(distortions) + 1), distortions, pin.colour, name=pin.label, label=pin.label)


def make_cluster_drawing(
    problem: ClusteringProblem, plane: FeaturePlane, marks: Sequence[Mark], editor: PointEditor
) -> Drawing:
    """Return `marks` on axes whose distances are those of the scaled features, where the ranges allow it."""
    aspect_ratio = 0.0
    if problem.dataset.is_editable:
        scale = problem.scaler.scale
        scaled_ranges = np.ptp(problem.dataset.axis_spans[:2], axis=1) / scale
        if scaled_ranges.max() < MAX_EQUAL_SCALE_RATIO * scaled_ranges.min():
            aspect_ratio = scale[1] / scale[0]
    return make_data_drawing(problem.dataset, marks, editor, plane, aspect_ratio=aspect_ratio)


def make_distortion_drawing(snapshot: AnySnapshot) -> Drawing:
    """Return J against the half-step."""
    return make_history_drawing(
        snapshot, "distortion", "J", msg("Distortion J"), False, step_label=msg("Half-step")
    )


def describe_next_half_step(state: KMeansState) -> Message:
    """Return the text of the step button."""
    if state.is_converged:
        return msg("Finished")
    return msg("Move centroids") if state.is_assignment else msg("Assign points")
