"""The course's six remedies for bias and variance, each applied and compared with the diagnosis."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import iterate_cancellable
from mlgui.base.messages import InputError, Message, msg
from mlgui.contract import shared_settings
from mlgui.contract.finding import FindingCode
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import (
    ChoiceSetting,
    ControlLocation,
    Invalidates,
    NumberSetting,
    SettingHint,
    SettingValues,
)
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.data.split import make_row_sort_keys
from mlgui.data.table import VALIDATION
from mlgui.models import learning_curve
from mlgui.models.batch_fitter import BatchFitter, ModelSpec
from mlgui.models.polynomial_degree import find_max_fast_degree
from mlgui.topics.diagnostics.validation import HOLDOUT, require_validation_rows

MIN_RELATIVE_CHANGE = 0.05  # of the validation error, for a remedy to count as helping or harming
MIN_RELATIVE_EXCESS = 3 * MIN_RELATIVE_CHANGE  # of the validation error over J*, for a diagnosis
# J* is the lowest validation error over these models.
MAX_REFERENCE_DEGREE = 4
REFERENCE_LAMBDAS = (0.03, 1, 10)
RESAMPLE_COUNT = 4  # for each point of a learning curve
ROW_ORDER_SEED_OFFSET = 2  # makes the order of the training rows independent of the split


class Remedy(NamedTuple):
    label: Message
    fixes: FindingCode


REMEDIES = {
    "examples": Remedy(msg("More examples"), FindingCode.HIGH_VARIANCE),
    "fewer-features": Remedy(msg("Fewer features"), FindingCode.HIGH_VARIANCE),
    "more-features": Remedy(msg("More features"), FindingCode.HIGH_BIAS),
    "polynomial": Remedy(msg("Polynomial terms"), FindingCode.HIGH_BIAS),
    "lower-lambda": Remedy(msg("Lower λ"), FindingCode.HIGH_BIAS),
    "raise-lambda": Remedy(msg("Raise λ"), FindingCode.HIGH_VARIANCE),
}


class RemedySettings(SceneSettings):
    example_count = NumberSetting[int | None](
        key="examples",
        symbol="m",
        label=msg("Examples in use"),
        help=msg("The other training rows are kept back, to be collected."),
        default=None,
        slider_range=(2, 1000),
        limits=(2, 10**7),
        is_logarithmic=True,
        is_integer=True,
    )
    feature_count = NumberSetting[int | None](
        key="used_features",
        symbol="n",
        label=msg("Features in use"),
        help=msg("The first so many columns."),
        default=None,
        slider_range=(1, 8),
        limits=(1, 5000),
        is_integer=True,
    )
    degree = replace(shared_settings.DEGREE, slider_range=(1, 4), limits=shared_settings.DEGREE.slider_range)
    lam = shared_settings.LAMBDA
    holdout = HOLDOUT
    selected_remedy = ChoiceSetting(
        key="remedy",
        label=msg("Remedy"),
        help=msg("The one whose learning curve is shown."),
        default="examples",
        options={key: remedy.label for key, remedy in REMEDIES.items()},
        invalidates=Invalidates.VIEW,
        location=ControlLocation.PLOT,
    )


class RemedyProblem(NamedTuple):
    dataset: Dataset
    training_order: Array  # the indices of the training rows; a model with m examples uses the first m
    reference_error: float  # J*: the lowest validation error of a few models with all rows and features


class TrainingConfiguration(NamedTuple):
    """The data and the model that the settings select."""

    example_count: int
    feature_count: int
    model: ModelSpec

    @classmethod
    def from_settings(cls, problem: RemedyProblem, settings: RemedySettings) -> Self:
        """Limit the counts to the data. The automatic counts leave examples and features to add."""
        m = len(problem.training_order)
        n = len(problem.dataset.feature_names)
        example_count = settings.example_count or max(2, m // 6)
        feature_count = settings.feature_count or max(1, n * 3 // 4)
        return cls(min(example_count, m), min(feature_count, n), ModelSpec.from_settings(settings))


class RemedyOutcome(NamedTuple):
    changes: SettingValues  # one setting, or none for the baseline and for a remedy that cannot be applied
    training_error: float
    validation_error: float


class RemedyState(NamedTuple):
    baseline: RemedyOutcome  # with no remedy
    outcomes: Mapping[str, RemedyOutcome]  # of the remedies applied so far, by key

    def get_changes(self, remedy_key: str) -> SettingValues:
        """Return the changes of that remedy, which are empty until it has been applied."""
        return self.outcomes.get(remedy_key, self.baseline).changes


class LearningCurve(NamedTuple):
    sizes: list[int]
    errors: list[Array]  # (resamples, 2) training and validation, for each size


class RemedyPlotData(NamedTuple):
    before: LearningCurve
    after: LearningCurve  # with the selected remedy


def _list_remedy_changes(problem: RemedyProblem, settings: RemedySettings) -> dict[str, SettingValues]:
    """Return each remedy's changes by its key. They are empty if the setting is already at its limit."""
    current = TrainingConfiguration.from_settings(problem, settings)
    m, n, model = current
    max_degree = int(RemedySettings.degree.allowed_range[1])
    max_lambda = RemedySettings.lam.allowed_range[1]
    candidates: dict[str, SettingValues] = {
        "examples": {"examples": min(4 * m, len(problem.training_order))},
        "fewer-features": {"used_features": max(1, n * 2 // 3)},
        "more-features": {"used_features": min(math.ceil(1.5 * n), len(problem.dataset.feature_names))},
        "polynomial": {"degree": min(model.degree + 1, max_degree)},
        "lower-lambda": {"lambda": model.lam / 10},
        "raise-lambda": {"lambda": min(10 * model.lam or 1.0, max_lambda)},
    }

    def has_effect(changes: SettingValues) -> bool:
        return TrainingConfiguration.from_settings(problem, settings.with_changes(changes)) != current

    return {key: changes if has_effect(changes) else {} for key, changes in candidates.items()}


def _create_fitter(problem: RemedyProblem, configuration: TrainingConfiguration) -> BatchFitter:
    """Return a fitter for the examples and features of `configuration`, with all validation rows."""
    dataset = problem.dataset
    m, n, model = configuration
    rows = np.append(problem.training_order[:m], np.flatnonzero(dataset.split_labels == VALIDATION))
    subset = replace(
        dataset.select_rows(rows),
        X=dataset.X[rows, :n],
        feature_names=dataset.feature_names[:n],
        split_labels=dataset.split_labels[rows],
    )
    return BatchFitter(subset, model.degree)


def _measure_outcome(
    problem: RemedyProblem, settings: RemedySettings, changes: SettingValues
) -> RemedyOutcome:
    configuration = TrainingConfiguration.from_settings(problem, settings.with_changes(changes))
    fitter = _create_fitter(problem, configuration)
    all_rows = np.arange(configuration.example_count)
    errors = learning_curve.compute_errors(fitter, configuration.model, all_rows[None])
    training_error, validation_error = errors[0].tolist()
    return RemedyOutcome(changes, training_error, validation_error)


def _compute_learning_curve(problem: RemedyProblem, settings: RemedySettings) -> LearningCurve:
    configuration = TrainingConfiguration.from_settings(problem, settings)
    fitter = _create_fitter(problem, configuration)
    sizes = learning_curve.select_training_sizes(configuration.example_count)
    errors = []
    for size in iterate_cancellable(sizes):
        subsets = learning_curve.sample_subsets(sizes[-1], size, RESAMPLE_COUNT, settings.seed)
        errors.append(learning_curve.compute_errors(fitter, configuration.model, subsets))
    return LearningCurve(sizes, errors)


def decompose_excess_error(problem: RemedyProblem, outcome: RemedyOutcome) -> tuple[float, float]:
    """Split J_cv − J* into the bias term J_train − J* and the variance term J_cv − J_train."""
    bias = outcome.training_error - problem.reference_error
    variance = outcome.validation_error - outcome.training_error
    return bias, variance


def diagnose_outcome(problem: RemedyProblem, outcome: RemedyOutcome) -> FindingCode | None:
    """Return which term of the excess error is larger, or None if the validation error is close to J*."""
    if outcome.validation_error < (1 + MIN_RELATIVE_EXCESS) * problem.reference_error:
        return None
    bias, variance = decompose_excess_error(problem, outcome)
    return FindingCode.HIGH_BIAS if bias > variance else FindingCode.HIGH_VARIANCE


def is_improvement(outcome: RemedyOutcome, baseline: RemedyOutcome) -> bool:
    """Return whether the validation error fell by more than `MIN_RELATIVE_CHANGE`."""
    return outcome.validation_error < (1 - MIN_RELATIVE_CHANGE) * baseline.validation_error


def _shuffle_training_rows(dataset: Dataset, seed: int) -> Array:
    """Return the training rows' indices. One row of each class comes first, so a short prefix has all."""
    rows = np.flatnonzero(dataset.training_mask)
    sort_keys = make_row_sort_keys(dataset.row_ids[rows], seed + ROW_ORDER_SEED_OFFSET)
    order: Array = rows[np.argsort(sort_keys)]
    if not dataset.class_names:
        return order
    _, first_indices = np.unique(dataset.y[order], return_index=True)
    return np.append(order[first_indices], np.delete(order, first_indices))


class RemediesScene(Scene[RemedySettings, RemedyProblem, RemedyState, RemedyPlotData]):
    """Step 0 measures the baseline, and each later step applies one remedy to it."""

    info = SceneInfo(
        title=msg("Remedies"),
        question=msg("What should I try next?"),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.diagnostics.interventions_view:RemediesView",
    )
    settings_class = RemedySettings
    data_requirements = DataRequirements(
        ("mixed", "ames", "cancer", "microchips"), is_classification=None, has_test_set=True
    )
    dataset_defaults = {
        "mixed": {"degree": 2, "lambda": 0.3, "examples": 50},
        "microchips": {"size": 600, "examples": 100},
    }
    result_keys = ("diagnosis", "train_cost", "validation_cost", "remedies")

    def prepare_problem(self, dataset: Dataset, settings: RemedySettings) -> RemedyProblem:
        require_validation_rows(dataset)
        fitter = BatchFitter(dataset, find_max_fast_degree(dataset, MAX_REFERENCE_DEGREE))
        reference_error = min(
            fitter.fit(ModelSpec(degree, lam)).compute_cost(VALIDATION)
            for degree in range(1, fitter.degree + 1)
            for lam in REFERENCE_LAMBDAS
        )
        return RemedyProblem(dataset, _shuffle_training_rows(dataset, settings.seed), reference_error)

    def get_setting_hints(
        self, problem: RemedyProblem, settings: RemedySettings
    ) -> Mapping[str, SettingHint]:
        current = TrainingConfiguration.from_settings(problem, settings)
        m = len(problem.training_order)
        n = len(problem.dataset.feature_names)
        return {
            "examples": SettingHint(slider_range=(2, max(3, m)), auto_value=current.example_count),
            "used_features": SettingHint(
                slider_range=(1, max(2, n)), auto_value=current.feature_count, is_hidden=n == 1
            ),
        }

    def get_max_step_count(self, problem: RemedyProblem, settings: RemedySettings) -> int:
        return len(REMEDIES)

    def create_initial_state(
        self, problem: RemedyProblem, settings: RemedySettings, previous: RemedyState | None
    ) -> RemedyState:
        return RemedyState(_measure_outcome(problem, settings, {}), {})

    def iterate_states(
        self, problem: RemedyProblem, settings: RemedySettings, state: RemedyState
    ) -> Iterator[RemedyState]:
        for key, changes in _list_remedy_changes(problem, settings).items():
            if key in state.outcomes:
                continue
            try:
                outcome = _measure_outcome(problem, settings, changes)
            except InputError:  # the changed model exceeds a limit, such as that on the number of terms
                outcome = state.baseline
            state = RemedyState(state.baseline, {**state.outcomes, key: outcome})
            yield state

    def compute_plot_data(
        self, problem: RemedyProblem, settings: RemedySettings, state: RemedyState
    ) -> RemedyPlotData:
        changed_settings = settings.with_changes(state.get_changes(settings.selected_remedy))
        return RemedyPlotData(
            before=_compute_learning_curve(problem, settings),
            after=_compute_learning_curve(problem, changed_settings),
        )

    def compute_results(
        self, problem: RemedyProblem, settings: RemedySettings, state: RemedyState
    ) -> Mapping[str, Any]:
        diagnosis = diagnose_outcome(problem, state.baseline)
        remedies = {
            key: {
                "change": outcome.changes,
                "predicted_to_help": REMEDIES[key].fixes is diagnosis,
                "helped": is_improvement(outcome, state.baseline),
                "validation_cost": outcome.validation_error,
            }
            for key, outcome in state.outcomes.items()
        }
        return {
            "diagnosis": diagnosis.value if diagnosis else None,
            "train_cost": state.baseline.training_error,
            "validation_cost": state.baseline.validation_error,
            "remedies": remedies,
        }
