"""The base class of every scene's view. A view draws any snapshot that it is given, and emits edits."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from mlgui.base.messages import Text
from mlgui.contract.data_selection import DataSelection
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ChoiceSetting, SettingValues
from mlgui.data.dataset import Dataset
from mlgui.plots.plot import Plot
from mlgui.runtime.snapshot import AnySnapshot
from mlgui.views.dataset_scatter import make_data_drawing, make_examples_layer, make_examples_legend
from mlgui.views.point_editor import PointEditor
from mlgui.widgets.buttons import SegmentedControl


@dataclass(frozen=True)
class ViewCallbacks:
    """The edits that a view can ask the frame to make."""

    change_settings: Callable[[SettingValues], None]
    drag_settings: Callable[
        [SettingValues], None
    ]  # all changes until the mouse is released are one undo step
    drag_start: Callable[[SettingValues], None]  # as `drag_settings`, and the cursor moves to step 0
    open_scene: Callable[[str, DataSelection, SettingValues], None]  # another scene of this topic, by id
    point_editor: PointEditor
    get_settings: Callable[[], SceneSettings]  # the newest, which the drawn snapshot may not have yet


@dataclass(frozen=True)
class Caption:
    """The text beside the plots."""

    formula: str  # LaTeX with no prose, since it is not translated
    lines: Sequence[Text]
    readouts: Sequence[tuple[Text, str]]  # (label, formatted value)
    next_step: Text = ""  # what the step button will do, if steps have names


class SceneView[SnapshotT: AnySnapshot](ABC):
    """The plots of one scene, in a 2 × 2 grid whose last cell holds the findings and the formula."""

    main_plot: Plot  # top left, or the whole left side if there are no `lower_plots`
    side_plots: Sequence[Plot]  # top right, stacked
    lower_plots: Sequence[Plot] = ()  # bottom left
    data_plot: Plot | None = None  # the plot in which points can be edited
    left_width_percent = 54
    top_height_percent = 0  # 0: the frame's default
    draws_pins = True

    def __init__(self, callbacks: ViewCallbacks) -> None:
        self.callbacks = callbacks
        self.switches: dict[str, SegmentedControl] = {}  # by setting key
        self.create_plots()

    @abstractmethod
    def create_plots(self) -> None:
        """Assign `main_plot`, `side_plots` and any other plots."""

    @abstractmethod
    def draw_snapshot(self, snapshot: SnapshotT) -> Caption:
        """Draw `snapshot` in every plot. It runs on the GUI thread, so it must be quick."""

    @property
    def plots(self) -> list[Plot]:
        return [self.main_plot, *self.side_plots, *self.lower_plots]

    def add_switch(self, plot: Plot, setting: ChoiceSetting[Any]) -> None:
        """Put a segmented control for `setting` in the header of `plot`."""
        change_settings = self.callbacks.change_settings
        switch = SegmentedControl(setting.options, tooltip=setting.help)
        switch.picked.connect(lambda option: change_settings({setting.key: option}))
        plot.add_to_header(switch)
        self.switches[setting.key] = switch

    def draw_data_only(self, dataset: Dataset | None) -> None:
        """Clear the plots after a failed run. Editable points stay, so that the user can correct them."""
        for plot in self.plots:
            if plot is self.data_plot and dataset is not None and dataset.is_editable:
                drawing = make_data_drawing(
                    dataset, [make_examples_layer(dataset)], self.callbacks.point_editor
                )
                plot.draw(drawing, make_examples_legend(dataset))
            else:
                plot.draw(None)


type AnyView = SceneView[Any]
