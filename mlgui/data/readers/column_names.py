"""Names a table's columns from its header rows."""

import re
from collections import Counter
from itertools import accumulate

CODE = re.compile(r"[A-Z]{0,3}\d{2,}[A-Z]?")  # A1101 in SSDSE, a year, or e-Stat's 2020000000


def make_names_distinct(names: list[str]) -> list[str]:
    """Unnamed columns become x1, x2, ... and y; a repeated name gets its column's number."""
    names = [name or ("y" if j == len(names) else f"x{j}") for j, name in enumerate(names, 1)]
    reserved = set(names)
    distinct: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        unique_name = name
        while unique_name in distinct or (unique_name != name and unique_name in reserved):
            unique_name += f" ({number})"
        distinct[unique_name] = None
    return list(distinct)


def is_code_row(row: list[str]) -> bool:
    """Return whether at least half of the non-empty cells of `row` match CODE."""
    return 2 * sum(bool(CODE.fullmatch(cell)) for cell in row) >= sum(map(bool, row))


def _rank_header_row(row: list[str]) -> tuple[bool, int, int]:
    return not is_code_row(row), sum(map(bool, row)), len(set(row))


def _fill_from_left(left: str, cell: str) -> str:
    return cell or left


def merge_header_rows(rows: list[list[str]]) -> tuple[list[str], list[str]]:
    """Return the main header row, and the names.

    The main row is the fullest that is not a row of codes. The others distinguish repeated names.
    """
    main = max(rows, key=_rank_header_row)
    main_index = rows.index(main)
    spanning = [list(accumulate(row, _fill_from_left)) for row in rows[:main_index]]
    others = [*spanning, *rows[main_index + 1 :]]
    variant_counts = [Counter(name for name, _ in set(zip(main, row, strict=True))) for row in others]
    names = []
    for j, name in enumerate(main):
        qualifiers = [
            row[j] for row, counts in zip(others, variant_counts, strict=True) if not name or counts[name] > 1
        ]
        names.append(" ".join(" ".join([name, *qualifiers]).split()))
    return main, names
