"""Faults in the data itself, which are checked before the model: leakage, markers and dropped rows."""

import re

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import iterate_cancellable
from mlgui.base.messages import format_number, msg
from mlgui.contract.data_selection import DataSelection
from mlgui.contract.finding import Finding, FindingCode
from mlgui.contract.run_result import AnyRunResult
from mlgui.data.dataset import Dataset
from mlgui.engine.features.relevance import compute_rank_correlation, compute_rule_error
from mlgui.models.feature_ranking import rank_features, sample_training_rows

MARKER_PATTERN = re.compile(r"-?9{3,}(\.9*)?|-99(\.9*)?|-9(\.9+)?|-[1-9]0{2,}|-32768")
MIN_DISTINCT_COUNT = 8  # of a column's other values, for one value to stand out
MIN_DROPPED_FRACTION = 0.1
MIN_DROPPED_COUNT = 5
MIN_LEAKAGE_ROW_COUNT = 30
MAX_LEAKAGE_CANDIDATE_COUNT = 12
# The part of y that a feature leaves unexplained, as a fraction of what a constant prediction leaves.
MAX_LEAK_ERROR = 0.03
MAX_LEAK_VARIANCE = 0.002
MIN_ORDINARY_ERROR = 0.15
MIN_VALLEY_RATIO = 4  # of the spacing of values at the boundary between two clusters to that near it


def diagnose_data(result: AnyRunResult) -> list[Finding]:
    """Return the first fault of the run's data. Its fix may remove the others."""
    dataset = result.dataset
    selection = result.data_selection
    if not len(dataset.y):
        return []
    return (
        _find_missing_marker(dataset, selection)
        or _find_leakage(dataset, selection)
        or _find_dropped_rows(dataset, selection)
    )


def _is_marker(value: float, values: Array) -> bool:
    """Return whether the extreme `value` is a conventional marker, and lies apart from the other `values`."""
    if not MARKER_PATTERN.fullmatch(f"{value:.10g}"):
        return False
    others = values[values != value]
    if len(np.unique(others[:5000])) < MIN_DISTINCT_COUNT:
        return False
    distance = np.abs(others - value).min() / np.ptp(others)
    is_repeated = len(values) - len(others) > 1
    is_only_negative = value < 0 <= others.min()
    return bool(distance > (1 if is_repeated else 3) or (is_repeated and is_only_negative))


def _find_missing_marker(dataset: Dataset, selection: DataSelection) -> list[Finding]:
    has_numeric_target = bool(dataset.target_name) and dataset.class_names is None
    axis_count = len(dataset.feature_names) + (1 if has_numeric_target else 0)
    for axis in iterate_cancellable(range(axis_count)):
        values = dataset.get_axis_values(axis)
        for value in (float(values.min()), float(values.max())):
            if _is_marker(value, values):
                others = values[values != value]
                message = msg(
                    "“{name}” holds {value} in {count} rows, and its other values lie from {low} to {high}. "
                    "It is most likely a marker for a missing value, but the model takes it as a number.",
                    name=dataset.get_axis_label(axis),
                    value=format_number(value, 6),
                    count=len(values) - len(others),
                    low=float(others.min()),
                    high=float(others.max()),
                )
                action = msg("Treat “{text}” as missing", text=format_number(value, 6))
                fix = {"missing": (*selection.missing, f"{value:.10g}")}
                return [
                    Finding(
                        FindingCode.MISSING_MARKER, msg("a number marks missing values"), message, fix, action
                    )
                ]
    return []


def _measure_unexplained(dataset: Dataset, name: str, rows: Array) -> float:
    """Return the error of predicting y from the column `name` alone, as a fraction of a constant's error."""
    column = dataset.table.get_column(name)
    x = np.nan_to_num(column.values[dataset.row_indices[rows]], nan=np.inf)
    y = dataset.y[rows]
    if dataset.class_names is None:
        return 1 - compute_rank_correlation(x, y) ** 2
    baseline_error = 1 - np.bincount(y).max() / len(y)
    return float(compute_rule_error(x, y, is_ordered=column.levels is None) / baseline_error)


