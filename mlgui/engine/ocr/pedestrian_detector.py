"""A sliding-window pedestrian detector: its architecture, training labels, cost and post-processing."""

from collections.abc import Sequence

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.logistic_regression import compute_example_cost, sigmoid
from mlgui.engine.ocr.boxes import compute_containment, compute_iou, suppress_non_maxima
from mlgui.engine.ocr.convnet import ConvNet, Layer
from mlgui.engine.ocr.pyramid import MIN_STRIDE
from mlgui.engine.ocr.sliding_window import ScoreMap

WINDOW_SHAPE = (64, 32)  # height and width, in pixels
PERSON_HEIGHT = 54.0  # of the people that it detects, in pixels
LAYERS = (
    Layer(12, (4, 4), stride=(2, 2), padding=(1, 1)),
    Layer(16, (3, 3), padding=(1, 1)),
    Layer(12, (5, 3), dilation=(3, 2), padding=(6, 2)),
    Layer(1),
)

# A window's label depends on its offset from a person, in pixels, and on |log(height / PERSON_HEIGHT)|.
MAX_POSITIVE_OFFSET = 3
MAX_POSITIVE_SCALE_ERROR = 0.13
MAX_IGNORED_OFFSET = 7
MAX_IGNORED_SCALE_ERROR = 0.27
VERTICAL_OFFSET_WEIGHT = 0.7
POSITIVE_WEIGHT = 8  # in the cost, because positive windows are rare

MAX_DETECTION_COUNT = 1000
MIN_VOTE_IOU = 0.55  # detections that overlap more are averaged
MAX_CONTAINMENT = 0.45  # of two that overlap more, the one with fewer votes is suppressed


def label_windows(image_shape: tuple[int, int], person_boxes: Array) -> tuple[Array, Array]:
    """Return each window's label and its weight in the cost, for an image with `person_boxes` (k, 4).

    A window that is almost positive is ambiguous, and has weight 0.
    """
    y, x = (np.indices([side // MIN_STRIDE for side in image_shape])[..., None] + 0.5) * MIN_STRIDE
    left, top, right, bottom = person_boxes.reshape(-1, 4).T
    x_offsets = np.abs(x - (left + right) / 2)
    y_offsets = np.abs(y - (top + bottom) / 2)
    offsets = np.maximum(x_offsets, VERTICAL_OFFSET_WEIGHT * y_offsets)
    scale_errors = np.abs(np.log((bottom - top) / PERSON_HEIGHT))
    is_positive = ((offsets <= MAX_POSITIVE_OFFSET) & (scale_errors < MAX_POSITIVE_SCALE_ERROR)).any(axis=2)
    is_ignored = ((offsets <= MAX_IGNORED_OFFSET) & (scale_errors < MAX_IGNORED_SCALE_ERROR)).any(axis=2)
    weights = np.select([is_positive, is_ignored], [POSITIVE_WEIGHT, 0], default=1)
    return is_positive.astype(np.float32), weights.astype(np.float32)


def compute_cost_and_gradient(
    network: ConvNet, features: Array, y: Array, weights: Array
) -> tuple[float, Array]:
    """Return the mean weighted cross-entropy over all windows, and its unrolled gradient."""
    outputs, caches = network.forward(features)
    z = outputs[..., 0]
    gradients = network.backward(caches, (sigmoid(z) - y) * weights / y.size)
    cost = float((compute_example_cost(z, y) * weights).mean())
    return cost, np.concatenate([gradient.ravel() for gradient in gradients])


def find_detections(score_maps: Sequence[ScoreMap], threshold: float) -> Array:
    """Return the box and score (k, 5) of the windows that score above `threshold`, highest score first."""
    detections = [
        (*score_map.get_window_box(row, column, WINDOW_SHAPE), score_map.scores[row, column])
        for score_map in score_maps
        for row, column in np.argwhere(score_map.scores > threshold).tolist()
    ]
    detections.sort(key=lambda detection: -detection[4])
    return np.array(detections[:MAX_DETECTION_COUNT]).reshape(-1, 5)


def merge_detections(detections: Array) -> Array:
    """Return a box and score (k, 5) per person: the score-weighted mean of the best group of `detections`."""
    boxes = detections[:, :4]
    votes = np.where(compute_iou(boxes, boxes) > MIN_VOTE_IOU, detections[:, 4], 0)
    vote_totals = votes.sum(axis=1)
    selected = suppress_non_maxima(vote_totals, compute_containment(boxes, boxes) > MAX_CONTAINMENT)
    mean_boxes = votes[selected] @ boxes / vote_totals[selected, None]
    return np.column_stack([mean_boxes, votes[selected].max(axis=1, initial=0)])
