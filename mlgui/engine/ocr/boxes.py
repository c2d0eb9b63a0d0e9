"""Bounding boxes: their overlap, and non-maximum suppression."""

import numpy as np

from mlgui.base.arrays import Array

type Box = tuple[float, float, float, float]  # left, top, right, bottom
MIN_AREA = 1e-9  # added to each area, so that an empty box causes no division by zero


def _compute_areas(boxes: Array, others: Array) -> tuple[Array, Array, Array]:
    """Return the areas of each pair's intersection (k, l), of `boxes` (k, 1) and of `others` (1, l)."""
    first = np.reshape(boxes, (-1, 1, 4))
    second = np.reshape(others, (1, -1, 4))
    top_left: Array = np.maximum(first[..., :2], second[..., :2])
    bottom_right: Array = np.minimum(first[..., 2:], second[..., 2:])
    intersections = (bottom_right - top_left).clip(0).prod(axis=2)
    first_areas, second_areas = (
        (box[..., 2:] - box[..., :2]).prod(axis=2) + MIN_AREA for box in (first, second)
    )
    return intersections, first_areas, second_areas


def compute_iou(boxes: Array, others: Array) -> Array:
    """Return the intersection over union of each pair from `boxes` (k, 4) and `others` (l, 4): (k, l)."""
    intersections, areas, other_areas = _compute_areas(boxes, others)
    return np.asarray(intersections / (areas + other_areas - intersections))


def compute_containment(boxes: Array, others: Array) -> Array:
    """Return each pair's intersection over the smaller box's area: (k, l). It is 1 for nested boxes."""
    intersections, areas, other_areas = _compute_areas(boxes, others)
    return np.asarray(intersections / np.minimum(areas, other_areas))


def suppress_non_maxima(scores: Array, conflicts: Array) -> list[int]:
    """Return indices in order of descending score, without any that `conflicts` (k, k) with one returned."""
    selected = []
    is_suppressed = np.zeros(len(scores), bool)
    for index in np.argsort(-scores, kind="stable").tolist():
        if not is_suppressed[index]:
            selected.append(index)
            is_suppressed |= conflicts[index]
    return selected
