"""Training of the pedestrian detector on generated street images."""

from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import check_cancellation
from mlgui.engine.ocr.convnet import ConvNet
from mlgui.engine.ocr.gradient_features import ORIENTATION_COUNT, compute_gradient_features
from mlgui.engine.ocr.pedestrian_detector import (
    LAYERS,
    PERSON_HEIGHT,
    WINDOW_SHAPE,
    compute_cost_and_gradient,
    label_windows,
)
from mlgui.engine.ocr.pyramid import MIN_STRIDE, Pyramid
from mlgui.engine.optimisation.update_rules import OptimiserState

ROUND_COUNT = 4
UPDATES_PER_ROUND = 110  # each on one image
INITIAL_ALPHA = 0.012  # of Adam; it decays linearly to 0
INITIAL_OUTPUT_BIAS = -3  # because most windows are negative
IMAGE_SIZE = (176, 128)  # width and height, in pixels
POSITIVES_PER_IMAGE = 3
MAX_LOG_HEIGHT_ERROR = 0.12  # |log(height / PERSON_HEIGHT)| of a positive example
NEGATIVE_HEIGHT_FACTORS = (0.65, 1.5, 1.9)  # a person of the wrong size is a negative example
SAMPLE_PATCH_COUNT = 9  # of each class, for display


class TrainingProgress(NamedTuple):
    optimiser_state: OptimiserState
    costs: tuple[float, ...]  # at each update so far


class DetectorTrainer:
    """The training images, with a cache of the detector's weights after each round."""

    def __init__(self, seed: int, image_count: int) -> None:
        from mlgui.data.synthetic_images import pedestrians  # deferred, for a fast start-up

        rng = np.random.default_rng([1, seed])
        self._seed = seed
        self._batches: list[tuple[Array, Array, Array]] = []  # each image's features, labels and weights
        self.positive_patches: list[Array] = []
        self.negative_patches: list[Array] = []
        for index in range(image_count):
            negative_height = PERSON_HEIGHT * rng.choice(NEGATIVE_HEIGHT_FACTORS)
            log_errors = rng.uniform(-MAX_LOG_HEIGHT_ERROR, MAX_LOG_HEIGHT_ERROR, POSITIVES_PER_IMAGE)
            heights = [*PERSON_HEIGHT * np.exp(log_errors), negative_height]
            pixels, boxes = pedestrians.generate_street_image(rng, IMAGE_SIZE, heights, rng.uniform(0.4, 1))
            y, weights = label_windows(IMAGE_SIZE[::-1], boxes)
            self._batches.append((compute_gradient_features(pixels)[None], y[None], weights[None]))
            if index < SAMPLE_PATCH_COUNT:
                self.positive_patches.append(_sample_patch(rng, pixels, y > 0))
                self.negative_patches.append(_sample_patch(rng, pixels, weights == 1))
            check_cancellation()
        self._initial_network = ConvNet.from_random_weights(LAYERS, ORIENTATION_COUNT, rng)
        self._initial_network.weights[-1][:] = INITIAL_OUTPUT_BIAS
        initial_state = OptimiserState(self._initial_network.unroll_weights())
        self._progress_by_round_count = {0: TrainingProgress(initial_state, ())}

    def train_rounds(self, round_count: int) -> TrainingProgress:
        """Return the progress after `round_count` rounds. Only rounds that are not cached are run."""
        if round_count not in self._progress_by_round_count:
            state, costs = self.train_rounds(round_count - 1)
            rng = np.random.default_rng([self._seed, round_count])
            for index in rng.integers(0, len(self._batches), UPDATES_PER_ROUND):
                network = self._initial_network.with_weights(state.theta)
                cost, gradient = compute_cost_and_gradient(network, *self._batches[index])
                alpha = INITIAL_ALPHA * (1 - len(costs) / ROUND_COUNT / UPDATES_PER_ROUND)
                state = state.apply_adam(gradient, alpha)
                costs = (*costs, cost)
                check_cancellation()
            self._progress_by_round_count[round_count] = TrainingProgress(state, costs)
        return self._progress_by_round_count[round_count]

    def train_detector(self) -> ConvNet:
        """Return the network after all `ROUND_COUNT` rounds."""
        return self._initial_network.with_weights(self.train_rounds(ROUND_COUNT).optimiser_state.theta)


def _sample_patch(rng: np.random.Generator, pixels: Array, mask: Array) -> Array:
    """Return the pixels of a random window among those that `mask` (rows, columns) selects."""
    centre = MIN_STRIDE * rng.choice(np.argwhere(mask)) + MIN_STRIDE // 2
    top, left = centre - np.array(WINDOW_SHAPE) // 2
    return Pyramid(pixels).extract_patch(left, top, WINDOW_SHAPE[::-1], 1)
