"""The network's output over the input plane, drawn behind the examples."""

from functools import partial

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, msg
from mlgui.models.decision_regions import DecisionRegions, FeaturePlane
from mlgui.models.network_training import TrainingState
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import CachedLayer, Curve, Mark, Points
from mlgui.plots.raster_marks import HeatMap
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.network.playground import PlaygroundPlotData
from mlgui.topics.network.problem import NetworkProblem
from mlgui.topics.network.settings import PlaygroundSettings
from mlgui.views.dataset_scatter import (
    get_marker_shape,
    make_data_drawing,
    make_examples_layer,
    make_examples_legend,
)
from mlgui.views.decision_boundaries import make_contour_curve, make_pinned_boundaries, make_region_heat_map
from mlgui.views.point_editor import PointEditor
from mlgui.widgets.theme import ColourRole

type PlaygroundSnapshot = Snapshot[PlaygroundSettings, NetworkProblem, TrainingState, PlaygroundPlotData]

MAX_HOVER_OUTPUT_COUNT = 4


def make_output_drawing(
    snapshot: PlaygroundSnapshot, editor: PointEditor
) -> tuple[Drawing, list[LegendEntry]]:
    """Return decision regions or, for regression, a curve over one feature or a heat map over two."""
    dataset = snapshot.dataset
    plane = snapshot.plot_data.activations.plane
    legend = make_examples_legend(dataset)
    marks: list[Mark]
    if regions := snapshot.plot_data.regions:
        pinned_marks, pinned_legend = make_pinned_boundaries(snapshot, plane, lambda pinned: pinned.regions)
        marks = [
            _make_class_heat_map(snapshot, regions),
            make_examples_layer(dataset, plane),
            *pinned_marks,
            make_contour_curve(regions.boundary),
        ]
        legend = [*legend, *pinned_legend]
    elif len(dataset.feature_names) == 1:
        marks = [
            make_examples_layer(dataset),
            *(_make_regression_curve(pin.snapshot, pin.colour, pin.label) for pin in snapshot.pins),
            _make_regression_curve(snapshot, "model", "h(x)"),
        ]
    else:
        points = CachedLayer((dataset, plane), partial(_make_regression_points, snapshot.problem, plane))
        marks = [_make_regression_heat_map(snapshot), points]
        legend = [LegendEntry(msg("low y"), 0), LegendEntry(msg("high y"), 1, get_marker_shape(1)), *legend]
    get_hover_text = partial(_describe_outputs, snapshot)
    return make_data_drawing(dataset, marks, editor, plane, get_hover_text=get_hover_text), legend


def _make_class_heat_map(snapshot: PlaygroundSnapshot, regions: DecisionRegions) -> Mark:
    confidence = regions.confidence
    opacity = np.ones_like(confidence) if snapshot.settings.discretise else np.tanh(confidence / 2)
    return make_region_heat_map(snapshot.dataset, regions, opacity)


def _make_regression_curve(snapshot: PlaygroundSnapshot, colour: ColourRole, name: Text) -> Curve:
    activations = snapshot.plot_data.activations
    y = snapshot.problem.decode_outputs(snapshot.state.network, activations.layers[-1][0])
    return Curve(activations.grid.u, y, colour, name=name)


def _make_regression_heat_map(snapshot: PlaygroundSnapshot) -> HeatMap:
    """The colour is the sign of the standardised prediction, and the opacity grows with its magnitude."""
    activations = snapshot.plot_data.activations
    z = activations.layers[-1][..., 0]
    return HeatMap(activations.grid, 0.45 * np.tanh(np.abs(z) / 1.5), (0, 1), z > 0)


def _make_regression_points(problem: NetworkProblem, plane: FeaturePlane) -> list[Mark]:
    """The colour is the sign of the standardised y, and the size grows with its magnitude."""
    dataset = problem.dataset
    standardised_y = problem.target_scaler.scale_features(dataset.y[:, None])[:, 0]
    sizes: Array = (4 + 4 * np.abs(standardised_y).clip(0, 2)).astype(int)
    is_high = standardised_y > 0
    marks: list[Mark] = []
    for fill, set_mask in (("hollow", ~dataset.training_mask), ("solid", dataset.training_mask)):
        for colour, sign_mask in enumerate((~is_high, is_high)):
            rows = np.flatnonzero(set_mask & sign_mask)
            points = Points(
                dataset.X[rows, plane.x_index],
                dataset.X[rows, plane.y_index],
                colour,
                size=sizes[rows],
                shape=get_marker_shape(colour),
                fill=fill,
                describe=partial(_describe_target, dataset.y[rows]),
            )
            marks.append(points)
    return marks


def _describe_target(y: Array, index: int) -> str:
    return f"y = {format_number(y[index])}"


def _describe_outputs(snapshot: PlaygroundSnapshot, u: float, v: float) -> str:
    """Return the largest outputs at the point (u, v) of the plane, one per line."""
    problem = snapshot.problem
    network = snapshot.state.network
    x = snapshot.plot_data.activations.plane.make_examples(snapshot.dataset, u, v)
    z = network.compute_scores(snapshot.state.theta, problem.encode_inputs(x[None]))
    h = problem.decode_outputs(network, z) if network.regression else network.compute_hypothesis(z)[0]
    names = problem.output_names
    return "\n".join(
        f"{names[k]}: h = {format_number(h[k])}" for k in np.argsort(-h)[:MAX_HOVER_OUTPUT_COUNT]
    )
