"""The user's preferences, lesson progress and recent files."""

from pathlib import Path

from PySide6.QtCore import QSettings

MAX_RECENT_FILE_COUNT = 10


class Preferences:
    """Without a `path`, or if it cannot be written, the values last as long as this object."""

    def __init__(self, path: Path | None) -> None:
        self._settings = path and QSettings(str(path), QSettings.Format.IniFormat)
        self._changed_values: dict[str, str] = {}

    def get(self, key: str, default: str = "") -> str:
        stored_value = self._settings.value(key, default) if self._settings else default
        value = self._changed_values.get(key, stored_value)
        return value if isinstance(value, str) else default

    def set(self, key: str, value: str) -> None:
        has_changed = value != self.get(key)
        self._changed_values[key] = value
        if self._settings and has_changed:
            self._settings.setValue(key, value)
            self._settings.sync()

    @property
    def recent_files(self) -> list[str]:
        return self.get("recent").splitlines()

    def add_recent_file(self, path: Path) -> None:
        names = list(dict.fromkeys([str(path.absolute()), *self.recent_files]))
        self.set("recent", "\n".join(names[:MAX_RECENT_FILE_COUNT]))
