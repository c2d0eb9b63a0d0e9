"""NumPy's npy and npz files."""

import math
import sys
import zipfile
from io import BytesIO
from typing import IO

import numpy as np
from numpy.lib import format as npy

from mlgui.base import limits
from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.data.readers.archive_limits import check_unpacked_size

UNNAMED = "data"  # the name given to the array of an npy file


def _read_cell_count(file: IO[bytes]) -> int:
    is_version_1 = npy.read_magic(file) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if is_version_1 else npy.read_array_header_2_0)(file)
    count = math.prod(max(1, abs(size)) for size in shape)
    limits.check_file_size(count * dtype.itemsize)
    return count * sum(math.prod(dtype[name].shape) for name in dtype.names) if dtype.names else count


def _read_arrays(content: bytes) -> dict[str, Array]:
    """NumPy allocates whatever a header states, so headers are checked first."""
    if not content.startswith(b"PK"):
        limits.check_cell_count(_read_cell_count(BytesIO(content)))
        array = npy.read_array(BytesIO(content), allow_pickle=False)
        return {name: array[name] for name in array.dtype.names or ()} or {UNNAMED: array}
    with zipfile.ZipFile(BytesIO(content)) as archive:
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        limits.check_column_count(len(names))
        limits.check_cell_count(sum(_read_cell_count(archive.open(name)) for name in names))
        return {name[:-4]: npy.read_array(archive.open(name), allow_pickle=False) for name in names}


def read_numpy_variables(content: bytes) -> dict[str, Array]:
    """Return the arrays of an npz file, the fields of a structured array, or one array named UNNAMED."""
    check_unpacked_size(content)
    try:
        arrays = _read_arrays(content)
        for text in (array for array in arrays.values() if array.dtype.kind == "U"):
            codes = np.frombuffer(text.astype(text.dtype.newbyteorder("=")).tobytes(), np.uint32)
            if codes.max(initial=0) > sys.maxunicode:
                raise ValueError("a code point is out of range")
    except InputError:
        raise
    except Exception as error:  # NumPy and zipfile raise many types
        raise InputError(msg("It is damaged, or holds pickled objects, which are never loaded.")) from error
    return arrays
