"""The kinds of setting. A control, validation, `--set` and the saved form all derive from one declaration.

A setting is also a typed descriptor: as an attribute of a `SceneSettings` class, it reads as its value.
A `default` of None means "chosen from the data", and makes the value's type optional.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, ClassVar, Never, Protocol, Self, cast, overload

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, Message, Text, msg

type SettingValues = Mapping[str, Any]  # by key, as files, `--set` and fixes hold them

AUTO_SPELLINGS = ("", "auto", "none", "null")
TRUE_SPELLINGS = ("true", "on", "yes", "1")
FALSE_SPELLINGS = ("false", "off", "no", "0")
MAX_MAGNITUDE = 1e50  # of an entry of a vector or a matrix
MAX_QUOTED_LENGTH = 60  # characters of a rejected value that an error message repeats


class Invalidates(Enum):
    """What must be computed again when a setting changes."""

    DATA = "data"  # the problem, and so the whole run
    START = "start"  # the run, from step 0
    FIT = "fit"  # the run, from step 0 or from the last "Continue from here"
    DIAGNOSIS = "diagnosis"  # the plots and the findings; nothing is retrained
    VIEW = "view"  # the plots only


class ControlLocation(Enum):
    MAIN = "main"
    MORE = "more"  # in the folded part of the settings panel
    PLOT = "plot"  # the view provides the control, on a plot


@dataclass(frozen=True)
class SettingHint:
    """What the current data adds to a setting's declaration."""

    slider_range: tuple[float, float] | None = None
    marks: tuple[tuple[float, Message], ...] = ()  # labelled values on the slider
    auto_value: Any = None  # the value in effect while the setting is None
    options: Mapping[str, Text] = field(default_factory=dict)
    is_hidden: bool = False
    mark_colours: tuple[str, ...] = ("bad", "good")  # from the last mark to the first


class ValueSource(Protocol):
    def get_value[T](self, setting: Setting[T]) -> T: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class Setting[T](ABC):
    """The declaration of a setting whose values have type T."""

    kind: ClassVar[str]  # as `mlgui list` names it
    key: str  # its public name, in `--set` and in saved files
    label: Message
    help: Message
    default: T
    symbol: str = ""
    invalidates: Invalidates = Invalidates.FIT
    location: ControlLocation = ControlLocation.MAIN
    visible_if: Callable[[Any], bool] | None = None  # takes the scene's `SceneSettings`
    is_saved: bool = True  # False: it is neither written to a file nor read from one
    reset_on_change_of: tuple[str, ...] = ()  # keys whose change restores this setting's default
    is_user_content: bool = False  # ratings, strokes and the like, which are protected as a table is

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...

    @overload
    def __get__(self, instance: ValueSource, owner: type) -> T: ...

    def __get__(self, instance: ValueSource | None, owner: type) -> Self | T:
        return self if instance is None else instance.get_value(self)

    @property
    def is_view_only(self) -> bool:
        """Whether a change leaves the run valid."""
        return self.invalidates in (Invalidates.VIEW, Invalidates.DIAGNOSIS)

    def with_auto_default(self) -> Setting[T | None]:
        """Return a copy whose default is None."""
        return replace(cast(Setting[T | None], self), default=None)

    def parse_value(self, value: Any) -> T:
        """Convert a JSON value or typed text to the canonical form, or raise `InputError`."""
        is_auto = value is None or (isinstance(value, str) and value.strip().lower() in AUTO_SPELLINGS)
        if is_auto and self.default is None:
            return self.default
        try:
            return self._convert_value(value)
        except TypeError, ValueError, OverflowError:
            raise make_value_error(self.key, self.describe_accepted_values(), value) from None

    @abstractmethod
    def _convert_value(self, value: Any) -> T:
        """Return the canonical form of `value`. Raise TypeError or ValueError if it is not accepted."""

    @abstractmethod
    def describe_accepted_values(self) -> Message: ...


def make_value_error(key: str, expected: Message, value: Any) -> InputError:
    """Return the error for a `value` that the setting `key` does not accept."""
    message = msg(
        "{name} must be {expected}, not “{value}”.",
        name=key,
        expected=expected,
        value=str(value)[:MAX_QUOTED_LENGTH],
    )
    return InputError(message)


