"""The interface between a scene and the code that runs it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from itertools import chain, islice
from typing import Any, ClassVar, cast

from mlgui.base.cancellation import iterate_cancellable
from mlgui.base.messages import InputError, Message, msg
from mlgui.contract.data_selection import DataSelection
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import Setting, SettingHint, SettingValues
from mlgui.contract.shared_settings import GENERATOR_SETTINGS, HOLDOUT, ITERATIONS, SEED
from mlgui.contract.termination import DONE, Termination
from mlgui.data.builtin.display_names import get_display_name
from mlgui.data.builtin.registry import SOURCES
from mlgui.data.dataset import EMPTY_DATASET, Dataset, NameFormatter
from mlgui.data.dataset_builder import make_dataset
from mlgui.data.requirements import DataRequirements
from mlgui.data.table import Table


class SceneKind(Enum):
    INSTANT = "instant"  # one state, and no timeline
    STEPS = "steps"  # one state per step
    SWEEP = "sweep"  # each state has one more cell filled in
    STREAM = "stream"  # unbounded; only the latest states are kept


@dataclass(frozen=True, kw_only=True)
class SceneInfo:
    title: Message
    question: Message  # the heading above the plots
    kind: SceneKind
    view: str  # "module:Class", imported when the scene is first shown
    timing_result_keys: tuple[str, ...] = ()  # results that are measured times, and so differ between runs
    is_serialisable: bool = True  # whether its experiments can be saved
    watches_file: bool = False  # whether its data file is read again when it changes
    text_setting_key: str = ""  # the setting that receives an opened file of plain text


@dataclass(frozen=True, kw_only=True)
class PlaybackOptions:
    """How the timeline plays a scene's steps, and which changes are animated."""

    steps_per_second: float | None = None  # None: accelerate from `initial_steps_per_second`
    initial_steps_per_second: float = 3.0
    supports_resume: bool = True  # whether "Continue from here" is offered
    animates_steps: bool = False  # whether moving to the next step starts a transition
    animated_settings: tuple[Setting[Any], ...] = ()  # view settings whose change starts a transition
    transition_seconds: float = 0.5


