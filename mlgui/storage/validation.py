"""Validation of JSON values against msgspec schemas, with errors that name the field and the value."""

import re
import reprlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import msgspec

from mlgui.base.messages import InputError, Message, Text, msg

NonNegativeInt = Annotated[int, msgspec.Meta(ge=0, lt=2**53)]
PositiveInt = Annotated[int, msgspec.Meta(gt=0, lt=2**53)]

# msgspec gives the cause and the JSON path only as text, such as "Expected `int`, got `str` - at `$.a[0]`".
_ERROR_TEXT = re.compile(r"(?P<cause>.*?)(?: - at `\$(?P<path>[^`]*)`)?", re.DOTALL)
_KEY_CAUSE = re.compile(r"Object (?P<kind>missing required|contains unknown) field `(?P<key>.*)`", re.DOTALL)
_TYPE_CAUSE = re.compile(r"Expected (?P<type>.*?)(?:, got .*)?", re.DOTALL)
_PATH_SEGMENT = re.compile(r"\.(\w+)|\[(\d+)\]")


class Schema(msgspec.Struct, forbid_unknown_fields=True):
    """The base of the objects inside a document. An unknown key is an error, since it may be misspelt."""


class ValidationError(InputError):
    """The content of a file is invalid, as opposed to a failure to read it."""


def reject_value(field: str, value: object, expected: Text) -> ValidationError:
    """Return the error for an invalid `value` at the JSON path `field`."""
    text = f"“{value[:60]}”" if isinstance(value, str) else reprlib.repr(value)
    return ValidationError(
        msg("{field} is {value}; expected {expected}.", field=field, value=text, expected=expected)
    )


def require_one_of(field: str, value: object, options: Collection[str]) -> None:
    if not (isinstance(value, str) and value in options):
        raise reject_value(field, value, msg("one of {options}", options=list(options)))


@contextmanager
def locate_errors(field: str) -> Iterator[None]:
    """Turn an InputError in the block into a ValidationError that names the JSON path `field`."""
    try:
        yield
    except InputError as error:
        raise ValidationError(msg("{field}: {reason}", field=field, reason=error.args[0])) from error


def validate_document[T](document: Any, schema: type[T]) -> T:
    try:
        return msgspec.convert(document, schema)
    except msgspec.ValidationError as error:
        raise _translate_error(str(error), document) from error
    except UnicodeEncodeError as error:  # a lone surrogate in a key or in Base64 text
        raise ValidationError(describe_damage()) from error


def describe_damage() -> Message:
    return msg("It is damaged, or was not saved by mlgui.")


def _translate_error(text: str, document: Any) -> ValidationError:
    parts = _ERROR_TEXT.fullmatch(text)
    assert parts is not None
    path = (parts["path"] or "").partition("[...]")[0]  # msgspec does not name the keys of a dict
    if key_cause := _KEY_CAUSE.fullmatch(parts["cause"]):
        field = f"{path}.{key_cause['key'][:60]}".removeprefix(".")
        if key_cause["kind"] == "missing required":
            return ValidationError(msg("The key {field} is missing.", field=field))
        return ValidationError(msg("The key {field} is unknown.", field=field))
    value = document
    for key, index in _PATH_SEGMENT.findall(path):
        value = value[key or int(index)]
    type_cause = _TYPE_CAUSE.fullmatch(parts["cause"])
    expected = type_cause["type"].replace("`", "") if type_cause else msg("a valid value")
    return reject_value(path.removeprefix("."), value, expected)
