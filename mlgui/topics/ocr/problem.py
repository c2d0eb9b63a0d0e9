"""The trained OCR models, and a photo to apply them to."""

from collections.abc import Iterable
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from mlgui.base.cancellation import check_cancellation
from mlgui.base.resources import get_resource_path
from mlgui.data.table import Table
from mlgui.engine.ocr.architectures import LAYERS_BY_NETWORK, OcrModels
from mlgui.engine.ocr.convnet import ConvNet
from mlgui.engine.ocr.pyramid import Pyramid
from mlgui.engine.ocr.sliding_window import scan_windows
from mlgui.engine.ocr.word_recognition import Word, scan_strip

MAX_CACHED_SCORE_MAP_COUNT = 64
MAX_CACHED_STRIP_COUNT = 400


@cache
def load_models() -> OcrModels:
    """Return the bundled networks and bigram table, as float32."""
    with np.load(get_resource_path("assets", "ocr", "weights.npz")) as file:
        arrays = {name: file[name].astype(np.float32) for name in file}
    networks = {
        name: ConvNet(layers, [arrays[f"{name}_{index}"] for index in range(2 * len(layers))])
        for name, layers in LAYERS_BY_NETWORK.items()
    }
    return OcrModels(**networks, bigrams=arrays["bigrams"])


class OcrProblem:
    """A photo, with caches of the networks' outputs, so that a new threshold or decoder reuses them.

    `scan_photo(zoom, stride)` returns a `ScoreMap`, and `scan_region(region)` returns a `Strip`.
    """

    def __init__(self, table: Table) -> None:
        models = load_models()
        self.photo = Pyramid(table.pixels)
        self._original_shape = table.original_image_size or table.pixels.shape[:2]  # height, width
        self.scan_photo = lru_cache(MAX_CACHED_SCORE_MAP_COUNT)(
            partial(scan_windows, models.detector, self.photo, check_cancellation=check_cancellation)
        )
        self.scan_region = lru_cache(MAX_CACHED_STRIP_COUNT)(partial(scan_strip, models, self.photo))

    def encode_words(self, words: Iterable[Word]) -> list[dict[str, Any]]:
        """Return `words` for the JSON output, with boxes in the pixels of the upright, full-size image."""
        max_coordinates = np.tile([self.photo.width, self.photo.height], 2)
        scale = np.tile(self._original_shape[::-1], 2) / max_coordinates
        return [
            {
                "text": word.text,
                "box": (np.clip(word.box, 0, max_coordinates) * scale).round(1),
                "confidence": round(word.confidence, 3),
            }
            for word in words
        ]
