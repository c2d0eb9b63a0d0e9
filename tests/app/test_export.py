"""Saving sessions and exporting images, through the window."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QPolygonF

from mlgui.plots import primitives
from mlgui.storage import session_file
from mlgui.topics import find_scene
from tests.support.builders import create_experiment, write_csv


def test_saved_session_restores_pins_and_cursor_and_survives_damaged_file(open_window, qtbot, save_directory):
    driver = open_window(create_experiment("descent", alpha=0.03)).wait_until_idle()
    driver.click(driver.frame.timeline_bar.pin_button)
    driver.type_value("alpha", 0.2)
    driver.wait_until_idle().session.seek(5)
    driver.window.file_actions.save_session()
    qtbot.waitUntil((save_directory / "out.mlgui").exists)
    other = open_window("logistic")
    other.window.open(save_directory / "out.mlgui")
    assert other.wait_until_idle().session.state == driver.session.state
    assert (other.session.timeline.step, len(other.session.state.pins)) == (5, 1)
    (save_directory / "bad.mlgui").write_text("[]")
    other.window.open(save_directory / "bad.mlgui")
    assert "damaged" in other.window.notification.text()
    assert other.session.state == session_file.load_session(save_directory / "out.mlgui", find_scene)


def test_plot_exports_as_png_svg_gif_and_to_clipboard(open_window, save_directory):
    driver = open_window(create_experiment("descent", iterations=6)).wait_until_idle()
    plot = driver.frame.view.plots[0]
    file_actions = driver.window.file_actions
    for suffix in (".png", ".svg", ".gif"):
        file_actions.export_image(plot, suffix)
    file_actions.copy_image(plot)
    assert (
        Image.open(save_directory / "out.png").width
        == QGuiApplication.clipboard().image().width()
        == plot.width()
    )
    svg_paths = ElementTree.parse(save_directory / "out.svg").findall(".//{*}g/{*}path")
    assert len(svg_paths) > 60  # one per example
    assert Image.open(save_directory / "out.gif").n_frames == 7


def test_svg_clips_each_plot_to_its_own_rect(open_window, save_directory):
    driver = open_window(create_experiment("descent")).wait_until_idle()
    driver.window.file_actions.export_image(driver.window, ".svg")
    outlines = (
        path.get("d") for path in ElementTree.parse(save_directory / "out.svg").findall(".//{*}clipPath/*")
    )
    corners = ([QPointF(*map(float, xy)) for xy in re.findall(r"([-.\de]+),([-.\de]+)", d)] for d in outlines)
    clips = [QPolygonF(points).boundingRect() for points in corners]
    for plot in (plot for plot in driver.frame.view.plots if plot.isVisible()):
        plot_rect = QRectF(plot.mapTo(driver.window, QPointF()), plot.size())
        assert any(plot_rect.contains(clip) and clip.height() > plot_rect.height() / 2 for clip in clips)


@pytest.mark.parametrize("count", [1, 9])
@pytest.mark.parametrize("ratio", [1, 1.5, 2])
def test_marker_size_is_independent_of_device_pixel_ratio(ratio, count, themed_app):
    image = QImage(200, 200, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        primitives.paint_markers(painter, np.full(count, 40.0), np.full(count, 40.0), "o", "ink", 20, "solid")
    width = sum(image.pixelColor(x, int(40 * ratio)).lightness() < 128 for x in range(200))
    assert width / ratio == pytest.approx(20, abs=2)


def test_export_does_not_replace_opened_file(tmp_path, open_window, monkeypatch):
    path = write_csv(tmp_path, "x,y\n1,2\n2,4\n3,7\n")
    content = path.read_bytes()
    driver = open_window("descent")
    driver.window.open(path)
    monkeypatch.setattr("mlgui.app.export.actions.prompt_save_path", lambda *_: path)
    driver.wait_until_idle().window.file_actions.export_history()
    assert "is an input file" in driver.window.notification.text()
    assert path.read_bytes() == content
