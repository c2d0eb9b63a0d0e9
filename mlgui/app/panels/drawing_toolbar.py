"""The tools for editing points."""

import numpy as np
from PySide6.QtWidgets import QButtonGroup, QWidget

from mlgui.app.state.scene_session import SceneSession
from mlgui.base.messages import Text, msg
from mlgui.data.dataset import Dataset
from mlgui.data.point_editing import PointSet
from mlgui.views.point_editor import PointEditor
from mlgui.widgets.buttons import Button, ComboBox
from mlgui.widgets.layouts import make_column, make_row

TOOLS = {
    "move": ("cursor-move", msg("Move points")),
    "add": ("plus", msg("Add a point")),
    "spray": ("spray", msg("Spray points")),
    "erase": ("eraser", msg("Erase points")),
    "relabel": ("tag-outline", msg("Relabel points with the chosen class")),
}


class DrawingToolbar(QWidget):
    def __init__(self, session: SceneSession, editor: PointEditor) -> None:
        super().__init__()
        self._session = session
        self._editor = editor
        self.buttons = {tool: Button(icon=icon, tooltip=tooltip) for tool, (icon, tooltip) in TOOLS.items()}
        self.clear_button = Button(icon="delete-outline", tooltip=msg("Erase all points"))
        self.class_combo = ComboBox(msg("Class to draw"))
        self._group = QButtonGroup(self)
        for index, button in enumerate(self.buttons.values()):
            button.setCheckable(True)
            self._group.addButton(button, index)
        for button in (*self.buttons.values(), self.clear_button):
            button.setMinimumWidth(24)
        self.setLayout(
            make_column(
                make_row(*self.buttons.values(), self.clear_button, spacing=2), self.class_combo, spacing=4
            )
        )
        self._group.idClicked.connect(self._choose_tool)
        self.class_combo.picked.connect(self._choose_class)
        self.clear_button.clicked.connect(self._erase_all)

    def set_open(self, is_open: bool) -> None:
        self.setVisible(is_open)
        self.buttons["add" if is_open else "move"].click()

    def show_classes(self, dataset: Dataset) -> None:
        class_count = len(dataset.class_names or ())
        options: dict[str, Text] = {str(k): dataset.get_class_label(k) for k in range(class_count)}
        if class_count < self._session.experiment.scene.data_requirements.max_class_count:
            options[str(class_count)] = msg("A new class")
        self._editor.label = min(self._editor.label, len(options) - 1)
        self.class_combo.set_options(options, str(self._editor.label))
        self.class_combo.setVisible(dataset.class_names is not None)
        self.buttons["relabel"].setVisible(dataset.class_names is not None)

    def _choose_tool(self, index: int) -> None:
        self._editor.tool = list(TOOLS)[index]

    def _choose_class(self, key: str) -> None:
        self._editor.label = int(key)

    def _erase_all(self) -> None:
        if (dataset := self._session.get_dataset()) and dataset.is_editable:
            empty = PointSet.from_dataset(dataset).erase_points(np.arange(len(dataset.y)))
            self._session.edit_points(empty)
