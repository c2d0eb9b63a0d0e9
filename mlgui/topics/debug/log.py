"""The scene that plots and diagnoses the cost log of any training program."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, Message, msg
from mlgui.contract import shared_settings
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.data.dataset import EMPTY_DATASET, Dataset, NameFormatter
from mlgui.data.requirements import DataRequirements
from mlgui.data.table import Table
from mlgui.topics.debug.cost_log import CostLog, CostSeries
from mlgui.topics.debug.curve_statistics import compute_trend
from mlgui.topics.debug.log_columns import (
    find_step_column,
    find_training_cost_column,
    has_logged_values,
    list_validation_cost_columns,
)
from mlgui.topics.debug.log_diagnosis import diagnose_log
from mlgui.topics.debug.log_layout import normalise_log_layout


class LogSettings(SceneSettings):
    cost_axis = shared_settings.COST_AXIS


class LogPlotData(NamedTuple):
    trends: tuple[Array, ...]  # one for each of `CostLog.all_series`


class LogScene(Scene[LogSettings, CostLog, None, LogPlotData]):
    info = SceneInfo(
        title=msg("A cost log"),
        question=msg("What does my loss curve say?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.debug.log_view:LogView",
        watches_file=True,
    )
    settings_class = LogSettings
    data_requirements = DataRequirements(("training-log",))
    result_keys = ("cost", "entries", "best_validation", "best_at")

    def build_dataset(
        self, table: Table, x: tuple[str, ...], y: str, settings: LogSettings, format_name: NameFormatter
    ) -> Dataset:
        """The target is the training cost. The only feature, if there is one, is the validation cost."""
        table = normalise_log_layout(table)
        training_column = table.get_column(y) if y else find_training_cost_column(table)
        candidates = [table.get_column(key) for key in x] or list_validation_cost_columns(table)
        validation_names = tuple(
            column.name
            for column in candidates
            if column is not training_column and has_logged_values(column)
        )
        return replace(
            EMPTY_DATASET,
            table=table,
            target_name=training_column.name,
            feature_names=validation_names[:1],
            notes=table.notes,
        )

    def get_used_columns(self, dataset: Dataset, settings: LogSettings) -> tuple[str, ...]:
        return (*super().get_used_columns(dataset, settings), find_step_column(dataset.table).name)

    def describe_dataset_size(self, dataset: Dataset) -> Message:
        return msg("{count} rows", count=len(dataset.table))

    def prepare_problem(self, dataset: Dataset, settings: LogSettings) -> CostLog:
        step_column = find_step_column(dataset.table)

        def read_series(name: str) -> CostSeries:
            return CostSeries.from_column(dataset.table.get_column(name), step_column.values)

        training = read_series(dataset.target_name)
        validation = read_series(dataset.feature_names[0]) if dataset.feature_names else None
        if not len(training.costs) and training.non_finite_step is None:
            raise InputError(msg("Column “{name}” has no values.", name=training.name))
        return CostLog(step_column.name, training, validation)

    def create_initial_state(self, problem: CostLog, settings: LogSettings, previous: None) -> None:
        return None

    def compute_plot_data(self, problem: CostLog, settings: LogSettings, state: None) -> LogPlotData:
        return LogPlotData(tuple(compute_trend(series.costs) for series in problem.all_series))

    def compute_results(self, problem: CostLog, settings: LogSettings, state: None) -> Mapping[str, Any]:
        _, training, validation = problem
        is_finite = len(training.costs) > 0 and training.non_finite_step is None
        results = {"cost": training.costs[-1] if is_finite else None, "entries": len(training.costs)}
        if validation is not None and len(validation.costs):
            results["best_validation"] = validation.costs.min()
            results["best_at"] = validation.steps[validation.costs.argmin()]
        return results

    def diagnose_run(self, result: RunResult[LogSettings, CostLog, None]) -> list[Finding]:
        return diagnose_log(result.problem)
