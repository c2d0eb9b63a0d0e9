"""Marks for a fitted model over its data, and for its training and validation errors."""

from collections.abc import Sequence

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import round_up
from mlgui.base.messages import msg
from mlgui.data.builtin.generators import TRUE_FUNCTIONS
from mlgui.data.dataset import Dataset
from mlgui.models.batch_fitter import FittedModel
from mlgui.models.decision_regions import FeaturePlane, compute_decision_regions
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Area, Curve, Mark, Points
from mlgui.plots.transform import Axis
from mlgui.views.dataset_scatter import get_marker_shape
from mlgui.views.decision_boundaries import make_contour_curve, make_region_heat_map

# The colours of the two errors, in every tab.
TRAINING_COLOUR = "accent"
VALIDATION_COLOUR = "model"
SPLIT_NAMES = (msg("training"), msg("validation"), msg("test"))
CURVE_POINT_COUNT = 240
REGION_GRID_SIZE = 70
BAND_OPACITY = 0.16


def sample_feature_range(data: Dataset, count: int = CURVE_POINT_COUNT) -> Array:
    """Return `count` evenly spaced values over the plotted range of the first feature."""
    return np.linspace(*data.axis_spans[0], count)


def make_true_curve(source: str, x: Array) -> tuple[list[Mark], list[LegendEntry]]:
    """Return the noise-free curve of the data set `source` at `x`, and its legend entry, if it has one."""
    if source not in TRUE_FUNCTIONS:
        return [], []
    name = msg("the true curve")
    curve = Curve(x, TRUE_FUNCTIONS[source](x), "ink", width=1.5, dashed=True, name=name)
    return [curve], [LegendEntry(name, "ink", "dashes")]


def make_model_marks(data: Dataset, model: FittedModel) -> tuple[list[Mark], list[Mark]]:
    """Return the marks of `model` to paint below the examples, and those to paint above them.

    A regression has a curve; a classifier has regions and a boundary. Unplotted features are at their means.
    """
    plane = FeaturePlane.from_dataset(data)
    if model.fitter.labels is None:
        X = np.tile(data.feature_means, (CURVE_POINT_COUNT, 1))
        X[:, plane.x_index] = np.linspace(*data.axis_spans[plane.x_index], len(X))
        return [], [Curve(X[:, plane.x_index], model.predict(X), name="h(x)")]
    grid = plane.make_grid(data, REGION_GRID_SIZE)
    z = model.compute_scores(plane.make_examples(data, *grid.points.T)).T.reshape(
        -1, REGION_GRID_SIZE, REGION_GRID_SIZE
    )
    class_regions = compute_decision_regions(plane, grid, z, model.fitter.labels, 0 if len(z) == 1 else None)
    confidence = np.tanh(class_regions.confidence / 2)
    return [make_region_heat_map(data, class_regions, confidence)], [
        make_contour_curve(class_regions.boundary)
    ]


def make_error_axis(curves: Sequence[Array], max_error: float) -> Axis:
    """Return a y axis that covers `curves` up to `max_error`, so that one huge error flattens no others."""
    values = np.concatenate([np.ravel(curve) for curve in curves])
    top = min(float(values[np.isfinite(values)].max(initial=0)), max_error)
    return Axis(msg("Error J"), (0, round_up(1.08 * top)), sticky=True)


def make_error_legend() -> list[LegendEntry]:
    """Return the legend entries for `make_error_marks`."""
    return [
        LegendEntry(SPLIT_NAMES[0], TRAINING_COLOUR, "line"),
        LegendEntry(SPLIT_NAMES[1], VALIDATION_COLOUR, "line"),
    ]


def make_error_marks(
    x: Sequence[float] | Array, errors: Sequence[Array], y_axis: Axis, size: int = 7, dashed: bool = False
) -> list[Mark]:
    """Return the mean training and validation errors against `x`.

    `errors` has an array (resamples, 2) for each x. Unless `dashed`, each curve also has markers of `size`
    pixels and a band over the interquartile range of the resamples.
    """
    if not len(errors):
        return []
    means = np.array([samples.mean(axis=0) for samples in errors])
    quartiles = np.array(
        [np.sort(samples, axis=0)[[len(samples) // 4, -1 - len(samples) // 4]] for samples in errors]
    )
    band_limit = 3 * y_axis.span[1]  # an `Area` that extends too far off the canvas is not painted
    bands: list[Mark] = []
    lines: list[Mark] = []
    for split, colour in enumerate((TRAINING_COLOUR, VALIDATION_COLOUR)):
        width = 1.5 if dashed else 2.5
        lines.append(Curve(x, means[:, split], colour, dashed=dashed, width=width, name=SPLIT_NAMES[split]))
        if dashed:
            continue
        lines.append(Points(x, means[:, split], colour, size=size, shape=get_marker_shape(split)))
        low, high = quartiles[..., split].T.clip(0, band_limit)
        if (high > low).any():
            bands.append(Area(np.append(x, x[::-1]), np.append(low, high[::-1]), colour, BAND_OPACITY))
    return bands + lines
