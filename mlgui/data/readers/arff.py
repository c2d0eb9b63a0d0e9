"""Weka's ARFF. As in Weka, commas and whitespace both separate tokens."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from typing import TextIO

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.data.readers.column_names import make_names_distinct
from mlgui.data.readers.text_columns import build_category_column, build_text_column
from mlgui.data.table import Column, Table

TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[{}'"]|[^\x00- ,{}%]+""")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
NUMERIC_TYPES = ("numeric", "real", "integer")
# Java's SimpleDateFormat. A field is looked up as written, and then by its letter.
DATE_FIELD = re.compile(r"'([^']*)'|([A-Za-z])\2*|.")
DATE_DIRECTIVES = {
    **{"yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j"},
    **{"EEEE": "%A", "E": "%a", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p"},
    **{"Z": "%z", "X": "%z", "z": "%Z"},
}


class _Symbol(Enum):
    OPEN = "{"
    CLOSE = "}"
    MISSING = "?"


SYMBOLS = {symbol.value: symbol for symbol in _Symbol}
type _Token = str | _Symbol


@dataclass
class _Attribute:
    name: str
    type_name: str  # numeric, nominal, string or date
    codes: dict[str, int] = field(default_factory=dict)  # by text, unless the type is numeric
    date_format: str = ""  # for strptime; empty for ISO 8601

    def encode_value(self, token: _Token) -> float:
        """Return a number, or the code of a text. Raise ValueError or KeyError if `token` is invalid."""
        # A quoted question mark is a label only where it is declared.
        if token is _Symbol.MISSING or (token == "?" and token not in self.codes):
            return np.nan
        if isinstance(token, _Symbol):
            raise ValueError(token)
        if self.type_name == "numeric":
            return float(token)
        text = token.strip()
        if self.type_name == "nominal":
            return self.codes[text]
        if self.type_name == "date":
            date = (
                datetime.strptime(text, self.date_format)
                if self.date_format
                else datetime.fromisoformat(text)
            )
            text = date.isoformat().removesuffix("T00:00:00")
        return self.codes.setdefault(text, len(self.codes))

    def build_column(self, name: str, values: Array) -> Column:
        if self.type_name == "numeric":
            return Column(name, values)
        used_codes, codes = np.unique(np.nan_to_num(values, nan=-1).astype(int), return_inverse=True)
        texts = [*self.codes, ""]
        build = build_category_column if self.type_name == "nominal" else build_text_column
        return build(name, [texts[code] for code in used_codes], codes)


def _tokenise(line: str, line_number: int) -> list[_Token]:
    tokens: list[_Token] = []
    for text in TOKEN.findall(line):
        if text[0] not in "'\"%":
            tokens.append(SYMBOLS.get(text, text))
        elif text[0] != "%":
            if len(text) == 1:
                raise InputError(
                    msg("A quotation mark on line {number} is never closed.", number=line_number)
                )
            tokens.append(re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), text[1:-1]))
    return tokens


def _convert_date_field(match: re.Match[str]) -> str:
    if match[2]:
        return DATE_DIRECTIVES.get(match[0]) or DATE_DIRECTIVES[match[2]]
    return (match[0] if match[1] is None else match[1] or "'").replace("%", "%%")


def _parse_attribute(tokens: list[_Token], line_number: int) -> _Attribute:
    match tokens:
        case [str(name), _Symbol.OPEN, *values, _Symbol.CLOSE]:
            labels = dict.fromkeys(value.strip() for value in values if isinstance(value, str))
            return _Attribute(name, "nominal", {label: code for code, label in enumerate(labels)})
        case [str(name), str(type_name), *arguments]:
            type_name = type_name.lower()
            if type_name.startswith(NUMERIC_TYPES):  # a range may follow
                return _Attribute(name, "numeric")
            if type_name == "string":
                return _Attribute(name, "string")
            if type_name == "date":
                pattern = " ".join(map(str, arguments))
                try:
                    return _Attribute(name, "date", date_format=DATE_FIELD.sub(_convert_date_field, pattern))
                except KeyError:
                    type_name = f"date {pattern}"
            error_message = msg(
                "Attribute “{name}” has type “{type}”; expected numeric, nominal, string or date.",
                name=name[:40],
                type=type_name[:40],
            )
            raise InputError(error_message)
    raise InputError(msg("Line {number} is not like “@attribute NAME TYPE”.", number=line_number))


