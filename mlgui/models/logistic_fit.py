"""Logistic regression fitted to convergence, for fits whose steps are not shown."""

from typing import NamedTuple

from mlgui.base.arrays import Array
from mlgui.contract.termination import run_to_convergence
from mlgui.engine.logistic_regression import CrossEntropy
from mlgui.engine.optimisation.lbfgs import iterate_lbfgs
from mlgui.engine.optimisation.newton import iterate_newton
from mlgui.engine.optimisation.objective import Iterate, evaluate_objective

MAX_NEWTON_FEATURES = 200  # a Newton step is O(mn² + n³), and an L-BFGS step is O(mn)


class StoppingRule(NamedTuple):
    tolerance: float  # the fit stops when a step lowers J by less
    max_iterations: int


def select_solver(feature_count: int) -> str:
    """Return the `solver` option that needs no α and suits `feature_count` features, not counting x₀."""
    return "newton" if feature_count <= MAX_NEWTON_FEATURES else "lbfgs"


def fit_logistic(
    objective: CrossEntropy, initial_theta: Array, newton_rule: StoppingRule, lbfgs_rule: StoppingRule
) -> Iterate:
    """Minimise `objective` with the solver from `select_solver`, under that solver's stopping rule."""
    initial = evaluate_objective(objective, initial_theta)
    if select_solver(objective.X.shape[-1] - 1) == "newton":
        return run_to_convergence(
            initial, iterate_newton(objective, objective.hessian, initial), *newton_rule
        )
    return run_to_convergence(initial, iterate_lbfgs(objective, initial), *lbfgs_rule)
