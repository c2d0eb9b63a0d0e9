"""Decodes the bytes of a text file."""

import codecs
import io
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

import chardet

from mlgui.base.messages import InputError, Message, msg
from mlgui.data.readers.options import Progress

LEGACY_ENCODING_NAMES = {"cp932": "Shift-JIS", "euc_jis_2004": "EUC-JP", "cp1252": "Windows-1252"}
ENCODINGS = ("utf-8", "utf-16", *LEGACY_ENCODING_NAMES)
MAX_SAMPLE_LINES = 10_000


class _ProgressReader(io.BytesIO):
    def __init__(self, content: bytes, progress: Progress) -> None:
        super().__init__(content)
        self._size = len(content) or 1
        self._progress = progress

    def read1(self, size: int | None = -1) -> bytes:
        self._progress(self.tell() / self._size)
        return super().read1(size)


class TextFile(NamedTuple):
    content: bytes
    encoding: str
    path: Path | None = None  # set if the file at this path holds exactly `content`
    progress: Progress = lambda _: None

    def open(self) -> TextIO:
        """Return a new stream with universal newlines, positioned after any byte order mark."""
        try:
            stream = io.TextIOWrapper(_ProgressReader(self.content, self.progress), self.encoding)
        except LookupError:
            raise InputError(msg("There is no encoding called “{name}”.", name=self.encoding)) from None
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        return stream


def detect_encoding(content: bytes, candidates: Sequence[str] = ENCODINGS) -> str:
    """Only non-ASCII lines are sampled, since rows of digits dilute chardet's statistics."""
    sample = content
    if not content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        lines = (line for line in io.BytesIO(content) if not line.isascii())
        sample = b"".join(islice(lines, MAX_SAMPLE_LINES))
    result = chardet.detect(sample, include_encodings=candidates, compat_names=False, no_match_encoding=None)
    if result["encoding"] is None:
        raise InputError(
            msg("It is not a text file in a known encoding. Save it as UTF-8 CSV, or name its encoding.")
        )
    return result["encoding"]


def describe_encoding(encoding: str) -> tuple[Message, ...]:
    """Return a note if the detected `encoding` is a legacy one, which cannot be identified with certainty."""
    if encoding not in LEGACY_ENCODING_NAMES:
        return ()
    return (msg("Encoding: {name}.", name=LEGACY_ENCODING_NAMES[encoding]),)
