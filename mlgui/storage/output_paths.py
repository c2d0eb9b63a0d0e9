"""The check that an output replaces neither an input nor a file of another type."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from mlgui.base.messages import msg
from mlgui.storage.atomic_write import WriteError

# The start of mlgui's own outputs, which the command line writes under any name.
SIGNATURES = {
    ".mlgui": re.compile(rb'\{"format": "mlgui",'),
    ".py": re.compile(rb'""".*, as mlgui ran it\.'),
}
SIGNATURE_BYTES = 200


def check_output_path(path: Path, suffix: str, input_paths: Iterable[Path]) -> None:
    """Raise WriteError if writing a file of type `suffix` to `path` would destroy another file's content."""
    try:
        if not path.is_file():
            return
        if any(other.exists() and path.samefile(other) for other in input_paths):
            raise WriteError(path, msg("It is an input file. Choose another name."))
        if not _has_type(Path(os.path.realpath(path)), suffix):
            raise WriteError(
                path, msg("It exists and is not a {suffix} file. Choose another name.", suffix=suffix)
            )
    except OSError as error:
        raise WriteError(path, error.strerror) from error


def _has_type(path: Path, suffix: str) -> bool:
    if path.suffix.lower() == suffix:
        return True
    with path.open("rb") as file:
        start = file.read(SIGNATURE_BYTES)
    return not start or (suffix in SIGNATURES and SIGNATURES[suffix].match(start) is not None)
