"""Marks for a classifier's decision regions and boundaries, and for other contour lines."""

from collections.abc import Callable
from typing import Any

from mlgui.base.arrays import Array
from mlgui.base.messages import Text
from mlgui.data.dataset import Dataset
from mlgui.models.decision_regions import DecisionRegions, FeaturePlane
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Curve, Mark
from mlgui.plots.raster_marks import HeatMap
from mlgui.runtime.snapshot import AnySnapshot
from mlgui.widgets.theme import ColourRole


def make_region_heat_map(data: Dataset, regions: DecisionRegions, confidence: Array) -> HeatMap:
    """Return `regions` in the predicted classes' colours. Opacity grows with `confidence`, from 0 to 1."""
    colours = ["faint", *range(len(data.class_names or ()))]  # the first is for class −1: none of the classes
    return HeatMap(regions.grid, 0.02 + 0.3 * confidence, colours, regions.predictions + 1)


def make_contour_curve(
    points: Array,
    colour: ColourRole = "ink",
    *,
    width: float = 2.5,
    opacity: float = 1.0,
    dashed: bool = False,
    label: Text | None = None,
    name: Text | None = None,
) -> Curve:
    """Return a `Curve` through `points` (k, 2). A NaN row separates lines."""
    x = points[:, 0]
    y = points[:, 1]
    return Curve(x, y, colour, width=width, opacity=opacity, dashed=dashed, label=label, name=name)


def make_pinned_boundaries(
    snapshot: AnySnapshot, plane: FeaturePlane, get_regions: Callable[[Any], DecisionRegions]
) -> tuple[list[Mark], list[LegendEntry]]:
    """Return the decision boundaries of the runs that were pinned in `plane`, and their legend entries.

    `get_regions` extracts the regions from a pinned snapshot's plot data.
    """
    marks: list[Mark] = []
    entries = []
    for pin in snapshot.pins:
        pinned_regions = get_regions(pin.snapshot.plot_data)
        if pinned_regions.plane == plane:
            marks.append(make_contour_curve(pinned_regions.boundary, pin.colour, width=2, name=pin.label))
            entries.append(LegendEntry(pin.label, pin.colour, "line"))
    return marks, entries
