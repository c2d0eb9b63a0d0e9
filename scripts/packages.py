"""Downloads and unpacks Debian and PyPI packages without installing them."""

import subprocess
import sys
from pathlib import Path


def unpack_debian_package(package: str, directory: Path) -> Path:
    """Return the subdirectory of `directory` that holds the files of `package`. An existing one is reused."""
    package_directory = directory / package
    if not package_directory.exists():
        subprocess.run(["apt-get", "-qq", "download", package], cwd=directory, check=True)
        archive_path = next(directory.glob(f"{package}_*.deb"))
        subprocess.run(["dpkg", "-x", archive_path, package_directory], check=True)
    return package_directory


def unpack_pypi_package(requirement: str, directory: Path) -> Path:
    """Unpack `requirement`, without its dependencies, into a subdirectory of `directory`, and return that."""
    package_directory = directory / requirement
    pip_command = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile"]
    subprocess.run([*pip_command, "--target", package_directory, requirement], check=True)
    return package_directory
