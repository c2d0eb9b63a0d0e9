"""Turns the cells and structs of MATLAB and Octave into named arrays."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array

UNSUPPORTED_VALUE = np.empty((0, 0))  # replaces a variable of an unsupported type, so that a note can name it
MAX_CELL_FIELDS = 20  # a cell array of more matrices than this is not read
type Value = Array | Mapping[str, Value]


def build_text_array(texts: Sequence[str]) -> Array:
    """Check the size limit first: NumPy pads each text to the longest, at 4 bytes a character."""
    limits.check_file_size(4 * len(texts) * max(map(len, texts), default=0))
    return np.array(texts, str)


def convert_cell(elements: Sequence[Value], shape: Sequence[int]) -> Value:
    """`elements` are in column-major order. Scalars and strings become one array, and matrices a struct."""
    arrays = [element for element in elements if not isinstance(element, Mapping) and element.size <= 1]
    if len(arrays) < len(elements):
        fields = {str(number): element for number, element in enumerate(elements, 1)}
        return fields if len(fields) <= MAX_CELL_FIELDS else UNSUPPORTED_VALUE
    if all(array.dtype.kind in "biuf" for array in arrays):
        result = np.array([array.item() if array.size else np.nan for array in arrays], float)
    else:
        result = build_text_array(
            [
                str(array.item()).removesuffix("" if array.dtype.kind == "U" else ".0") if array.size else ""
                for array in arrays
            ]
        )
    return result.reshape(shape, order="F")


def flatten_structs(variables: Mapping[str, Value], prefix: str = "") -> Iterator[tuple[str, Array]]:
    """Yield each array under its path, such as train.X."""
    for name, value in variables.items():
        if isinstance(value, Mapping):
            yield from flatten_structs(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
