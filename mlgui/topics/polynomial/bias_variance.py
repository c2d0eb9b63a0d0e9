"""Bias² and variance of polynomial regression, measured over many noisy samples of one curve."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import check_cancellation
from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, Invalidates, NumberSetting
from mlgui.data.builtin.generators import TRUE_FUNCTIONS
from mlgui.data.dataset import Dataset
from mlgui.data.dataset_builder import make_dataset
from mlgui.data.requirements import DataRequirements
from mlgui.data.table import TRAIN, Column, Table
from mlgui.engine.accelerated.least_squares import solve_ridge_stably
from mlgui.engine.linear_regression import prepend_ones
from mlgui.models.batch_fitter import BatchFitter, ModelSpec
from mlgui.topics.polynomial.settings import DEGREE, LAMBDA, MAX_DEGREE

SOURCE_ID = "curve"  # the built-in data set whose true function is sampled
GRID_X = np.linspace(0, 4, 161)  # where the fits are evaluated
GRID_TRUE_Y = TRUE_FUNCTIONS[SOURCE_ID](GRID_X)


class BiasVarianceSettings(SceneSettings):
    degree = replace(DEGREE, default=9)
    lam = LAMBDA
    size = replace(
        shared_settings.SIZE,
        default=20,
        slider_range=(5, 300),
        limits=(2, 10_000),
        location=ControlLocation.MAIN,
    )
    noise = replace(shared_settings.NOISE, default=0.35, location=ControlLocation.MAIN)
    sample_count = NumberSetting(
        key="samples",
        label=msg("Fresh samples"),
        help=msg("How many training sets to draw around the same true curve."),
        default=40,
        slider_range=(2, 200),
        limits=(1, 500),
        is_logarithmic=True,
        is_integer=True,
        invalidates=Invalidates.DATA,
    )


class NoisySamples(NamedTuple):
    """Training sets that differ only in their noise, so that they share one design matrix."""

    fitter: BatchFitter  # of the first sample; it provides the basis
    x: Array  # (m,)
    y: Array  # (sample count, m)


class ErrorDecomposition(NamedTuple):
    predictions: Array  # (sample count, len(GRID_X)) for the selected degree
    bias_squared: Array  # (max degree,) from degree 1, averaged over `GRID_X`
    variance: Array  # (max degree,)


class BiasVarianceScene(Scene[BiasVarianceSettings, NoisySamples, ErrorDecomposition]):
    info = SceneInfo(
        title=msg("Many samples"),
        question=msg("How much does the fit depend on luck?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.polynomial.bias_variance_view:BiasVarianceView",
    )
    settings_class = BiasVarianceSettings
    data_requirements = DataRequirements(())
    result_keys = ("bias_squared", "variance", "noise")

    def prepare_problem(self, dataset: Dataset, settings: BiasVarianceSettings) -> NoisySamples:
        rng = np.random.default_rng(settings.seed)
        x = np.linspace(GRID_X[0], GRID_X[-1], settings.size)
        y = TRUE_FUNCTIONS[SOURCE_ID](x) + rng.normal(0, settings.noise, (settings.sample_count, len(x)))
        first_sample = make_dataset(Table((Column("x", x), Column("y", y[0]))), DataRequirements(()))
        return NoisySamples(BatchFitter(first_sample, MAX_DEGREE), x, y)

    def create_initial_state(
        self, problem: NoisySamples, settings: BiasVarianceSettings, previous: ErrorDecomposition | None
    ) -> ErrorDecomposition:
        basis = problem.fitter.fit(ModelSpec(settings.degree, settings.lam)).basis
        training_features = basis.splits[TRAIN]
        grid_features = basis.expand_rows(GRID_X[:, None])
        predictions = []
        for degree in range(1, problem.fitter.degree + 1):
            check_cancellation()
            X = prepend_ones(training_features[:, :degree])
            thetas = solve_ridge_stably(X, problem.y.T, settings.lam).T
            predictions.append(thetas[:, :1] + thetas[:, 1:] @ grid_features[:, :degree].T)
        h: Array = np.array(predictions)  # (max degree, sample count, len(GRID_X))
        bias: Array = h.mean(axis=1) - GRID_TRUE_Y
        return ErrorDecomposition(h[settings.degree - 1], (bias**2).mean(axis=1), h.var(axis=1).mean(axis=1))

    def compute_results(
        self, problem: NoisySamples, settings: BiasVarianceSettings, state: ErrorDecomposition
    ) -> Mapping[str, Any]:
        index = settings.degree - 1
        return {
            "bias_squared": state.bias_squared[index],
            "variance": state.variance[index],
            "noise": settings.noise**2,
        }
