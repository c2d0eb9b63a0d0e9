"""The course's 5,000 digits: MNIST images resized to 20 × 20, and stored column by column."""

from dataclasses import replace
from functools import cache

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.base.resources import get_resource_path
from mlgui.data.table import Column, Table, make_numbered_columns

MNIST_SIDE = 28
DIGIT_SIDE = 20
DIGIT_NAMES = tuple("0123456789")


def make_resize_matrix(source_size: int, target_size: int) -> Array:
    """Return the (target_size, source_size) matrix of an anti-aliased bicubic resize along one axis.

    The kernel is Keys's cubic with a = −0.5, widened by the size ratio. Edge pixels are repeated.
    """
    ratio = source_size / target_size
    source_indices = np.arange(-source_size, 2 * source_size)
    target_centres = ratio * (np.arange(target_size)[:, None] + 0.5) - 0.5
    d = np.abs((target_centres - source_indices) / ratio)
    inner_weights = 1.5 * d**3 - 2.5 * d**2 + 1
    outer_weights = -0.5 * d**3 + 2.5 * d**2 - 4 * d + 2
    weights = np.select([d <= 1, d < 2], [inner_weights, outer_weights])
    edge_padding = np.eye(source_size)[source_indices.clip(0, source_size - 1)]
    return np.asarray(weights / weights.sum(axis=1, keepdims=True) @ edge_padding)


@cache
def load_digit_table() -> Table:
    """Return the table of 400 pixel columns, from about 0 to 1, and the class column y."""
    with np.load(get_resource_path("datasets", "digits.npz")) as file:
        images = file["images"] / 255
        labels = file["labels"]
    resize_matrix = make_resize_matrix(MNIST_SIDE, DIGIT_SIDE)
    X = (resize_matrix @ images.swapaxes(1, 2) @ resize_matrix.T).reshape(len(images), -1)
    return Table(
        (*make_numbered_columns(X), Column("y", labels.astype(float), DIGIT_NAMES)), target_column="y"
    )


def check_weights(Theta1: Array, Theta2: Array) -> None:
    """Raise InputError unless these are finite weights of a network with 400 inputs and 10 outputs."""
    if Theta1.shape[1] != DIGIT_SIDE**2 + 1 or Theta2.shape != (len(DIGIT_NAMES), len(Theta1) + 1):
        message = msg(
            "Theta1 must be h × 401 and Theta2 10 × (h + 1), but they are {first} and {second}.",
            first=" × ".join(map(str, Theta1.shape)),
            second=" × ".join(map(str, Theta2.shape)),
        )
        raise InputError(message)
    if not (np.isfinite(Theta1).all() and np.isfinite(Theta2).all()):
        raise InputError(msg("Some of its weights are not finite."))


def load_digits_with_weights(Theta1: Array, Theta2: Array) -> Table:
    """Return the digits with a network from the course.

    The course labels the digit 0 as 10, so the last row of `Theta2` is moved to the front.
    """
    check_weights(Theta1, Theta2)
    note = msg("The file's weights, on the built-in digits.")
    return replace(load_digit_table(), pretrained_weights=(Theta1, np.roll(Theta2, 1, axis=0)), notes=(note,))
