"""The logistic regression views, driven through the main window."""

import numpy as np
from pytest import approx

from mlgui.plots.marks import Handle
from tests.support.builders import create_experiment


def test_main_plot_shows_probability_threshold_and_single_classifier(open_window):
    driver = open_window(create_experiment("logistic", "exams"))
    theta = driver.wait_until_idle().session.run.get_result().compute_results()["theta"]
    tooltip_text = driver.get_hover_text(driver.frame.view.main_plot, 26, 103)
    assert tooltip_text.startswith("P(admitted | x) = ")
    assert float(tooltip_text.split()[-1]) == approx(1 / (1 + np.exp(-np.dot(theta, [1, 26, 103]))), abs=0.03)
    positive_fraction = driver.snapshot.plot_data.regions.predictions.mean()
    driver.drag_slider(driver.get_control("threshold").slider, 0.5, 0.95)
    assert driver.snapshot.plot_data.regions.predictions.mean() < positive_fraction - 0.05

    driver.select_option(driver.frame.data_panel.data_combo, "Iris flowers")
    assert set(driver.snapshot.plot_data.regions.predictions.flat) == {0, 1, 2}
    assert "slice" in driver.frame.view.main_plot.hint.text
    driver.select_option(driver.get_control("classifier").combo, "virginica against the rest")
    assert set(driver.snapshot.plot_data.regions.predictions.flat) == {-1, 2}


def test_why_scene_outlier_lowers_only_linear_accuracy(open_window):
    driver = open_window(create_experiment("logistic", scene="why"))
    results = driver.wait_until_idle().session.run.get_result().compute_results()
    assert results["line_accuracy"] < results["train_accuracy"] == 1
    assert results["cross_entropy_convex"] and not results["squared_error_convex"]
    (outlier,) = driver.get_marks(driver.frame.view.main_plot, Handle)
    driver.drag_on_plot(driver.frame.view.main_plot, (outlier.x, 1), (3.5, 1))
    assert driver.wait_until_idle().session.run.get_result().compute_results()["line_accuracy"] == 1
