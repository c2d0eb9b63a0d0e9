"""The diagnostics scenes, driven with mouse and key events."""

from pytest import approx

from tests.support.builders import create_experiment


def test_click_on_curve_shows_that_model_without_rerunning(open_window):
    driver = open_window(create_experiment("diagnostics"))
    view = driver.frame.view
    run_id = driver.snapshot.run_id
    driver.drag_on_plot(view.lower_plots[0], (1, 3))
    assert driver.snapshot.plot_data.fit.model.degree == 2
    driver.drag_on_plot(view.main_plot, (5, 3))
    assert (driver.snapshot.plot_data.training_size, driver.snapshot.plot_data.fit.model.degree) == (5, 6)
    assert driver.snapshot.run_id == run_id


def test_apply_button_sets_remedy_changes_and_reproduces_its_errors(open_window):
    driver = open_window(create_experiment("diagnostics", scene="remedies"))
    view = driver.frame.view
    expected = driver.snapshot.state.outcomes["raise-lambda"]
    driver.click(view.remedy_buttons["raise-lambda"])
    driver.wait_until_idle().click(view.apply_button)
    actual = driver.snapshot.state.baseline
    assert driver.values["lambda"] == 3
    assert actual.training_error == approx(expected.training_error)
    assert actual.validation_error == approx(expected.validation_error)
