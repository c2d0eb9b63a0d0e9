"""Limits on the degree of polynomial features for a data set."""

import numpy as np

from mlgui.base import limits
from mlgui.base.messages import InputError, msg
from mlgui.data.dataset import Dataset
from mlgui.engine.features import polynomial
from mlgui.models.power_centre import get_power_centre

MAX_FAST_TERMS = 100


def _powers_overflow(data: Dataset, degree: int) -> bool:
    max_value = np.abs(data.X - get_power_centre(data, degree)).max(initial=0)
    return bool(np.log10(max_value + 1) * degree > 2 * np.log10(limits.MAX_ABS_VALUE))


def check_degree(data: Dataset, degree: int) -> None:
    """Raise `InputError` if the terms up to `degree` are too many or too large."""
    n = len(data.feature_names)
    if (count := polynomial.count_terms(n, degree)) > limits.MAX_FEATURE_COUNT:
        error_message = msg(
            "Degree {degree} of {n} features makes {count} terms, over the limit of {limit}.",
            degree=degree,
            n=n,
            count=count,
            limit=limits.MAX_FEATURE_COUNT,
        )
        raise InputError(error_message)
    limits.check_cell_count(count * len(data.y))
    if _powers_overflow(data, degree):
        raise InputError(msg("These values are too large to raise to the power {degree}.", degree=degree))


def find_max_fast_degree(data: Dataset, max_degree: int) -> int:
    """Return the largest degree <= `max_degree` with at most `MAX_FAST_TERMS` terms and no overflow, or 1."""
    max_terms = min(MAX_FAST_TERMS, limits.MAX_CELL_COUNT // max(1, len(data.y)))
    for degree in range(max_degree, 1, -1):
        is_fast = polynomial.count_terms(len(data.feature_names), degree) <= max_terms
        if is_fast and not _powers_overflow(data, degree):
            return degree
    return 1
