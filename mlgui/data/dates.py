"""Conversion between dates as text and numbers of days since 1970-01-01."""

import math
import re
import warnings
from dataclasses import replace

import numpy as np

from mlgui.base.arrays import Array, Span
from mlgui.base.messages import msg
from mlgui.data.column_conversion import ColumnError
from mlgui.data.table import Column, map_levels

SECONDS_PER_DAY = 86_400
MAX_DAY_COUNT = 2_900_000  # about the year 9999
_TIME_OF_DAY = re.compile(r"(\d\d?)[:.](\d\d)(?:[:.](\d\d(?:\.\d+)?))? ?([ap]m)?", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"\d{4}\D")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.]\d\d?[-/.]")
warnings.filterwarnings("ignore", module=__name__, category=UserWarning)  # from pandas's format inference


def convert_dates(column: Column) -> Column:
    """Return a text column of dates as days since 1970-01-01, or one of times of day as hours."""
    levels = column.levels or ()
    times = [match for level in levels if (match := _TIME_OF_DAY.fullmatch(level))]
    if len(times) == len(levels):
        hours = np.array([_parse_hours(match) for match in times])
        return replace(column, values=map_levels(column, hours), levels=None)
    texts = [re.sub("[年月]", "-", level).replace("日", "").rstrip("-") for level in levels]
    day_first_options = (False,) if _YEAR_FIRST.match(texts[0]) else (False, True)
    parses = [_parse_days(texts, day_first) for day_first in day_first_options]
    valid_parses = [days for days in parses if not np.isnan(days).any()]
    if not valid_parses:
        best_parse = min(parses, key=lambda days: np.isnan(days).sum())
        message = msg(
            "In column “{name}”, “{example}” is not a date like the others. Write dates as 2024-01-31.",
            name=column.name,
            example=levels[np.isnan(best_parse).argmax()],
        )
        raise ColumnError(message)
    is_ambiguous = valid_parses[0] != valid_parses[-1]
    if is_ambiguous.any():
        message = msg(
            "In column “{name}”, “{example}” may start with the day or the month. Write dates as 2024-01-31.",
            name=column.name,
            example=levels[is_ambiguous.argmax()],
        )
        raise ColumnError(message)
    return replace(column, values=map_levels(column, valid_parses[0]), levels=None, is_date=True)


def format_dates(days: Array) -> list[str]:
    """Return ISO dates, with the time where it is not midnight, and "" for a missing value."""
    seconds = np.round(days.clip(-MAX_DAY_COUNT, MAX_DAY_COUNT) * SECONDS_PER_DAY)
    texts = np.datetime_as_string(seconds.astype("datetime64[s]")).tolist()
    return [text.removesuffix("T00:00:00").replace("NaT", "").replace("T", " ") for text in texts]


def make_date_ticks(span: Span, max_count: int = 5) -> dict[float, str]:
    """Return up to `max_count` labels by position in days, at whole units from years to seconds."""
    low, high = (
        np.datetime64(round(end * SECONDS_PER_DAY), "s")
        for end in np.clip(span, -MAX_DAY_COUNT, MAX_DAY_COUNT)
    )
    for unit in ("Y", "M", "D", "m", "s"):
        first, last = (end.astype(f"datetime64[{unit}]").astype(int) for end in (low, high))
        dates = np.arange(first + 1, last + 1).astype(f"datetime64[{unit}]")
        if len(dates) >= 3:
            break
    stride = max(1, math.ceil(len(dates) / max_count))
    dates = dates[::stride]
    days = dates.astype("datetime64[s]").astype(float) / SECONDS_PER_DAY
    labels = [re.sub(r"\d+-(.*)T", r"\1 ", str(date)) for date in dates]
    return dict(zip(days.tolist(), labels, strict=True))


def _parse_hours(match: re.Match[str]) -> float:
    hour, minute, second, meridiem = match.groups()
    hours = int(hour)
    if meridiem:
        hours = hours % 12 + (12 if meridiem.lower() == "pm" else 0)
    return hours + int(minute) / 60 + float(second or 0) / 3600


def _parse_days(texts: list[str], day_first: bool) -> Array:
    """Return days since 1970-01-01, with NaN for a text that is no date in the order `day_first`."""
    import pandas as pd  # imported late, for a quick start

    parsed = pd.to_datetime(texts, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
    elapsed = parsed - pd.Timestamp(0, tz="UTC").as_unit("s")
    days: Array = (elapsed / pd.Timedelta(days=1)).to_numpy(float, copy=True)
    # pandas takes `dayfirst` as a preference, and swaps the day and the month where it must.
    matches = map(_DAY_AND_MONTH.match, texts)
    first_fields = np.array([int(match[1]) if match else 0 for match in matches])
    expected_first_fields = parsed.day if day_first else parsed.month
    days[(first_fields > 0) & (first_fields != expected_first_fields)] = np.nan
    days[parsed.year < 1000] = np.nan  # the text has no year
    return days
