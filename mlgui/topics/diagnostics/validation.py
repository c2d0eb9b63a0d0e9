"""The settings and the data check of the scenes that measure a validation error on the user's data."""

from dataclasses import replace

from mlgui.base.messages import InputError, msg
from mlgui.contract import shared_settings
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import require_training_rows
from mlgui.data.table import VALIDATION

HOLDOUT = replace(
    shared_settings.HOLDOUT,
    default=0.4,
    slider_range=(0.1, 0.9),
    limits=(0, 0.9),
    help=msg("The share of rows kept from training: half for validation, and half for the test."),
)


def require_validation_rows(dataset: Dataset) -> None:
    """Raise `InputError` unless `dataset` has both training rows and validation rows."""
    require_training_rows(dataset)
    if (dataset.split_labels == VALIDATION).any():
        return
    if dataset.table.split_labels is not None:
        raise InputError(
            msg("This needs validation rows, and the file's own split has none. Add Xval and yval.")
        )
    raise InputError(msg("This needs validation rows. Raise the held-out share, or add examples."))
