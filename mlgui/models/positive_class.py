"""Which of two classes counts as y = 1."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, Invalidates, SettingHint, TextSetting
from mlgui.data.dataset import Dataset

POSITIVE_CLASS = TextSetting[None](
    key="positive",
    label=msg("Positive class"),
    help=msg("The class to detect: y = 1."),
    default=None,
    invalidates=Invalidates.DATA,
    location=ControlLocation.MORE,
)
POSITIVE_CLASS_NAMES = {"1", "yes", "y", "true", "positive", "pos", "spam", "ill", "anomaly", "malignant"}


def select_positive_class(data: Dataset, settings: SceneSettings, score: Array | None = None) -> int:
    """Return the index of the positive class, by the first of these rules that applies.

    1. The class in the `positive` setting.
    2. The only class in `POSITIVE_CLASS_NAMES`.
    3. The class with the higher mean `score` (m,), if that is given.
    4. The rarer class, as in the course.

    A tie goes to the higher index.
    """
    names = [level.casefold() for level in data.class_names or ()]
    counts = np.bincount(data.y)
    present = np.flatnonzero(counts).tolist()
    if len(present) != 2:
        raise InputError(msg("This scene needs two classes, and the data has {count}.", count=len(present)))
    if (requested := settings.get_value(POSITIVE_CLASS)) is not None:
        if requested.strip().casefold() not in names:
            raise InputError(
                msg(
                    "There is no class “{name}”. The classes are: {names}.",
                    name=requested,
                    names=data.class_names,
                )
            )
        return names.index(requested.strip().casefold())
    if len(matches := [k for k in present if names[k] in POSITIVE_CLASS_NAMES]) == 1:
        return matches[0]
    if score is None:
        return int(min(present[::-1], key=lambda k: counts[k]))
    return int(max(present[::-1], key=lambda k: score[data.y == k].mean()))


def build_positive_class_hints(data: Dataset, positive: int) -> dict[str, SettingHint]:
    """Return the options of the `positive` setting, with class `positive` as its automatic value."""
    options = {level: data.get_class_label(k) for k, level in enumerate(data.class_names or ())}
    return {"positive": SettingHint(options=options, auto_value=[*options][positive])}