def _parse_finite_number(value: Any) -> float:
    number = float(value.replace("−", "-") if isinstance(value, str) else value)
    if isinstance(value, bool) or not math.isfinite(number):
        raise ValueError
    return number


def _split_items(value: Any) -> Any:
    """Split text at commas and spaces. Any other value is returned unchanged."""
    return value.strip("[]() ").replace(",", " ").split() if isinstance(value, str) else value


def _parse_numbers(value: Any) -> tuple[float, ...]:
    numbers = tuple(map(_parse_finite_number, _split_items(value)))
    if not numbers or max(map(abs, numbers)) > MAX_MAGNITUDE:
        raise ValueError
    return numbers


@dataclass(frozen=True, kw_only=True, eq=False)
class NumberSetting[T: float | None](Setting[T]):
    """A number on a slider. T is that of `default`, so give a float unless `is_integer` is set."""

    kind = "number"
    slider_range: tuple[float, float]  # unless a hint gives one
    limits: tuple[float, float] | None = None  # of typed values, if wider than `slider_range`
    is_logarithmic: bool = False
    is_integer: bool = False
    multiple_of: int = 1  # applies to integers

    @property
    def allowed_range(self) -> tuple[float, float]:
        return self.limits or self.slider_range

    def _convert_value(self, value: Any) -> T:
        number = _parse_finite_number(value)
        low, high = self.allowed_range
        if not low <= number <= high or (self.is_integer and number % self.multiple_of):
            raise ValueError
        return cast(T, int(number) if self.is_integer else number)

    def describe_accepted_values(self) -> Message:
        low, high = self.allowed_range
        if self.multiple_of > 1:
            return msg("a multiple of {step} from {low} to {high}", step=self.multiple_of, low=low, high=high)
        if self.is_integer:
            return msg("a whole number from {low} to {high}", low=low, high=high)
        return msg("a number from {low} to {high}", low=low, high=high)


@dataclass(frozen=True, kw_only=True, eq=False)
class ChoiceSetting[Auto = Never](Setting[str | Auto]):
    """One of the keys of `options`."""

    kind = "choice"
    options: Mapping[str, Text]  # each value's label

    def _convert_value(self, value: Any) -> str:
        option = str(value).strip().lower()
        if option not in self.options:
            raise ValueError
        return option

    def describe_accepted_values(self) -> Message:
        return msg("one of {options}", options=list(self.options))


@dataclass(frozen=True, kw_only=True, eq=False)
class MultiChoiceSetting[Auto = Never](Setting[tuple[str, ...] | Auto]):
    """One or more of the keys of `options`, in their order."""

    kind = "picks"
    options: Mapping[str, Text]

    def _convert_value(self, value: Any) -> tuple[str, ...]:
        selected = {str(item).strip("'\"").lower() for item in _split_items(value)}
        if not selected or not selected <= self.options.keys():
            raise ValueError
        return tuple(option for option in self.options if option in selected)

    def toggle_option(self, value: tuple[str, ...], option: str) -> tuple[str, ...]:
        """Return `value` with `option` added or removed. The only selected option is not removed."""
        return self._convert_value({*value} ^ {option} or value)

    def describe_accepted_values(self) -> Message:
        return msg("one or more of {options}, separated by commas", options=list(self.options))


@dataclass(frozen=True, kw_only=True, eq=False)
class ToggleSetting(Setting[bool]):
    kind = "toggle"

    def _convert_value(self, value: Any) -> bool:
        text = str(value).strip().lower()
        if text not in (*TRUE_SPELLINGS, *FALSE_SPELLINGS):
            raise ValueError
        return text in TRUE_SPELLINGS

    def describe_accepted_values(self) -> Message:
        return msg("true or false")


@dataclass(frozen=True, kw_only=True, eq=False)
class TextSetting[Auto = Never](Setting[str | Auto]):
    """Free text. If its hint has options, its control is a menu of names taken from the data."""

    kind = "text"

    def _convert_value(self, value: Any) -> str:
        if not isinstance(value, str):
            raise TypeError
        return value

    def describe_accepted_values(self) -> Message:
        return msg("text")


