"""Square images with their classes, and the augmented copies that are added to the training set."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array, iterate_cache_sized_chunks, iterate_chunks
from mlgui.base.cancellation import iterate_cancellable
from mlgui.base.messages import InputError, msg
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import require_training_classes
from mlgui.data.split import make_row_sort_keys
from mlgui.engine import one_vs_all
from mlgui.engine.features import digit_preprocessing
from mlgui.models.network_training import TrainingState, compute_network_accuracy
from mlgui.topics.digits.settings import DigitSettings

type ImageTransform = Callable[[Array], Array]  # (m, side, side) → (m, side, side)

CHUNK_IMAGE_COUNT = 4096  # images that are transformed between two cancellation points
SHIFT_OFFSETS = ((0, 1), (0, -1), (1, 0), (-1, 0))  # (rows, columns)
DISTORTED_COPY_COUNT = 4
MNIST_PIXEL_COUNT = 28 * 28
MAX_UNSCALED_INTENSITY = 2  # the course's pixels slightly exceed 1, and are used as they are


@dataclass(frozen=True, eq=False, kw_only=True)
class DigitProblem:
    """Images as rows of side² pixels in column-major order, with `mean_image` subtracted.

    The subtraction leaves the minimum of J unchanged, and halves the steps that reach it.
    """

    dataset: Dataset
    labels: Array  # the class of each output: those that occur in the training set
    side_length: int  # in pixels
    mean_image: Array  # (side²,) of the original training images, from about 0 to 1
    X: Array  # the original training images, and then their augmented copies
    y: Array
    original_count: int  # the leading rows of X that are not copies
    X_holdout: Array
    y_holdout: Array

    @staticmethod
    def from_dataset(dataset: Dataset, settings: DigitSettings) -> DigitProblem:
        """Raise `InputError` unless the number of features is a square."""
        pixel_count = len(dataset.feature_names)
        side_length = math.isqrt(pixel_count)
        if side_length**2 != pixel_count:
            raise InputError(
                msg("Each row must be a square image, but {count} pixels make no square.", count=pixel_count)
            )
        labels = require_training_classes(dataset)
        images = _scale_pixels(dataset).reshape(-1, side_length, side_length)
        if get_pixel_order(dataset, settings) == "rows":
            images = images.swapaxes(1, 2)

        training_rows = np.flatnonzero(dataset.training_mask)
        sort_keys = make_row_sort_keys(dataset.row_ids[training_rows], settings.seed + 1)
        training_rows = training_rows[np.argsort(sort_keys)][: settings.example_count]
        holdout_rows = np.flatnonzero(~dataset.training_mask)

        transforms = [_keep_images, *_create_augmentations(settings)]
        # A float32 pixel takes half the memory of a cell.
        limits.check_cell_count(len(transforms) * len(training_rows) * pixel_count // 2)
        X = _stack_transformed_images(images, training_rows, transforms)
        X_holdout = _stack_transformed_images(images, holdout_rows, [_keep_images])
        mean_image = X[: len(training_rows)].mean(axis=0)
        for pixels in iterate_cancellable((X, X_holdout)):
            pixels -= mean_image
        return DigitProblem(
            dataset=dataset,
            labels=labels,
            side_length=side_length,
            mean_image=mean_image,
            X=X,
            y=np.tile(dataset.y[training_rows], len(transforms)),
            original_count=len(training_rows),
            X_holdout=X_holdout,
            y_holdout=dataset.y[holdout_rows],
        )

    @cached_property
    def Y(self) -> Array:
        """The targets of the output units for `y`: (len(X), K)."""
        return one_vs_all.encode_targets(self.y, self.labels).T.astype(self.X.dtype, order="F")

    @cached_property
    def Y_holdout(self) -> Array:
        return one_vs_all.encode_targets(self.y_holdout, self.labels).T.astype(self.X.dtype, order="C")

    @property
    def has_holdout(self) -> bool:
        return len(self.y_holdout) > 0

    @property
    def X_evaluation(self) -> Array:
        """The holdout images, or the original training images if there are none."""
        return self.X_holdout if self.has_holdout else self.X[: self.original_count]

    @property
    def y_evaluation(self) -> Array:
        return self.y_holdout if self.has_holdout else self.y[: self.original_count]

    @property
    def class_names(self) -> Sequence[str]:
        return self.dataset.class_names or ()

    @property
    def pretrained_weights(self) -> Sequence[Array]:
        """The matrices Θ that came with the file, if any."""
        return self.dataset.table.pretrained_weights

    def compute_training_accuracy(self, state: TrainingState) -> float:
        """Return the accuracy on the original training images, without their copies."""
        z = state.network.compute_scores(state.theta, self.X[: self.original_count])
        return compute_network_accuracy(state.network, z, self.Y[: self.original_count])

    def predict_evaluation_classes(self, state: TrainingState) -> Array:
        """Return the predicted class of each row of `X_evaluation`."""
        z = state.network.compute_scores(state.theta, self.X_evaluation)
        return np.asarray(self.labels[state.network.predict_classes(z)])

    def compute_confusion_matrix(self, predictions: Array) -> Array:
        """Return the counts of evaluation images, indexed by [true class, predicted class]."""
        class_count = len(self.class_names)
        cell_indices = class_count * self.y_evaluation + predictions
        return np.bincount(cell_indices, minlength=class_count**2).reshape(class_count, class_count)


def relabel_ten_as_zero(dataset: Dataset) -> Dataset:
    """Rename class 10 to 0 if the others are digits. Octave indexes from 1, so the course uses 10 for 0."""
    class_names = dataset.class_names or ()
    if class_names[-1:] != ("10",) or not set(class_names[:-1]) <= set("123456789"):
        return dataset
    return replace(
        dataset,
        y=(dataset.y + 1) % len(class_names),
        class_names=("0", *class_names[:-1]),
        notes=(*dataset.notes, msg("The label 10 is taken to be the digit 0.")),
    )


def get_pixel_order(dataset: Dataset, settings: DigitSettings) -> str:
    """Return "rows" or "columns". MNIST's 28 × 28 files are row-major, and the course's are column-major."""
    return settings.pixel_order or ("rows" if len(dataset.feature_names) == MNIST_PIXEL_COUNT else "columns")


def _scale_pixels(dataset: Dataset) -> Array:
    """Return a copy of `dataset.X` with values from about 0 to 1."""
    max_intensity = max(
        np.abs(column).max(initial=0, where=dataset.training_mask)
        for column in iterate_cancellable(dataset.X.T)
    )
    divisor = max_intensity if max_intensity > MAX_UNSCALED_INTENSITY else 1
    # The course quotes the cost of its pretrained weights to six digits, which needs float64.
    dtype = np.float64 if dataset.table.pretrained_weights else np.float32
    pixels = np.empty(dataset.X.shape, dtype)
    for rows in iterate_cancellable(iterate_cache_sized_chunks(len(pixels), len(dataset.feature_names))):
        pixels[rows] = dataset.X[rows] / divisor
    return pixels


def _keep_images(images: Array) -> Array:
    return images


def _create_augmentations(settings: DigitSettings) -> list[ImageTransform]:
    """Return one transform for each copy that `settings` adds of every training image."""
    transforms: list[ImageTransform] = []
    if settings.adds_shifted_copies:
        transforms += [
            partial(digit_preprocessing.shift_images, row_offset=row_offset, column_offset=column_offset)
            for row_offset, column_offset in SHIFT_OFFSETS
        ]
    if settings.adds_distorted_copies:
        rng = np.random.default_rng(settings.seed)
        transforms += [partial(digit_preprocessing.distort_images, rng=rng)] * DISTORTED_COPY_COUNT
    return transforms


def _stack_transformed_images(images: Array, indices: Array, transforms: Sequence[ImageTransform]) -> Array:
    """Return `images[indices]` under each transform in turn: (len(transforms) × len(indices), side²)."""
    copies = np.empty((len(transforms), len(indices), *images.shape[1:]), images.dtype)
    for copy, transform in zip(copies, transforms, strict=True):
        for rows in iterate_cancellable(iterate_chunks(len(indices), CHUNK_IMAGE_COUNT)):
            copy[rows] = transform(images[indices[rows]])
    return copies.reshape(-1, images[0].size)
