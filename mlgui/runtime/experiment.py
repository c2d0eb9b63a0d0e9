"""An experiment: the one value that the window, the command line, undo and tests all run."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from mlgui.contract.data_selection import DATA_KEYS, DataSelection, omit_data_keys
from mlgui.contract.scene import AnyScene
from mlgui.contract.settings import Invalidates, SettingValues
from mlgui.data.point_editing import PointSet

RESTARTING_SCOPES = (Invalidates.DATA, Invalidates.START)


class SettingsChange(NamedTuple):
    """A mid-run event: the steps after `step` are computed with `changes` applied."""

    step: int
    changes: SettingValues


@dataclass(frozen=True)
class Experiment:
    scene: AnyScene
    data: DataSelection
    initial_values: SettingValues  # of every setting, at step 0
    events: tuple[SettingsChange, ...] = ()

    @classmethod
    def from_scene(cls, scene: AnyScene, data: DataSelection | None = None, /, **changes: Any) -> Experiment:
        """Apply `changes` to the scene's defaults for `data`, which defaults to its first data set."""
        data = data or DataSelection(next(iter(scene.data_requirements.source_ids), ""))
        values = scene.get_default_values(data.source) | scene.parse_changes(omit_data_keys(changes))
        if changes.keys() & DATA_KEYS:
            data = data.with_changes(changes, values)
        return cls(scene, data, values)

    @property
    def values(self) -> dict[str, Any]:
        """The value of every setting after the last event."""
        values = dict(self.initial_values)
        for event in self.events:
            values.update(event.changes)
        return values

    @property
    def settings(self) -> Any:
        """`values`, as an instance of the scene's `settings_class`."""
        return self.scene.settings_class(self.values)

    @property
    def view_values(self) -> dict[str, Any]:
        """The values of the settings that the run does not depend on."""
        return self.get_values_by_scope(Invalidates.VIEW, Invalidates.DIAGNOSIS)

    def get_values_by_scope(self, *scopes: Invalidates) -> dict[str, Any]:
        """Return the initial values of the settings that invalidate one of `scopes`."""
        return {key: value for key, value in self.initial_values.items() if self._get_scope(key) in scopes}

    def _get_scope(self, key: str) -> Invalidates:
        return self.scene.settings_by_key[key].invalidates

    def has_same_values_as(self, other: Experiment, *scopes: Invalidates) -> bool:
        """Return whether the settings that invalidate one of `scopes` have equal initial values."""
        return self.get_values_by_scope(*scopes) == other.get_values_by_scope(*scopes)

    def has_same_dataset_as(self, other: Experiment) -> bool:
        keys = ("seed", "holdout", *self.data.generator_defaults)
        return self.data == other.data and all(
            self.initial_values.get(key) == other.initial_values.get(key) for key in keys
        )

    def has_same_start_as(self, other: Experiment) -> bool:
        """Return whether one could continue from a state of the other."""
        return self.data == other.data and self.has_same_values_as(other, *RESTARTING_SCOPES)

    def has_same_run_as(self, other: Experiment) -> bool:
        """Return whether they differ in view settings at most."""
        return (
            self.has_same_values_as(other, Invalidates.FIT)
            and self.events == other.events
            and self.has_same_start_as(other)
        )

    def with_settings(self, changes: SettingValues) -> Experiment:
        """Validate and apply `changes`, which may include `DATA_KEYS`.

        A change with `Invalidates.FIT` joins the last event, if there is one. A change with
        `Invalidates.DATA` or `START` removes all events.
        """
        values = self.values
        if changes.keys() & DATA_KEYS:
            data = self.data.with_changes(changes, values)
            experiment = self if data == self.data else self.with_data(data)
            return experiment.with_settings(omit_data_keys(changes))
        changes = _select_differences(self.scene.parse_changes(changes), values)
        for key, setting in self.scene.settings_by_key.items():
            if changes.keys() & setting.reset_on_change_of:
                changes.setdefault(key, setting.default)
        if not self.events or any(self._get_scope(key) in RESTARTING_SCOPES for key in changes):
            return Experiment(self.scene, self.data, values | changes)

        fit_changes = {key: changes[key] for key in changes if self._get_scope(key) is Invalidates.FIT}
        view_changes = {key: changes[key] for key in changes if key not in fit_changes}
        *earlier_events, last_event = self.events
        values_before_event = replace(self, events=tuple(earlier_events)).values
        event_changes = _select_differences({**last_event.changes, **fit_changes}, values_before_event)
        return replace(
            self,
            initial_values={**self.initial_values, **view_changes},
            events=(*earlier_events, SettingsChange(last_event.step, event_changes)),
        )

    def resume_from_step(self, step: int) -> Experiment:
        """Return the experiment that repeats this run up to `step`, then goes on with the current values."""
        earlier_events = tuple(event for event in self.events if event.step < step)
        return replace(self, events=(*earlier_events, SettingsChange(step, {}))).with_settings(self.values)

    def without_events(self) -> Experiment:
        """Return the experiment that has the current values from step 0."""
        return Experiment(self.scene, self.data, self.values)

    def with_data(self, data: DataSelection) -> Experiment:
        """Return this experiment on `data`.

        A setting takes its default for `data` if it is at the old default, or if it is chosen from the data
        and so may name a column. A float that the old data set preset, such as σ, names no column.
        """
        old_defaults = self.scene.get_default_values(self.data.source)
        data_dependent_keys = {
            key
            for key, setting in self.scene.settings_by_key.items()
            if setting.default is None and not isinstance(old_defaults[key], float)
        }
        custom_values = _select_differences(self.values, old_defaults)
        kept_values = {key: value for key, value in custom_values.items() if key not in data_dependent_keys}
        return Experiment(self.scene, data, self.scene.get_default_values(data.source) | kept_values)

    def with_points(self, points: PointSet) -> Experiment:
        """Return this experiment on edited points. The columns are named, so that no edit changes them."""
        data = replace(
            self.data,
            table=points.table,
            x=points.dataset.feature_names,
            y=points.dataset.target_name,
            origin=None,
            excluded=(),
            missing=(),
        )
        return replace(self, data=data)


def _select_differences(values: SettingValues, reference: SettingValues) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value != reference[key]}
