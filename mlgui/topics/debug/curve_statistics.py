"""The trend, the noise and the periodic component of a sequence of costs."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mlgui.base.arrays import Array

MAD_TO_STANDARD_DEVIATION = 1.48  # for Gaussian noise
SECOND_DIFFERENCE_VARIANCE = 6  # of independent noise with variance 1: 1² + 2² + 1²
MAX_SPECTRUM_LENGTH = 2000  # the latest entries
# A curve is periodic if three adjacent frequencies hold this fraction of its power.
MIN_PEAK_POWER_FRACTION = 0.6
MIN_SHORT_PEAK_POWER_FRACTION = 0.9  # in a curve shorter than `MIN_LONG_CURVE_LENGTH`, which has few of them
MIN_LONG_CURVE_LENGTH = 30
MIN_CYCLE_COUNT = 2  # a lower frequency is part of the trend
MIN_RISING_FRACTION = 0.2  # of the entries of a periodic curve


def compute_trend(costs: Array) -> Array:
    """Return a centred moving average over a tenth of `costs`. The window is narrower near the ends."""
    count = len(costs)
    indices: Array = np.arange(count)
    half_widths: Array = np.minimum(count // 20, indices)
    starts: Array = indices - half_widths
    ends: Array = np.minimum(indices + half_widths + 1, count)
    cumulative_sums: Array = np.append(0, costs.cumsum())
    trend: Array = (cumulative_sums[ends] - cumulative_sums[starts]) / (ends - starts)
    return trend


def estimate_noise(costs: Array) -> float:
    """Return the standard deviation about a smooth curve, from the median absolute second difference."""
    if len(costs) <= 2:
        return 0.0
    second_differences: Array = np.diff(costs, 2)
    median = np.median(np.abs(second_differences))
    return float(MAD_TO_STANDARD_DEVIATION * median / np.sqrt(SECOND_DIFFERENCE_VARIANCE))


def estimate_oscillation(costs: Array) -> float:
    """Return the standard deviation about a quadratic trend if the residuals are periodic, and else 0."""
    costs = costs[-MAX_SPECTRUM_LENGTH:]
    x: Array = np.linspace(-1, 1, len(costs))
    coefficients: Array = np.polyfit(x, costs, 2)
    residuals: Array = costs - np.polyval(coefficients, x)
    window: Array = np.hanning(len(costs) + 2)[1:-1]
    spectrum = np.fft.rfft(residuals * window)
    power: Array = np.abs(spectrum) ** 2
    band_power: Array = sliding_window_view(np.pad(power, 1), 3).sum(axis=1)
    is_long = len(costs) >= MIN_LONG_CURVE_LENGTH
    min_fraction = MIN_PEAK_POWER_FRACTION if is_long else MIN_SHORT_PEAK_POWER_FRACTION
    is_periodic = band_power.max() > min_fraction * power.sum() and band_power.argmax() >= MIN_CYCLE_COUNT
    rising_fraction = (np.diff(costs) > 0).mean()
    return float(residuals.std()) if is_periodic and rising_fraction > MIN_RISING_FRACTION else 0.0
