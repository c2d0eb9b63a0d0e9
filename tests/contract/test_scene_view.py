"""What every registered scene must do in the window. A scene is tested by being registered."""

import json
import threading
from itertools import chain, combinations, repeat

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QScrollBar, QWidget

from mlgui.base.messages import InputError
from mlgui.contract.data_selection import DataSelection
from mlgui.contract.scene import SceneKind
from mlgui.contract.settings import ControlLocation
from mlgui.plots import primitives
from mlgui.plots.marks import Label
from mlgui.plots.viewport import Viewport
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.report import build_report, run_to_completion, to_json_value
from tests.support.scene_cases import (
    ALL_TOPICS,
    create_degenerate_cases,
    create_small_experiment,
    for_every_scene,
    for_scenes_with_data,
    get_scene_name,
    list_control_extremes,
)

pytestmark = pytest.mark.slow

MAX_MAIN_CONTROL_COUNT = 7
INTERACTIVE_WIDGETS = QAbstractButton | QAbstractSlider | QComboBox | QLineEdit | Viewport
# The extremes of a control that a scene refuses on its default data, as "key=value". All others must run.
EXPECTED_REFUSALS = {"pca-fit": {"k=10"}, "pca-countries": {"k=10"}, "stochastic-sample": {"holdout=0"}}


def check_report_is_strict_json(session):
    run = session.run
    if run.scene.info.kind is SceneKind.STREAM:  # it never ends in the window
        run = run_to_completion(session.experiment)
    report = build_report(run, with_findings=False)
    assert set(report["results"]) <= set(session.experiment.scene.result_keys)
    fixes = [finding.fix for finding in session.findings or ()]
    json.dumps([report, to_json_value(fixes)], allow_nan=False)


def count_marks(driver):
    return sum(len(driver.get_marks(plot, object)) for plot in driver.frame.view.plots)


@for_every_scene
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_control_at_its_extremes_is_drawn_beside_pinned_run_unless_refusal_is_expected(scene, open_window):
    experiment = create_small_experiment(scene)
    driver = open_window(experiment, ALL_TOPICS).wait_until_idle()
    session = driver.session
    assert session.failure is None
    if driver.frame.view.draws_pins:
        session.pin_run()
    refusals = set()
    for key, setting in scene.settings_by_key.items():
        for value in list_control_extremes(scene, setting):
            if value == experiment.values[key]:
                continue
            session.apply_experiment(experiment.with_settings({key: value}))
            driver.wait_until_idle().window.repaint()
            if isinstance(session.failure, InputError):
                refusals.add(f"{key}={value}")
            else:
                assert driver.snapshot.settings.get_value(setting) == value
                check_report_is_strict_json(session)
    assert refusals == EXPECTED_REFUSALS.get(get_scene_name(scene), set())


@for_scenes_with_data
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_degenerate_data_is_drawn_or_refused_with_message(scene, open_window):
    driver = open_window(create_small_experiment(scene))
    has_scaling = "scaling" in scene.settings_by_key
    for name, (data, is_refused) in create_degenerate_cases(scene).items():
        for changes in ({"scaling": "standard"}, {"scaling": "none"}) if has_scaling else ({},):
            driver.session.apply_experiment(create_small_experiment(scene, data, **changes))
            driver.wait_until_idle().window.repaint()
            failure = driver.session.failure
            assert isinstance(failure, InputError | None), (name, changes, failure)
            assert is_refused in (None, failure is not None), (name, changes, failure)
            if failure:
                assert driver.frame.findings_card.message.text() == str(failure)
            else:
                check_report_is_strict_json(driver.session)


@for_scenes_with_data
def test_switching_data_mid_run_ends_on_last_selection(scene, open_window):
    driver = open_window(Experiment.from_scene(scene), playing=True)
    source_ids = scene.data_requirements.source_ids
    for source_id in (*reversed(source_ids), source_ids[0]):
        driver.session.apply_experiment(create_small_experiment(scene, DataSelection(source_id), seed=1))
        driver.qtbot.wait(5)
    assert driver.snapshot.experiment == driver.session.experiment
    assert driver.snapshot.step == driver.snapshot.metrics.last_step


