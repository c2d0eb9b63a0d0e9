"""The training of a network on digit images, which both scenes share."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding
from mlgui.contract.settings import SettingHint
from mlgui.data.dataset import Dataset, NameFormatter
from mlgui.data.requirements import DataRequirements
from mlgui.data.table import Table
from mlgui.diagnosis.baseline import ModelErrors, complete_diagnosis
from mlgui.engine.neural_network import ACTIVATIONS, Network, NetworkCost
from mlgui.models.network_training import Trainer, TrainingScene, TrainingState
from mlgui.topics.digits.diagnosis import DigitResult, diagnose_settings
from mlgui.topics.digits.problem import DigitProblem, get_pixel_order, relabel_ten_as_zero
from mlgui.topics.digits.settings import DigitSettings

# By solver. L-BFGS does not use α.
DEFAULT_ALPHAS = {"adam": 0.005, "gradient": 1.0, "lbfgs": 0.0}
DEFAULT_EPOCH_COUNTS = {"adam": 20, "gradient": 20, "lbfgs": 100}


class DigitScene[SettingsT: DigitSettings, PlotDataT](TrainingScene[SettingsT, DigitProblem, PlotDataT]):
    """A network with at most one hidden layer. It starts from the file's pretrained weights, if any."""

    data_requirements = DataRequirements(("digits",), is_classification=True)
    result_keys: ClassVar[tuple[str, ...]] = (
        "cost",
        "train_accuracy",
        "test_accuracy",
        "classes",
        "confusion",
    )

    def build_dataset(
        self, table: Table, x: tuple[str, ...], y: str, settings: SettingsT, format_name: NameFormatter
    ) -> Dataset:
        if table.pretrained_weights:  # they were trained on every row, so no row can be held out
            settings = settings.with_changes({"holdout": 0.0})
        return relabel_ten_as_zero(super().build_dataset(table, x, y, settings, format_name))

    def prepare_problem(self, dataset: Dataset, settings: SettingsT) -> DigitProblem:
        return DigitProblem.from_dataset(dataset, settings)

    def get_preparation_notes(self, problem: DigitProblem) -> tuple[Message, ...]:
        if len(problem.X) == len(problem.dataset.y_train):
            return ()
        return (msg("It trains on {count} images.", count=len(problem.X)),)

    def get_max_step_count(self, problem: DigitProblem, settings: SettingsT) -> int:
        if settings.iterations is None:
            return _get_default_epoch_count(problem, settings)
        return settings.iterations

    def get_setting_hints(self, problem: DigitProblem, settings: SettingsT) -> Mapping[str, SettingHint]:
        m = len(problem.dataset.y_train)
        is_pretrained = bool(problem.pretrained_weights)
        return {
            "examples": SettingHint(slider_range=(min(10, m - 1), m), auto_value=m),
            "iterations": SettingHint(auto_value=_get_default_epoch_count(problem, settings)),
            "alpha": SettingHint(auto_value=DEFAULT_ALPHAS[settings.solver]),
            "pixel_order": SettingHint(auto_value=get_pixel_order(problem.dataset, settings)),
            "hidden": SettingHint(is_hidden=is_pretrained),
            "holdout": SettingHint(is_hidden=is_pretrained),
        }

    def create_trainer(self, problem: DigitProblem, settings: SettingsT) -> Trainer:
        weights = problem.pretrained_weights
        hidden_unit_count = len(weights[0]) if weights else settings.hidden_unit_count
        hidden_sizes = (hidden_unit_count,) if hidden_unit_count else ()
        layer_sizes = (problem.side_length**2, *hidden_sizes, problem.Y.shape[1])
        network = Network(layer_sizes, ACTIVATIONS[settings.activation])
        return Trainer(
            NetworkCost(network, problem.X, problem.Y, settings.lam),
            problem.X_holdout,
            problem.Y_holdout,
            solver=settings.solver,
            alpha=settings.alpha or DEFAULT_ALPHAS[settings.solver],
            batch_size=settings.batch_size,
            seed=settings.seed,
        )

    def create_initial_weights(self, problem: DigitProblem, settings: SettingsT, network: Network) -> Array:
        if not problem.pretrained_weights:
            return super().create_initial_weights(problem, settings, network)
        theta = np.concatenate([Theta.ravel("F") for Theta in problem.pretrained_weights])
        # They were trained on uncentred images, so the bias row absorbs the subtracted mean.
        input_weights = network.get_weight_matrices(theta)[0]
        input_weights[0] += problem.mean_image @ input_weights[1:]
        return theta

    def compute_results(
        self, problem: DigitProblem, settings: SettingsT, state: TrainingState
    ) -> Mapping[str, Any]:
        return {
            "cost": state.cost,
            "train_accuracy": problem.compute_training_accuracy(state),
            "test_accuracy": state.holdout_accuracy,
            "classes": problem.class_names,
            "confusion": problem.compute_confusion_matrix(problem.predict_evaluation_classes(state)),
        }

    def diagnose_run(self, result: DigitResult) -> list[Finding]:
        return complete_diagnosis(result, diagnose_settings(result), ModelErrors.from_accuracies)


def _get_default_epoch_count(problem: DigitProblem, settings: DigitSettings) -> int:
    return 0 if problem.pretrained_weights else DEFAULT_EPOCH_COUNTS[settings.solver]
