"""A scatter plot that distinguishes the training, validation and test rows."""

import numpy as np

from mlgui.base.messages import msg
from mlgui.data.dataset import Dataset
from mlgui.data.table import TEST, TRAIN, VALIDATION
from mlgui.models.decision_regions import FeaturePlane
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Mark, Points
from mlgui.views.dataset_scatter import get_drawn_positions, get_marker_size, make_grouped_points
from mlgui.views.model_curves import SPLIT_NAMES

NO_GROUP = -1  # `make_grouped_points` does not draw such a row
LEGEND_STYLES = {  # (colour, shape, fill)
    TRAIN: ("muted", "o", "solid"),
    VALIDATION: ("muted", "o", "hollow"),
    TEST: ("faint", "d", "solid"),
}


def make_split_marks(dataset: Dataset, training_size: int) -> list[Mark]:
    """Return the first `training_size` training rows solid, validation rows hollow, test rows as diamonds."""
    x, y = get_drawn_positions(dataset, FeaturePlane.from_dataset(dataset))
    groups = dataset.y if dataset.class_names else np.zeros(len(x), int)
    size = get_marker_size(2 * len(x))
    is_fitted = dataset.training_mask & (dataset.training_mask.cumsum() <= training_size)
    is_validation = dataset.split_labels == VALIDATION
    is_test = dataset.split_labels == TEST
    return [
        Points(x[is_test], y[is_test], "faint", size=size - 1, shape="d"),
        *make_grouped_points(x, y, np.where(is_validation, groups, NO_GROUP), size=size - 1, fill="hollow"),
        *make_grouped_points(x, y, np.where(is_fitted, groups, NO_GROUP), size=size),
    ]


def make_split_legend(dataset: Dataset) -> list[LegendEntry]:
    """Return an entry for each split, with its fraction of the rows."""
    entries = []
    for split, style in LEGEND_STYLES.items():
        fraction = np.mean(dataset.split_labels == split)
        entries.append(
            LegendEntry(msg("{part} {share:.0%}", part=SPLIT_NAMES[split], share=fraction), *style)
        )
    return entries
