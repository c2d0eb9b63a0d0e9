"""The point about which polynomial terms are taken, so that powers of a year or a timestamp stay distinct."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.data.dataset import Dataset
from mlgui.data.dates import format_dates
from mlgui.engine.features.polynomial import choose_centre

MIN_OFFSET = 20  # standard deviations between a feature's mean and 0


def get_power_centre(data: Dataset, degree: int) -> Array:
    """Return the c (n,) for which the terms are powers of x − c. It is 0 for most features."""
    if degree < 2 or not (data.centre_powers and len(data.y_train)):
        return np.zeros(len(data.feature_names))
    return choose_centre(data.X_train, MIN_OFFSET)


def describe_power_centre(data: Dataset, centre: Array) -> tuple[Message, ...]:
    """Return a note that lists x − c for each feature whose `centre` is not 0; no note if all are 0."""
    terms = []
    for index in np.flatnonzero(centre).tolist():
        value = centre[index]
        text = format_dates(centre[[index]])[0] if data.is_date_axis(index) else f"{abs(value):.15g}"
        sign = "−" if value > 0 or data.is_date_axis(index) else "+"
        terms.append(f"{data.get_axis_label(index)} {sign} {text}")
    return (msg("Powers are taken of {terms}.", terms=terms),) if terms else ()
