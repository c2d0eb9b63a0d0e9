"""J against K, beside the clustering at the elbow."""

from functools import partial

import numpy as np

from mlgui.base.grid import round_up
from mlgui.base.messages import format_number, msg
from mlgui.models.decision_regions import FeaturePlane
from mlgui.plots.marks import Curve, Label, Points
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.kmeans import drawings
from mlgui.topics.kmeans.elbow import ElbowPlotData, ElbowSettings, ElbowState, find_elbow, get_distortions
from mlgui.topics.kmeans.problem import ClusteringProblem
from mlgui.views.scene_view import Caption, SceneView

type ElbowSnapshot = Snapshot[ElbowSettings, ClusteringProblem, ElbowState, ElbowPlotData]


class ElbowView(SceneView[ElbowSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Distortion against K"), msg("click a K to watch it"))
        self.cluster_plot = self.data_plot = Plot(msg("Clusters"))
        self.side_plots = [self.cluster_plot]

    def draw_snapshot(self, snapshot: ElbowSnapshot) -> Caption:
        elbow_k = find_elbow(get_distortions(snapshot.state))
        self._draw_distortions(snapshot, elbow_k)
        self._draw_clusters(snapshot)
        return _make_caption(snapshot, elbow_k)

    def _draw_distortions(self, snapshot: ElbowSnapshot, elbow_k: int | None) -> None:
        distortions = get_distortions(snapshot.state)
        k_values = np.arange(1, len(distortions) + 1)
        marks = [
            *(drawings.make_pinned_curve(pin, get_distortions(pin.snapshot.state)) for pin in snapshot.pins),
            Curve(k_values, distortions, width=3),
            Points(k_values, distortions, size=12, name="K, J"),
        ]
        if elbow_k is not None:
            distortion = distortions[elbow_k - 1]
            marks += [
                Points(elbow_k, distortion, "ink", size=26, fill="ring"),
                Label(msg("elbow: K = {k}", k=elbow_k), elbow_k, distortion, anchor=(-0.1, 2), bold=True),
            ]
        elif snapshot.termination:
            marks.append(Label(msg("no clear elbow"), np.inf, np.inf, anchor=(1, 0), bold=True))
        x_axis = Axis(msg("Clusters K"), (0.5, snapshot.settings.max_k + 0.5), integer_ticks=True)
        y_axis = Axis(msg("Distortion J"), (0, round_up(1.05 * distortions[0])))
        self.main_plot.draw(Drawing(marks, x_axis, y_axis, on_press=partial(self._open_fit_scene, snapshot)))

    def _draw_clusters(self, snapshot: ElbowSnapshot) -> None:
        problem = snapshot.problem
        plane = FeaturePlane.from_settings(snapshot.dataset, snapshot.settings)
        centroids, labels = snapshot.plot_data
        marks = [
            *drawings.make_voronoi_marks(problem, centroids),
            drawings.make_cluster_layer(problem, plane, labels, (snapshot.run_id, len(centroids))),
            *drawings.make_centroid_marks(problem, plane, centroids),
        ]
        drawing = drawings.make_cluster_drawing(problem, plane, marks, self.callbacks.point_editor)
        self.cluster_plot.draw(drawing, hint=f"K = {len(centroids)}")

    def _open_fit_scene(self, snapshot: ElbowSnapshot, pointer: Pointer) -> None:
        """Open the step-by-step scene on the best restart for the K nearest to `pointer`."""
        k = min(max(round(pointer.point[0]), 1), len(snapshot.state))
        values = snapshot.settings.to_dict() | {"k": k, "init": "kmeans++"}
        del values[ElbowSettings.max_k.key]
        self.callbacks.open_scene("fit", snapshot.experiment.data, values)


def _make_caption(snapshot: ElbowSnapshot, elbow_k: int | None) -> Caption:
    lines = [msg("J always falls as K grows, so the lowest J cannot choose K.")]
    if elbow_k is not None:
        lines.append(msg("After K = {k}, another cluster gains much less: an elbow.", k=elbow_k))
    elif snapshot.termination:
        lines.append(
            msg("This curve has no clear elbow, which is common. Choose K by what the clusters are for.")
        )
    plotted_k = len(snapshot.plot_data.centroids)
    readouts = [
        (msg("Elbow"), "—" if elbow_k is None else f"K = {elbow_k}"),
        (msg("Distortion J"), format_number(snapshot.state[plotted_k - 1].distortion, 4)),
    ]
    return Caption(drawings.DISTORTION_FORMULA, lines, readouts)
