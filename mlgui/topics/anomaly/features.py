"""The `features` scene: transform a skewed feature, or derive a new one, to detect a missed anomaly."""

from collections.abc import Mapping
from dataclasses import replace

from mlgui.base.messages import msg
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import SceneInfo, SceneKind
from mlgui.contract.settings import ControlLocation, Invalidates, NumberSetting, SettingHint
from mlgui.data.requirements import DataRequirements
from mlgui.diagnosis.data_quality import diagnose_data
from mlgui.models.decision_regions import FeaturePlane
from mlgui.topics.anomaly.detector import Detector
from mlgui.topics.anomaly.detector_scene import DetectorScene
from mlgui.topics.anomaly.diagnosis import diagnose_density, diagnose_epsilon
from mlgui.topics.anomaly.settings import (
    DERIVED_FEATURE_OPTION,
    SELECTED_FEATURE,
    TRANSFORM_SHIFT,
    DetectorSettings,
)

SHIFT_RANGE_SIGMAS = 4  # the width of the slider for c, in standard deviations of the feature
MIN_RELATIVE_SHIFT_RANGE = 1e-9  # keeps the slider's ends distinct when |c| is far larger than σ


class AnomalyFeaturesSettings(DetectorSettings):
    """Every inherited setting is declared again, because this scene orders its controls differently."""

    selected_feature = SELECTED_FEATURE
    transform = replace(
        DetectorSettings.transform,
        default="auto",
        options={
            **DetectorSettings.transform.options,
            "log": "log(x + c)",
            "sqrt": "√(x + c)",
            "cbrt": "(x + c)^⅓",
            "square": "(x + c)²",
        },
    )
    transform_shift = TRANSFORM_SHIFT
    combination = DetectorSettings.combination
    operand_a = replace(DetectorSettings.operand_a, location=ControlLocation.MAIN)
    operand_b = replace(DetectorSettings.operand_b, location=ControlLocation.MAIN)
    inspected_row_number = NumberSetting[int | None](
        key="inspect",
        label=msg("Inspect row"),
        help=msg("The example to look into; click one. On auto it is the most normal-looking anomaly."),
        default=None,
        slider_range=(1, 100),
        limits=(1, 1e9),
        is_integer=True,
        invalidates=Invalidates.VIEW,
        location=ControlLocation.MORE,
    )
    log_epsilon = replace(DetectorSettings.log_epsilon, location=ControlLocation.MORE)
    model = replace(DetectorSettings.model, location=ControlLocation.MORE)
    epsilon_search = DetectorSettings.epsilon_search
    drop_redundant = DetectorSettings.drop_redundant
    holdout = DetectorSettings.holdout


class AnomalyFeaturesScene(DetectorScene[AnomalyFeaturesSettings]):
    info = SceneInfo(
        title=msg("Features"),
        question=msg("What would have caught this one?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.anomaly.features_view:AnomalyFeaturesView",
    )
    settings_class = AnomalyFeaturesSettings
    data_requirements = DataRequirements(
        ("traffic", "servers", "engines", "shuttle"), max_class_count=2, is_target_optional=True
    )

    def get_setting_hints(
        self, problem: Detector, settings: AnomalyFeaturesSettings
    ) -> Mapping[str, SettingHint]:
        shared_hints = super().get_setting_hints(problem, settings)
        dataset = problem.dataset
        feature_keys = (*dataset.feature_names, DERIVED_FEATURE_OPTION)
        options = dict(zip(feature_keys, problem.feature_labels, strict=False))  # it may have no derived one
        j = problem.selected_feature_index
        x = problem.append_derived_feature(dataset.X_train)[:, j]
        min_shift = -float(x.min())
        sigma = float(x.std()) or 1.0
        max_shift = min_shift + SHIFT_RANGE_SIGMAS * sigma + MIN_RELATIVE_SHIFT_RANGE * abs(min_shift)
        return {
            **shared_hints,
            "feature": SettingHint(options=options, auto_value=dataset.feature_names[0]),
            "c": SettingHint(
                slider_range=(min_shift, max_shift), auto_value=float(f"{problem.transforms[j].c:.3g}")
            ),
            "inspect": SettingHint(slider_range=(1, len(dataset.y))),
        }

    def select_plane(self, detector: Detector, settings: AnomalyFeaturesSettings) -> FeaturePlane:
        """Return the plane of the operands a and b. If they are equal, another feature replaces b."""
        if len(detector.dataset.feature_names) <= 2:
            return FeaturePlane(0, 1)
        a, b = detector.operand_indices
        if a == b:
            b = 1 if a == 0 else 0
        return FeaturePlane(a, b)

    def diagnose_run(self, result: RunResult[AnomalyFeaturesSettings, Detector, int]) -> list[Finding]:
        return diagnose_data(result) + (
            diagnose_density(result.problem, result.settings)
            or diagnose_epsilon(result.problem, result.settings)
        )
