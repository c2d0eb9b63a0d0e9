"""The search dialog."""

import pytest
from PySide6.QtCore import Qt

from mlgui.app.window.search_dialog import SearchDialog
from mlgui.topics import find_scene
from tests.support.builders import create_experiment


@pytest.mark.parametrize("query", ["Normal equation", "正規方程式"])
def test_search_opens_scene_in_either_language(query, open_window, qtbot):
    driver = open_window(create_experiment("logistic")).wait_until_idle()
    driver.window.commands.search.trigger()
    search = driver.window.findChild(SearchDialog)
    search.entry.setText(query)
    qtbot.keyClick(search.entry, Qt.Key.Key_Return)
    assert driver.wait_until_idle().session.experiment.scene is find_scene("descent", "normal")
