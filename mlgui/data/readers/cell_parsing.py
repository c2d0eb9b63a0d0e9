"""Converts text cells to number or text columns: missing markers, decimal marks, currencies and units."""

import re
from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, Message, msg
from mlgui.data.readers.options import ReadOptions
from mlgui.data.readers.text_columns import build_category_column, build_text_column
from mlgui.data.table import Column

MISSING_MARKERS = {
    *("", "?", "-", "--", "—", "–", "－", ".", "..", "…", "***"),
    *("NA", "N/A", "n/a", "n.a.", "na", "null", "NULL"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"),
}
LABEL_SYMBOLS = {"-": "+", "***": "**"}  # a missing marker that is a label in a column with the other symbol
NOT_A_NUMBER = {"nan", "NaN", "NAN", "-nan"}  # missing too, but a cost log must tell them from empty cells
AMBIGUOUS_MARK = "?"  # instead of a decimal mark, if even a point may be a thousands separator
MAX_SAMPLE_COLUMNS = 200
JAPANESE_CHARACTER = re.compile(r"[ぁ-ヿ一-\u9fff]")
POINT_GROUP = re.compile(r"\d\.\d{3}")
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥￥₹₩\\]|USD|EUR|GBP|JPY|CHF)"
_SIGN = r"[-+−－▲△]"
_UNIT = r"[^\d\s.,:/()+=?-][^\s,.:\d]{0,8}(?:(?<=[mt])[23]| [a-z]{2,4})?"
# A number with an optional sign, currency, unit and accounting parentheses, such as ($1,200) or 3.5 m2.
QUANTITY = re.compile(
    rf"(?P<open>\()?(?P<sign>{_SIGN})?(?P<currency>{_CURRENCY})?\s?(?P<inner>{_SIGN})?"
    rf"(?P<digits>(?:[.,]?\d(?:[\d.,．，'’]|\s(?=\d{{3}}))*)(?:[eE][-+]?\d+)?|(?i:nan|inf(?:inity)?)$)"
    rf"(?:(?<!\.)\s?(?P<unit>{_UNIT}))?\s?(?(open)\))"  # "1. Male" is a label
)
# By decimal mark: the digits of a number, in Western or Indian grouping.
_DIGIT_PATTERNS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group_mark} '’]\d{{3}})+|[1-9]\d?(?:,\d\d)+{group_mark}\d{{3}})"
        rf"(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?|(?i:nan|inf(?:inity)?)"
    )
    for mark, group_mark in (".,", ",.")
}


def get_missing_markers(options: ReadOptions) -> set[str]:
    """Return the texts that stand for a missing value.

    If `options.missing` is one of the defaults, it replaces them, so that the others can be labels.
    """
    marker = options.missing.strip()
    if marker and marker in MISSING_MARKERS:
        return {"", marker}
    return MISSING_MARKERS | {marker, marker.lower(), marker.upper(), marker.capitalize()}


def _find_decimal_marks(cells: Iterable[str]) -> set[str]:
    """Return the marks that some cell proves to be decimal: 1,5 does, and 1,500 does not."""
    proven_marks = set()
    for quantity in filter(None, map(QUANTITY.fullmatch, cells)):
        digits = normalize("NFKC", quantity["digits"])
        marks = [mark for mark, pattern in _DIGIT_PATTERNS.items() if pattern.fullmatch(digits)]
        if len(marks) == 1:
            proven_marks.add(marks[0])
    return proven_marks


def infer_decimal_mark(head: list[list[str]], first_data_index: int, separator: str) -> str:
    """Return the decimal mark of a table that starts with the rows `head`, AMBIGUOUS_MARK or ""."""
    cells = [cell for row in head[first_data_index:] for cell in row[:MAX_SAMPLE_COLUMNS]]
    if proven_marks := _find_decimal_marks(cells):
        return proven_marks.pop() if len(proven_marks) == 1 else ""
    if any(JAPANESE_CHARACTER.search(cell) for row in head[: first_data_index or None] for cell in row):
        return "."  # Japanese never uses a decimal comma
    if separator == ";" and any(map(POINT_GROUP.search, cells)):
        return AMBIGUOUS_MARK  # semicolons are mostly written where 1.500 is fifteen hundred
    return ""


def _parse_quantity(quantity: re.Match[str], decimal_mark: str) -> float:
    group_mark = "," if decimal_mark == "." else "."
    digits = re.sub(rf"[{group_mark} '’]", "", normalize("NFKC", quantity["digits"]))
    is_negative = quantity["open"] or (quantity["sign"] or quantity["inner"] or "+") != "+"
    return float(digits.replace(",", ".")) * (-1 if is_negative else 1)


