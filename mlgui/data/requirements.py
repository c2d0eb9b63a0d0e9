"""What a scene requires of its data, and checks of a training set against it."""

from dataclasses import dataclass

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.data.dataset import Dataset
from mlgui.data.table import Table


@dataclass(frozen=True)
class DataRequirements:
    """The data that a scene accepts, and how a table is turned into its data set."""

    source_ids: tuple[str, ...]  # built-in data sets, the default first; empty if the scene takes no data
    is_classification: bool | None = False  # None: classification or regression, depending on the values of y
    is_supervised: bool = True  # False: there is no y, and the default features leave out a label column
    is_image: bool = False  # the rows must be the pixels of an image
    feature_count: int | None = None  # None: any number
    has_test_set: bool = False  # divide the held-out rows equally between validation and test
    max_class_count: int = limits.MAX_CLASS_COUNT  # that the user can draw points of
    with_categories: bool = True  # whether categorical columns are features by default
    is_target_optional: bool = (
        False  # y is used only if it is chosen, marked by the file, or has a target name
    )

    def accepts_table(self, table: Table) -> bool:
        """Return whether the scene takes data, and `table` is an image exactly if one is required."""
        return bool(self.source_ids) and self.is_image == (table.image_size is not None)


def require_training_rows(data: Dataset, min_count: int = 2) -> None:
    """Raise InputError if `data` has fewer than `min_count` training examples."""
    training_count = int(np.count_nonzero(data.training_mask))
    if training_count < min_count:
        message = msg(
            "This needs at least {least} training examples, and there are {count}.",
            least=min_count,
            count=training_count,
        )
        raise InputError(message)


def require_training_classes(data: Dataset, exactly_two: bool = False) -> Array:
    """Return the indices of the classes that have training examples.

    Raise InputError if there are fewer than two or, with `exactly_two`, more than two.
    """
    require_training_rows(data)
    class_indices = np.flatnonzero(np.bincount(data.y_train))
    class_count = len(class_indices)
    if class_count < 2:
        raise InputError(msg("Every training example is of one class. Add examples of a second class."))
    if exactly_two and class_count > 2:
        raise InputError(msg("This scene needs two classes, and the data has {count}.", count=class_count))
    return class_indices
