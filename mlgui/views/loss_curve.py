"""Markers for a binary classifier's examples on a curve of their score, such as the sigmoid or a loss."""

from collections.abc import Callable

from mlgui.base.arrays import Array
from mlgui.plots.marks import Mark, Points
from mlgui.views.dataset_scatter import get_marker_shape
from mlgui.widgets.theme import ColourRole

MAX_POINT_COUNT = 400  # approximate; they are repainted at every step, and more would only overlap


def make_points_on_curve(
    z: Array,
    is_positive: Array,
    compute_y: Callable[[Array, bool], Array],
    colours: tuple[ColourRole, ColourRole],
    max_abs_score: float,
) -> list[Mark]:
    """Return markers for the negative and then the positive examples, subsampled from the scores `z` (m,).

    Scores are clipped to ±`max_abs_score`. `compute_y(scores, is_positive)` evaluates a class's curve.
    """
    stride = 1 + len(z) // MAX_POINT_COUNT
    marks: list[Mark] = []
    for label, colour in zip((False, True), colours, strict=True):
        scores = z[is_positive == label][::stride].clip(-max_abs_score, max_abs_score)
        marker_shape = get_marker_shape(colour) if isinstance(colour, int) else "o"
        marks.append(Points(scores, compute_y(scores, label), colour, size=8, shape=marker_shape, name="z"))
    return marks
