"""A grid search for C and σ: the validation error of a Gaussian SVM for each pair of the course's values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, Message, msg
from mlgui.contract import shared_settings
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, SettingHint
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.data.table import TEST, VALIDATION
from mlgui.engine import svm
from mlgui.engine.kernels import Gaussian, compute_similarity
from mlgui.models.decision_regions import DecisionRegions, FeaturePlane, build_plane_hints, compute_accuracy
from mlgui.topics.svm.problem import DualStates, SvmProblem
from mlgui.topics.svm.settings import DEFAULT_TOLERANCE, PLANE_DEFAULTS, SOURCE_IDS

GRID_VALUES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)  # of both C and σ
GRID_SIZE = len(GRID_VALUES)
CELL_ORDER = tuple(product(range(GRID_SIZE), repeat=2))  # (index of σ, index of C), so C varies fastest
MAX_CACHED_SIMILARITY_COUNT = 2_000_000  # between training and validation rows, reused for every C


class GridSearchSettings(SceneSettings):
    scaling = shared_settings.SCALING
    holdout = replace(
        shared_settings.HOLDOUT,
        help=msg("The share of rows kept from training: half to choose on, half to report on."),
        default=0.4,
        slider_range=(0.1, 0.9),
        limits=(0, 0.9),
        location=ControlLocation.MAIN,
    )
    plot_x = shared_settings.PLOT_X
    plot_y = shared_settings.PLOT_Y


class GridSearchState(NamedTuple):
    errors: Array  # the validation error rate, with a row per C and a column per σ; NaN until it is known
    latest_duals: DualStates
    best_duals: DualStates
    unconverged_count: int = 0  # cells whose solver reached its round limit

    @property
    def best_cell(self) -> tuple[int, int]:
        """The row and column of the lowest error. A tie goes to the smallest C, then the smallest σ."""
        return divmod(int(np.fmin(self.errors, np.inf).argmin()), GRID_SIZE)  # fmin replaces NaN

    @property
    def best_parameters(self) -> tuple[float, float]:
        """C and σ of `best_cell`."""
        row, column = self.best_cell
        return GRID_VALUES[row], GRID_VALUES[column]


@dataclass(frozen=True, eq=False)
class GridSearchPlotData:
    regions: DecisionRegions  # of the best cell
    results: Mapping[str, Any]


class GridSearchScene(Scene[GridSearchSettings, SvmProblem, GridSearchState, GridSearchPlotData]):
    info = SceneInfo(
        title=msg("Grid search"),
        question=msg("Which C and σ do best on unseen rows?"),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.svm.search_view:GridSearchView",
    )
    settings_class = GridSearchSettings
    data_requirements = DataRequirements(SOURCE_IDS, is_classification=True, has_test_set=True)
    dataset_defaults = PLANE_DEFAULTS
    result_keys = (
        "train_accuracy",
        "support_vectors",
        "dual_objective",
        "training_rows",
        "best_C",
        "best_sigma",
        "validation_error",
        "test_error",
        "validation_errors",
        "unsolved_cells",
    )

    def prepare_problem(self, dataset: Dataset, settings: GridSearchSettings) -> SvmProblem:
        problem = SvmProblem.from_dataset(dataset, settings.scaling, settings.seed)
        if not (dataset.split_labels == VALIDATION).any():
            raise InputError(msg("The search needs validation rows. Raise holdout, or add examples."))
        return problem

    def get_preparation_notes(self, problem: SvmProblem) -> tuple[Message, ...]:
        return problem.notes

    def get_setting_hints(
        self, problem: SvmProblem, settings: GridSearchSettings
    ) -> Mapping[str, SettingHint]:
        return build_plane_hints(problem.dataset)

    def get_max_step_count(self, problem: SvmProblem, settings: GridSearchSettings) -> int:
        return len(CELL_ORDER)

    def create_initial_state(
        self, problem: SvmProblem, settings: GridSearchSettings, previous: GridSearchState | None
    ) -> GridSearchState:
        duals = problem.create_initial_duals(GRID_VALUES[0])
        return GridSearchState(np.full((GRID_SIZE, GRID_SIZE), np.nan), duals, duals)

    def iterate_states(
        self, problem: SvmProblem, settings: GridSearchSettings, state: GridSearchState
    ) -> Iterator[GridSearchState]:
        is_validation = problem.dataset.split_labels == VALIDATION
        X_validation = problem.dataset.X[is_validation]
        y_validation = problem.dataset.y[is_validation]
        X_scaled = problem.scaler.scale_features(X_validation)
        can_cache = len(X_validation) * len(problem.X) <= MAX_CACHED_SIMILARITY_COUNT
        kernel_matrix = None
        for column, row in CELL_ORDER[np.isfinite(state.errors).sum() :]:
            kernel = Gaussian(GRID_VALUES[column])
            if kernel_matrix is None or kernel_matrix.kernel != kernel:
                kernel_matrix = problem.make_kernel_matrix(kernel)
                K_validation = compute_similarity(kernel, problem.X, X_scaled) if can_cache else None
            initial_duals = _make_warm_start(problem, state.latest_duals, row)
            duals = problem.solve_duals(kernel_matrix, GRID_VALUES[row], initial_duals=initial_duals)
            if K_validation is None:
                scores = problem.compute_scores(kernel, duals, X_validation)
            else:
                scores = np.array([dual.beta.dot(K_validation) + dual.b for dual in duals])
            errors = state.errors.copy()
            errors[row, column] = round(1 - compute_accuracy(scores, problem.labels, y_validation), 12)
            state = state._replace(errors=errors, latest_duals=duals)
            if any(dual.violation >= DEFAULT_TOLERANCE for dual in duals):
                state = state._replace(unconverged_count=state.unconverged_count + 1)
            if state.best_cell == (row, column):
                state = state._replace(best_duals=duals)
            yield state

    def compute_plot_data(
        self, problem: SvmProblem, settings: GridSearchSettings, state: GridSearchState
    ) -> GridSearchPlotData:
        _, sigma = state.best_parameters
        plane = FeaturePlane.from_settings(problem.dataset, settings)
        classifier_index = 0 if len(state.best_duals) == 1 else None
        regions = problem.compute_regions(Gaussian(sigma), state.best_duals, plane, classifier_index)
        return GridSearchPlotData(regions, self.compute_results(problem, settings, state))

    def compute_results(
        self, problem: SvmProblem, settings: GridSearchSettings, state: GridSearchState
    ) -> Mapping[str, Any]:
        C, sigma = state.best_parameters
        is_test = problem.dataset.split_labels == TEST
        test_accuracy = problem.compute_subset_accuracy(Gaussian(sigma), state.best_duals, is_test)
        return {
            **problem.compute_training_results(state.best_duals),
            "best_C": C,
            "best_sigma": sigma,
            "validation_error": state.errors[state.best_cell],
            "test_error": None if test_accuracy is None else 1 - test_accuracy,
            "validation_errors": state.errors,
            "unsolved_cells": state.unconverged_count,
        }


def _make_warm_start(problem: SvmProblem, previous_duals: DualStates, row: int) -> DualStates | None:
    """Adapt the solution for the previous C to `GRID_VALUES[row]`. Return None for the first C."""
    if row == 0:
        return None
    return tuple(
        svm.warm_start_for_larger_c(dual, y, GRID_VALUES[row - 1], GRID_VALUES[row])
        for y, dual in zip(problem.Y, previous_duals, strict=True)
    )
