"""The PCA views, driven with mouse and key events."""

import numpy as np
import scipy.io
from pytest import approx

from mlgui.plots.image_grid import tile_flattened_images
from mlgui.plots.marks import Handle, Points
from mlgui.runtime.snapshot import create_snapshot
from tests.support.builders import create_experiment
from tests.support.unsupervised import run_experiment


def test_line_rotates_snaps_to_first_component_and_projects_points(open_window):
    driver = open_window(create_experiment("pca"))
    plot = driver.frame.view.main_plot
    centre = driver.snapshot.dataset.feature_means
    handle = driver.get_marks(plot, Handle)[0]
    driver.drag_on_plot(plot, (handle.x, handle.y), centre + np.array([1.5, 1.5]))
    assert driver.snapshot.settings.angle == approx(45, abs=1)
    driver.click(driver.get_control("snap").button)
    driver.click(driver.get_control("project").button)
    readouts = dict(driver.wait_until_idle().frame.readouts.rows)
    assert readouts["This line keeps"] == readouts["Variance retained"]
    projected = next(mark for mark in driver.get_marks(plot, Points) if mark.colour == 0)
    assert np.corrcoef(projected.x, projected.y)[0, 1] == approx(1)


def test_hover_shows_country_name(open_window):
    driver = open_window(create_experiment("pca", scene="countries"))
    problem = driver.snapshot.problem
    most_populous_row = problem.dataset.X[:, 4].argmax()
    tooltip = driver.get_hover_text(driver.frame.view.main_plot, *problem.map_points[most_populous_row])
    assert tooltip.startswith("China\n")


def test_pca_bar_click_opens_fit_scene_with_same_k(open_window):
    driver = open_window(create_experiment("pca", "cancer", "advice", k=3))
    driver.drag_on_plot(driver.frame.view.main_plot, (0.5, -1))
    snapshot = driver.snapshot
    assert snapshot.experiment.scene.id == "fit"
    assert snapshot.settings.k == 3
    assert snapshot.dataset.X.shape[1] == 30


def test_faces_file_is_displayed_upright(tmp_path):
    faces = np.random.default_rng(0).uniform(0, 50, (40, 32, 32))
    faces[:, 0, :] = 255  # a bright top edge
    scipy.io.savemat(tmp_path / "ex7faces.mat", {"X": faces.reshape(40, -1, order="F")})
    run = run_experiment("pca", tmp_path / "ex7faces.mat", "images", k=39)
    plot_data = create_snapshot(run, 0, {}).plot_data
    assert plot_data.reconstructions == approx(plot_data.originals)
    assert plot_data.variance_retained == approx(1)
    assert (tile_flattened_images(plot_data.originals[:1], 1, 0, 255)[0] == 255).all()
