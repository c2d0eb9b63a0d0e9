"""Rasterisation of pen strokes in MNIST's format, and data augmentation for images of digits.

A point is a complex number x + iy, in pixels, with y increasing downwards.
"""

from collections.abc import Sequence

import numpy as np

from mlgui.base.arrays import Array

IMAGE_SIZE = 28  # pixels on each side of an MNIST image
DIGIT_SIZE = 20  # MNIST scales each digit to fit a square of this many pixels
IMAGE_CENTRE = 14.5 + 14.5j  # MNIST puts the centre of mass at the middle of pixel (14, 14)
PEN_RADIUS = 1.3  # pixels
PIXEL_CENTRES = np.arange(IMAGE_SIZE) + 0.5
SEGMENT_EPSILON = 1e-9  # avoids division by zero for a segment of length 0

WARP_COUNT = 48  # random warps in one call of `distort_images`
ROTATION_STD = 0.13  # radians
AFFINE_STD = 0.08  # of each entry of the matrix that shears and stretches
WAVE_AMPLITUDE = 0.035  # as a fraction of the image's side
WAVE_FREQUENCY_STD = 6  # radians across the image's side
MAX_WAVE_PHASE = 7  # radians: about one period
ONE_PIXEL_BORDER = ((0, 0), (1, 1), (1, 1))  # np.pad's widths for images (m, side, side)


def rasterise_strokes(strokes: Sequence[Array]) -> Array:
    """Return a (28, 28) image of `strokes`, with values in [0, 1], scaled and centred as in MNIST.

    Each stroke is an array of points, at any scale. They are drawn after scaling, so the pen width is fixed.
    """
    starts = np.concatenate(strokes)
    ends = np.concatenate([np.append(stroke[1:], stroke[-1]) for stroke in strokes])

    top_left = complex(starts.real.min(), starts.imag.min())
    extent = max(np.ptp(starts.real), np.ptp(starts.imag)) or 1
    scale = (DIGIT_SIZE - 2 * PEN_RADIUS) / extent
    margin = (IMAGE_SIZE - DIGIT_SIZE) / 2 + PEN_RADIUS
    starts = (starts - top_left) * scale + complex(margin, margin)
    ends = (ends - top_left) * scale + complex(margin, margin)

    image = _draw_segments(starts, ends)
    centre_of_mass = (
        complex(image.sum(axis=0) @ PIXEL_CENTRES, image.sum(axis=1) @ PIXEL_CENTRES) / image.sum()
    )
    offset = IMAGE_CENTRE - centre_of_mass
    return _draw_segments(starts + offset, ends + offset)


def _draw_segments(starts: Array, ends: Array) -> Array:
    """Return an anti-aliased (28, 28) image of the line segments from `starts` to `ends`."""
    pixels = (PIXEL_CENTRES + 1j * PIXEL_CENTRES[:, None])[..., None]
    nearest_fraction = ((pixels - starts) / (ends - starts + SEGMENT_EPSILON)).real.clip(0, 1)
    distance = np.abs(pixels - starts - nearest_fraction * (ends - starts)).min(axis=-1)
    return np.asarray((PEN_RADIUS + 0.5 - distance).clip(0, 1))


def shift_images(images: Array, row_offset: int, column_offset: int) -> Array:
    """Return `images`, (m, side, side), moved down and right by offsets of −1, 0 or 1, filling with 0."""
    side = images.shape[1]
    top = 1 - row_offset
    left = 1 - column_offset
    return np.pad(images, ONE_PIXEL_BORDER)[:, top : top + side, left : left + side]


def distort_images(images: Array, rng: np.random.Generator) -> Array:
    """Return `images`, (m, side, side), each slightly rotated, sheared, stretched and bent.

    The images are split at random into `WARP_COUNT` groups, and each group shares one warp.
    """
    distorted = np.empty_like(images)
    for group in np.array_split(rng.permutation(len(images)), WARP_COUNT):
        source_coordinates = _sample_warp(images.shape[1], rng)
        distorted[group] = _interpolate_bilinear(images[group], source_coordinates)
    return distorted


def _sample_warp(side: int, rng: np.random.Generator) -> Array:
    """Return each output pixel's source row and column, (2, side, side), relative to the image's centre."""
    coordinates = np.indices((side, side)) - (side - 1) / 2
    rotation = rng.normal(0, ROTATION_STD) * np.array([[0, -1], [1, 0]])  # to first order in the angle
    affine = np.eye(2) + rotation + rng.normal(0, AFFINE_STD, (2, 2))
    frequencies = rng.normal(0, WAVE_FREQUENCY_STD / side, (2, 2))
    phases = rng.uniform(0, MAX_WAVE_PHASE, (2, 1, 1))
    wave = WAVE_AMPLITUDE * side * np.sin(np.tensordot(frequencies, coordinates, 1) + phases)
    return np.asarray(np.tensordot(affine, coordinates, 1) + wave)


def _interpolate_bilinear(images: Array, coordinates: Array) -> Array:
    """Sample `images` at `coordinates`, (2, side, side) relative to the centre. Pixels outside are 0."""
    side = images.shape[1]
    padded = np.pad(images, ONE_PIXEL_BORDER)
    max_coordinate = side + 0.999  # so that i + 1 and j + 1 are inside `padded`
    coordinates = (coordinates + (side + 1) / 2).clip(0, max_coordinate)
    i, j = coordinates.astype(int)
    u, v = (coordinates % 1).astype(images.dtype)
    upper = (1 - v) * padded[:, i, j] + v * padded[:, i, j + 1]
    lower = (1 - v) * padded[:, i + 1, j] + v * padded[:, i + 1, j + 1]
    return np.asarray((1 - u) * upper + u * lower)
