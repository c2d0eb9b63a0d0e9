"""Well-known films, rated by simulated viewers. The films' genres here are model-labelled."""

from itertools import chain

import numpy as np
from numpy.random import Generator

from mlgui.base import limits
from mlgui.data.table import Column, Table

TITLES_BY_GENRE = {
    "romance": "Titanic; Notting Hill; Casablanca; La La Land; Roman Holiday; Pretty Woman; The Notebook; "
    "Amélie; Before Sunrise; Love Actually; Your Name",
    "action": "Die Hard; Mad Max: Fury Road; Top Gun; Gladiator; Speed; Skyfall; John Wick; The Dark Knight; "
    "Seven Samurai; Raiders of the Lost Ark",
    "family": "Toy Story; My Neighbor Totoro; Frozen; The Lion King; Finding Nemo; Spirited Away; Shrek; Up; "
    "Paddington; Home Alone",
    "science fiction": "Star Wars; The Matrix; Blade Runner; Interstellar; Alien; Back to the Future; "
    "Inception; Dune; Akira; Godzilla",
}


def generate_ratings(rng: Generator, user_count: int, noise: float) -> Table:
    """Return rows of user, film and rating, from 1 to 5. Each user rates about 40% of the films.

    A rating is the film's mean, plus the user's genre preferences times the film's features, plus noise.
    """
    titles_by_genre = [titles.split("; ") for titles in TITLES_BY_GENRE.values()]
    genre_count = len(titles_by_genre)
    genre_indices = np.repeat(np.arange(genre_count), [len(titles) for titles in titles_by_genre])
    film_count = len(genre_indices)
    limits.check_cell_count(user_count * film_count)
    film_features = np.eye(genre_count)[genre_indices] + rng.normal(0, 0.16, (film_count, genre_count))
    mean_ratings = rng.normal(3.3, 0.3, film_count)
    rating_probabilities = rng.uniform(0.25, 0.55, film_count)
    user_preferences = rng.standard_normal((user_count, genre_count))
    expected_ratings = mean_ratings + user_preferences @ film_features.T
    ratings = (expected_ratings + rng.normal(0, noise, expected_ratings.shape)).round().clip(1, 5)
    user_indices, film_indices = np.nonzero(rng.random(ratings.shape) < rating_probabilities)
    return Table(
        (
            Column("user", user_indices + 1.0),
            Column("film", film_indices.astype(float), tuple(chain.from_iterable(titles_by_genre))),
            Column("rating", ratings[user_indices, film_indices]),
        )
    )
