"""The last checks of a supervised run: against a constant prediction, and training against validation."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding, FindingCode
from mlgui.contract.run_result import AnyRunResult
from mlgui.contract.settings import SettingValues
from mlgui.data.dataset import Dataset
from mlgui.diagnosis.bias_variance import make_bias_variance_finding
from mlgui.diagnosis.convergence import Fix, find_fix
from mlgui.diagnosis.data_quality import diagnose_data

FIT_CODES = {FindingCode.HIGH_BIAS, FindingCode.HIGH_VARIANCE, FindingCode.SEPARABLE, FindingCode.SINGULAR}
MIN_ROW_COUNT = 20
MIN_VALIDATION_COUNT = 10
MIN_Z_SCORE = 1.645  # one-sided, at 5%
MIN_GAP_Z_SCORE = 2.6
MIN_ACCURACY_GAP = 0.2
MIN_ERROR_RATIO = 10  # of the validation cost to the training cost


class ModelErrors(NamedTuple):
    """The error rate for classes, or else the mean squared error in y's units."""

    train: float
    validation: float  # NaN if no rows are held out
    cost_ratio: float = 1.0  # validation over training cross-entropy, where the scene reports both

    @classmethod
    def from_accuracies(cls, result: AnyRunResult) -> ModelErrors:
        """From the results `train_accuracy` and `test_accuracy`."""
        results = result.compute_results()
        validation = results["test_accuracy"]
        return cls(1 - results["train_accuracy"], math.nan if validation is None else 1 - validation)


def complete_diagnosis[ResultT: AnyRunResult](
    result: ResultT,
    model_findings: list[Finding],
    measure_errors: Callable[[ResultT], ModelErrors],
    regularisers: Sequence[SettingValues] = (),
    has_custom_threshold: bool = False,
) -> list[Finding]:
    """Put the data's findings before `model_findings`, and add those on the errors that these do not explain.

    `regularisers` are changes of settings to try against overfitting. With `has_custom_threshold`,
    accuracy is not the aim, so it is not compared with the baseline.
    """
    dataset = result.dataset
    findings = diagnose_data(result) + model_findings
    codes = {finding.code for finding in findings}
    if len(dataset.y) < MIN_ROW_COUNT or codes - {
        *FIT_CODES,
        FindingCode.ROWS_DROPPED,
    }:  # the errors mean little yet
        return findings
    errors = measure_errors(result)
    if not codes & FIT_CODES and _has_large_gap(dataset, errors):
        findings.append(_describe_gap(result, errors, measure_errors, regularisers))
    if not has_custom_threshold and (evidence := _compare_with_baseline(dataset, errors)):
        title = msg("it does not clearly beat the baseline")
        if high_bias := next(
            (finding for finding in findings if finding.code == FindingCode.HIGH_BIAS), None
        ):
            findings.append(
                replace(high_bias, code=FindingCode.NO_BETTER_THAN_BASELINE, title=title, message=evidence)
            )
        else:
            message = msg("{evidence} Other features may say more about y.", evidence=evidence)
            findings.append(
                Finding(FindingCode.NO_BETTER_THAN_BASELINE, title, message, {}, msg("Choose other columns…"))
            )
    return findings


def _has_large_gap(dataset: Dataset, errors: ModelErrors) -> bool:
    count = len(dataset.y) - len(dataset.y_train)
    if count < MIN_VALIDATION_COUNT or math.isnan(errors.validation):
        return False
    gap = errors.validation - errors.train
    if dataset.class_names is None:
        return errors.validation > MIN_ERROR_RATIO * errors.train and gap > 0.25 * float(dataset.y.var())
    standard_error = math.sqrt(errors.validation * (1 - errors.validation) / count)
    has_accuracy_gap = gap >= max(MIN_ACCURACY_GAP, MIN_GAP_Z_SCORE * standard_error)
    return has_accuracy_gap or errors.cost_ratio > MIN_ERROR_RATIO


def _describe_gap[ResultT: AnyRunResult](
    result: ResultT,
    errors: ModelErrors,
    measure_errors: Callable[[ResultT], ModelErrors],
    regularisers: Sequence[SettingValues],
) -> Finding:
    dataset = result.dataset
    facts: dict[str, Any] = errors._asdict()
    if dataset.class_names is None:
        message = msg(
            "Its mean squared error is {train} in training, but {validation} in validation.", **facts
        )
    elif errors.cost_ratio > MIN_ERROR_RATIO:
        message = msg("Its validation cost is {cost_ratio} times its training cost.", **facts)
    else:
        message = msg(
            "Its error rate is {train:.0%} in training, but {validation:.0%} in validation.", **facts
        )

    def run_trial(fix: Fix) -> Fix | None:
        trial = measure_errors(result.rerun_with(fix))
        return fix if not _has_large_gap(dataset, trial) and trial.validation <= errors.validation else None

    if fix := find_fix(result.settings.to_dict(), regularisers, run_trial):
        return make_bias_variance_finding(False, message, fix, msg("Regularise more"))
    advice = msg("{evidence} It needs more examples, or fewer features.", evidence=message)
    return make_bias_variance_finding(False, advice, {}, None)


def _compare_with_baseline(dataset: Dataset, errors: ModelErrors) -> Message | None:
    """Return the evidence if a constant is as good, on the validation rows or else on the training rows."""
    has_validation = len(dataset.y) - len(dataset.y_train) >= MIN_VALIDATION_COUNT
    y = dataset.y[~dataset.training_mask] if has_validation else dataset.y_train
    error = errors.validation if has_validation else errors.train
    rows = msg("the validation rows") if has_validation else msg("its own training rows")
    if dataset.class_names is None:
        baseline_error = float(np.mean((y - dataset.y_train.mean()) ** 2))
        # On training rows, n features of pure noise remove χ²ₙ / m of the variance.
        n = len(dataset.feature_names)
        chance_gain = 0.02 if has_validation else min(0.5, (n + 2 * math.sqrt(2 * n)) / len(y))
        if not error > (1 - chance_gain) * baseline_error > 0:
            return None
        message = msg(
            "On {rows} its mean squared error is {error}. Always predicting the mean gives {baseline}.",
            rows=rows,
            error=error,
            baseline=baseline_error,
        )
    else:
        majority_class = int(np.bincount(dataset.y_train).argmax())
        baseline_error = float(np.mean(y != majority_class))
        chance_gain = MIN_Z_SCORE * math.sqrt(baseline_error * (1 - baseline_error) / len(y))
        if not error > baseline_error - min(chance_gain, baseline_error / 3) > 0:
            return None
        message = msg(
            "On {rows} its accuracy is {accuracy:.0%}. Always answering “{name}” gives {baseline:.0%}.",
            rows=rows,
            accuracy=1 - error,
            name=dataset.get_class_label(majority_class),
            baseline=1 - baseline_error,
        )
        if error < baseline_error:
            message = msg(
                "{evidence} On {count} rows, that gain may be chance.", evidence=message, count=len(y)
            )
    return message
