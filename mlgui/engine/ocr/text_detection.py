"""From window scores to lines of text: threshold, dilate, label connected components, filter by shape."""

from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.ocr.architectures import (
    DETECTOR_CAP_HEIGHT,
    DETECTOR_LOG_HEIGHT_SCALE,
    DETECTOR_OFFSET_UNIT,
)
from mlgui.engine.ocr.boxes import Box, compute_iou, suppress_non_maxima
from mlgui.engine.ocr.pyramid import MIN_STRIDE
from mlgui.engine.ocr.sliding_window import ScoreMap

MIN_ASPECT_RATIO = 1.2  # width over cap height
MAX_REGION_COUNT = 300  # bounds the time spent recognising a page of small print
MAX_CANDIDATE_COUNT = 3 * MAX_REGION_COUNT  # before non-maximum suppression
MAX_REGION_IOU = 0.75  # regions that overlap more are one line, detected at two scales
SLOPE_REGULARISATION = 0.1  # times the squared cap height; it makes a short region horizontal


class Region(NamedTuple):
    """A band along a line of text, in the photo's pixels."""

    left: float
    right: float
    y: float  # of the centre of a capital letter at `left`
    slope: float  # dy/dx
    cap_height: float  # the height of a capital letter
    score: float = 1.0

    def get_centre_y(self, x: float) -> float:
        return self.y + self.slope * (x - self.left)

    @property
    def aspect_ratio(self) -> float:
        return (self.right - self.left) / self.cap_height

    @property
    def is_wide(self) -> bool:
        """Whether it is wide enough to be a line of text."""
        return self.aspect_ratio >= MIN_ASPECT_RATIO

    @property
    def box(self) -> Box:
        y = self.get_centre_y((self.left + self.right) / 2)
        return self.left, y - self.cap_height / 2, self.right, y + self.cap_height / 2


def dilate_horizontally(mask: Array, radius: int) -> Array:
    """The lecture's expansion operator, by `radius` cells left and right only, so that lines stay apart."""
    from scipy import ndimage  # imported lazily, for start-up time

    return np.asarray(ndimage.maximum_filter1d(mask, 2 * radius + 1, axis=1))


def find_regions(score_map: ScoreMap, threshold: float, radius: int) -> list[Region]:
    """Return a region for each connected group of windows that score above `threshold`, after dilation."""
    from scipy import ndimage  # imported lazily, for start-up time

    is_text = score_map.scores > threshold
    if not is_text.any():
        return []
    labels, _ = ndimage.label(dilate_horizontally(is_text, radius))  # numbered from 1
    return _fit_regions(score_map, is_text, components=labels[is_text] - 1)


def _fit_regions(score_map: ScoreMap, is_text: Array, components: Array) -> list[Region]:
    """Fit a line to each component's windows by least squares, weighted by their scores.

    `components` gives the component's index for each window in the mask `is_text`.
    """
    rows, columns = np.nonzero(is_text)
    weights = score_map.scores[is_text]
    weight_sums = np.bincount(components, weights)

    def compute_means(values: Array) -> Array:
        return np.asarray(np.bincount(components, weights * values) / weight_sums)

    offsets, log_heights = score_map.regression_outputs[is_text].T
    x = score_map.x[columns]
    y = score_map.y[rows] + DETECTOR_OFFSET_UNIT * score_map.zoom * offsets
    cap_heights = (
        DETECTOR_CAP_HEIGHT * score_map.zoom * np.exp(compute_means(log_heights) / DETECTOR_LOG_HEIGHT_SCALE)
    )
    mean_x = compute_means(x)
    dx = x - mean_x[components]
    slopes = compute_means(dx * y) / (compute_means(dx * dx) + SLOPE_REGULARISATION * cap_heights**2)

    half_stride = MIN_STRIDE / 2 * score_map.zoom
    left = np.full(len(weight_sums), np.inf)
    right = np.zeros(len(weight_sums))
    np.minimum.at(left, components, x - half_stride)
    np.maximum.at(right, components, x + half_stride)
    left_y = compute_means(y) + slopes * (left - mean_x)
    fields = np.column_stack([left, right, left_y, slopes, cap_heights, compute_means(weights)])
    return [Region(*row) for row in fields.tolist()]


def _get_priority(region: Region) -> float:
    return region.score * region.aspect_ratio


def select_regions(regions: list[Region]) -> list[Region]:
    """Return the wide regions, without duplicates from other scales, from the top of the photo down."""
    candidates = sorted((region for region in regions if region.is_wide), key=_get_priority, reverse=True)
    candidates = candidates[:MAX_CANDIDATE_COUNT]
    boxes = np.array([region.box for region in candidates])
    priorities = np.array([_get_priority(region) for region in candidates])
    selected = suppress_non_maxima(priorities, compute_iou(boxes, boxes) > MAX_REGION_IOU)
    return sorted(
        (candidates[index] for index in selected[:MAX_REGION_COUNT]), key=lambda region: region.box[1]
    )
