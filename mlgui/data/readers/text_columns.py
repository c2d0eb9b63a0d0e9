"""Builds text columns, and merges the spellings of a label."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from unicodedata import normalize

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.data.table import Column, Table, map_levels

MAX_SORTED_LEVELS = 100_000  # sorting a million identifiers takes longer than parsing their file
DECIMAL_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
GENOTYPE = re.compile(r"(?:([a-z])\1)+")
INITIALS = ({"y", "n"}, {"m", "f"}, {"t", "f"})  # typed in either case
MIN_CASE_VARIANT_FRACTION = 0.1  # a rarer spelling of a single letter is a typing error
MAX_EXAMPLE_COUNT = 3


def build_text_column(name: str, texts: Sequence[str], codes: Array | None = None) -> Column:
    """Row i holds `texts[codes[i]]`, or `texts[i]` without `codes`. An empty text is a missing value."""
    levels = list(filter(None, dict.fromkeys(texts)))
    if len(levels) <= MAX_SORTED_LEVELS:
        levels.sort(key=float if all(map(DECIMAL_NUMBER.fullmatch, levels)) else str.casefold)
    if levels == texts[: len(levels)] and not any(texts[len(levels) :]):
        values = np.append(np.arange(len(levels)), np.full(len(texts) - len(levels), np.nan))
    else:
        level_indices: dict[str, float] = dict(zip(levels, range(len(levels)), strict=True))
        level_indices[""] = np.nan
        values = np.fromiter(map(level_indices.__getitem__, texts), float, len(texts))
    return Column(name, values if codes is None else values[codes], tuple(levels))


def build_category_column(name: str, texts: Sequence[str], codes: Array) -> Column:
    """For a column that its file declares categorical. It is text, unless its labels are 0 and 1."""
    column = build_text_column(name, texts, codes)
    if column.levels and {*column.levels} <= {"0", "1"}:
        return Column(name, map_levels(column, [float(level) for level in column.levels]))
    return column


def _group_levels(keys: list[str]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for index, key in enumerate(keys):
        groups[key].append(index)
    return groups


def _is_case_significant(column: Column, groups: dict[str, list[int]]) -> bool:
    """Return whether the labels in `groups` are genotypes (AA, Aa, aa), or letters common in both cases."""
    collisions = {key: indices for key, indices in groups.items() if len(indices) > 1}
    if all(map(GENOTYPE.fullmatch, collisions)):
        return True
    if any(len(key) > 1 for key in collisions) or any(groups.keys() <= pair for pair in INITIALS):
        return False
    codes = column.values[~np.isnan(column.values)].astype(int)
    counts = np.bincount(codes, minlength=len(column.levels or ()))
    total_count = sum(counts[indices].sum() for indices in collisions.values())
    majority_count = sum(counts[indices].max() for indices in collisions.values())
    return bool(total_count - majority_count >= MIN_CASE_VARIANT_FRACTION * total_count)


def _list_spellings(levels: Sequence[str], groups: dict[str, list[int]]) -> list[str]:
    examples = [
        " / ".join(levels[k][:30] for k in indices[:4]) for indices in groups.values() if len(indices) > 1
    ]
    return examples[:MAX_EXAMPLE_COUNT] + (["…"] if len(examples) > MAX_EXAMPLE_COUNT else [])


def _merge_column(column: Column, label_case: str, notes: list[Message]) -> Column:
    levels = column.levels or ()
    is_free_text = len(levels) > max(2 * limits.MAX_CLASS_COUNT, len(column.values) / 2)
    if not levels or (is_free_text and label_case != "merge"):
        return column
    spellings = [" ".join(normalize("NFKC", level).split()) for level in levels]
    groups = _group_levels([spelling.casefold() for spelling in spellings])
    case_groups = _group_levels(spellings)
    if label_case == "keep":
        groups = case_groups
    elif not label_case and len(groups) < len(case_groups) and _is_case_significant(column, groups):
        note = msg(
            "In {name}, letter case distinguishes labels: {labels}. To merge them, use --label-case merge.",
            name=column.name,
            labels=_list_spellings(levels, groups),
        )
        notes.append(note)
        groups = case_groups
    if len(groups) == len(levels):
        return column
    examples = _list_spellings(levels, groups)
    if len(groups) < len(case_groups):
        note = msg(
            "In {name}, spellings are merged: {labels}. To keep letter case, use --label-case keep.",
            name=column.name,
            labels=examples,
        )
    else:
        note = msg("In {name}, spellings are merged: {labels}.", name=column.name, labels=examples)
    notes.append(note)
    new_codes = np.empty(len(levels))
    for code, indices in enumerate(groups.values()):
        new_codes[indices] = code
    merged_levels = tuple(levels[indices[0]] for indices in groups.values())
    return replace(column, values=map_levels(column, new_codes), levels=merged_levels)


def merge_label_spellings(table: Table, label_case: str) -> Table:
    """Merge labels that differ only in spacing, character width or, subject to `label_case`, letter case."""
    notes = list(table.notes)
    columns = tuple(_merge_column(column, label_case, notes) for column in table.columns)
    return replace(table, columns=columns, notes=tuple(notes))
