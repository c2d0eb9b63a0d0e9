"""Each restart's decision regions as a thumbnail, and its cost curve."""

import math
from dataclasses import replace

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import Grid, round_up
from mlgui.base.messages import format_number, msg
from mlgui.data.dataset import Dataset
from mlgui.models.decision_regions import DecisionRegions
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Box, CachedLayer, Curve, Label, Mark, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.network.problem import NetworkProblem
from mlgui.topics.network.restarts import NetworkRestartsSettings, Restarts, find_local_minima
from mlgui.views.dataset_scatter import make_grouped_points
from mlgui.views.decision_boundaries import make_contour_curve, make_region_heat_map
from mlgui.views.scene_view import Caption, SceneView

type NetworkRestartsSnapshot = Snapshot[
    NetworkRestartsSettings, NetworkProblem, Restarts, list[DecisionRegions]
]

FORMULA = r"\Theta_{ij}^{(l)} \sim U(-\epsilon, \epsilon)"
THUMBNAIL_SIZE: Array = np.array([0.94, 0.82])  # width and height, in a 1 × 1 cell that also holds a label
MAX_THUMBNAIL_POINT_COUNT = 150


class NetworkRestartsView(SceneView[NetworkRestartsSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Where each start ends"), msg("click one to look inside it"))
        self.cost_plot = Plot(msg("Cost of each start"))
        self.side_plots = [self.cost_plot]

    def draw_snapshot(self, snapshot: NetworkRestartsSnapshot) -> Caption:
        is_local_minimum = find_local_minima(snapshot.state)
        colours = ["bad" if flag else "good" for flag in is_local_minimum]
        self._draw_thumbnails(snapshot, colours)
        self._draw_costs(snapshot, colours)
        lines = [
            msg(
                "{stuck} of {count} starts end clearly above the best.",
                stuck=int(is_local_minimum.sum()),
                count=len(snapshot.state),
            ),
            msg("J(Θ) is not convex. With more hidden units, fewer starts get stuck."),
        ]
        readouts = [
            (msg("Lowest J"), format_number(_get_lowest_cost(snapshot.state))),
            (msg("Stuck"), f"{is_local_minimum.mean():.0%}"),
        ]
        return Caption(FORMULA, lines, readouts)

    def _draw_thumbnails(self, snapshot: NetworkRestartsSnapshot, colours: list[str]) -> None:
        settings = snapshot.settings
        column_count = math.ceil(math.sqrt(settings.restart_count))
        row_count = math.ceil(settings.restart_count / column_count)

        def make_thumbnails() -> list[Mark]:
            marks: list[Mark] = []
            for index, colour in enumerate(colours):
                row, column = divmod(index, column_count)
                marks += _make_thumbnail(snapshot, index, np.array([column + 0.03, -row - 0.85]), colour)
            return marks

        def open_restart(pointer: Pointer) -> None:
            x, y = pointer.point
            index = int(-y) * column_count + int(x)
            if index < len(snapshot.state):
                changes = settings.get_playground_changes(index)
                self.callbacks.open_scene("fit", snapshot.experiment.data, changes)

        drawing = Drawing(
            [CachedLayer((snapshot.run_id, snapshot.step), make_thumbnails)],
            Axis("", (0, column_count)),
            Axis("", (-row_count, 0)),
            hide_axes=True,
            on_press=open_restart,
        )
        legend = [LegendEntry(msg("about the best"), "good", "s"), LegendEntry(msg("stuck"), "bad", "s")]
        self.main_plot.draw(drawing, legend)

    def _draw_costs(self, snapshot: NetworkRestartsSnapshot, colours: list[str]) -> None:
        restarts = snapshot.state
        marks: list[Mark] = [
            Rule(y=_get_lowest_cost(pin.snapshot.state), colour=pin.colour, label=pin.label)
            for pin in snapshot.pins
        ]
        for index, restart in enumerate(restarts):
            name = msg("start {index}", index=index + 1)
            marks.append(
                Curve(np.arange(len(restart.costs)), restart.costs, colours[index], width=2, name=name)
            )
        max_length = max(len(restart.costs) for restart in restarts)
        max_initial_cost = max(restart.costs[0] for restart in restarts)
        x_axis = Axis(msg("Pass"), (0, max_length), integer_ticks=True)
        y_axis = Axis("J(Θ)", (0, round_up(1.1 * max_initial_cost)), sticky=True)
        self.cost_plot.draw(Drawing(marks, x_axis, y_axis))


def _get_lowest_cost(restarts: Restarts) -> float:
    return min(restart.final_state.cost for restart in restarts)


def _normalise_feature(dataset: Dataset, feature: int) -> Array:
    """Return `feature` for the training rows in a thumbnail, with its axis range mapped to [0, 1]."""
    values = dataset.get_axis_values(feature)[dataset.training_mask][:MAX_THUMBNAIL_POINT_COUNT]
    return np.asarray(np.interp(values, dataset.axis_spans[feature], (0, 1)))


def _make_thumbnail(snapshot: NetworkRestartsSnapshot, index: int, origin: Array, colour: str) -> list[Mark]:
    """Return the thumbnail of the restart at `index`, with its lower left corner at `origin` (2,)."""
    dataset = snapshot.dataset
    regions = snapshot.plot_data[index]
    left, bottom = origin
    width, height = THUMBNAIL_SIZE
    grid = Grid(left + width * regions.grid.u, bottom + height * regions.grid.v)
    x = left + width * _normalise_feature(dataset, regions.plane.x_index)
    y = bottom + height * _normalise_feature(dataset, regions.plane.y_index)
    text = msg("{index}: J = {cost}", index=index + 1, cost=snapshot.state[index].final_state.cost)
    return [
        make_region_heat_map(dataset, replace(regions, grid=grid), np.tanh(regions.confidence / 2)),
        *make_grouped_points(x, y, dataset.y_train[:MAX_THUMBNAIL_POINT_COUNT], size=4),
        make_contour_curve(origin + THUMBNAIL_SIZE * regions.boundary, width=1.6),
        Box((left, left + width), (bottom, bottom + height), colour, outline=True),
        Label(text, left + width / 2, bottom, colour, (0.5, -0.1), bold=True, inline=True, size=13),
    ]
