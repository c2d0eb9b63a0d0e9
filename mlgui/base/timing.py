"""Wall-clock measurement, for scenes that compare running times."""

import time
from collections.abc import Callable

import numpy as np

from mlgui.base.cancellation import check_cancellation
from mlgui.base.messages import Message, msg

MAX_REPEAT_COUNT = 30
MIN_LAST_SIZE_RATIO = 1.2  # between the last two sizes of `make_log_spaced_sizes`


def measure_duration[T](function: Callable[[], T], min_total_seconds: float = 0.01) -> tuple[T, float]:
    """Return the result of `function` and its minimum duration in seconds.

    It is repeated for `min_total_seconds`, at most `MAX_REPEAT_COUNT` times. Yielding to the GUI thread
    between calls is not counted.
    """
    durations: list[float] = []
    while True:
        check_cancellation()
        start_time = time.perf_counter()
        result = function()
        durations.append(time.perf_counter() - start_time)
        if sum(durations) >= min_total_seconds or len(durations) == MAX_REPEAT_COUNT:
            return result, min(durations)


def estimate_total_seconds(durations: list[float]) -> float:
    """Return median × count for steps of equal cost, which discounts those the GUI thread interrupted."""
    return float(np.median(durations)) * len(durations)


def format_duration(seconds: float) -> Message:
    """Return `seconds` as a message in µs, ms, s, min or h, by its magnitude."""
    if seconds < 1e-3:
        return msg("{time} µs", time=seconds * 1e6)
    if seconds < 1:
        return msg("{time} ms", time=seconds * 1e3)
    if seconds < 120:
        return msg("{time} s", time=seconds)
    if seconds < 7200:
        return msg("{time} min", time=seconds / 60)
    return msg("{time} h", time=seconds / 3600)


def make_log_spaced_sizes(min_size: int, max_size: int) -> list[int]:
    """Return those of 1, 2, 5, 10, 20, ... from `min_size` to below `max_size`, then `max_size` itself."""
    candidates = np.outer(10 ** np.arange(8), [1, 2, 5]).ravel().tolist()
    return [size for size in candidates if min_size <= size < max_size / MIN_LAST_SIZE_RATIO] + [max_size]
