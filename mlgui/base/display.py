"""Detects a display. Qt aborts the process if there is none, so callers check before they start it."""

import os
import sys

DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def has_display() -> bool:
    """Return False only on Linux with none of the environment variables `DISPLAY_VARIABLES` set."""
    return sys.platform != "linux" or any(map(os.environ.get, DISPLAY_VARIABLES))
