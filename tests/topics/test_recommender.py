"""The recommender scenes, against scikit-learn and the course's formulas."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
import scipy.io
from hypothesis import given
from pytest import approx
from sklearn.linear_model import Ridge

from mlgui.engine.accelerated.sparse_ratings import create_objective
from mlgui.engine.optimisation.gradient_check import compute_numerical_gradient
from mlgui.runtime.run import Run
from mlgui.runtime.snapshot import create_snapshot
from tests.support.builders import compute_results, create_array_data, create_experiment
from tests.support.unsupervised import SEEDS, run_experiment


def test_content_based_theta_matches_ridge_regression():
    state = run_experiment("recommender", scene="content", lam=0.7).get_result().final_state
    for y, theta in zip(state.Y.T, state.Theta, strict=True):
        reference = Ridge(0.7).fit(state.X[~np.isnan(y), 1:], y[~np.isnan(y)])
        assert theta == approx([reference.intercept_, *reference.coef_], abs=1e-6)


@given(SEEDS)
def test_fit_cost_matches_dense_formula_with_mean_normalisation(seed):
    run = run_experiment("recommender", size=4, features=2, iterations=0, holdout=0, shrinkage=0, seed=seed)
    problem = run.problem
    parameters = np.random.default_rng(seed).normal(size=run.get_result().final_state.theta.shape)
    Y = np.full(problem.train.shape, np.nan)
    Y[problem.film_indices, problem.user_indices] = run.dataset.y
    X, Theta = problem.train.split_parameters(parameters)
    errors = X @ Theta.T - (Y - np.nanmean(Y, axis=1, keepdims=True))
    objective = create_objective(replace(problem.train, y=problem.train.y.astype(float)), 1.5)
    cost, gradient = objective(parameters)
    assert cost == approx(np.nansum(errors**2) / 2 + 1.5 / 2 * ((X**2).sum() + (Theta**2).sum()))
    assert gradient == approx(compute_numerical_gradient(lambda p: objective(p)[0], parameters), abs=1e-6)


def test_both_solvers_reach_same_cost_and_beat_film_means():
    lbfgs_results, als_results = (
        compute_results("recommender", solver=solver, tolerance=1e-4, iterations=500)
        for solver in ("lbfgs", "alternating")
    )
    assert lbfgs_results["cost"] == approx(als_results["cost"], rel=2e-3)
    assert lbfgs_results["test_rmse"] < 0.75 * lbfgs_results["baseline_rmse"]


def test_new_user_predictions_follow_normalisation_and_own_ratings():
    assert {
        film["rating"] for film in compute_results("recommender", mean_normalisation=False)["top_ten"]
    } == {0}
    run = run_experiment("recommender")
    assert run.get_result().compute_results()["top_ten"][0]["rating"] == run.problem.film_means.max()
    my_ratings = [(run.problem.titles.index(title) + 1, 5) for title in ("Toy Story", "Frozen", "Shrek")]
    top_titles = {
        film["title"] for film in compute_results("recommender", my_ratings=my_ratings)["top_ten"][:5]
    }
    assert top_titles <= {
        "My Neighbor Totoro",
        "The Lion King",
        "Finding Nemo",
        "Spirited Away",
        "Up",
        "Paddington",
        "Home Alone",
    }
    assert compute_results("recommender", min_ratings=10_000)["top_ten"] == []


@pytest.mark.slow
def test_ratings_formats_give_same_titles_and_means(tmp_path):
    titles = ["Léon, the film (1994)", "Twin", "Twin"]
    cells = [(1, 1, 5), (1, 2, 3), (2, 1, 4), (2, 3, 1), (3, 2, 2)]
    Y = np.zeros((3, 3), np.uint8)
    for user, film, rating in cells:
        Y[film - 1, user - 1] = rating
    scipy.io.savemat(tmp_path / "ex8_movies.mat", {"Y": Y, "R": Y > 0})
    files = {
        "movie_ids.txt": ("".join(f"{k} {t}\n" for k, t in enumerate(titles, 1)), "latin-1"),
        "u.item": ("".join(f"{k}|{t}|01-Jan-1995||0|1\n" for k, t in enumerate(titles, 1)), "latin-1"),
        "movies.csv": (
            "movieId,title,genres\n" + "".join(f'{k},"{t}",Drama\n' for k, t in enumerate(titles, 1)),
            "utf-8",
        ),
        "u.data": ("".join(f"{u}\t{f}\t{s}\t881250949\n" for u, f, s in cells), "ascii"),
        "ratings.csv": (
            "userId,movieId,rating,timestamp\n1,1,1,0\n" + "".join(f"{u},{f},{s},9\n" for u, f, s in cells),
            "ascii",
        ),
    }
    for name, (text, encoding) in files.items():
        (tmp_path / name).write_bytes(text.encode(encoding))
    for name in ("ex8_movies.mat", "u.data", "ratings.csv"):
        problem = run_experiment("recommender", tmp_path / name, holdout=0, shrinkage=0).problem
        assert (problem.titles, problem.film_means.tolist()) == (titles, [4.5, 2.5, 1])

    (tmp_path / "own.csv").write_text("Rating,Title,User\n5,Up,ann\n3,Up,bo\n2,Dune,bo\n")
    problem = run_experiment("recommender", tmp_path / "own.csv", holdout=0, shrinkage=0).problem
    assert (problem.titles, problem.film_means.tolist()) == (["Dune", "Up"], [2, 4])


def test_sparse_ratings_allocate_no_dense_matrix():
    rng = np.random.default_rng(0)
    cells = np.column_stack([rng.integers(0, 10**4, (20_000, 2)), rng.integers(1, 6, 20_000)])
    experiment = create_experiment(
        "recommender", create_array_data(cells[:, :2], cells[:, 2]), features=2, iterations=3
    )
    tracemalloc.start()
    shape = Run(experiment).advance().problem.train.shape
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < shape[0] * shape[1] * 8 / 20


@pytest.mark.parametrize("max_rating", [100, 1e40])
def test_als_without_lambda_fits_ratings_at_any_scale(max_rating):
    rng = np.random.default_rng(0)
    cells = np.argwhere(rng.random((60, 60)) < 0.08)
    data = create_array_data(cells, max_rating * rng.random(len(cells)))
    run = run_experiment("recommender", data, solver="alternating", lam=0, iterations=6)
    assert run.get_result().final_state.train_rmse < 0.01 * max_rating


def test_table_shows_ratings_unchanged():
    rng = np.random.default_rng(0)
    Y = np.where(rng.random((20, 6)) < 0.7, rng.integers(0, 6, (20, 6)), np.nan)
    is_rated = ~np.isnan(Y)
    run = run_experiment(
        "recommender", create_array_data(np.argwhere(is_rated), Y[is_rated]), holdout=0, iterations=1
    )
    excerpt = create_snapshot(run, 1, {}).plot_data.excerpt
    most_active_users = np.argsort(-is_rated.sum(axis=1), kind="stable")[:9]
    np.testing.assert_equal(excerpt.ratings, Y[most_active_users].T[excerpt.films])
