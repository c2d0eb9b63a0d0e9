"""A data set: the features X, the target y, and each example's split label."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from mlgui.base.arrays import Array, Span
from mlgui.base.messages import Message, Text
from mlgui.data.table import TRAIN, Table

NameFormatter = Callable[[str], Text]  # maps the name of a column or a class to its display name


@dataclass(frozen=True, eq=False)
class Dataset:
    """The m usable rows of `table`, with n numeric features. Axis j < n is feature j, and axis n is y."""

    X: Array  # (m, n)
    y: Array  # (m,) regression targets, or indices into `class_names`
    split_labels: Array  # (m,) TRAIN, VALIDATION or TEST
    row_ids: Array  # (m,) a subset of `table.row_ids`
    feature_names: tuple[str, ...]
    target_name: str  # empty if there is no y, which is then all zeros
    class_names: tuple[str, ...] | None  # None for regression
    table: Table
    format_name: NameFormatter
    notes: tuple[Message, ...]  # what was left out or converted, for the user
    feature_sources: Mapping[str, str] = field(default_factory=dict)  # one-hot feature → categorical column
    omissions: Mapping[str, str] = field(default_factory=dict)  # see `FeatureSelection`
    centre_powers: bool = False  # whether polynomial terms may be taken about a centre

    @cached_property
    def source_columns(self) -> tuple[str, ...]:
        """The names of the table's columns that the features were made from."""
        return tuple(dict.fromkeys(self.feature_sources.get(name, name) for name in self.feature_names))

    @cached_property
    def training_mask(self) -> Array:
        """(m,) True for each training example."""
        return np.asarray(self.split_labels == TRAIN)

    @cached_property
    def row_indices(self) -> Array:
        """(m,) each example's row index in `table`."""
        has_all_rows = len(self.row_ids) == len(self.table)
        return np.arange(len(self.row_ids)) if has_all_rows else self.table.row_ids.searchsorted(self.row_ids)

    @cached_property
    def X_train(self) -> Array:
        """The training rows of X. Like X it is column-major, which makes column sums several times faster."""
        return self.X if self.training_mask.all() else self.X.T.compress(self.training_mask, axis=1).T

    @cached_property
    def y_train(self) -> Array:
        return self.y if self.training_mask.all() else self.y.compress(self.training_mask)

    @cached_property
    def feature_means(self) -> Array:
        """(n,) the mean of each feature over the training set, or zeros if that is empty."""
        row_count = len(self.X_train)
        return np.asarray(np.ones(row_count).dot(self.X_train) / max(1, row_count))

    @cached_property
    def axis_spans(self) -> tuple[Span, ...]:
        """The range to plot for each of the n + 1 axes."""
        spans = [compute_padded_span(column) for column in self.X.T]
        if self.class_names is None:
            spans.append(compute_padded_span(self.y))
        else:
            spans.append((-0.4, len(self.class_names) - 0.6))  # the class indices, with a margin of 0.4
        if (
            self.table.canvas_spans
            and self.is_editable
            and self.table.canvas_columns in (None, self.axis_columns)
        ):
            spans[:2] = self.table.canvas_spans
        return tuple(spans)

    @property
    def is_built_in(self) -> bool:
        """Whether the table is a built-in one, edited or not. Only those have translated names."""
        return self.format_name is not str

    @property
    def is_editable(self) -> bool:
        """Whether the examples lie in a plane: x against y, or two features with or without a class."""
        if not self.target_name:
            return len(self.feature_names) == 2
        max_feature_count = 1 if self.class_names is None else 2
        return 0 < len(self.feature_names) <= max_feature_count

    @property
    def axis_columns(self) -> tuple[str, str]:
        """The names of the columns on the x and y axes of an editable data set."""
        return self._axis_names[0], self._axis_names[1]

    @property
    def _axis_names(self) -> tuple[str, ...]:
        return (*self.feature_names, self.target_name)

    def get_axis_values(self, axis: int) -> Array:
        """Return (m,) the feature with the index `axis`, or y if `axis` is n."""
        return self.X[:, axis] if axis < len(self.feature_names) else self.y

    def get_axis_label(self, axis: int) -> Text:
        return self.format_name(self._axis_names[axis])

    def is_date_axis(self, axis: int) -> bool:
        name = self._axis_names[axis]
        return any(column.is_date and column.name == name for column in self.table.columns)

    def get_class_label(self, index: int) -> Text:
        """Return the display name of class `index`. A class named by an integer k is shown as "y = k"."""
        name = (self.class_names or ())[index]
        return f"y = {name}" if name.lstrip("-").isdecimal() else self.format_name(name)

    def select_rows(self, indices: Array) -> Dataset:
        """Return the data set of the examples at `indices`, with all of them in the training set."""
        split_labels = np.full(len(indices), TRAIN)
        return replace(
            self,
            X=self.X[indices],
            y=self.y[indices],
            split_labels=split_labels,
            row_ids=self.row_ids[indices],
        )


_NO_ROWS = np.empty(0)
EMPTY_DATASET = Dataset(np.empty((0, 0)), _NO_ROWS, _NO_ROWS, _NO_ROWS, (), "", None, Table(()), str, ())


def compute_padded_span(values: Array, margin_fraction: float = 0.08) -> Span:
    """Return the range of `values`, extended at each end by `margin_fraction` of its width.

    The result always has a positive width. Empty `values` are taken to range from 0 to 1.
    """
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    constant_margin = abs(high) / 2 or 1.0  # constant values have no width to take a fraction of
    margin = max(margin_fraction * (high - low), 1e-9 * abs(high)) if high > low else constant_margin
    return low - margin, high + margin
