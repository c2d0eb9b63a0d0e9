"""The `content` scene: the film features are given, and each user's θ is a linear regression on them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.contract import shared_settings
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, Invalidates, MatrixSetting, NumberSetting
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.engine.collaborative_filtering import fit_user_parameters

FILM_TITLES = (
    msg("Letters in Spring"),
    msg("The Last Waltz Home"),
    msg("Kittens in Love"),
    msg("Motorway Mayhem"),
    msg("Ninja Showdown"),
)
USER_NAMES = ("A", "B", "C", "D")
MISSING_RATING = -1.0  # in the `ratings` setting, where any negative number is read as missing


class ContentBasedSettings(SceneSettings):
    user_number = NumberSetting(
        key="user",
        label=msg("User"),
        help=msg("Whose regression is shown: 1 is A."),
        default=1,
        slider_range=(1, len(USER_NAMES)),
        is_integer=True,
        invalidates=Invalidates.VIEW,
    )
    lam = replace(shared_settings.LAMBDA, default=0.1, slider_range=(0.001, 10))
    ratings = MatrixSetting(
        key="ratings",
        label=msg("Ratings"),
        help=msg("A row per film and a number per user; −1 is a blank. Click a cell to change it."),
        default=((5, 5, 0, 0), (5, -1, -1, 0), (-1, 4, 0, -1), (0, 0, 5, 4), (0, 0, 5, -1)),
        is_user_content=True,
        column_count=len(USER_NAMES),
        location=ControlLocation.MORE,
    )
    film_features = MatrixSetting(
        key="films",
        label=msg("Films' features"),
        help=msg("Each film's romance and action. Click a cell, or drag the film."),
        default=((0.9, 0), (1, 0.1), (0.8, 0.2), (0.1, 1), (0, 0.9)),
        is_user_content=True,
        column_count=2,
        location=ControlLocation.MORE,
    )


class UserParameters(NamedTuple):
    """Each user's θ, with the ratings and the film features that it was fitted to."""

    Y: Array  # (films, users); NaN for a missing rating
    X: Array  # (films, 3) with x₀ = 1
    Theta: Array  # (users, 3)
    cost: float  # J, summed over the users

    @property
    def predictions(self) -> Array:
        """XΘᵀ (films, users)."""
        return np.asarray(self.X @ self.Theta.T)


class ContentBasedScene(Scene[ContentBasedSettings, None, UserParameters]):
    info = SceneInfo(
        title=msg("Content-based"),
        question=msg("If you know the films, can you learn a taste?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.recommender.content_view:ContentBasedView",
    )
    settings_class = ContentBasedSettings
    data_requirements = DataRequirements(())
    result_keys = ("theta", "predictions", "cost")

    def prepare_problem(self, dataset: Dataset, settings: ContentBasedSettings) -> None:
        return None

    def create_initial_state(
        self, problem: None, settings: ContentBasedSettings, previous: UserParameters | None
    ) -> UserParameters:
        film_count = len(FILM_TITLES)
        if not len(settings.ratings) == len(settings.film_features) == film_count:
            raise InputError(msg("ratings and films each need {count} rows, one per film.", count=film_count))
        Y = np.array(settings.ratings, float)
        X = np.column_stack([np.ones(film_count), settings.film_features])
        R = (Y >= 0).astype(float)
        penalties = np.array([0, settings.lam, settings.lam])  # θ₀ is not regularised
        Theta = fit_user_parameters(X, Y * R, R, penalties)
        errors = (X @ Theta.T - Y) * R
        cost = (errors**2).sum() / 2 + (penalties * Theta**2).sum() / 2
        return UserParameters(np.where(R, Y, np.nan), X, Theta, float(cost))

    def compute_results(
        self, problem: None, settings: ContentBasedSettings, state: UserParameters
    ) -> Mapping[str, Any]:
        return {"theta": state.Theta, "predictions": state.predictions, "cost": state.cost}
