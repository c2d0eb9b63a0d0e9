"""The settings that reproduce each programming exercise of the course, by the stem of its data file."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple

from mlgui.contract.data_selection import DataSelection
from mlgui.contract.settings import SettingValues


class Exercise(NamedTuple):
    number: int
    topic: str
    settings: SettingValues
    scene: str | None = None  # None for the topic's first scene


_UNSPLIT_UNSCALED = {"holdout": 0, "scaling": "none"}
_DIGIT_SETTINGS = {"holdout": 0, "lambda": 1, "hidden": 25, "iterations": 50}
EXERCISES: Mapping[str, Exercise] = {
    "ex1data1": Exercise(
        1,
        "descent",
        {**_UNSPLIT_UNSCALED, "alpha": 0.01, "iterations": 1500, "tolerance": 0, "example": (3.5,)},
    ),
    "ex1data2": Exercise(
        1, "descent", {"alpha": 0.1, "iterations": 400, "tolerance": 0, "example": (1650, 3)}
    ),
    "ex2data1": Exercise(2, "logistic", {**_UNSPLIT_UNSCALED, "degree": 1, "lambda": 0, "solver": "newton"}),
    "ex2data2": Exercise(2, "logistic", {**_UNSPLIT_UNSCALED, "degree": 6, "lambda": 1, "solver": "newton"}),
    "ex3data1": Exercise(3, "digits", {**_DIGIT_SETTINGS, "hidden": 0, "lambda": 0.1}),
    "ex3weights": Exercise(3, "digits", {"lambda": 0}),
    "ex4data1": Exercise(4, "digits", _DIGIT_SETTINGS),
    "ex4weights": Exercise(4, "digits", {"lambda": 1}),
    "ex5data1": Exercise(5, "diagnostics", {"degree": 8, "lambda": 3, "resamples": 1, "ladder": "exercise"}),
    "ex6data1": Exercise(6, "svm", {**_UNSPLIT_UNSCALED, "kernel": "linear", "C": 1}),
    "ex6data2": Exercise(6, "svm", {**_UNSPLIT_UNSCALED, "kernel": "gaussian", "C": 1, "sigma": 0.1}),
    "ex6data3": Exercise(6, "svm", {"scaling": "none"}, "search"),
    "spamtrain": Exercise(6, "spam", {"model": "svm", "C": 0.1, "holdout": 0}),
    "ex7data1": Exercise(7, "pca", {"scaling": "standard", "k": 1, "snap": True}),
    "ex7data2": Exercise(7, "kmeans", {"k": 3, "centroids": ((3, 3), (6, 2), (8, 5)), "iterations": 10}),
    "bird_small": Exercise(7, "kmeans", {"k": 16, "iterations": 10, "init": "random"}, "photo"),
    "ex7faces": Exercise(7, "pca", {"scaling": "standard", "k": 100}, "images"),
    "ex8data1": Exercise(8, "anomaly", {"model": "independent", "search": "grid", "transform": "none"}),
    "ex8data2": Exercise(8, "anomaly", {"model": "independent", "search": "grid", "transform": "none"}),
    "ex8_movies": Exercise(
        8, "recommender", {"features": 10, "lambda": 10, "shrinkage": 0, "holdout": 0, "iterations": 100}
    ),
}


def find_exercise(data: DataSelection) -> Exercise | None:
    """Return the exercise that the file name of `data` belongs to, if any."""
    return EXERCISES.get(PurePath(data.file).stem.casefold())
