"""The scene frame and its controls, driven with mouse and key events."""

import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel
from pytest import approx

from mlgui.app.panels.column_list import NAME
from mlgui.app.panels.drawing_toolbar import TOOLS
from mlgui.base.messages import InputError
from mlgui.plots.marks import Curve, Rule
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.run import STREAM_BUFFER_SIZE, Run
from mlgui.widgets import theme
from tests.app.support import accept_columns, wait_for_dialog
from tests.support.builders import create_experiment
from tests.support.example_topic import TOPIC

Key = Qt.Key
Modifier = Qt.KeyboardModifier


@pytest.fixture
def descent(open_window):
    return open_window(create_experiment("descent")).wait_until_idle()


def test_playback_on_opening_shows_every_step_and_stops_its_timer(open_window, qtbot):
    driver = open_window(create_experiment("descent", iterations=3), playing=True)
    steps = set()
    driver.session.snapshot_changed.connect(lambda: steps.add(driver.session.snapshot.step))
    qtbot.waitUntil(lambda: not driver.session.timeline.is_playing and driver.frame.is_idle)
    assert steps == {0, 1, 2, 3}
    qtbot.waitUntil(lambda: not driver.session.scheduler._timer.isActive())  # an idle window does no work


def test_slider_drag_redraws_continuously_and_is_one_undo_step(descent, qtbot):
    drawn_alphas = []

    def wait_for_snapshot():
        qtbot.waitUntil(lambda: descent.session.snapshot.settings.alpha == descent.values["alpha"])
        drawn_alphas.append(descent.values["alpha"])

    descent.drag_slider(descent.get_control("alpha").slider, 0.3, 0.4, 0.5, 0.6, during=wait_for_snapshot)
    assert drawn_alphas == sorted(set(drawn_alphas)) and len(drawn_alphas) == 3
    assert descent.snapshot.step == descent.snapshot.metrics.last_step
    qtbot.keyClick(descent.window, Key.Key_Z, Modifier.ControlModifier)
    assert descent.snapshot.settings.alpha == 0.1
    qtbot.keyClick(descent.window, Key.Key_Z, Modifier.ControlModifier | Modifier.ShiftModifier)
    assert descent.snapshot.settings.alpha == drawn_alphas[-1]


def test_entry_accepts_number_rejects_text_and_resets(descent):
    control = descent.get_control("alpha")
    descent.type_value("alpha", "0.37")
    assert descent.snapshot.settings.alpha == 0.37
    descent.type_value("alpha", "fast")
    assert "not “fast”" in control.note.text() and descent.values["alpha"] == 0.37
    descent.click(control.reset_button)
    assert (descent.snapshot.settings.alpha, control.entry.text()) == (0.1, "0.1")


def test_fix_button_makes_diverging_run_converge(descent):
    descent.type_value("alpha", "3")
    assert "overshoots" in descent.wait_until_idle().frame.findings_card.title.text
    descent.click(descent.frame.findings_card.fix_button)
    assert descent.snapshot.termination.status == "converged" and descent.session.findings == []


def test_timeline_buttons_keys_and_scrubber_move_cursor(descent, qtbot):
    bar = descent.frame.timeline_bar
    last_step = descent.snapshot.step
    descent.click(bar.back_button)
    assert descent.snapshot.step == last_step - 1
    descent.click(bar.rewind_button)
    descent.click(bar.forward_button)
    qtbot.keyClick(descent.frame, Key.Key_Period)
    assert descent.snapshot.step == 2
    descent.drag_slider(bar.scrubber, 0.1, 0.5)
    assert descent.snapshot.step == approx(last_step / 2, abs=1)
    qtbot.keyClick(descent.frame, Key.Key_Space)
    qtbot.waitUntil(lambda: descent.session.snapshot.step > last_step / 2 + 2)
    qtbot.keyClick(descent.frame, Key.Key_Space)
    assert not descent.session.timeline.is_playing


