"""The 400-25-10 network, compared with one-vs-all logistic regression."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.contract.capabilities import ComparisonRun
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import SceneInfo, SceneKind
from mlgui.contract.settings import ControlLocation, Invalidates, ToggleSetting, VectorSetting
from mlgui.engine.features import polynomial
from mlgui.models.network_training import TrainingState
from mlgui.topics.digits.base_scene import DigitScene
from mlgui.topics.digits.problem import DigitProblem
from mlgui.topics.digits.settings import DigitSettings


class DigitTrainingSettings(DigitSettings):
    compares_one_vs_all = ToggleSetting(
        key="race",
        label=msg("Race one-vs-all"),
        help=msg("Also trains logistic regression on the same pixels."),
        default=True,
        location=ControlLocation.MORE,
    )
    selected_cell = VectorSetting[None](
        key="cell",
        label=msg("Cell"),
        help=msg("The row and column of the confusion matrix whose images are shown, counting from 0."),
        default=None,
        length=2,
        invalidates=Invalidates.VIEW,
        location=ControlLocation.PLOT,
    )


@dataclass(frozen=True, eq=False)
class DigitTrainingPlotData:
    predictions: Array  # the class of each row of `DigitProblem.X_evaluation`
    training_accuracy: float


def count_monomials(variable_count: int, degree: int) -> int:
    """Return the number of products of exactly `degree` of the variables, with repetition."""
    return polynomial.count_terms(variable_count, degree) - polynomial.count_terms(variable_count, degree - 1)


class DigitTrainingScene(DigitScene[DigitTrainingSettings, DigitTrainingPlotData]):
    info = SceneInfo(
        title=msg("Training"),
        question=msg("How does a network learn to read digits?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.digits.fit_view:DigitTrainingView",
    )
    settings_class = DigitTrainingSettings
    result_keys = (*DigitScene.result_keys, "quadratic_features", "cubic_features")

    def get_comparison_runs(
        self, result: RunResult[DigitTrainingSettings, DigitProblem, TrainingState]
    ) -> tuple[ComparisonRun, ...]:
        settings = result.settings
        if (
            settings.compares_one_vs_all
            and settings.hidden_unit_count
            and not result.problem.pretrained_weights
        ):
            return (ComparisonRun(msg("one-vs-all"), {"hidden": 0}),)
        return ()

    def compute_plot_data(
        self, problem: DigitProblem, settings: DigitTrainingSettings, state: TrainingState
    ) -> DigitTrainingPlotData:
        return DigitTrainingPlotData(
            problem.predict_evaluation_classes(state), problem.compute_training_accuracy(state)
        )

    def compute_results(
        self, problem: DigitProblem, settings: DigitTrainingSettings, state: TrainingState
    ) -> Mapping[str, Any]:
        pixel_count = problem.side_length**2
        return {
            **super().compute_results(problem, settings, state),
            "quadratic_features": count_monomials(pixel_count, 2),
            "cubic_features": count_monomials(pixel_count, 3),
        }
