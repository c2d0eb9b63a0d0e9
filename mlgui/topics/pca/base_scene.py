"""The base classes of the scenes that show one set of principal components."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

from mlgui.contract.capabilities import ScriptSpec
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import Scene
from mlgui.contract.settings import SettingHint
from mlgui.data.dataset import Dataset
from mlgui.topics.pca.problem import PCAProblem
from mlgui.topics.pca.row_labels import build_label_hints, select_label_columns
from mlgui.topics.pca.script import MAX_EIGENVALUE_COUNT, run_pca
from mlgui.topics.pca.settings import PCASettings, make_component_count_hint

MAX_COMPONENTS_SIZE = 2000  # k × n; above it, the result `components` is None


class PCAScene[SettingsT: PCASettings, PlotDataT](Scene[SettingsT, PCAProblem, int, PlotDataT]):
    """PCA is not iterative, so the problem holds the solution and a state is only the index of a step."""

    result_keys = ("variance_retained", "k_for_99_percent", "eigenvalues", "components")

    @abstractmethod
    def get_component_count(self, problem: PCAProblem, settings: SettingsT) -> int:
        """Return k, the number of components that the results describe."""

    def prepare_problem(self, dataset: Dataset, settings: SettingsT) -> PCAProblem:
        return PCAProblem.from_dataset(dataset, settings.scaling)

    def create_initial_state(self, problem: PCAProblem, settings: SettingsT, previous: int | None) -> int:
        return 0

    def compute_results(self, problem: PCAProblem, settings: SettingsT, state: int) -> Mapping[str, Any]:
        k = self.get_component_count(problem, settings)
        U_reduce = problem.components.U[:k]
        return {
            "variance_retained": problem.get_variance_retained(k),
            "k_for_99_percent": problem.k_for_99_percent,
            "eigenvalues": problem.components.variances[:MAX_EIGENVALUE_COUNT],
            "components": U_reduce if U_reduce.size <= MAX_COMPONENTS_SIZE else None,
        }

    def build_script(self, result: RunResult[SettingsT, PCAProblem, int]) -> ScriptSpec:
        arguments = {
            "X": result.dataset.X_train,
            "scaling": result.settings.scaling,
            "k": self.get_component_count(result.problem, result.settings),
            "is_centred": result.problem.is_centred,
        }
        return ScriptSpec(run_pca, arguments)


class LabelledPCAScene[SettingsT: PCASettings](PCAScene[SettingsT, float]):
    """A scene that plots the rows on the first two components. Its plot data is the variance retained.

    SettingsT must declare `row_labels.ROW_LABELS` and `row_labels.COLOUR_BY`.
    """

    def get_used_columns(self, dataset: Dataset, settings: SettingsT) -> tuple[str, ...]:
        label_names = (column.name for column in select_label_columns(dataset, settings) if column)
        return (*super().get_used_columns(dataset, settings), *label_names)

    def get_setting_hints(self, problem: PCAProblem, settings: SettingsT) -> Mapping[str, SettingHint]:
        return {"k": make_component_count_hint(problem), **build_label_hints(problem.dataset)}

    def compute_plot_data(self, problem: PCAProblem, settings: SettingsT, state: int) -> float:
        return problem.get_variance_retained(self.get_component_count(problem, settings))