@pytest.mark.parametrize("change_first", [True, False])
def test_continue_from_here_keeps_earlier_steps_and_marks_change(descent, change_first):
    before = descent.wait_until_idle().session.run
    descent.click(descent.frame.timeline_bar.rewind_button)
    for _ in range(3):
        descent.click(descent.frame.timeline_bar.forward_button)
    actions = [
        lambda: descent.type_value("alpha", "0.5"),
        lambda: descent.click(descent.frame.timeline_bar.resume_button),
    ]
    for action in actions if change_first else reversed(actions):
        action()
        descent.wait_until_idle()
    run = descent.wait_until_idle().session.run
    assert run.experiment.events == ((3, {"alpha": 0.5}),)
    assert list(run.history.get_series("cost")[:4]) == list(before.history.get_series("cost")[:4])
    assert run.get_state(4).theta == approx(before.get_state(3).theta - 0.5 * before.get_state(3).gradient)
    assert list(Run(run.experiment).advance().history.get_series("cost")) == list(
        run.history.get_series("cost")
    )
    assert "α = 0.5" in [rule.label for rule in descent.get_marks(descent.frame.view.cost_plot, Rule)]
    descent.click(descent.frame.timeline_bar.remove_events_button)
    assert (descent.snapshot.experiment.events, descent.values["alpha"]) == ((), 0.5)


def test_long_run_shows_progress_and_can_be_stopped_or_replaced(open_window, qtbot):
    driver = open_window(create_experiment("descent", iterations=1_000_000, tolerance=0))
    bar = driver.frame.timeline_bar
    qtbot.waitUntil(lambda: bar.stop_button.isVisible() and bar.progress.value() > 0)
    driver.click(bar.stop_button)
    assert 0 < driver.snapshot.step < 1_000_000 and bar.status.text == "Stopped by you"
    driver.type_value("alpha", "0.2")
    qtbot.waitUntil(bar.stop_button.isVisible)
    driver.type_value("iterations", "7")
    assert driver.snapshot.step == 7


def test_stop_with_pending_request_discards_stale_snapshot(descent):
    session = descent.wait_until_idle().session
    session.change_settings({"iterations": 1_000_000, "tolerance": 0})
    descent.qtbot.waitUntil(lambda: session.scheduler._run_worker.current.context.history.last_step > 0)
    session.scheduler._run_worker.current.start_time += 60  # so that the next request has to wait for it
    session.change_settings({"alpha": 0.01})
    session.scheduler.stop_run()
    assert descent.wait_until_idle().frame.findings_card.message.text() == "Stopped by you"
    session.change_settings({"iterations": 5})
    assert descent.snapshot.settings.alpha == 0.01


def test_tooltip_follows_its_point_when_plot_is_resized(descent):
    plot = descent.frame.view.main_plot
    dataset = descent.snapshot.dataset
    point = dataset.X[dataset.y.argmax(), 0], dataset.y.max()
    descent.get_hover_text(plot, *point)
    canvas = plot.viewport.canvas
    before = plot.viewport.canvas.tooltip
    plot.viewport.resize(plot.viewport.width() - 8, plot.viewport.height())
    plot.viewport.centralLayout.activate()
    assert before.x != canvas.tooltip.x == approx(canvas.mapping.map_to_pixel(*point)[0])


def test_drawing_tools_edit_points_and_can_be_undone(open_window):
    driver = open_window(create_experiment("logistic", "blobs", size=30))
    plot = driver.frame.view.main_plot
    panel = driver.frame.data_panel
    dataset = driver.snapshot.dataset
    driver.drag_on_plot(plot, dataset.X[0], (0.5, 0.5), (0, 0))
    assert driver.snapshot.dataset.X[0] == approx([0, 0], abs=0.05)
    assert driver.snapshot.dataset.axis_spans == dataset.axis_spans and list(
        driver.snapshot.dataset.split_labels
    ) == list(dataset.split_labels)

    driver.click(panel.draw_button)
    driver.select_option(panel.drawing_toolbar.class_combo, "A new class")
    driver.drag_on_plot(plot, (2, -2))
    assert (len(driver.snapshot.dataset.y), driver.snapshot.dataset.y[-1]) == (31, 3)
    driver.click(panel.drawing_toolbar.buttons["spray"])
    driver.drag_on_plot(plot, (2, -2), (2.1, -2), (2.2, -2))
    assert len(driver.snapshot.dataset.y) == 40
    driver.click(panel.drawing_toolbar.buttons["relabel"])
    driver.drag_on_plot(plot, (0, 0))
    assert driver.snapshot.dataset.y[0] == 3
    driver.click(panel.drawing_toolbar.buttons["erase"])
    driver.drag_on_plot(plot, (0, 0))
    assert 0 not in driver.snapshot.dataset.row_ids
    for _ in range(5):
        driver.click(driver.window.page.undo_button)
    assert (driver.snapshot.dataset.X == dataset.X).all() and not driver.window.page.undo_button.isEnabled()


