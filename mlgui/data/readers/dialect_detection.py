"""Finds the separator and the quoting of delimited text, and splits it into records."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import clevercsv

from mlgui.base import limits
from mlgui.data.readers.cell_parsing import QUANTITY
from mlgui.data.readers.header_detection import COMMENT_MARKERS, HEAD_ROWS, Row
from mlgui.data.readers.text_decoding import TextFile

WHITESPACE = " "  # as a separator, any run of spaces and tabs
UNIT_SEPARATOR = "\x1f"  # absent from text files, so it gives a single column
SEPARATORS = (",", ";", "\t", "|", WHITESPACE)
MAX_SAMPLE_CHARACTERS = 12_000  # CleverCSV is slow, so it gets fewer lines of a wide table
LONG_WORD = re.compile(r"""([^,;|\s"'\\]{60})[^,;|\s"'\\]+""")  # CleverCSV's time is cubic in its length
COMMENT_LINE = re.compile(r"[#%]+\s|%")
NUMBER_SEQUENCE = re.compile(r"[-+]?[\d.][-+\d.eE]*+(?: ++(?:[-+]?[\d.][-+\d.eE]*+|\?|NA))++")
NON_NUMERIC_COMMA = re.compile(r"(?<!\d),|,(?!\d)")
csv.field_size_limit(limits.MAX_FILE_BYTES)  # the default of 131,072 characters is less than some emails


class Dialect(NamedTuple):
    separator: str
    quote: str = '"'  # empty if quotation marks are ordinary characters
    escape: str | None = None

    def get_csv_arguments(self) -> dict[str, Any]:
        """Return the keyword arguments for `csv.reader` and `pandas.read_csv`."""
        return {
            "delimiter": self.separator,
            "quotechar": self.quote or '"',
            "quoting": csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            "escapechar": self.escape,
            "skipinitialspace": True,
        }


class _Candidate(NamedTuple):
    dialect: Dialect
    rows: list[Row]  # the records that have the table's width
    outlier_count: int  # records above and below them


def _normalise_whitespace(line: str) -> str:
    """A comment is quoted, so that its words are not taken for cells."""
    line = line.replace("\t", " ").strip(" \n")
    return ('"' + line.replace('"', "") + '"' if COMMENT_LINE.match(line) else line) + "\n"


def iterate_records(
    lines: Iterable[str], dialect: Dialect, strict: bool = False
) -> Iterator[tuple[int, Row]]:
    """Yield the 1-based number of each record's first line, and its cells."""
    arguments = dialect.get_csv_arguments()
    if dialect.separator == WHITESPACE:
        lines = map(_normalise_whitespace, lines)
    reader = csv.reader(lines, strict=strict, **arguments)
    line_number = 1
    for row in reader:
        limits.check_column_count(len(row))
        yield line_number, row
        line_number = reader.line_num + 1


def _evaluate_dialect(file: TextFile, dialect: Dialect) -> _Candidate | None:
    """Return None unless the first records parse strictly, as one block of equal width."""
    try:
        records = list(islice(iterate_records(file.open(), dialect, strict=True), HEAD_ROWS))
    except csv.Error:
        return None
    rows = [row for _, row in records if any(row)]
    rows = [row for row in rows if not row[0].startswith(COMMENT_MARKERS)] or rows
    if not rows:
        return None
    ((width, count),) = Counter(map(len, reversed(rows))).most_common(1)
    indices = [index for index, row in enumerate(rows) if len(row) == width]
    if width < 2 or 2 * count <= len(rows) or indices[-1] - indices[0] >= count:
        return None
    return _Candidate(dialect, rows[indices[0] : indices[-1] + 1], len(rows) - count)


def _find_candidate(file: TextFile, separator: str, head_text: str) -> _Candidate | None:
    """Apostrophes count as quotes only if they enclose cells in most rows, or if nothing else parses."""
    candidate = _evaluate_dialect(file, Dialect(separator))
    if "'" not in head_text or '"' in head_text:
        return candidate
    if candidate:
        quoted_count = sum(any(cell[:1] == "'" for cell in row) for row in candidate.rows)
        if 2 * quoted_count < len(candidate.rows):
            return candidate
    return _evaluate_dialect(file, Dialect(separator, "'")) or candidate


def _has_unsplit_numbers(candidate: _Candidate) -> bool:
    """Return whether most rows have a cell of several numbers with spaces between them."""
    count = sum(
        any(NUMBER_SEQUENCE.fullmatch(cell.strip()) and not QUANTITY.fullmatch(cell.strip()) for cell in row)
        for row in candidate.rows
    )
    return 2 * count > len(candidate.rows)


def _select_candidates(candidates: dict[str, _Candidate]) -> list[Dialect]:
    """Cells of text contain spaces, so whitespace separates only where no other separator explains them."""
    if whitespace_candidate := candidates.pop(WHITESPACE, None):
        text = " ".join(cell for row in whitespace_candidate.rows for cell in row)
        has_decimal_commas = "," in text and not NON_NUMERIC_COMMA.search(text)
        has_quantities = all(
            QUANTITY.fullmatch(cell) for cell in whitespace_candidate.rows[-1] if "," in cell
        )
        is_as_regular = (
            "," in candidates and whitespace_candidate.outlier_count <= candidates[","].outlier_count
        )
        if has_decimal_commas and has_quantities and is_as_regular:
            del candidates[","]
        if "\t" in candidates and _has_unsplit_numbers(candidates["\t"]):
            del candidates["\t"]
        if not candidates:
            return [whitespace_candidate.dialect]
    min_outlier_count = min((candidate.outlier_count for candidate in candidates.values()), default=0)
    return [c.dialect for c in candidates.values() if c.outlier_count == min_outlier_count]


def _sniff_dialect(lines: list[str], separators: list[str]) -> Dialect | None:
    lines = [line.strip(" ") for line in lines if line.strip(" \t\n,;") and not COMMENT_LINE.match(line)]
    if not lines:
        return None
    line_count = 2 + MAX_SAMPLE_CHARACTERS // len(lines[-1])
    sample = "".join(lines[-line_count:])[-4 * MAX_SAMPLE_CHARACTERS :]
    detected = clevercsv.Sniffer().sniff(LONG_WORD.sub(r"\1", sample), delimiters=separators)
    if not (detected and detected.delimiter):
        return None
    quote = detected.quotechar or ("" if '"' in sample else '"')
    return Dialect(detected.delimiter, quote, "\\" if detected.escapechar == "\\" else None)


def _has_unbalanced_quotes(file: TextFile, dialect: Dialect) -> bool:
    try:
        deque(iterate_records(file.open(), dialect, strict=True), maxlen=0)
    except csv.Error:
        return True
    return False


def _is_single_text_column(file: TextFile) -> bool:
    """Return whether it is standard CSV with one cell in each row: a one-word name, and then prose."""
    try:
        rows = [
            row
            for _, row in islice(iterate_records(file.open(), Dialect(","), strict=True), HEAD_ROWS)
            if row
        ]
    except csv.Error:
        return False
    if not rows or any(len(row) > 1 for row in rows) or not rows[0][0].isalnum():
        return False
    return 2 * sum(bool(re.search(r"[\d;|\t]", text)) for (text,) in rows) < len(rows)


def has_double_colons(lines: list[str]) -> bool:
    """Return whether `::` follows the first cell of each line, as in MovieLens."""
    lines = [line for line in lines if line.strip() and not COMMENT_LINE.match(line)]
    if not lines or "," in lines[0].rpartition("::")[2]:
        return False
    return all(re.match(r"[\w.-]+::", line) for line in lines)


def detect_dialect(file: TextFile, lines: list[str], separator: str) -> Dialect:
    """`lines` are the first lines of `file`, and `separator` is the user's choice or empty.

    CleverCSV scores a sample of lines, and can prefer the spaces within quoted text to the real separator.
    So if standard quoting gives a rectangular table, it only chooses among the separators that do.
    """
    for line in lines:
        if '"' not in line:
            limits.check_column_count(max(map(line.count, separator or ",;\t|")) + 1)
    head_text = "".join(lines)
    separators = [separator] if separator else list(SEPARATORS)
    candidates = {
        option: candidate
        for option in separators
        if option in head_text and (candidate := _find_candidate(file, option, head_text))
    }
    if not separator and candidates.keys() <= {WHITESPACE} and _is_single_text_column(file):
        return Dialect(",")
    dialects = {dialect.separator: dialect for dialect in _select_candidates(candidates)}
    if not dialects:
        dialect = _sniff_dialect(lines, separators) or Dialect(separator or UNIT_SEPARATOR)
    else:
        sniffed = _sniff_dialect(lines, list(dialects)) if len(dialects) > 1 else None
        dialect = dialects[sniffed.separator if sniffed else next(iter(dialects))]
    # Tab-separated text is often written without quoting, and then a stray quote would join many rows.
    if dialect == Dialect("\t") and b'"' in file.content and _has_unbalanced_quotes(file, dialect):
        return Dialect("\t", quote="")
    return dialect
