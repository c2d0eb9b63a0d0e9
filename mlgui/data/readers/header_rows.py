"""Counts the header rows at the top of a table, by comparing them with the columns below."""

import re
from itertools import pairwise

from mlgui.data.readers.cell_parsing import QUANTITY
from mlgui.data.readers.column_names import is_code_row

MAX_HEADER_ROWS = 10
INTEGER = re.compile(r"[0-9]{1,9}")
YEAR = re.compile(r"(18|19|20)[0-9]{2}|2100")
PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?")
MISTYPED_NUMBER = re.compile(r"\d[.,]\d|^\W*\d|^\W*$")
ROW_LABEL_NAME = re.compile(
    r"name|id|label|class|type|item|country|region|state|city|user|film|movie|date|year|名前|氏名|地域|都道府県|項目",
    re.IGNORECASE,
)
Row = list[str]


def _get_steps(cells: list[str]) -> set[int]:
    """Return the differences between neighbouring cells; none unless all are integers."""
    if not all(map(INTEGER.fullmatch, cells)):
        return set()
    return {right - left for left, right in pairwise(map(int, cells))}


def _is_evenly_spaced(cells: list[str]) -> bool:
    steps = _get_steps(cells)
    return len(steps) == 1 and steps != {0}


class _HeaderDetector:
    def __init__(self, rows: list[Row], missing_markers: set[str]) -> None:
        self.rows = [["" if cell in missing_markers else cell for cell in row] for row in rows]
        self.body_start = min(max(1, len(rows) // 3), MAX_HEADER_ROWS, len(rows) - 1)
        self.columns = [
            list(filter(None, cells)) for cells in zip(*self.rows[self.body_start :], strict=True)
        ]
        self.numeric_indices: list[int] = []
        self.text_indices: list[int] = []
        self.unit_indices: set[int] = set()
        self.non_numeric_cells: set[str] = set()  # such as "absent" among numbers
        for j, cells in enumerate(self.columns):
            quantities = {cell: QUANTITY.fullmatch(cell) for cell in cells}
            if 2 * sum(quantities[cell] is not None for cell in cells) > len(cells):
                self.numeric_indices.append(j)
                self.non_numeric_cells.update(
                    cell for cell, quantity in quantities.items() if quantity is None
                )
                if any(quantity and quantity["unit"] for quantity in quantities.values()):
                    self.unit_indices.add(j)
            elif cells:
                self.text_indices.append(j)

    def _is_number(self, cell: str, j: int) -> bool:
        """2030年 and 2B are names above a column of numbers without units."""
        quantity = QUANTITY.fullmatch(cell)
        return quantity is not None and (not quantity["unit"] or j in self.unit_indices)

    def _split_cells(self, index: int) -> tuple[dict[int, str], dict[int, str]]:
        """Return the numbers and the words that row `index` has in the numeric columns, by column index."""
        cells = {j: self.rows[index][j] for j in self.numeric_indices if self.rows[index][j]}
        numbers = {j: cell for j, cell in cells.items() if self._is_number(cell, j)}
        return numbers, {j: cell for j, cell in cells.items() if j not in numbers}

    def _has_names(self, index: int) -> bool:
        """Return whether row `index` has mostly words above the numeric columns."""
        numbers, words = self._split_cells(index)
        if len(words) <= len(numbers):
            return False
        if index == 0:
            return True
        distinct_words = set(words.values())
        if index < self.body_start and distinct_words <= self.non_numeric_cells:
            return False
        return len(distinct_words) > 1 or not self._is_data_with_word(index, distinct_words.pop())

    def _is_data_with_word(self, index: int, word: str) -> bool:
        """Return whether row `index` is like "Ann,absent,absent", below a header that is already complete."""
        row = self.rows[index]
        names = [self.rows[index - 1][j] for j in self.numeric_indices + self.text_indices]
        is_header_complete = all(names) and len(set(names)) == len(names) and not is_code_row(names)
        has_labels = bool(self.text_indices) and all(row[j] for j in self.text_indices)
        is_unit = word.startswith(("(", "[", "（"))
        return is_header_complete and has_labels and not is_unit and not self._has_heading_over_text(row)

    def _has_heading_over_text(self, row: Row) -> bool:
        """Return whether `row` has a new value above a categorical column, or a typical column name."""
        return any(
            row[j] not in self.columns[j]
            and (ROW_LABEL_NAME.fullmatch(row[j]) or 3 * len(set(self.columns[j])) <= len(self.columns[j]))
            for j in self.text_indices
        )

    def _is_outside_columns(self, numbers: dict[int, str]) -> bool:
        """Return whether most of these integers lie outside the range of their columns."""
        outside_count = 0
        for j, cell in numbers.items():
            values = [float(row[j]) for row in self.rows[1:] if PLAIN_NUMBER.fullmatch(row[j])]
            if values and not min(values) <= int(cell) <= max(values):
                outside_count += 1
        return 2 * outside_count > len(numbers)

    def _has_years(self, index: int) -> bool:
        """Return whether the numbers of row `index` are years, and those below are not."""
        numbers, _ = self._split_cells(index)
        if not (numbers and all(map(YEAR.fullmatch, numbers.values()))):
            return False
        cells_below = [row[j] for row in self.rows[index + 1 :] for j in numbers if row[j]]
        return 2 * sum(bool(YEAR.fullmatch(cell)) for cell in cells_below) < len(cells_below)

    def _has_year_names(self, index: int) -> bool:
        if not self._has_years(index):
            return False
        numbers, _ = self._split_cells(index)
        steps = _get_steps(list(numbers.values()))
        is_monotonic = bool(steps) and (min(steps) > 0 or max(steps) < 0)
        is_labelled = len(numbers) < len(self.rows[index])
        return is_monotonic and (is_labelled or (len(numbers) > 2 and len(steps) == 1))

    def _has_numeric_names(self) -> bool:
        """Return whether the first row is a header, although half or more of its names are numbers."""
        row = self.rows[0]
        numbers, words = self._split_cells(0)
        cells = list(numbers.values())
        if len(self.rows) < 2 or not (cells and all(map(INTEGER.fullmatch, cells))):
            return False
        cells_below = [self.rows[1][j] for j in numbers]
        is_progression = _is_evenly_spaced(cells) and (
            len(cells) < 3 or _get_steps(cells_below) != _get_steps(cells)
        )
        is_counter = is_progression and cells[0] in ("0", "1") and _get_steps(cells) == {1}
        has_years = self._has_years(0)
        names = {word for word in words.values() if not MISTYPED_NUMBER.search(word)} - self.non_numeric_cells
        if names and (
            len(names) >= len(cells) or has_years or (is_progression and len(cells) > 2) or is_counter
        ):
            return True
        if has_years and self._has_heading_over_text(row) and self._is_outside_columns(numbers):
            return True
        if not row[0] and [other[0] for other in self.rows[1:3]] in (["0", "1"], ["1", "2"]):
            return True  # above pandas's index
        if (
            len(cells) < 3 or not is_progression
        ):  # a lone 0 is as likely a first value as pandas's column name
            return False
        if self._has_heading_over_text(row) and len(self.rows) > 2:
            return True
        has_integers_below = any(cell.lstrip("-").isdecimal() for j in numbers for cell in self.columns[j])
        is_permutation_below = set(cells) == set(cells_below)
        if is_counter and (not has_integers_below or (len(cells) > 4 and not is_permutation_below)):
            return True
        return len(cells) > 3 and len(self.rows) > 10 and self._is_outside_columns(numbers)  # wavelengths

    def _is_upper_header_row(self, index: int) -> bool:
        """Return whether row `index` may hold the codes or years of the columns, above their names."""
        first_index = min(self.numeric_indices + self.text_indices)
        _, words = self._split_cells(index)
        return not self.rows[index][first_index] or first_index in words or self._has_years(index)

    def count_rows(self) -> int:
        count = 0
        for index in range(min(MAX_HEADER_ROWS, len(self.rows))):
            if (
                self._has_names(index)
                or self._has_year_names(index)
                or (index == 0 and self._has_numeric_names())
            ):
                count = index + 1
            elif not self._is_upper_header_row(index):
                return count
        return count if count < min(MAX_HEADER_ROWS, len(self.rows)) else 1


def count_header_rows(rows: list[Row], missing_markers: set[str]) -> int:
    """Return the number of header rows in `rows`, which have equal lengths and no title or blank row."""
    detector = _HeaderDetector(rows, missing_markers)
    if detector.numeric_indices:
        return detector.count_rows()
    # A label recurs further down its column, and a column's name does not.
    for first, *others in zip(*rows, strict=True):
        if first and first.casefold() in map(str.casefold, others):
            return 0
    return 1
