"""Enforces the file size limit on the uncompressed content of zip and gzip files."""

import gzip
import zipfile
import zlib
from io import BytesIO

from mlgui.base import limits
from mlgui.base.messages import InputError, msg

BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile unpacks others past their stated size
GZIP_SIGNATURE = b"\x1f\x8b"
CHUNK_BYTES = 1 << 24


def check_unpacked_size(content: bytes) -> None:
    """If `content` is a zip archive, check the sum of its declared uncompressed sizes against the limit."""
    if not content.startswith(b"PK"):
        return
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            entries = archive.infolist()
        if any(entry.compress_type not in BOUNDED_METHODS for entry in entries):
            raise NotImplementedError
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise InputError(msg("It is damaged, or compressed in an unusual way.")) from error
    limits.check_file_size(sum(entry.file_size for entry in entries))


def decompress_gzip(content: bytes) -> bytes:
    """Decompress `content`. Raise InputError as soon as the output exceeds the file size limit."""
    output = BytesIO()
    try:
        with gzip.open(BytesIO(content)) as file:
            while chunk := file.read(CHUNK_BYTES):
                output.write(chunk)
                limits.check_file_size(output.tell())
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(msg("It is damaged, or compressed in an unusual way.")) from error
    return output.getvalue()
