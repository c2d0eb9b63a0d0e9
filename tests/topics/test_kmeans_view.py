"""The k-means views, driven with mouse and key events."""

import numpy as np
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication
from pytest import approx

from mlgui.contract.finding import FindingCode
from mlgui.plots.marks import Handle, Points
from tests.support.builders import create_experiment


def test_step_button_names_half_step_and_centroids_are_interpolated(open_window):
    driver = open_window(create_experiment("kmeans"))
    bar = driver.wait_until_idle().frame.timeline_bar
    plot = driver.frame.view.main_plot
    button_labels = []
    x_positions = set()

    def record_first_centroid():
        x_positions.add(
            next(
                float(mark.x)
                for mark in plot.viewport.canvas.iterate_marks()
                if getattr(mark, "name", "") == "μ₁"
            )
        )

    driver.click(bar.rewind_button)
    driver.wait_until_idle().session.snapshot_changed.connect(record_first_centroid)
    for _ in range(3):
        button_labels.append(bar.forward_button.text())
        driver.click(bar.forward_button)
        driver.wait_until_idle()
    assert button_labels == ["Assign points", "Move centroids", "Assign points"]
    state = driver.snapshot.state.clustering
    run = driver.session.run
    endpoints = sorted(
        run.problem.scaler.unscale_features(run.get_state(step).clustering.centroids)[0, 0] for step in (0, 2)
    )
    assert len(x_positions) > 3
    assert [min(x_positions), max(x_positions)] == approx(endpoints)
    (rings,) = [mark for mark in driver.get_marks(plot, Points) if mark.fill == "ring"]
    assert len(rings.x) == (state.labels != run.get_state(1).clustering.labels).sum() > 0


def test_drag_moves_centroid_and_click_adds_one(open_window):
    driver = open_window(create_experiment("kmeans"))
    plot = driver.frame.view.main_plot
    first, *others = driver.get_marks(plot, Handle)
    driver.drag_on_plot(plot, (first.x, first.y), (0, 0))
    assert driver.snapshot.step == 0
    assert np.array(driver.values["centroids"]) == approx(
        np.array([(0, 0), *((handle.x, handle.y) for handle in others)]), abs=0.05
    )
    driver.drag_on_plot(plot, (5.5, -5))
    assert (driver.snapshot.settings.k, len(driver.snapshot.state.clustering.centroids)) == (6, 6)


def test_thumbnail_click_replays_restart_and_elbow_click_opens_its_k(open_window):
    driver = open_window(create_experiment("kmeans", scene="restarts"))
    max_distortion = driver.snapshot.state.distortions.max()
    driver.drag_on_plot(driver.frame.view.main_plot, (9.5, -9.5))
    assert driver.wait_until_idle().session.run.get_result().final_state.clustering.distortion == approx(
        max_distortion
    )
    assert driver.session.findings[0].code is FindingCode.LOCAL_OPTIMUM
    driver.click(driver.window.page.scenes.buttons["elbow"])
    distortion = driver.snapshot.state[3].distortion
    driver.drag_on_plot(driver.frame.view.main_plot, (4, distortion))
    assert driver.wait_until_idle().session.run.get_result().final_state.clustering.distortion == approx(
        distortion
    )


def test_typed_weight_updates_size_readout(open_window):
    driver = open_window(create_experiment("kmeans", scene="tshirts")).wait_until_idle()
    driver.type_value("weight", 130)
    assert dict(driver.wait_until_idle().frame.readouts.rows)["Size"] == "L"


def test_dropped_image_opens_in_photo_scene(open_window, tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8)).save(
        tmp_path / "photo.png"
    )
    driver = open_window(create_experiment("kmeans")).wait_until_idle()
    mime_data = QMimeData()
    mime_data.setUrls([QUrl.fromLocalFile(tmp_path / "photo.png")])
    event_arguments = (
        Qt.DropAction.CopyAction,
        mime_data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    for event_type in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(driver.window, event_type(QPointF(600, 300), *event_arguments))
    assert driver.snapshot.experiment.scene.id == "photo"
    assert driver.snapshot.plot_data.pixels.shape == (20, 30, 3)
