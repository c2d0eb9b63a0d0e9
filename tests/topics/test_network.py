"""The network tab: training, initialisation, gradient checks and each scene's results."""

import numpy as np
import pytest
from pytest import approx

from mlgui.engine.optimisation.gradient_check import compute_numerical_gradient
from mlgui.runtime.report import run_and_report
from tests.support.builders import compute_results, create_array_data, create_experiment, get_finding_codes


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_default_run_classifies_circles_without_findings(seed):
    outcome = run_and_report(create_experiment("network", seed=seed))
    assert outcome["results"]["train_accuracy"] >= 0.97 and get_finding_codes(outcome) == []


@pytest.mark.slow
def test_zero_initialisation_keeps_hidden_units_identical():
    Theta1 = np.array(compute_results("network", init="zero", hidden=4)["theta"][0])
    assert np.abs(Theta1).max() > 0 and Theta1 == approx(np.tile(Theta1[0], (4, 1)))


@pytest.mark.slow
def test_product_feature_solves_xor_without_hidden_layers():
    assert compute_results("network", "xor", hidden=0, inputs="x1x2")["train_accuracy"] > 0.9
    assert compute_results("network", "xor", hidden=0)["train_accuracy"] < 0.75


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["gradient", "adam", "lbfgs"])
@pytest.mark.parametrize("hidden", [(3,), (7,), (5, 3)])
def test_identical_units_stay_exactly_equal_under_every_solver(hidden, solver):
    settings = {"init": "zero", "hidden": hidden, "solver": solver, "iterations": 20}
    *layers, output = map(np.array, compute_results("network", **settings)["theta"])
    assert all((Theta == Theta[0]).all() for Theta in layers)
    assert (output[:, 1:] == output[0, 1]).all() and output[0, 1] != 0


@pytest.mark.slow
def test_l1_penalty_zeroes_more_weights_than_l2():
    def compute_zero_fraction(penalty):
        actual = compute_results(
            "network", "exams", hidden=8, lam=0.5, penalty=penalty, batch_size=70, iterations=2000
        )
        return np.mean(np.abs(np.array(actual["theta"][0])[:, 1:]) < 0.02)

    assert compute_zero_fraction("l1") > 0.4 > compute_zero_fraction("l2")


@pytest.mark.slow
def test_target_type_selects_classification_or_regression():
    x = np.linspace(-2, 2, 60)[:, None]
    assert compute_results("network", create_array_data(x, np.arange(60) // 20))["train_accuracy"] > 0.9
    regression = compute_results("network", create_array_data(x, 1000 + 50 * x[:, 0] ** 2), hidden=6)
    assert regression["train_accuracy"] is None and regression["test_rmse"] < 10


@pytest.mark.parametrize(
    "gate, truth_table", [("and", "0001"), ("or", "0111"), ("not", "10"), ("nor", "1000"), ("xnor", "1001")]
)
@pytest.mark.parametrize("mode", ["course", "learn"])
def test_gate_outputs_match_truth_table(gate, truth_table, mode):
    assert compute_results("network", scene="gates", gate=gate, mode=mode)["outputs"] == approx(
        [*map(int, truth_table)], abs=0.1
    )


def test_backprop_gradient_matches_finite_differences():
    actual = compute_results("network", scene="backprop")
    numerical = compute_numerical_gradient(
        lambda t: compute_results("network", scene="backprop", weights=t)["cost"], np.array(actual["theta"])
    )
    assert actual["gradient"] == approx(numerical, abs=1e-8)
    assert actual["delta"][-1][0] == approx(actual["a"][-1][0] - 1)


@pytest.mark.parametrize(
    "bug, wrong_count, expected_text",
    [
        ("none", 0, ""),
        ("no-sigmoid-gradient", 12, "way back"),
        ("regularised-bias", 7, "biases"),
        ("missing-average", 27, "last layer too"),
    ],
)
def test_gradient_check_locates_each_injected_bug(bug, wrong_count, expected_text):
    outcome = run_and_report(create_experiment("network", scene="gradcheck", bug=bug))
    assert outcome["results"]["wrong_weights"] == wrong_count
    if bug == "none":
        assert outcome["results"]["relative_difference"] < 1e-9
        assert outcome["findings"] == []
    else:
        assert outcome["results"]["relative_difference"] > 0.01
        (finding,) = outcome["findings"]
        assert expected_text in finding["message"]


@pytest.mark.slow
def test_restarts_include_local_minima_and_match_single_runs():
    actual = compute_results("network", scene="starts")
    assert 0 < actual["stuck"] < 9
    assert actual["costs"][4] == compute_results("network", "xor", hidden=3, start=5)["cost"]


def test_car_stays_on_road_only_after_training():
    assert compute_results("network", scene="steering")["on_road"] == 1
    untrained = create_experiment("network", scene="steering", iterations=0)
    outcome = run_and_report(untrained)
    assert outcome["results"]["on_road"] < 0.3 and get_finding_codes(outcome) == ["off-road"]
    assert get_finding_codes(run_and_report(untrained.with_settings(outcome["findings"][0]["fix"]))) == []
