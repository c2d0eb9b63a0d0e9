"""A learning curve on a small sample predicts whether training on all rows would help."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.contract import shared_settings
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import Invalidates, NumberSetting
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.data.split import make_row_sort_keys
from mlgui.data.table import TRAIN, VALIDATION
from mlgui.engine.features import polynomial
from mlgui.models import learning_curve
from mlgui.models.batch_fitter import BatchFitter, ModelSpec

# The training and validation errors (subset count, 2) at each size of the curve, and then of the check.
type SubsampleState = tuple[Array, ...]

MAX_CHECK_ROW_COUNT = 20_000
MAX_CHECK_CELL_COUNT = limits.MAX_CELL_COUNT // 10  # of its polynomial features
MAX_VALIDATION_ROW_COUNT = 4000
SUBSET_COUNT = 2  # that each point of the curve averages
MIN_GAP_FRACTION = 0.1  # of the validation error, for more rows to be worth training on


class SubsampleSettings(SceneSettings):
    degree = replace(shared_settings.DEGREE, slider_range=(1, 4), limits=shared_settings.DEGREE.slider_range)
    lam = replace(shared_settings.LAMBDA, default=0.1)
    sample_size = NumberSetting(
        key="sample",
        label=msg("Rows in the sample"),
        help=msg("Where the learning curve ends."),
        default=1000,
        slider_range=(50, 3000),
        limits=(2, 100_000),
        is_logarithmic=True,
        is_integer=True,
        invalidates=Invalidates.START,
    )
    holdout = shared_settings.HOLDOUT


class SubsampleProblem(NamedTuple):
    dataset: Dataset
    training_rows: Array  # indices in `dataset`, shuffled
    validation_rows: Array

    def create_fitter(self, m: int, degree: int) -> BatchFitter:
        """Return a fitter for the first `m` training rows and all the validation rows."""
        training_rows = self.training_rows[:m]
        subset = self.dataset.select_rows(np.append(training_rows, self.validation_rows))
        split_labels = np.repeat([TRAIN, VALIDATION], [len(training_rows), len(self.validation_rows)])
        return BatchFitter(replace(subset, split_labels=split_labels), degree)


def select_curve_sizes(problem: SubsampleProblem, settings: SubsampleSettings) -> list[int]:
    """Return the training-set sizes of the learning curve. The last is that of the sample."""
    return learning_curve.select_training_sizes(min(settings.sample_size, len(problem.training_rows)))


def select_check_size(problem: SubsampleProblem, settings: SubsampleSettings) -> int:
    """Return the size of the large training set that checks the prediction. It is at least the sample's."""
    term_count = polynomial.count_terms(len(problem.dataset.feature_names), settings.degree)
    max_size = min(MAX_CHECK_ROW_COUNT, MAX_CHECK_CELL_COUNT // term_count)
    return min(len(problem.training_rows), max(settings.sample_size, max_size))


def has_generalisation_gap(errors: Array) -> bool:
    """Return whether the training error is more than `MIN_GAP_FRACTION` below the validation error."""
    training_error, validation_error = errors.mean(axis=0)
    return bool(validation_error - training_error > MIN_GAP_FRACTION * validation_error)


class SubsampleScene(Scene[SubsampleSettings, SubsampleProblem, SubsampleState]):
    info = SceneInfo(
        title=msg("Try a sample"),
        question=msg("Are the millions worth it?"),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.stochastic.subsample_view:SubsampleView",
    )
    settings_class = SubsampleSettings
    data_requirements = DataRequirements(("mixed", "ames", "shuttle"), is_classification=None)
    dataset_defaults = {"mixed": {"size": 200_000, "degree": 3}}
    result_keys = ("worth_it", "m", "train", "validation")

    def prepare_problem(self, dataset: Dataset, settings: SubsampleSettings) -> SubsampleProblem:
        row_order = np.argsort(make_row_sort_keys(dataset.row_ids, settings.seed + 1))
        is_training = dataset.training_mask[row_order]
        training_rows = row_order[is_training]
        validation_rows = row_order[~is_training][:MAX_VALIDATION_ROW_COUNT]
        if len(training_rows) < learning_curve.MIN_SIZE or not len(validation_rows):
            raise InputError(msg("This needs two training rows or more, and some held out."))
        return SubsampleProblem(dataset, training_rows, validation_rows)

    def get_max_step_count(self, problem: SubsampleProblem, settings: SubsampleSettings) -> int:
        return len(select_curve_sizes(problem, settings))

    def create_initial_state(
        self, problem: SubsampleProblem, settings: SubsampleSettings, previous: SubsampleState | None
    ) -> SubsampleState:
        return next(self.iterate_states(problem, settings, ()))

    def iterate_states(
        self, problem: SubsampleProblem, settings: SubsampleSettings, state: SubsampleState
    ) -> Iterator[SubsampleState]:
        model = ModelSpec.from_settings(settings)
        curve_sizes = select_curve_sizes(problem, settings)
        sample_size = curve_sizes[-1]
        fitter = problem.create_fitter(sample_size, model.degree)
        for size in curve_sizes[len(state) :]:
            row_subsets = learning_curve.sample_subsets(sample_size, size, SUBSET_COUNT, settings.seed)
            state = (*state, learning_curve.compute_errors(fitter, model, row_subsets))
            yield state
        if len(state) == len(curve_sizes):
            check_size = select_check_size(problem, settings)
            fitter = problem.create_fitter(check_size, model.degree)
            yield (*state, learning_curve.compute_errors(fitter, model, np.arange(check_size)[None]))

    def compute_results(
        self, problem: SubsampleProblem, settings: SubsampleSettings, state: SubsampleState
    ) -> Mapping[str, Any]:
        curve_sizes = select_curve_sizes(problem, settings)
        curve_errors = state[: len(curve_sizes)]
        training_errors, validation_errors = np.array([errors.mean(axis=0) for errors in state]).T
        return {
            "worth_it": has_generalisation_gap(curve_errors[-1]),
            "m": [*curve_sizes, select_check_size(problem, settings)][: len(state)],
            "train": training_errors,
            "validation": validation_errors,
        }