def _collect_symbols(quantities: list[re.Match[str]], group_name: str) -> set[str]:
    """Return the normalised texts of the regex group `group_name`, with "" for a quantity without it."""
    return {normalize("NFKC", quantity[group_name] or "").casefold() for quantity in quantities}


def _parse_quantities(name: str, texts: list[str], decimal: str, notes: list[Message]) -> Array | None:
    """Return the values of `texts`, or None unless all are quantities in one unit.

    The unit is appended to `notes`. Raise InputError if the decimal mark of column `name` is ambiguous.
    """
    quantities = []
    for text in texts:
        if (quantity := QUANTITY.fullmatch(text)) is None:
            return None
        quantities.append(quantity)
    # The digits of nan, inf and infinity end in a letter.
    finite = [quantity for quantity in quantities if quantity["digits"][-1] not in "nNfFyY"]
    currencies = _collect_symbols(finite, "currency")
    units = _collect_symbols(finite, "unit")
    if units & {"€", "円", "$"}:  # some cells may omit a trailing currency symbol
        units.discard("")
    marks = [
        mark
        for mark, pattern in _DIGIT_PATTERNS.items()
        if all(pattern.fullmatch(normalize("NFKC", quantity["digits"])) for quantity in quantities)
    ]
    if len(currencies - {""}) > 1 or len(units) > 1 or not marks:
        return None
    if len(marks) > 1 and (
        ambiguous := [
            match[0] for match in finite if _parse_quantity(match, ".") != _parse_quantity(match, ",")
        ]
    ):
        has_commas = any("," in text or "，" in text for text in ambiguous)
        has_only_points = decimal != AMBIGUOUS_MARK and not has_commas
        has_point_currency = bool(currencies - {"", "€", "eur"}) or "円" in units  # written as $1,234.5
        if not (decimal in (".", ",") or has_only_points or has_point_currency):
            error_message = msg(
                "In column “{name}”, the mark in {example} may stand for decimals or thousands. "
                "Choose the decimal mark in the reading options, or with --decimal.",
                name=name,
                example=ambiguous[0],
            )
            raise InputError(error_message)
        marks = ["," if decimal == "," else "."]
    if symbols := sorted(
        {match[group] for match in finite for group in ("currency", "unit") if match[group]}
    ):
        notes.append(msg("{name} is read in {unit}.", name=name, unit=symbols))
    return np.array([_parse_quantity(quantity, marks[0]) for quantity in quantities])


def parse_column(
    name: str, cells: Any, options: ReadOptions, decimal: str, notes: list[Message], is_category: bool = False
) -> Column:
    """Return a number column if every cell is a number or missing, and otherwise a text column.

    `cells` is a pandas Series, and `decimal` a result of `infer_decimal_mark`. A unit is appended to `notes`.
    """
    if cells.dtype.kind in "iuf" and not is_category:
        return Column(name, cells.to_numpy(float))
    codes, distinct_cells = cells.factorize()
    texts = [str(cell).strip() for cell in np.asarray(distinct_cells, object)]
    markers = get_missing_markers(options)
    markers -= {symbol for symbol, partner in LABEL_SYMBOLS.items() if partner in texts} - {options.missing}
    markers |= NOT_A_NUMBER
    nan_codes = []
    for code in [code for code, text in enumerate(texts) if text in markers]:
        if texts[code] in NOT_A_NUMBER:
            nan_codes.append(code)
        texts[code] = ""
    texts.append("")  # for code −1, an empty cell
    if is_category:
        return build_category_column(name, texts, codes)
    present_texts = list(filter(None, texts))
    numbers = _parse_floats(present_texts) if decimal in ("", ".") else None
    if numbers is None:
        numbers = _parse_quantities(name, present_texts, decimal, notes)
    if numbers is None:
        return build_text_column(name, texts, codes)
    values = np.full(len(texts), np.nan)
    values[[bool(text) for text in texts]] = numbers
    nan_rows = np.flatnonzero(np.isin(codes, nan_codes))
    return Column(name, values[codes], first_nan_row=int(nan_rows[0]) if len(nan_rows) else None)


def parse_numbers(name: str, texts: list[str]) -> Array | None:
    """Return the values of `texts`, the distinct cells of column `name`, or None unless all are numbers."""
    numbers = _parse_floats(texts)
    return _parse_quantities(name, texts, "", []) if numbers is None else numbers


def _parse_floats(texts: list[str]) -> Array | None:
    try:
        values = np.fromiter(map(float, texts), float)
    except ValueError:
        return None
    return None if any("_" in text for text in texts) else values
