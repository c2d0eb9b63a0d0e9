"""A classifier's decision regions, on the plane of two of its features."""

from dataclasses import dataclass

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import Grid
from mlgui.base.messages import msg
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, Invalidates, SettingHint, TextSetting
from mlgui.contract.shared_settings import PLOT_X, PLOT_Y
from mlgui.data.dataset import Dataset
from mlgui.engine.one_vs_all import get_positive_classes, predict_classes
from mlgui.models.feature_ranking import rank_features, select_default_axes

OTHER_CLASSES = -1  # the negative prediction of a one-vs-all classifier
SHOWN_CLASS = TextSetting(
    key="classifier",
    label=msg("Show"),
    help=msg("The winning regions, or one class's classifier alone."),
    default=None,
    invalidates=Invalidates.VIEW,
    location=ControlLocation.MAIN,
)


def find_feature_index(data: Dataset, key: str | None, default: int) -> int:
    """Return the index of the feature that column `key` names, or `default` if it is not a feature."""
    name = key and data.table.get_column(key).name
    return data.feature_names.index(name) if name in data.feature_names else default


@dataclass(frozen=True)
class FeaturePlane:
    """The indices of the two plotted features. An index equal to the number of features stands for y."""

    x_index: int
    y_index: int

    @staticmethod
    def from_settings(data: Dataset, settings: SceneSettings) -> FeaturePlane:
        """Return the plane of the `plot_x` and `plot_y` settings. The two indices always differ."""
        if len(data.feature_names) <= 2:
            return FeaturePlane(0, 1)
        default_x, default_y = select_default_axes(data)
        x_index = find_feature_index(data, settings.get_optional_value(PLOT_X), default_x)
        y_index = find_feature_index(data, settings.get_optional_value(PLOT_Y), default_y)
        if y_index == x_index:
            y_index = default_x if x_index == default_y else default_y
        return FeaturePlane(x_index, y_index)

    @classmethod
    def from_dataset(cls, data: Dataset) -> FeaturePlane:
        """Return the default plane of a classifier, or the best feature against y for regression."""
        if data.class_names is None:
            return cls(rank_features(data)[0] if len(data.feature_names) > 1 else 0, len(data.feature_names))
        return cls.from_settings(data, SceneSettings({}))

    def make_grid(self, data: Dataset, size: int) -> Grid:
        """Return a `size` × `size` grid over the plotted ranges of the two features."""
        return Grid.from_ranges(data.axis_spans[self.x_index], data.axis_spans[self.y_index], size)

    def make_examples(self, data: Dataset, u: Array | float, v: Array | float) -> Array:
        """Return examples (..., n) at the points (u, v), with other features at their training means."""
        x = np.tile(np.append(data.feature_means, 0.0), (*np.shape(u), 1))  # the extra column is for y
        x[..., self.x_index] = u
        x[..., self.y_index] = v
        return x[..., :-1]


def build_plane_hints(data: Dataset) -> dict[str, SettingHint]:
    """Return the hints for the `plot_x` and `plot_y` settings, which are hidden for up to two features."""
    if len(data.feature_names) <= 2:
        return {"plot_x": SettingHint(is_hidden=True), "plot_y": SettingHint(is_hidden=True)}
    options = {name: data.format_name(name) for name in data.feature_names}
    default_x, default_y = select_default_axes(data)
    return {
        "plot_x": SettingHint(options=options, auto_value=data.feature_names[default_x]),
        "plot_y": SettingHint(options=options, auto_value=data.feature_names[default_y]),
    }


def build_classifier_hints(data: Dataset, labels: Array) -> dict[str, SettingHint]:
    """Return the hints for the `classifier` setting and for the plane's settings."""
    levels = data.class_names or ()
    options = {levels[k]: msg("{name} against the rest", name=data.get_class_label(k)) for k in labels}
    hint = SettingHint(
        options={"": msg("Winning regions"), **options}, auto_value="", is_hidden=len(labels) <= 2
    )
    return {"classifier": hint, **build_plane_hints(data)}


def get_shown_classifier(data: Dataset, labels: Array, settings: SceneSettings) -> int | None:
    """Return the index of the one classifier to plot, or None to plot the one-vs-all prediction."""
    if len(labels) == 2:
        return 0
    names = [(data.class_names or ())[label] for label in labels]
    name = settings.get_optional_value(SHOWN_CLASS)
    return names.index(name) if name in names else None


@dataclass(frozen=True, eq=False)
class DecisionRegions:
    """A classifier's predictions on a grid. Lines are points (k, 2), separated by NaN."""

    plane: FeaturePlane
    grid: Grid
    predictions: Array  # (len(v), len(u)) the predicted class, or `OTHER_CLASSES`
    confidence: Array  # (len(v), len(u)) the score's distance from the threshold or the next highest
    boundary: Array
    margins: Array  # the lines where the score is −1 and 1; empty unless requested


def compute_decision_regions(
    plane: FeaturePlane,
    grid: Grid,
    scores: Array,
    labels: Array,
    classifier_index: int | None,
    threshold: float = 0.0,
    with_margins: bool = False,
) -> DecisionRegions:
    """Return the decision regions, given each classifier's `scores` (K, len(v), len(u)) on the grid.

    With `classifier_index` None, the highest score decides. Otherwise that classifier decides at
    `threshold`; `with_margins` adds its margins.
    """
    no_lines = np.empty((0, 2))
    if classifier_index is not None:
        z = scores[classifier_index]
        negative_class = labels[0] if len(labels) == 2 else OTHER_CLASSES
        predictions = np.where(z >= threshold, get_positive_classes(labels)[classifier_index], negative_class)
        trace = grid.make_contour_tracer(z)
        margin_lines = trace(-1, 1) if with_margins else no_lines
        return DecisionRegions(
            plane, grid, predictions, np.abs(z - threshold), trace(threshold), margin_lines
        )
    best_index = scores.argmax(axis=0)
    second_score, best_score = np.partition(scores, -2, axis=0)[-2:]
    boundaries = [no_lines]
    for k in np.unique(best_index)[1:]:  # the first region's boundary is part of the others' boundaries
        best_other_score = np.where(best_index == k, second_score, best_score)
        boundaries.append(grid.compute_contours(scores[k] - best_other_score, 0))
    confidence = best_score - second_score
    return DecisionRegions(plane, grid, labels[best_index], confidence, np.vstack(boundaries), no_lines)


def compute_accuracy(scores: Array, labels: Array, y: Array, threshold: float = 0.0) -> float:
    """Return the fraction of y (m,) that the `scores` (K, m) predict correctly."""
    return np.count_nonzero(predict_classes(scores, labels, threshold) == y) / len(y)
