"""The network and digits tabs, driven with mouse and key events."""

from PySide6.QtCore import QPoint
from pytest import approx

from mlgui.plots.marks import Label
from mlgui.topics.network.diagram_marks import TextCircle, UnitImage, WeightEdges
from tests.support.builders import create_experiment


def test_diagram_clicks_add_layers_and_units_and_toggle_inputs(open_window):
    driver = open_window(create_experiment("network", iterations=5))
    view = driver.wait_until_idle().frame.view
    driver.click(view.add_layer_button)
    assert driver.snapshot.state.network.layer_sizes == (2, 4, 3, 3, 1)
    add_unit_button = next(
        circle for circle in driver.get_marks(view.main_plot, TextCircle) if circle.text == "+"
    )
    driver.click(
        view.main_plot.viewport.viewport(),
        view.main_plot.viewport.map_to_widget(*add_unit_button.position).toPoint()
        + QPoint(int(add_unit_button.x_offset), 0),
    )
    driver.wait_until_idle().click(view.remove_layer_button)
    driver.drag_on_plot(view.main_plot, driver.get_marks(view.main_plot, UnitImage)[4].position)
    assert driver.values["inputs"] == ("x1", "x2", "x1x2")
    assert driver.snapshot.state.network.layer_sizes == (3, 5, 3, 1)

    assert (
        driver.get_hover_text(view.main_plot, *driver.get_marks(view.main_plot, UnitImage)[7].position)
        == "a⁽²⁾₁"
    )
    assert view.main_plot.viewport.canvas.tooltip.inset.is_enlarged


def test_dragging_a_weight_restarts_from_displayed_weights(open_window):
    driver = open_window(create_experiment("network", iterations=5))
    initial_theta = driver.snapshot.state.theta
    plot = driver.frame.view.main_plot
    (edges,) = driver.get_marks(plot, WeightEdges)
    x, y = edges.endpoints[-1].reshape(2, 2).mean(axis=0)
    driver.drag_on_plot(plot, (x, y), (x, y + 0.05), (x, y + 0.1))
    theta_change = driver.snapshot.state.theta - initial_theta
    assert driver.snapshot.step == 0 and theta_change[-1] > 1 and theta_change[:-1] == approx(0)
    driver.click(driver.frame.view.add_layer_button)
    assert driver.snapshot.settings.weights is None


def test_dragging_the_bias_turns_and_gate_into_or_gate(open_window):
    driver = open_window(create_experiment("network", scene="gates", gate="and"))
    view = driver.wait_until_idle().frame.view
    (edges,) = driver.get_marks(view.main_plot, WeightEdges)
    start = view.main_plot.viewport.map_to_widget(*edges.endpoints[0].reshape(2, 2).mean(axis=0)).toPoint()
    driver.drag(view.main_plot.viewport.viewport(), [start, start - QPoint(0, 48)])
    assert driver.values["weights"] == (-10, 20, 20)
    assert "OR" in [mark.text for mark in driver.get_marks(view.main_plot, Label)]
    driver.drag_on_plot(view.table_plot, (0, -3))
    assert driver.snapshot.settings.row_number == 3


def test_clicking_a_restart_opens_its_run(open_window):
    driver = open_window(create_experiment("network", scene="starts", starts=4, iterations=20))
    costs = [restart.final_state.cost for restart in driver.snapshot.state]
    driver.drag_on_plot(driver.frame.view.main_plot, (0.5, -1.5))
    driver.session.timeline.follow()
    assert (driver.snapshot.experiment.scene.id, driver.snapshot.state.cost) == ("fit", costs[2])


def test_two_clicks_before_a_redraw_add_two_layers(open_window):
    driver = open_window(create_experiment("network", hidden=3, iterations=5)).wait_until_idle()
    driver.frame.view.add_layer_button.click()
    driver.frame.view.add_layer_button.click()
    assert driver.values["hidden"] == (3, 3, 3)