@dataclass(frozen=True, kw_only=True, eq=False)
class ColumnSetting[Auto = Never](TextSetting[Auto]):
    """A column of the table, by name or 1-based number."""


@dataclass(frozen=True, kw_only=True, eq=False)
class VectorSetting[Auto = Never](Setting[tuple[float, ...] | Auto]):
    """A list of numbers, such as a point."""

    kind = "vector"
    length: int | None = None  # None: any length

    def _convert_value(self, value: Any) -> tuple[float, ...]:
        numbers = _parse_numbers(value)
        if self.length not in (None, len(numbers)):
            raise ValueError
        return numbers

    def describe_accepted_values(self) -> Message:
        if self.length:
            return msg("{count} numbers separated by commas", count=self.length)
        return msg("numbers separated by commas")


def resolve_vector(key: str, value: tuple[float, ...] | None, default: Array) -> Array:
    """Return the `value` of the vector setting `key` as an array, or `default` if it is None.

    Raise `InputError` if its length differs from that of `default`, which comes from the data.
    """
    if value is None:
        return default
    if len(value) != len(default):
        message = msg(
            "{name} needs {wanted} numbers for this data, not {count}.",
            name=key,
            wanted=len(default),
            count=len(value),
        )
        raise InputError(message)
    return np.array(value)


@dataclass(frozen=True, kw_only=True, eq=False)
class IntegerListSetting[Auto = Never](Setting[tuple[int, ...] | Auto]):
    """A short list of positive integers, such as layer sizes. 0 stands for the empty list."""

    kind = "counts"
    max_length: int
    max_value: int

    def _convert_value(self, value: Any) -> tuple[int, ...]:
        items = [value] if isinstance(value, int | float) else _split_items(value)
        numbers = list(map(_parse_finite_number, items))
        if numbers == [0]:
            return ()
        is_valid = all(number.is_integer() and 1 <= number <= self.max_value for number in numbers)
        if not is_valid or len(numbers) > self.max_length:
            raise ValueError
        return tuple(map(int, numbers))

    def describe_accepted_values(self) -> Message:
        return msg(
            "up to {most} whole numbers from 1 to {largest}, separated by commas, or 0 for none",
            most=self.max_length,
            largest=self.max_value,
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class MatrixSetting[Auto = Never](Setting[tuple[tuple[float, ...], ...] | Auto]):
    """Rows of numbers, such as a list of points."""

    kind = "matrix"
    column_count: int | None = None  # None: any, but the same in every row

    def _convert_value(self, value: Any) -> tuple[tuple[float, ...], ...]:
        rows = value.replace("],", ";").split(";") if isinstance(value, str) else value
        matrix = tuple(map(_parse_numbers, rows))
        if not matrix or {len(row) for row in matrix} != {self.column_count or len(matrix[0])}:
            raise ValueError
        return matrix

    def describe_accepted_values(self) -> Message:
        if self.column_count is None:
            return msg("rows of numbers, separated by semicolons")
        return msg("rows of {count} numbers, separated by semicolons", count=self.column_count)


@dataclass(frozen=True, kw_only=True, eq=False)
class NamedNumbersSetting[Auto = Never](Setting[tuple[tuple[str, float], ...] | Auto]):
    """The rows of a small table, each a name and a number."""

    kind = "table"
    limits: tuple[float, float]  # of each number
    max_length: int = 20

    def _convert_value(self, value: Any) -> tuple[tuple[str, float], ...]:
        if isinstance(value, str):
            value = [row.rsplit(":", 1) for row in value.split(";") if row.strip()]
        rows = tuple(
            (str(name).strip(), _parse_finite_number(str(number).strip(" %"))) for name, number in value
        )
        low, high = self.limits
        if not 1 <= len(rows) <= self.max_length or not all(low <= number <= high for _, number in rows):
            raise ValueError
        return rows

    def describe_accepted_values(self) -> Message:
        low, high = self.limits
        return msg(
            "up to {most} rows like “name: number; name: number”, with numbers from {low} to {high}",
            most=self.max_length,
            low=low,
            high=high,
        )
