"""Synthetic training sets of characters, and the accuracy of a neural network trained on each."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import check_cancellation, exhaust_generator
from mlgui.engine.neural_network import ACTIVATIONS, Network, NetworkCost
from mlgui.engine.ocr.gradient_features import compute_gradient_features
from mlgui.engine.optimisation.update_rules import OptimiserState, run_epoch

TRAINING_SIZES = (70, 200, 600, 2000)  # each training set is the previous one plus a block of examples
TEST_SIZE = 600
SAMPLE_IMAGE_COUNT = 40  # training or test images that are displayed
ALPHAS = (0.02, 0.005)  # of successive phases of training
UPDATES_PER_PHASE = 160
BATCH_SIZE = 48
MAX_CACHED_BLOCK_COUNT = 48
# Images per batch, between cancellation checks.
GENERATION_BATCH_SIZE = 140
FEATURE_BATCH_SIZE = 100
BORDER_ROW_COUNT = 4  # at the top and the bottom of an image; they show the background
CONTRAST_OFFSET = 10  # grey levels added to the divisor, so that noise in a flat image is not amplified


class TrainingConfiguration(NamedTuple):
    augmentations: tuple[str, ...]
    feature_kind: str  # a key of `FEATURE_EXTRACTORS`


class ClassifierEvaluation(NamedTuple):
    configuration: TrainingConfiguration
    training_size: int
    train_accuracy: float
    test_accuracy: float
    sample_predictions: Array  # the predicted classes of the first `SAMPLE_IMAGE_COUNT` test images


def _extract_pixel_features(images: Array) -> Array:
    """Return the grey levels (m, 768) of `images` (m, 32, 24, 3), dark on light, with normalised contrast."""
    X = images.reshape(len(images), -1, 3) @ np.full(3, 1 / 3, np.float32)
    X -= X.mean(axis=1, keepdims=True)
    grey = X.reshape(*images.shape[:3])
    top_sums = grey[:, :BORDER_ROW_COUNT].sum(axis=(1, 2))
    bottom_sums = grey[:, -BORDER_ROW_COUNT:].sum(axis=(1, 2))
    X *= np.sign(top_sums + bottom_sums)[:, None]
    return np.asarray(X / (2 * X.std(axis=1, keepdims=True) + CONTRAST_OFFSET))


def _extract_gradient_features(images: Array) -> Array:
    """Return the gradient features of `images` (m, 32, 24, 3), summed over blocks of 4 × 4 pixels."""
    batch_features = []
    for batch in np.array_split(images, math.ceil(len(images) / FEATURE_BATCH_SIZE)):
        # The images are stacked into one, so each one's first and last rows of blocks are left out.
        stacked_features = compute_gradient_features(batch.reshape(-1, *batch.shape[2:]))
        # (image, block row, cell row, block column, cell column, orientation)
        cells = stacked_features.reshape(len(batch), 8, 2, 6, 2, -1)
        blocks = (cells[:, 1:-1, 0] + cells[:, 1:-1, 1]).sum(axis=3)
        batch_features.append(blocks.reshape(len(batch), -1) / 3)
        check_cancellation()
    return np.vstack(batch_features)


FEATURE_EXTRACTORS = {"gradients": _extract_gradient_features, "pixels": _extract_pixel_features}


class SynthesisCache:
    """Caches features and evaluations, so that a change of settings retrains only the curves that differ."""

    def __init__(self, seed: int) -> None:
        from mlgui.data.synthetic_images import characters  # deferred, for a fast start-up

        self._seed = seed
        self._generate_characters = characters.generate_training_characters
        self.alphabet = characters.CHARACTERS
        rng = np.random.default_rng([seed, 0])
        self.test_images, self.test_y = characters.generate_test_characters(rng, TEST_SIZE)
        self._test_features = {
            kind: extract(self.test_images) for kind, extract in FEATURE_EXTRACTORS.items()
        }
        self._get_block = lru_cache(MAX_CACHED_BLOCK_COUNT)(self._compute_block)
        self._evaluations: dict[tuple[TrainingConfiguration, int, int], ClassifierEvaluation] = {}

    def generate_images(self, augmentations: tuple[str, ...], block_index: int) -> tuple[Array, Array]:
        """Return the images and labels that extend the training set to `TRAINING_SIZES[block_index]`."""
        previous_size = TRAINING_SIZES[block_index - 1] if block_index else 0
        count = TRAINING_SIZES[block_index] - previous_size
        rng = np.random.default_rng([self._seed, 1, block_index])
        batches = []
        for start in range(0, count, GENERATION_BATCH_SIZE):
            batches.append(
                self._generate_characters(rng, min(GENERATION_BATCH_SIZE, count - start), augmentations)
            )
            check_cancellation()
        images, y = zip(*batches, strict=True)
        return np.concatenate(images), np.concatenate(y)

    def evaluate_classifier(
        self, configuration: TrainingConfiguration, training_size: int, hidden_unit_count: int
    ) -> ClassifierEvaluation:
        """Return the accuracies of a network trained on `training_size` examples, one of `TRAINING_SIZES`."""
        key = (configuration, training_size, hidden_unit_count)
        if key not in self._evaluations:
            self._evaluations[key] = self._train_classifier(*key)
        return self._evaluations[key]

    def _compute_block(self, configuration: TrainingConfiguration, block_index: int) -> tuple[Array, Array]:
        images, y = self.generate_images(configuration.augmentations, block_index)
        return FEATURE_EXTRACTORS[configuration.feature_kind](images), y

    def _train_classifier(
        self, configuration: TrainingConfiguration, training_size: int, hidden_unit_count: int
    ) -> ClassifierEvaluation:
        block_count = TRAINING_SIZES.index(training_size) + 1
        blocks = [self._get_block(configuration, index) for index in range(block_count)]
        X, y = (np.concatenate(arrays) for arrays in zip(*blocks, strict=True))
        class_count = len(self.alphabet)
        network = Network((X.shape[1], hidden_unit_count, class_count), ACTIVATIONS["tanh"])
        rng = np.random.default_rng(self._seed)
        theta = network.initialise_weights(rng).astype(np.float32)
        # These output biases start each class near its prior probability.
        network.get_weight_matrices(theta)[-1][0] = -np.log(class_count)
        cost = NetworkCost(network, X, np.eye(class_count, dtype=np.float32)[y])
        state = OptimiserState(theta)
        for alpha in ALPHAS:
            rows = rng.integers(0, training_size, UPDATES_PER_PHASE * BATCH_SIZE)
            state = exhaust_generator(run_epoch(cost.estimate_gradient, state, rows, BATCH_SIZE, alpha))
        X_test = self._test_features[configuration.feature_kind]
        train_predictions = network.compute_scores(state.theta, X).argmax(axis=1)
        test_predictions = network.compute_scores(state.theta, X_test).argmax(axis=1)
        return ClassifierEvaluation(
            configuration,
            training_size,
            train_accuracy=float(np.mean(train_predictions == y)),
            test_accuracy=float(np.mean(test_predictions == self.test_y)),
            sample_predictions=test_predictions[:SAMPLE_IMAGE_COUNT],
        )
