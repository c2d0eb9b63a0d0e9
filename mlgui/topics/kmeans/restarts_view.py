"""A thumbnail of each restart's clusters, sorted by J."""

import math

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import round_up
from mlgui.base.messages import format_number, msg
from mlgui.models.decision_regions import FeaturePlane
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Box, CachedLayer, Label, Mark, Points
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.kmeans import drawings
from mlgui.topics.kmeans.diagnosis import LOCAL_OPTIMUM_RATIO
from mlgui.topics.kmeans.problem import ClusteringProblem
from mlgui.topics.kmeans.restarts import RestartsPlotData, RestartsSettings, RestartsState
from mlgui.views.dataset_scatter import make_data_drawing, make_grouped_points
from mlgui.views.scene_view import Caption, SceneView

MAX_LABELLED_COLUMN_COUNT = 11  # with more columns, a thumbnail is too narrow for its J

type RestartsSnapshot = Snapshot[RestartsSettings, ClusteringProblem, RestartsState, RestartsPlotData]


class KMeansRestartsView(SceneView[RestartsSnapshot]):
    left_width_percent = 66

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Where each start ends, with its J"), msg("click one to replay it"))
        self.ranking_plot = Plot(msg("All starts, sorted"))
        self.best_restart_plot = self.data_plot = Plot(msg("The best"))
        self.side_plots = [self.ranking_plot, self.best_restart_plot]

    def draw_snapshot(self, snapshot: RestartsSnapshot) -> Caption:
        self._draw_thumbnails(snapshot)
        self._draw_best_restart(snapshot)
        self.ranking_plot.draw(_make_ranking_drawing(snapshot))
        return _make_caption(snapshot.state.distortions)

    def _draw_thumbnails(self, snapshot: RestartsSnapshot) -> None:
        settings = snapshot.settings
        ranking = snapshot.plot_data.ranking
        column_count = math.ceil(math.sqrt(settings.restart_count))
        row_count = math.ceil(settings.restart_count / column_count)

        def handle_press(pointer: Pointer) -> None:
            x, y = pointer.point
            rank = int(-y) * column_count + int(x)
            if rank < len(ranking):
                self._replay_restart(snapshot, ranking[rank])

        cache_key = (snapshot.run_id, snapshot.step, settings.plot_x, settings.plot_y)
        drawing = Drawing(
            [CachedLayer(cache_key, lambda: _make_thumbnail_marks(snapshot, column_count))],
            Axis("", (0, column_count)),
            Axis("", (-row_count, 0)),
            hide_axes=True,
            on_press=handle_press,
        )
        legend = [
            LegendEntry(msg("about the best"), "good", "s"),
            LegendEntry(msg("stuck in a local optimum"), "bad", "s"),
        ]
        self.main_plot.draw(drawing, legend)

    def _draw_best_restart(self, snapshot: RestartsSnapshot) -> None:
        problem = snapshot.problem
        plot_data = snapshot.plot_data
        plane = FeaturePlane.from_settings(snapshot.dataset, snapshot.settings)
        cache_key = (snapshot.run_id, snapshot.step)
        marks = [
            *drawings.make_voronoi_marks(problem, snapshot.state.final_centroids[plot_data.ranking[0]]),
            drawings.make_cluster_layer(problem, plane, plot_data.best_labels, cache_key),
        ]
        drawing = make_data_drawing(snapshot.dataset, marks, self.callbacks.point_editor, plane)
        self.best_restart_plot.draw(drawing)

    def _replay_restart(self, snapshot: RestartsSnapshot, restart_index: int) -> None:
        """Open the step-by-step scene with the initial centroids of one restart."""
        centroids = snapshot.problem.scaler.unscale_features(snapshot.state.initial_centroids[restart_index])
        values = snapshot.settings.to_dict() | {"restarts": 1, "centroids": centroids.tolist()}
        self.callbacks.open_scene("fit", snapshot.experiment.data, values)


def _find_local_optima(distortions: Array) -> Array:
    """Return the mask of the restarts whose J is above `LOCAL_OPTIMUM_RATIO` times the lowest."""
    return np.asarray(distortions > LOCAL_OPTIMUM_RATIO * distortions.min())


def _make_thumbnail_marks(snapshot: RestartsSnapshot, column_count: int) -> list[Mark]:
    """Return a grid of unit squares that extends right and down from the origin, one for each restart.

    The upper 70% of a square holds the sampled examples, and the rest holds J.
    """
    plot_data = snapshot.plot_data
    distortions = snapshot.state.distortions[plot_data.ranking]
    is_local_optimum = _find_local_optima(distortions)
    rows, columns = np.divmod(np.arange(len(distortions)), column_count)
    marks: list[Mark] = []
    for rank, distortion in enumerate(distortions):
        left = columns[rank]
        top = -rows[rank]
        colour = "bad" if is_local_optimum[rank] else "good"
        tooltip = f"J = {format_number(distortion, 5)}"
        x_range = (left + 0.02, left + 0.98)
        y_range = (top - 0.98, top - 0.02)
        marks.append(Box(x_range, y_range, colour, opacity=0.1, tooltip_text=tooltip))
        if column_count <= MAX_LABELLED_COLUMN_COUNT:
            text = format_number(distortion)
            marks.append(Label(text, left + 0.5, y_range[0], colour, anchor=(0.5, 0.95), inline=True))
    x = columns[:, None] + 0.04 + 0.92 * plot_data.sample_points[:, 0]
    y = -rows[:, None] - 0.7 + 0.68 * plot_data.sample_points[:, 1]
    labels = plot_data.sample_labels.ravel().astype(int)
    return marks + make_grouped_points(x.ravel(), y.ravel(), labels, size=max(3, 24 // column_count))


def _make_ranking_drawing(snapshot: RestartsSnapshot) -> Drawing:
    """Return each restart's J against its rank."""
    distortions = np.sort(snapshot.state.distortions)
    is_local_optimum = _find_local_optima(distortions)
    ranks = np.arange(1, len(distortions) + 1)
    marks = [
        *(drawings.make_pinned_curve(pin, np.sort(pin.snapshot.state.distortions)) for pin in snapshot.pins),
        Points(ranks[~is_local_optimum], distortions[~is_local_optimum], "good", size=6, name="J"),
        Points(ranks[is_local_optimum], distortions[is_local_optimum], "bad", size=6, shape="s", name="J"),
    ]
    x_axis = Axis(msg("Start, by rank"), (0, snapshot.settings.restart_count + 1), integer_ticks=True)
    y_axis = Axis("J", (0, round_up(1.1 * distortions[-1])), sticky=True)
    return Drawing(marks, x_axis, y_axis)


def _make_caption(distortions: Array) -> Caption:
    is_local_optimum = _find_local_optima(distortions)
    lines = [
        msg(
            "{stuck} of {count} starts got stuck, with J up to {worst}.",
            stuck=int(is_local_optimum.sum()),
            count=len(distortions),
            worst=distortions.max(),
        ),
        msg("So run k-means many times, and keep the lowest J."),
    ]
    readouts = [
        (msg("Lowest J"), format_number(distortions.min(), 4)),
        (msg("Stuck"), f"{is_local_optimum.mean():.0%}"),
    ]
    return Caption(drawings.DISTORTION_FORMULA, lines, readouts)
