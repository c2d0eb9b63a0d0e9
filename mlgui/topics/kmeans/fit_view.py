"""The clusters at one half-step, with animated centroids and a ring on each reassigned example."""

from dataclasses import replace
from functools import partial

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, msg
from mlgui.engine.kmeans import KMeansState
from mlgui.models.decision_regions import FeaturePlane
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Curve, Handle, Mark, Points
from mlgui.plots.plot import Plot
from mlgui.plots.viewport import DragHandler, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.kmeans import drawings
from mlgui.topics.kmeans.base_scene import HalfStepState
from mlgui.topics.kmeans.fit import KMeansSettings
from mlgui.topics.kmeans.problem import ClusteringProblem
from mlgui.views.dataset_scatter import get_marker_size
from mlgui.views.scene_view import Caption, SceneView

type KMeansSnapshot = Snapshot[KMeansSettings, ClusteringProblem, HalfStepState]


class KMeansView(SceneView[KMeansSnapshot]):
    left_width_percent = 62

    def create_plots(self) -> None:
        self.main_plot = self.data_plot = Plot(msg("Clusters"))
        self.distortion_plot = Plot(msg("Distortion per half-step"))
        self.side_plots = [self.distortion_plot]

    def draw_snapshot(self, snapshot: KMeansSnapshot) -> Caption:
        self._draw_clusters(snapshot)
        self.distortion_plot.draw(drawings.make_distortion_drawing(snapshot))
        return _make_caption(snapshot)

    def _draw_clusters(self, snapshot: KMeansSnapshot) -> None:
        problem = snapshot.problem
        plane = FeaturePlane.from_settings(snapshot.dataset, snapshot.settings)
        marks = _make_cluster_marks(snapshot, plane)
        drawing = drawings.make_cluster_drawing(problem, plane, marks, self.callbacks.point_editor)
        if snapshot.dataset.is_editable:
            centroids = problem.scaler.unscale_features(snapshot.state.clustering.centroids)
            handles = [
                Handle(x, y, partial(self._set_centroid, centroids, k), msg("Centroid"), size=0)
                for k, (x, y) in enumerate(centroids)
            ]
            drawing = replace(
                drawing, marks=[*marks, *handles], on_press=partial(self._handle_press, centroids)
            )
        legend = [
            LegendEntry(msg("centroid's trail"), "ink", "line"),
            LegendEntry(msg("just changed cluster"), "ink", fill="ring"),
            *(LegendEntry(pin.label, pin.colour, "x") for pin in snapshot.pins),
        ]
        n = len(snapshot.dataset.feature_names)
        hint = msg("2 of {n} features shown", n=n) if n > 2 else msg("drag a centroid, or click to add one")
        self.main_plot.draw(drawing, legend, hint)

    def _set_centroid(self, centroids: Array, k: int, x: float, y: float) -> None:
        """Restart from `centroids` (K, 2), in the data's units, with row `k` at (x, y). k = K adds a row."""
        points = centroids.tolist()
        points[k : k + 1] = [[x, y]]
        rounded_points = [[float(f"{value:.6g}") for value in point] for point in points]
        self.callbacks.drag_start({"centroids": rounded_points, "k": len(points)})

    def _handle_press(self, centroids: Array, pointer: Pointer) -> DragHandler | None:
        """Add a centroid and start to drag it, unless the point editor takes the press."""
        editor_handler = self.callbacks.point_editor.handle_press(pointer)
        if editor_handler or len(centroids) >= limits.MAX_CLASS_COUNT:
            return editor_handler

        def move_new_centroid(target: Pointer) -> None:
            self._set_centroid(centroids, len(centroids), *target.point)

        move_new_centroid(pointer)
        return move_new_centroid


def _find_reassigned_rows(clustering: KMeansState) -> Array:
    """Return the indices of the examples whose label changed in the last half-step."""
    if clustering.previous_labels is None:
        return np.empty(0, int)
    return np.flatnonzero(clustering.labels != clustering.previous_labels)


def _make_cluster_marks(snapshot: KMeansSnapshot, plane: FeaturePlane) -> list[Mark]:
    """Return the cells, examples, trails and centroids. During a move, the centroids are interpolated."""
    problem = snapshot.problem
    dataset = snapshot.dataset
    clustering = snapshot.state.clustering
    centroids = clustering.centroids
    if clustering.previous_centroids is not None:
        centroids = snapshot.interpolate_value(clustering.previous_centroids, centroids)
    assignment_count = (snapshot.step + 1) // 2
    reassigned_rows = _find_reassigned_rows(clustering)
    rings = Points(
        dataset.get_axis_values(plane.x_index)[reassigned_rows],
        dataset.get_axis_values(plane.y_index)[reassigned_rows],
        "ink",
        size=get_marker_size(len(dataset.X)) + 8,
        fill="ring",
    )
    return [
        *drawings.make_voronoi_marks(problem, centroids),
        drawings.make_cluster_layer(problem, plane, clustering.labels, (snapshot.run_id, assignment_count)),
        rings,
        *_make_trail_marks(snapshot, plane, centroids),
        *(
            drawings.make_pinned_centroids_mark(pin, plane, pin.snapshot.state.clustering.centroids)
            for pin in snapshot.pins
        ),
        *drawings.make_centroid_marks(problem, plane, centroids),
    ]


def _make_trail_marks(snapshot: KMeansSnapshot, plane: FeaturePlane, centroids: Array) -> list[Mark]:
    """Return each centroid's path up to `centroids`, with a marker at each earlier position."""
    trail = snapshot.state.trail
    separators = np.full_like(centroids, np.nan)  # so that one curve draws all K paths
    paths = np.stack([*trail, centroids, separators], axis=1)  # (K, len(trail) + 2, n)
    x, y = drawings.get_plot_coordinates(snapshot.problem, plane, paths)
    markers = [
        Points(x[k, : len(trail)], y[k, : len(trail)], k, size=8, fill="hollow") for k in range(len(paths))
    ]
    return [Curve(x.ravel(), y.ravel(), "ink", width=2), *markers]


def _make_caption(snapshot: KMeansSnapshot) -> Caption:
    clustering = snapshot.state.clustering
    reassigned_count = len(_find_reassigned_rows(clustering))
    if clustering.is_assignment:
        m = len(snapshot.dataset.X)
        formula = drawings.ASSIGNMENT_FORMULA
        description = msg(
            "Each point took its nearest centroid: {count} of {m} changed cluster.",
            count=m if clustering.previous_labels is None else reassigned_count,
            m=m,
        )
    elif clustering.previous_centroids is not None:
        distances = np.linalg.norm(clustering.centroids - clustering.previous_centroids, axis=1)
        formula = drawings.MOVE_FORMULA
        description = msg(
            "Each centroid moved to the mean of its points, by up to {distance}.",
            distance=float(distances.max()),
        )
    else:
        formula = drawings.DISTORTION_FORMULA
        description = msg("The centroids are placed. No point has a cluster yet.")
    lines: list[Text] = [
        description,
        msg(
            "J = {cost} is the mean squared distance to the centroid. Neither half-step can raise it.",
            cost=clustering.distortion,
        ),
    ]
    if snapshot.settings.scaling != "none":
        lines.append(msg("Distances are in scaled units."))
    readouts = [
        (msg("Distortion J"), format_number(clustering.distortion, 4)),
        (msg("Changed cluster"), format_number(reassigned_count)),
    ]
    return Caption(formula, lines, readouts, drawings.describe_next_half_step(clustering))
