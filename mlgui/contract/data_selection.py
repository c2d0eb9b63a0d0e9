"""The data of an experiment: a built-in data set or a table, and the roles of its columns."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from mlgui.base.messages import InputError, Text, msg
from mlgui.contract.settings import SettingValues, make_value_error
from mlgui.data.builtin.registry import SOURCES
from mlgui.data.missing_values import mark_missing_values
from mlgui.data.readers.dispatch import FileSource
from mlgui.data.table import Table

DATA_KEYS = ("exclude", "missing", "gaps")  # accepted beside settings, so that a fix can change the data


def omit_data_keys(changes: SettingValues) -> dict[str, Any]:
    """Return the entries of `changes` that are settings of the scene."""
    return {key: value for key, value in changes.items() if key not in DATA_KEYS}


@dataclass(frozen=True)
class DataSelection:
    source: str = ""  # the id of a built-in data set; with `table`, of the one that was edited
    file: str = ""  # the name of the file that `table` was read from, for display only
    table: Table | None = None
    x: tuple[str, ...] = ()
    y: str = ""
    origin: FileSource | None = field(
        default=None, compare=False
    )  # to read the file again; it is never saved
    excluded: tuple[str, ...] = ()  # columns that are neither features nor the default y
    missing: tuple[str, ...] = ()  # cell values that stand for a missing value
    centre_powers: bool = True  # False only for a file of format version 1, which took raw powers

    @property
    def title(self) -> Text:
        name = SOURCES[self.source].title if self.source else self.file
        return msg("Edited: {name}", name=name) if self.is_edited else name

    @property
    def is_edited(self) -> bool:
        return self.table is not None and self.table.canvas_spans is not None

    @property
    def generator_defaults(self) -> Mapping[str, Any]:
        """The default of each generator setting that the table depends on, by key."""
        return SOURCES[self.source].generator_defaults if self.source and self.table is None else {}

    def load_table(self, values: SettingValues) -> Table:
        """Return the table with `missing` applied, and with the `excluded` columns marked as ignored."""
        table = self._get_source_table(values)
        if self.missing:
            table = mark_missing_values(table, self.missing)
        if excluded_columns := set(map(table.get_column, self.excluded)):
            columns = (replace(c, is_ignored=True) if c in excluded_columns else c for c in table.columns)
            table = replace(table, columns=tuple(columns))
        return table

    def get_feature_keys(self, table: Table) -> tuple[str, ...]:
        """Return `x`, or else the built-in data set's features, without the excluded columns of `table`."""
        x = self.x
        if not x and self.table is None:
            x = tuple(name for name in SOURCES[self.source].default_features if name != self.y)
        excluded_columns = set(map(table.get_column, self.excluded))
        return tuple(key for key in x if table.get_column(key) not in excluded_columns)

    def with_target(self, name: str) -> DataSelection:
        """Return this data with y set to the column `name`, which is then neither a feature nor excluded."""

        def remove_target(keys: tuple[str, ...]) -> tuple[str, ...]:
            names = []
            for key in keys:
                with suppress(InputError):  # a key that names no column is dropped
                    names.append(key if self.table is None else self.table.get_column(key).name)
            return tuple(other for other in names if other != name)

        return replace(self, x=remove_target(self.x), y=name, excluded=remove_target(self.excluded))

    def with_changes(self, changes: SettingValues, values: SettingValues) -> DataSelection:
        """Apply the `DATA_KEYS` in `changes`. Typed text gives several values separated by commas."""
        data = self._with_missing_value_policy(changes["gaps"], values) if "gaps" in changes else self
        names = {column.name for column in self.table.columns} if self.table is not None else set()

        def extend_items(items: tuple[str, ...], key: str) -> tuple[str, ...]:
            added = changes.get(key, ())
            if isinstance(added, str):
                added = [added] if added in names else [item.strip() for item in added.split(",") if item]
            return tuple(dict.fromkeys([*items, *added]))

        return replace(
            data,
            excluded=extend_items(data.excluded, "exclude"),
            missing=extend_items(data.missing, "missing"),
        )

    def _get_source_table(self, values: SettingValues) -> Table:
        return SOURCES[self.source].load_table(values) if self.table is None else self.table

    def _with_missing_value_policy(self, policy: Any, values: SettingValues) -> DataSelection:
        if policy not in ("drop", "fill"):
            raise make_value_error("gaps", msg("one of {options}", options=["drop", "fill"]), policy)
        table = self._get_source_table(values)
        if table.impute_missing == (policy == "fill"):
            return self
        x = self.x or (SOURCES[self.source].default_features if self.table is None else ())
        return replace(self, table=replace(table, impute_missing=policy == "fill"), x=x)
