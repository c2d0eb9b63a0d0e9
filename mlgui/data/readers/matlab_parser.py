"""Converts a MATLAB binary file to an npz archive. It runs in an isolated process."""

import math
import struct
import zlib
from io import BytesIO
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse

from mlgui.base import limits
from mlgui.data.readers.containers import (
    UNSUPPORTED_VALUE,
    Value,
    build_text_array,
    convert_cell,
    flatten_structs,
)

HEADER_BYTES = 128
TAG_BYTES = 8
COMPRESSED_TYPE = 15


def _check_unpacked_size(content: bytes) -> None:
    """Check the sizes that the variables of a file of version 5 to 7 state in their tags."""
    tag = struct.Struct("<II" if content[HEADER_BYTES - 2 : HEADER_BYTES] == b"IM" else ">II")
    position = HEADER_BYTES
    total_bytes = 0
    while position < len(content):
        data_type, size = tag.unpack_from(content, position)
        start = position + TAG_BYTES
        position = start + size
        if data_type == COMPRESSED_TYPE:
            _, size = tag.unpack(zlib.decompressobj().decompress(content[start:position], TAG_BYTES))
            total_bytes += size
    limits.check_file_size(total_bytes)


def _convert_value(value: Any) -> Value:
    if scipy.sparse.issparse(value):
        limits.check_cell_count(math.prod(map(int, value.shape)))
        matrix = value.tocsc()
        matrix.check_format(full_check=True)
        value = matrix.toarray()
    if type(value) is not np.ndarray:  # an object, such as a table or a function handle
        return UNSUPPORTED_VALUE
    if value.dtype.names:
        return {name: _convert_field(value[name]) for name in value.dtype.names}
    if value.dtype.kind == "O":
        return convert_cell([_convert_value(element) for element in value.ravel("F")], value.shape)
    return build_text_array(value.ravel().tolist()) if value.dtype.kind == "U" else value


def _convert_field(values: Any) -> Value:
    """A field of a struct array is a cell array, with an element for each struct."""
    return _convert_value(values.item() if values.size == 1 else values)


def parse(content: bytes) -> bytes:
    if scipy.io.matlab.matfile_version(BytesIO(content))[0] == 1:
        _check_unpacked_size(content)
    try:
        shapes = [shape for _, shape, _ in scipy.io.whosmat(BytesIO(content), chars_as_strings=False)]
    except TypeError:  # a table or a categorical array states no shape
        shapes = []
    limits.check_cell_count(sum(math.prod(max(1, abs(int(size))) for size in shape) for shape in shapes))
    loaded = scipy.io.loadmat(BytesIO(content), spmatrix=False)
    variables = {name: _convert_value(value) for name, value in loaded.items() if not name.startswith("__")}
    output = BytesIO()
    # The suffix keeps a variable called "file" from being taken for savez's own parameter.
    arrays: dict[str, Any] = {f"{name}.": array for name, array in flatten_structs(variables)}
    np.savez(output, allow_pickle=False, **arrays)
    return output.getvalue()
