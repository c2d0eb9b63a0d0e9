"""Recognises common formats that cannot be read, so that the message can name them."""

import re

from mlgui.base.messages import InputError, msg

IMAGE_SIGNATURES = {
    "HEIC": rb"(?s).{4}ftyp(?:hei[cxms]|hev[cx]|m[is]f1(?!.{0,40}avi[fs]))",
    "JPEG XL": rb"\xff\x0a[^\n]*[\0-\x08]|\0\0\0\x0cJXL ",
    "SVG": rb"(?s)\s*(?:<\?xml.{0,400}?)?<svg\b",
    "OpenEXR": rb"v/1\x01",
}
IMAGE_SUFFIXES = {
    **dict.fromkeys((".heic", ".heif"), "HEIC"),
    **dict.fromkeys((".cr2", ".cr3", ".nef", ".arw", ".dng", ".orf", ".raf", ".rw2"), "RAW"),
    **{".jxl": "JPEG XL", ".svg": "SVG", ".psd": "Photoshop"},
}
DATA_SIGNATURES = {
    "PDF": rb"%PDF-",
    "Parquet": rb"PAR1[\0-\x1f]",
    "HDF5": rb"\x89HDF\r\n",
    "SQLite": rb"SQLite format 3\0",
}
ARCHIVE_SIGNATURES = {
    "ZIP": rb"PK\x03\x04",
    "tar": rb"(?s).{257}ustar[\0 ]{2}|.{257}ustar\x0000",
    "bzip2": rb"BZh\d1AY&SY",
    "xz": rb"\xfd7zXZ\0",
    "7z": rb"7z\xbc\xaf",
}
SIGNATURE_BYTES = 512


def _match_signature(content: bytes, signatures: dict[str, bytes]) -> str | None:
    head = content[:SIGNATURE_BYTES]
    return next((name for name, pattern in signatures.items() if re.match(pattern, head)), None)


def reject_unsupported_image(content: bytes, suffix: str) -> None:
    """A phone may give a HEIC photo the suffix .jpg, so the content counts as well."""
    if name := _match_signature(content, IMAGE_SIGNATURES) or IMAGE_SUFFIXES.get(suffix):
        raise InputError(msg("{format} images cannot be read. Convert it to JPEG or PNG.", format=name))


def reject_unsupported_data(content: bytes) -> None:
    if name := _match_signature(content, DATA_SIGNATURES):
        raise InputError(msg("{format} files cannot be read. Save the table as CSV.", format=name))
    if name := _match_signature(content, ARCHIVE_SIGNATURES):
        raise InputError(msg("It is a {format} archive. Extract it, and open the table inside.", format=name))
