"""The search for a model that does clearly better than a run's own on unseen rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import check_cancellation
from mlgui.base.messages import InputError
from mlgui.contract.settings import SettingValues
from mlgui.data.dataset import Dataset
from mlgui.data.split import make_row_sort_keys
from mlgui.data.table import TEST, VALIDATION

MIN_ROW_COUNT = 20  # with fewer, sampling noise decides
MAX_TRAIN_ROW_COUNT = 600  # of a candidate model, so that the diagnosis is quick
MAX_CROSS_VALIDATED_ROW_COUNT = 900  # larger data is evaluated on one split
MAX_REPEATED_ROW_COUNT = 300  # smaller data is cross-validated twice
MIN_VALIDATION_ROW_COUNT = 200  # for the run's own validation set to be that split
MAX_VALIDATION_ROW_COUNT = 1500
FOLD_COUNT = 4
MIN_TRAIN_FRACTION = 0.65  # if the run trained on less, so do the folds: more rows would hide overfitting
MIN_ERROR_REDUCTION = 0.04  # in the error rate of a classifier
MIN_RELATIVE_REDUCTION = 0.2  # in the squared error of a regression
MIN_VARIANCE_REDUCTION = 0.004  # the same, as a fraction of the variance of y
MIN_Z_SCORE = 2.6  # allows for the many candidates that are tried
OUTLIER_ERROR_RATIO = 4  # a regression error this many times larger needs no significance test
MAX_ROW_ERROR = 1e30

# (changes of settings, training row indices, evaluation row indices) → a prediction per evaluation row
type Predictor = Callable[[SettingValues, Array, Array], Array]


@dataclass(frozen=True, eq=False)
class ValidationResult:
    """The errors of one model: 1 for a misclassified row, or its squared error over the variance of y."""

    changes: SettingValues
    row_errors: Array  # (repeat count, validation row count)
    train_error: float
    is_regression: bool

    @property
    def error(self) -> float:
        return float(self.row_errors.mean())

    @property
    def min_improvement(self) -> float:
        """The smallest reduction of `error` that is worth reporting."""
        if self.is_regression:
            return max(MIN_VARIANCE_REDUCTION, MIN_RELATIVE_REDUCTION * self.error)
        return MIN_ERROR_REDUCTION

    def is_clearly_better_than(self, other: ValidationResult) -> bool:
        """Apply a paired z-test to the square roots of the errors, so that no outlier dominates it."""
        gains = (np.sqrt(other.row_errors.clip(0, 1)) - np.sqrt(self.row_errors.clip(0, 1))).mean(axis=0)
        is_significant = gains.mean() >= MIN_Z_SCORE * gains.std() / np.sqrt(len(gains))
        has_outliers = self.is_regression and other.error > OUTLIER_ERROR_RATIO * self.error
        return bool(other.error - self.error >= other.min_improvement and (is_significant or has_outliers))


class CrossValidator:
    """Uses k folds on small data, where one split is too noisy, and one split on large data.

    The test rows are never used.
    """

    def __init__(self, dataset: Dataset, seed: int, predict: Predictor) -> None:
        self._y = dataset.y
        self._predict = predict
        self._variance = None if dataset.class_names else float(dataset.y.var()) or 1.0
        rows = np.argsort(make_row_sort_keys(dataset.row_ids, seed + 1))
        rows = rows[dataset.split_labels[rows] != TEST]
        m = len(rows)
        train_count = int(dataset.training_mask.sum())
        self._max_fold_row_count = train_count if train_count < MIN_TRAIN_FRACTION * m else m
        self._repeats: list[list[tuple[Array, Array]]] = []  # each fold's training and validation rows
        if m > MAX_CROSS_VALIDATED_ROW_COUNT:
            has_validation_set = m - train_count >= MIN_VALIDATION_ROW_COUNT
            validation_rows = (
                rows[~dataset.training_mask[rows]] if has_validation_set else rows[: m // FOLD_COUNT]
            )
            validation_rows = validation_rows[:MAX_VALIDATION_ROW_COUNT]
            train_rows = rows[dataset.training_mask[rows] & ~np.isin(rows, validation_rows)]
            self._repeats.append([(train_rows, validation_rows)])
            return
        for repeat in range(2 if m < MAX_REPEATED_ROW_COUNT else 1):
            fold_of_row = np.full(len(dataset.y), -1)
            fold_of_row[np.sort(rows)] = np.random.default_rng([seed, repeat]).permutation(m) % FOLD_COUNT
            self._repeats.append(
                [(rows[fold_of_row[rows] != k], np.flatnonzero(fold_of_row == k)) for k in range(FOLD_COUNT)]
            )

    def evaluate_model(
        self, changes: SettingValues, max_train_row_count: int | None = MAX_TRAIN_ROW_COUNT
    ) -> ValidationResult:
        """Train and evaluate the model with `changes`. `max_train_row_count` applies to a single split."""
        row_errors = []
        train_errors = []
        for folds in self._repeats:
            max_row_count = max_train_row_count if len(folds) == 1 else self._max_fold_row_count
            fold_errors = []
            for train_rows, validation_rows in folds:
                check_cancellation()
                train_rows = train_rows[:max_row_count]
                rows = np.concatenate([validation_rows, train_rows[:MAX_TRAIN_ROW_COUNT]])
                errors = self._compute_errors(self._predict(changes, train_rows, rows) - self._y[rows])
                fold_errors.append(errors[: len(validation_rows)])
                train_errors.append(errors[len(validation_rows) :].mean())
            row_order = np.argsort(np.concatenate([validation_rows for _, validation_rows in folds]))
            row_errors.append(np.concatenate(fold_errors)[row_order])
        train_error = float(np.mean(train_errors))
        return ValidationResult(changes, np.array(row_errors, float), train_error, bool(self._variance))

    def _compute_errors(self, residuals: Array) -> Array:
        errors: Array = (
            np.fmin(residuals**2 / self._variance, MAX_ROW_ERROR) if self._variance else residuals != 0
        )
        return errors


@dataclass(frozen=True, eq=False)
class ModelComparison:
    current: ValidationResult
    better: ValidationResult
    is_contradicted_by_holdout: bool = False  # the run's few validation rows favour the current model

    @property
    def underfits(self) -> bool:
        """Whether at least half of the gain comes from a lower training error."""
        train_gain = self.current.train_error - self.better.train_error
        return train_gain >= (self.current.error - self.better.error) / 2


def find_better_model(
    dataset: Dataset, seed: int, predict: Predictor, candidates: Sequence[SettingValues]
) -> ModelComparison | None:
    """Return the first of `candidates` that is close to the best of them, if it beats the current model.

    Order `candidates` from simple to flexible. They must not depend on the run, so that applying the
    winner leaves nothing better to find.
    """
    if len(dataset.y) < MIN_ROW_COUNT:
        return None
    validator = CrossValidator(dataset, seed, predict)
    try:
        current = validator.evaluate_model({}, None)
    except InputError:  # a fold lacks a class
        return None
    if current.error < current.min_improvement:
        return None
    winners = []
    for changes in candidates:
        try:
            result = validator.evaluate_model(changes)
        except InputError:  # this candidate exceeds a limit
            continue
        if result.is_clearly_better_than(current):
            winners.append(result)
    if not winners:
        return None
    best = min(winners, key=lambda result: result.error)
    better = next(result for result in winners if result.error <= best.error + best.min_improvement / 3)
    return ModelComparison(current, better, _is_contradicted_by_holdout(dataset, predict, better.changes))


def _is_contradicted_by_holdout(dataset: Dataset, predict: Predictor, changes: SettingValues) -> bool:
    train_rows = np.flatnonzero(dataset.training_mask)
    validation_rows = np.flatnonzero(dataset.split_labels == VALIDATION)
    if not dataset.class_names or not len(validation_rows) or len(dataset.y) > MAX_CROSS_VALIDATED_ROW_COUNT:
        return False

    def count_errors(changes: SettingValues) -> int:
        predictions = predict(changes, train_rows, validation_rows)
        return int(np.count_nonzero(predictions != dataset.y[validation_rows]))

    return count_errors({}) < count_errors(changes)
