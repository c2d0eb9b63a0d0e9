"""Sliding-window detection. The window's size is fixed, and the photo is scanned at several scales."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.logistic_regression import sigmoid
from mlgui.engine.ocr.boxes import Box
from mlgui.engine.ocr.convnet import ConvNet
from mlgui.engine.ocr.gradient_features import compute_gradient_features
from mlgui.engine.ocr.pyramid import MIN_STRIDE, Pyramid


class ScoreMap(NamedTuple):
    """A detector's outputs for every window at one scale."""

    zoom: float  # the photo's pixels per pixel of the window
    x: Array  # (columns,) the windows' centres in the photo
    y: Array  # (rows,)
    scores: Array  # (rows, columns) probabilities
    regression_outputs: Array  # (rows, columns, k) the network's other outputs

    def get_window_box(self, row: int, column: int, window_shape: tuple[int, int]) -> Box:
        """Return the box in the photo of one window, whose height and width are `window_shape`."""
        x, y = self.x[column], self.y[row]
        half_height, half_width = (self.zoom * side / 2 for side in window_shape)
        return x - half_width, y - half_height, x + half_width, y + half_height


def scan_windows(
    network: ConvNet,
    photo: Pyramid,
    zoom: float,
    stride: int,
    check_cancellation: Callable[[], None] = lambda: None,
) -> ScoreMap:
    """Score a window every `stride` pixels, a multiple of `MIN_STRIDE`, of the photo reduced by `zoom`."""
    features = compute_gradient_features(photo.resize_photo(zoom))
    outputs = network(features, check_cancellation)
    row_count, column_count = outputs.shape[:2]
    x = (np.arange(column_count) + 0.5) * photo.width / column_count
    y = (np.arange(row_count) + 0.5) * photo.height / row_count
    step = stride // MIN_STRIDE
    outputs = outputs[::step, ::step]
    return ScoreMap(zoom, x[::step], y[::step], sigmoid(outputs[..., 0]), outputs[..., 1:])
