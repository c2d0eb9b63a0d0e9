from PySide6.QtCore import Qt

from mlgui.widgets.slider import HANDLE_MARGIN, Slider


def test_slider_with_zero_track_length_accepts_click(themed_app, qtbot):
    slider = Slider()
    assert slider.minimumWidth() > 4 * HANDLE_MARGIN
    slider.setFixedWidth(2 * HANDLE_MARGIN)
    qtbot.mouseClick(slider, Qt.MouseButton.LeftButton, pos=slider.rect().topRight())
    assert slider.value() == slider.maximum()