class Scene[SettingsT: SceneSettings, ProblemT, StateT, PlotDataT = None](ABC):
    """The computation behind one sub-tab. It has no mutable state, and its hooks run on worker threads.

    ProblemT is the data prepared for this scene. StateT is immutable, and holds all that the next step
    needs. PlotDataT is what `compute_plot_data` gives the view. Optional features are in `capabilities`.
    """

    info: ClassVar[SceneInfo]
    settings_class: type[SettingsT]
    data_requirements: ClassVar[DataRequirements]
    result_keys: ClassVar[tuple[str, ...]]  # every key that `compute_results` can return
    dataset_defaults: ClassVar[Mapping[str, SettingValues]] = {}  # overrides, by built-in data set
    playback: ClassVar[PlaybackOptions] = PlaybackOptions()

    def __init__(self, topic_id: str, scene_id: str) -> None:
        self.topic_id = topic_id
        self.id = scene_id

    # Hooks, in the order of a run

    def build_dataset(
        self, table: Table, x: tuple[str, ...], y: str, settings: SettingsT, format_name: NameFormatter
    ) -> Dataset:
        """Give the columns their roles. Of `settings`, only `holdout` and `seed` may be read."""
        holdout = settings.get_optional_value(HOLDOUT) or 0
        return make_dataset(table, self.data_requirements, x, y, holdout, settings.seed, format_name)

    @abstractmethod
    def prepare_problem(self, dataset: Dataset, settings: SettingsT) -> ProblemT:
        """Read only settings with `Invalidates.DATA`. The result is reused until one of them changes."""

    def get_setting_hints(self, problem: ProblemT, settings: SettingsT) -> Mapping[str, SettingHint]:
        """Return the slider ranges, options and automatic values that depend on the data, by key."""
        return {}

    @abstractmethod
    def create_initial_state(self, problem: ProblemT, settings: SettingsT, previous: StateT | None) -> StateT:
        """Return the state at step 0, or else `previous` adapted to settings that changed mid-run."""

    def iterate_states(
        self, problem: ProblemT, settings: SettingsT, state: StateT
    ) -> Iterator[StateT | None]:
        """Yield the states after `state`, deterministically. None is a cancellation point within a step."""
        return iter(())

    def apply_stopping_rule(
        self,
        problem: ProblemT,
        settings: SettingsT,
        initial_state: StateT,
        later_states: Iterator[StateT | None],
    ) -> Generator[StateT | None, None, Termination]:
        """Yield from `later_states` for as long as the run lasts, and return why it ended."""
        if self.info.kind is SceneKind.STREAM:
            yield from islice(iterate_cancellable(later_states), settings.get_value(ITERATIONS))
        else:
            yield from later_states
        return DONE

    def get_step_metrics(self, state: StateT) -> Mapping[str, float]:
        """Return the numbers to keep for every step. The keys are the headers of the history's CSV."""
        return {}

    def get_max_step_count(self, problem: ProblemT, settings: SettingsT) -> int:
        """Return the most steps that a run can take, for the progress bar."""
        return settings.get_optional_value(ITERATIONS) or 0

    def compute_plot_data(self, problem: ProblemT, settings: SettingsT, state: StateT) -> PlotDataT:
        """Return whatever is too expensive for the view to compute on the GUI thread."""
        return cast(PlotDataT, None)

    @abstractmethod
    def compute_results(self, problem: ProblemT, settings: SettingsT, state: StateT) -> Mapping[str, Any]:
        """Return the `results` of the JSON output."""

    def describe_dataset_size(self, dataset: Dataset) -> Message:
        return msg("m = {m}, n = {n}", m=len(dataset.y_train), n=len(dataset.feature_names))

    def get_preparation_notes(self, problem: ProblemT) -> tuple[Message, ...]:
        """Return what `prepare_problem` left out or changed."""
        return ()

    def get_used_columns(self, dataset: Dataset, settings: SettingsT) -> tuple[str, ...]:
        """Return the names of the columns of `dataset.table` that the results or the plots depend on."""
        return (*dataset.feature_names, dataset.target_name)

    # Derived from the declarations and the hooks

    @cached_property
    def generator_setting_keys(self) -> set[str]:
        """The keys of the settings that any of its built-in data sets is generated from."""
        return {
            key for source in self.data_requirements.source_ids for key in SOURCES[source].generator_defaults
        }

    @cached_property
    def settings_by_key(self) -> Mapping[str, Setting[Any]]:
        """Its declared settings, then those of its data generators, then `seed`."""
        settings = dict(self.settings_class.declarations)
        for setting in GENERATOR_SETTINGS:
            if setting.key in self.generator_setting_keys:
                settings.setdefault(setting.key, setting)
        return settings | {SEED.key: SEED}

    def get_default_values(self, source: str) -> dict[str, Any]:
        """Return each setting's default for the built-in data set `source`, or for a table if it is empty."""
        declared = {key: setting.default for key, setting in self.settings_by_key.items()}
        generator_defaults = SOURCES[source].generator_defaults if source else {}
        if not generator_defaults.keys() <= declared.keys():
            raise InputError(msg("This scene cannot use the data set {name}.", name=source))
        return {**declared, **generator_defaults, **self.dataset_defaults.get(source, {})}

    def parse_changes(self, changes: SettingValues) -> dict[str, Any]:
        """Return `changes` in canonical form. Raise `InputError` for an unknown key or an invalid value."""
        if unknown_keys := [key for key in changes if key not in self.settings_by_key]:
            message = msg(
                "{topic} (scene {scene}) has no setting “{name}”. Its settings are: {names}.",
                topic=self.topic_id,
                scene=self.id,
                name=unknown_keys[0],
                names=["scene", *self.settings_by_key],
            )
            raise InputError(message)
        return {key: self.settings_by_key[key].parse_value(value) for key, value in changes.items()}

    def load_dataset(self, data: DataSelection, values: SettingValues) -> Dataset:
        """Generate or take the table of `data`, and pass it to `build_dataset`."""
        if not self.data_requirements.source_ids:
            return EMPTY_DATASET
        table = data.load_table(values)
        format_name = get_display_name if data.source else str
        x = data.get_feature_keys(table)
        dataset = self.build_dataset(table, x, data.y, self.settings_class(values), format_name)
        return replace(dataset, centre_powers=True) if data.centre_powers and not data.source else dataset

    def iterate_from_start(self, problem: ProblemT, settings: SettingsT) -> Iterator[StateT]:
        """Yield the initial state and all that follow, with no stopping rule."""
        initial_state = self.create_initial_state(problem, settings, None)
        return iterate_cancellable(
            chain([initial_state], self.iterate_states(problem, settings, initial_state))
        )


type AnyScene = Scene[Any, Any, Any, Any]
type SceneResolver = Callable[[str, str], AnyScene]  # (topic id, scene id) → scene
