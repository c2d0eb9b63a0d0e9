"""The digits tab, driven with mouse events."""

import numpy as np
import pytest
from pytest import approx

from mlgui.plots.marks import Box, Curve
from tests.support.builders import create_array_data, create_experiment


@pytest.fixture
def images():
    """Ten classes of 4 × 4 images, each with its own bright pixel. They train quickly."""
    y = np.arange(100) % 10
    return create_array_data(np.eye(16)[y] + np.random.default_rng(0).uniform(0, 0.1, (100, 16)), y)


def get_stroke_indices(driver):
    return sorted({stroke_index for stroke_index, _, _ in driver.wait_until_idle().values["strokes"]})


def test_strokes_accumulate_until_clear_starts_a_new_drawing(open_window, images):
    driver = open_window(create_experiment("digits", images, scene="draw")).wait_until_idle()
    view = driver.frame.view
    driver.drag_on_plot(view.main_plot, (0.3, 0.8), (0.7, 0.8))
    driver.drag_on_plot(view.main_plot, (0.7, 0.8), (0.4, 0.2))
    assert get_stroke_indices(driver) == [0, 1]
    assert len(driver.get_marks(view.main_plot, Curve)) == 2

    driver.click(view.clear_button)
    assert not driver.get_marks(view.main_plot, Curve) and not driver.get_marks(view.outputs_plot, Box)
    assert get_stroke_indices(driver) == [0, 1]

    driver.drag_on_plot(view.main_plot, (0.5, 0.8), (0.5, 0.2))
    (curve,) = driver.get_marks(view.main_plot, Curve)
    assert curve.x == approx(0.5, abs=0.01)
    assert len(driver.get_marks(view.outputs_plot, Box)) == 10


def test_stroke_after_undo_does_not_restore_the_undone_stroke(open_window, images):
    driver = open_window(create_experiment("digits", images, scene="draw")).wait_until_idle()
    pad = driver.frame.view.main_plot
    driver.drag_on_plot(pad, (0.3, 0.8), (0.3, 0.2))
    driver.drag_on_plot(pad, (0.5, 0.8), (0.5, 0.2))
    driver.wait_until_idle().session.undo()
    driver.drag_on_plot(pad, (0.7, 0.8), (0.7, 0.2))
    assert [curve.x[0] for curve in driver.get_marks(pad, Curve)] == approx([0.3, 0.7], abs=0.01)


def test_click_on_confusion_matrix_toggles_the_selected_cell(open_window, images):
    driver = open_window(create_experiment("digits", images, race=False)).wait_until_idle()
    matrix = driver.frame.view.main_plot
    driver.drag_on_plot(matrix, (5, -3))
    assert driver.wait_until_idle().values["cell"] == (3, 5)
    driver.drag_on_plot(matrix, (5, -3))
    assert driver.wait_until_idle().values["cell"] is None


def test_clicking_a_confusion_cell_shows_its_images(open_window):
    driver = open_window(create_experiment("digits", iterations=20, race=False))
    view = driver.frame.view
    counts = driver.wait_until_idle().session.run.get_result().compute_results()["confusion"]
    true_class, predicted_class = divmod(int((counts * (1 - np.eye(10))).argmax()), 10)
    driver.drag_on_plot(view.main_plot, (predicted_class, -true_class))
    driver.wait_until_idle()
    assert view.images_plot.title.text == f"“{true_class}” read as “{predicted_class}”"
    assert view.images_plot.hint.text.endswith(f"of {counts[true_class, predicted_class]}")


def test_drawing_a_digit_updates_outputs_without_retraining(open_window):
    driver = open_window(create_experiment("digits", scene="draw", iterations=3))
    run_id = driver.snapshot.run_id
    view = driver.frame.view
    driver.drag_on_plot(view.main_plot, (0.81, 0.9), (0.8, 0.8), (0.79, 0.7))
    assert driver.snapshot.plot_data.outputs.argmax() == 1
    driver.click(view.clear_button)
    driver.drag_on_plot(view.main_plot, (0.1, 0.9), (0.4, 0.9), (0.7, 0.9), (0.5, 0.5), (0.3, 0.1))
    assert driver.snapshot.plot_data.outputs.argmax() == 7 and driver.snapshot.run_id == run_id
