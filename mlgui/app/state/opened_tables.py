"""The tables that the user has opened, each with one choice of columns that all tabs share."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from mlgui.app.state.scene_session import SceneSession
from mlgui.contract.data_selection import DataSelection
from mlgui.storage.column_choice import adapt_to_scene


def has_same_cells(first: DataSelection, second: DataSelection) -> bool:
    """Return whether both hold one table in memory, whatever they do about missing values."""
    if first.table is None or second.table is None:
        return False
    return first.table.columns is second.table.columns


def _is_reread(first: DataSelection, second: DataSelection) -> bool:
    """Return whether they are one file, read with different options."""
    if first.origin is None or second.origin is None or first.origin.options == second.origin.options:
        return False
    return replace(first.origin, options=second.origin.options) == second.origin


class OpenedTables:
    def __init__(self, get_sessions: Callable[[], Iterable[SceneSession]]) -> None:
        self.entries: list[DataSelection] = []
        self._get_sessions = get_sessions
        self._chosen_entries: list[DataSelection] = []  # those whose columns were changed in this window
        self._known_data: dict[SceneSession, DataSelection] = {}

    def add_table(self, data: DataSelection) -> None:
        """List a user's table. A file that is read again replaces its earlier reading."""
        entry = next((entry for entry in self.entries if has_same_cells(entry, data)), None)
        if entry is None or (data.y and not entry.y):
            self.set_entry(data)

    def watch_session(self, session: SceneSession) -> None:
        """Share each change of the session's columns. It first takes any choice made since it was saved."""
        data = self._known_data[session] = session.experiment.data
        for entry in self._chosen_entries:
            if has_same_cells(entry, data):
                self._update_session(session, entry)

    def share_change(self, session: SceneSession) -> None:
        """Pass a change of the session's columns or reading options on to the others that show its table."""
        previous = self._known_data[session]
        data = session.experiment.data
        self._known_data[session] = data
        if data is not previous and (has_same_cells(previous, data) or _is_reread(previous, data)):
            self._share_choice(data, previous, session)

    def _share_choice(self, data: DataSelection, previous: DataSelection, source: SceneSession) -> None:
        """Make `data` the choice for the table of `previous`, in the list and in the other sessions."""
        self.entries = [entry for entry in self.entries if not has_same_cells(entry, previous)]
        self.set_entry(data)
        self._chosen_entries = [
            e for e in self.entries if e is data or any(e is c for c in self._chosen_entries)
        ]
        for session in self._get_sessions():
            if session is not source and has_same_cells(session.experiment.data, previous):
                self._update_session(session, data)

    def set_entry(self, data: DataSelection) -> None:
        if data.file and data.table is not None:
            self.entries = [*(entry for entry in self.entries if not _is_same_file(entry, data)), data]

    def _update_session(self, session: SceneSession, data: DataSelection) -> None:
        experiment = session.experiment
        adapted = replace(adapt_to_scene(data, experiment.scene), centre_powers=experiment.data.centre_powers)
        if adapted != experiment.data:
            self._known_data[session] = adapted  # so that it is not shared back
            session.apply_experiment(
                experiment.with_data(adapted), is_edit=has_same_cells(experiment.data, data)
            )


def _is_same_file(first: DataSelection, second: DataSelection) -> bool:
    if first.origin and second.origin:
        return first.origin.path == second.origin.path
    return has_same_cells(first, second)
