"""Random sampling of options, scales and colours, and the types that the image generators share."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

type Colour = tuple[int, ...]  # RGB, from 0 to 255
type Size = tuple[int, int]  # (width, height) in pixels
type Box = tuple[float, float, float, float]  # (left, top, right, bottom) in pixels

BLACK = (0, 0, 0)
WHITE = (255, 255, 255)


def choose_one[T](rng: Generator, options: Sequence[T]) -> T:
    """Return a uniformly random element. Repeat an option to make it more likely."""
    return options[int(rng.random() * len(options))]


def keep_with_probability(rng: Generator, value: float, probability: float) -> float:
    """Return `value` with the given `probability`, and otherwise 0."""
    return value if rng.random() < probability else 0.0


def sample_log_uniform(rng: Generator, low: float, high: float) -> float:
    """Return a value from `low` to `high` whose logarithm is uniform."""
    return low * math.exp(rng.random() * math.log(high / low))


def sample_log_normal(rng: Generator, mean: float, deviation: float, low: float, high: float) -> float:
    """Return exp(z), where z is normal and then clipped to the range from `low` to `high`."""
    return math.exp(np.clip(rng.normal(mean, deviation), low, high))


def sample_colour(rng: Generator) -> Colour:
    """Return a random grey with a slight, moderate or strong random tint."""
    grey = rng.uniform(-20, 275)
    tint = rng.normal(0, choose_one(rng, (5, 20, 70)), 3)
    return tuple((grey + tint).clip(0, 255).astype(int).tolist())


def jitter_brightness(rng: Generator, colour: Colour, deviation: float) -> Colour:
    """Add one normal offset, with the standard deviation `deviation`, to every channel of `colour`."""
    offset = rng.normal(0, deviation)
    return tuple(min(255, max(0, int(channel + offset))) for channel in colour)


def sample_contrasting_colour(rng: Generator, other: Colour, min_difference: float) -> Colour:
    """Return a colour whose channels differ from `other` by at least `min_difference` on average.

    This is rejection sampling, so keep `min_difference` at or below 110.
    """
    while True:
        colour = sample_colour(rng)
        if sum(abs(a - b) for a, b in zip(colour, other, strict=True)) >= 3 * min_difference:
            return colour
