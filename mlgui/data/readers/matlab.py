"""MATLAB's binary files."""

from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.data.readers.isolated_process import run_isolated
from mlgui.data.readers.numpy_files import read_numpy_variables
from mlgui.data.readers.options import Progress


def read_matlab_variables(content: bytes, progress: Progress = lambda _: None) -> dict[str, Array]:
    """Return the arrays of a MAT-file of version 4 to 7 by name. A struct's field is named like train.X."""
    output = run_isolated("matlab_parser", content, [], progress)
    if output is None:
        raise InputError(msg("It is damaged, or not a MATLAB file of version 4 to 7. Save it with -v7."))
    return {name.removesuffix("."): array for name, array in read_numpy_variables(output).items()}
