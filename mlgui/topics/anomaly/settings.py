"""The settings that a `Detector` is built from, in the `fit` and `features` scenes."""

from dataclasses import replace

from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ChoiceSetting, ColumnSetting, ControlLocation, Invalidates, NumberSetting

DERIVED_FEATURE_OPTION = "new"  # the value of `feature` that selects the derived feature


def _has_derived_feature(settings: DetectorSettings) -> bool:
    return settings.combination != "none"


def _has_manual_transform(settings: DetectorSettings) -> bool:
    return settings.transform not in ("none", "auto")


# Only the `features` scene has these two.
SELECTED_FEATURE = ColumnSetting[None](
    key="feature",
    label=msg("Look at"),
    help=msg("The feature whose histogram is shown, and which a hand-picked transform applies to."),
    default=None,
    invalidates=Invalidates.DATA,
)
TRANSFORM_SHIFT = NumberSetting[float | None](
    key="c",
    symbol="c",
    label=msg("Shift c"),
    help=msg("Added before the transform. On auto it leaves the least skew."),
    default=None,
    slider_range=(0, 10),
    limits=(-1e50, 1e50),
    invalidates=Invalidates.DATA,
    visible_if=_has_manual_transform,
)


class DetectorSettings(SceneSettings):
    log_epsilon = NumberSetting[float | None](
        key="log_epsilon",
        symbol="log ε",
        label=msg("Threshold log ε"),
        help=msg(
            "Flags x when p(x) < ε; a natural log. "
            "On auto: the best F₁ on validation, or 1% of unlabelled rows."
        ),
        default=None,
        slider_range=(-30, 0),
        limits=(-1e300, 1e300),
    )
    model = ChoiceSetting(
        key="model",
        label=msg("Model"),
        help=msg("A bell per feature, or one Gaussian that also knows how features vary together."),
        default="independent",
        options={"independent": msg("Independent features"), "multivariate": msg("Multivariate Gaussian")},
        invalidates=Invalidates.DATA,
    )
    combination = ChoiceSetting(
        key="extra",
        label=msg("New feature"),
        help=msg("Adds a feature built from two others, a and b. At first they are x₁ and x₂."),
        default="none",
        options={
            "none": msg("None"),
            "ratio": "a / b",
            "square-ratio": "a² / b",
            "product": "a × b",
            "difference": "a − b",
        },
        invalidates=Invalidates.DATA,
    )
    transform = ChoiceSetting(
        key="transform",
        label=msg("Transform"),
        help=msg("Reshapes skewed features, with the log or the power that leaves each least skewed."),
        default="none",
        options={"none": msg("None"), "auto": msg("Best for each feature")},
        invalidates=Invalidates.DATA,
    )
    operand_a = ColumnSetting[None](
        key="a",
        label=msg("Feature a"),
        help=msg("One of the two that the new feature is built from."),
        default=None,
        invalidates=Invalidates.DATA,
        location=ControlLocation.MORE,
        visible_if=_has_derived_feature,
    )
    operand_b = replace(operand_a, key="b", label=msg("Feature b"))
    epsilon_search = ChoiceSetting(
        key="search",
        label=msg("Choose ε among"),
        help=msg("The course tries 1,001 evenly spaced values, which can miss the best."),
        default="all",
        options={"all": msg("All thresholds"), "grid": msg("The course's grid")},
        invalidates=Invalidates.DATA,
        location=ControlLocation.MORE,
    )
    drop_redundant = shared_settings.DROP_REDUNDANT
    holdout = replace(shared_settings.HOLDOUT, default=0.4)