@pytest.mark.parametrize("source", ["cancer", "moons"])
@pytest.mark.parametrize("tool", [*TOOLS, "clear"])
def test_drawing_tool_on_stale_snapshot_causes_no_internal_error(tool, source, open_window):
    driver = open_window(create_experiment("logistic", "blobs", size=30)).wait_until_idle()
    panel = driver.frame.data_panel
    viewport = driver.frame.view.main_plot.viewport
    panel.draw_button.click()
    driver.select_option(panel.drawing_toolbar.class_combo, "A new class")
    panel.drawing_toolbar.buttons.get(tool, panel.drawing_toolbar.buttons["add"]).click()
    driver.session.scheduler.set_active(False)  # so that the snapshot is stale
    driver.session.apply_experiment(create_experiment("logistic", source))
    if tool == "clear":
        panel.drawing_toolbar.clear_button.click()
    else:
        driver.click(viewport)
    driver.session.scheduler.set_active(True)
    assert isinstance(driver.wait_until_idle().session.failure, InputError | None)
    assert source == "moons" or driver.session.experiment == create_experiment("logistic", source)


def test_points_drawn_on_cleared_canvas_are_fitted(descent):
    panel = descent.frame.data_panel
    plot = descent.frame.view.main_plot
    descent.click(panel.draw_button)
    descent.click(panel.drawing_toolbar.clear_button)
    assert "at least 2" in descent.wait_until_idle().frame.findings_card.message.text()
    descent.drag_on_plot(plot, (1000, 100))
    descent.drag_on_plot(plot, (2000, 300))
    assert descent.wait_until_idle().session.run.get_result().compute_results()["theta"][1] == approx(
        0.2, rel=0.03
    )


def test_plot_edits_points_by_keyboard_and_can_be_maximised(descent, qtbot):
    view = descent.frame.view
    descent.click(descent.frame.data_panel.draw_button)
    qtbot.keyClick(view.main_plot.viewport, Key.Key_Up)
    qtbot.keyClick(view.main_plot.viewport, Key.Key_Return)
    added_x = descent.snapshot.dataset.X[60, 0]
    descent.click(descent.frame.data_panel.draw_button)
    qtbot.keyClick(view.main_plot.viewport, Key.Key_Right, Modifier.ShiftModifier)
    assert descent.snapshot.dataset.X[60, 0] > added_x

    width = view.surface_plot.width()
    descent.click(view.surface_plot.maximise_button)
    qtbot.waitUntil(lambda: view.surface_plot.width() > 2 * width and not view.main_plot.isVisible())
    qtbot.keyClick(descent.frame, Key.Key_Escape)
    qtbot.waitUntil(lambda: view.surface_plot.width() == width and view.main_plot.isVisible())


def test_tabs_are_built_when_shown_and_hidden_ones_do_not_draw(open_window, qtbot):
    driver = open_window(create_experiment("descent"), playing=True)
    first_session = driver.session
    tabs = driver.window.sidebar
    assert list(driver.window.pages) == ["descent"]
    (item,) = tabs.findItems("SVM kernels", Qt.MatchFlag.MatchExactly)
    driver.click(tabs.viewport(), tabs.visualItemRect(item).center())
    with qtbot.assertNotEmitted(first_session.snapshot_changed, wait=400):
        assert driver.snapshot.experiment.scene.topic_id == "svm"
    qtbot.keyClick(tabs, Key.Key_Up)
    assert driver.snapshot.experiment.scene.topic_id == "digits"


def test_dark_theme_changes_plot_background(descent):
    def get_corner_lightness():
        return descent.frame.view.main_plot.viewport.grab().toImage().pixelColor(QPoint(1, 1)).lightness()

    assert get_corner_lightness() > 240
    descent.window.set_preference("theme", "dark")
    QApplication.processEvents()
    assert theme.get_theme().name == "dark" and get_corner_lightness() < 60


