"""Locates the files bundled with the program."""

from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).resolve().parent.parent


def get_resource_path(*parts: str) -> Path:
    """Return a path under assets/ or datasets/: inside the package in a wheel, beside it in a checkout."""
    root = _PACKAGE_DIRECTORY if (_PACKAGE_DIRECTORY / "assets").is_dir() else _PACKAGE_DIRECTORY.parent
    return root.joinpath(*parts)
