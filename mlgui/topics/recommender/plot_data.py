"""The plot data of collaborative filtering: an excerpt of the ratings matrix, and a map of the films."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.pca import compute_components
from mlgui.topics.recommender.problem import RatingsProblem
from mlgui.topics.recommender.recommendations import Recommendations, recommend_films
from mlgui.topics.recommender.settings import CollaborativeFilteringSettings

TABLE_FILM_COUNT = 12
TABLE_USER_COUNT = 9
MAP_FILM_COUNT = 150
NEIGHBOUR_COUNT = 4


class RatingsExcerpt(NamedTuple):
    """The most rated films that match the title filter, and the users with the most ratings."""

    films: Array  # (rows,) film indices
    ratings: Array  # (rows, users) training ratings; NaN where there is none
    predictions: Array  # (rows, users) clipped to the rating range


class FilmMap(NamedTuple):
    """Film features projected onto the first two principal components of the most rated films."""

    selected_film: int
    neighbours: Array  # the eligible films nearest to `selected_film`, nearest first
    neighbour_distances: Array  # ‖xᵢ − xⱼ‖ over all n features
    films: Array  # `selected_film`, then `neighbours`, then the other most rated films
    positions: Array  # (len(films), 2)


class CollaborativeFilteringPlotData(NamedTuple):
    excerpt: RatingsExcerpt
    recommendations: Recommendations
    film_map: FilmMap


def build_plot_data(
    problem: RatingsProblem, settings: CollaborativeFilteringSettings, parameters: Array
) -> CollaborativeFilteringPlotData:
    """Return the plot data for `parameters`, which holds X and Θ unrolled."""
    X, Theta = problem.train.split_parameters(parameters.astype(float))
    excerpt = _build_excerpt(problem, settings.title_filter, X, Theta)
    if settings.selected_film_number is not None:
        selected_film = min(settings.selected_film_number, len(X)) - 1
    else:
        selected_film = int(excerpt.films[0] if len(excerpt.films) else problem.films_by_popularity[0])
    film_map = _build_film_map(problem, X, selected_film, settings.min_rating_count)
    return CollaborativeFilteringPlotData(excerpt, recommend_films(problem, settings, X), film_map)


def _build_excerpt(problem: RatingsProblem, title_filter: str, X: Array, Theta: Array) -> RatingsExcerpt:
    query = title_filter.strip().casefold()
    matching_films = (
        film for film in problem.films_by_popularity.tolist() if query in problem.titles[film].casefold()
    )
    films = np.array(list(islice(matching_films, TABLE_FILM_COUNT)), int)
    users = np.argsort(-np.bincount(problem.train.users), kind="stable")[:TABLE_USER_COUNT]
    predictions = (X[films] @ Theta[users].T + problem.film_means[films, None]).clip(*problem.rating_range)
    return RatingsExcerpt(films, _select_training_ratings(problem, films, users), predictions)


def _select_training_ratings(problem: RatingsProblem, films: Array, users: Array) -> Array:
    """Return the raw ratings (len(films), len(users)), with NaN where there is none."""
    train = problem.train
    # The ratings of all other users are written to an extra last column, which is then dropped.
    ratings = np.full((len(films), len(users) + 1), np.nan)
    column_by_user = np.full(train.shape[1], -1)
    column_by_user[users] = np.arange(len(users))
    starts = train.films.searchsorted(films)
    ends = train.films.searchsorted(films, side="right")
    for row, start, end in zip(ratings, starts, ends, strict=True):
        row.put(column_by_user[train.users[start:end]], problem.raw_train_ratings[start:end])
    return ratings[:, :-1]


def _build_film_map(
    problem: RatingsProblem, X: Array, selected_film: int, min_rating_count: int | None
) -> FilmMap:
    distances = np.linalg.norm(X - X[selected_film], axis=1)
    is_candidate = problem.make_eligibility_mask(min_rating_count)
    is_candidate[selected_film] = False
    candidates = np.flatnonzero(is_candidate)
    neighbours = candidates[np.argsort(distances[candidates], kind="stable")[:NEIGHBOUR_COUNT]]

    popular_films = problem.films_by_popularity[:MAP_FILM_COUNT]
    films = np.array(list(dict.fromkeys([selected_film, *neighbours.tolist(), *popular_films.tolist()])))
    mean = X[popular_films].mean(axis=0)
    positions = compute_components(X[popular_films] - mean).project(X[films] - mean, 2)
    if positions.shape[1] < 2:  # there is only one feature or one film
        positions = np.column_stack([positions, np.zeros(len(positions))])
    return FilmMap(selected_film, neighbours, distances[neighbours], films, positions)