def _read_header(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for line_number, line in lines:
        if line.lower().startswith("@relation"):
            continue
        keyword, *tokens = _tokenise(line, line_number) or [""]
        if str(keyword).lower() == "@data":
            return attributes
        while _Symbol.OPEN in tokens and _Symbol.CLOSE not in tokens and (continuation := next(lines, None)):
            tokens += _tokenise(continuation[1], continuation[0])
        attributes.append(
            _parse_attribute(tokens if str(keyword).lower() == "@attribute" else [], line_number)
        )
        limits.check_column_count(len(attributes))
    raise InputError(msg("It has no @data line."))


def _index_tokens(tokens: list[_Token], width: int, line_number: int) -> list[tuple[int, _Token]]:
    """Pair the values of a dense or sparse row with the indices of their attributes."""
    if tokens[0] is not _Symbol.OPEN:
        if len(tokens) != width:
            error_message = msg(
                "Line {number} has {count} values; expected {width}, one for each attribute.",
                number=line_number,
                count=len(tokens),
                width=width,
            )
            raise InputError(error_message)
        return list(enumerate(tokens))
    keys = [str(token) for token in tokens[1:-1:2]]
    indices = [int(key) for key in keys if re.fullmatch("[0-9]{1,9}", key) and int(key) < width]
    if tokens[-1] is not _Symbol.CLOSE or len(tokens) % 2 or len(set(indices)) < len(keys):
        error_message = msg(
            "Line {number} is not a sparse row with distinct indices from 0 to {last}.",
            number=line_number,
            last=width - 1,
        )
        raise InputError(error_message)
    return list(zip(indices, tokens[2:-1:2], strict=True))


def read_arff(stream: TextIO, missing_marker: str) -> Table:
    """Read dense and sparse rows. An invalid value that equals `missing_marker` is a missing value."""
    numbered_lines = enumerate(map(str.strip, stream), 1)
    lines = ((line_number, line) for line_number, line in numbered_lines if line and not line.startswith("%"))
    attributes = _read_header(lines)
    data_lines = list(lines)
    limits.check_cell_count(len(data_lines) * len(attributes))
    # What a sparse row omits is 0, which for a nominal attribute is its first label.
    defaults = array(
        "d",
        (0 if attribute.type_name == "numeric" or attribute.codes else np.nan for attribute in attributes),
    )
    values = array("d")
    has_weights = False
    for line_number, line in data_lines:
        tokens = _tokenise(line, line_number)
        if len(tokens) > 3 and tokens[-3] is _Symbol.OPEN and tokens[-1] is _Symbol.CLOSE:
            has_weights = True
            del tokens[-3:]
        if not tokens:
            continue
        row = defaults[:]
        for index, token in _index_tokens(tokens, len(attributes), line_number):
            try:
                row[index] = attributes[index].encode_value(token)
            except ValueError, KeyError, re.PatternError:  # strptime raises the last for a repeated field
                if str(token).casefold() == missing_marker.strip().casefold():
                    row[index] = np.nan
                    continue
                error_message = msg(
                    "Line {number}: “{value}” is not a valid value of attribute “{name}”.",
                    number=line_number,
                    value=token[:40] if isinstance(token, str) else token.value,
                    name=attributes[index].name[:40],
                )
                raise InputError(error_message) from None
        values += row
    if not values:
        raise InputError(msg("It has no rows."))
    names = make_names_distinct([attribute.name for attribute in attributes])
    matrix = np.frombuffer(values).reshape(-1, len(attributes)).T.copy()
    columns = tuple(map(_Attribute.build_column, attributes, names, matrix, strict=True))
    return Table(columns, notes=(msg("Instance weights are ignored."),) if has_weights else ())
