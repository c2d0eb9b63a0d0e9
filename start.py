#!/usr/bin/env python3
"""Sets mlgui up in .venv on first use, and starts it.

python3 start.py            opens the window
python3 start.py test       runs the tests; further arguments go to pytest
python3 start.py ARGUMENTS  runs `mlgui ARGUMENTS`
"""

from __future__ import annotations  # so that an older Python gets as far as the message

import ctypes
import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# What Qt loads on Linux, with the Debian package that has it. A window also needs WINDOW_LIBRARIES.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libX11.so.6": "libx11-6",
    "libxkbcommon.so.0": "libxkbcommon0",
}
XCB_LIBRARY_NAMES = (
    "cursor0 icccm4 image0 keysyms1 randr0 render0 render-util0 shape0 shm0 sync1 util1 xfixes0 xkb1"
)
WINDOW_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    **{f"libxcb-{name[:-1]}.so.{name[-1]}": f"libxcb-{name}" for name in XCB_LIBRARY_NAMES.split()},
}


def print_status(text: str) -> None:
    print(f"start.py: {text}", file=sys.stderr, flush=True)


def run_command(*command: object) -> bool:
    """Return whether `command` succeeds. Its output goes to stderr, so that stdout holds only mlgui's."""
    return subprocess.call([str(argument) for argument in command], stdout=sys.stderr, cwd=ROOT) == 0


def can_load_library(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_packages(packages: list[str]) -> None:
    """Install `packages` with apt, through sudo unless this is root. If that fails, exit and name them."""
    names = " ".join(packages)
    is_root = os.geteuid() == 0
    if shutil.which("apt-get") and (is_root or shutil.which("sudo")):
        print_status(
            f"installing with {'apt' if is_root else 'sudo apt, which may ask for your password'}: {names}"
        )
        prefix = [] if is_root else ["sudo"]
        apt_command = [*prefix, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        run_command(*apt_command, "update")
        if run_command(*apt_command, "install", "-y", "--no-install-recommends", *packages):
            return
    sys.exit(f"start.py: please install these system packages (Debian's names) and try again: {names}")


def prepare_environment(extra: str) -> None:
    """Install mlgui with `extra` ("" or "[dev]") into .venv.

    A stamp file skips this until constraints.txt, pyproject.toml or the path of the checkout changes.
    """
    requirements = b"".join((ROOT / name).read_bytes() for name in ("constraints.txt", "pyproject.toml"))
    digest = hashlib.sha256(requirements + os.fsencode(ROOT)).hexdigest()
    stamp_path = VENV / "installed"
    has_environment = PYTHON.exists() and stamp_path.exists()
    if has_environment and stamp_path.read_text() in (digest + extra, digest + "[dev]"):
        return
    print_status("installing into .venv; this takes a minute or two, once")
    if not has_environment and not run_command(sys.executable, "-m", "venv", VENV):
        if sys.platform != "linux":
            sys.exit("start.py: could not make a virtual environment")
        install_system_packages(
            [f"python3.{sys.version_info.minor}-venv"]
        )  # Debian ships it apart from Python
        run_command(sys.executable, "-m", "venv", VENV)
    if not run_command(PYTHON, "-m", "pip", "install", "-q", "-c", "constraints.txt", "-e", f".{extra}"):
        sys.exit("start.py: pip could not install mlgui; its reason is above")
    stamp_path.write_text(digest + extra)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 14):
        sys.exit("start.py: mlgui needs Python 3.14 or later")
    command = arguments[0] if arguments else ""
    if sys.platform == "linux" and command not in ("list", "run", "-h", "--help"):
        has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        opens_window = has_display and command not in ("test", "shot")
        libraries = QT_LIBRARIES | (WINDOW_LIBRARIES if opens_window else {})
        missing_packages = [
            package for library, package in libraries.items() if not can_load_library(library)
        ]
        if missing_packages:
            install_system_packages(missing_packages)
    prepare_environment("[dev]" if command == "test" else "")
    try:
        if command == "test":
            return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
        # Without -P, a student's own random.py in the working directory would shadow Python's.
        return subprocess.call([PYTHON, "-P", "-m", "mlgui", *arguments])
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
