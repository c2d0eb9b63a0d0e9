"""The anomaly detection views, driven with mouse and key events."""

from pytest import approx

from mlgui.contract.finding import FindingCode
from mlgui.plots.marks import Handle
from tests.support.builders import create_experiment


def test_dragging_epsilon_up_lowers_precision_and_fix_restores_it(open_window):
    driver = open_window(create_experiment("anomaly"))
    plot = driver.frame.view.threshold_plot
    before = driver.snapshot.plot_data.evaluation
    driver.drag_on_plot(plot, (before.log_epsilon, 1.1), (-7, 1.1))
    after = driver.snapshot.plot_data.evaluation
    assert after.flagged_count > before.flagged_count
    assert after.validation.precision < before.validation.precision
    assert driver.frame.findings_card.finding.code == FindingCode.POOR_THRESHOLD
    driver.click(driver.frame.findings_card.fix_button)
    assert driver.snapshot.plot_data.evaluation.flagged_count == before.flagged_count
    assert driver.session.findings == []


def test_dragging_handles_sets_covariance_and_mean(open_window):
    driver = open_window(create_experiment("anomaly", scene="gaussian"))
    plot = driver.frame.view.main_plot
    major_axis_handle = driver.get_marks(plot, Handle)[1]
    driver.drag_on_plot(plot, (major_axis_handle.x, major_axis_handle.y), (-2, 2))
    assert driver.snapshot.state.covariance[0, 1] < -0.3
    driver.drag_on_plot(plot, (0, 0), (1, -2))
    assert driver.snapshot.state.density.mu == approx([1, -2], abs=0.03)


def test_ratio_feature_flags_missed_anomaly(open_window):
    driver = open_window(create_experiment("anomaly", scene="features")).wait_until_idle()
    assert driver.frame.view.z_score_plot.hint.text == "missed"
    driver.select_option(driver.get_control("extra").combo, "a / b")
    assert driver.wait_until_idle().frame.view.z_score_plot.hint.text == "flagged"
