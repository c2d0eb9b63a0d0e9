"""Recommendations for a new user, whose ratings are a setting and are not part of the training set."""

from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.engine.collaborative_filtering import fit_user_parameters
from mlgui.topics.recommender.problem import RatingsProblem
from mlgui.topics.recommender.settings import CollaborativeFilteringSettings

RECOMMENDATION_COUNT = 10


class Recommendations(NamedTuple):
    ratings_by_film: dict[int, float]  # the new user's own ratings, by film index
    predictions: Array  # (films,) not clipped to the rating range
    top_films: Array  # the unrated eligible films with the highest predictions, in descending order


def recommend_films(
    problem: RatingsProblem, settings: CollaborativeFilteringSettings, X: Array
) -> Recommendations:
    """Predict the new user's ratings from the film features `X` (films, n).

    Raise `InputError` if `settings.new_user_ratings` has a film number that does not exist.
    """
    ratings_by_film = _parse_ratings(settings.new_user_ratings or (), len(problem.titles))
    predictions = _predict_ratings(X, problem.film_means, ratings_by_film, settings.lam)
    is_eligible = problem.make_eligibility_mask(settings.min_rating_count)
    is_eligible[list(ratings_by_film)] = False
    order = np.argsort(-predictions[is_eligible], kind="stable")
    top_films = np.flatnonzero(is_eligible)[order[:RECOMMENDATION_COUNT]]
    return Recommendations(ratings_by_film, predictions, top_films)


def _parse_ratings(pairs: tuple[tuple[float, ...], ...], film_count: int) -> dict[int, float]:
    """Convert `pairs` of a 1-based film number and a rating to ratings by film index."""
    if any(not 1 <= film_number <= film_count or film_number % 1 for film_number, _ in pairs):
        raise InputError(msg("Film numbers in my_ratings run from 1 to {count}.", count=film_count))
    return {int(film_number) - 1: rating for film_number, rating in pairs}


def _predict_ratings(X: Array, film_means: Array, ratings_by_film: dict[int, float], lam: float) -> Array:
    """Return Xθ + `film_means`, where θ is the ridge regression on the rated films, or 0 without any."""
    if not ratings_by_film:
        return film_means
    films = np.array(list(ratings_by_film), int)
    Y = (np.array(list(ratings_by_film.values())) - film_means[films])[:, None]
    theta = fit_user_parameters(X[films], Y, np.ones_like(Y), np.full(X.shape[1], lam))[0]
    return np.asarray(X @ theta + film_means)
