"""A least-squares problem under any feature scaling, with its exact solution."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.contract.settings import SettingHint
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import require_training_rows
from mlgui.engine.accelerated.least_squares import get_minimum_norm_solution, solve_by_qr
from mlgui.engine.features.redundancy import find_independent_columns, find_redundant_features
from mlgui.engine.features.scaling import Scaler, fit_scaler
from mlgui.engine.linear_regression import LeastSquares
from mlgui.engine.optimisation.curvature import CurvatureBounds
from mlgui.models.chunked_least_squares import iterate_row_chunks, reduce_chunks_by_qr
from mlgui.models.cost_surface import QuadraticCost, QuadraticSurface, select_plotted_parameters

AMES_DEFAULTS = {name: {"tolerance": 0.001} for name in ("ames-sample", "ames-area", "ames", "ames-units")}

MAX_DEFAULT_TOLERANCE = 1e-9
FULL_RANK_MIN_VARIANCE = 1e-12  # if every column's residual has more, Gram–Schmidt is skipped
# These three are fractions of J at θ = 0.
EXACT_FIT_COST = 1e-18  # a fit with a lower J is exact but for rounding
EXACT_FIT_MAX_EXCESS = 1e-9
CONSTANT_TARGET_VARIANCE = 1e-28  # a y with a lower variance is constant but for rounding


@dataclass(frozen=True, eq=False)
class LeastSquaresProblem:
    """Linear regression on the training rows. A θ is for features scaled by `scaling`, unless stated."""

    dataset: Dataset
    feature_indices: list[int]  # the features in use
    standardiser: Scaler
    reduced: LeastSquares  # the QR reduction, on standardised features because they are well conditioned
    scaling: str

    @staticmethod
    def from_dataset(data: Dataset, scaling: str, drop_redundant: bool = False) -> LeastSquaresProblem:
        """With `drop_redundant`, omit the redundant features, unless all are redundant."""
        require_training_rows(data)
        limits.check_feature_count(len(data.feature_names))
        problem = LeastSquaresProblem._from_features(data, list(range(len(data.feature_names))), scaling)
        if drop_redundant and (
            kept := [j for j in problem.feature_indices if j not in problem.redundant_features]
        ):
            return LeastSquaresProblem._from_features(data, kept, scaling)
        return problem

    @staticmethod
    def _from_features(data: Dataset, feature_indices: list[int], scaling: str) -> LeastSquaresProblem:
        X = (
            data.X_train
            if len(feature_indices) == len(data.feature_names)
            else data.X_train[:, feature_indices]
        )
        standardiser = fit_scaler(X, "standard")
        chunks = (
            (standardiser.build_design_matrix(X[rows]), data.y_train[rows]) for rows in iterate_row_chunks(X)
        )
        return LeastSquaresProblem(data, feature_indices, standardiser, reduce_chunks_by_qr(chunks), scaling)

    def with_scaling(self, scaling: str) -> LeastSquaresProblem:
        """Return the same problem with another `scaling`, reusing the QR reduction."""
        return self if scaling == self.scaling else replace(self, scaling=scaling)

    @cached_property
    def scaler(self) -> Scaler:
        if self.scaling == "standard":
            return self.standardiser
        return fit_scaler(self.dataset.X_train[:, self.feature_indices], self.scaling)

    @cached_property
    def feature_ranges(self) -> Array:
        """Each feature's minimum and maximum after scaling: (2, n)."""
        X = self.dataset.X_train[:, self.feature_indices]
        return self.scaler.scale_features(np.array([X.min(axis=0), X.max(axis=0)]))

    @cached_property
    def objective(self) -> LeastSquares:
        """J as a function of the scaled θ, which the optimiser minimises."""
        if self.scaling == "standard":
            return self.reduced
        x0 = self.reduced.X[:, :1]
        factor = self.standardiser.scale / self.scaler.scale
        offset = self.scaler.scale_features(self.standardiser.shift)
        return replace(self.reduced, X=np.hstack([x0, self.reduced.X[:, 1:] * factor + x0 * offset]))

    @cached_property
    def independent_columns(self) -> list[int]:
        """The columns of the design matrix, x₀ included, that are linearly independent of earlier ones."""
        R = self.reduced.X  # triangular, so |Rⱼⱼ| is the norm of column j's residual on earlier columns
        if len(R) >= R.shape[1] and (R.diagonal() ** 2 > FULL_RANK_MIN_VARIANCE * self.reduced.m).all():
            return list(range(R.shape[1]))
        return find_independent_columns(R)

    @cached_property
    def redundant_features(self) -> list[int]:
        """The indices in `data.features` of those that are almost linear combinations of earlier ones."""
        return [self.feature_indices[j] for j in find_redundant_features(self.reduced.X)]

    @cached_property
    def _standardised_solution(self) -> tuple[Array, Array]:
        """An optimal θ for standardised features, and the null space."""
        R = self.reduced.X
        rank = len(self.independent_columns)
        if rank == R.shape[1]:  # R needs no second factorisation, which is O(n³)
            return np.linalg.solve(R[:rank], self.reduced.y[:rank]), np.empty((0, rank))
        return solve_by_qr(R, self.reduced.y, self.independent_columns)

    @cached_property
    def optimum(self) -> Array:
        """The θ of the normal equation: of all that minimise J, the one with the minimum norm."""
        theta, null_space = self._standardised_solution
        if self.scaling != "standard":
            theta = self.scaler.from_data_units(self.standardiser.to_data_units(theta))
            null_space = self.scaler.from_data_units(self.standardiser.to_data_units(null_space))
        return get_minimum_norm_solution(theta, null_space)

    @cached_property
    def optimal_cost(self) -> float:
        """The minimum of J."""
        return self.reduced(self._standardised_solution[0])[0]

    @cached_property
    def cost_at_zero(self) -> float:
        return float(self.reduced.y @ self.reduced.y) / (2 * self.reduced.m)

    @cached_property
    def max_excess_cost(self) -> float:
        """The largest J − min J that counts as converged: 1% of min J, or almost 0 for an exact fit."""
        if self.optimal_cost <= EXACT_FIT_COST * self.cost_at_zero:
            return EXACT_FIT_MAX_EXCESS * (self.cost_at_zero or 1)
        return 0.01 * self.optimal_cost

    @cached_property
    def curvatures(self) -> Array:
        """The non-zero eigenvalues of XᵀX / m, largest first."""
        return self.objective.compute_curvatures()[: len(self.independent_columns)]

    @cached_property
    def curvature_bounds(self) -> CurvatureBounds:
        return CurvatureBounds(float(self.curvatures[0]), float(self.curvatures[-1]))

    @property
    def default_tolerance(self) -> float:
        """`MAX_DEFAULT_TOLERANCE`, or less where J is so small that it would stop the run too early."""
        return min(MAX_DEFAULT_TOLERANCE, 10.0 ** math.floor(math.log10(self.max_excess_cost) - 5))

    def get_tolerance(self, tolerance: float | None) -> float:
        """Return the `tolerance` setting, or `default_tolerance` if it is unset."""
        return self.default_tolerance if tolerance is None else tolerance

    @property
    def hints(self) -> dict[str, SettingHint]:
        marks = (
            (self.curvature_bounds.optimal_alpha, msg("fastest")),
            (self.curvature_bounds.max_stable_alpha, msg("limit")),
        )
        return {
            "alpha": SettingHint(slider_range=self.curvature_bounds.alpha_slider_range, marks=marks),
            "tolerance": SettingHint(auto_value=self.default_tolerance),
        }

    def predict(self, theta: Array, X: Array) -> Array:
        """Return h(x) for unscaled rows X that have all the features of `data`."""
        unscaled_theta = self.scaler.to_data_units(theta)
        return np.asarray(unscaled_theta[0] + X[..., self.feature_indices] @ unscaled_theta[1:])

    @property
    def plotted_parameters(self) -> list[int]:
        """The indices of the two θⱼ on the contour plot."""
        return select_plotted_parameters(len(self.feature_indices) + 1)

    @cached_property
    def cost_slice(self) -> QuadraticCost:
        """J as a function of the `plotted_parameters`, with the others at their optimal values."""
        X = self.objective.X[:, self.plotted_parameters]
        return QuadraticCost(
            X.T @ X / self.objective.m, self.optimum[self.plotted_parameters], self.optimal_cost
        )

    @cached_property
    def cost_surface(self) -> QuadraticSurface:
        centred_y = self.reduced.y[1:]  # entry 0 is the component of y along x₀
        variance = float(centred_y @ centred_y) / self.reduced.m
        if variance <= CONSTANT_TARGET_VARIANCE * self.cost_at_zero:
            variance = 1.0
        return QuadraticSurface.from_quadratic(self.cost_slice, variance)
