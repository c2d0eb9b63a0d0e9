"""An image as a table with a row per pixel and the columns R, G and B."""

import math
import warnings
from typing import IO

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.data.table import Column, Table

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".avif", ".webp", ".bmp", ".gif", ".tif", ".tiff")
MAX_PIXEL_COUNT = 2_000_000  # a larger image is downsampled as it is read
warnings.filterwarnings("ignore", module=r"PIL\.")  # catch_warnings is not safe on a worker thread


def make_image_table(pixels: Array, original_size: tuple[int, int] | None = None) -> Table:
    """Return the table of `pixels` (height, width, 3). `original_size` is (height, width) before resizing."""
    height, width = pixels.shape[:2]
    size = (height, width)
    original_size = original_size or size
    channels = pixels.reshape(-1, 3).T.astype(np.uint8)
    columns = tuple(Column(name, values) for name, values in zip("RGB", channels, strict=True))
    note = msg("Shrunk to {width} × {height} pixels.", width=width, height=height)
    return Table(
        columns,
        image_size=size,
        notes=() if original_size == size else (note,),
        original_image_size=original_size,
    )


def downsample_image_table(table: Table, max_pixel_count: int) -> Table:
    """Return the image `table` with its aspect ratio kept and at most about `max_pixel_count` pixels."""
    from PIL import Image  # imported late, for a quick start

    image = Image.fromarray(table.pixels)
    resized = image.resize(_limit_size(max_pixel_count, *image.size))
    return make_image_table(np.asarray(resized), table.original_image_size)


def read_image(file: IO[bytes]) -> Table:
    """Decode an image, apply its EXIF orientation, downsample it to MAX_PIXEL_COUNT, and remove its alpha."""
    from PIL import Image, ImageOps  # imported late, for a quick start

    size_error = InputError(
        msg("It is over the limit of {limit} megapixels.", limit=limits.MAX_IMAGE_PIXELS // 10**6)
    )
    try:
        with Image.open(file) as source:
            width, height = source.size
            if width * height > limits.MAX_IMAGE_PIXELS:
                raise size_error
            image: Image.Image = source
            if image.mode.startswith(("I", "F")):  # convert() would clip these modes to 0..255
                image = Image.fromarray(_scale_to_bytes(np.asarray(ImageOps.exif_transpose(image))))
            elif image.mode in ("1", "P"):  # Pillow resizes these modes by nearest neighbour
                image = image.convert("RGBA")
            image.thumbnail(_limit_size(MAX_PIXEL_COUNT, *image.size), reducing_gap=1.0)
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise size_error from error
    except InputError:
        raise
    except Exception as error:  # Pillow raises many exception types on a damaged file
        raise InputError(msg("It is damaged, or not an image.")) from error
    short_side, long_side = sorted((width, height))
    original_size = (short_side, long_side) if upright.width > upright.height else (long_side, short_side)
    pixels = np.asarray(upright)
    if pixels[..., 3].min() < 255:
        # White text on a transparent background would be invisible on white.
        opaque_pixels = pixels[pixels[..., 3] > 127, :3]
        background = "black" if opaque_pixels.size and (opaque_pixels > 200).all() else "white"
        pixels = np.asarray(Image.alpha_composite(Image.new("RGBA", upright.size, background), upright))
    return make_image_table(pixels[..., :3], original_size)


def _limit_size(max_pixel_count: int, width: int, height: int) -> tuple[int, int]:
    """Return (width, height), scaled down if their product exceeds `max_pixel_count`."""
    scale = min(1, math.sqrt(max_pixel_count / (width * height)))
    return max(1, round(scale * width)), max(1, round(scale * height))


def _scale_to_bytes(grey: Array) -> Array:
    """Map 16-bit values to 0..255. Others are taken as 0..1 or 0..255 if they fit, and else stretched."""
    if grey.dtype.kind == "u" and grey.dtype.itemsize == 2:
        return (grey >> 8).astype(np.uint8)
    values = np.nan_to_num(grey.astype(float), posinf=0, neginf=0)
    black_level = min(0, values.min())
    white_level = values.max()
    if black_level == 0 and white_level <= 255:
        white_level = 1 if white_level < 1.5 else 255  # resampling overshoots 1 slightly
    scaled: Array = np.interp(values, (black_level, white_level), (0, 255))
    return scaled.round().astype(np.uint8)
