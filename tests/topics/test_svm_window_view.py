"""The SVM views, driven through the main window."""

import numpy as np
from pytest import approx

from tests.support.builders import create_experiment


def test_margin_scene_responds_to_large_c_and_dragged_outlier(open_window):
    driver = open_window(create_experiment("svm", scene="margin"))
    soft = driver.wait_until_idle().session.run.get_result().compute_results()
    driver.drag_slider(driver.get_control("C").slider, 0.5, 1)
    hard = driver.wait_until_idle().session.run.get_result().compute_results()
    assert soft["train_accuracy"] < hard["train_accuracy"] == 1 and hard["margin"] < soft["margin"] / 2
    driver.drag_on_plot(driver.frame.view.main_plot, driver.snapshot.dataset.X[-1], (2, 2))
    assert driver.wait_until_idle().session.run.get_result().compute_results()["margin"] > 2 * hard["margin"]


def test_landmarks_scene_drag_moves_one_landmark_and_lowers_accuracy(open_window):
    driver = open_window(create_experiment("svm", scene="margin")).wait_until_idle()
    driver.click(driver.window.page.scenes.buttons["landmarks"])
    before = driver.snapshot.state
    driver.drag_on_plot(driver.frame.view.main_plot, before.landmarks[0], (0, 0))
    assert driver.snapshot.state.landmarks == approx(np.vstack([[0, 0], before.landmarks[1:]]), abs=0.02)
    assert driver.snapshot.state.train_accuracy < before.train_accuracy


def test_search_scene_click_opens_cell_in_fit_scene(open_window):
    driver = open_window(create_experiment("svm", "circles", "search", size=60, seed=2))
    search = driver.snapshot
    driver.drag_on_plot(driver.frame.view.main_plot, (3, 5))
    opened = driver.snapshot
    assert (opened.experiment.scene.id, opened.settings.sigma, opened.settings.C) == ("fit", 0.3, 3)
    assert (opened.problem.X == search.problem.X).all()
