"""People coloured by T-shirt size, and the nearest size to one draggable customer."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import format_number, msg
from mlgui.plots.bars import Bar, make_bar_chart
from mlgui.plots.marks import Curve, Handle, Label
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.kmeans import drawings
from mlgui.topics.kmeans.problem import ClusteringProblem
from mlgui.topics.kmeans.tshirts import TShirtSettings, TShirtSizes, compute_customer_distances
from mlgui.views.dataset_scatter import DEFAULT_PLANE
from mlgui.views.scene_view import Caption, SceneView

type TShirtSnapshot = Snapshot[TShirtSettings, ClusteringProblem, TShirtSizes]


class TShirtView(SceneView[TShirtSnapshot]):
    left_width_percent = 62

    def create_plots(self) -> None:
        self.main_plot = self.data_plot = Plot(msg("Sizes"), msg("drag the customer"))
        self.distribution_plot = Plot(msg("Who wears each size"))
        self.side_plots = [self.distribution_plot]

    def draw_snapshot(self, snapshot: TShirtSnapshot) -> Caption:
        distances = compute_customer_distances(snapshot.problem, snapshot.settings, snapshot.state)
        size_index = int(distances.argmin())
        self._draw_sizes(snapshot, size_index)
        self.distribution_plot.draw(_make_distribution_drawing(snapshot.state))
        return _make_caption(snapshot, distances, size_index)

    def _draw_sizes(self, snapshot: TShirtSnapshot, size_index: int) -> None:
        """Draw the clusters, and a line from the customer to the centroid `size_index`."""
        problem = snapshot.problem
        sizes = snapshot.state
        height = snapshot.settings.height
        weight = snapshot.settings.weight
        centroids = problem.scaler.unscale_features(sizes.centroids)
        size_height, size_weight = centroids[size_index]
        customer_text = msg("Customer: {size}", size=sizes.names[size_index])
        marks = [
            *drawings.make_voronoi_marks(problem, sizes.centroids),
            drawings.make_cluster_layer(problem, DEFAULT_PLANE, sizes.labels, snapshot.run_id),
            Curve([height, size_height], [weight, size_weight], "ink", width=2),
            *(
                drawings.make_pinned_centroids_mark(pin, DEFAULT_PLANE, pin.snapshot.state.centroids)
                for pin in snapshot.pins
            ),
            *drawings.make_centroid_marks(problem, DEFAULT_PLANE, sizes.centroids),
            *(
                Label(name, x, y, anchor=(1.6, 0.5), bold=True, size=18)
                for name, (x, y) in zip(sizes.names, centroids, strict=True)
            ),
            Handle(height, weight, self._move_customer, msg("Customer"), "ink"),
            Label(customer_text, height, weight, anchor=(-0.15, 0.5), bold=True, size=14),
        ]
        drawing = drawings.make_cluster_drawing(problem, DEFAULT_PLANE, marks, self.callbacks.point_editor)
        self.main_plot.draw(drawing)

    def _move_customer(self, height: float, weight: float) -> None:
        self.callbacks.drag_settings({"height": float(f"{height:.3g}"), "weight": float(f"{weight:.3g}")})


def _make_distribution_drawing(sizes: TShirtSizes) -> Drawing:
    """Return a bar for the percentage of people in each size."""
    fractions = np.bincount(sizes.labels, minlength=len(sizes.names)) / len(sizes.labels)
    bars = [
        Bar(name, 100 * fraction, k, f"{fraction:.0%}")
        for k, (name, fraction) in enumerate(zip(sizes.names, fractions, strict=True))
    ]
    return make_bar_chart(bars, Axis(msg("Share of people (%)"), (0, 70)))


def _make_caption(snapshot: TShirtSnapshot, distances: Array, size_index: int) -> Caption:
    sizes = snapshot.state
    size_name = sizes.names[size_index]
    height, weight = snapshot.problem.scaler.unscale_features(sizes.centroids[size_index])
    distance_texts = [
        f"{name} {format_number(distance)}" for name, distance in zip(sizes.names, distances, strict=True)
    ]
    lines = [
        msg("Distance to each size: {distances}", distances=distance_texts),
        msg(
            "Size {size} is cut for height {height} and weight {weight}.",
            size=size_name,
            height=height,
            weight=weight,
        ),
        msg("Bodies form no separate clusters. More sizes fit better, and cost more to make."),
    ]
    readouts = [(msg("Size"), size_name), (msg("Distortion J"), format_number(sizes.distortion, 4))]
    return Caption(drawings.ASSIGNMENT_FORMULA, lines, readouts)
