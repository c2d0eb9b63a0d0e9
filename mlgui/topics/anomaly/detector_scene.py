"""The base class of the scenes that fit a `Detector`: `fit` and `features`."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

from mlgui.contract.scene import Scene
from mlgui.contract.settings import SettingHint
from mlgui.data.dataset import Dataset, NameFormatter
from mlgui.data.table import Table
from mlgui.models.decision_regions import FeaturePlane, build_plane_hints
from mlgui.topics.anomaly.contours import DensityContours, compute_density_contours
from mlgui.topics.anomaly.dataset import build_anomaly_dataset
from mlgui.topics.anomaly.detector import Detector, DetectorEvaluation
from mlgui.topics.anomaly.settings import DetectorSettings


class DetectorPlotData(NamedTuple):
    contours: DensityContours
    evaluation: DetectorEvaluation


class DetectorScene[SettingsT: DetectorSettings](Scene[SettingsT, Detector, int, DetectorPlotData]):
    """The problem is the fitted detector, so the only state is the constant 0."""

    result_keys = (
        "log_epsilon",
        "validation_precision",
        "validation_recall",
        "validation_f1",
        "test_precision",
        "test_recall",
        "test_f1",
        "flagged",
        "train_flagged",
        "mu",
        "variances",
    )

    @abstractmethod
    def select_plane(self, detector: Detector, settings: SettingsT) -> FeaturePlane:
        """Return the two features that the main plot shows."""

    def build_dataset(
        self, table: Table, x: tuple[str, ...], y: str, settings: SettingsT, format_name: NameFormatter
    ) -> Dataset:
        return build_anomaly_dataset(table, x, y, settings.holdout, settings.seed, format_name)

    def prepare_problem(self, dataset: Dataset, settings: SettingsT) -> Detector:
        return Detector(dataset, settings)

    def get_setting_hints(self, problem: Detector, settings: SettingsT) -> Mapping[str, SettingHint]:
        dataset = problem.dataset
        options = {name: dataset.format_name(name) for name in dataset.feature_names}
        default_a, default_b = problem.default_operand_indices
        return {
            "a": SettingHint(options=options, auto_value=dataset.feature_names[default_a]),
            "b": SettingHint(options=options, auto_value=dataset.feature_names[default_b]),
            "log_epsilon": SettingHint(
                slider_range=problem.log_p_span, auto_value=float(f"{problem.auto_log_epsilon:.4g}")
            ),
            **build_plane_hints(dataset),
        }

    def create_initial_state(self, problem: Detector, settings: SettingsT, previous: int | None) -> int:
        return 0

    def compute_plot_data(self, problem: Detector, settings: SettingsT, state: int) -> DetectorPlotData:
        evaluation = problem.evaluate_threshold(settings.log_epsilon)
        plane = self.select_plane(problem, settings)
        return DetectorPlotData(compute_density_contours(problem, plane, evaluation.log_epsilon), evaluation)

    def compute_results(self, problem: Detector, settings: SettingsT, state: int) -> Mapping[str, Any]:
        evaluation = problem.evaluate_threshold(settings.log_epsilon)
        return {
            "log_epsilon": evaluation.log_epsilon,
            "validation_precision": evaluation.validation.precision,
            "validation_recall": evaluation.validation.recall,
            "validation_f1": evaluation.validation.f1,
            "test_precision": evaluation.test.precision,
            "test_recall": evaluation.test.recall,
            "test_f1": evaluation.test.f1,
            "flagged": evaluation.flagged_count,
            "train_flagged": evaluation.train_flagged_count,
            "mu": problem.marginals.mu,
            "variances": problem.marginals.sigma**2,
        }
