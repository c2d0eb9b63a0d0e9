"""The JSON envelope that `.mlgui` and `.mllesson` files share: format name, version and size limit."""

import base64
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from mlgui.base import limits
from mlgui.base.messages import InputError, Message, msg
from mlgui.storage.atomic_write import WriteError, open_atomically
from mlgui.storage.validation import (
    PositiveInt,
    ValidationError,
    describe_damage,
    require_one_of,
    validate_document,
)

VERSION = 2


class _Header(msgspec.Struct):
    format: str
    version: PositiveInt


def encode_json_value(value: object) -> Any:
    """The `default` hook of the JSON encoder, for schema objects and binary data."""
    if isinstance(value, msgspec.Struct):
        return {key: item for key, item in msgspec.structs.asdict(value).items() if item is not msgspec.UNSET}
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    raise TypeError(f"{type(value).__name__} cannot be written as JSON")


def write_document(path: Path, format_name: str, body: msgspec.Struct) -> None:
    """Write `body` one value at a time, so that the text of a large table is never in memory as a whole."""
    document = {"format": format_name, "version": VERSION, **encode_json_value(body)}
    byte_count = 0
    with open_atomically(path) as file:
        for text in json.JSONEncoder(allow_nan=False, default=encode_json_value).iterencode(document):
            byte_count += file.write(text.encode())
            if byte_count > limits.MAX_SAVED_FILE_BYTES:  # it could not be opened again
                raise WriteError(path, _describe_size_limit())


def read_document[T](path: Path, format_name: str, schema: type[T]) -> tuple[T, int]:
    """Return a file's validated content and its format version. Call it inside `name_file_in_errors`."""
    if path.stat().st_size > limits.MAX_SAVED_FILE_BYTES:
        raise InputError(_describe_size_limit())
    # msgspec's own parser rejects the escaped lone surrogates that an undecodable file name is saved with.
    try:
        document = json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        message = msg("It is damaged at line {line}, or was not saved by mlgui.", line=error.lineno)
        raise ValidationError(message) from error
    except (ValueError, RecursionError) as error:
        raise ValidationError(describe_damage()) from error
    if not (isinstance(document, dict) and "format" in document):
        raise ValidationError(describe_damage())
    header = validate_document(document, _Header)
    require_one_of("format", header.format, [format_name])
    if header.version > VERSION:
        raise ValidationError(msg("It was saved by a newer version of mlgui."))
    return validate_document(document, schema), header.version


@contextmanager
def name_file_in_errors(path: Path) -> Iterator[None]:
    """Put the name of `path` into the message of an InputError or OSError in the block."""
    try:
        yield
    except (InputError, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else error.args[0]
        error_type = ValidationError if isinstance(error, ValidationError) else InputError
        raise error_type(msg("Cannot read {file}: {reason}", file=path.name, reason=reason)) from error


def _describe_size_limit() -> Message:
    return msg("It is over the limit of {limit} MB.", limit=limits.MAX_SAVED_FILE_BYTES // 10**6)
