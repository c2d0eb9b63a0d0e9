"""A finished run, as a scene sees it."""

from collections.abc import Mapping
from typing import Any, Protocol, Self

from mlgui.base.arrays import Array
from mlgui.base.messages import Text
from mlgui.contract.data_selection import DataSelection
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import SettingValues
from mlgui.contract.termination import Termination
from mlgui.data.dataset import Dataset


class RunResult[SettingsT: SceneSettings, ProblemT, StateT](Protocol):
    """Read-only access to a run that has ended. Its methods may compute, so call them on a worker."""

    @property
    def settings(self) -> SettingsT:
        """The settings after the last mid-run change."""

    @property
    def default_settings(self) -> SettingsT:
        """The scene's defaults for this run's data."""

    @property
    def data_selection(self) -> DataSelection: ...

    @property
    def dataset(self) -> Dataset: ...

    @property
    def problem(self) -> ProblemT: ...

    @property
    def termination(self) -> Termination: ...

    @property
    def last_step(self) -> int: ...

    @property
    def final_state(self) -> StateT: ...

    def get_state(self, step: int) -> StateT: ...

    def get_series(self, name: str) -> Array:
        """Return the step metric `name` at every step."""

    def get_series_since_last_event(self, name: str) -> Array:
        """Return the step metric `name` from the last mid-run change on, or from step 0."""

    def get_segments(self) -> list[tuple[int, SettingsT]]:
        """Return the step count and the settings of each part of the run between mid-run changes."""

    def compute_results(self) -> Mapping[str, Any]:
        """Return the scene's results for `final_state`."""

    def describe_setting(self, key: str, value: Any) -> Text:
        """Return a short label such as "α = 0.1"."""

    def rerun_with(self, changes: SettingValues) -> Self:
        """Run again from step 0 with `changes` validated and applied, reusing the data where it can."""


type AnyRunResult = RunResult[Any, Any, Any]
