"""The `fit` scene: fit a density to the normal examples, and flag each example with p(x) < ε."""

from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import SceneInfo, SceneKind
from mlgui.data.requirements import DataRequirements
from mlgui.diagnosis.data_quality import diagnose_data
from mlgui.models.decision_regions import FeaturePlane
from mlgui.topics.anomaly.detector import Detector
from mlgui.topics.anomaly.detector_scene import DetectorScene
from mlgui.topics.anomaly.diagnosis import diagnose_correlation, diagnose_density, diagnose_epsilon
from mlgui.topics.anomaly.settings import DetectorSettings


class AnomalyDetectionSettings(DetectorSettings):
    plot_x = shared_settings.PLOT_X
    plot_y = shared_settings.PLOT_Y
    # Declared again so that their controls come last.
    epsilon_search = DetectorSettings.epsilon_search
    drop_redundant = DetectorSettings.drop_redundant
    holdout = DetectorSettings.holdout


class AnomalyDetectionScene(DetectorScene[AnomalyDetectionSettings]):
    info = SceneInfo(
        title=msg("Detect"),
        question=msg("How unlikely is too unlikely?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.anomaly.fit_view:AnomalyDetectionView",
    )
    settings_class = AnomalyDetectionSettings
    data_requirements = DataRequirements(
        ("engines", "servers", "traffic", "bodies-sample", "shuttle"),
        max_class_count=2,
        is_target_optional=True,
    )
    dataset_defaults = {
        "servers": {"model": "multivariate"},
        "traffic": {"transform": "auto", "extra": "ratio"},
        "bodies-sample": {"model": "multivariate", "transform": "auto"},
        "shuttle": {"plot_x": "x1", "plot_y": "x9"},
    }

    def select_plane(self, detector: Detector, settings: AnomalyDetectionSettings) -> FeaturePlane:
        return FeaturePlane.from_settings(detector.dataset, settings)

    def diagnose_run(self, result: RunResult[AnomalyDetectionSettings, Detector, int]) -> list[Finding]:
        """Each check of the detector is meaningful only if those before it find nothing."""
        return diagnose_data(result) + (
            diagnose_density(result.problem, result.settings)
            or diagnose_correlation(result.problem, result.settings)
            or diagnose_epsilon(result.problem, result.settings)
        )
