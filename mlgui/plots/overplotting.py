"""Offsets and a drawing order that keep one class from hiding another in a scatter plot."""

from collections.abc import Iterator

import numpy as np

from mlgui.base.arrays import Array

MAX_DISCRETE_VALUE_COUNT = 12
MAX_TIE_SEARCH_SIZE = 20_000
CLASS_SPACING = 0.022  # between classes at one position, as a fraction of the axis: about one marker
JITTERED_WIDTH = 0.13  # of all classes at one position, as a fraction of the axis
MAX_UNLAYERED_SIZE = 500
TOP_LAYER_SIZE = 20  # points of each class


def offset_classes(x: Array, y: Array, classes: Array, may_jitter: bool = False) -> tuple[Array, Array]:
    """Return x and y with the classes side by side along a discrete axis, or else where points coincide.

    With `may_jitter`, points on two discrete axes are also spread out, so that their number shows.
    """
    class_count = int(classes.max(initial=0)) + 1
    if class_count < 2:
        return x, y
    offsets = classes - (class_count - 1) / 2
    x_spacing, y_spacing = (_get_discrete_spacing(values, classes, class_count) for values in (x, y))
    if x_spacing and y_spacing and may_jitter:
        x_jitter, y_jitter = np.random.default_rng(0).uniform(-0.5, 0.5, (2, len(x)))
        x_spacing, y_spacing = (
            _get_discrete_spacing(v, classes, class_count, JITTERED_WIDTH / class_count) for v in (x, y)
        )
        return x + x_spacing * (offsets + 0.8 * x_jitter), y + y_spacing * class_count * y_jitter
    if x_spacing:
        return x + x_spacing * offsets, y
    if y_spacing:
        return x, y + y_spacing * offsets
    if len(x) > MAX_TIE_SEARCH_SIZE:
        return x, y
    spacing = CLASS_SPACING * float(np.ptp(x)) / class_count
    return x + spacing * offsets * _find_mixed_positions(x + 1j * y, classes), y


def iterate_layers(classes: Array) -> Iterator[tuple[int, Array]]:
    """Yield (class, row indices) in drawing order. A negative class is not drawn.

    Each layer has equally many points of each class, and a quarter as many as the layer below. So the markers
    on top are too few to cover one another, and a rare class lies above a common one.
    """
    members = {
        k: np.flatnonzero(classes == k) for k in np.flatnonzero(np.bincount(classes[classes >= 0])).tolist()
    }
    if len(members) < 2 or sum(map(len, members.values())) <= MAX_UNLAYERED_SIZE:
        yield from members.items()
        return
    rng = np.random.default_rng(0)
    members = {k: rng.permutation(rows) for k, rows in members.items()}
    bounds = [0, TOP_LAYER_SIZE]
    while bounds[-1] < max(map(len, members.values())):
        bounds.append(4 * bounds[-1])
    for index in reversed(range(len(bounds) - 1)):
        for k in sorted(members, reverse=index % 2 == 1):
            if len(rows := members[k][bounds[index] : bounds[index + 1]]):
                yield k, rows


def _get_discrete_spacing(
    values: Array, classes: Array, class_count: int, fraction: float = CLASS_SPACING
) -> float:
    """Return the distance between classes if the axis has a few values that classes share, or else 0."""
    if len(np.unique(values[:1000])) > MAX_DISCRETE_VALUE_COUNT:
        return 0
    distinct = np.unique(values)
    if not 1 < len(distinct) <= min(MAX_DISCRETE_VALUE_COUNT, len(values) / 3):
        return 0
    if not _find_mixed_positions(values, classes).any():
        return 0
    return float(min(fraction * np.ptp(distinct), 0.7 * np.diff(distinct).min() / class_count))


def _find_mixed_positions(positions: Array, classes: Array) -> Array:
    """Return whether each point shares its position with a point of another class."""
    distinct, groups = np.unique(positions, return_inverse=True)
    some_class = np.empty(len(distinct), classes.dtype)
    some_class[groups] = classes
    is_mixed: Array = np.bincount(groups, classes != some_class[groups])[groups] > 0
    return is_mixed
