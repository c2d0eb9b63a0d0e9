"""Formatting of values for captions and readouts."""

from mlgui.base.arrays import Array


def truncate_values(values: Array, max_count: int) -> list[float | str]:
    """Return the first `max_count` of `values`, followed by "…" if there are more."""
    items: list[float | str] = values[:max_count].tolist()
    return [*items, "…"] if len(values) > max_count else items


def format_percent(fraction: float | None) -> str:
    """Format `fraction` as a percentage with one decimal. None gives a dash."""
    return "—" if fraction is None else f"{fraction:.1%}"
