"""The optimistic bias of a test error when the model was selected on the test set, measured on fresh data."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, NumberSetting
from mlgui.data.builtin.generators import TRUE_FUNCTIONS
from mlgui.data.dataset import Dataset
from mlgui.data.dataset_builder import make_dataset
from mlgui.data.requirements import DataRequirements
from mlgui.data.table import TEST, TRAIN, VALIDATION, Column, Table
from mlgui.models.batch_fitter import BatchFitter, ModelSpec

TRAINING_SIZE = 20
FRESH_SIZE = 2000  # rows that no selection sees, which estimate the generalisation error
TRIALS_PER_STEP = 10
X_RANGE = (0, 4)


class ModelSelectionSettings(SceneSettings):
    max_degree = NumberSetting(
        key="candidates",
        label=msg("Degrees to try"),
        help=msg("The more models there are, the likelier that one does well by luck."),
        default=12,
        slider_range=(1, 13),
        is_integer=True,
    )
    test_size = NumberSetting(
        key="test_size",
        label=msg("Test examples"),
        help=msg("The validation set has as many."),
        default=7,
        slider_range=(2, 300),
        limits=(1, 100_000),
        is_logarithmic=True,
        is_integer=True,
    )
    noise = replace(shared_settings.NOISE, default=0.5, location=ControlLocation.MAIN)
    trial_count = NumberSetting(
        key="trials",
        label=msg("Trials"),
        help=msg("How many times to draw new data, choose a model and report its error."),
        default=200,
        slider_range=(20, 500),
        limits=(10, 10_000),
        is_integer=True,
        multiple_of=TRIALS_PER_STEP,
    )


class SelectionTrial(NamedTuple):
    """J on three sets of rows. Each array is (max_degree,), for the degrees from 1 up."""

    validation_errors: Array
    test_errors: Array
    fresh_errors: Array


class SelectionErrors(NamedTuple):
    """The errors of the selected model, averaged over trials."""

    reported: float  # on the test set
    fresh: float


type ModelSelectionState = tuple[SelectionTrial, ...]


def compute_selection_errors(trials: ModelSelectionState, split: int) -> SelectionErrors:
    """Select the degree with the lowest J on `split` (VALIDATION or TEST) in each trial, and average."""
    errors = []
    for trial in trials:
        selected = (trial.test_errors if split == TEST else trial.validation_errors).argmin()
        errors.append((trial.test_errors[selected], trial.fresh_errors[selected]))
    reported, fresh = np.mean(errors, axis=0).tolist()
    return SelectionErrors(reported, fresh)


def _run_trial(settings: ModelSelectionSettings, trial_index: int) -> SelectionTrial:
    """Generate a data set, and fit every degree to it. The fresh rows are the tail of its TEST split."""
    rng = np.random.default_rng([settings.seed, trial_index])
    test_size = settings.test_size
    x_train = np.linspace(*X_RANGE, TRAINING_SIZE)
    x = np.append(x_train, rng.uniform(*X_RANGE, 2 * test_size + FRESH_SIZE))
    y = TRUE_FUNCTIONS["curve"](x) + rng.normal(0, settings.noise, len(x))
    split_labels = np.repeat((TRAIN, VALIDATION, TEST), (TRAINING_SIZE, test_size, test_size + FRESH_SIZE))
    table = Table((Column("x", x), Column("y", y)), split_labels)
    fitter = BatchFitter(make_dataset(table, DataRequirements(())), settings.max_degree)
    fits = [fitter.fit(ModelSpec(degree)) for degree in range(1, settings.max_degree + 1)]
    return SelectionTrial(
        validation_errors=np.array([fit.compute_cost(VALIDATION) for fit in fits]),
        test_errors=np.array([fit.compute_cost(TEST, slice(test_size)) for fit in fits]),
        fresh_errors=np.array([fit.compute_cost(TEST, slice(test_size, None)) for fit in fits]),
    )


class ModelSelectionScene(Scene[ModelSelectionSettings, None, ModelSelectionState]):
    """Each step runs `TRIALS_PER_STEP` more trials."""

    info = SceneInfo(
        title=msg("Model selection"),
        question=msg("Why not choose the model on the test set?"),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.diagnostics.model_selection_view:ModelSelectionView",
    )
    settings_class = ModelSelectionSettings
    data_requirements = DataRequirements(())
    result_keys = ("chosen_on_test", "chosen_on_validation")

    def prepare_problem(self, dataset: Dataset, settings: ModelSelectionSettings) -> None:
        return None

    def get_max_step_count(self, problem: None, settings: ModelSelectionSettings) -> int:
        return settings.trial_count // TRIALS_PER_STEP - 1

    def create_initial_state(
        self, problem: None, settings: ModelSelectionSettings, previous: ModelSelectionState | None
    ) -> ModelSelectionState:
        return next(self.iterate_states(problem, settings, ()))

    def iterate_states(
        self, problem: None, settings: ModelSelectionSettings, state: ModelSelectionState
    ) -> Iterator[ModelSelectionState]:
        for start in range(len(state), settings.trial_count, TRIALS_PER_STEP):
            state += tuple(_run_trial(settings, index) for index in range(start, start + TRIALS_PER_STEP))
            yield state

    def compute_results(
        self, problem: None, settings: ModelSelectionSettings, state: ModelSelectionState
    ) -> Mapping[str, Any]:
        results = {}
        for key, split in (("chosen_on_test", TEST), ("chosen_on_validation", VALIDATION)):
            errors = compute_selection_errors(state, split)
            results[key] = {"reported": errors.reported, "fresh": errors.fresh}
        return results
