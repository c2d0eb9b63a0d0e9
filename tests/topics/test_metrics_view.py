"""The precision and recall view, driven with mouse and key events."""

from pytest import approx

from mlgui.plots.marks import Label
from tests.support.builders import create_experiment


def test_drag_sets_threshold_and_precision_without_positives_reads_undefined(open_window):
    driver = open_window(create_experiment("metrics"))
    view = driver.frame.view
    problem = driver.snapshot.problem
    driver.drag_on_plot(view.main_plot, (0, 0), (-1, 0), (-2.2, 0))
    assert driver.values["threshold"] == approx(0.1, abs=0.01) and driver.snapshot.problem is problem
    true_positive_count = (problem.scores[problem.is_positive] >= driver.values["threshold"]).sum()
    assert f"TP  {true_positive_count:,}" in [
        mark.text for mark in driver.get_marks(view.confusion_plot, Label)
    ]
    driver.type_value("threshold", 2)
    assert dict(driver.wait_until_idle().frame.readouts.rows)["Precision"] == "undefined"
