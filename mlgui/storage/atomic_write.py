"""File writes that leave either the whole old content or the whole new content."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mlgui.base.messages import InputError, msg

TEMP_FILE_PATTERN = ".mlgui-{}.part"
TEMP_FILE_MAX_AGE_SECONDS = 3600  # an older temporary file was left by a process that was killed
REPLACE_RETRY_DELAYS_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)


class WriteError(InputError):
    def __init__(self, path: Path, reason: object) -> None:
        super().__init__(msg("Cannot write {file}: {reason}", file=path.name, reason=reason))
        self.reason = reason


@contextmanager
def open_atomically(path: Path) -> Iterator[BinaryIO]:
    """Yield a file whose content replaces that of `path` if the block succeeds. Raise WriteError if not."""
    try:
        if path.exists() and not os.access(path, os.W_OK):  # a rename would bypass the write protection
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        is_special = path.exists() and not path.is_file()  # such as /dev/stdout, which must not be replaced
        with path.open("wb") if is_special else _open_replacement(Path(os.path.realpath(path))) as file:
            yield file
    except OSError as error:
        raise WriteError(path, error.strerror or error) from error


def write_atomically(path: Path, content: bytes) -> None:
    with open_atomically(path) as file:
        file.write(content)


def replace_with_retry(source: Path, target: Path) -> None:
    """Rename `source` to `target`. On Windows this fails while a scanner or sync client has either open."""
    for delay in REPLACE_RETRY_DELAYS_SECONDS:
        try:
            source.replace(target)
        except PermissionError:
            time.sleep(delay)
        else:
            return
    source.replace(target)


def remove_temp_files(directory: Path, min_age_seconds: float = TEMP_FILE_MAX_AGE_SECONDS) -> None:
    for path in directory.glob(TEMP_FILE_PATTERN.format("*")):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime >= min_age_seconds:
                path.unlink()


@contextmanager
def _open_replacement(path: Path) -> Iterator[BinaryIO]:
    remove_temp_files(path.parent)
    temp_path = path.with_name(TEMP_FILE_PATTERN.format(secrets.token_hex(8)))
    try:
        with temp_path.open("xb") as file:
            with suppress(OSError):  # `path` is new, or the file system has no modes
                shutil.copymode(path, temp_path)
            yield file
            file.flush()
            os.fsync(file.fileno())
        replace_with_retry(temp_path, path)
    finally:
        with suppress(OSError):
            temp_path.unlink()
