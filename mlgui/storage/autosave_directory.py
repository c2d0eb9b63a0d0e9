"""One window's autosave directory: a file for each scene, the lesson draft, Recent work and their tables."""

import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import count
from pathlib import Path

import msgspec

from mlgui.base import limits
from mlgui.contract.scene import AnyScene, SceneResolver
from mlgui.runtime.lesson import Lesson
from mlgui.runtime.session_state import SessionState
from mlgui.storage import lesson_file, recent_work, session_file
from mlgui.storage.atomic_write import remove_temp_files, replace_with_retry
from mlgui.storage.document import name_file_in_errors, write_document
from mlgui.storage.recent_work import AutosaveDocument, Summary
from mlgui.storage.table_store import DIGEST_PATTERN, TableStore
from mlgui.storage.validation import ValidationError, require_one_of

_TABLE_REFERENCE = re.compile(f'"table": *"({DIGEST_PATTERN})"'.encode())
_MIN_CACHED_FILE_BYTES = 1_000_000  # the digests in a file of this size are cached between scans


class AutosaveDirectory:
    """The caller holds the directory's lock, and calls the methods that write from one thread at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.draft_path = path / f"draft{lesson_file.SUFFIX}"
        self._tables = TableStore(path)
        # Files that may hold the only copy of some work. They move to Recent work before being overwritten.
        self._protected_paths: set[Path] = set()

    def get_scene_path(self, scene: AnyScene) -> Path:
        return self.path / f"{scene.topic_id}.{scene.id}{session_file.SUFFIX}"

    def load_scene(self, scene: AnyScene, find_scene: SceneResolver) -> tuple[SessionState, bytes] | None:
        """Return the autosaved state of `scene` and its thumbnail, if there is one."""

        def load(path: Path) -> tuple[SessionState, bytes]:
            state = session_file.load_session(path, find_scene, self._tables)
            loaded_scene = state.experiment.scene
            with name_file_in_errors(path):
                require_one_of("scene", f"{loaded_scene.topic_id}.{loaded_scene.id}", [path.stem])
            return state, recent_work.read_summary(path).thumbnail

        return self._load(self.get_scene_path(scene), load)

    def load_draft(self, find_scene: SceneResolver) -> Lesson | None:
        return self._load(
            self.draft_path, lambda path: lesson_file.load_lesson(path, find_scene, is_draft=True)
        )

    def save_scene(self, state: SessionState, summary: Summary) -> None:
        path = self.get_scene_path(state.experiment.scene)
        document = session_file.encode_session(state, self._tables)
        self._move_if_protected(path)
        _write_session(path, document, summary)

    def save_draft(self, draft: Lesson) -> None:
        self._move_if_protected(self.draft_path)
        lesson_file.save_lesson(self.draft_path, draft, self._tables)

    def add_recent(self, state: SessionState, summary: Summary) -> None:
        """Add `state` to Recent work, and remove the oldest entries that exceed the list's bounds."""
        try:
            document = session_file.encode_session(state, self._tables)
            path = self.path / recent_work.make_entry_name(document)
            _write_session(path, document, summary)
        except Exception:
            self._protected_paths.add(self.get_scene_path(state.experiment.scene))
            raise
        with suppress(OSError):  # the next addition trims the list
            self._trim_recent(newest_path=path)

    def remove_unused_files(self) -> None:
        """Remove the tables that no file refers to, and the temporary files of a killed process."""
        for directory in (self.path, self._tables.directory):
            remove_temp_files(directory, min_age_seconds=0)
        with suppress(OSError):  # if a file cannot be read, its tables are unknown, so all are kept
            if any(self._tables.directory.iterdir()):
                paths = (path for path in self.path.iterdir() if path.is_file() and path.suffix)
                self._tables.remove_other_tables({digest for p in paths for digest in _find_digests(p)})

    def _load[T](self, path: Path, load: Callable[[Path], T]) -> T | None:
        """An invalid file is renamed to `.unreadable`. After any other error, the file stays as it is."""
        if not path.is_file():
            return None
        try:
            return load(path)
        except Exception as error:
            self._protected_paths.add(path)
            if isinstance(error, ValidationError):
                candidates = (path.with_suffix(f".unreadable{number or ''}") for number in count())
                with suppress(OSError):
                    path.rename(next(candidate for candidate in candidates if not candidate.exists()))
            raise

    def _move_if_protected(self, path: Path) -> None:
        if path in self._protected_paths and path.exists():
            replace_with_retry(
                path, self.path / f"{recent_work.FILE_PREFIX}{secrets.token_hex(4)}.{path.name}"
            )
        self._protected_paths.discard(path)

    def _trim_recent(self, newest_path: Path) -> None:
        locations = (entry.location for entry in recent_work.list_entries(self.path))
        older_paths = [path for path in locations if isinstance(path, Path) and path != newest_path]
        counted_paths: set[Path] = set()
        total_bytes = 0
        for index, path in enumerate([newest_path, *older_paths]):
            new_paths = {path, *map(self._tables.get_path, _find_digests(path))} - counted_paths
            counted_paths |= new_paths
            total_bytes += sum(other.stat().st_size for other in new_paths if other.exists())
            if limits.exceeds_recent_work_bounds(index + 1, total_bytes):
                path.unlink()


def _write_session(path: Path, document: session_file.SessionDocument, summary: Summary) -> None:
    body = AutosaveDocument(**msgspec.structs.asdict(document), summary=summary)
    write_document(path, session_file.FORMAT, body)


def _find_digests(path: Path) -> frozenset[str]:
    """Return the table digests in a file of any version, valid or not."""
    status = path.stat()
    if status.st_size < _MIN_CACHED_FILE_BYTES:
        return _scan_for_digests(path)
    return _scan_large_file(path, status.st_size, status.st_mtime_ns)


def _scan_for_digests(path: Path) -> frozenset[str]:
    return frozenset(digest.decode() for digest in _TABLE_REFERENCE.findall(path.read_bytes()))


@lru_cache(maxsize=256)
def _scan_large_file(path: Path, size: int, mtime_ns: int) -> frozenset[str]:
    """`size` and `mtime_ns` are only part of the cache key."""
    return _scan_for_digests(path)