def test_opened_files_report_errors_offer_columns_and_keep_markup_as_text(descent, tmp_path, monkeypatch):
    valid_path = tmp_path / "a&b.csv"
    empty_path = tmp_path / "empty.csv"
    valid_path.write_text("<b>size</b>,age,price\n1,5,3\n2,3,5\n3,9,7.5\n4,1,9\n")
    empty_path.write_text("")
    panel = descent.frame.data_panel
    before = descent.session.experiment
    for path in (empty_path, valid_path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, path=path: (str(path), ""))
        descent.click(panel.open_button)
        descent.wait_until_idle()
        if path is empty_path:
            assert "Cannot read empty.csv" in panel.notes.text() and descent.session.experiment is before
            assert panel.reading_options.isVisible()
    accept_columns(descent.window)
    assert descent.snapshot.dataset.feature_names == ("<b>size</b>", "age")
    descent.click(panel.columns.features)
    wait_for_dialog(descent).column_list.item(1, NAME).setCheckState(Qt.CheckState.Unchecked)
    descent.click(wait_for_dialog(descent).use_button)
    assert descent.snapshot.dataset.feature_names == ("<b>size</b>",)
    assert "<b>size</b>" in descent.frame.view.main_plot.viewport._bottom_axis.label.toPlainText()
    assert {label.textFormat() for label in descent.frame.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_stream_computes_only_while_playing_and_applies_changes_at_current_step(open_window, qtbot):
    driver = open_window(Experiment.from_scene(TOPIC.scenes[0]), (TOPIC,), playing=True)
    session = driver.session
    qtbot.waitUntil(lambda: session.timeline.step > 5)
    driver.click(driver.frame.timeline_bar.play_button)
    paused_step = driver.snapshot.metrics.last_step
    qtbot.wait(100)
    assert session.run.history.last_step == paused_step

    driver.type_value("level", "-3")
    assert driver.snapshot.experiment.events == ((paused_step, {"level": -3}),)
    driver.click(driver.frame.timeline_bar.forward_button)
    assert driver.snapshot.state.sample_count == paused_step + 1
    session.seek(3 * STREAM_BUFFER_SIZE)
    assert driver.snapshot.state.value == approx(-3, abs=0.2)
    assert session.timeline.first == 2 * STREAM_BUFFER_SIZE + 1
    last_step = 3 * STREAM_BUFFER_SIZE
    assert Run(session.experiment).advance(last_step).get_state(last_step) == driver.snapshot.state


def test_stream_steps_computed_after_pause_are_drawn(open_window):
    driver = open_window(Experiment.from_scene(TOPIC.scenes[0]), (TOPIC,))
    session = driver.session
    session.seek(5)
    driver.wait_until_idle().session.seek(500)
    session.seek(5)
    curves = driver.get_marks(driver.frame.view.main_plot, Curve)
    assert max(curve.x[-1] for curve in curves) == session.run.history.last_step > 5


def test_typeset_on_several_threads_matches_single_thread():
    program = r"""
import sys
from concurrent.futures import ThreadPoolExecutor
from mlgui.plots.formula import typeset_latex
sys.setswitchinterval(1e-6)
formulas = [rf"\sum {pair[0]}^{pair[1]}" for pair in "ab cd ef gh ij kl mn op qr st uv wx".split()]
print(*ThreadPoolExecutor(int(sys.argv[1])).map(typeset_latex, formulas))
"""
    serial_output, parallel_output = (
        subprocess.check_output([sys.executable, "-c", program, count]) for count in "16"
    )
    assert parallel_output == serial_output


def test_threshold_change_repeats_diagnosis_without_retraining(open_window):
    driver = open_window(create_experiment("logistic"))
    run_id = driver.snapshot.run_id
    driver.type_value("threshold", 0.99)
    assert driver.wait_until_idle().frame.findings_card.finding.code == "poor-threshold"
    driver.click(driver.frame.findings_card.fix_button)
    assert (driver.snapshot.run_id, driver.session.findings) == (run_id, [])
