"""The marks that several SVM views draw: decision regions, margins and support vectors."""

from collections.abc import Sequence

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.data.dataset import Dataset
from mlgui.models.decision_regions import DecisionRegions, FeaturePlane
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Mark, Points
from mlgui.topics.svm.problem import DualStates, SvmProblem
from mlgui.views.dataset_scatter import get_drawn_positions, get_marker_size, make_examples_layer
from mlgui.views.decision_boundaries import make_contour_curve, make_region_heat_map

SUPPORT_VECTOR_ENTRY = LegendEntry(msg("support vector"), "ink", fill="ring")
MARGIN_ENTRY = LegendEntry(msg("margin"), "muted", "dashes")
MIN_FAINT_RING_COUNT = 300  # so many dark rings would hide the examples
MAX_SHADED_SCORE = 1.2  # |f(x)| at which a region reaches its full opacity; the margins are at 1


def make_support_vector_rings(
    problem: SvmProblem, duals: DualStates, plane: FeaturePlane, classifier_index: int | None = None
) -> Points:
    """Return a ring around each support vector, with an area that grows with its α.

    If `classifier_index` is None, α is the largest in any classifier.
    """
    shown_duals = duals if classifier_index is None else (duals[classifier_index],)
    all_alphas: Array = np.abs([dual.beta for dual in shown_duals]).max(axis=0)
    is_support_vector = all_alphas > 0
    rows = problem.rows[is_support_vector]
    alpha = all_alphas[is_support_vector]
    marker_size = get_marker_size(len(problem.dataset.y))
    sizes = marker_size + 2 + (marker_size * np.sqrt(alpha / alpha.max(initial=1e-300))).astype(int)
    x, y = get_drawn_positions(problem.dataset, plane)
    colour = "ink" if len(rows) < MIN_FAINT_RING_COUNT else "ghost"

    def describe_point(index: int) -> str:
        return str(msg("support vector\nα = {alpha}", alpha=float(alpha[index])))

    return Points(x[rows], y[rows], colour, size=sizes, fill="ring", describe=describe_point)


def make_decision_marks(dataset: Dataset, regions: DecisionRegions, rings: Sequence[Mark] = ()) -> list[Mark]:
    """Return the regions, margins, `rings`, examples and boundary. The band between the margins is pale."""
    confidence = 0.22 + np.minimum(regions.confidence, MAX_SHADED_SCORE) * 0.6
    return [
        make_region_heat_map(dataset, regions, confidence),
        make_contour_curve(regions.margins, "muted", width=1.3, dashed=True),
        *rings,
        make_examples_layer(dataset, regions.plane),
        make_contour_curve(regions.boundary, width=2.5),
    ]
