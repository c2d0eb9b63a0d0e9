"""The gradient descent views, driven through the main window."""

import pytest
from pytest import approx

from mlgui.plots.marks import Curve, Handle
from tests.support.builders import create_experiment


@pytest.fixture
def descent(open_window):
    return open_window(create_experiment("descent")).wait_until_idle()


def test_alpha_slider_spans_stability_limit_on_unscaled_data(descent):
    descent.select_option(descent.get_control("scaling").combo, "None")
    limit = descent.snapshot.problem.curvature_bounds.max_stable_alpha
    assert limit < 1e-5 and "limit" in descent.get_control("alpha").note.text()
    descent.drag_slider(descent.get_control("alpha").slider, 0.5, 0)
    assert descent.snapshot.settings.alpha < limit / 100
    descent.drag_slider(descent.get_control("alpha").slider, 0.5, 1)
    assert descent.snapshot.termination.status == "diverged"


def test_cost_plot_shows_tooltip_pinned_run_and_comparison_runs(descent):
    cost_plot = descent.frame.view.cost_plot
    metrics = descent.snapshot.metrics
    assert f"step 5: {metrics.get_series('cost')[5]:,.6g}" in descent.get_hover_text(
        cost_plot, 5, metrics.get_series("cost")[5]
    )
    descent.click(descent.frame.timeline_bar.pin_button)
    descent.type_value("alpha", "0.3")
    descent.click(descent.get_control("try_rates").button)
    labels = {str(curve.label) for curve in descent.get_marks(cost_plot, Curve)}
    assert {"α = 0.3", "α = 0.001", "α = 0.01", "α = 0.1", "α = 1", "α = 0.1 (pinned)"} <= labels
    descent.click(descent.frame.timeline_bar.unpin_button)
    assert descent.snapshot.pins == ()


def test_cost_surface_drag_sets_initial_theta_or_camera_and_example_is_predicted(descent):
    view = descent.frame.view
    descent.drag_on_plot(view.surface_plot, (0, 0), (100, 100), (250, 150))
    assert descent.wait_until_idle().session.run.get_state(0).theta == approx([250, 150], abs=3)
    descent.click(view.switches["surface"].buttons["3d"])
    camera = descent.values["camera"]
    descent.drag_on_plot(view.surface_plot, (0, 0), (0.5, 0))
    assert descent.snapshot.settings.camera[0] != camera[0]
    descent.type_value("example", "2000")
    theta = descent.wait_until_idle().session.run.get_result().compute_results()["theta"]
    assert float(dict(descent.frame.readouts.rows)["Prediction"]) == approx(
        theta[0] + 2000 * theta[1], abs=0.01
    )


def test_byhand_scene_drags_line_and_theta(open_window):
    driver = open_window(create_experiment("descent", scene="byhand"))
    view = driver.frame.view
    left, right = driver.get_marks(view.main_plot, Handle)
    driver.drag_on_plot(view.main_plot, (right.x, right.y), (right.x, 350))
    assert [handle.y for handle in driver.get_marks(view.main_plot, Handle)] == approx([left.y, 350], abs=3)
    driver.drag_on_plot(
        view.surface_plot, tuple(driver.snapshot.state.theta), tuple(driver.snapshot.problem.optimum)
    )
    assert driver.snapshot.state.cost == approx(driver.snapshot.problem.optimal_cost, rel=0.01)


def test_normal_scene_click_opens_timed_run_in_fit_scene(open_window):
    driver = open_window(create_experiment("descent", scene="normal", largest_n=50))
    timing = driver.snapshot.state[2]
    driver.drag_on_plot(driver.frame.view.main_plot, (timing.n, timing.descent_seconds))
    assert (driver.snapshot.dataset.X.shape[1], driver.snapshot.metrics.last_step) == (
        timing.n,
        timing.descent_steps,
    )
    assert timing.cost_ratio == approx(1, abs=1e-3)
