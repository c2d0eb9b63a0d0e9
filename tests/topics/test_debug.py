"""The debug tab: user-supplied cost functions and training logs."""

import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der

import mlgui
from mlgui.base.messages import InputError
from mlgui.runtime.report import run_and_report
from tests.support.builders import create_experiment, get_finding_codes

TARGET = np.array([1.0, -2.0, 3.0])


def compute_cost(theta):
    return ((theta - TARGET) ** 2).sum()


def compute_gradient(theta):
    return 2 * (theta - TARGET)


@pytest.mark.parametrize("gradient_function", [compute_gradient, None])
def test_debug_minimises_a_correct_function_without_findings(gradient_function):
    outcome = mlgui.debug(compute_cost, gradient_function, [0, 0, 0], show=False)
    assert outcome.findings == []
    assert outcome.results["theta"] == pytest.approx(TARGET, abs=0.01)


def test_lbfgs_solves_rosenbrock():
    outcome = mlgui.debug(rosen, rosen_der, [-1.2, 1], show=False, solver="lbfgs")
    assert outcome.results["theta"] == pytest.approx([1, 1], abs=1e-3)


@pytest.mark.parametrize(
    "gradient_function, settings, code",
    [
        (lambda t: compute_gradient(t) * [1, -1, 1], {}, "bad-gradient"),
        (compute_gradient, {"alpha": 1.5}, "diverging"),
        (compute_gradient, {"alpha": 1e-5}, "too-slow"),
    ],
)
def test_debug_reports_each_fault_with_a_fix_that_clears_it(gradient_function, settings, code):
    finding = mlgui.debug(compute_cost, gradient_function, np.zeros(3), show=False, **settings).findings[0]
    assert finding.code == code
    assert (
        not finding.fix
        or not mlgui.debug(
            compute_cost, gradient_function, np.zeros(3), show=False, **settings | finding.fix
        ).findings
    )


def test_exception_in_user_cost_is_reported_with_its_source_line():
    def index_out_of_range(theta):
        return theta[17]

    with pytest.raises(InputError, match=r"theta\[17\]"):
        mlgui.debug(index_out_of_range, None, [0, 0], show=False)


STEPS = np.arange(200)
NOISE = np.random.default_rng(0).normal(size=200)
CONVERGING_COSTS = 0.1 + 2 * np.exp(-STEPS / 25)


@pytest.mark.parametrize(
    "curve, expected",
    [
        (CONVERGING_COSTS + 0.005 * NOISE, []),
        (1.05**STEPS, ["diverging"]),
        (CONVERGING_COSTS + 0.3 * (STEPS % 2), ["oscillating"]),
        (2 - 0.001 * STEPS, ["too-slow"]),
        (2.3 + 0.001 * NOISE, ["plateau"]),
        (CONVERGING_COSTS + 1 + 0.5 * NOISE, ["noisy"]),
        (np.where(STEPS < 60, CONVERGING_COSTS, np.nan), ["not-finite"]),
    ],
)
def test_log_diagnosis_classifies_each_cost_curve(curve, expected, tmp_path):
    np.savetxt(tmp_path / "log.txt", curve)
    assert (
        get_finding_codes(run_and_report(create_experiment("debug", tmp_path / "log.txt", "log")))[:1]
        == expected
    )


def test_keras_and_lightning_logs_are_diagnosed_as_high_variance(tmp_path):
    rows = list(zip(STEPS, CONVERGING_COSTS, CONVERGING_COSTS + STEPS / 200, strict=True))
    (tmp_path / "keras.csv").write_text(
        "epoch,accuracy,loss,val_accuracy,val_loss\n" + "".join(f"{k},0.9,{a},0.8,{b}\n" for k, a, b in rows)
    )
    (tmp_path / "metrics.csv").write_text(
        "epoch,step,train_loss,val_loss\n"
        + "".join(f"{k},{9 * k},{a},\n{k},{9 * k},,{b}\n" for k, a, b in rows)
    )
    for name in ("keras.csv", "metrics.csv"):
        assert get_finding_codes(run_and_report(create_experiment("debug", tmp_path / name, "log"))) == [
            "high-variance"
        ]


def test_run_ending_at_a_saddle_point_is_diagnosed_as_plateau():
    assert get_finding_codes(
        run_and_report(create_experiment("debug", surface="saddle", start="-2.6,0"))
    ) == ["plateau"]


@pytest.mark.parametrize("start", ["1,1", "0,0", "-1,2", "4,-4"])
def test_default_alpha_reaches_a_minimum_from_any_start(start):
    assert (
        run_and_report(create_experiment("debug", surface="minima", start=start, race=False))["results"][
            "cost"
        ]
        < 1e-6
    )


@pytest.mark.parametrize("surface", ["bowl", "ravine", "saddle", "minima"])
def test_default_alpha_converges_on_each_surface(surface):
    assert run_and_report(create_experiment("debug", surface=surface, race=False))["status"] == "converged"
