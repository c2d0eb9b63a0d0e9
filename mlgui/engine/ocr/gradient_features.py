"""HOG-style features: the edge strength in each of 8 orientations, regardless of which side is darker."""

import numpy as np

from mlgui.base.arrays import Array

ORIENTATION_COUNT = 8
CELL_SIZE = 2  # the side of a cell, in pixels
SAMPLES_PER_CELL = 3 * CELL_SIZE**2  # over the three colour channels

# Contrast normalisation divides a cell's strength by the local mean plus these terms.
OWN_STRENGTH_WEIGHT = 0.35
NOISE_FLOOR = 5.0  # grey levels; weaker edges are not amplified to full strength
EPSILON = 1e-3  # prevents division by zero in a uniform cell

# An edge at angle φ is the vector (cos 2φ, sin 2φ), so that φ and φ + 180° are equal. The response of
# orientation θ to it is 2 max(0, cos(2φ − 2θ) − MIN_COSINE).
MIN_COSINE = 0.4
_DOUBLED_ANGLES = 2 * np.pi * np.arange(ORIENTATION_COUNT) / ORIENTATION_COUNT
_ORIENTATION_FILTERS = 2 * np.array(
    [np.cos(_DOUBLED_ANGLES), np.sin(_DOUBLED_ANGLES), np.full(ORIENTATION_COUNT, -MIN_COSINE)], np.float32
)


def _compute_image_gradients(pixels: Array) -> tuple[Array, Array]:
    """Return the central differences in x and in y, each (3, height, width). The edge pixels are repeated."""
    height, width = pixels.shape[:2]
    padded = np.empty((3, height + 2, width + 2), np.float32)
    padded[:, 1:-1, 1:-1] = pixels.transpose(2, 0, 1)
    padded[:, [0, -1]] = padded[:, [1, -2]]
    padded[:, :, [0, -1]] = padded[:, :, [1, -2]]
    return padded[:, 1:-1, 2:] - padded[:, 1:-1, :-2], padded[:, 2:, 1:-1] - padded[:, :-2, 1:-1]


def _sum_products_per_cell(first: Array, second: Array) -> Array:
    """Return the sum of first × second over the colour channels and over each 2 × 2 cell."""
    products = np.einsum("cij,cij->ij", first, second)
    row_pairs = products[::2] + products[1::2]
    return np.asarray(row_pairs[:, ::2] + row_pairs[:, 1::2])


def _compute_local_mean(values: Array) -> Array:
    """Return the mean over the 9 × 9 neighbourhood of each cell. The edge cells are repeated."""
    for axis in (0, 1):
        rows = values.swapaxes(0, axis)
        padded = rows.take(np.arange(-4, len(rows) + 4), axis=0, mode="clip")
        sums_of_3 = padded[:-2] + padded[1:-1] + padded[2:]
        sums_of_9 = sums_of_3[:-6] + sums_of_3[3:-3] + sums_of_3[6:]
        values = sums_of_9.swapaxes(0, axis)
    return values / 9**2


def compute_gradient_features(pixels: Array) -> Array:
    """Return contrast-normalised features (height / 2, width / 2, 8) of uint8 pixels (height, width, 3)."""
    height, width = (side // CELL_SIZE * CELL_SIZE for side in pixels.shape[:2])
    dx, dy = _compute_image_gradients(pixels[:height, :width])
    # The structure tensor. Summing over colours detects an edge between colours of equal brightness.
    xx = _sum_products_per_cell(dx, dx)
    yy = _sum_products_per_cell(dy, dy)
    xy = _sum_products_per_cell(dx, dy)
    energy = xx + yy
    strength = np.sqrt(energy / SAMPLES_PER_CELL)  # the root mean square gradient
    contrast = _compute_local_mean(strength) + OWN_STRENGTH_WEIGHT * strength + NOISE_FLOOR
    scale = 1 / ((SAMPLES_PER_CELL * strength + EPSILON) * contrast)
    edges = np.stack([(xx - yy) * scale, 2 * xy * scale, energy * scale])
    responses = edges.reshape(3, -1).T @ _ORIENTATION_FILTERS
    return np.asarray(np.maximum(responses, 0, out=responses).reshape(*energy.shape, ORIENTATION_COUNT))
