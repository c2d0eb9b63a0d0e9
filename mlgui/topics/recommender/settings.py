"""The settings of the collaborative filtering scene."""

from dataclasses import replace

from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import (
    ChoiceSetting,
    ControlLocation,
    Invalidates,
    MatrixSetting,
    NumberSetting,
    TextSetting,
    ToggleSetting,
)


class CollaborativeFilteringSettings(SceneSettings):
    feature_count = NumberSetting(
        key="features",
        symbol="n",
        label=msg("Features n"),
        help=msg("How many numbers describe each film, and each user's taste."),
        default=10,
        slider_range=(1, 20),
        limits=(1, 50),
        is_integer=True,
        invalidates=Invalidates.START,
    )
    lam = replace(shared_settings.LAMBDA, default=12.0, slider_range=(0.01, 100))
    solver = ChoiceSetting(
        key="solver",
        label=msg("Learn X and Θ"),
        help=msg("Together by L-BFGS; or by turns, solving for Θ with X held still, and then for X."),
        default="lbfgs",
        options={"lbfgs": msg("Together"), "alternating": msg("By turns")},
        location=ControlLocation.MORE,
    )
    mean_normalisation = ToggleSetting(
        key="mean_normalisation",
        label=msg("Mean normalisation"),
        help=msg("Subtracts each film's mean rating. Without it, a new user is predicted 0 for every film."),
        default=True,
        invalidates=Invalidates.DATA,
    )
    title_filter = TextSetting(
        key="find",
        label=msg("Find films"),
        help=msg("Shows the films whose titles hold this text, so that you can rate them."),
        default="",
        invalidates=Invalidates.VIEW,
    )
    min_rating_count = NumberSetting[int | None](
        key="min_ratings",
        label=msg("Fewest ratings"),
        help=msg("A film needs this many ratings to be recommended. With few, its mean is mostly luck."),
        default=None,
        slider_range=(1, 200),
        limits=(0, 1e9),
        is_logarithmic=True,
        is_integer=True,
        invalidates=Invalidates.VIEW,
    )
    new_user_ratings = MatrixSetting[None](
        key="my_ratings",
        label=msg("Your ratings"),
        help=msg("Pairs of a film's number (hover over its row) and your rating, separated by semicolons."),
        default=None,
        is_user_content=True,
        column_count=2,
        invalidates=Invalidates.VIEW,
        location=ControlLocation.MORE,
    )
    selected_film_number = NumberSetting[int | None](
        key="film",
        label=msg("Films like number"),
        help=msg("The film whose nearest neighbours are listed. Click one on the map."),
        default=None,
        slider_range=(1, 100),
        limits=(1, 1e9),
        is_integer=True,
        invalidates=Invalidates.VIEW,
        location=ControlLocation.MORE,
    )
    shrinkage = NumberSetting(
        key="shrinkage",
        label=msg("Pseudo-ratings"),
        help=msg("Pulls each film's mean to the overall mean, as this many ratings would. The course has 0."),
        default=5.0,
        slider_range=(0, 20),
        limits=(0, 1e9),
        invalidates=Invalidates.DATA,
        location=ControlLocation.MORE,
    )
    iterations = replace(
        shared_settings.ITERATIONS, default=100, slider_range=(1, 1000), location=ControlLocation.MORE
    )
    tolerance = replace(shared_settings.TOLERANCE, default=0.001)
    holdout = replace(shared_settings.HOLDOUT, default=0.2)
