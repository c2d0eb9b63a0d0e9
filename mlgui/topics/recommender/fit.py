"""The `fit` scene: collaborative filtering learns film features X and user parameters Θ from ratings."""

from collections.abc import Generator, Iterator, Mapping
from typing import Any

import numpy as np

from mlgui.base import limits
from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.settings import SettingHint
from mlgui.contract.termination import Termination, iterate_until_converged
from mlgui.data.dataset import Dataset, NameFormatter
from mlgui.data.requirements import DataRequirements
from mlgui.data.table import Table
from mlgui.engine.accelerated.sparse_ratings import create_objective
from mlgui.engine.optimisation.lbfgs import iterate_lbfgs
from mlgui.engine.optimisation.objective import evaluate_objective
from mlgui.topics.recommender.dataset import build_ratings_dataset
from mlgui.topics.recommender.diagnosis import CollaborativeFilteringResult, diagnose_factorisation
from mlgui.topics.recommender.plot_data import CollaborativeFilteringPlotData, build_plot_data
from mlgui.topics.recommender.problem import FactorisationState, RatingsProblem
from mlgui.topics.recommender.recommendations import recommend_films
from mlgui.topics.recommender.settings import CollaborativeFilteringSettings

LBFGS_HISTORY_SIZE = 5  # 10 reaches the same J in as many steps, each of which takes longer
INITIAL_SIGMA = 0.1  # of the random initial parameters; from all zeros, the features would stay identical
INITIALISATION_STREAM_ID = 4  # makes these random numbers independent of other uses of the seed


class CollaborativeFilteringScene(
    Scene[CollaborativeFilteringSettings, RatingsProblem, FactorisationState, CollaborativeFilteringPlotData]
):
    info = SceneInfo(
        title=msg("Collaborative"),
        question=msg("Can the ratings alone fill in the blanks?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.recommender.fit_view:CollaborativeFilteringView",
    )
    settings_class = CollaborativeFilteringSettings
    data_requirements = DataRequirements(("films",))
    dataset_defaults = {"films": {"features": 5, "lambda": 4.0, "tolerance": 0.05}}
    result_keys = ("test_rmse", "baseline_rmse", "train_rmse", "cost", "top_ten")

    def build_dataset(
        self,
        table: Table,
        x: tuple[str, ...],
        y: str,
        settings: CollaborativeFilteringSettings,
        format_name: NameFormatter,
    ) -> Dataset:
        return build_ratings_dataset(table, x, y, settings.holdout, settings.seed, format_name)

    def prepare_problem(self, dataset: Dataset, settings: CollaborativeFilteringSettings) -> RatingsProblem:
        return RatingsProblem.from_dataset(dataset, settings.mean_normalisation, settings.shrinkage)

    def describe_dataset_size(self, dataset: Dataset) -> Message:
        return msg("{count} ratings", count=len(dataset.y_train))

    def get_setting_hints(
        self, problem: RatingsProblem, settings: CollaborativeFilteringSettings
    ) -> Mapping[str, SettingHint]:
        return {
            "film": SettingHint(slider_range=(1, max(2, len(problem.titles)))),
            "min_ratings": SettingHint(auto_value=problem.auto_min_rating_count),
        }

    def create_initial_state(
        self,
        problem: RatingsProblem,
        settings: CollaborativeFilteringSettings,
        previous: FactorisationState | None,
    ) -> FactorisationState:
        n = settings.feature_count
        parameter_count = sum(problem.train.shape) * n
        # Alternating least squares holds an (n, n) matrix for each film and each user.
        limits.check_cell_count(parameter_count * n if settings.solver == "alternating" else parameter_count)
        if previous is None:
            rng = np.random.default_rng([settings.seed, INITIALISATION_STREAM_ID])
            parameters = rng.normal(0, INITIAL_SIGMA, parameter_count).astype(problem.train.y.dtype)
        else:
            parameters = previous.theta
        objective = create_objective(problem.train, settings.lam)
        return problem.evaluate_iterate(evaluate_objective(objective, parameters), step_count=0)

    def iterate_states(
        self, problem: RatingsProblem, settings: CollaborativeFilteringSettings, state: FactorisationState
    ) -> Iterator[FactorisationState]:
        objective = create_objective(problem.train, settings.lam)
        lbfgs_iterates = iterate_lbfgs(objective, state.iterate, LBFGS_HISTORY_SIZE)
        while True:
            if settings.solver == "lbfgs":
                iterate = next(lbfgs_iterates)
            else:
                parameters = problem.train.run_als_step(state.theta, settings.lam, state.updates_users_next)
                iterate = evaluate_objective(objective, parameters)
            state = problem.evaluate_iterate(iterate, state.step_count + 1)
            yield state

    def apply_stopping_rule(
        self,
        problem: RatingsProblem,
        settings: CollaborativeFilteringSettings,
        initial_state: FactorisationState,
        later_states: Iterator[FactorisationState | None],
    ) -> Generator[FactorisationState | None, None, Termination]:
        return iterate_until_converged(
            initial_state, later_states, settings.iterations, settings.tolerance, initial_state.cost
        )

    def get_step_metrics(self, state: FactorisationState) -> Mapping[str, float]:
        return {"train_rmse": state.train_rmse, "test_rmse": state.test_rmse}

    def compute_plot_data(
        self, problem: RatingsProblem, settings: CollaborativeFilteringSettings, state: FactorisationState
    ) -> CollaborativeFilteringPlotData:
        return build_plot_data(problem, settings, state.theta)

    def compute_results(
        self, problem: RatingsProblem, settings: CollaborativeFilteringSettings, state: FactorisationState
    ) -> Mapping[str, Any]:
        X, _ = problem.train.split_parameters(state.theta)
        recommendations = recommend_films(problem, settings, X)
        return {
            "test_rmse": problem.compute_test_rmse(state.theta),
            "baseline_rmse": problem.baseline_rmse,
            "train_rmse": state.train_rmse,
            "cost": state.cost,
            "top_ten": [
                {"film": film + 1, "title": problem.titles[film], "rating": recommendations.predictions[film]}
                for film in recommendations.top_films
            ],
        }

    def diagnose_run(self, result: CollaborativeFilteringResult) -> list[Finding]:
        return diagnose_factorisation(result)
