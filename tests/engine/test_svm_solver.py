"""The hybrid SVM solver against plain SMO, scikit-learn and the KKT conditions."""

from itertools import islice

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from mlgui.base.cancellation import run_to_last_state
from mlgui.engine import svm
from mlgui.engine.accelerated.kernel_matrix import KernelMatrix
from mlgui.engine.accelerated.svm_hybrid_solver import iterate_rounds
from mlgui.engine.kernels import LINEAR, Gaussian, Polynomial


def make_noisy_ring(m, n):
    rng = np.random.default_rng(0)
    X = rng.uniform(-1.7, 1.7, (m, n))
    return X, np.where(np.hypot(X[:, 0], X[:, 1]) + rng.normal(0, 0.2, m) < 1.2, 1.0, -1.0)


def solve_dual(K, y, C, initial_state=None):
    initial_state = initial_state or svm.create_initial_state(y, C)
    return run_to_last_state(initial_state, islice(iterate_rounds(K, y, C, initial_state, 1e-3), 20_000))


def compute_kkt_violation(K, beta, y, C):
    """Return the quantity in libsvm's stopping rule, from the full kernel matrix K."""
    alpha = beta * y
    gradient = y - K @ beta
    can_increase = np.where(y > 0, alpha < C, alpha > 0)
    can_decrease = np.where(y > 0, alpha > 0, alpha < C)
    return gradient[can_increase].max() - gradient[can_decrease].min()


@pytest.mark.slow
@pytest.mark.parametrize(
    "m, n, sigma, C",
    [
        pytest.param(200, 2, 0.3, 1000, id="dense Newton steps"),
        pytest.param(1000, 2, 0.5, 1, id="coarse low-rank factor"),
        pytest.param(1500, 2, 0.12, 1000, id="neighbourhood working sets"),
        pytest.param(1000, 2, 0.03, 1, id="SMO batches"),
        pytest.param(700, 5, 1, 1000, id="many features"),
        pytest.param(500, 60, 0.001, 3, id="K is the identity to rounding"),
    ],
)
def test_each_solver_path_meets_the_libsvm_stopping_rule(m, n, sigma, C):
    X, y = make_noisy_ring(m, n)
    state = solve_dual(KernelMatrix(Gaussian(sigma), X), y, C)
    alpha = state.beta * y
    assert compute_kkt_violation(rbf_kernel(X, gamma=0.5 / sigma**2), state.beta, y, C) < 1e-3
    assert alpha.min() >= 0 and alpha.max() <= C and abs(state.beta.sum()) < 1e-9 * C
    assert state.round_count < 100


@pytest.mark.parametrize("kernel", [Gaussian(0.5), Polynomial(2, 1), LINEAR], ids=str)
@pytest.mark.parametrize("m", [80, 400])
def test_hybrid_solver_reaches_the_objective_of_plain_smo(kernel, m):
    X, y = make_noisy_ring(m, 2)
    K = KernelMatrix(kernel, X)
    expected = next(svm.iterate_smo(K, y, 1, svm.create_initial_state(y, 1), 1e-3, step_count=50_000))
    assert expected.violation < 1e-3
    assert solve_dual(K, y, 1).objective == approx(expected.objective, rel=1e-4)


@pytest.mark.parametrize(
    "m, n, degree, C", [(300, 20, 10, 1), (400, 8, 8, 1000), (900, 2, 9, 1000), (200, 3, 1, 1)]
)
def test_polynomial_kernel_converges_despite_outliers(m, n, degree, C):
    X, y = make_noisy_ring(m, n)
    X[::50] *= 4 if n > 2 else 1.5
    state = solve_dual(KernelMatrix(Polynomial(degree, 1), X), y, C)
    # Twice the solver's tolerance, because this K has rounding errors of its own.
    assert compute_kkt_violation((X @ X.T + 1) ** degree, state.beta, y, C) < 2e-3
    assert state.round_count < 60


def test_warm_start_from_smaller_c_reaches_the_optimum():
    X, y = make_noisy_ring(120, 2)
    K = KernelMatrix(Gaussian(1), X)
    previous_C = 0.003
    state = svm.create_initial_state(y, previous_C)
    for C in (0.01, 0.03, 0.1, 1, 30):
        state = solve_dual(K, y, C, svm.warm_start_for_larger_c(state, y, previous_C, C))
        previous_C = C
        reference = SVC(C=C, gamma=0.5, tol=1e-6).fit(X, y)
        beta = reference.dual_coef_[0]
        expected = np.abs(beta).sum() - beta @ rbf_kernel(reference.support_vectors_, gamma=0.5) @ beta / 2
        assert state.objective == approx(expected, rel=1e-5)
