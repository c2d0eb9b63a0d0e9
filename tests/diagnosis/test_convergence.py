"""The decision, the search for a fix and the gradient check that all topics share."""

import numpy as np
import pytest

from mlgui.contract.termination import RunStatus
from mlgui.diagnosis.convergence import classify_convergence, find_fix, is_cost_oscillating
from mlgui.diagnosis.gradient_check import check_gradient


@pytest.mark.parametrize(
    ("status", "is_alpha_too_large", "is_stochastic", "expected"),
    [
        ("diverged", False, False, "diverging"),
        ("converged", True, False, "oscillating"),
        ("converged", False, False, "stopped-early"),
        ("converged", True, True, "stopped-early"),
        ("iteration-limit", True, True, "noisy"),
        ("iteration-limit", False, True, "too-slow"),
    ],
)
def test_classify_convergence_names_the_fault(status, is_alpha_too_large, is_stochastic, expected):
    code = classify_convergence(
        RunStatus(status), is_alpha_too_large=is_alpha_too_large, is_stochastic=is_stochastic
    )
    assert code == expected


def test_is_cost_oscillating_ignores_rises_in_the_first_half():
    alternating = np.tile([3.0, 2.0], 10)
    falling = np.linspace(1.9, 1, 20)
    assert is_cost_oscillating(alternating)
    assert not is_cost_oscillating(np.concatenate([alternating, falling]))


def test_find_fix_tries_each_real_change_once_and_stops_at_first_success():
    trials = []

    def run_trial(fix):
        trials.append(fix)
        return fix if "iterations" in fix else None

    candidates = [
        {"alpha": 1},
        {"alpha": 2},
        {"alpha": 2, "iterations": 10},
        {"iterations": 50},
        {"alpha": 3},
    ]
    assert find_fix({"alpha": 1, "iterations": 10}, candidates, run_trial) == {"iterations": 50}
    assert trials == [{"alpha": 2}, {"iterations": 50}]


def test_check_gradient_finds_wrong_entry_along_axes_indices_and_directions():
    def compute_faulty_cubic(theta):
        return float(np.sum(theta**3)), 3 * theta**2 * [1, 2, 1]

    theta = np.array([1.0, 2.0, 3.0])
    check = check_gradient(compute_faulty_cubic, theta, [1e-5])
    assert check.numerical == pytest.approx([3, 12, 27])
    assert check.is_wrong.tolist() == [False, True, False]
    assert not check_gradient(compute_faulty_cubic, theta, [1e-5], indices=np.array([0, 2])).is_wrong.any()
    directional = check_gradient(compute_faulty_cubic, theta, [1e-5], directions=np.array([[1.0, 1.0, 0.0]]))
    assert (directional.analytic[0], directional.numerical[0]) == pytest.approx((27, 15))
