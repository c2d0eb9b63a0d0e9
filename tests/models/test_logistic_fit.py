import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression

from mlgui.engine.linear_regression import prepend_ones
from mlgui.engine.logistic_regression import CrossEntropy
from mlgui.models.logistic_fit import StoppingRule, fit_logistic

CONVERGE = StoppingRule(tolerance=1e-14, max_iterations=500)
NO_STEPS = StoppingRule(tolerance=0, max_iterations=0)


@pytest.mark.parametrize("n, newton_rule, lbfgs_rule", [(200, CONVERGE, NO_STEPS), (201, NO_STEPS, CONVERGE)])
def test_fit_matches_scikit_learn_on_each_side_of_solver_cutoff(n, newton_rule, lbfgs_rule):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, n))
    y = (X[:, 0] > 0).astype(float)
    reference = LogisticRegression(alpha=10, solver="newton-cholesky", tol=1e-10).fit(X, y)
    objective = CrossEntropy(prepend_ones(X), y[None], 10)
    theta = fit_logistic(objective, np.zeros(n + 1), newton_rule, lbfgs_rule).theta
    assert theta == approx([*reference.intercept_, *reference.coef_[0]], abs=1e-5)
