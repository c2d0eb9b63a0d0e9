"""The test accuracy of four algorithms against m, with features that determine y and without."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import check_cancellation
from mlgui.base.messages import Message, msg
from mlgui.base.timing import make_log_spaced_sizes
from mlgui.contract import shared_settings
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, Invalidates, NumberSetting
from mlgui.data.dataset import Dataset
from mlgui.data.dataset_builder import make_dataset
from mlgui.data.requirements import DataRequirements
from mlgui.data.table import Column, Table, make_numbered_columns
from mlgui.models.batch_fitter import BatchFitter, ModelSpec

TEST_SIZE = 2000
MIN_TRAINING_SIZE = 20
FEATURE_LIMIT = 1.7  # a feature that is uniform within ± this has a variance of about 1
NEIGHBOUR_COUNT = 5
NEIGHBOUR_CHUNK_COUNT = 20  # bounds the size of the distance matrix, and the time between cancellation checks
# The columns of X in each feature set. Columns 0 and 1 nearly determine y, 2 is weak, and 3 and 4 are noise.
FEATURE_SETS = {"informative": slice(0, 3), "uninformative": slice(2, 5)}
FEATURE_COUNT = 5


class ComparedAlgorithm(NamedTuple):
    label: Message
    model: ModelSpec | None  # None for nearest neighbours


ALGORITHMS = {
    "linear": ComparedAlgorithm(msg("logistic, straight"), ModelSpec(degree=1, lam=0.1)),
    "polynomial": ComparedAlgorithm(msg("logistic, degree 5"), ModelSpec(degree=5, lam=0.1)),
    "network": ComparedAlgorithm(msg("network"), ModelSpec(lam=0.05, hidden=16)),
    "neighbours": ComparedAlgorithm(msg("5 nearest neighbours"), None),
}


class DataSizeSettings(SceneSettings):
    max_training_size = NumberSetting(
        key="largest_m",
        label=msg("Most examples"),
        help=msg("The largest training set."),
        default=5000,
        slider_range=(50, 10_000),
        limits=(MIN_TRAINING_SIZE, 200_000),
        is_logarithmic=True,
        is_integer=True,
        invalidates=Invalidates.DATA,
    )
    noise = replace(shared_settings.NOISE, default=0.05, location=ControlLocation.MAIN)


class SyntheticDataset(NamedTuple):
    """`TEST_SIZE` test rows, followed by the training rows."""

    X: Array  # (rows, FEATURE_COUNT)
    y: Array  # (rows,) 0 or 1


class DataSizeTrial(NamedTuple):
    training_size: int
    feature_set: str  # a key of `FEATURE_SETS`
    algorithm: str  # a key of `ALGORITHMS`


type DataSizeState = tuple[float, ...]  # the test accuracy of each trial so far


def _predict_by_nearest_neighbours(X_train: Array, y_train: Array, X_test: Array) -> Array:
    """Return the majority label among the `NEIGHBOUR_COUNT` training rows nearest to each row of `X_test`."""
    half_squared_norms = (X_train * X_train).sum(axis=1) / 2
    mean_labels = []
    for chunk in np.array_split(X_test, NEIGHBOUR_CHUNK_COUNT):
        check_cancellation()
        # ‖x‖²/2 − q·x orders the training rows x as their distance from the query q does.
        nearest: Array = np.argpartition(half_squared_norms - chunk @ X_train.T, NEIGHBOUR_COUNT - 1, axis=1)
        mean_labels.append(y_train[nearest[:, :NEIGHBOUR_COUNT]].mean(axis=1))
    return np.asarray(np.concatenate(mean_labels) > 0.5)


def _predict_by_model(model: ModelSpec, X_train: Array, y_train: Array, X_test: Array) -> Array:
    table = Table((*make_numbered_columns(X_train), Column("y", y_train, ("0", "1"))))
    dataset = make_dataset(table, DataRequirements((), is_classification=True))
    return BatchFitter(dataset, model.degree).fit(model).predict(X_test)


def _measure_accuracy(problem: SyntheticDataset, trial: DataSizeTrial) -> float:
    X = problem.X[:, FEATURE_SETS[trial.feature_set]]
    training_rows = slice(TEST_SIZE, TEST_SIZE + trial.training_size)
    model = ALGORITHMS[trial.algorithm].model
    if model is None:
        predicted = _predict_by_nearest_neighbours(X[training_rows], problem.y[training_rows], X[:TEST_SIZE])
    else:
        predicted = _predict_by_model(model, X[training_rows], problem.y[training_rows], X[:TEST_SIZE])
    return float(np.mean(predicted == problem.y[:TEST_SIZE]))


def _list_training_sizes(settings: DataSizeSettings) -> list[int]:
    return make_log_spaced_sizes(MIN_TRAINING_SIZE, settings.max_training_size)


def _list_trials(settings: DataSizeSettings) -> list[DataSizeTrial]:
    return list(map(DataSizeTrial._make, product(_list_training_sizes(settings), FEATURE_SETS, ALGORITHMS)))


def get_accuracy_curve(
    settings: DataSizeSettings, state: DataSizeState, feature_set: str, algorithm: str
) -> dict[int, float]:
    """Return the test accuracies of `algorithm` on `feature_set` that `state` has, by training size."""
    return {
        trial.training_size: accuracy
        for trial, accuracy in zip(_list_trials(settings), state, strict=False)
        if trial.feature_set == feature_set and trial.algorithm == algorithm
    }


class DataSizeScene(Scene[DataSizeSettings, SyntheticDataset, DataSizeState]):
    """Each step trains one algorithm on one feature set at one training size."""

    info = SceneInfo(
        title=msg("More data"),
        question=msg("When does more data beat a better algorithm?"),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.diagnostics.data_size_view:DataSizeView",
    )
    settings_class = DataSizeSettings
    data_requirements = DataRequirements(())
    result_keys = ("sizes", *FEATURE_SETS)

    def prepare_problem(self, dataset: Dataset, settings: DataSizeSettings) -> SyntheticDataset:
        rng = np.random.default_rng(settings.seed)
        row_count = TEST_SIZE + settings.max_training_size
        samples = rng.uniform(-FEATURE_LIMIT, FEATURE_LIMIT, (row_count, FEATURE_COUNT + 1))
        X = samples[:, :-1]
        label_noise = settings.noise * samples[:, -1]
        z = np.sin(2 * X[:, 0]) * X[:, 1] + 0.3 * X[:, 2] + label_noise
        y = (z > 0).astype(float)
        y[TEST_SIZE : TEST_SIZE + 2] = 0, 1  # so that the smallest training set has both classes
        return SyntheticDataset(X, y)

    def get_max_step_count(self, problem: SyntheticDataset, settings: DataSizeSettings) -> int:
        return len(_list_trials(settings)) - 1

    def create_initial_state(
        self, problem: SyntheticDataset, settings: DataSizeSettings, previous: DataSizeState | None
    ) -> DataSizeState:
        return next(self.iterate_states(problem, settings, ()))

    def iterate_states(
        self, problem: SyntheticDataset, settings: DataSizeSettings, state: DataSizeState
    ) -> Iterator[DataSizeState]:
        for trial in _list_trials(settings)[len(state) :]:
            state = (*state, _measure_accuracy(problem, trial))
            yield state

    def compute_results(
        self, problem: SyntheticDataset, settings: DataSizeSettings, state: DataSizeState
    ) -> Mapping[str, Any]:
        results: dict[str, Any] = {"sizes": _list_training_sizes(settings)}
        for feature_set in FEATURE_SETS:
            results[feature_set] = {
                algorithm: list(get_accuracy_curve(settings, state, feature_set, algorithm).values())
                for algorithm in ALGORITHMS
            }
        return results
