from mlgui.plots.marks import Box
from tests.support.builders import create_experiment


def test_lambda_slider_shrinks_coefficient_bars_and_thumbnail_click_sets_degree(open_window):
    driver = open_window(create_experiment("polynomial", degree=12))
    view = driver.frame.view

    def get_max_bar_height():
        return max(box.y_range[1] for box in driver.get_marks(view.coefficient_plot, Box))

    unregularised_height = get_max_bar_height()
    driver.drag_slider(driver.get_control("lambda").slider, 0.1, 0.6)
    assert get_max_bar_height() < unregularised_height / 100
    driver.drag_on_plot(view.lower_plots[0], (2, 3))
    assert (driver.values["degree"], driver.values["lambda"]) == (1, 0)


def test_feature_buttons_toggle_terms_and_keep_last_one_selected(open_window):
    driver = open_window(create_experiment("polynomial", scene="features")).wait_until_idle()
    for key in ("sqrt", "x^2", "x", "sqrt"):  # the last one stays on
        driver.click(driver.get_control("terms").buttons[key])
    assert driver.snapshot.state.terms == ("sqrt",)
    assert driver.get_control("terms").buttons["sqrt"].isChecked()
