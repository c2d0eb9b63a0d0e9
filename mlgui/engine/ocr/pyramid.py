"""An image pyramid, for resampling a photo at any scale. A zoom is the photo's pixels per output pixel."""

import math

import numpy as np
from PIL import Image

from mlgui.base.arrays import Array

MIN_STRIDE = 4  # pixels between a detector's adjacent windows
MIN_HALVED_SIDE = 16  # pixels; a smaller image is not halved again
LOG_ZOOM_TOLERANCE = 0.01  # a zoom just below a power of 2 counts as that power
INTERPOLATION_MARGIN = 3  # pixels that bicubic interpolation may read beyond a patch


class Pyramid:
    """A photo (height, width, 3) and its reductions by 2, 4, 8 and so on."""

    def __init__(self, pixels: Array) -> None:
        self.pixels = pixels
        self._images = [Image.fromarray(pixels)]
        self.width, self.height = self._images[0].size
        while min(self._images[-1].size) >= MIN_HALVED_SIDE:
            self._images.append(self._images[-1].reduce(2))

    def list_zooms(self, step: float, min_side: float) -> list[float]:
        """Return the powers of `step`, descending to 1, that leave the shorter side at least `min_side`."""
        max_power = math.log(min(self.width, self.height) / min_side, step)
        return [step**power for power in range(max(0, int(max_power)), -1, -1)]

    def _get_source_image(self, zoom: float) -> tuple[Image.Image, int]:
        """Return the smallest image that has enough resolution for `zoom`, and its reduction factor."""
        index = min(max(0, int(math.log2(zoom) + LOG_ZOOM_TOLERANCE)), len(self._images) - 1)
        return self._images[index], 2**index

    def resize_photo(self, zoom: float) -> Array:
        """Return the photo reduced by `zoom`, with each side rounded to a multiple of `MIN_STRIDE`."""
        image, factor = self._get_source_image(zoom)
        width, height = (
            max(1, round(side / zoom / MIN_STRIDE)) * MIN_STRIDE for side in (self.width, self.height)
        )
        source_box = (0, 0, self.width / factor, self.height / factor)
        return np.asarray(image.resize((width, height), Image.Resampling.HAMMING, source_box))

    def extract_patch(
        self, left: float, top: float, size: tuple[int, int], zoom: float, slope: float = 0.0
    ) -> Array:
        """Return a patch of `size` (width, height) pixels whose corner is at (`left`, `top`) in the photo.

        Its rows follow lines with dy/dx = `slope`. Outside the photo, the edge pixels are repeated.
        """
        image, factor = self._get_source_image(zoom)
        width = size[0] * zoom
        height = size[1] * zoom
        rise = slope * size[0] * zoom
        x = _get_covering_indices(left / factor, (left + width) / factor)
        y = _get_covering_indices((top + min(rise, 0)) / factor, (top + height + max(rise, 0)) / factor)
        x_start, x_stop = _clip_index_range(x, image.width)
        y_start, y_stop = _clip_index_range(y, image.height)
        cropped = np.asarray(image.crop((x_start, y_start, x_stop, y_stop)))
        padded = cropped.take(y - y_start, axis=0, mode="clip").take(x - x_start, axis=1, mode="clip")
        step = zoom / factor
        patch_to_source = (step, 0, left / factor - x[0], slope * step, step, top / factor - y[0])
        patch = Image.fromarray(padded).transform(
            size, Image.Transform.AFFINE, patch_to_source, Image.Resampling.BICUBIC
        )
        return np.asarray(patch)


def _get_covering_indices(start: float, stop: float) -> Array:
    """Return the pixel indices that interpolation reads between the coordinates `start` and `stop`."""
    return np.arange(math.floor(start) - INTERPOLATION_MARGIN, math.ceil(stop) + INTERPOLATION_MARGIN)


def _clip_index_range(indices: Array, length: int) -> tuple[int, int]:
    """Return the start and stop of `indices` clipped to [0, length), as `int`: Pillow rejects NumPy's."""
    first, last = indices[[0, -1]].clip(0, length - 1).tolist()
    return first, last + 1
