"""Precision, recall, F₁ and accuracy as functions of a threshold on a classifier's scores."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.contract import shared_settings
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import Invalidates, NumberSetting, SettingHint
from mlgui.data.dataset import Dataset, NameFormatter
from mlgui.data.requirements import DataRequirements
from mlgui.data.table import Table
from mlgui.diagnosis.threshold import diagnose_threshold
from mlgui.engine.classification_metrics import ConfusionCounts
from mlgui.models.positive_class import POSITIVE_CLASS, build_positive_class_hints, select_positive_class
from mlgui.topics.metrics.columns import select_score_and_label
from mlgui.topics.metrics.problem import ScoredExamples, subsample_to_skew

MIN_F1_GAIN = 0.02  # for the doctor to suggest another threshold
MIN_RELATIVE_SLIDER_WIDTH = 1e-6  # keeps the slider's range non-empty when all scores are equal


class ClassifierThresholdSettings(SceneSettings):
    threshold = NumberSetting[float | None](
        key="threshold",
        label=msg("Threshold"),
        help=msg("Predict y = 1 when the score is at least this. Nothing is retrained."),
        default=None,
        slider_range=(0, 1),
        limits=(-1e300, 1e300),
    )
    positive_fraction = NumberSetting[float | None](
        key="skew",
        label=msg("Share of positives"),
        help=msg("Rows are dropped at random to reach it. By default all are kept."),
        default=None,
        slider_range=(0.005, 0.5),
        limits=(1e-6, 0.999),
        is_logarithmic=True,
        invalidates=Invalidates.DATA,
    )
    positive_class = POSITIVE_CLASS
    holdout = replace(
        shared_settings.HOLDOUT,
        default=0.4,
        help=msg("For a file of scores: the test rows. Otherwise: the validation and test rows."),
    )


class ClassifierThresholdPlotData(NamedTuple):
    counts: ConfusionCounts  # at the current threshold
    sweep_counts: ConfusionCounts  # at every threshold
    test_counts: ConfusionCounts  # on the test rows, at the best threshold


def _tabulate_metrics(counts: ConfusionCounts, key_prefix: str = "") -> dict[str, Array]:
    return {
        f"{key_prefix}precision": counts.precision,
        f"{key_prefix}recall": counts.recall,
        f"{key_prefix}f1": counts.f1,
        f"{key_prefix}accuracy": counts.accuracy,
    }


class ClassifierThresholdScene(
    Scene[ClassifierThresholdSettings, ScoredExamples, float, ClassifierThresholdPlotData]
):
    """The state is the threshold in effect."""

    info = SceneInfo(
        title=msg("Threshold"),
        question=msg("Is 99% accuracy any good?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.metrics.threshold_view:ClassifierThresholdView",
    )
    settings_class = ClassifierThresholdSettings
    data_requirements = DataRequirements(
        ("screening", "cancer", "shuttle"), is_classification=True, has_test_set=True
    )
    dataset_defaults = {"screening": {"skew": 0.15}}
    result_keys = (
        "precision",
        "recall",
        "f1",
        "accuracy",
        "threshold",
        "confusion",
        "roc_area",
        "best_threshold",
        "validation_f1",
        "test_precision",
        "test_recall",
        "test_f1",
        "test_accuracy",
        "always_0",
        "always_1",
    )

    def build_dataset(
        self,
        table: Table,
        x: tuple[str, ...],
        y: str,
        settings: ClassifierThresholdSettings,
        format_name: NameFormatter,
    ) -> Dataset:
        x, y = select_score_and_label(table, x, y)
        return super().build_dataset(table, x, y, settings, format_name)

    def prepare_problem(self, dataset: Dataset, settings: ClassifierThresholdSettings) -> ScoredExamples:
        has_score_column = len(dataset.feature_names) == 1
        positive_class = select_positive_class(
            dataset, settings, dataset.X[:, 0] if has_score_column else None
        )
        notes = []
        if settings.positive_fraction is not None:
            dataset = subsample_to_skew(dataset, positive_class, settings.positive_fraction, settings.seed)
            m = len(dataset.y_train)
            notes.append(
                msg("Kept for this skew: m = {m} · {count} held out.", m=m, count=len(dataset.y) - m)
            )
        if has_score_column:
            problem = ScoredExamples.from_score_column(dataset, positive_class)
        else:
            problem = ScoredExamples.from_logistic_regression(dataset, positive_class)
        return replace(problem, notes=(*notes, *problem.notes))

    def get_preparation_notes(self, problem: ScoredExamples) -> tuple[Message, ...]:
        return problem.notes

    def get_setting_hints(
        self, problem: ScoredExamples, settings: ClassifierThresholdSettings
    ) -> Mapping[str, SettingHint]:
        min_score = float(problem.scores.min())
        min_width = MIN_RELATIVE_SLIDER_WIDTH * (1 + abs(min_score))
        max_score = max(float(problem.scores.max()), min_score + min_width)
        return build_positive_class_hints(problem.dataset, problem.positive_class) | {
            "threshold": SettingHint(
                slider_range=None if problem.has_probabilities else (min_score, max_score),
                marks=((problem.best_threshold, msg("best F₁ at")),),
                auto_value=problem.default_threshold,
                mark_colours=("good",),
            ),
            "skew": SettingHint(auto_value=float(f"{problem.is_positive.mean():.2g}")),
        }

    def create_initial_state(
        self, problem: ScoredExamples, settings: ClassifierThresholdSettings, previous: float | None
    ) -> float:
        return problem.default_threshold if settings.threshold is None else settings.threshold

    def compute_plot_data(
        self, problem: ScoredExamples, settings: ClassifierThresholdSettings, state: float
    ) -> ClassifierThresholdPlotData:
        return ClassifierThresholdPlotData(
            counts=problem.count_outcomes(state),
            sweep_counts=problem.sweep_counts,
            test_counts=problem.count_outcomes(problem.best_threshold, problem.is_test),
        )

    def compute_results(
        self, problem: ScoredExamples, settings: ClassifierThresholdSettings, state: float
    ) -> Mapping[str, Any]:
        counts, _, test_counts = self.compute_plot_data(problem, settings, state)
        return {
            **_tabulate_metrics(counts),
            "threshold": state,
            "confusion": {"tp": counts.tp, "fp": counts.fp, "fn": counts.fn, "tn": counts.tn},
            "roc_area": problem.roc_area,
            "best_threshold": problem.best_threshold,
            "validation_f1": problem.count_outcomes(problem.best_threshold, ~problem.is_test).f1,
            **_tabulate_metrics(test_counts, "test_"),
            "always_0": _tabulate_metrics(problem.always_0_counts),
            "always_1": _tabulate_metrics(problem.always_1_counts),
        }

    def diagnose_run(
        self, result: RunResult[ClassifierThresholdSettings, ScoredExamples, float]
    ) -> list[Finding]:
        is_validation = ~result.problem.is_test
        scores = result.problem.scores[is_validation]
        is_positive = result.problem.is_positive[is_validation]
        rows_text = msg("the validation rows")
        return diagnose_threshold(scores, is_positive, result.final_state, rows_text, MIN_F1_GAIN)