def _find_leakage(dataset: Dataset, selection: DataSelection) -> list[Finding]:
    rows = sample_training_rows(dataset)
    y = dataset.y[rows]
    if (
        not dataset.target_name
        or len(dataset.source_columns) < 2
        or len(rows) < MIN_LEAKAGE_ROW_COUNT
        or not np.ptp(y)
    ):
        return []
    if dataset.class_names is not None and len(y) - np.bincount(y).max() < MIN_LEAKAGE_ROW_COUNT / 3:
        return []  # a few examples are told apart by chance
    ranked_names = (dataset.feature_names[index] for index in rank_features(dataset))
    sources = [*dict.fromkeys(dataset.feature_sources.get(name, name) for name in ranked_names)]
    errors = {
        name: _measure_unexplained(dataset, name, rows) for name in sources[:MAX_LEAKAGE_CANDIDATE_COUNT]
    }
    max_error = MAX_LEAK_VARIANCE if dataset.class_names is None else MAX_LEAK_ERROR
    if dataset.class_names is not None and len(sources) == 2:
        max_error = 0  # a boundary in the plane is often almost parallel to an axis
    leaks = [name for name, error in errors.items() if error <= max_error]
    other_errors = [error for error in errors.values() if error > max_error]
    # Where several features predict y well, the task is easy and nothing has leaked.
    if not 0 < len(leaks) <= max(1, len(sources) / 3) or min(other_errors) < MIN_ORDINARY_ERROR:
        return []
    if (
        len(sources) == 2
        and dataset.class_names is not None
        and _has_separate_clusters(dataset, leaks[0], rows)
    ):
        return []
    message = msg(
        "“{name}” alone predicts “{target}” almost perfectly, and no ordinary feature comes close. "
        "If it is derived from y, or known only afterwards, the score will not hold on new data.",
        name=dataset.format_name(leaks[0]),
        target=dataset.format_name(dataset.target_name),
    )
    action = msg("Exclude {names}", names=[dataset.format_name(name) for name in leaks])
    return [
        Finding(
            FindingCode.LEAKAGE,
            msg("a feature reveals y"),
            message,
            {"exclude": (*selection.excluded, *leaks)},
            action,
        )
    ]


def _has_separate_clusters(dataset: Dataset, name: str, rows: Array) -> bool:
    """Return whether the classes are clusters along `name`, as opposed to a copy or a threshold of it."""
    x = dataset.table.get_column(name).values[dataset.row_indices[rows]]
    if len(np.unique(x)) <= len(x) / 2:
        return False
    order = np.argsort(x)
    y = dataset.y[rows][order]
    boundary = np.count_nonzero(y == y[0])  # the rank at which the lowest class ends
    spacings = np.diff(x[order])
    at_boundary = spacings[max(0, boundary - 3) : boundary + 2].mean()
    nearby = np.median(spacings[max(0, boundary - len(x) // 5) : boundary + len(x) // 5])
    return bool(at_boundary > MIN_VALLEY_RATIO * nearby)


def _find_dropped_rows(dataset: Dataset, selection: DataSelection) -> list[Finding]:
    row_count = len(dataset.table)
    min_count = max(MIN_DROPPED_COUNT, MIN_DROPPED_FRACTION * row_count)
    if row_count - len(dataset.y) < min_count or dataset.table.impute_missing:
        return []
    has_target = (
        ~np.isnan(dataset.table.get_column(dataset.target_name).values) if dataset.target_name else True
    )
    missing_counts = {
        name: int(np.count_nonzero(np.isnan(dataset.table.get_column(name).values) & has_target))
        for name in iterate_cancellable(dataset.source_columns)
    }
    name = max(missing_counts, key=missing_counts.__getitem__)
    if missing_counts[name] < min_count:
        return []
    message = msg(
        "“{name}” is missing in {count} of {total} rows, and those rows are dropped. {remaining} are left.",
        name=dataset.format_name(name),
        count=missing_counts[name],
        total=row_count,
        remaining=len(dataset.y),
    )
    title = msg("many rows are dropped")
    if missing_counts[name] > row_count / 2 and len(missing_counts) > 1:
        action = msg("Exclude {names}", names=[dataset.format_name(name)])
        return [
            Finding(
                FindingCode.ROWS_DROPPED, title, message, {"exclude": (*selection.excluded, name)}, action
            )
        ]
    return [
        Finding(FindingCode.ROWS_DROPPED, title, message, {"gaps": "fill"}, msg("Fill in missing values"))
    ]