@for_every_scene
def test_closing_window_mid_run_ends_worker_thread(scene, open_window, monkeypatch):
    # The window never applies a stream's stopping rule.
    hook_name = "iterate_states" if scene.info.kind is SceneKind.STREAM else "apply_stopping_rule"
    hook = getattr(scene, hook_name)
    worker_threads = []

    def iterate_forever(*arguments):
        """Do the scene's real work, but yield only cancellation points, so that the run cannot end."""
        worker_threads.append(threading.current_thread())
        yield from (None for _ in chain(hook(*arguments), repeat(None)))

    monkeypatch.setitem(vars(scene), hook_name, iterate_forever)
    driver = open_window(create_small_experiment(scene), ALL_TOPICS, playing=True)
    driver.qtbot.waitUntil(lambda: any(thread.is_alive() for thread in worker_threads), timeout=60_000)
    driver.qtbot.wait(30)
    assert worker_threads[-1].is_alive()
    assert driver.session.is_computing or scene.info.kind is SceneKind.STREAM
    driver.window.close()
    assert not driver.session.is_computing
    driver.qtbot.waitUntil(lambda: not worker_threads[-1].is_alive())


@for_every_scene
def test_frame_opens_playing_and_is_accessible_legible_and_responsive(scene, open_window, monkeypatch):
    """The checks share one window, since opening it takes most of the time."""
    driver = open_window(create_small_experiment(scene), ALL_TOPICS, playing=True)
    is_playable = scene.info.kind in (SceneKind.STEPS, SceneKind.STREAM)
    assert driver.session.timeline.is_playing == is_playable
    driver.session.follow_run()
    assert driver.snapshot is not None
    frame = driver.frame
    assert all(driver.get_marks(plot, object) for plot in frame.view.plots if plot.viewport.isVisible())
    assert frame.formula_card.formula.latex and frame.formula_card.lines.text()
    assert frame.timeline_bar.play_button.isVisible() == is_playable
    check_controls_fit_and_are_accessible(driver, scene)

    has_stable_text = not scene.info.timing_result_keys
    if has_stable_text:
        check_text_does_not_overlap(driver, monkeypatch)
    check_view_settings_do_not_retrain(driver, scene)
    if frame.view.draws_pins:
        mark_count = count_marks(driver)
        driver.click(frame.timeline_bar.pin_button)
        assert count_marks(driver) > mark_count
        driver.session.clear_pins()
    if has_stable_text:
        driver.window.setFixedSize(1024, 768)  # a 4:3 projector
        driver.window.is_presenting = True
        driver.window.rebuild_contents()
        driver.qtbot.wait(1)
        check_text_does_not_overlap(driver, monkeypatch)


def check_controls_fit_and_are_accessible(driver, scene):
    window = driver.window
    frame = driver.frame
    assert window.size().toTuple() == (1280, 720)
    assert frame.controls_area.verticalScrollBar().maximum() == 0
    controls = frame.settings_panel.controls
    assert sum(control.isVisible() for control in controls.values()) <= MAX_MAIN_CONTROL_COUNT
    for is_expanded in (False, True):
        for widget in window.findChildren(QWidget):
            is_interactive = isinstance(widget, INTERACTIVE_WIDGETS) and not isinstance(widget, QScrollBar)
            if is_interactive and widget.isVisible():
                assert widget.accessibleName(), widget
                assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus or widget.isCheckable(), widget
                rect = QRect(widget.mapTo(window, QPoint()), widget.size())
                assert is_expanded or window.rect().contains(rect), widget.accessibleName()
        driver.click(frame.settings_panel.more_button)
    settings = scene.settings_by_key.values()
    panel_keys = {setting.key for setting in settings if setting.location is not ControlLocation.PLOT}
    assert controls.keys() == panel_keys


def check_text_does_not_overlap(driver, monkeypatch):
    rects = {}

    def record_text(painter, rect, text, *arguments, **options):
        if text:
            rects[text, rect.x(), rect.y()] = rect.adjusted(3, 3, -3, -3)

    assert driver.snapshot is not None
    monkeypatch.setattr(primitives, "paint_text", record_text)
    plots = [plot for plot in driver.frame.view.plots if plot.viewport.isVisible()]
    assert plots
    for plot in plots:
        rects.clear()
        plot.viewport.grab()
        assert driver.get_marks(plot, object)
        labels = [mark for mark in plot.viewport.drawing.marks if isinstance(mark, Label) and str(mark.text)]
        assert rects or not labels
        assert [(a, b) for a, b in combinations(rects, 2) if rects[a].intersects(rects[b])] == []


def check_view_settings_do_not_retrain(driver, scene):
    snapshot = driver.snapshot
    for key, setting in scene.settings_by_key.items():
        if setting.is_view_only:
            slider_range = snapshot.hints[key].slider_range if key in snapshot.hints else None
            for value in slider_range or list_control_extremes(scene, setting):
                driver.session.change_settings({key: value})
                assert driver.snapshot.run_id == snapshot.run_id
    driver.session.apply_experiment(snapshot.experiment)
