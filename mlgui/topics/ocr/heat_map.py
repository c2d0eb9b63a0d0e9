"""RGB images of a detector's window scores at all scales, over a darkened copy of the photo."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.ocr.pyramid import Pyramid
from mlgui.engine.ocr.sliding_window import ScoreMap
from mlgui.engine.ocr.text_detection import dilate_horizontally

LONGEST_SIDE = 420  # pixels
DARKENING_FACTOR = 5
# By mask level: below the threshold, added by the dilation, and above the threshold.
THRESHOLD_PALETTE = np.array([(0, 0, 0), (0, 0, 0), (255, 255, 255)], np.uint8)
DILATION_PALETTE = np.array([(0, 0, 0), (70, 150, 225), (255, 255, 255)], np.uint8)
# A score, scaled to [0, 255], is mapped linearly between these colours.
COLOUR_STOPS = {0: (0, 0, 0), 60: (150, 30, 70), 160: (240, 110, 20), 255: (255, 230, 110)}
SCORE_PALETTE = np.column_stack(
    [
        np.interp(range(256), list(COLOUR_STOPS), channel)
        for channel in zip(*COLOUR_STOPS.values(), strict=True)
    ]
).astype(np.uint8)


class ImageTransition(NamedTuple):
    """The images (height, width, 3) before and after a step. The view wipes from one to the other."""

    before: Array
    after: Array


def render_scores(photo: Pyramid, score_maps: Sequence[ScoreMap]) -> ImageTransition:
    """Render each pixel's highest score: without the last of `score_maps`, and then with it."""
    background = _make_background(photo)
    max_scores: Array = np.zeros(background.shape[:2], np.uint8)
    previous_max_scores = max_scores
    for score_map in score_maps:
        scores = (255 * score_map.scores).astype(np.uint8)
        previous_max_scores = max_scores
        max_scores = np.maximum(max_scores, _resample_to_pixels(score_map, scores, photo, background.shape))
    return ImageTransition(
        _apply_palette(background, SCORE_PALETTE, previous_max_scores),
        _apply_palette(background, SCORE_PALETTE, max_scores),
    )


def render_masks(
    photo: Pyramid, score_maps: Sequence[ScoreMap], threshold: float, dilation_radius: int
) -> ImageTransition:
    """Render the windows that score above `threshold`: alone, and then with their horizontal dilation."""
    background = _make_background(photo)
    max_levels: Array = np.zeros(background.shape[:2], np.uint8)
    for score_map in score_maps:
        mask = score_map.scores > threshold
        levels = mask.astype(np.uint8) + dilate_horizontally(mask, dilation_radius)
        max_levels = np.maximum(max_levels, _resample_to_pixels(score_map, levels, photo, background.shape))
    return ImageTransition(
        _apply_palette(background, THRESHOLD_PALETTE, max_levels),
        _apply_palette(background, DILATION_PALETTE, max_levels),
    )


def _make_background(photo: Pyramid) -> Array:
    return photo.resize_photo(max(photo.width, photo.height) / LONGEST_SIDE) // DARKENING_FACTOR


def _apply_palette(background: Array, palette: Array, indices: Array) -> Array:
    """Return the per-channel maximum of `background` and the colours of `indices` (height, width)."""
    return np.asarray(np.maximum(background, palette.take(indices, axis=0)))


def _resample_to_pixels(score_map: ScoreMap, values: Array, photo: Pyramid, shape: tuple[int, ...]) -> Array:
    """Resample `values`, one per window of `score_map`, to an image of `shape` by nearest neighbour."""
    for axis, (centres, side) in enumerate(((score_map.y, photo.height), (score_map.x, photo.width))):
        pixel_centres = (np.arange(shape[axis]) + 0.5) * side / shape[axis]
        midpoints = (centres[1:] + centres[:-1]) / 2
        values = values.take(np.searchsorted(midpoints, pixel_centres), axis)
    return values
