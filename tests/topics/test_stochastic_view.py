"""The stochastic tab, driven with mouse and key events."""

import numpy as np
from pytest import approx

from mlgui.plots.marks import Curve, Handle, Points
from tests.support.builders import create_experiment


def test_view_highlights_last_batch_and_changes_averaging_without_rerun(open_window):
    driver = open_window(create_experiment("stochastic", batch_size=25))
    view = driver.frame.view
    snapshot = driver.snapshot
    highlighted = driver.get_marks(view.batch_plot, Points)[-1]
    assert highlighted.y == approx(snapshot.problem.y[-25:])
    assert len(driver.get_marks(view.convergence_plot, Curve)[0].x) == 40
    driver.type_value("average", 5000)
    driver.click(view.switches["zoom"].buttons["minimum"])
    assert (
        len(driver.get_marks(view.convergence_plot, Curve)[0].x) == 8
        and driver.snapshot.run_id == snapshot.run_id
    )
    assert np.ptp(view.main_plot.viewport.drawing.x.span) < np.ptp(snapshot.problem.contour_window[0]) / 2


def test_dragging_the_price_handle_adds_an_event_at_current_step(open_window):
    driver = open_window(create_experiment("stochastic", scene="online")).wait_until_idle()
    driver.session.seek(30)
    (handle,) = driver.get_marks(driver.frame.view.main_plot, Handle)
    driver.drag_on_plot(driver.frame.view.main_plot, (handle.x, 0.5), (33, 0.5), (40, 0.5))
    (event,) = driver.wait_until_idle().session.experiment.events
    assert (event.step, event.changes["willing"]) == (30, approx(40, abs=0.3))
