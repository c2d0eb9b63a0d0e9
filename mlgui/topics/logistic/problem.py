"""One-vs-all logistic regression on scaled polynomial features."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import require_training_classes
from mlgui.engine import one_vs_all
from mlgui.engine.features import polynomial
from mlgui.engine.features.scaling import Scaler, fit_scaler
from mlgui.engine.logistic_regression import CrossEntropy
from mlgui.engine.optimisation.curvature import CurvatureBounds
from mlgui.engine.optimisation.gradient_descent import iterate_gradient_descent
from mlgui.engine.optimisation.lbfgs import iterate_lbfgs
from mlgui.engine.optimisation.newton import iterate_newton
from mlgui.engine.optimisation.objective import Iterate
from mlgui.models.logistic_fit import StoppingRule, fit_logistic, select_solver
from mlgui.models.polynomial_degree import check_degree
from mlgui.models.power_centre import get_power_centre

MIN_RELATIVE_CURVATURE = 1e-16  # keeps the condition number finite where XᵀX is singular
INTERCEPT_CURVATURE = 0.25  # along θ₀ at θ = 0; λ does not add to it


@dataclass(frozen=True, eq=False)
class LogisticProblem:
    """K classifiers, where K is 1 for two classes. A θ holds all their parameters, end to end."""

    dataset: Dataset
    labels: Array  # the classes that have training rows
    degree: int
    centre: Array  # (n,) the terms are powers of x − centre
    scaler: Scaler
    X: Array  # (m, term_count + 1) the design matrix of the training rows
    Y: Array  # (K, m) the targets, 0 or 1

    @staticmethod
    def from_dataset(dataset: Dataset, degree: int, scaling: str) -> LogisticProblem:
        labels = require_training_classes(dataset)
        check_degree(dataset, degree)
        centre = get_power_centre(dataset, degree)
        terms = polynomial.expand_features(dataset.X_train - centre, degree)
        scaler = fit_scaler(terms, scaling)
        Y = one_vs_all.encode_targets(dataset.y_train, labels)
        return LogisticProblem(dataset, labels, degree, centre, scaler, scaler.build_design_matrix(terms), Y)

    @property
    def classifier_count(self) -> int:
        return len(self.Y)

    @property
    def is_binary(self) -> bool:
        return self.classifier_count == 1

    @property
    def term_count(self) -> int:
        """The number of polynomial terms, without x₀."""
        return int(self.X.shape[1]) - 1

    @property
    def initial_theta(self) -> Array:
        return np.zeros(self.classifier_count * (self.term_count + 1))

    @property
    def fallback_solver(self) -> str:
        """The solver that needs no α and suits this number of terms."""
        return select_solver(self.term_count)

    def create_objective(self, lam: float) -> CrossEntropy:
        return CrossEntropy(self.X, self.Y, lam)

    def reshape_theta(self, theta: Array) -> Array:
        """Return `theta` with one row per classifier: (K, term_count + 1)."""
        return theta.reshape(self.classifier_count, -1)

    def compute_scores(self, theta: Array, X: Array) -> Array:
        """Return z (K, len(X)) for examples X in the data's units."""
        return np.asarray(self.reshape_theta(theta) @ self._build_design_matrix(X).T)

    def compute_training_scores(self, theta: Array) -> Array:
        """Return z (K, m) for the training rows."""
        return self.create_objective(0).compute_scores(theta)

    def compute_holdout_scores(self, theta: Array) -> Array:
        """Return z for the rows that are not training rows: (K, their count)."""
        return np.asarray(self.reshape_theta(theta) @ self._holdout_design_matrix.T)

    def _build_design_matrix(self, X: Array) -> Array:
        return self.scaler.build_design_matrix(polynomial.expand_features(X - self.centre, self.degree))

    @cached_property
    def _holdout_design_matrix(self) -> Array:
        return self._build_design_matrix(self.dataset.X[~self.dataset.training_mask])

    @cached_property
    def _curvatures(self) -> Array:
        """The ascending eigenvalues of the unregularised Hessian at θ = 0, where h(1 − h) peaks at ¼."""
        m, column_count = self.X.shape
        X = self.X if m >= column_count else self.X.T  # XᵀX and XXᵀ have the same non-zero eigenvalues
        return np.asarray(np.linalg.eigvalsh(X.T @ X) / (4 * m))

    def compute_curvature_bounds(self, lam: float) -> CurvatureBounds:
        """Return the largest and smallest curvature of J at θ = 0, with the penalty for `lam`."""
        max_curvature = float(self._curvatures[-1])
        min_curvature = max(float(self._curvatures[0]), MIN_RELATIVE_CURVATURE * max_curvature)
        penalty = lam / len(self.X)
        return CurvatureBounds(max_curvature + penalty, min_curvature + min(penalty, INTERCEPT_CURVATURE))

    def iterate_solver(self, solver: str, lam: float, alpha: float, state: Iterate) -> Iterator[Iterate]:
        """Return the iterates after `state`. Only gradient descent uses `alpha`."""
        objective = self.create_objective(lam)
        if solver == "gradient":
            return iterate_gradient_descent(objective, state, alpha)
        if solver == "lbfgs":
            return iterate_lbfgs(objective, state)
        limits.check_cell_count(self.classifier_count * (self.term_count + 1) ** 2)  # the Hessians
        return iterate_newton(objective, objective.hessian, state)

    def find_minimum(self, lam: float, tolerance: float) -> Iterate:
        """Minimise J from θ = 0 with `fallback_solver`, and return the last iterate."""
        return fit_logistic(
            self.create_objective(lam),
            self.initial_theta,
            newton_rule=StoppingRule(tolerance, max_iterations=60),
            lbfgs_rule=StoppingRule(tolerance, max_iterations=500),
        )
