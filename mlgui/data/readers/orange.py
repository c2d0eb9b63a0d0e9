"""Orange's column types and flags: in three header rows, or as a prefix such as cD#name."""

import re
from typing import NamedTuple

TYPE_NAMES = {
    "c",
    "continuous",
    "d",
    "discrete",
    "s",
    "string",
    "text",
    "t",
    "time",
    "n",
    "numeric",
    "categorical",
}
TEXT_TYPE_NAMES = {"d", "discrete", "categorical", "s", "string", "text"}
VALUE_LIST = re.compile(r"\S+ \S.*+", re.DOTALL)  # a discrete column's values, in place of its type
FLAG = re.compile(r"class|c|meta|m|ignore|i|weight|w|[^=]++=.*+")
PREFIXED_NAME = re.compile(r"([cimw][CNDST]?|[CNDST][cimw]?)#([^\W\d].*)")  # not the note C#4


class OrangeHeader(NamedTuple):
    row_count: int
    names: list[str]
    target_index: int | None
    ignored_indices: frozenset[int]
    category_indices: frozenset[int]


def _build_header(row_count: int, names: list[str], types: list[str], flags: list[list[str]]) -> OrangeHeader:
    """Of several class columns the first is the target, and the others are ignored."""
    roles = [{flag[0] for flag in column_flags if "=" not in flag} for column_flags in flags]
    target_index = next((j for j, role in enumerate(roles) if "c" in role), None)
    ignored = frozenset(j for j, role in enumerate(roles) if role and j != target_index)
    categories = frozenset(
        j for j, name in enumerate(types) if name in TEXT_TYPE_NAMES or VALUE_LIST.fullmatch(name)
    )
    return OrangeHeader(row_count, names, target_index, ignored, categories)


def _parse_three_rows(names: list[str], types: list[str], flag_cells: list[str]) -> OrangeHeader | None:
    if not all(not name or name in TYPE_NAMES or VALUE_LIST.fullmatch(name) for name in types):
        return None
    flags = [list(filter(None, re.split(r"(?<!\\) ", cell))) for cell in flag_cells]
    if not all(FLAG.fullmatch(flag) for column_flags in flags for flag in column_flags):
        return None
    is_typed = bool({*types} & {"c", "d", "continuous", "discrete"})
    if not (is_typed or ("class" in flag_cells and "" in flag_cells)):
        return None
    return _build_header(3, names, types, flags)


def _parse_prefixes(cells: list[str]) -> OrangeHeader | None:
    matches = [PREFIXED_NAME.fullmatch(cell) for cell in cells]
    if not any(matches):
        return None
    prefixes = [match[1] if match else "" for match in matches]
    names = [match[2] if match else cell for match, cell in zip(matches, cells, strict=True)]
    types = ["".join(filter(str.isupper, prefix)).lower() for prefix in prefixes]
    return _build_header(1, names, types, [list(filter(str.islower, prefix)) for prefix in prefixes])


def parse_orange_header(rows: list[list[str]]) -> OrangeHeader | None:
    """`rows` are a file's first rows, of equal length."""
    return (_parse_three_rows(*rows[:3]) if len(rows) >= 3 else None) or _parse_prefixes(rows[0])
