"""The sparse ratings matrix that collaborative filtering factorises, and the RMSE of a factorisation."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array, Span
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import require_training_rows
from mlgui.engine.accelerated.sparse_ratings import SparseRatings
from mlgui.engine.collaborative_filtering import compute_film_means
from mlgui.engine.optimisation.objective import Iterate

MAX_TEST_SAMPLE_SIZE = 20_000  # test ratings in the RMSE of each step; the results use all of them
DEFAULT_MIN_RATING_COUNT = 20
FLOAT32_RANGE = (0.01, 100)  # of max |y|, in which float32 is precise enough, and twice as fast


class FactorisationState(NamedTuple):
    iterate: Iterate
    step_count: int  # since the start or the last mid-run change
    train_rmse: float
    test_rmse: float  # on at most `MAX_TEST_SAMPLE_SIZE` ratings; NaN if there is no test set

    @property
    def theta(self) -> Array:
        """X and Θ, unrolled."""
        return self.iterate.theta

    @property
    def cost(self) -> float:
        return self.iterate.cost

    @property
    def updates_users_next(self) -> bool:
        """Whether the next step of alternating least squares solves for Θ rather than for X."""
        return self.step_count % 2 == 0


class _RmseEvaluator(NamedTuple):
    """The RMSE on `ratings`. Clipping each error to its bounds clips the prediction to the rating range."""

    ratings: SparseRatings
    min_errors: Array
    max_errors: Array

    def compute_rmse(self, parameters: Array) -> float:
        errors = self.ratings.compute_errors(*self.ratings.split_parameters(parameters))
        return _compute_rms(np.clip(errors, self.min_errors, self.max_errors))


def _compute_rms(errors: Array) -> float:
    return math.sqrt(errors.dot(errors) / len(errors)) if len(errors) else math.nan


@dataclass(frozen=True, eq=False, kw_only=True)
class RatingsProblem:
    dataset: Dataset  # a row per rating
    titles: list[str]  # by film index
    film_indices: Array  # (m,) of each row of `dataset`
    user_indices: Array  # (m,)
    film_means: Array  # (films,) subtracted from the ratings; zeros without mean normalisation
    train: SparseRatings  # the training ratings minus `film_means`, sorted by film
    raw_train_ratings: Array  # the same ratings in the same order, before the subtraction
    is_mean_normalised: bool

    @classmethod
    def from_dataset(cls, dataset: Dataset, mean_normalisation: bool, shrinkage: float) -> RatingsProblem:
        """Index the users (column 0 of X) and the films (column 1). `shrinkage` counts pseudo-ratings."""
        require_training_rows(dataset)
        user_ids, user_indices = np.unique(dataset.X[:, 0], return_inverse=True)
        film_ids, film_indices = np.unique(dataset.X[:, 1], return_inverse=True)
        levels = dataset.table.get_column(dataset.feature_names[1]).levels
        titles = [levels[int(film_id)] if levels else f"#{film_id:.15g}" for film_id in film_ids.tolist()]

        rows = np.flatnonzero(dataset.training_mask)
        # A stable sort of integers of up to 16 bits is a radix sort, which takes linear time.
        sort_keys = film_indices[rows].astype(np.min_scalar_type(len(titles)))
        rows = rows[sort_keys.argsort(kind="stable")]
        films = film_indices[rows]
        raw_ratings = dataset.y[rows]
        if mean_normalisation:
            film_means = compute_film_means(films, raw_ratings, len(titles), shrinkage)
        else:
            film_means = np.zeros(len(titles))
        y = raw_ratings - film_means[films]
        if FLOAT32_RANGE[0] <= np.abs(y).max() <= FLOAT32_RANGE[1]:
            y = y.astype(np.float32)
        return cls(
            dataset=dataset,
            titles=titles,
            film_indices=film_indices,
            user_indices=user_indices,
            film_means=film_means,
            train=SparseRatings(films, user_indices[rows], y, (len(titles), len(user_ids))),
            raw_train_ratings=raw_ratings,
            is_mean_normalised=mean_normalisation,
        )

    @property
    def test_rating_count(self) -> int:
        return len(self.film_indices) - len(self.train.y)

    @cached_property
    def rating_range(self) -> Span:
        """The lowest and the highest training rating."""
        return float(self.dataset.y_train.min()), float(self.dataset.y_train.max())

    @cached_property
    def rating_counts(self) -> Array:
        """The number of training ratings of each film."""
        return np.bincount(self.train.films, minlength=len(self.titles))

    @cached_property
    def films_by_popularity(self) -> Array:
        """The film indices, in descending order of `rating_counts`."""
        return np.argsort(-self.rating_counts, kind="stable")

    @property
    def auto_min_rating_count(self) -> int:
        """`DEFAULT_MIN_RATING_COUNT`, or half the largest of `rating_counts` if that is lower."""
        return min(DEFAULT_MIN_RATING_COUNT, (int(self.rating_counts.max()) + 1) // 2)

    def make_eligibility_mask(self, min_rating_count: int | None) -> Array:
        """Return whether each film has `min_rating_count` ratings, or `auto_min_rating_count` for None."""
        if min_rating_count is None:
            min_rating_count = self.auto_min_rating_count
        return np.asarray(self.rating_counts >= min_rating_count)

    def evaluate_iterate(self, iterate: Iterate, step_count: int) -> FactorisationState:
        """Return the state of `iterate`, with its RMSE on the training set and on the test sample."""
        return FactorisationState(
            iterate=iterate,
            step_count=step_count,
            train_rmse=self._train_evaluator.compute_rmse(iterate.theta),
            test_rmse=self._test_sample_evaluator.compute_rmse(iterate.theta),
        )

    def compute_test_rmse(self, parameters: Array) -> float:
        """Return the RMSE of the unrolled X and Θ on all test ratings, or NaN if there are none."""
        return self._create_evaluator(self._select_test_ratings(stride=1)).compute_rmse(parameters)

    @cached_property
    def baseline_rmse(self) -> float:
        """The test RMSE of predicting each film's mean training rating, without shrinkage."""
        dataset = self.dataset
        is_training = dataset.training_mask
        means = compute_film_means(self.film_indices[is_training], dataset.y_train, len(self.titles), 0)
        predictions = means.clip(*self.rating_range)[self.film_indices[~is_training]]
        return _compute_rms(predictions - dataset.y[~is_training])

    @cached_property
    def _train_evaluator(self) -> _RmseEvaluator:
        return self._create_evaluator(self.train)

    @cached_property
    def _test_sample_evaluator(self) -> _RmseEvaluator:
        stride = 1 + self.test_rating_count // MAX_TEST_SAMPLE_SIZE
        return self._create_evaluator(self._select_test_ratings(stride))

    def _select_test_ratings(self, stride: int) -> SparseRatings:
        rows = np.flatnonzero(~self.dataset.training_mask)[::stride]
        films = self.film_indices[rows]
        y = self.dataset.y[rows] - self.film_means[films]
        return replace(self.train, films=films, users=self.user_indices[rows], y=y)

    def _create_evaluator(self, ratings: SparseRatings) -> _RmseEvaluator:
        raw_ratings = ratings.y + self.film_means.astype(ratings.y.dtype)[ratings.films]
        min_rating, max_rating = self.rating_range
        return _RmseEvaluator(ratings, min_rating - raw_ratings, max_rating - raw_ratings)
