"""The state of one scene that is saved: its experiment, its cursor and its pinned runs."""

from typing import Any, NamedTuple

from mlgui.runtime.experiment import Experiment


class RunPosition(NamedTuple):
    experiment: Experiment
    step: int | None = None  # None: the last step


class SessionState(NamedTuple):
    current: RunPosition
    pins: tuple[RunPosition, ...] = ()

    @classmethod
    def from_experiment(cls, experiment: Experiment) -> SessionState:
        return cls(RunPosition(experiment))

    @property
    def experiment(self) -> Experiment:
        return self.current.experiment

    @property
    def experiments(self) -> list[Experiment]:
        """The current experiment, then those of the pinned runs."""
        return [position.experiment for position in (self.current, *self.pins)]

    @property
    def entered_values(self) -> dict[str, Any]:
        """The settings that hold content of the user's, such as ratings or strokes."""
        settings = self.experiment.scene.settings_by_key
        return {
            name: value
            for name, value in self.experiment.values.items()
            if settings[name].is_user_content and value != settings[name].default
        }

    def has_content_missing_from(self, other: SessionState) -> bool:
        """Return whether this state has a table, a pin or an entered value that `other` lacks."""
        table = self.experiment.data.table
        return (
            (table is not None and table != other.experiment.data.table)
            or any(pin not in other.pins for pin in self.pins)
            or not self.entered_values.items() <= other.entered_values.items()
        )

    @property
    def has_content(self) -> bool:
        """Whether it holds a table, a pin or an entered value, as opposed to settings alone."""
        return self.has_content_missing_from(
            self.from_experiment(Experiment.from_scene(self.experiment.scene))
        )
