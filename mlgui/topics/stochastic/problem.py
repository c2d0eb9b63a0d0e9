"""Linear or logistic regression on many rows, with its minimum and a fast estimate of J."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array, Span
from mlgui.base.cancellation import check_cancellation
from mlgui.base.grid import Grid, scale_span
from mlgui.contract.termination import run_to_convergence
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import require_training_classes, require_training_rows
from mlgui.engine.accelerated.least_squares import solve_by_qr
from mlgui.engine.features.redundancy import find_independent_columns
from mlgui.engine.features.scaling import Scaler, fit_scaler
from mlgui.engine.linear_regression import LeastSquares
from mlgui.engine.logistic_regression import CrossEntropy, compute_example_cost
from mlgui.engine.optimisation.curvature import CurvatureBounds
from mlgui.engine.optimisation.newton import iterate_newton
from mlgui.engine.optimisation.objective import evaluate_objective
from mlgui.models.chunked_least_squares import iterate_row_chunks, reduce_chunks_by_qr
from mlgui.models.chunked_logistic import ChunkedCrossEntropy, sample_permutation
from mlgui.models.cost_surface import CostSurface, select_plotted_parameters, slice_costs, trace_ellipse
from mlgui.topics.stochastic.batch_size_settings import BatchSizeSettings

COST_SAMPLE_SIZE = 4000  # rows from which a logistic J is estimated
WARM_START_SAMPLE_SIZE = 100_000  # rows whose minimum is the start of Newton's method on all rows
MAX_PLOTTED_ROW_COUNT = 1200
NEWTON_TOLERANCE = 1e-7
MAX_NEWTON_STEP_COUNT = 25
NOISE_ALPHA_FACTOR = 0.02  # α × trace(H) at which noise keeps J about 1% above its minimum, for b = 1
SURFACE_GRID_SIZE = 37


class CostSample(NamedTuple):
    """A sample of the rows, with its cross-entropy and gradient at the optimum of all rows."""

    X: Array
    y: Array
    cost: float
    gradient: Array


@dataclass(frozen=True, eq=False, kw_only=True)
class SgdProblem:
    dataset: Dataset
    scaler: Scaler
    X: Array  # (m, n + 1) scaled, in the order in which descent visits the rows
    y: Array
    is_logistic: bool
    optimum: Array
    min_cost: float
    reduced_objective: LeastSquares  # the squared error on X and y, reduced to few rows by QR

    @staticmethod
    def from_dataset(dataset: Dataset, settings: BatchSizeSettings) -> SgdProblem:
        """Scale and order the training rows, and find the minimum of J. Classes make it logistic."""
        require_training_rows(dataset)
        limits.check_feature_count(len(dataset.feature_names))
        is_logistic = bool(dataset.class_names)
        positive_class = require_training_classes(dataset, exactly_two=True)[1] if is_logistic else None
        check_cancellation()
        scaler = fit_scaler(dataset.X_train, settings.scaling)
        check_cancellation()

        m = len(dataset.y_train)
        rng = np.random.default_rng(settings.seed)
        row_order = sample_permutation(m, rng) if settings.shuffles_rows else np.arange(m)
        X = np.empty((m, len(dataset.feature_names) + 1))
        y = np.empty(m)
        for rows in iterate_row_chunks(X):
            X[rows] = scaler.build_design_matrix(dataset.X_train[row_order[rows]])
            targets = dataset.y_train[row_order[rows]]
            y[rows] = targets == positive_class if is_logistic else targets

        reduced = reduce_chunks_by_qr((X[rows], y[rows]) for rows in iterate_row_chunks(X))
        optimum, min_cost = _minimise_cross_entropy(X, y) if is_logistic else _minimise_squared_error(reduced)
        return SgdProblem(
            dataset=dataset,
            scaler=scaler,
            X=X,
            y=y,
            is_logistic=is_logistic,
            optimum=optimum,
            min_cost=min_cost,
            reduced_objective=reduced,
        )

    @property
    def m(self) -> int:
        return len(self.y)

    def compute_exact_cost(self, theta: Array) -> float:
        """Return J on all rows."""
        objective = ChunkedCrossEntropy(self.X, self.y) if self.is_logistic else self.reduced_objective
        return objective(theta)[0]

    @property
    def is_cost_estimated(self) -> bool:
        """Whether `estimate_costs` differs from `compute_exact_cost`."""
        return self.is_logistic and self.m > COST_SAMPLE_SIZE

    def estimate_costs(self, thetas: Array) -> Array:
        """Return J for each row of `thetas` (k, n + 1), in a time that does not grow with m.

        A squared error is exact. A cross-entropy is `min_cost` plus a sample's increase from `optimum`,
        less the linear term of that increase, so that the estimate has the same minimum as J.
        """
        if not self.is_logistic:
            residuals: Array = thetas @ self.reduced_objective.X.T - self.reduced_objective.y
            return np.asarray((residuals**2).sum(axis=1) / (2 * self.m))
        sample = self._cost_sample
        sample_costs: Array = compute_example_cost(thetas @ sample.X.T, sample.y).mean(axis=1)
        increase: Array = sample_costs - sample.cost - (thetas - self.optimum) @ sample.gradient
        return np.asarray(self.min_cost + increase)

    @cached_property
    def _cost_sample(self) -> CostSample:
        rows = _sample_rows(self.m, COST_SAMPLE_SIZE)
        X = np.ascontiguousarray(self.X[rows])
        y = np.ascontiguousarray(self.y[rows])
        cost, gradient = CrossEntropy(X, y[None], 0)(self.optimum)
        return CostSample(X, y, cost, gradient)

    @cached_property
    def cost_at_zero(self) -> float:
        """J at θ = 0, where every run starts."""
        return float(self.estimate_costs(np.zeros((1, self.X.shape[1])))[0])

    @cached_property
    def curvatures(self) -> Array:
        """The Hessian's eigenvalues, largest first, at θ = 0. There g′(z) has its maximum of 1/4."""
        return self.reduced_objective.compute_curvatures() / (4 if self.is_logistic else 1)

    @property
    def curvature_bounds(self) -> CurvatureBounds:
        return CurvatureBounds(float(self.curvatures[0]), float(self.curvatures[-1]))

    def compute_default_alpha(self, batch_size: int) -> float:
        """Return a stable α, to one significant digit.

        Its noise keeps J about 1% above the minimum for a `batch_size` of 1, and less for larger ones.
        """
        alpha = (0.5 if self.is_logistic else 0.25) * self.curvature_bounds.max_stable_alpha
        if batch_size < self.m:
            alpha = min(alpha, NOISE_ALPHA_FACTOR * np.sqrt(batch_size) / self.curvatures.sum())
        return float(f"{alpha:.1g}")

    @cached_property
    def plotted_dataset(self) -> Dataset:
        """A sample of the training rows, for the scatter plot."""
        training_rows = np.flatnonzero(self.dataset.training_mask)
        return self.dataset.select_rows(training_rows[_sample_rows(self.m, MAX_PLOTTED_ROW_COUNT)])

    @property
    def plotted_parameters(self) -> list[int]:
        """The indices in θ of the two axes of the contour plot."""
        return select_plotted_parameters(self.X.shape[1])

    @cached_property
    def unit_contour(self) -> Array:
        """A contour (k, 2) of J near the minimum, where J is quadratic: centred on 0, with major radius 1."""
        X = self._cost_sample.X
        y = self._cost_sample.y
        H = CrossEntropy(X, y[None], 0).hessian(self.optimum)[0] if self.is_logistic else X.T @ X
        ellipse = trace_ellipse(H[np.ix_(self.plotted_parameters, self.plotted_parameters)])
        return np.asarray(ellipse / np.hypot(*ellipse[0]))

    @cached_property
    def contour_window(self) -> tuple[Span, Span]:
        """The x and y ranges of the contour plot: a square that contains the origin and the optimum."""
        optimum = self.optimum[self.plotted_parameters]
        half_width = 0.75 * float(np.abs(optimum).max()) or 1.0
        x_span, y_span = ((centre - half_width, centre + half_width) for centre in 0.62 * optimum)
        return x_span, y_span

    @cached_property
    def cost_surface(self) -> CostSurface:
        """J with the other parameters at the optimum. It extends beyond `contour_window`, as a plot does."""
        x_span, y_span = self.contour_window
        grid = Grid.from_ranges(scale_span(x_span, 2), scale_span(y_span, 1.3), SURFACE_GRID_SIZE)
        return CostSurface.from_costs(grid, slice_costs(self.estimate_costs, self.optimum), self.min_cost)


def _minimise_squared_error(objective: LeastSquares) -> tuple[Array, float]:
    """Return the optimal θ and its J."""
    theta = solve_by_qr(objective.X, objective.y, find_independent_columns(objective.X))[0]
    return theta, objective(theta)[0]


def _minimise_cross_entropy(X: Array, y: Array) -> tuple[Array, float]:
    """Return the optimal θ and its J, by Newton's method on a sample and then on all rows."""
    theta = np.zeros(X.shape[1])
    for rows in (_sample_rows(len(y), WARM_START_SAMPLE_SIZE), slice(None)):
        objective = ChunkedCrossEntropy(X[rows], y[rows])
        start = evaluate_objective(objective, theta)
        iterates = iterate_newton(objective, objective.compute_hessian, start)
        minimum = run_to_convergence(start, iterates, NEWTON_TOLERANCE, MAX_NEWTON_STEP_COUNT)
        theta = minimum.theta
    return theta, minimum.cost


def _sample_rows(m: int, max_count: int) -> slice | Array:
    """Return an index that selects up to `max_count` of `m` rows, in order. The sample is always the same."""
    if m <= max_count:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(m, max_count, replace=False))
