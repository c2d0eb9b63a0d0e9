"""Generates a training batch for each network: its input features, and its cost function."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from mlgui.base.arrays import Array
from mlgui.data.synthetic_images import training_images
from mlgui.data.synthetic_images.sampling import sample_log_uniform
from mlgui.data.synthetic_images.training_images import SynthesisAssets
from mlgui.engine.logistic_regression import compute_example_cost, log_softmax, sigmoid
from mlgui.engine.ocr import architectures
from mlgui.engine.ocr.architectures import ALPHABET, OFF_CENTRE, SPACE
from mlgui.engine.ocr.gradient_features import CELL_SIZE, compute_gradient_features

CLASSIFIER_BATCH_SIZE = 10
SPLITTER_BATCH_SIZE = 8
DETECTOR_BATCH_SIZE = 4
STRIP_WIDTH = 288
DETECTOR_IMAGE_SIDE = 192
DETECTOR_STRIDE = 4
COLUMN_CENTRES = (np.arange(STRIP_WIDTH // CELL_SIZE) + 0.5) * CELL_SIZE  # the x of each window along a strip

# The detector's outputs are the text logit, the line's vertical offset, and its log size.
# These are their weights in the cost, for each kind of window.
NEGATIVE_WEIGHTS = (1, 0, 0)
NEAR_MISS_WEIGHTS = (0, 0.5, 0.5)
POSITIVE_WEIGHTS = (2, 1, 1)
HUBER_THRESHOLD = 0.5

type CostFunction = Callable[[Array], tuple[float, Array]]  # the network's outputs z → J and ∂J/∂z
type Batch = tuple[Array, CostFunction]


class _Character(NamedTuple):
    strip_index: int
    class_index: int
    left: float
    right: float


def _generate_strips(assets: SynthesisAssets, rng: Generator, count: int) -> tuple[Array, list[_Character]]:
    """Return the features (count, 16, columns, 8) of random strips, and their letters and digits."""
    features = []
    characters = []
    size = (STRIP_WIDTH, architectures.STRIP_HEIGHT)
    for strip_index in range(count):
        image, lines = training_images.generate_text_strip(
            assets, rng, size, architectures.STRIP_CENTRE_Y, architectures.STRIP_CAP_HEIGHT
        )
        features.append(compute_gradient_features(np.asarray(image)))
        for line in lines:
            for character, (left, right) in zip(line.text, pairwise(line.boundaries), strict=True):
                if character.isalnum():
                    characters.append(_Character(strip_index, ALPHABET.index(character), left, right))
    return np.array(features), characters


def generate_classifier_batch(assets: SynthesisAssets, rng: Generator) -> Batch:
    """The cost is softmax cross-entropy on every column. Only a character's central columns get its class."""
    features, characters = _generate_strips(assets, rng, CLASSIFIER_BATCH_SIZE)
    y = np.full((len(features), len(COLUMN_CENTRES)), SPACE)
    for strip_index, class_index, left, right in characters:
        distances = np.abs(COLUMN_CENTRES - (left + right) / 2)
        y[strip_index, distances <= (right - left) / 2] = OFF_CENTRE
        y[strip_index, distances <= max(1.3, 0.22 * (right - left))] = class_index

    def compute_cost(z: Array) -> tuple[float, Array]:
        probabilities = np.exp(log_softmax(z)).reshape(y.size, -1)
        true_classes = (np.arange(y.size), y.ravel())
        cost = -np.log(probabilities[true_classes] + 1e-9).mean()
        probabilities[true_classes] -= 1
        return cost, probabilities / y.size

    return features, compute_cost


def generate_splitter_batch(assets: SynthesisAssets, rng: Generator) -> Batch:
    """The cost is cross-entropy against a narrow Gaussian at each boundary between characters."""
    features, characters = _generate_strips(assets, rng, SPLITTER_BATCH_SIZE)
    targets = np.zeros((len(features), 1, len(COLUMN_CENTRES), 1), np.float32)
    for strip_index, _, left, right in characters:
        distances = np.minimum(np.abs(COLUMN_CENTRES - left), np.abs(COLUMN_CENTRES - right))
        sigma = 1 + 0.05 * (right - left)
        gaussian = np.exp(-0.5 * (distances / sigma) ** 2)
        targets[strip_index] = np.maximum(targets[strip_index], gaussian[:, None])

    def compute_cost(z: Array) -> tuple[float, Array]:
        return compute_example_cost(z, targets).mean(), (sigmoid(z) - targets) / z.size

    return features, compute_cost


def generate_detector_batch(assets: SynthesisAssets, rng: Generator) -> Batch:
    """The cost is cross-entropy on every window, so that no hard negative is missed.

    The gradient also includes Huber's loss on the line's offset and size. The reported cost does not.
    """
    side = DETECTOR_IMAGE_SIDE
    y, x = (np.indices((side // DETECTOR_STRIDE,) * 2) + 0.5) * DETECTOR_STRIDE
    features = []
    targets = np.zeros((DETECTOR_BATCH_SIZE, *x.shape, 3), np.float32)
    weights = np.full_like(targets, NEGATIVE_WEIGHTS)
    for index in range(DETECTOR_BATCH_SIZE):
        cap_heights = [sample_log_uniform(rng, 6.5, 15) for _ in range(rng.integers(0, 6))]
        cap_heights += [sample_log_uniform(rng, 3.5, 70) for _ in range(rng.integers(0, 2))]
        image, lines = training_images.generate_sign_image(assets, rng, (side, side), cap_heights)
        features.append(compute_gradient_features(np.asarray(image)))
        for line in lines:
            cap_height = line.cap_height
            if not 5.3 < cap_height < 17.5:
                continue
            y_offsets = line.y + line.slope * (x - line.boundaries[0]) - y
            x_distances = np.maximum(
                line.boundaries[0] - x, x - line.boundaries[-1]
            )  # negative within the line
            # A near miss is neither positive nor negative, but must still locate the line.
            is_near = (np.abs(y_offsets) < 0.3 * cap_height + 1) & (x_distances < 0.3 * cap_height)
            targets[index, is_near, 1] = y_offsets[is_near] / 2
            targets[index, is_near, 2] = 4 * np.log(cap_height / architectures.DETECTOR_CAP_HEIGHT)
            weights[index, is_near] = NEAR_MISS_WEIGHTS
            if 6.5 < cap_height < 14:
                is_positive = is_near & (np.abs(y_offsets) < max(2, 0.22 * cap_height)) & (x_distances < 0)
                targets[index, is_positive, 0] = 1
                weights[index, is_positive] = POSITIVE_WEIGHTS

    def compute_cost(z: Array) -> tuple[float, Array]:
        delta = (z - targets).clip(-HUBER_THRESHOLD, HUBER_THRESHOLD)
        delta[..., 0] = sigmoid(z[..., 0]) - targets[..., 0]
        costs = compute_example_cost(z[..., 0], targets[..., 0]) * weights[..., 0]
        return costs.mean(), delta * weights / costs.size

    return np.array(features), compute_cost
