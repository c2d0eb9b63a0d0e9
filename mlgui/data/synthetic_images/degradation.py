"""Simulated defects of a photo: uneven lighting, blur, low resolution, noise and compression."""

import io

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageFilter

from mlgui.data.synthetic_images.backgrounds import generate_smooth_noise
from mlgui.data.synthetic_images.sampling import BLACK, WHITE, choose_one, sample_log_uniform


def apply_blur(image: Image.Image, radius: float) -> Image.Image:
    """Apply a Gaussian blur whose standard deviation is `radius` pixels."""
    return image.filter(ImageFilter.GaussianBlur(radius))


def add_noise(image: Image.Image, rng: Generator, deviation: float) -> Image.Image:
    """Add Gaussian noise with the standard deviation `deviation`, the same in each channel of a pixel."""
    noise = deviation * rng.standard_normal((image.height, image.width, 1), np.float32)
    return Image.fromarray((np.asarray(image) + noise).clip(0, 255).astype(np.uint8))


def add_uneven_lighting(image: Image.Image, rng: Generator, max_opacity: float) -> Image.Image:
    """Overlay patches of either glare or shade, with an opacity of up to `max_opacity` (0 to 1)."""
    scale = sample_log_uniform(rng, 15, 150)
    gain = choose_one(rng, (1.7, 1.7, 8))
    lookup_table = ((np.arange(256) - 110) * gain).clip(0, 255) * max_opacity
    mask = generate_smooth_noise(rng, image.size, scale, scale).point(lookup_table.tolist())
    lit_image = image.copy()
    lit_image.paste(choose_one(rng, (WHITE, BLACK)), mask=mask)
    return lit_image


def add_jpeg_artefacts(image: Image.Image, quality: int) -> Image.Image:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file).convert("RGB")


def simulate_camera(image: Image.Image, rng: Generator, max_downsampling: float) -> Image.Image:
    """Apply a random subset of the defects. The resolution falls by a factor of up to `max_downsampling`."""
    width, height = image.size
    downsampling = sample_log_uniform(rng, 1, max_downsampling) if rng.random() < 0.55 else 1
    if rng.random() < 0.5:
        image = add_uneven_lighting(image, rng, rng.uniform(0.1, 0.8))
    if rng.random() < 0.3:
        image = apply_blur(image, rng.uniform(0.1, 0.55) * max_downsampling)
    sensor_size = (round(width / downsampling), round(height / downsampling))
    image = image.resize(sensor_size, Image.Resampling.HAMMING)
    if rng.random() < 0.3:
        image = image.filter(ImageFilter.UnsharpMask(rng.uniform(0.7, 2), int(rng.uniform(40, 180)), 0))
    if rng.random() < 0.6:
        image = add_noise(image, rng, sample_log_uniform(rng, 1, 9))
    if rng.random() < 0.5:
        image = add_jpeg_artefacts(image, int(rng.uniform(35, 95)))
    return image.resize((width, height))
